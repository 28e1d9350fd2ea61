import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import safetensors.torch
import timm
import torch
from PIL import Image

import lungfed
from lungfed.data.synthetic.tiles import draw_mosaic
from lungfed.evaluation.records import RunRecord
from lungfed.models import trainable
from lungfed.models.serialization import BUNDLED_MODEL_PATH

QUICK_OPTIONS = {
    "method": "fedavg",
    "sites": 3,
    "partition": "skewed",
    "batch_size": 8,
    "rounds": 3,
}
RANDOM_HEAD = QUICK_OPTIONS | {"head": "random", "learning_rate": 5e-4}


def format_options(settings):
    return [
        argument for k, v in settings.items() for argument in ("--" + k.replace("_", "-"), str(v))
    ]


@pytest.fixture(scope="module")
def tuned_run(tiles, tmp_path_factory):
    return lungfed.train(tiles, tmp_path_factory.mktemp("tuned"), **RANDOM_HEAD)


def test_a_random_head_learns_and_only_the_later_layers_change(tuned_run):
    record, before = tuned_run.record, lungfed.load_model().encoder.weights
    assert record.rounds[0].accuracy < 0.7
    assert record.test.accuracy == 1
    changed = [k for k, v in tuned_run.model.encoder.weights.items() if (v != before[k]).any()]
    assert {name[:10] for name in changed} == {
        f"blocks.{b}" for b in (3.1, 3.2, 3.3, 3.4, 4.0, 4.1)
    }
    assert not any("running" in name for name in changed)
    assert (
        RunRecord.model_validate_json(tuned_run.folder.metrics.read_bytes()).rounds == record.rounds
    )
    assert len(json.loads((tuned_run.folder.checkpoints / "rounds.json").read_text())) == 4
    assert 4 * 905_195 < record.rounds[1].bytes_sent / 3 < 4.02 * 905_195


def test_a_fine_tuned_model_predicts_and_evaluates(tuned_run, tiles, tmp_path):
    draw_mosaic([["lung_n", "lung_aca"]], 500).save(tmp_path / "mixed.png")
    noise = np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    files = [tmp_path / "mixed.png", tmp_path / "noise.png"]
    prediction = lungfed.predict(files, tuned_run.folder.path, report=tmp_path / "case.html")
    assert [result.label for result in prediction.results] == ["lung_aca", None]
    assert "data:image/png" in (tmp_path / "case.html").read_text()
    metrics = lungfed.evaluate(tiles, tuned_run.model).metrics
    assert metrics.accuracy > 0.95
    assert metrics.accuracy_when_ok == 1


def test_the_report_shows_round_zero_separately(tuned_run, page):
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(tuned_run.folder.report.as_uri())
    assert "Round 0, with a random head and no training, has" in page.inner_text("main")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_after_ctrl_c_and_kill_a_resumed_run_gives_the_same_model(tuned_run, tiles, tmp_path, cli):
    arguments = ["train", tiles, "--out", tmp_path, *format_options(RANDOM_HEAD), "--resume"]
    for signal_number, log_prefix in [(signal.SIGINT, "Round 0"), (signal.SIGKILL, "Round 1")]:
        command = [sys.executable, "-m", "lungfed", *arguments]
        with subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background job ignores SIGINT, and its children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            assert process.stderr.readline().startswith("Fine-tuning will take about")
            next(line for line in process.stderr if line.startswith(log_prefix))
            process.send_signal(signal_number)
            stderr = process.stderr.read()
        if signal_number == signal.SIGINT:
            assert (process.returncode, "--resume" in stderr, "Traceback" in stderr) == (130, 1, 0)
    with pytest.raises(lungfed.InputError, match=r"unfinished run\. Pass --resume"):
        lungfed.train(tiles, tmp_path, **RANDOM_HEAD)
    resumed = cli(*arguments)
    assert "Resuming after round" in resumed.stderr
    assert "Kept round" in resumed.stdout
    assert (tmp_path / "model.safetensors").read_bytes() == tuned_run.folder.model.read_bytes()


def test_resume_requires_the_same_settings_but_allows_more_rounds(
    tuned_run, copied_tiles, tmp_path
):
    directory, tiles = shutil.copytree(tuned_run.folder.path, tmp_path / "run"), copied_tiles
    for index, path in enumerate(sorted(tiles.rglob("*.jpg"), reverse=True)):
        path.rename(path.with_name(f"{index}.JPG"))
    for overrides, message in [
        ({"decay": 0.1}, "other --decay,"),
        ({"sites": 4}, "split or sites"),
    ]:
        with pytest.raises(lungfed.InputError, match=message):
            lungfed.train(tiles, directory, resume=True, **RANDOM_HEAD | overrides)
    with pytest.raises(lungfed.InputError, match="cannot be resumed"):
        lungfed.train(tiles, directory, resume=True, sites=1)
    longer = lungfed.train(tiles, directory, resume=True, **RANDOM_HEAD | {"rounds": 4})
    assert longer.record.rounds[:-1] == tuned_run.record.rounds
    lungfed.train(tiles, directory, overwrite=True, sites=1)
    assert not longer.folder.checkpoints.exists()


def test_divergence_is_reported_and_leaves_the_closed_form_model(run, tiles, tmp_path):
    options = QUICK_OPTIONS | {"method": "scaffold", "optimiser": "sgd", "learning_rate": 1e30}
    diverged = lungfed.train(tiles, tmp_path / "run", **options)
    assert "round 1. site-1 refused" in diverged.record.fault
    assert diverged.record.fault in diverged.folder.report.read_text()
    assert diverged.model.encoder.digest == run.model.encoder.digest
    assert diverged.record.test == run.record.test
    with pytest.raises(lungfed.LungfedError, match=r"site-1 refused.*lower --learning-rate"):
        lungfed.train(tiles, tmp_path / "other", head="random", **options)
    assert not (tmp_path / "other" / "model.safetensors").exists()


def test_the_papers_recipe_trains_every_layer_of_any_encoder_on_wide_images(
    copied_tiles, tmp_path, monkeypatch
):
    monkeypatch.setattr(trainable, "_UNCHUNKED_THREAD_COUNT", 1)  # Quicker for so small a network.
    for path in sorted(copied_tiles.rglob("*.jpg"))[::4]:
        Image.open(path).crop((0, 0, 224, 100)).save(path)
    torch.manual_seed(0)
    before = timm.create_model("test_efficientnet").state_dict()
    safetensors.torch.save_file(before, tmp_path / "w.safetensors")
    encoder = {"encoder": "test_efficientnet", "weights": tmp_path / "w.safetensors"}
    settings = {"window_px": 64, "rounds": 8, "batch_size": 4, "learning_rate": 0.003}
    run = lungfed.train(
        copied_tiles, tmp_path / "run", method="fednova", recipe="paper", **encoder, **settings
    )
    for name, array in run.model.encoder.weights.items():
        assert np.array_equal(array, before[name]) == name.endswith("num_batches_tracked"), name
    assert {record.sites for record in run.record.rounds[1:]} == {4}
    assert "Only some sites trained" in run.record.warnings[-1]
    assert run.record.rounds[-1].training_loss < 0.9 * run.record.rounds[1].training_loss
    assert run.record.test.macro_auc > 0.75


def test_settings_that_the_method_does_not_use_are_rejected(tiles, tmp_path, cli):
    process = cli("train", tiles, "--out", tmp_path, "--rounds", 3)
    assert (process.returncode, "--method fedavg" in process.stderr) == (2, True)
    with pytest.raises(lungfed.InputError, match="first half"):
        bundled = BUNDLED_MODEL_PATH
        lungfed.train(tiles, tmp_path, method="fedavg", recipe="paper", encoder=bundled)
