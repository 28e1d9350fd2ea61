"""The case store's SQLite schema, and its migration from older format versions."""

import sqlite3
from pathlib import Path

from lungfed.errors import InputError

FORMAT_VERSION = 3  # Formats 1 and 2 lack the tables for slides.

_SLIDE_TABLES = f"""
CREATE TABLE jobs (
    case_id TEXT REFERENCES cases ON DELETE CASCADE, place INTEGER, tiling TEXT, attempts INTEGER,
    UNIQUE (case_id, place)
);
CREATE TABLE files (
    case_id TEXT REFERENCES cases ON DELETE CASCADE, place INTEGER, name TEXT, content BLOB,
    PRIMARY KEY (case_id, place, name)
);
PRAGMA user_version = {FORMAT_VERSION};
"""
_SCHEMA = f"""
BEGIN;
CREATE TABLE cases (
    id TEXT PRIMARY KEY, title TEXT, created TEXT, organ TEXT, model TEXT,
    -- These columns are denormalised from `images` and `events`, for the worklist.
    state TEXT, urgency INTEGER, headline TEXT, reviewer TEXT, words TEXT
);
CREATE INDEX worklist ON cases (state = 'signed', urgency, created DESC);
CREATE TABLE images (
    case_id TEXT REFERENCES cases ON DELETE CASCADE, place INTEGER,
    original TEXT, result TEXT, digest BLOB, thumbnail BLOB, heat_map BLOB,
    PRIMARY KEY (case_id, place)
);
CREATE TABLE events (
    case_id TEXT REFERENCES cases ON DELETE CASCADE, place INTEGER, event TEXT,
    PRIMARY KEY (case_id, place)
);
CREATE TABLE uploads (folder TEXT PRIMARY KEY, case_id TEXT REFERENCES cases ON DELETE SET NULL);
CREATE INDEX uploads_by_case ON uploads (case_id);
CREATE TABLE secret AS SELECT randomblob(32) AS value;
{_SLIDE_TABLES}
COMMIT;
"""
# One process locks the store. Deleted rows are overwritten, and the journal keeps no copy.
_PRAGMAS = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = TRUNCATE;
PRAGMA journal_size_limit = 0;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
BEGIN EXCLUSIVE;
COMMIT;
"""


def prepare_database(database: sqlite3.Connection, path: Path) -> None:
    database.executescript(_PRAGMAS)
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has the newer format {version}. Upgrade lungfed.")
    if version == 0:
        database.executescript(_SCHEMA)
    elif version < FORMAT_VERSION:
        database.executescript(f"BEGIN; {_SLIDE_TABLES} COMMIT;")
