"""The worklist, and the other pages that are not specific to a case."""

import math

from flask import Blueprint, Response, render_template, request

from lungfed.data.files import MAX_FILE_BYTES
from lungfed.data.images.decoding import MAX_PIXELS
from lungfed.errors import InputError
from lungfed.review import explanations
from lungfed.web.case_service import find_model
from lungfed.web.routes.transfers import get_case_service, make_report_response
from lungfed.web.storage.case_store import PAGE_SIZE

blueprint = Blueprint("pages", __name__)

_MAX_PAGE = 10**6


@blueprint.get("/")
def show_worklist() -> str:
    filters = {name: request.args.get(name, "") for name in ("search", "state", "priority")}
    page = min(max(1, request.args.get("page", 1, type=int)), _MAX_PAGE)
    entries, case_count = get_case_service().store.query_worklist(**filters, page=page)
    return render_template(
        "worklist.html",
        entries=entries,
        case_count=case_count,
        filters=filters,
        page=page,
        page_count=math.ceil(case_count / PAGE_SIZE),
    )


@blueprint.get("/corrections.csv")
def export_corrections() -> Response:
    # The byte-order mark makes spreadsheets read it as UTF-8.
    content = get_case_service().export_corrections().encode("utf-8-sig")
    response = Response(content, mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename="corrections.csv")
    return response


@blueprint.get("/models")
def show_models() -> str:
    return render_template(
        "models.html", models=get_case_service().loaded_models.values(), explanations=explanations
    )


@blueprint.get("/models/<sha256>/report")
def show_training_report(sha256: str) -> Response:
    report = find_model(get_case_service().loaded_models, sha256).report
    if report is None:
        raise InputError("The directory of this model's file has no training report.")
    return make_report_response(report)


@blueprint.get("/labels")
def show_labels() -> str:
    return render_template(
        "labels.html", models=get_case_service().image_models.values(), explanations=explanations
    )


@blueprint.get("/help")
def show_help() -> str:
    return render_template("help.html", max_file_bytes=MAX_FILE_BYTES, max_pixels=MAX_PIXELS)


@blueprint.get("/case.css")
def get_case_stylesheet() -> Response:
    """Return the stylesheet that the case page shares with the case report."""
    return Response(render_template("case.css"), mimetype="text/css")
