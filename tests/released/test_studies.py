"""Study files, kits, approvals, site records and ledgers that a release wrote."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from in_memory_study import InMemoryStudy

import lungfed
from lungfed import deploy
from lungfed.deploy import startup_kit
from lungfed.errors import InputError, ProtocolError
from lungfed.evaluation.records import SiteResultRecord
from lungfed.federation import messages
from lungfed.workflows.study.validation import read_study

SITES = ("north", "south", "west")
PATIENTS = "../inputs/patients.csv"


@pytest.fixture(autouse=True)
def unexpired_certificates(use_release, monkeypatch):
    class FrozenDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return cls(2027, 2, 1, tzinfo=tz)

    monkeypatch.setattr(startup_kit, "datetime", FrozenDatetime)
    use_release("e3c4a47")


def open_study(name):
    kits = {site: Path(name, "kits", site or "coordinator") for site in (None, *SITES)}
    return InMemoryStudy(Path(name), PATIENTS, kits)


def read_releases(ledger):
    with closing(sqlite3.connect(ledger)) as database:
        query = "SELECT study, step, question FROM releases ORDER BY rowid"
        return database.execute(query).fetchall()


def count_masked_replies(study):
    return sum(messages.unpack_message(reply)[0].kind == "masked" for reply in study.replies)


@pytest.mark.parametrize("name", ["finished-study", "noisy-study", "exact-study"])
def test_a_study_keeps_its_hash_and_each_kit_its_approval(name):
    for site in SITES:
        site_kit = startup_kit.open_kit(f"{name}/kits/{site}", is_site_kit=True)
        (approved,) = Path(name, "kits", site, "studies").iterdir()
        assert read_study(f"{name}/study.toml").hash == site_kit.study.hash == approved.name
        assert (site_kit.name, site_kit.approval.contributors) == (site, SITES)
        assert site_kit.load_identity()


def test_a_site_record_loses_no_value(assert_contains):
    stored = json.loads(Path("finished-study/north/site.json").read_text())
    assert_contains(SiteResultRecord.model_validate(stored).model_dump(mode="json"), stored)


def test_a_finished_study_is_not_run_again():
    stored = Path("finished-study/run/model.safetensors").read_bytes()
    with open_study("finished-study") as study:
        assert study.run(resume=True).folder.model.read_bytes() == stored
        assert not study.replies


def test_an_approval_of_a_study_without_noise_needs_the_new_acceptance():
    with pytest.raises(InputError, match="--accept-no-epsilon"):
        deploy.start_site("exact-study/kits/north", PATIENTS, "exact-study/north")
    assert startup_kit.open_kit("noisy-study/kits/north", is_site_kit=True).is_approved


def test_an_unfinished_study_without_noise_finishes_on_rounded_bin_edges(assert_contains):
    with open_study("exact-study") as study:
        run = study.start().run(resume=True)
        assert count_masked_replies(study) < len(SITES) * run.record.traffic.sums
    simulated = lungfed.train(PATIENTS, "simulation", study="exact-study/study.toml")
    assert run.model.sha256 == simulated.model.sha256
    expected = json.loads(Path("exact-study/expected-resumed.json").read_text())
    results = lungfed.predict(expected["inputs"], run.model).model_dump()["results"]
    probabilities = [
        {"probabilities": row["probabilities"]} for row in expected["predict"]["results"]
    ]
    assert_contains(results, probabilities, 0.2)


def test_an_unfinished_study_with_noise_resumes_within_its_ledger():
    ledger = "noisy-study/north.sqlite"
    stored_releases, stored_balance = read_releases(ledger), deploy.site_limit(ledger=ledger)
    assert [entry.budget.epsilon for entry in stored_balance.entries] == [2, 4]
    assert stored_balance.limit.epsilon == 10
    stored_rounds = json.loads(Path("noisy-study/run/checkpoints/rounds.json").read_text())

    with open_study("noisy-study") as study:
        record = study.start().run(resume=True).record
        assert record.model_dump(mode="json")["rounds"][: len(stored_rounds)] == stored_rounds
        assert deploy.site_limit(ledger=ledger) == stored_balance
        releases = read_releases(ledger)
        assert releases[: len(stored_releases)] == stored_releases
        steps = [step for study_hash, step, _ in releases if study_hash == study.study.hash]
        allowed_counts = {release.step: release.sums for release in record.releases}
        assert {step: steps.count(step) for step in steps} == allowed_counts
        with pytest.raises(ProtocolError, match="spent this study's privacy budget"):
            study.run(overwrite=True)
