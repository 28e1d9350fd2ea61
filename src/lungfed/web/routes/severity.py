"""The severity pages, which grade one patient from a form or many from a table."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lungfed.data.files import TABLE_SUFFIXES, ImageFile, clean_name
from lungfed.errors import InputError
from lungfed.models.tabular.model import TableModel
from lungfed.reports.patients import MAX_REPORT_ROWS, limit_report_rows, render_patients, write_csv
from lungfed.review.case import CaseEvent, Grading
from lungfed.review.severity import ImageFinder, PatientResult, grade_form_fields
from lungfed.web.model_registry import LoadedModel
from lungfed.web.routes.transfers import get_case_service, make_report_response
from lungfed.workflows.modalities.tabular.prediction import predict_table_rows

blueprint = Blueprint("severity", __name__, url_prefix="/severity")

MAX_TABLE_UPLOAD_BYTES = 256 * 2**20  # Including the images that the table names.
_MAX_FIELD_CHARS = 200


def set_table_upload_limit() -> None:
    """Raise the body size limit for grading, before the CSRF check parses the form."""
    if request.endpoint in ("severity.grade_patient", "severity.grade_table", "api.grade_table"):
        request.max_content_length = MAX_TABLE_UPLOAD_BYTES


@blueprint.get("")
def show_form(results: Sequence[PatientResult] = ()) -> str:
    service, case_id = get_case_service(), request.values.get("case")
    loaded_model = _get_selected_model() if service.table_models else None
    return render_template(
        "severity.html",
        table_models=service.table_models.values(),
        loaded_model=loaded_model,
        results=results,
        case_id=case_id,
        case=service.store.read_case(case_id, with_files=False) if case_id else None,
        max_rows=MAX_REPORT_ROWS,
    )


@blueprint.post("/patient")
def grade_patient() -> ResponseReturnValue:
    loaded_model = _get_selected_model()
    model, name = loaded_model.model, request.form.get("name", "").strip()
    fields = {
        column.name: request.form.get(f"field-{index}", "").strip()
        for index, column in enumerate(model.schema.columns)
    }
    if max(map(len, [name, *fields.values()])) > _MAX_FIELD_CHARS:
        raise InputError(f"A field is longer than the limit of {_MAX_FIELD_CHARS} characters.")
    service = get_case_service()
    with service.store.create_upload_directory() as directory, service.concurrency_limit:
        find_image, image_upload = _receive_images(directory), request.files.get("images")
        if model.image_embedder:
            fields["image"] = clean_name(image_upload.filename or "") if image_upload else ""
        result = grade_form_fields(name or "The patient", fields, model, find_image)
    if result.status == "unreadable":
        return show_form([result]), 400
    if request.form.get("then") == "case":
        case_id = request.form.get("case", "")
        grading = Grading(model=loaded_model.tag, fields=fields, result=result)
        event = CaseEvent(action="grade", at=datetime.now(UTC), grading=grading)
        service.record_event(case_id, event)
        return redirect(url_for("cases.show_case", case_id=case_id, _anchor="severity"), 303)
    return _make_results_response([result], model)


@blueprint.post("/table")
def grade_table() -> ResponseReturnValue:
    return _make_results_response(grade_upload(), _get_selected_model().model)


def grade_upload() -> list[PatientResult]:
    """Grade the table uploaded in this request, without storing it."""
    model, table_upload = _get_selected_model().model, request.files.get("file")
    name = clean_name(table_upload.filename or "") if table_upload else ""
    suffix = Path(name).suffix.lower()
    if not table_upload or suffix not in TABLE_SUFFIXES:
        raise InputError("Choose a CSV, TSV or xlsx file.")
    service = get_case_service()
    with service.store.create_upload_directory() as directory, service.concurrency_limit:
        table_upload.save(path := directory / f"table{suffix}")
        try:
            return limit_report_rows(
                predict_table_rows([path], model, find_image=_receive_images(directory))
            )
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _receive_images(directory: Path) -> ImageFinder:
    """Save the uploaded images in `directory`, and return a lookup from table cell to image.

    Cells are matched by file name against this request's uploads, never against server files.
    """
    locations: dict[str, Path | str] = {}
    for index, part in enumerate(request.files.getlist("images")):
        part.save(path := directory / f"image-{index}")
        name = _normalise_file_name(part.filename or "")
        locations[name] = "two images of this name were sent" if name in locations else path
    cell_paths: dict[str, str] = {}

    def find_image(cell: str) -> ImageFile:
        name, cell_path = _normalise_file_name(cell), clean_name(cell)
        if cell_paths.setdefault(name, cell_path) != cell_path:
            raise InputError(
                f"The table names {cell_paths[name]} and {cell_path}, but a browser sends no "
                "directory names. Rename one, or use lungfed predict."
            )
        return ImageFile(cell_path, locations.get(name, "it was not sent with the table"))

    return find_image


def _normalise_file_name(path: str) -> str:
    return clean_name(path).rpartition("/")[2].casefold()


def _get_selected_model() -> LoadedModel[TableModel]:
    return get_case_service().find_table_model(request.values.get("model", ""))


def _make_results_response(
    results: Sequence[PatientResult], model: TableModel
) -> ResponseReturnValue:
    match request.form.get("then"):
        case "report":
            response, name = make_report_response(render_patients(results, model)), "severity.html"
        case "csv":
            write_csv(buffer := io.StringIO(), results, model)
            # The byte-order mark makes spreadsheets read it as UTF-8.
            response = Response(buffer.getvalue().encode("utf-8-sig"), mimetype="text/csv")
            name = "severity.csv"
        case _:
            return show_form(results)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
