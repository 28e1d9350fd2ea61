"""The detection paper's four rows on a small sample of LC25000, and the time to 94.2% accuracy.

It takes about an hour on two cores. Runs are saved in `paper-rows/`, and can resume.
"""

import csv
import logging
import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import IS_TINY, choose_size, enable_logging, get_b3_options, parse_data_directory

import lungfed
from lungfed.data.images.validation import make_labels
from lungfed.data.manifest import SPLIT_NAMES, read_manifest
from lungfed.data.splitting.groups import apply_groups_file, find_connected_groups
from lungfed.data.splitting.plan import make_split_plan
from lungfed.data.splitting.sites import arrange_sites

# By split: the number of source tiles per class, and the number of images per source tile.
SAMPLE_SIZES = {"train": (choose_size(60, 3), 1), "validation": (20, 1), "test": (20, 2)}
ROUND_COUNT, FIVE_EPOCH_ROUND_COUNT, POOLED_EPOCHS = choose_size((4, 2, 6), (1, 1, 1))
RECIPE = "recipe=paper" + choose_size("", ",window-px=32,participation=1")
TARGET_ACCURACY = 0.942

data_directory, output_directory = parse_data_directory(__doc__), Path("paper-rows")
enable_logging()


def write_manifest():
    full_manifest = read_manifest(data_directory / "lc25000", None)
    examples = apply_groups_file(full_manifest, data_directory / "lc25000_groups.csv").examples
    groups = find_connected_groups(
        [list(e.groups) for e in examples], [e.file.name.encode() for e in examples]
    )
    plan = make_split_plan(examples, make_labels(examples, (), ()), groups, arrange_sites(examples))
    rng, rows = np.random.default_rng(0), [("image", "label", "patient_id", "split")]
    for label, split in np.unique(np.c_[plan.labels, plan.splits], axis=0):
        tile_count, image_count = SAMPLE_SIZES[SPLIT_NAMES[split]]
        is_in_stratum = (plan.labels == label) & (plan.splits == split)
        for group in rng.permutation(np.unique(groups[is_in_stratum]))[:tile_count]:
            for index in np.flatnonzero(is_in_stratum & (groups == group))[:image_count]:
                example = examples[index]
                rows.append((example.file.location, example.label, group, SPLIT_NAMES[split]))
    output_directory.mkdir(exist_ok=True)
    with (output_directory / "images.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return output_directory / "images.csv"


def compute_seconds_to_target(history):
    """Return the total seconds of rounds until TARGET_ACCURACY, or None if it is not reached."""
    elapsed = np.cumsum([r.seconds for r in history])
    return next((elapsed[r.number] for r in history if r.accuracy >= TARGET_ACCURACY), None)


def time_defaults():
    """Time a run with the default recipe from empty caches, including all start-up costs."""
    round_end_seconds = []

    def record_round_end(record):
        if record.getMessage().startswith("Round"):
            round_end_seconds.append(time.perf_counter() - start)
        return True

    with tempfile.TemporaryDirectory() as temp_directory:
        options = {"method": "fedavg", "partition": "iid", **choose_size({}, {"rounds": 1})}
        logging.getLogger("lungfed.methods.events").addFilter(record_round_end)
        with patch.dict(os.environ, LUNGFED_CACHE=temp_directory):
            start = time.perf_counter()
            run = lungfed.train(manifest, Path(temp_directory, "run"), **options)
            total_seconds = time.perf_counter() - start
    for r in run.record.rounds:
        seconds = round_end_seconds[r.number]
        print(f"Defaults, round {r.number}: {r.accuracy:.1%} after {seconds:.0f} s")
    print(f"Defaults: {total_seconds:.0f} s in total; test {run.record.test.accuracy:.1%}")


def print_rows(comparison):
    for row in comparison.rows:
        low, high = row.interval
        print(
            f"{row.method}: {row.arrangement_label}: {row.accuracy:.1%} ({low:.1%} to {high:.1%})"
        )
        fields = ("rounds_to_converge", "site_spread", "bytes_a_round", "seconds")
        print("   ", {name: getattr(row, name) for name in fields})
        for history in row.curves:
            print("    validation:", " ".join(f"{r.accuracy:.1%}" for r in history))
            print("    loss:", " ".join(f"{r.loss:.3f}" for r in history), flush=True)


def compare_methods(methods, partitions):
    options = {"alone": False, "pooled_epochs": POOLED_EPOCHS, "resume": True}
    options |= get_b3_options(data_directory) | choose_size({}, {"sites": 3})
    comparison = lungfed.compare(
        manifest, output_directory, methods=methods, partitions=partitions, **options
    ).comparison
    print_rows(comparison)
    return comparison.rows


manifest = write_manifest()
time_defaults()
paper_method = f"fedavg:{RECIPE},rounds={ROUND_COUNT}"
(history,) = compare_methods([paper_method], ["iid"])[-1].curves
target_seconds, total_seconds = compute_seconds_to_target(history), sum(r.seconds for r in history)
summary = f"{target_seconds:.0f} s" if target_seconds else f"not within {total_seconds:.0f} s"
print("The paper's recipe:", summary)
if not IS_TINY:
    compare_methods([paper_method, "one-round"], ["iid", "skewed"])
    compare_methods([f"fedavg:{RECIPE},rounds={FIVE_EPOCH_ROUND_COUNT},local-epochs=5"], ["iid"])
