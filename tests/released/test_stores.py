"""Case stores that releases wrote."""

import json
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from lungfed.review.case import CaseEvent
from lungfed.web.app import create_app
from lungfed.web.auth import Credentials
from lungfed.web.case_service import CaseService
from lungfed.web.model_registry import load_models
from lungfed.web.storage.case_store import CaseStore

TOKEN = "token-for-released-stores"


@contextmanager
def open_app():
    models = load_models(["../e6c0314/one-round"])
    with closing(CaseStore(Path("store"))) as store, closing(CaseService(store, models)) as service:
        client = create_app(service, Credentials(TOKEN)).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {TOKEN}"
        client.get(f"/?token={TOKEN}")
        yield service, client


def read_expected():
    return json.loads(Path("expected-store.json").read_text())


@pytest.mark.parametrize("commit", ["e6c0314", "167e80d", "e3c4a47"])
def test_a_store_keeps_every_case_image_and_review(use_release, assert_contains, commit):
    use_release(commit)
    expected = read_expected()
    originals = {
        path: path.read_bytes()
        for path in Path("store").rglob("originals/**/[0-9]*")
        if path.is_file()
    }
    for _ in range(2):  # The first pass migrates the store, and the second reads the result.
        with open_app() as (service, client):
            worklist = client.get("/").text
            for case in expected["cases"]:
                assert_contains(client.get(f"/api/cases/{case['id']}").json, case)
                assert case["id"] in worklist
                for path in ("", "/report"):
                    page = client.get(f"/cases/{case['id']}{path}").text
                    assert all(result["name"] in page for result in case["results"])
                images = service.store.read_case(case["id"]).images
                assert all(image.thumbnail and image.heat_map for image in images if image.digest)
            export = client.get("/corrections.csv").data.decode("utf-8-sig")
            export = export.replace(str(service.store.directory), "STORE")
            assert export.splitlines() == expected["corrections"]
    assert originals and all(path.read_bytes() == content for path, content in originals.items())

    with open_app() as (service, client):
        deferred = next(case for case in expected["cases"] if case["state"] == "deferred")
        event = CaseEvent(action="agree", at="2027-01-01T00:00Z", reviewer="Ann")
        service.record_decision(deferred["id"], event, len(deferred["history"]))
        assert client.get(f"/api/cases/{deferred['id']}").json["state"] == "signed"


def test_a_pending_slide_gets_the_result_of_its_release(
    use_release, assert_contains, image_tolerance
):
    use_release("e3c4a47")
    with closing(CaseStore(Path("store"))) as store:
        (job,) = store.list_jobs()
    with open_app() as (service, client):
        deadline = time.monotonic() + 60
        while service.store.list_jobs():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        results = client.get(f"/api/cases/{job.case_id}").json["results"]
    assert_contains(results, read_expected()["cases"][-1]["results"], image_tolerance)
