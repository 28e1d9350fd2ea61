"""Names that stored files hold, and that a rename in the source must therefore not change.

A step's ID and its message's array names key a site's ledger and a coordinator's journal. If one
changed, an unfinished study would reset its privacy limits or fail to resume. Field names are JSON
and TOML keys, and enter `Study.hash`. Add new names to persisted_names.json; never edit old ones.
"""

import json
from pathlib import Path

import pytest
from safetensors import safe_open

import lungfed
from lungfed.data.synthetic.patients import draw_patients
from lungfed.deploy.startup_kit import KitCard
from lungfed.evaluation.comparison import Comparison
from lungfed.evaluation.records import RunRecord, SiteResultRecord
from lungfed.federation import messages
from lungfed.models.image.model import ImageCard
from lungfed.models.tabular.model import TableCard
from lungfed.review.case import CaseEvent, ModelTag
from lungfed.review.results import Result
from lungfed.study import Study

PINNED = json.loads(Path(__file__).with_name("persisted_names.json").read_text())
RECORD_TYPES = {
    "study.toml": Study,
    "metrics.json": RunRecord,
    "site.json": SiteResultRecord,
    "comparison.json": Comparison,
    "kit.json": KitCard,
    "image model card": ImageCard,
    "table model card": TableCard,
    "case event": CaseEvent,
    "case model": ModelTag,
    "image result": Result,
}
# Maps each run name to its data fixture and its options for `train`.
RUNS = {
    "one-round": ("tiles", {}),
    "one-round with noise": ("tiles", {"epsilon": 8}),
    "mif-gbf with noise": ("table", {"rounds": 1, "epsilon": 8}),
    "combined with images": ("image_table", {"method": "combined", "rounds": 1}),
    "combined with noise": ("table", {"method": "combined", "rounds": 2, "epsilon": 8}),
    **{name: ("table", {"method": name, "rounds": 2}) for name in ("scaffold", "fednova")},
}


@pytest.fixture
def table(tmp_path):
    draw_patients(200, 0).write_csv(path := tmp_path / "patients.csv")
    return path


def list_serialized_keys(record_type):
    """Return each nested object's keys, joined by spaces."""
    schema = record_type.model_json_schema(mode="serialization")
    objects = [schema, *schema.get("$defs", {}).values()]
    return sorted(" ".join(entry.get("properties", ())) for entry in objects)


def record_run_names(data, options, directory, monkeypatch):
    """Train, and return the array names of each step's messages and terms, and of the model."""
    names, pack_message, step_ids = {}, messages.pack_message, []

    def record_names(header, arrays=None):
        if header.kind in ("run", "tell"):
            step_ids.append(header.step)
            names.setdefault(f"{header.step} message", set()).update(arrays or ())
        elif header.kind == "masked":
            names.setdefault(f"{step_ids[-1]} terms", set()).update(arrays)
        return pack_message(header, arrays)

    monkeypatch.setattr(messages, "pack_message", record_names)
    if data.is_dir():
        rows = "".join(
            f"{file.parent.name}/{file.name},{index}\n"
            for index, file in enumerate(data.glob("*/*"))
        )
        (groups := directory / "groups.csv").write_text("file,group\n" + rows)
        options = {**options, "groups": groups}
    run = lungfed.train(data, directory / "run", sites=3, **options)
    with safe_open(run.folder.model, "numpy") as file:
        names["model"] = {name for name in file.keys() if not name.startswith("encoder.")}  # noqa: SIM118
    return {key: " ".join(sorted(value)) for key, value in names.items()}


@pytest.mark.parametrize("name", RECORD_TYPES)
def test_stored_records_keep_their_keys(name):
    current = [set(keys.split()) for keys in list_serialized_keys(RECORD_TYPES[name])]
    for pinned in PINNED[name]:
        assert any(set(pinned.split()) <= keys for keys in current), pinned


@pytest.mark.parametrize("name", RUNS)
def test_steps_and_tensors_keep_their_names(name, request, tmp_path, monkeypatch):
    fixture_name, options = RUNS[name]
    data = request.getfixturevalue(fixture_name)
    assert record_run_names(data, options, tmp_path, monkeypatch) == PINNED[name]
