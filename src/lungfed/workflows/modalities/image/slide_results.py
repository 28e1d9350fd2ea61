"""Slide results on disk, one directory for each slide. A repeated batch reuses them."""

import contextlib
import hashlib
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import ValidationError

from lungfed.data.slides.tiling import TileGrid
from lungfed.models.encoders.runtime import Runtime
from lungfed.models.image.model import ImageModel
from lungfed.models.serialization import dump_model
from lungfed.progress import Progress
from lungfed.review.case import CaseImage
from lungfed.review.results import Result
from lungfed.review.slides.examination import examine_slide
from lungfed.review.slides.rendering import render_overlay
from lungfed.storage import write_atomically

_RESULT_FILE, _OVERVIEW_FILE, _HEAT_FILE = "result.json", "overview.jpg", "heat.png"


class _StoredResult(Result):
    format_version: Literal[1] = 1
    model_sha256: str


def examine_with_reuse(
    output_directory: Path | None,
    grid: TileGrid,
    model: ImageModel,
    runtime: Runtime,
    progress: Progress,
) -> CaseImage:
    """Examine the slide of `grid`, or load its result if `output_directory` already has it."""
    if output_directory is None:
        return examine_slide(grid, model, runtime, progress)
    # The name hashes the grid and the model, so no result is replaced and no stale one is reused.
    model_sha256 = model.sha256 or hashlib.sha256(dump_model(model)).hexdigest()
    stem = re.sub(r"[^\w-]+", "-", PurePosixPath(grid.name).stem).strip("-")[:50] or "slide"
    digest = hashlib.sha256(grid.digest + model_sha256.encode()).hexdigest()[:10]
    directory = output_directory / f"{stem}-{digest}"
    image = _read_result(directory, grid)
    if not image:
        image = examine_slide(grid, model, runtime, progress)
        _write_result(directory, image, model_sha256)
    assert image.result.slide
    findings = image.result.slide.model_copy(update={"folder": str(directory)})
    return replace(image, result=image.result.model_copy(update={"slide": findings}))


def _write_result(directory: Path, image: CaseImage, model_sha256: str) -> None:
    assert image.thumbnail and image.heat_map and image.result.slide
    stored = _StoredResult(**dict(image.result), model_sha256=model_sha256)
    files = {
        **image.files,
        _OVERVIEW_FILE: image.thumbnail,
        _HEAT_FILE: image.heat_map,
        "heat-map.jpg": render_overlay(image.thumbnail, image.heat_map, image.result.slide),
        _RESULT_FILE: stored.model_dump_json(indent=1).encode(),  # Last: it marks completion.
    }
    directory.mkdir(parents=True, exist_ok=True)
    write_atomically(directory, files)


def _read_result(directory: Path, grid: TileGrid) -> CaseImage | None:
    with contextlib.suppress(OSError, ValidationError):
        stored = _StoredResult.model_validate_json((directory / _RESULT_FILE).read_bytes())
        fields = stored.model_dump(include=set(Result.model_fields))
        result = Result.model_validate(fields | {"name": grid.name})
        regions = result.slide.regions if result.slide else ()
        names = [f"region-{number}.jpg" for number in range(1, len(regions) + 1)]
        names += ["tiles.csv", "outlines.geojson"]
        files = {name: (directory / name).read_bytes() for name in names}
        overview, heat_map = (
            (directory / name).read_bytes() for name in (_OVERVIEW_FILE, _HEAT_FILE)
        )
        return CaseImage(result, grid.digest, overview, heat_map, files)
    return None
