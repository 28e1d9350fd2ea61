"""Case storage: SQLite for everything displayed, and a directory of originals for each upload.

An upload directory is registered in `uploads` before it is created. The transaction that saves a
case sets the directory's `case_id`, and deleting the case clears it. Orphaned directories are
removed immediately, or else at the next start. So after a crash or a full disk, a case is either
complete or absent.
"""

import os
import secrets
import shutil
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lungfed.errors import InputError, LungfedError
from lungfed.review.aggregation import PRIORITIES, Priority
from lungfed.review.case import Case, CaseEvent, CaseImage, ModelTag, State
from lungfed.review.results import Result
from lungfed.study import Tiling
from lungfed.web.storage.migrations import prepare_database

PAGE_SIZE = 50

_WHERE_CASE = "WHERE case_id = ? ORDER BY place"
_SELECT_JPEGS = "SELECT place, name, content FROM files WHERE case_id = ? AND name LIKE '%.jpg'"
_WHERE_IMAGE = "WHERE case_id = ? AND place = ?"


class NoSuchCaseError(InputError):
    def __init__(self) -> None:
        super().__init__("There is no such case or image. It may have been deleted.")


@dataclass(frozen=True)
class Upload:
    """An upload directory, and each new image's original file in it (None if not kept)."""

    directory: Path
    originals: Sequence[Path | None]


@dataclass(frozen=True)
class SlideJob:
    """A slide that is queued for examination."""

    case_id: str
    image_index: int
    name: str
    original_path: Path
    model_sha256: str
    tiling: Tiling
    attempts: int


@dataclass(frozen=True)
class WorklistEntry:
    id: str
    title: str
    created: datetime
    state: State
    priority: Priority
    headline: str
    reviewer: str


class CaseStore:
    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self._originals_root = self.directory / "originals"
        self._lock = threading.RLock()
        database_path = self.directory / "cases.sqlite"
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(self.directory.iterdir()):
            self.directory.chmod(0o700)
        self._originals_root.mkdir(mode=0o700, exist_ok=True)
        database_path.touch(mode=0o600)
        self._database = sqlite3.connect(database_path, timeout=1, check_same_thread=False)
        try:
            self._open_database(database_path)
        except BaseException:
            self.close()
            raise

    def _open_database(self, path: Path) -> None:
        try:
            prepare_database(self._database, path)
            self.secret: bytes = self._database.execute("SELECT value FROM secret").fetchone()[0]
            for (name,) in self._fetch_rows("SELECT folder FROM uploads WHERE case_id IS NULL"):
                self._remove_if_orphaned(self._originals_root / name)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"Another lungfed is serving {self.directory}.") from None
            raise LungfedError(f"{path} cannot be opened: {error}.") from None

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def create_upload_directory(self) -> Iterator[Path]:
        """Yield a new directory, and remove it on exit unless it was saved with a case."""
        directory = self._originals_root / secrets.token_hex(8)
        with self._open_transaction() as database:
            database.execute("INSERT INTO uploads VALUES (?, NULL)", (directory.name,))
        try:
            directory.mkdir(mode=0o700)
            yield directory
        finally:
            self._remove_if_orphaned(directory)

    def _remove_if_orphaned(self, directory: Path) -> None:
        """Remove the upload `directory` if it belongs to no case."""
        orphan_clause = "FROM uploads WHERE folder = ? AND case_id IS NULL"
        if self._fetch_rows(f"SELECT 1 {orphan_clause}", directory.name):
            # A failed removal is retried at the next start.
            with suppress(OSError, sqlite3.Error):
                if directory.exists():
                    shutil.rmtree(directory)
                with self._open_transaction() as database:
                    database.execute(f"DELETE {orphan_clause}", (directory.name,))

    def create_case(self, case: Case, upload: Upload) -> str:
        case_id = secrets.token_hex(6)
        _fsync_upload(upload)
        with self._open_transaction() as database:
            database.execute(
                "INSERT INTO cases (id, title, created, organ, model) VALUES (?, ?, ?, ?, ?)",
                (
                    case_id,
                    case.title,
                    case.created.isoformat(),
                    case.organ,
                    case.model.model_dump_json(),
                ),
            )
            self._append_rows(case_id, case, 0, 0, upload)
        return case_id

    def update_case(
        self, case_id: str, transform: Callable[[Case], Case], upload: Upload | None = None
    ) -> Case:
        """Apply `transform` to the stored case, and save the images and events that it appends."""
        if upload:
            _fsync_upload(upload)
        with self._open_transaction():
            before = self.read_case(case_id)
            after = transform(before)
            self._append_rows(case_id, after, len(before.images), len(before.history), upload)
        return after

    def delete_case(self, case_id: str) -> None:
        with self._open_transaction() as database:
            upload_rows = self._fetch_rows("SELECT folder FROM uploads WHERE case_id = ?", case_id)
            if not database.execute("DELETE FROM cases WHERE id = ?", (case_id,)).rowcount:
                raise NoSuchCaseError
        for (name,) in upload_rows:
            self._remove_if_orphaned(self._originals_root / name)

    def read_case(self, case_id: str, with_files: bool = True) -> Case:
        columns = "result, digest" + ", thumbnail, heat_map" * with_files
        with self._lock:
            case_rows = self._fetch_rows(
                "SELECT title, created, organ, model FROM cases WHERE id = ?", case_id
            )
            image_rows = self._fetch_rows(f"SELECT {columns} FROM images {_WHERE_CASE}", case_id)
            event_rows = self._fetch_rows(f"SELECT event FROM events {_WHERE_CASE}", case_id)
            jobs = dict(self._fetch_rows(f"SELECT place, tiling FROM jobs {_WHERE_CASE}", case_id))
            slide_files: dict[int, dict[str, bytes]] = defaultdict(dict)
            file_rows = self._fetch_rows(_SELECT_JPEGS, case_id) if with_files else []
            for index, name, content in file_rows:
                slide_files[index][name] = content
        if not case_rows:
            raise NoSuchCaseError
        title, created, organ, model = case_rows[0]
        return Case(
            title,
            datetime.fromisoformat(created),
            organ,
            ModelTag.model_validate_json(model),
            tuple(
                replace(
                    CaseImage(Result.model_validate_json(text), *rest),
                    files=slide_files[index],
                    job=Tiling.model_validate_json(jobs[index]) if index in jobs else None,
                )
                for index, (text, *rest) in enumerate(image_rows)
            ),
            tuple(CaseEvent.model_validate_json(text) for (text,) in event_rows),
        )

    def list_originals(self, case_id: str) -> list[Path | None]:
        names = self._fetch_rows(f"SELECT original FROM images {_WHERE_CASE}", case_id)
        return [self._originals_root / name if name else None for (name,) in names]

    def has_case(self, case_id: str) -> bool:
        return bool(self._fetch_rows("SELECT 1 FROM cases WHERE id = ?", case_id))

    def read_slide_file(self, case_id: str, image_index: int, name: str) -> bytes:
        rows = self._fetch_rows(
            f"SELECT content FROM files {_WHERE_IMAGE} AND name = ?", case_id, image_index, name
        )
        if not rows:
            raise NoSuchCaseError
        return rows[0][0]

    def list_jobs(self) -> list[SlideJob]:
        rows = self._fetch_rows(
            "SELECT case_id, place, json_extract(result, '$.name'), original, "
            "json_extract(model, '$.sha256'), tiling, attempts "
            "FROM jobs JOIN images USING (case_id, place) JOIN cases ON id = case_id "
            "ORDER BY jobs.rowid"
        )
        jobs = []
        for case_id, index, name, file, sha256, tiling_json, attempts in rows:
            path, tiling = self._originals_root / file, Tiling.model_validate_json(tiling_json)
            jobs.append(SlideJob(case_id, index, name, path, sha256, tiling, attempts))
        return jobs

    def adjust_attempt_count(self, job: SlideJob, delta: int) -> None:
        with self._open_transaction() as database:
            database.execute(
                f"UPDATE jobs SET attempts = attempts + ? {_WHERE_IMAGE}",
                (delta, job.case_id, job.image_index),
            )

    def finish_job(self, job: SlideJob, image: CaseImage) -> None:
        """Store `image` as the slide's result, and delete `job` from the queue."""
        key = job.case_id, job.image_index
        with self._open_transaction() as database:
            # `with_images` sets `duplicate_of` if the case already has this slide.
            image = self.read_case(job.case_id, with_files=False).append_images([image]).images[-1]
            database.execute(
                "UPDATE images SET (result, digest, thumbnail, heat_map) = (?, ?, ?, ?) "
                + _WHERE_IMAGE,
                (*_serialise_image(image), *key),
            )
            database.execute(f"DELETE FROM jobs {_WHERE_IMAGE}", key)
            database.executemany(
                "INSERT INTO files VALUES (?, ?, ?, ?)",
                [(*key, *entry) for entry in image.files.items()],
            )
            # The new event makes already open review pages stale, so they cannot sign off.
            event = CaseEvent(action="examine", at=datetime.now(UTC), note=job.name)
            case = self.read_case(job.case_id, with_files=False)
            updated = replace(case, history=(*case.history, event))
            self._append_rows(job.case_id, updated, len(case.images), len(case.history), None)

    def list_signed_cases(self) -> list[str]:
        return [row[0] for row in self._fetch_rows("SELECT id FROM cases WHERE state = 'signed'")]

    def query_worklist(
        self, search: str = "", state: str = "", priority: str = "", page: int = 1
    ) -> tuple[list[WorklistEntry], int]:
        """Return one page of matching cases (unsigned and suspicious first), and their total."""
        terms = search.casefold().split()[:10]
        conditions: list[tuple[str, object]] = [("instr(words, ?)", term) for term in terms]
        conditions += [("state = ?", state)] if state else []
        if priority in PRIORITIES:
            conditions.append(("urgency = ?", PRIORITIES.index(priority)))
        from_where = "FROM cases WHERE " + " AND ".join(["1", *(sql for sql, _ in conditions)])
        values = [value for _, value in conditions]
        rows = self._fetch_rows(
            f"SELECT id, title, created, state, urgency, headline, reviewer {from_where} "
            "ORDER BY state = 'signed', urgency, created DESC LIMIT ? OFFSET ?",
            *values,
            PAGE_SIZE,
            (page - 1) * PAGE_SIZE,
        )
        entries = [
            WorklistEntry(
                case_id, title, datetime.fromisoformat(created), state, PRIORITIES[urgency], *rest
            )
            for case_id, title, created, state, urgency, *rest in rows
        ]
        return entries, self._fetch_rows(f"SELECT count(*) {from_where}", *values)[0][0]

    def _append_rows(
        self,
        case_id: str,
        case: Case,
        first_image_index: int,
        first_event_index: int,
        upload: Upload | None,
    ) -> None:
        execute = self._database.execute
        if upload:
            execute(
                "UPDATE uploads SET case_id = ? WHERE folder = ?", (case_id, upload.directory.name)
            )
            for index, file in enumerate(upload.originals, first_image_index):
                image = case.images[index]
                name = file and file.relative_to(self._originals_root).as_posix()
                execute(
                    "INSERT INTO images VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (case_id, index, name, *_serialise_image(image)),
                )
                if image.job:
                    tiling = image.job.model_dump_json()
                    execute("INSERT INTO jobs VALUES (?, ?, ?, 0)", (case_id, index, tiling))
        for index, event in enumerate(case.history[first_event_index:], first_event_index):
            execute(
                "INSERT INTO events VALUES (?, ?, ?)", (case_id, index, event.model_dump_json())
            )
        search_terms = [case_id, case.title, *(image.result.name for image in case.images)]
        search_terms += [text for event in case.history for text in (event.reviewer, event.note)]
        summary = (
            case.state,
            PRIORITIES.index(case.priority),
            case.verdict.headline + " The organ does not match." * bool(case.organ_mismatch),
            case.review.reviewer if case.review else "",
            " ".join(search_terms).casefold(),
        )
        execute(
            "UPDATE cases SET (state, urgency, headline, reviewer, words) = (?, ?, ?, ?, ?) "
            "WHERE id = ?",
            (*summary, case_id),
        )

    def _fetch_rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(sql, values).fetchall()

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database:
            yield self._database


def _serialise_image(image: CaseImage) -> tuple[object, ...]:
    return image.result.model_dump_json(), image.digest, image.thumbnail, image.heat_map


def _fsync_upload(upload: Upload) -> None:
    for path in (*upload.directory.rglob("*"), upload.directory, upload.directory.parent):
        if path.is_dir() and os.name != "posix":
            continue  # Windows cannot open a directory, and does not need to fsync one.
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
