import io
import threading
import time
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

import lungfed
from lungfed.errors import InputError
from lungfed.review.case import CaseEvent
from lungfed.review.slides import examination
from lungfed.web.case_service import CaseService
from lungfed.web.storage.case_store import CaseStore


def wait_for_slide_jobs(api, case_id):
    deadline = time.monotonic() + 60
    while (body := api.get(f"/api/cases/{case_id}").json)["progress"]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return body


@pytest.fixture
def resume_event(monkeypatch):
    """Return an event. Until it is set, slide jobs pause for 0.5 s after each tile."""
    event, encode_files = threading.Event(), examination.encode_files

    def encode_slowly(*arguments, **options):
        for image in encode_files(*arguments, **options):
            yield image
            event.wait(0.5)

    monkeypatch.setattr(examination, "encode_files", encode_slowly)
    return event


def test_the_api_matches_python_and_detects_a_zipped_duplicate_slide(api, run, slide, read_tile):
    rejected = api.upload_files({"scan.svs": slide.read_bytes()})
    assert rejected.status_code == 400 and "--tile-microns" in rejected.json["error"]
    with zipfile.ZipFile(zip_buffer := io.BytesIO(), "w") as archive:
        archive.write(slide, "copy.svs")
    files = {
        "scan.svs": slide.read_bytes(),
        "a.zip": zip_buffer.getvalue(),
        "b.jpg": read_tile("lung_n"),
    }
    body = wait_for_slide_jobs(api, api.upload_files(files, tile_microns="112,0").json["id"])
    expected = lungfed.predict(slide, run.model, tile_microns=112).model_dump(mode="json")
    assert body["results"][0] == expected["results"][0]
    assert body["results"][1]["duplicate_of"] == "scan.svs"
    assert (body["case"]["priority"], body["case"]["images"]) == ("suspicious", 2)
    url = f"/api/cases/{body['id']}"
    assert b'"Focus 1"' in api.get(f"{url}/images/0/files/outlines.geojson").data
    assert api.get(f"{url}/images/2/files/outlines.geojson").status_code == 404
    assert "Region 1 of scan.svs" in api.get(f"{url}/report").text


def test_a_job_blocks_signing_and_survives_a_restart(
    api, service, loaded_models, slide, resume_event
):
    body = api.upload_files({"scan.svs": slide.read_bytes()}, tile_microns="112").json
    assert (body["results"][0]["status"], body["case"]["priority"]) == ("pending", "review")
    agree_event = CaseEvent(action="agree", at="2027-01-01T00:00Z", reviewer="R")
    with pytest.raises(InputError, match="still being examined"):
        service.record_decision(body["id"], agree_event, 0)
    while not service.slide_jobs.get_progress(body["id"])[0][0]:
        time.sleep(0.02)
    service.close()
    service.store.close()
    resume_event.set()
    with closing(CaseStore(service.store.directory)) as store:
        assert [job.attempts for job in store.list_jobs()] == [0]
        with closing(CaseService(store, loaded_models)) as restarted:
            while store.list_jobs():
                time.sleep(0.02)
            assert store.query_worklist()[0][0].priority == "suspicious"
            with pytest.raises(InputError, match="changed while you had it open"):
                restarted.record_decision(body["id"], agree_event, 0)
            restarted.record_decision(body["id"], agree_event, 1)
            # Only the header: a slide's label does not apply to all of its tissue.
            assert restarted.export_corrections().count("\n") == 1


def test_deleting_a_case_cancels_its_job_and_removes_its_files(api, service, slide, resume_event):
    first, second = (
        api.upload_files({"scan.svs": slide.read_bytes()}, tile_microns="112").json["id"]
        for _ in "12"
    )
    for case_id in (first, second):
        api.delete(f"/api/cases/{case_id}")
    resume_event.set()
    assert not service.store.list_jobs() and not list(service.store.directory.glob("originals/*"))


def test_a_slide_from_upload_to_a_region(server, page, slide):
    page.goto(f"{server.start().url}cases/new?token={server.token}")
    expect(page.get_by_label("Tile size")).to_be_hidden()
    page.get_by_label("Choose files").set_input_files(slide)
    expect(page.get_by_label("Tile size")).to_have_js_property("required", True)
    page.get_by_label("Tile size").fill("112")
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".slide")).to_contain_text("in 1 focus", timeout=60_000)
    overview = page.get_by_role("img", name="Overview of scan.svs")
    expect(overview).to_contain_text("100 µm")
    overview.click()
    viewer = page.get_by_role("dialog")
    expect(viewer).to_contain_text("scan.svs at 78")
    expect(viewer.locator("img")).to_have_js_property("naturalWidth", 672)
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
