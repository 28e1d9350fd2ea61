"""The pages of one case: upload, results, sign-off, report."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import cast

from flask import (
    Blueprint,
    Response,
    redirect,
    render_template,
    request,
    session,
    stream_template,
    url_for,
)
from flask.typing import ResponseReturnValue

from lungfed.data.files import ImageFile
from lungfed.data.images.decoding import render_jpeg
from lungfed.data.slides.files import is_slide
from lungfed.errors import InputError
from lungfed.reports.case import build_case_context
from lungfed.review.case import Action, CaseEvent
from lungfed.web.case_service import StaleCaseError
from lungfed.web.routes.transfers import (
    add_uploaded_images,
    create_case_from_upload,
    get_case_service,
    make_case_report,
    make_slide_download,
    receive_upload,
)
from lungfed.web.storage.case_store import NoSuchCaseError

blueprint = Blueprint("cases", __name__, url_prefix="/cases")

_PREVIEW_PX = 160
_ZOOM_PX = 4096


@blueprint.get("/new")
def show_new_case_form() -> str:
    return render_template("new.html", models=get_case_service().image_models.values())


@blueprint.post("")
def create_case() -> ResponseReturnValue:
    return {"url": url_for(".show_case", case_id=create_case_from_upload())}


@blueprint.post("/preview")
def render_preview() -> Response:
    """Return a JPEG of a format that browsers cannot show, such as TIFF, without storing it."""
    with receive_upload() as (_, files):
        return _make_jpeg_response(files[0], _PREVIEW_PX)


@blueprint.get("/<case_id>")
def show_case(
    case_id: str, error_message: str = "", form_values: Mapping[str, str] | None = None
) -> bytes:
    case = get_case_service().store.read_case(case_id)
    if form_values is None:
        form_values = {"reviewer": session.get("reviewer", "")}
    context = build_case_context(case) | {
        "can_grade": bool(get_case_service().table_models),
        "loaded_model": get_case_service().image_models.get(case.model.sha256),
        "error_message": error_message,
        "form_values": form_values,
    }
    chunks = stream_template("review.html", **context, case_id=case_id)
    # Joining as `str` before encoding would double the memory for a large case's inline images.
    return b"".join(chunk.encode() for chunk in chunks)


@blueprint.post("/<case_id>/images")
def add_images(case_id: str) -> ResponseReturnValue:
    add_uploaded_images(case_id)
    return {"url": url_for(".show_case", case_id=case_id)}


@blueprint.get("/<case_id>/images/<int:image_index>")
def get_full_image(case_id: str, image_index: int) -> Response:
    original = dict(enumerate(get_case_service().store.list_originals(case_id))).get(image_index)
    if original is None:
        raise NoSuchCaseError
    return _make_jpeg_response(ImageFile(original.name, original), _ZOOM_PX)


@blueprint.get("/<case_id>/progress")
def get_progress(case_id: str) -> ResponseReturnValue:
    return {"slides": get_case_service().slide_jobs.get_progress(case_id)}


@blueprint.get("/<case_id>/images/<int:image_index>/region")
def get_region(case_id: str, image_index: int) -> Response:
    x, y = (request.args.get(name, 0, type=int) for name in "xy")
    jpeg = get_case_service().render_region(case_id, image_index, x, y)
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.get("/<case_id>/images/<int:image_index>/files/<name>")
def download_slide_file(case_id: str, image_index: int, name: str) -> Response:
    return make_slide_download(case_id, image_index, name)


@blueprint.post("/<case_id>/review")
def submit_review(case_id: str) -> ResponseReturnValue:
    try:
        event = _parse_review_form()
        expected_event_count = request.form.get("events_seen", -1, type=int)
        get_case_service().record_decision(case_id, event, expected_event_count)
    except InputError as error:  # Render the page again, with the reviewer's input preserved.
        status = 409 if isinstance(error, StaleCaseError) else 400
        return show_case(case_id, str(error), request.form), status
    session["reviewer"] = event.reviewer
    return redirect(url_for(".show_case", case_id=case_id), 303)


@blueprint.get("/<case_id>/report")
def download_report(case_id: str) -> Response:
    return make_case_report(case_id)


@blueprint.post("/<case_id>/delete")
def delete_case(case_id: str) -> ResponseReturnValue:
    get_case_service().store.delete_case(case_id)
    return redirect(url_for("pages.show_worklist"), 303)


def _parse_review_form() -> CaseEvent:
    form = request.form
    if form.get("action") not in ("agree", "override", "defer", "reopen"):
        raise InputError("Choose Agree, Override or Defer.")
    matches = {name: re.fullmatch(r"image-([0-9]{1,6})", name) for name in form}
    return CaseEvent(
        action=cast(Action, form["action"]),
        at=datetime.now(UTC),
        reviewer=form.get("reviewer", "").strip(),
        note=form.get("note", "").strip(),
        conclusion=form.get("conclusion") or None,
        corrections={
            int(match[1]): form[name] for name, match in matches.items() if match and form[name]
        },
    )


def _make_jpeg_response(file: ImageFile, longest_px: int) -> Response:
    if is_slide(file):  # Its other pages may show the label, which can identify the patient.
        return Response(status=204)
    with get_case_service().concurrency_limit:
        return Response(render_jpeg(file.read(), longest_px), mimetype="image/jpeg")
