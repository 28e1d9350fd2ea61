"""The decoder for all images. It applies EXIF orientation, and returns sRGB pixels on white."""

import io
import warnings
from functools import lru_cache

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from lungfed.data.files import SLIDE_CONVERSION_HINT
from lungfed.errors import UnreadableImageError

MAX_PIXELS = 80_000_000

# In the order in which they are tried. Formats that run other programs (EPS) are excluded.
_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF", "JPEG2000", "AVIF", "PPM")
_DAMAGED_MESSAGE = "the file is damaged or cut short"
_SIZE_MESSAGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels{SLIDE_CONVERSION_HINT}"

# `MAX_PIXELS` is below Pillow's limit, and rejects those files with a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_image(content: bytes) -> Image.Image:
    """Read the header of `content`, and reject an oversized image before decoding any pixels."""
    if not content:
        raise UnreadableImageError("the file is empty")
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        is_stack = _is_stack(image)
    except UnidentifiedImageError:
        raise UnreadableImageError("not an image, or damaged; use JPEG, PNG or TIFF") from None
    except Image.DecompressionBombError:
        raise UnreadableImageError(_SIZE_MESSAGE) from None
    except Exception:  # Pillow's parsers raise many types on damaged files.
        raise UnreadableImageError(_DAMAGED_MESSAGE) from None
    if image.width * image.height > MAX_PIXELS:
        raise UnreadableImageError(_SIZE_MESSAGE)
    if is_stack:
        raise UnreadableImageError("it holds several images; save each as its own file")
    return image


def decode_image(image: Image.Image, min_side_px: int) -> Image.Image:
    """Decode `image`. A JPEG may be downscaled, but no side goes below `min_side_px`."""
    try:
        image.draft(None, (min_side_px, min_side_px))
        ImageOps.exif_transpose(image, in_place=True)
        return _composite_on_white(image)
    except Exception:
        raise UnreadableImageError(_DAMAGED_MESSAGE) from None


def encode_jpeg(image: Image.Image, quality: int) -> bytes:
    """Encode only the pixels of `image`, without its source file's comment or other metadata."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality, comment=b"")
    return buffer.getvalue()


def render_jpeg(content: bytes, max_side_px: int) -> bytes:
    """Convert the image file `content` to a JPEG with no side longer than `max_side_px`."""
    image = decode_image(open_image(content), max_side_px)
    image.thumbnail((max_side_px, max_side_px))
    return encode_jpeg(image, 92)


def _composite_on_white(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        rgba = image.convert("RGBA")
        background = Image.new("RGB", image.size, "white")
        background.paste(convert_to_srgb(rgba.convert("RGB"), profile), mask=rgba)
        return background
    return convert_to_srgb(image, profile)


def convert_to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    if profile and (transform := _build_transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=4)
def _build_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except ImageCms.PyCMSError:
        return None  # Image viewers also ignore an invalid profile.


def _is_stack(image: Image.Image) -> bool:
    """Return whether `image` has a second page that is not a thumbnail or a pyramid level."""
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return False
    width, height = image.size
    image.seek(1)
    is_stack = image.width > 0.6 * width or image.height > 0.6 * height
    image.seek(0)
    return is_stack
