"""The privacy ledger: a site's releases in all its studies, and its limit on their total budget."""

import hmac
import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from lungfed.errors import InputError, ProtocolError
from lungfed.privacy.dp.accounting import compute_epsilon, compute_precision
from lungfed.study import Budget, parse_budget

FORMAT_VERSION = 2  # Format 1 has only noisy studies, and no `patients` or `hash_key` table.

# Recording an answer larger than this discards the step's earlier answers.
_LARGE_ANSWER_BYTES = 2**20
# Between two noiseless studies with shared patients, the number of patients added, and the number
# removed, must each be zero or at least this.
_MIN_DIFFERENCE = 10

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS limits (time TEXT, epsilon REAL, delta REAL);
CREATE TABLE IF NOT EXISTS studies (
    study TEXT PRIMARY KEY, name TEXT, time TEXT, epsilon REAL, delta REAL
);
CREATE TABLE IF NOT EXISTS accounts (study TEXT, site TEXT, data TEXT, PRIMARY KEY (study, site));
CREATE TABLE IF NOT EXISTS releases (
    study TEXT, site TEXT, step TEXT, question TEXT, survivors TEXT, answer BLOB
);
CREATE INDEX IF NOT EXISTS by_step ON releases (study, site, step, question);
CREATE TABLE IF NOT EXISTS patients (study TEXT, site TEXT, hash BLOB);
CREATE TABLE IF NOT EXISTS hash_key AS SELECT randomblob(32) AS value;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class LedgerEntry:
    study: str  # The study's hash.
    name: str
    time: str
    budget: Budget | None  # None for a study without noise, whose privacy loss is unbounded.


@dataclass(frozen=True)
class Balance:
    limit: Budget | None
    entries: list[LedgerEntry]

    @property
    def precision(self) -> float:
        """The total precision of the studies with noise."""
        return sum(compute_precision(entry.budget) for entry in self.entries if entry.budget)

    @property
    def spent_with_noise(self) -> float:
        """The composed epsilon of the studies with noise, at the limit's delta."""
        return compute_epsilon(self.precision, self.limit.delta) if self.limit else 0.0

    @property
    def spent(self) -> float:
        """The composed epsilon of all studies, which is infinite if any study had no noise."""
        return self.spent_with_noise if all(entry.budget for entry in self.entries) else math.inf

    def require_budget(self, study_hash: str, budget: Budget | None) -> None:
        limit = self.limit
        if not limit or any(entry.study == study_hash for entry in self.entries):
            return
        if not budget:
            raise InputError(
                f"This study adds no noise, so it would exceed this site's limit of {limit}. "
                "If it has different patients, give them a separate ledger with --ledger."
            )
        precision = self.precision + compute_precision(budget)
        if precision > compute_precision(limit) * (1 + 1e-9):
            epsilon = compute_epsilon(precision, limit.delta)
            raise InputError(
                f"This study would take the site to epsilon {epsilon:.3g}, past its limit of "
                f"{limit}; it has spent {self.spent_with_noise:.3g}. Ask the study lead for a "
                "lower epsilon, or raise the limit with `lungfed site limit`."
            )


class Ledger:
    """An SQLite ledger at `path`, or in memory if None. Each change is synced on commit."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        if path and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(0o600)
        with self._translate_errors():
            self._database = sqlite3.connect(
                path or ":memory:", timeout=60, isolation_level=None, check_same_thread=False
            )
            version = self._database.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise InputError(f"The ledger {path} is from a newer lungfed. Upgrade lungfed.")
            self._database.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;")
            if version < FORMAT_VERSION:
                self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def get_balance(self) -> Balance:
        with self._translate_errors():
            limits = self._database.execute("SELECT * FROM limits ORDER BY rowid").fetchall()
            studies = self._database.execute("SELECT * FROM studies ORDER BY rowid").fetchall()
        return Balance(
            Budget(epsilon=limits[-1][1], delta=limits[-1][2]) if limits else None,
            [
                LedgerEntry(study, name, time, parse_budget(*budget))
                for study, name, time, *budget in studies
            ],
        )

    def set_limit(self, limit: Budget) -> None:
        with self._translate_errors():
            values = _format_current_time(), limit.epsilon, limit.delta
            self._database.execute("INSERT INTO limits VALUES (?, ?, ?)", values)

    @contextmanager
    def open_transaction(self) -> Iterator[sqlite3.Connection]:
        """Yield the connection in a transaction that blocks all other writers."""
        with self._translate_errors(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(
                f"The ledger {self.path} cannot be used, so nothing is sent: {error}."
            ) from None


@dataclass(frozen=True)
class Account:
    """One site's ledger account for one study. The first release charges the whole `budget`.

    Noisy answers are stored, so a sum that is repeated after a crash or a dropout releases nothing
    new. If `budget` is None, only request digests and keyed hashes of `patient_ids` are stored.
    """

    ledger: Ledger
    budget: Budget | None
    study: str = ""  # The study's hash.
    site: str = ""
    name: str = ""  # The study's name.
    data: str = ""  # A digest of the site's examples.
    patient_ids: Collection[bytes] = ()

    def require_budget(self) -> None:
        with self.ledger.open_transaction() as database:
            self._require_budget(database)

    def find_answer(self, step_id: str, request_digest: str) -> bytes | None:
        with self.ledger.open_transaction() as database:
            row = database.execute(
                f"SELECT answer {_FROM_STEP} AND question = ? AND answer NOT NULL",
                (self.study, self.site, step_id, request_digest),
            ).fetchone()
        return row[0] if row else None

    def require_remaining(self, step_id: str, max_count: int) -> None:
        """Raise `ProtocolError` if the step already has `max_count` releases."""
        with self.ledger.open_transaction() as database:
            self._require_remaining(database, step_id, max_count)

    def record_request(self, step_id: str, request_digest: str, max_count: int) -> None:
        """Record a request of a study without noise. A repeated request is counted once."""
        key = self.study, self.site, step_id, request_digest
        with self.ledger.open_transaction() as database:
            if not database.execute(f"SELECT 1 {_FROM_STEP} AND question = ?", key).fetchone():
                self._require_remaining(database, step_id, max_count)
                self._open_account(database)
                database.execute("INSERT INTO releases VALUES (?, ?, ?, ?, NULL, NULL)", key)

    def record_answer(
        self, step_id: str, request_digest: str, answer: bytes, max_count: int
    ) -> None:
        """Store `answer`, or raise `ProtocolError` if the step has `max_count` releases."""
        key = self.study, self.site, step_id
        with self.ledger.open_transaction() as database:
            self._require_remaining(database, step_id, max_count)
            self._open_account(database)
            if len(answer) > _LARGE_ANSWER_BYTES:
                database.execute(f"UPDATE releases SET answer = NULL {_WHERE_STEP}", key)
            database.execute(
                "INSERT INTO releases VALUES (?, ?, ?, ?, NULL, ?)", (*key, request_digest, answer)
            )

    def bind_survivors(self, step_id: str, request_digest: str, survivors: Collection[str]) -> None:
        """Record `survivors` for an answer, or raise `ProtocolError` if others are recorded.

        Two totals of the same answers over different survivors could differ by one site's answer,
        which alone has too little noise.
        """
        key = self.study, self.site, step_id, request_digest
        survivor_names = ", ".join(sorted(survivors))
        with self.ledger.open_transaction() as database:
            row_id, recorded = database.execute(
                f"SELECT max(rowid), survivors {_FROM_STEP} AND question = ?", key
            ).fetchone()
            if recorded not in (None, survivor_names):
                raise ProtocolError(
                    f"That sum was unmasked over {recorded}, and needs the same sites."
                )
            database.execute(
                "UPDATE releases SET survivors = ? WHERE rowid = ?", (survivor_names, row_id)
            )

    def delete_answers(self) -> None:
        """Delete the stored answers of a finished study. The spent budget stays recorded."""
        with self.ledger.open_transaction() as database:
            database.execute(
                "UPDATE releases SET answer = NULL WHERE study = ? AND site = ?",
                (self.study, self.site),
            )

    def _is_open(self, database: sqlite3.Connection) -> bool:
        row = database.execute(
            "SELECT data FROM accounts WHERE study = ? AND site = ?", (self.study, self.site)
        ).fetchone()
        if row and row[0] != self.data:
            raise InputError(
                "This site began this study on other data. Restore that data. A new study on "
                "changed data needs an epsilon."
            )
        return bool(row)

    def _require_remaining(
        self, database: sqlite3.Connection, step_id: str, max_count: int
    ) -> None:
        key = self.study, self.site, step_id
        if database.execute(f"SELECT count(*) {_FROM_STEP}", key).fetchone()[0] < max_count:
            return
        cause = (
            "It has spent this study's privacy budget for that step."
            if self.budget
            else f"It has answered the {max_count:,} requests for {step_id} that the study needs."
        )
        raise ProtocolError(
            f"{cause} To train again, make a new study, which each site must approve."
        )

    def _require_budget(self, database: sqlite3.Connection) -> Balance:
        balance = self.ledger.get_balance()
        if not self._is_open(database):
            balance.require_budget(self.study, self.budget)
            if not self.budget:
                self._require_no_differencing(database)
        return balance

    def _require_no_differencing(self, database: sqlite3.Connection) -> None:
        """Raise `InputError` if an earlier noiseless study had a similar set of patients.

        The difference between the exact totals would expose the patients who are in only one set.
        """
        current, earlier_sets = self._hash_patients(database), defaultdict(set)
        for study, site, name, patient_hash in database.execute(
            "SELECT study, site, name, hash FROM patients JOIN studies USING (study) "
            "WHERE study != ?",
            (self.study,),
        ):
            earlier_sets[study, site, name].add(patient_hash)
        for (_, _, name), earlier in earlier_sets.items():
            removed, added = len(earlier - current), len(current - earlier)
            shared = len(earlier & current)
            is_similar = 0 < removed + added <= shared
            if is_similar or (shared and any(0 < n < _MIN_DIFFERENCE for n in (removed, added))):
                raise InputError(
                    f"This site contributed {shared:,} of these patients to the study '{name}' "
                    f"without noise. Since then {removed:,} were removed and {added:,} added, and "
                    "the difference between the two studies' totals would expose those patients. "
                    "Ask the study lead for a study with an epsilon."
                )

    def _hash_patients(self, database: sqlite3.Connection) -> set[bytes]:
        (key,) = database.execute("SELECT value FROM hash_key").fetchone()
        return {hmac.digest(key, patient_id, "sha256")[:16] for patient_id in self.patient_ids}

    def _open_account(self, database: sqlite3.Connection) -> None:
        if self._is_open(database):
            return
        budget, limit = self.budget, self._require_budget(database).limit
        if budget and not limit:  # A second study then requires raising the limit explicitly.
            self.ledger.set_limit(budget)
        epsilon, delta = (budget.epsilon, budget.delta) if budget else (None, None)
        database.execute(
            "INSERT OR IGNORE INTO studies VALUES (?, ?, ?, ?, ?)",
            (self.study, self.name, _format_current_time(), epsilon, delta),
        )
        database.execute(
            "INSERT INTO accounts VALUES (?, ?, ?)", (self.study, self.site, self.data)
        )
        if not budget:
            hashes = sorted(self._hash_patients(database))
            rows = [(self.study, self.site, patient_hash) for patient_hash in hashes]
            database.executemany("INSERT INTO patients VALUES (?, ?, ?)", rows)


_WHERE_STEP = "WHERE study = ? AND site = ? AND step = ?"
_FROM_STEP = f"FROM releases {_WHERE_STEP}"


def _format_current_time() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
