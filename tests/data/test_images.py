import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageFilter

from lungfed.data.images import quality
from lungfed.data.images.windows import read_windowed_image
from lungfed.data.synthetic.tiles import draw_tile
from lungfed.errors import UnreadableImageError

TILE = draw_tile("lung_aca", 0)


def encode_image(image, image_format="PNG", **options):
    content = io.BytesIO()
    image.save(content, image_format, **options)
    return content.getvalue()


def decode_pixels(content):
    (window,) = read_windowed_image(content, 224).windows
    return np.asarray(window.image).astype(int)


def build_png(width, height, bit_depth, rows):
    def build_chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = build_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bit_depth, 2, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + build_chunk(b"IDAT", zlib.compress(rows))
        + build_chunk(b"IEND", b"")
    )


def encode_with_exif_rotation():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encode_image(TILE.transpose(Image.Transpose.ROTATE_90), exif=exif)


def encode_16_bit_png():
    rows = (np.asarray(TILE).astype(np.uint16) * 257).astype(">u2")
    return build_png(224, 224, 16, b"".join(b"\0" + row.tobytes() for row in rows))


def encode_with_channel_swapping_profile():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"TEMP").replace(b"bXYZ", b"rXYZ").replace(b"TEMP", b"bXYZ")
    return encode_image(Image.merge("RGB", TILE.split()[::-1]), icc_profile=profile)


@pytest.mark.parametrize(
    ("content", "tolerance"),
    [
        pytest.param(encode_image(TILE, "BMP"), 0, id="bmp"),
        pytest.param(encode_image(TILE, "TIFF", compression="tiff_lzw"), 0, id="tiff"),
        pytest.param(encode_image(TILE.convert("RGBA")), 0, id="opaque rgba"),
        pytest.param(encode_image(TILE.convert("CMYK"), "TIFF"), 0, id="cmyk"),
        pytest.param(encode_image(TILE.convert("CMYK"), "JPEG", quality=98), 2, id="cmyk jpeg"),
        pytest.param(encode_image(TILE.quantize(256)), 3, id="palette"),
        pytest.param(encode_16_bit_png(), 0, id="16-bit"),
        pytest.param(encode_with_exif_rotation(), 0, id="exif"),
        pytest.param(encode_with_channel_swapping_profile(), 0.5, id="icc"),
        pytest.param(encode_image(TILE, icc_profile=b"nonsense"), 0, id="broken icc"),
        pytest.param(
            encode_image(TILE, "TIFF", save_all=True, append_images=[TILE.reduce(4)]),
            0,
            id="thumbnail",
        ),
    ],
)
def test_every_encoding_decodes_to_the_original_pixels(content, tolerance):
    assert np.abs(decode_pixels(content) - np.asarray(TILE)).mean() <= tolerance


def test_transparent_areas_are_white():
    image = TILE.convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 100, 224))
    result = decode_pixels(encode_image(image))
    assert (result[:, :100] == 255).all()
    assert np.array_equal(result[:, 100:], np.asarray(TILE)[:, 100:])


def test_the_digest_depends_on_the_pixels_and_not_on_the_format():
    digests = [
        read_windowed_image(content, 224).digest
        for content in (encode_image(TILE), encode_image(TILE, "BMP"))
    ]
    assert (
        digests[0] == digests[1] != read_windowed_image(encode_image(TILE.rotate(90)), 224).digest
    )


@pytest.mark.parametrize(
    ("image", "quality_issue"),
    [
        (TILE, None),
        (TILE.resize((64, 64)), None),
        (TILE.resize((1500, 1500)), None),
        (TILE.convert("L"), quality.GREY),
        (Image.fromarray(np.asarray(TILE.convert("L")).astype(np.uint16) * 257), quality.GREY),
        (Image.new("RGB", (300, 200), "white"), quality.BLANK),
        (Image.new("RGBA", (300, 200)), quality.BLANK),
        (TILE.filter(ImageFilter.GaussianBlur(5)), quality.BLURRED),
        (TILE.resize((5, 5)), quality.TINY),
        (TILE.resize((1, 4000)), quality.TINY),
    ],
)
def test_quality_issues_are_detected(image, quality_issue):
    assert read_windowed_image(encode_image(image), 224).quality_issue == quality_issue


@given(st.integers(224, 1100))
def test_windows_cover_a_wide_image_without_resizing(width):
    strip = np.random.default_rng(width).integers(0, 256, (224, width, 3), np.uint8)
    is_covered = np.zeros(width, bool)
    for window in read_windowed_image(encode_image(Image.fromarray(strip), "BMP"), 224).windows:
        pixels = np.asarray(window.image)
        (left,) = np.flatnonzero((strip == pixels[:, :1]).all(axis=(0, 2)))
        assert np.array_equal(strip[:, left : left + 224], pixels)
        is_covered[left : left + 224] = True
    assert is_covered.all()


def test_a_large_image_is_also_covered_at_finer_levels():
    large = Image.fromarray(np.tile(np.asarray(TILE), (10, 10, 1)))
    levels = [
        window.level for window in read_windowed_image(encode_image(large, "BMP"), 224).windows
    ]
    assert np.bincount(levels).tolist() == [1, 4, 16]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 and so on", "not an image"),
        (encode_image(TILE, "JPEG")[:3000], "cut short"),
        (encode_image(TILE)[:3000], "cut short"),
        (build_png(10_000, 10_000, 8, b""), "80 megapixels"),
        (build_png(100_000, 100_000, 8, b""), "80 megapixels"),
        (encode_image(TILE.resize((40, 4000))), "times as long"),
        (encode_image(TILE, "TIFF", save_all=True, append_images=[TILE]), "several images"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gives_an_error_with_the_cause(content, reason):
    with pytest.raises(UnreadableImageError, match=reason):
        read_windowed_image(content, 224)


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["JPEG", "PNG", "TIFF", "BMP", "GIF"]), st.integers(0, 400), st.binary())
def test_a_corrupt_file_decodes_or_raises_unreadable_image_error(image_format, offset, replacement):
    content = bytearray(encode_image(TILE.resize((48, 48)), image_format))
    content[offset : offset + len(replacement)] = replacement
    try:
        assert read_windowed_image(bytes(content), 224).windows
    except UnreadableImageError as error:
        assert str(error)
