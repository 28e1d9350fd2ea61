import csv
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lungfed


def test_predict_json_equals_the_api(cli, run, tiles):
    files = sorted(tiles.glob("*/generated-1.jpg"))
    output = json.loads(cli("predict", *files, "--model", run.folder.model, "--json").stdout)
    assert output == lungfed.predict(files, run.model).model_dump()
    assert {"name", "status", "label", "probabilities"} <= set(output["results"][0])
    assert output["case"]["priority"] == "suspicious"


def test_evaluate_json_has_the_documented_keys(cli, run, tiles):
    output = json.loads(
        cli("evaluate", tiles / "lung_n", "--model", run.folder.path, "--json").stdout
    )
    keys = "n accuracy balanced_accuracy macro_auc coverage accuracy_when_ok per_class confusion"
    assert set(keys.split()) <= set(output)
    assert output["n"] == 30


def test_file_names_are_escaped_in_terminal_and_csv_output(cli, run, tiles, tmp_path):
    for name in ("=1+1.jpg", "[red]é:smile:\x1b[2J.jpg"):
        shutil.copy(tiles / "lung_n" / "generated-0.jpg", tmp_path / name)
    table = cli("predict", tmp_path, "--model", run.folder.model).stdout
    assert "[red]é:smile:\\x1b[2J.jpg" in table
    output = cli("predict", tmp_path, "--model", run.folder.model, "--csv").stdout
    first, _ = csv.DictReader(io.StringIO(output))
    assert (first["name"], first["label"]) == ("'=1+1.jpg", "lung_n")
    assert float(first["p_lung_n"]) > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict absent.jpg", "absent.jpg does not exist"),
        ("predict lung_n --model lung_n/generated-0.jpg", "not a lungfed model"),
        ("predict lung_n --report lung_n/generated-0.jpg", "must be an .html file"),
        ("serve --public-host example.org", "set LUNGFED_TOKEN"),
        ("predict lung_n --json --csv", "Choose one"),
        ("train . --out x --sites 2", "--sites must be"),
        ("train . --out x --method magic", "Unknown method"),
        ("train . --out x --malignant kidney", "not one of the classes"),
        ("train . --out lung_n/generated-0.jpg/x", "not a directory"),
        ("train lung_n --out x", "at least two classes"),
        ("check lung_n", "at least two classes"),
    ],
)
def test_invalid_input_exits_with_2_and_writes_nothing(cli, tiles, arguments, message):
    process = cli(*arguments.split(), cwd=tiles)
    assert process.returncode == 2
    assert message in process.stderr + process.stdout
    assert not (tiles / "x").exists()


def test_predict_does_not_import_pytorch(run, tiles):
    code = "import lungfed, sys; lungfed.predict(sys.argv[1]); print(*sys.modules)"
    image = tiles / "lung_n" / "generated-0.jpg"
    modules = subprocess.check_output([sys.executable, "-c", code, image], text=True).split()
    assert "openvino" in modules
    assert {"torch", "timm", "scipy", "matplotlib"}.isdisjoint(modules)


# As sitecustomize.py, this runs in every process and subprocess. It logs and blocks socket calls.
SOCKET_AUDIT_SCRIPT = """
import os, sys
def write_log(text):
    with open(os.environ["SOCKET_LOG"], "a") as file:
        print(text, file=file)
def block_sockets(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        write_log(event)
        raise OSError("refused by the test")
write_log("watching")
sys.addaudithook(block_sockets)
"""


def test_training_and_predicting_open_no_socket_even_on_first_use(cli, tiles, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SOCKET_AUDIT_SCRIPT)
    log = tmp_path / "log"
    # OpenVINO's telemetry is disabled when CI is set, which would hide it from this test.
    env = {name: value for name, value in os.environ.items() if name != "CI"}
    env |= {"PYTHONPATH": str(tmp_path), "SOCKET_LOG": str(log), "HOME": str(tmp_path)}
    env["LUNGFED_CACHE"] = str(tmp_path / "cache")
    trained = cli("train", tiles, "--out", tmp_path / "run", "--sites", 3, env=env)
    assert "Accuracy 100.0%" in trained.stdout
    predicted = cli("predict", tiles / "lung_aca", "--model", tmp_path / "run", env=env)
    assert "Case: suspicious" in predicted.stdout
    tuned_model = Path(__file__).parents[1] / "released/fixtures/167e80d/fine-tuned"
    assert cli("predict", tiles / "lung_aca", "--model", tuned_model, env=env).returncode == 0
    assert log.read_text().split() == ["watching"] * 4  # 3 commands and 1 export subprocess.

    subprocess.run([sys.executable, "-c", "import socket; socket.socket()"], env=env)
    assert "socket.__new__" in log.read_text()


def test_doctor_shows_cache_sizes_and_clear_caches_deletes_only_caches(cli, tmp_path):
    env = os.environ | {"LUNGFED_CACHE": str(tmp_path)}
    (tmp_path / "features").mkdir()
    (tmp_path / "features" / "a.sqlite").write_bytes(bytes(2500))
    (tmp_path / "user-file").touch()
    output = cli("doctor", env=env).stdout
    assert "OpenVINO, in " in output and "2.5 kB" in output and "openslide-bin" in output
    assert "2.5 kB" in cli("clear-caches", env=env).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["user-file"]


def test_cached_features_are_readable_only_by_their_owner(run, cache):
    paths = [cache / "features", *(cache / "features").iterdir()]
    assert len(paths) > 1 and not any(path.stat().st_mode & 0o077 for path in paths)


def test_the_cli_module_imports_no_slow_libraries():
    code = "import sys, lungfed.cli.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "pydantic", "PIL"}.isdisjoint(modules)


def test_ctrl_c_during_a_finaliser_still_ends_a_long_job():
    script = """
import time
from lungfed.cli.terminal import handle_long_job

class Interrupted:
    def __del__(self):
        raise KeyboardInterrupt

with handle_long_job():
    Interrupted()
    for _ in range(1000):
        time.sleep(0.01)
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (finished.returncode, "--resume" in finished.stderr) == (130, True)
    assert "Traceback" not in finished.stderr
