"""The JSON API."""

from typing import Any

from flask import Blueprint, Response

from lungfed.web.routes.severity import grade_upload
from lungfed.web.routes.transfers import (
    add_uploaded_images,
    create_case_from_upload,
    get_case_service,
    make_case_report,
    make_slide_download,
)
from lungfed.workflows.modalities.image.prediction import Prediction
from lungfed.workflows.modalities.tabular.prediction import TablePrediction

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.post("/cases")
def create_case() -> dict[str, Any]:
    return get_case(create_case_from_upload())


@blueprint.get("/cases/<case_id>")
def get_case(case_id: str) -> dict[str, Any]:
    case = get_case_service().store.read_case(case_id, with_files=False)
    return {
        "id": case_id,
        **Prediction.from_case(case).model_dump(),
        "state": case.state,
        "progress": get_case_service().slide_jobs.get_progress(case_id),
        "history": [event.model_dump(mode="json") for event in case.history],
    }


@blueprint.post("/cases/<case_id>/images")
def add_images(case_id: str) -> dict[str, Any]:
    add_uploaded_images(case_id)
    return get_case(case_id)


@blueprint.get("/cases/<case_id>/images/<int:image_index>/files/<name>")
def download_slide_file(case_id: str, image_index: int, name: str) -> Response:
    return make_slide_download(case_id, image_index, name)


@blueprint.get("/cases/<case_id>/report")
def download_report(case_id: str) -> Response:
    return make_case_report(case_id)


@blueprint.delete("/cases/<case_id>")
def delete_case(case_id: str) -> Response:
    get_case_service().store.delete_case(case_id)
    return Response(status=204)


@blueprint.post("/severity")
def grade_table() -> dict[str, Any]:
    return TablePrediction(results=grade_upload()).model_dump()


@blueprint.get("/models")
def list_models() -> list[dict[str, Any]]:
    return [loaded.tag.model_dump() for loaded in get_case_service().loaded_models.values()]
