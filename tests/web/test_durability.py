import resource
import sqlite3
import threading
from contextlib import closing, suppress

import pytest
import requests

from lungfed.errors import InputError, LungfedError
from lungfed.web.storage.case_store import CaseStore


def post_case(server, contents):
    files = [("files", (f"{index}.jpg", content)) for index, content in enumerate(contents)]
    return requests.post(server.url + "api/cases", files=files, headers=server.headers, timeout=60)


def check_store_integrity(directory, image_count):
    """Assert that each case has `image_count` images and no file is orphaned. Return the IDs."""
    with closing(CaseStore(directory)) as store:
        case_ids = {entry.id for entry in store.query_worklist()[0]}
        originals = {path for case_id in case_ids for path in store.list_originals(case_id)}
        assert {len(store.read_case(case_id).images) for case_id in case_ids} == {image_count}
    assert len(originals) == image_count * len(case_ids)
    assert originals == set(directory.resolve().glob("originals/*/*"))
    return case_ids


def test_acknowledged_cases_survive_sigkill_during_uploads(server, read_tile):
    server.start()
    acknowledged, threshold_reached = [], threading.Event()

    def upload_cases():
        with suppress(requests.RequestException):
            for _ in range(10):
                acknowledged.append(
                    post_case(server, [read_tile("lung_n", index) for index in range(6)]).json()[
                        "id"
                    ]
                )
                if len(acknowledged) >= 5:
                    threshold_reached.set()

    threads = [threading.Thread(target=upload_cases) for _ in range(4)]
    for thread in threads:
        thread.start()
    assert threshold_reached.wait(60)
    server.kill()
    for thread in threads:
        thread.join()
    assert check_store_integrity(server.store_directory, 6) >= set(acknowledged)


def test_a_full_disk_returns_an_error_and_stores_no_partial_case(server, read_tile):
    server.start()
    max_file_bytes = 300_000  # First an image exceeds it, and later the database does.
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes))
    responses = [post_case(server, [read_tile("lung_n"), bytes(max_file_bytes + 1)])]
    responses += [
        post_case(server, [read_tile("lung_n"), read_tile("lung_aca")]) for _ in range(12)
    ]
    assert {response.status_code for response in responses} == {200, 507}
    for response in (responses[0], responses[-1]):
        assert "nothing was saved" in response.json()["error"]
    server.kill()
    assert check_store_integrity(server.store_directory, 2) == {
        response.json()["id"] for response in responses if response.ok
    }


def test_a_newer_or_corrupt_store_is_rejected_and_left_unmodified(tmp_path):
    database = tmp_path / "cases.sqlite"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer format 99"):
        CaseStore(tmp_path)
    database.write_bytes(b"damaged " * 99)
    with pytest.raises(LungfedError, match="cannot be opened"):
        CaseStore(tmp_path)
    assert database.read_bytes() == b"damaged " * 99
