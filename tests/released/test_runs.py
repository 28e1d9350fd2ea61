"""Model files, metrics, checkpoints, comparisons and slide results that releases wrote."""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import lungfed
from lungfed.evaluation.comparison import Comparison
from lungfed.evaluation.records import RunRecord
from lungfed.models.serialization import dump_model
from lungfed.reports.comparison import render_comparison
from lungfed.reports.run import render_run
from lungfed.workflows.modalities.image import slide_results

FIXTURES = Path(__file__).with_name("fixtures")
RUNS = [str(path.parent.relative_to(FIXTURES)) for path in sorted(FIXTURES.rglob("expected.json"))]


def read_json(path):
    """Return the JSON at `path`, with the keys of format 1 renamed as in the changelog."""
    text = Path(path).read_text().replace('"training_images"', '"training_examples"')
    return json.loads(text.replace('"images": {', '"examples": {'))


def read_card(path):
    with safetensors.safe_open(path, "numpy") as file:
        card = json.loads(
            file.metadata()["lungfed"].replace('"training_images"', '"training_examples"')
        )
    return {key: card[key] for key in card.keys() - {"checksum", "format_version"}}


@pytest.mark.parametrize("path", RUNS)
def test_a_model_gives_the_results_of_its_release(use_release, assert_same_results, path):
    commit, run = path.split("/", 1)
    use_release(commit)
    assert_same_results(run, f"{run}/expected.json")


@pytest.mark.parametrize("path", RUNS)
def test_a_model_and_its_metrics_lose_no_value(assert_contains, tmp_path, path):
    stored, saved = FIXTURES / path / "model.safetensors", tmp_path / "model.safetensors"
    model = lungfed.load_model(stored)
    saved.write_bytes(dump_model(model))
    assert_contains(read_card(saved), read_card(stored))
    saved_tensors = safetensors.numpy.load_file(saved)
    for name, tensor in safetensors.numpy.load_file(stored).items():
        assert np.array_equal(saved_tensors[name], tensor, equal_nan=True), name

    record = RunRecord.model_validate_json(stored.with_name("metrics.json").read_bytes())
    assert_contains(record.model_dump(mode="json"), read_json(stored.with_name("metrics.json")))
    assert record.model_sha256 == model.sha256
    assert f"{record.test.accuracy:.1%}" in render_run(
        record, "images" if record.encoder else "table", "examples"
    )


@pytest.mark.parametrize(
    ("run", "data", "options"),
    [
        ("scaffold", "patients.csv", {"method": "scaffold", "keep_moments": True}),
        (
            "fine-tuned",
            "images.csv",
            {"method": "fedavg", "encoder": "../inputs/encoder", "learning_rate": 0.003},
        ),
    ],
)
def test_checkpoints_resume_as_in_their_release(
    use_release, assert_contains, assert_same_results, image_tolerance, run, data, options
):
    use_release("167e80d")
    stored_rounds = read_json(f"{run}/metrics.json")["rounds"]
    with pytest.raises(lungfed.InputError, match="with other --decay, so"):
        lungfed.train(f"../inputs/{data}", run, decay=0.5, resume=True, **options)
    resumed = lungfed.train(f"../inputs/{data}", run, rounds=4, patience=0, resume=True, **options)
    rounds = resumed.record.model_dump(mode="json")["rounds"]
    assert rounds[:3] == stored_rounds  # Equal durations show that they were not repeated.
    expected_rounds = read_json(f"{run}/expected-resumed-metrics.json")["rounds"]
    losses = [{key: entry[key] for key in ("training_loss", "loss")} for entry in expected_rounds]
    assert_contains(rounds, losses, image_tolerance)
    assert_same_results(resumed.model, f"{run}/expected-resumed.json")


def test_a_comparison_loses_no_value_and_resumes_with_similar_metrics(use_release, assert_contains):
    use_release("167e80d")
    stored = read_json("comparison/comparison.json")
    comparison = Comparison.model_validate(stored)
    assert_contains(comparison.model_dump(mode="json"), stored)
    assert f"{comparison.rows[0].accuracy:.1%}" in render_comparison(comparison, "examples")
    resumed = lungfed.compare(
        "../inputs/patients.csv",
        "comparison",
        methods=["mif-gbf", "logistic"],
        rounds=2,
        alone=False,
        analyses=False,
        resume=True,
    )
    # Resuming repeats the runs with rounded bin edges, so the metrics differ slightly.
    expected_rows = [
        {key: row[key] for key in ("method", "arrangement", "macro_auc")} for row in stored["rows"]
    ]
    assert_contains(resumed.comparison.model_dump(mode="json")["rows"], expected_rows, 0.03)
    assert all(Path("comparison", run).is_dir() for row in stored["rows"] for run in row["runs"])


def test_a_slide_result_is_reused_unchanged(use_release, assert_contains, monkeypatch):
    use_release("e3c4a47")
    monkeypatch.delattr(slide_results, "examine_slide")
    prediction = lungfed.predict(
        "../inputs/slide.tif",
        "../e6c0314/one-round",
        tile_microns=112,
        out="slides",
        report="case.html",
    )
    assert_contains(prediction.model_dump(mode="json"), read_json("expected-slide.json"))
    assert "Region 1 of slide.tif" in Path("case.html").read_text()
