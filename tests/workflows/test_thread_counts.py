"""A model is the same, bit for bit, for any number of threads."""

import os
import subprocess
import sys

import pytest
import torch

import lungfed
from lungfed.data.synthetic.patients import draw_patients

# This simulates a machine with `thread_count` cores, and prints the hash of each model.
TRAINING_SCRIPT = """
import sys
thread_count, tiles, table, out = int(sys.argv[1]), *sys.argv[2:]
import lungfed.threads
lungfed.threads.CORE_COUNT = thread_count
import scipy.linalg, threadpoolctl, torch
threadpoolctl.threadpool_limits(thread_count, "blas")
torch.set_num_threads(thread_count)
tuning = {"method": "fedavg", "rounds": 1, "head": "random", "device": "cpu"}
for data, options in [
    (tiles, {"device": "cpu"}),
    (tiles, tuning),
    (tiles, tuning | {"batch_norm": "averaged", "flips": True, "window_px": 64}),
    (table, {"method": "combined", "rounds": 3, "batch_size": 1024}),
]:
    print(lungfed.train(data, out, sites=1, overwrite=True, **options).model.sha256)
"""


def test_each_family_of_methods_gives_one_model_for_one_and_three_threads(tiles, tmp_path):
    draw_patients(3000, 0).write_csv(table := tmp_path / "patients.csv")
    rows = [f"{path},{path.parent.name}" for path in sorted(tiles.glob("*/*"))[::3]]
    (images := tmp_path / "images.csv").write_text("\n".join(["image,label", *rows]))
    hashes = []
    for thread_count in ("1", "3"):
        command = [
            sys.executable,
            "-c",
            TRAINING_SCRIPT,
            thread_count,
            images,
            table,
            tmp_path / "run",
        ]
        variables = os.environ | {"LUNGFED_CACHE": str(tmp_path / f"cache-{thread_count}")}
        hashes.append(subprocess.check_output(command, env=variables, text=True).split())
    assert len(set(hashes[0])) == 4 and hashes[0] == hashes[1]


@pytest.mark.parametrize("thread_count", [1, 3])
def test_training_restores_the_thread_count_of_its_caller(tmp_path, thread_count):
    draw_patients(200, 0).write_csv(table := tmp_path / "patients.csv")
    previous_count = torch.get_num_threads()
    torch.set_num_threads(thread_count)
    try:
        lungfed.train(table, tmp_path / "run", method="logistic", rounds=1, sites=1)
        assert torch.get_num_threads() == thread_count
    finally:
        torch.set_num_threads(previous_count)
