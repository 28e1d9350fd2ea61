import sqlite3
import subprocess
import sys
from contextlib import closing, nullcontext

import pytest

from lungfed import InputError
from lungfed.errors import ProtocolError
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.study import Budget

RELEASE_LOOP_SCRIPT = """
import itertools, pathlib, sys
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.study import Budget
account = Account(Ledger(pathlib.Path(sys.argv[1])), Budget(epsilon=2), "killed", "A")
for number in itertools.count():
    account.record_answer("step", str(number), b"%d" % number * 9999, 10**9)
    print(number, flush=True)
"""


def spend_budget(ledger, study, epsilon, site="A", data=""):
    Account(ledger, Budget(epsilon=epsilon), study, site, data=data).record_answer(
        "step", "", b"x", 9
    )


def test_every_release_before_a_sigkill_is_in_the_ledger(tmp_path):
    command = [sys.executable, "-c", RELEASE_LOOP_SCRIPT, tmp_path / "ledger"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        released = [int(process.stdout.readline()) for _ in range(20)]
        process.kill()
        released += map(int, process.stdout.read().split())
    ledger = Ledger(tmp_path / "ledger")
    account = Account(ledger, Budget(epsilon=2), "killed", "A")
    assert all(
        account.find_answer("step", str(number)) == b"%d" % number * 9999 for number in released
    )
    assert ledger.get_balance().spent == pytest.approx(2)
    with pytest.raises(ProtocolError, match="has spent"):
        account.record_answer("step", "new", b"x", len(released))
    with pytest.raises(InputError, match="past its limit of epsilon 2"):
        spend_budget(ledger, "another", 0.1)
    assert (tmp_path / "ledger").stat().st_mode & 0o077 == 0


def test_studies_compose_up_to_the_limit():
    ledger = Ledger()
    ledger.set_limit(Budget(epsilon=3))
    spend_budget(ledger, "first", 2)
    spend_budget(ledger, "first", 2, site="B")  # Other patients, in the same study.
    spend_budget(ledger, "second", 2)
    assert 2.8 < ledger.get_balance().spent < 3
    with pytest.raises(InputError, match=r"to epsilon 3\.1"):
        spend_budget(ledger, "third", 1)
    with pytest.raises(InputError, match="adds no noise"):
        ledger.get_balance().require_budget("plain", None)
    assert [entry.study for entry in ledger.get_balance().entries] == ["first", "second"]


def test_a_study_cannot_be_repeated_on_other_data_or_after_it_ends():
    spend_budget(ledger := Ledger(), "study", 1)
    with pytest.raises(InputError, match="on other data"):
        spend_budget(ledger, "study", 1, data="changed")
    (account := Account(ledger, Budget(epsilon=1), "study", "A")).delete_answers()
    assert account.find_answer("step", "") is None
    with pytest.raises(ProtocolError):
        account.record_answer("step", "", b"x", 1)


@pytest.mark.parametrize(
    ("patients", "is_refused"),
    [
        (range(100), False),
        (range(100, 200), False),
        (range(80, 200), False),
        (range(1, 100), True),
        (range(101), True),
        (range(20, 120), True),
        (range(1, 1000), True),
    ],
)
def test_a_second_study_without_noise_needs_the_same_or_mostly_other_patients(patients, is_refused):
    def make_account(study, indices):
        return Account(ledger, None, study, "A", patient_ids=[b"%d" % index for index in indices])

    ledger = Ledger()
    make_account("first", range(100)).record_request("step", "", 1)
    with pytest.raises(InputError, match="would expose") if is_refused else nullcontext():
        make_account("second", patients).record_request("step", "", 1)
    assert len(ledger.get_balance().entries) == 2 - is_refused


def test_a_corrupt_or_newer_ledger_is_refused_and_not_modified(tmp_path):
    (corrupt := tmp_path / "damaged").write_bytes(b"not a ledger" * 99)
    with closing(sqlite3.connect(newer := tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 99")
    for file, cause in {corrupt: "nothing is sent", newer: "Upgrade"}.items():
        before = file.read_bytes()
        with pytest.raises(InputError, match=cause):
            Ledger(file)
        assert file.read_bytes() == before
