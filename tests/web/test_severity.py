import io

import pytest

import lungfed
from lungfed.data.synthetic.patients import draw_patients
from lungfed.web.model_registry import load_models


@pytest.fixture(scope="module")
def table_run(tmp_path_factory):
    table = tmp_path_factory.mktemp("severity") / "patients.csv"
    draw_patients(800, 1).write_csv(table)
    return lungfed.train(table, table.with_name("severity"), sites=1)


@pytest.fixture(scope="module")
def loaded_models(run, table_run, fused):
    return load_models([table_run.folder.path, fused.folder.path, run.folder.model])


def post_table(client, content, name="t.csv", url="/api/severity"):
    return client.post(url, data={"file": (io.BytesIO(content), name)})


def test_the_api_matches_python_stores_nothing_and_reports_input_errors(
    api, service, table_run, tmp_path
):
    draw_patients(20, 2).write_csv(table := tmp_path / "t.csv")
    assert (
        post_table(api, table.read_bytes()).json
        == lungfed.predict(table, table_run.model).model_dump()
    )
    draw_patients(14_000, 2).write_csv(tmp_path / "long.csv")
    for content, name, message in [
        (table.read_bytes().replace(b"Age", b"Years"), "mine.csv", "mine.csv lacks 1 of"),
        (b"not a workbook", "t.xlsx", "t.xlsx is damaged"),
        (b"", "t.pdf", "Choose a CSV"),
        ((tmp_path / "long.csv").read_bytes(), "t.csv", "at most 10,000 rows"),
    ]:
        response = post_table(api, content, name)
        assert (response.status_code, message in response.json["error"]) == (400, True)
    assert not list((service.store.directory / "originals").iterdir())


def test_image_cells_resolve_only_to_uploaded_images(api, service, tiles, read_tile):
    def grade_image_cells(*cells):
        table = "marker,image\n" + "".join(f"1,{cell}\n" for cell in cells)
        files = {"file": (io.BytesIO(table.encode()), "t.csv"), "model": "fused"}
        files["images"] = [(io.BytesIO(read_tile("lung_aca")), "A.jpg")]
        return api.post("/api/severity", data=files).json

    uploaded, server_side = grade_image_cells(
        "scans\\a.jpg", tiles / "lung_aca" / "generated-0.jpg"
    )["results"]
    assert uploaded["label"] == "Severe"
    assert (server_side["status"], "not sent" in server_side["reason"]) == ("unreadable", True)
    assert "Rename one" in grade_image_cells("one/a.jpg", "two/a.jpg")["error"]
    assert not list((service.store.directory / "originals").iterdir())


def test_the_form_accepts_an_image(server, fused, page, tiles, tmp_path):
    server.model_path = fused.folder.path
    server.start()
    page.goto(f"{server.url}severity?token={server.token}")
    page.get_by_label("marker").fill("1")
    page.get_by_label("Image, if").set_input_files(tiles / "lung_aca" / "generated-1.jpg")
    page.get_by_role("button", name="Grade", exact=True).click()
    assert "the image speaks for Severe" in page.inner_text("main")
    page.screenshot(path=tmp_path / "form.png", full_page=True)
    page.get_by_role("button", name="Grade", exact=True).click()
    assert "the image speaks" not in page.inner_text("main")
    page.get_by_role("link", name="Models").click()
    page.screenshot(path=tmp_path / "models.png", full_page=True)


def test_the_page_grades_a_patient_for_a_case_and_an_uploaded_table(
    server, table_run, page, read_tile, tmp_path
):
    server.model_path = table_run.folder.path
    server.start()
    response = page.request.post(
        f"{server.url}api/cases",
        headers=server.headers,
        multipart={
            "files": {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": read_tile("lung_n")}
        },
    )
    page.goto(f"{server.url}cases/{response.json()['id']}?token={server.token}")
    page.get_by_role("link", name="Grade severity").click()
    page.get_by_label("Patient ID").fill("<b>00123</b>")
    page.get_by_label("Age").fill("seventy")
    page.get_by_label("Smoking_History").select_option("Smoker")
    page.get_by_label("Radiology_Features").fill("0,9")
    page.get_by_label("Histopathology_Features").fill("0.9")
    page.get_by_role("button", name="Grade and add").click()
    assert "column `Age`: 'seventy' is not clearly a number" in page.inner_text("main")
    page.errors.clear()  # The browser logs the 400 response as a console error.
    page.get_by_label("Age").fill("70")
    page.screenshot(path=tmp_path / "form.png", full_page=True)
    page.get_by_role("button", name="Grade and add").click()
    severity_text = page.get_by_role("region", name="Severity").inner_text()
    assert "Radiology_Features is 0.9, which speaks for Severe" in severity_text
    assert "<b>00123</b>" in severity_text
    page.screenshot(path=tmp_path / "case.png", full_page=True)
    report = page.request.get(
        f"{server.url}api/cases/{response.json()['id']}/report", headers=server.headers
    )
    assert "speaks for Severe" in report.text()

    draw_patients(30, 2).write_csv(tmp_path / "t.csv")
    page.set_viewport_size({"width": 380, "height": 800})
    page.get_by_role("link", name="Models").click()
    page.get_by_role("link", name="Grade with this model").click()
    page.set_input_files("#file", tmp_path / "t.csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 31
    page.get_by_role("button", name="Grade the table").click()
    assert page.get_by_role("rowheader").count() == 30
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
