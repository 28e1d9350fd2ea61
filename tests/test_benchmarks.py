"""Every benchmark runs to completion on a tiny input. Its measurements are not checked."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import timm

from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.synthetic.tiles import CLASSES, draw_tile

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
# These modules are not benchmarks: the benchmark scripts import or start them.
SUPPORT_MODULES = {"common", "constructed_slides", "flower_masking", "peers", "served"}
# For each script, a regular expression that matches the last result that it prints.
LAST_OUTPUT_PATTERNS = {
    "accuracy": r"1 sites, iid: model \w+",
    "boosting_speed": r"predict 1: [\d.]+ s",
    "deployment": r"mif-gbf: \d+ sums",
    "everything": r"clear-caches \| [\d.]+ s",
    "fine_tuning": r"validation: [\d.]+%",
    "first_use": r"A table of 20 rows: first [\d.]+ s",
    "image_and_fields": r"image alone: AUC [\d.]+",
    "paper_rows": r"The paper's recipe: .*\d+ s",
    "predict_speed": r"lungfed predict, \d+ images: [\d.]+ s",
    "privacy": r"lc25000 \{'plain'",
    "robustness": r"blurred by 1.5 px \(accuracy [\d.]+%",
    "secure_sum": r"Flower: [\d.]+ CPU s",
    "severity": r"lidc, a site alone: AUC [\d.]+",
    "slides": r"1 levels: \d+ tiles",
    "train_cost": r"with no groups file: [\d.]+ s",
    "tuning_speed": r"the default recipe, on \w+: [\d.]+ images",
    "web": r"Worklist of 30: .*\d+ ms",
}


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    """Generated files in the layout of docs/benchmarks.md."""
    directory, group_lines = tmp_path_factory.mktemp("benchmark-data"), ["file,group"]

    def write_tile(subdirectory, label, seed, side_px=224):
        (directory / subdirectory).mkdir(parents=True, exist_ok=True)
        draw_tile(label, seed, side_px).save(directory / subdirectory / f"{label}-{seed}.jpg")

    for label in CLASSES:
        for seed in range(12):
            write_tile(f"lc25000/{label}", label, seed)
            group_lines.append(f"{label}-{seed}.jpg,{label}-{seed}")
    (directory / "lc25000_groups.csv").write_text("\n".join(group_lines))
    for subdirectory in ("lc25000_768/lung_aca", "other_labs/lung_tumour", "not_histology"):
        write_tile(subdirectory, "lung_aca", 20, 768)
    (directory / "tables").mkdir()
    for seed, name in enumerate(("nlst", "lidc")):
        draw_patients(300, seed).write_csv(table := directory / "tables" / f"{name}.csv")
        table.write_text(table.read_text().replace("Patient_ID,Site", "patient_id,site"))
    weights = timm.create_model("tf_efficientnet_b3").state_dict()
    safetensors.torch.save_file(weights, directory / "b3.safetensors")
    return directory


def test_every_script_is_run():
    assert {
        path.stem for path in BENCHMARKS.glob("*.py")
    } == SUPPORT_MODULES | LAST_OUTPUT_PATTERNS.keys()


@pytest.mark.parametrize("script", LAST_OUTPUT_PATTERNS)
def test_a_benchmark_runs_on_a_tiny_input(request, data_directory, tmp_path, script):
    if script == "deployment":
        request.getfixturevalue("network_namespaces")
    if script == "secure_sum" and not Path(sys.prefix, "flower").exists():
        assert not os.environ.get("CI"), "CI must install Flower"
        pytest.skip("Flower's environment is missing; `make install-dev` creates it")
    arguments = [] if script in ("everything", "first_use") else [data_directory]
    process = subprocess.run(
        [sys.executable, BENCHMARKS / f"{script}.py", *arguments],
        cwd=tmp_path,
        env=os.environ | {"LUNGFED_BENCHMARK_TINY": "1", "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert process.returncode == 0, process.stderr
    assert re.search(LAST_OUTPUT_PATTERNS[script], process.stdout), process.stdout
