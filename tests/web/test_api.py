import base64
import io
import json
import re
import zipfile

import pytest
from PIL import Image

import lungfed


def make_zip(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def list_stored_files(service):
    return list((service.store.directory / "originals").rglob("*"))


@pytest.fixture
def files(read_tile):
    return {
        "a/1.jpg": read_tile("lung_n"),
        "a/copy é.jpg": read_tile("lung_n"),
        "b/1.jpg": read_tile("lung_aca"),
        "b/cut.jpg": read_tile("lung_n")[:999],
        "b/empty.png": b"",
        "b/.DS_Store": b"junk",
    }


def test_web_cli_and_python_agree(api, cli, run, files, tmp_path):
    directory = tmp_path / "case"
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    expected = lungfed.predict(directory, run.model, organ="colon").model_dump()
    assert len(expected["results"]) == 5 and "sees lung in 2" in expected["organ_mismatch"]
    options = ("--model", run.folder.model, "--organ", "colon", "--report", tmp_path / "r.html")
    assert json.loads(cli("predict", directory, "--json", *options).stdout) == expected
    for upload in (files, {"case.zip": make_zip(files)}):
        body = api.upload_files(upload, organ="colon").json
        assert {key: body[key] for key in expected} == expected
        assert api.get(f"/api/cases/{body['id']}").json == body

    web_report = api.get(f"/api/cases/{body['id']}/report").text
    cli_report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (
        web_report.partition('<div class="case">')[2]
        == cli_report.partition('<div class="case">')[2]
    )
    assert run.model.sha256 in web_report and "Research use only" in web_report


def test_a_report_contains_no_image_metadata(api, read_tile):
    exif, content = Image.Exif(), io.BytesIO()
    exif[0x010E] = "CANARY"
    Image.open(io.BytesIO(read_tile("lung_aca"))).save(content, "JPEG", exif=exif, comment="CANARY")
    case_id = api.upload_files({"x.jpg": content.getvalue()}).json["id"]
    encoded_images = re.findall(r'base64,(.*?)"', api.get(f"/api/cases/{case_id}/report").text)
    assert len(encoded_images) == 3
    assert not any(
        b"CANARY" in base64.b64decode(text.replace("&#43;", "+")) for text in encoded_images
    )


def test_a_corrupt_zip_or_path_traversal_does_not_fail_the_upload(api, service, read_tile):
    traversal_zip = make_zip(
        {"../../escape.jpg": read_tile("lung_n", 1), "inner.zip": make_zip({})}
    )
    body = api.upload_files(
        {"bad.zip": b"PK", "ok.zip": traversal_zip, "../x.jpg": read_tile("lung_n")}
    ).json
    assert [result["status"] for result in body["results"]] == [
        "unreadable",
        "ok",
        "unreadable",
        "ok",
    ]
    assert sum(path.is_file() for path in list_stored_files(service)) == 2
    assert not list(service.store.directory.parent.rglob("*.jpg"))


def test_added_images_change_the_verdict_and_duplicates_count_once(api, read_tile):
    first = api.upload_files({"1.jpg": read_tile("lung_n")}).json
    added_files = {"again.jpg": read_tile("lung_n"), "2.jpg": read_tile("lung_aca")}
    second = api.upload_files(added_files, f"/api/cases/{first['id']}/images").json
    assert (first["case"]["priority"], second["case"]["priority"]) == ("benign", "suspicious")
    assert (second["case"]["images"], second["results"][1]["duplicate_of"]) == (2, "1.jpg")


def test_a_case_can_choose_its_model(api, read_tile):
    bundled = api.get("/api/models").json[1]
    body = api.upload_files({"1.jpg": read_tile("lung_n")}, model=bundled["name"]).json
    assert len(body["results"][0]["probabilities"]) == 5


@pytest.mark.parametrize(
    ("files", "fields", "status", "message"),
    [
        ({}, {}, 400, "No images"),
        ({"notes.txt": b"x"}, {}, 400, "No images"),
        ({"1.jpg": b"x"}, {"model": "other"}, 400, "not loaded"),
        ({"1.jpg": b"x"}, {"organ": "heart"}, 400, "lung, colon or other"),
        ({"1.jpg": b"x"}, {"title": "x" * 201}, 400, "200 characters"),
        ({f"{n}.jpg": b"x" for n in range(1001)}, {}, 413, "1,000 images"),
        ({f"{n}.jpg": b"x" for n in range(3001)}, {}, 413, "1,000 images"),
        ({"a.zip": make_zip({f"{n}.jpg": b"x" for n in range(1001)})}, {}, 413, "1,000 images"),
        ({"a.zip": make_zip({f".{n}": b"x" for n in range(3001)})}, {}, 413, "too many entries"),
        ({"a.zip": make_zip({"1.jpg": bytes(2 * 10**6)})}, {}, 413, "grows by more"),
        ({"1.jpg": bytes(2 * 10**6)}, {}, 413, "An upload holds at most"),
    ],
)
def test_a_rejected_upload_reports_the_cause_and_stores_nothing(
    api, service, monkeypatch, files, fields, status, message
):
    for limit in ("MAX_UPLOAD_BYTES", "MAX_UNPACKED_BYTES"):
        monkeypatch.setattr(f"lungfed.web.uploads.{limit}", 10**6)
    response = api.upload_files(files, **fields)
    assert response.status_code == status and message in response.json["error"]
    assert service.store.query_worklist() == ([], 0) and not list_stored_files(service)


def test_deleting_leaves_no_trace_on_disk(api, user, service, read_tile):
    kept_id = api.upload_files({"kept.jpg": read_tile("lung_n", 2)}).json["id"]
    case_id = api.upload_files({"canary.jpg": read_tile("lung_n")}, title="canary").json["id"]
    user.submit_form(f"/cases/{case_id}/review", action="defer", reviewer="canary", events_seen=0)
    thumbnail = service.store.read_case(case_id).images[0].thumbnail
    assert api.delete(f"/api/cases/{case_id}").status_code == 204
    assert api.get(f"/api/cases/{case_id}").status_code == 404
    assert api.get(f"/api/cases/{kept_id}").status_code == 200
    on_disk = b"".join(
        path.read_bytes() for path in service.store.directory.rglob("*") if path.is_file()
    )
    for trace in (b"canary", read_tile("lung_n")[-99:], thumbnail[-99:]):
        assert trace not in on_disk
