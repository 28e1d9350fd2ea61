"""A new method or modality needs its own code and one registry line, and no other change."""

import json

import numpy as np
import pytest
from in_memory_study import InMemoryStudy

import lungfed
from lungfed import deploy
from lungfed.data.synthetic.patients import draw_patients
from lungfed.methods.registry import METHODS, MethodSpec, describe_methods
from lungfed.workflows.modalities.registry import MODALITIES


@pytest.fixture(autouse=True)
def register_extensions(monkeypatch):
    monkeypatch.setitem(MODALITIES, "points", "toy_modality:PointModality")
    METHODS.append(MethodSpec("centroid", "points", "toy_modality:CentroidMethod"))
    METHODS.append(MethodSpec("prior", "table", "toy_modality:PriorMethod"))
    yield
    del METHODS[-2:]


@pytest.fixture
def points_file(tmp_path):
    """Two classes whose means are four standard deviations apart, at three sites."""
    rng, path = np.random.default_rng(0), tmp_path / "patients.points"
    with path.open("w") as file:
        for index in range(300):
            x, y = rng.normal([40 * (index % 2), 0], 10).astype(int).tolist()
            print(json.dumps([f"p{index}", "ABC"[index % 3], "ab"[index % 2], x, y]), file=file)
    return path


def run_study_in_memory(data, directory, **options):
    """Return the run of a real study on `data`, its simulation, and the first site's record."""
    study = lungfed.draft_study(data, directory / "study.toml", no_epsilon=True, **options)
    kits = deploy.make_kits(directory / "study.toml", directory / "kits", "localhost")
    with InMemoryStudy(directory, data, kits) as parties:
        run = parties.start().run()
        site_record = parties.sites[study.sites[0]].write_report()
    simulated = lungfed.train(data, directory / "simulation", study=directory / "study.toml")
    return run, simulated, site_record


def test_a_new_modality_works_in_every_workflow(points_file, tmp_path):
    assert "For points: centroid (the default)." in describe_methods()
    assert lungfed.check(points_file).usable == {"a": 150, "b": 150}
    run = lungfed.train(points_file, tmp_path / "run")
    assert run.record.test.accuracy > 0.85 and run.record.same_as_pooled
    assert "30 points" in run.folder.report.read_text()
    assert lungfed.evaluate(points_file, tmp_path / "run").metrics.accuracy > 0.95
    assert lungfed.predict(points_file, tmp_path / "run").labels[:4] == [*"abab"]
    rows = lungfed.compare(points_file, tmp_path / "comparison", analyses=False).comparison.rows
    assert [row.arrangement for row in rows] == ["pooled", "federated", "alone"]
    with pytest.raises(lungfed.InputError, match="centroid has no variant with differential"):
        lungfed.train(points_file, tmp_path / "noisy", epsilon=8)


def test_a_new_modality_trains_across_sites_as_in_its_simulation(points_file, tmp_path):
    run, simulated, site_record = run_study_in_memory(points_file, tmp_path)
    assert run.model.sha256 == simulated.model.sha256 == site_record.model_sha256
    assert run.record.test.accuracy > 0.85
    assert site_record.sent["centroid.sum_points"][0] == 1
    statement = (tmp_path / "kits" / "statement.html").read_text()
    assert "Points in a plane" in statement and "number of points, and their sum" in statement


def test_a_new_method_for_tables_trains_across_sites_as_in_its_simulation(tmp_path):
    draw_patients(600, 0).write_csv(table := tmp_path / "patients.csv")
    run, simulated, _ = run_study_in_memory(table, tmp_path, method="prior")
    assert run.model.sha256 == simulated.model.sha256
    assert run.model.provenance.method == "prior"
    assert len({result.label for result in lungfed.predict_rows(table, run.model)} - {None}) == 1
