"""Upload and download handling that the pages and the API share."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from flask import Response, current_app, request, send_file

from lungfed.data.files import ImageFile
from lungfed.reports.case import render_case
from lungfed.study import Tiling, validate_options
from lungfed.web.auth import REPORT_CSP
from lungfed.web.case_service import CaseService
from lungfed.web.uploads import MAX_IMAGES_PER_CASE, UploadRequest


def get_case_service() -> CaseService:
    return cast(CaseService, current_app.extensions["case_service"])


@contextmanager
def receive_upload() -> Iterator[tuple[Path, list[ImageFile]]]:
    """Yield an upload directory and the request's images. It is kept only if a case is saved."""
    with get_case_service().store.create_upload_directory() as directory:
        yield directory, cast(UploadRequest, request).receive_files(directory)


def create_case_from_upload() -> str:
    with receive_upload() as (directory, files):
        title, organ, model = (request.form.get(name, "") for name in ("title", "organ", "model"))
        return get_case_service().create_case(
            directory, files, title, organ, model, _parse_tiling()
        )


def add_uploaded_images(case_id: str) -> None:
    with receive_upload() as (directory, files):
        get_case_service().add_images(case_id, directory, files, _parse_tiling())


def _parse_tiling() -> Tiling:
    fields = {name: request.form.get(name, "") for name in ("tile_microns", "pixel_microns")}
    options = {name: text.strip().replace(",", ".") or None for name, text in fields.items()}
    return validate_options(Tiling, **options)


def make_report_response(html: str | bytes) -> Response:
    return Response(html, headers={"Content-Security-Policy": REPORT_CSP})


def make_slide_download(case_id: str, image_index: int, name: str) -> Response:
    image_index = min(image_index, MAX_IMAGES_PER_CASE)  # A huge index would overflow in SQLite.
    content = get_case_service().store.read_slide_file(case_id, image_index, name)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)


def make_case_report(case_id: str) -> Response:
    response = make_report_response(render_case(get_case_service().store.read_case(case_id)))
    response.headers.set("Content-Disposition", "attachment", filename=f"case-{case_id}.html")
    return response
