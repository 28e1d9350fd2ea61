import json
import shutil

import pytest

import lungfed
from lungfed.evaluation.comparison import count_rounds_to_converge
from lungfed.evaluation.records import RoundRecord
from lungfed.reports.comparison import render_comparison
from lungfed.workflows import compare

METHODS = ["one-round", "fedavg", "fedprox:local-epochs=2, proximal=1"]
OPTIONS = {"partitions": ["skewed"], "sites": 3, "rounds": 1, "head": "random", "batch_size": 4}


@pytest.fixture(scope="module")
def result(tiles, tmp_path_factory):
    return lungfed.compare(tiles, tmp_path_factory.mktemp("comparison"), methods=METHODS, **OPTIONS)


def test_each_method_has_shared_pooled_and_single_site_baselines(result, run):
    rows = result.comparison.rows
    assert [(row.method[:7], row.arrangement, len(row.runs)) for row in rows] == [
        ("one-rou", "pooled", 1),
        ("one-rou", "federated", 1),
        ("one-rou", "alone", 3),
        ("fedavg", "pooled", 1),
        ("fedavg", "federated", 1),
        ("fedprox", "federated", 1),
        ("fedavg", "alone", 3),
    ]
    directory = result.report.parent
    model = directory / rows[1].runs[0] / "model.safetensors"
    assert model.read_bytes() == run.folder.model.read_bytes()
    assert rows[2].accuracy == pytest.approx(run.record.mean_alone_accuracy)
    assert (rows[5].recipe.local_epochs, rows[3].recipe.keep_moments) == (2, True)
    assert rows[4].bytes_a_round == pytest.approx(4 * 905_195, rel=0.01)
    assert json.loads((directory / "comparison.json").read_text())["format_version"] == 1
    assert not list(directory.rglob("checkpoints"))


def test_resuming_runs_only_what_is_missing_or_changed(result, tiles, tmp_path, monkeypatch):
    directory = shutil.copytree(result.report.parent, tmp_path / "out")
    with pytest.raises(lungfed.InputError, match="--resume"):
        lungfed.compare(tiles, directory)
    shutil.rmtree(directory / result.comparison.rows[4].runs[0])
    method_names, original = [], compare.run_simulation
    monkeypatch.setattr(
        compare,
        "run_simulation",
        lambda *a: method_names.append(a[0].method_config.name) or original(*a),
    )
    resumed = lungfed.compare(tiles, directory, methods=METHODS, resume=True, **OPTIONS)
    assert method_names == ["fedavg"]
    assert [row.per_class for row in resumed.comparison.rows] == [
        row.per_class for row in result.comparison.rows
    ]


def test_the_command_adds_a_seed_to_finished_runs(result, tiles, tmp_path, cli):
    directory = shutil.copytree(result.report.parent, tmp_path / "out")
    options = "--method one-round --partition skewed --sites 3 --seed 0 --seed 1 --no-alone"
    process = cli("compare", tiles, "--out", directory, "--resume", *options.split())
    assert "one-round  skewed, federated" in process.stdout
    rows = json.loads((directory / "comparison.json").read_text())["rows"]
    assert rows[1]["runs"][:1] == result.comparison.rows[1].runs
    assert [(len(row["runs"]), row["deviation"] is None) for row in rows] == [(2, False)] * 2


def test_the_report_has_tables_and_curves_and_escapes_html(result, page):
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(result.report.as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.get_by_role("rowheader", name="Macro average").is_visible()
    page.locator("details[open] a").click()
    assert page.get_by_role("heading", name="Training report").is_visible()

    rows = [row.model_copy(update={"method": "<b>$x^$</b>"}) for row in result.comparison.rows]
    page.set_content(
        render_comparison(result.comparison.model_copy(update={"rows": rows}), "images")
    )
    assert page.get_by_role("rowheader", name="<b>$x^$</b>").count() == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["fedavg:epochs=2"]}, "Unknown setting 'epochs'"),
        ({"methods": ["fedavg:rounds"]}, "--rounds: .*integer"),
        ({"methods": ["one-round"], "rounds": 2}, "for methods that fine-tune"),
        ({"methods": ["fedavg", "fedsgd"]}, "Unknown method 'fedsgd'"),
        ({"partitions": ["iid", "uneven"]}, "Unknown partition"),
        ({"sites": 1}, "three sites"),
        ({"seeds": [0, -1]}, "negative"),
    ],
)
def test_invalid_options_are_rejected_before_any_run(tiles, tmp_path, options, message):
    with pytest.raises(lungfed.InputError, match=message):
        lungfed.compare(tiles, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_convergence_is_the_first_round_within_a_point_of_the_best():
    defaults = dict.fromkeys(RoundRecord.model_fields, 0)
    accuracies = [0.2, 0.93, 0.945, 0.92, 0.95]
    history = [
        RoundRecord(**defaults | {"number": n, "accuracy": a}) for n, a in enumerate(accuracies)
    ]
    assert count_rounds_to_converge(history) == 2
