"""Whole slides, constructed from LC25000's tiles: verdicts, training, speed and memory."""

import io
import json
import sys
import tempfile
import time
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import shapely
import tifffile
from common import LUNGFED, choose_size, load_dataset, run_measured, time_alternately
from constructed_slides import BACKGROUND_RGB, annotation, assemble, write_annotations, write_slide
from PIL import Image

import lungfed
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.splitting.split import TEST, TRAIN
from lungfed.models.encoders.runtime import open_runtime
from lungfed.threads import map_in_threads

RNG = np.random.default_rng(0)
ROW_COUNT, COLUMN_COUNT = choose_size((25, 40), (5, 6))  # In tiles, for `measure_verdicts`.
PATIENT_COUNT = choose_size(40, 6)
FIELDS_PER_SIDE, TILES_PER_SIDE = choose_size((21, 24), (2, 2))  # For `measure_speed`.
HUGE_SIDE_PX = choose_size(100_000, 8192)
TISSUE_START, TISSUE_STOP = choose_size((192, 242), (0, 3))  # In blocks of 256 px, on both axes.


def split_tiles(data_directory):
    """Return the examples by split and class, using the bundled model's own data split."""
    with load_dataset(data_directory / "lc25000", data_directory / "lc25000_groups.csv") as loader:
        sites = arrange_sites(loader.examples, "skewed")
        splits = loader.partition_dataset(sites, "auto", 0).plan.splits
        by_split = {TRAIN: {}, TEST: {}}
        for example, split in zip(loader.examples, splits, strict=True):
            by_split.get(split, {}).setdefault(example.label, []).append(example)
        return by_split


def sample_tiles(examples, count):
    """Sample `count` images with replacement, each randomly rotated or flipped."""
    images = (
        Image.open(examples[i].file.location) for i in RNG.integers(len(examples), size=count)
    )
    return [image.transpose(Image.Transpose(RNG.integers(7))) for image in images]


def measure_verdicts(test_tiles, temp_directory):
    def predict_slide(benign, tumour=None):
        layout = np.empty((ROW_COUNT, COLUMN_COUNT), object)
        layout.ravel()[:] = sample_tiles(test_tiles[benign], layout.size)
        row, column = RNG.integers(ROW_COUNT - 3), RNG.integers(COLUMN_COUNT - 4)
        for index, tile in enumerate(sample_tiles(test_tiles[tumour], 20) if tumour else ()):
            layout[row + index // 5, column + index % 5] = tile
        image = assemble(layout.tolist())
        path = write_slide(temp_directory / "s.tif", image, 0.5, (1, 4, 16), "jpeg")
        prediction = lungfed.predict(path, tile_microns=112, out=temp_directory / "out")
        geojson = Path(prediction.results[0].slide.folder, "outlines.geojson").read_text()
        features = json.loads(geojson)["features"]
        predicted = (
            shapely.geometry.shape(features[0]["geometry"]) if features else shapely.Polygon()
        )
        expected = shapely.box(224 * column, 224 * row, 224 * (column + 5), 224 * (row + 4))
        return prediction, predicted.intersection(expected).area / predicted.union(expected).area

    benign_classes = ["lung_n", "colon_n"] * choose_size(10, 1)
    print("Benign:", [predict_slide(name)[0].case.priority for name in benign_classes])
    for benign, tumour in [
        ("lung_n", "lung_aca"),
        ("lung_n", "lung_scc"),
        ("colon_n", "colon_aca"),
    ]:
        prediction, iou = predict_slide(benign, tumour)
        summary = prediction.case.priority, prediction.results[0].label, f"overlap {iou:.2f}"
        print(f"2% of {tumour}:", *summary, flush=True)


def measure_training(tiles, temp_directory):
    """Compare training on annotated slides with training on the same tiles as separate images.

    Each patient has up to ten tiles per class, and no two patients share a source tile.
    """
    slide_lines, field_lines = ["patient_id,slide,outlines"], ["patient_id,image,label"]
    for patient in range(PATIENT_COUNT):
        class_files = {}
        for name, examples in tiles[TRAIN].items():
            groups = sorted({example.groups for example in examples})[patient::PATIENT_COUNT]
            class_files[name] = [e.file.location for e in examples if e.groups in groups][:10]
        layout = [
            [*map(Image.open, files), *[None] * (11 - len(files))] for files in class_files.values()
        ]
        write_slide(temp_directory / f"{patient}.tif", assemble(layout), 0.5, (1, 4), "jpeg")
        annotations = [
            annotation(name, 0, 224 * y, 2464, 224 * (y + 1)) for y, name in enumerate(class_files)
        ]
        write_annotations(temp_directory / f"{patient}.geojson", annotations)
        slide_lines.append(f"{patient},{patient}.tif,{patient}.geojson")
        field_lines += [
            f"{patient},{file},{name}" for name, files in class_files.items() for file in files
        ]
    test_lines = [
        f"{e.file.location},{name}" for name, examples in tiles[TEST].items() for e in examples
    ]
    for name, lines in {
        "slides": slide_lines,
        "fields": field_lines,
        "test": ["image,label", *test_lines],
    }.items():
        (temp_directory / f"{name}.csv").write_text("\n".join(lines))
    for name in ("slides", "fields"):
        run = lungfed.train(temp_directory / f"{name}.csv", temp_directory / name)
        accuracy = lungfed.evaluate(temp_directory / "test.csv", run.model).metrics.accuracy
        print(f"From {name}: {run.record.split.examples}, {accuracy:.2%}", flush=True)


def measure_speed(data_directory, temp_directory):
    """Print tiles per second, assuming that each 768 px field spans 192 microns."""
    import peers

    originals = [Image.open(file) for file in sorted((data_directory / "lc25000_768").glob("*/*"))]
    fields = cycle(originals)
    layout = [[next(fields) for _ in range(FIELDS_PER_SIDE)] for _ in range(FIELDS_PER_SIDE)]
    runtime, tile_count = open_runtime(lungfed.load_model().encoder), TILES_PER_SIDE**2
    windows = [np.asarray(originals[0].resize((224, 224)))] * tile_count

    def run_encoder():
        list(map_in_threads(lambda w: list(runtime.encode_windows([w])), windows, runtime.workers))

    for microns in (0.5, 0.25):
        image, side_px = assemble(layout, round(192 / microns)), round(112 / microns)
        path = write_slide(temp_directory / "s.tif", image, microns, (1, 4, 16), "jpeg")
        corners = [
            (side_px * x, side_px * y)
            for y in range(choose_size(4, 1))
            for x in range(TILES_PER_SIDE)
        ]
        candidates = {
            "lungfed": lambda path=path: lungfed.predict(
                path, tile_microns=112, out=tempfile.mkdtemp(dir=temp_directory)
            ),
            "bare encoder": run_encoder,
            "plain loop": partial(peers.classify_slide, path, corners, side_px),
        }
        slide = candidates["lungfed"]().results[0].slide
        tile_counts = {"lungfed": slide.tiles, "plain loop": len(corners)}
        seconds = time_alternately(candidates, repeat_count=2)
        rates = {name: tile_counts.get(name, tile_count) / s for name, s in seconds.items()}
        print(f"{microns} microns per pixel, tiles per second:", rates, flush=True)


def measure_memory(test_tiles, temp_directory):
    """Measure `predict` on a 100,000 px square slide with 2,500 TIFF tiles of central tissue."""

    def encode_jpeg(image):
        image.save(buffer := io.BytesIO(), "JPEG", quality=85)
        return buffer.getvalue()

    background = Image.new("RGB", (256, 256), BACKGROUND_RGB)
    tissue = [
        encode_jpeg(tile.resize((256, 256))) for tile in sample_tiles(test_tiles["lung_n"], 50)
    ]
    pink = encode_jpeg(Image.new("RGB", (256, 256), (200, 140, 190)))
    path = temp_directory / "huge.tif"
    for downsamples in ((1, 4, 16, 64), (1,)):
        with tifffile.TiffWriter(path, bigtiff=True) as file:
            for downsample in downsamples:
                side_px, blank = HUGE_SIDE_PX // downsample, encode_jpeg(background)
                blocks = np.indices((-(-side_px // 256),) * 2).reshape(2, -1).T * downsample
                tissue_mask = ((blocks >= TISSUE_START) & (blocks < TISSUE_STOP)).all(axis=1)
                tiles = tissue if downsample == 1 else [pink]
                file.write(
                    (
                        tiles[i % len(tiles)] if is_tissue else blank
                        for i, is_tissue in enumerate(tissue_mask)
                    ),
                    shape=(side_px, side_px, 3),
                    dtype="uint8",
                    tile=(256, 256),
                    compression="jpeg",
                    photometric="ycbcr",
                    subfiletype=int(downsample > 1),
                    resolution=(2e4, 2e4),
                    resolutionunit="CENTIMETER",
                )
        output_directory = temp_directory / f"huge-{time.time()}"
        command = [*LUNGFED, "predict", path, "--tile-microns", 112, "--out", output_directory]
        seconds, megabytes = run_measured(command)
        result_file = next(output_directory.glob("*/result.json"))
        tile_count = json.loads(result_file.read_text())["slide"]["tiles"]
        print(
            f"{len(downsamples)} levels: {tile_count:,} tiles, {seconds:.0f} s, {megabytes:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    data_directory, requested = Path(sys.argv[1]).resolve(), sys.argv[2:]
    tiles = split_tiles(data_directory) if requested != ["speed"] else {TEST: None}
    for name, measure, inputs in (
        ("verdicts", measure_verdicts, tiles[TEST]),
        ("training", measure_training, tiles),
        ("speed", measure_speed, data_directory),
        ("memory", measure_memory, tiles[TEST]),
    ):
        if name in requested or not requested:
            with tempfile.TemporaryDirectory() as temp_directory:
                measure(inputs, Path(temp_directory))
