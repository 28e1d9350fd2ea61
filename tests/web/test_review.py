import csv
import io
from pathlib import Path

import pytest

import lungfed


@pytest.fixture
def case_id(api, read_tile):
    files = {"1.jpg": read_tile("lung_n"), "2.jpg": read_tile("lung_n", 1), "bad.jpg": b"x"}
    return api.upload_files(files, title="Näme 50%").json["id"]


def submit_decision(user, case_id, events_seen=0, reviewer="=Dr A", **fields):
    url = f"/cases/{case_id}/review"
    return user.submit_form(url, events_seen=events_seen, reviewer=reviewer, **fields)


def fetch_corrections(user):
    return list(csv.DictReader(io.StringIO(user.get("/corrections.csv").data.decode("utf-8-sig"))))


def test_history_is_kept_and_new_images_cancel_a_sign_off(user, api, service, case_id, read_tile):
    submit_decision(user, case_id, action="defer", note="Ask for deeper sections")
    submit_decision(
        user, case_id, 1, action="override", conclusion="lung_aca", **{"image-1": "lung_aca"}
    )
    (entry,), _ = service.store.query_worklist()
    assert (entry.state, entry.priority) == ("signed", "suspicious")
    (row,) = fetch_corrections(user)
    assert (row["label"], row["source"], row["reviewer"]) == ("lung_aca", "corrected", "'=Dr A")
    assert Path(row["image"]).read_bytes() == read_tile("lung_n", 1)

    body = api.upload_files({"3.jpg": read_tile("lung_n", 2)}, f"/api/cases/{case_id}/images").json
    assert [event["action"] for event in body["history"]] == ["defer", "override", "add"]
    assert (body["state"], fetch_corrections(user)) == ("open", [])


def test_a_stale_decision_is_rejected_and_its_note_is_preserved(user, service, case_id):
    submit_decision(user, case_id, action="defer")
    response = submit_decision(user, case_id, action="agree", note="my <long> note")
    assert response.status_code == 409 and "my &lt;long&gt; note" in response.text
    assert service.store.read_case(case_id).state == "deferred"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"action": "add"}, "Choose Agree"),
        ({"action": "agree", "reviewer": " "}, "Enter your name"),
        ({"action": "agree", "image-0": "lung_aca"}, "Choose Override"),
        ({"action": "override"}, "Choose your conclusion"),
        ({"action": "override", "conclusion": "kidney"}, "not one of this"),
        ({"action": "override", "note": "x", "image-2": "lung_n"}, "cannot show"),
    ],
)
def test_an_incomplete_decision_is_rejected(user, service, case_id, fields, message):
    response = submit_decision(user, case_id, **fields)
    assert response.status_code == 400 and message in response.text
    assert not service.store.read_case(case_id).history


def test_exported_corrections_are_a_valid_training_manifest(user, api, read_tile, tmp_path):
    for index in range(5):
        agreed_id = api.upload_files({"1.jpg": read_tile("lung_n", index), "bad.jpg": b"x"}).json[
            "id"
        ]
        submit_decision(user, agreed_id, action="agree")
        corrected_id = api.upload_files({"1.jpg": read_tile("colon_n", index)}).json["id"]
        submit_decision(user, corrected_id, action="override", conclusion="lung_aca")
    (tmp_path / "corrections.csv").write_bytes(user.get("/corrections.csv").data)
    record = lungfed.train(tmp_path / "corrections.csv", tmp_path / "run", sites=1).record
    assert [label.name for label in record.labels] == ["lung_aca", "lung_n"]
    assert (record.split.grouped_by, sum(record.split.examples.values())) == ("declared", 10)


def test_the_worklist_orders_searches_and_filters(
    user, api, service, case_id, read_tile, monkeypatch
):
    signed_id = api.upload_files({"s.jpg": read_tile("lung_aca", 1)}, title="signed").json["id"]
    submit_decision(user, signed_id, action="agree", note="Lepidic pattern")
    api.upload_files({"Tumour.jpg": read_tile("lung_aca")}, title="urgent")
    api.upload_files({"b.jpg": read_tile("lung_n")}, title="calm")

    def query_titles(**filters):
        return [entry.title for entry in service.store.query_worklist(**filters)[0]]

    assert query_titles() == ["urgent", "Näme 50%", "calm", "signed"]
    assert (
        query_titles(priority="suspicious", state="open")
        == query_titles(search="tumour")
        == ["urgent"]
    )
    assert query_titles(search="NÄME") == query_titles(search="%") == ["Näme 50%"]
    assert (query_titles(search="pattern lepidic"), query_titles(search="' OR 1 --")) == (
        ["signed"],
        [],
    )
    monkeypatch.setattr("lungfed.web.storage.case_store.PAGE_SIZE", 3)
    assert query_titles(page=2) == ["signed"]
    assert user.get(f"/?page={10**30}&state=x&priority=y").status_code == 200
