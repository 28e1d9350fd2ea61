import contextlib
import json
import re
import zipfile

import numpy as np
import pytest
import tifffile
from constructed_slides import LEICA, annotation, assemble, write_annotations, write_slide
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lungfed.data.files import ImageFile
from lungfed.data.images.labelled import read_labelled_images
from lungfed.data.manifest import gather_images
from lungfed.data.slides.annotations import label_tiles, read_annotations
from lungfed.data.slides.files import is_slide
from lungfed.data.slides.tiling import make_grid
from lungfed.data.synthetic.tiles import draw_tile
from lungfed.errors import UnreadableImageError
from lungfed.study import Tiling

BENIGN, TUMOUR = draw_tile("lung_n", 1), draw_tile("lung_aca", 1)
SCAN = assemble(
    [[None, BENIGN, BENIGN, None], [BENIGN, TUMOUR, None, None], [None, None, None, TUMOUR]]
)
TISSUE_POSITIONS = [[0, 1], [0, 2], [1, 0], [1, 1], [2, 3]]
TILING = Tiling(tile_microns=112)


def open_grid(path, tiling=TILING):
    return make_grid(ImageFile(path.name, path), tiling)


def measure_tile_error(grid, row, column, image):
    (tile,) = grid.make_tiles(np.array([[row, column]]))
    return np.abs(np.int16(tile.read_windows(224).windows[0].image) - np.int16(image)).mean()


@pytest.mark.parametrize(
    ("microns", "options", "tolerance"),
    [
        (0.5, {}, 0),
        (0.5, {"downsamples": [1]}, 0),
        (0.263, {}, 2.5),
        (0.25, {"downsamples": [1, 2, 8]}, 2.5),
        (0.5, {"downsamples": [1], "description": LEICA}, 0),
    ],
    ids=["pyramid", "one level", "0.263 microns", "a coarser level", "bounds offsets"],
)
def test_tiles_are_cut_by_physical_size(tmp_path, microns, options, tolerance):
    size = [round(side * 0.5 / microns) for side in SCAN.size]
    scan = SCAN.resize(size, Image.Resampling.LANCZOS)
    grid = open_grid(write_slide(tmp_path / "s.tif", scan, microns, **options))
    assert grid.slide.origin == ((3000, 1400) if "description" in options else (0, 0))
    assert grid.find_tissue().tolist() == TISSUE_POSITIONS
    assert (
        max(measure_tile_error(grid, 1, 1, TUMOUR), measure_tile_error(grid, 2, 3, TUMOUR))
        <= tolerance
    )


@pytest.mark.parametrize("resolution", [{}, {"resolution": (72, 72), "resolutionunit": "INCH"}])
def test_a_slide_without_a_valid_pixel_size_needs_pixel_microns(tmp_path, resolution):
    path = write_slide(tmp_path / "s.tif", SCAN, None, **resolution)
    with pytest.raises(UnreadableImageError, match="--pixel-microns"):
        open_grid(path)
    assert open_grid(path, Tiling(tile_microns=112, pixel_microns=0.5)).shape == (3, 4)


def test_a_header_that_crashes_openslide_does_not_crash_the_process(tmp_path):
    damaged = re.sub("<(barcode|creationDate|objectiveSettings)>.*?</\\1>|<device.*?>", "", LEICA)
    with contextlib.suppress(UnreadableImageError):  # A later OpenSlide may read it.
        grid = open_grid(write_slide(tmp_path / "s.scn", SCAN, 0.5, [1], description=damaged))
        assert grid.find_tissue().tolist() == TISSUE_POSITIONS


def test_an_untiled_tiff_is_an_image_and_an_oversized_one_gets_conversion_advice(tmp_path):
    from lungfed.models.image.extraction import try_read_windows

    SCAN.save(tmp_path / "plain.tif")
    tifffile.imwrite(tmp_path / "huge.tif", shape=(20_000, 20_000, 3), dtype="uint8")
    plain, huge = (ImageFile(name, tmp_path / name) for name in ("plain.tif", "huge.tif"))
    assert not is_slide(plain) and not is_slide(huge)
    assert "vips tiffsave" in try_read_windows(huge, 224).reason


def test_a_multi_file_slide_is_one_input_in_a_directory_or_a_zip(tmp_path):
    (directory := tmp_path / "in" / "a").mkdir(parents=True)
    for name in ("a.mrxs", "a/Slidedat.ini", "a/Data0000.dat"):
        (directory.parent / name).write_bytes(b"x")
    write_slide(directory.parent / "b.tif", SCAN)
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for path in directory.parent.rglob("*.*"):
            archive.write(path, path.relative_to(directory.parent))
    for source in ("in", "in.zip"):
        first, second = gather_images([tmp_path / source])
        assert (first.name, second.name) == ("a.mrxs", "b.tif")
        assert (first.location.with_suffix("") / "Slidedat.ini").exists()
        assert make_grid(second, TILING).find_tissue().tolist() == TISSUE_POSITIONS


def test_the_real_slides_open(real_data):
    aperio, dicom = (make_grid(file, TILING) for file in gather_images([real_data / "slides"]))
    assert aperio.pixel_microns == (0.499, 0.499) and 40 < len(aperio.find_tissue()) < 90
    assert dicom.slide.size == (50, 50) and dicom.overview.getextrema()[0][0] < 255


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    return open_grid(write_slide(tmp_path_factory.mktemp("slide") / "s.tif", SCAN))


def label_from_geojson(grid, directory, content, encoding="utf-8"):
    (path := directory / "o.geojson").write_text(json.dumps(content), encoding)
    return label_tiles(
        grid, np.array(TISSUE_POSITIONS), read_annotations(ImageFile(path.name, path))
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_innermost_annotation_labels_a_tile_that_it_mostly_covers(grid, tmp_path, encoding):
    cell = annotation("cell", 0, 224, 224, 448)
    cell["properties"]["objectType"] = "detection"
    features = [
        annotation("Tumor", 224, 224, 448, 448),
        annotation("Stroma", 0, 0, 800, 672),
        annotation("Ignore*", 448, 0, 900, 224),
        annotation("Region*", 0, 0, 900, 900),
        cell,
    ]
    assert label_from_geojson(grid, tmp_path, features, encoding) == [
        "Stroma",
        None,
        "Stroma",
        "Tumor",
        None,
    ]


JSON_VALUES = st.recursive(
    st.none() | st.floats() | st.sampled_from(["Polygon", "MultiPolygon", "annotation", "a"]),
    lambda children: (
        st.lists(children, max_size=4)
        | st.dictionaries(
            st.sampled_from(["type", "coordinates", "name", "names", "features"]), children
        )
    ),
)


@given(
    JSON_VALUES, st.sampled_from(["", "geometry", "properties", "coordinates", "classification"])
)
def test_corrupt_annotations_give_an_error_that_names_the_file(grid, tmp_path_factory, value, key):
    feature = annotation("a", 0, 0, 500, 500)
    parents = {"coordinates": feature["geometry"], "classification": feature["properties"]}
    parents.get(key, feature)[key] = value
    try:
        labels = label_from_geojson(grid, tmp_path_factory.getbasetemp(), feature if key else value)
    except UnreadableImageError as error:
        assert "o.geojson" in str(error)
    else:
        assert len(labels) == len(TISSUE_POSITIONS)


def test_a_large_slide_is_limited_to_max_tiles_and_a_corrupt_one_is_reported(tmp_path):
    write_slide(tmp_path / "large.tif", assemble([[BENIGN] * 6] * 5))
    write_slide(tmp_path / "small.tif", SCAN)
    (tmp_path / "bad.svs").write_bytes(b"II*\0 nonsense")
    write_annotations(tmp_path / "small.geojson", [annotation("lung aca", 0, 0, 900, 900)])
    (tmp_path / "m.csv").write_text(
        "Patient;Slide;Outlines;Label\n1;large.tif;;lung_n\n2;small.tif;small.geojson;\n3;bad.svs;;lung_n\n"
    )
    dataset = read_labelled_images(tmp_path / "m.csv", None, None, Tiling(max_tiles=6))
    actual = [(example.groups[0], example.label) for example in dataset.examples]
    assert actual == [("patient 1", "lung_n")] * 6 + [("patient 2", "lung_aca")] * 5
    assert len({example.file.row for example in dataset.examples[:6]}) == 5
    assert "bad.svs: the slide is damaged" in dataset.problems[0].format_message()
    from_directory = read_labelled_images(tmp_path, None, None, Tiling())
    assert [example.label for example in from_directory.examples] == ["lung_aca"] * 5
