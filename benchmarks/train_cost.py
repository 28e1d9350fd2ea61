"""Time and peak memory of `train` on 10% and 100% of LC25000, against encoding time alone."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from common import LUNGFED, choose_size, parse_data_directory, run_measured

import lungfed
from lungfed.data.images.augmentation import VIEWS
from lungfed.data.manifest import gather_images
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.extraction import extract_features
from lungfed.threads import map_in_threads

data_directory = parse_data_directory(__doc__)
files = sorted((data_directory / "lc25000").glob("*/*"))
runtime = open_runtime(lungfed.load_model().encoder, "cpu")


def measure_seconds_per_window():
    """Time inference only, without file reads, decoding or augmented views."""
    shape = (choose_size(500, 4), 1, 224, 224, 3)
    windows = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    start = time.perf_counter()
    list(map_in_threads(lambda w: len(list(runtime.encode_windows(w))), windows, runtime.workers))
    return (time.perf_counter() - start) / len(windows)


def measure_seconds_per_file():
    """Time encoding as in training: file reads, decoding, augmented views and inference."""
    sample = gather_images(files[::20])
    start = time.perf_counter()
    list(extract_features(sample, runtime, with_views=True))
    return (time.perf_counter() - start) / len(sample)


def time_training(title, manifest, temp_directory, *options):
    command = [*LUNGFED, "train", manifest, "--sites", 5, "--partition", "skewed"]
    command += ["--device", "cpu", "--out", temp_directory / "run", "--overwrite", *options]
    seconds, peak_mb = run_measured(command)
    print(f"{title}: {seconds:.1f} s, peak {peak_mb:.0f} MB")
    return seconds


group_options = ("--groups", data_directory / "lc25000_groups.csv")
for stride in choose_size((10, 1), (2,)):
    with tempfile.TemporaryDirectory() as name:
        temp_directory, sample = Path(name), files[::stride]
        os.environ["LUNGFED_CACHE"] = name
        manifest = temp_directory / "images.csv"
        manifest.write_text("\n".join(["image,label", *(f"{f},{f.parent.name}" for f in sample)]))
        before = measure_seconds_per_file(), measure_seconds_per_window() * (1 + len(VIEWS))
        first_seconds = time_training(
            f"{len(sample)} images, first use", manifest, temp_directory, *group_options
        )
        distinct_count = len({file.read_bytes() for file in sample})
        after = measure_seconds_per_file(), measure_seconds_per_window() * (1 + len(VIEWS))
        encoding_seconds, inference_seconds = np.mean([before, after], axis=0) * distinct_count
        for title, seconds in (
            ("encoding its images and views", encoding_seconds),
            ("inference alone", inference_seconds),
        ):
            print(f"  {title}: {seconds:.1f} s ({first_seconds / seconds:.2f}x)")
        time_training("  again, from the cache", manifest, temp_directory, *group_options)
        time_training("  again, with no groups file", manifest, temp_directory)
