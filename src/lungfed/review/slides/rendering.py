"""Rendering of a slide's result: images, a CSV file of tiles, and annotations for QuPath."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageDraw

from lungfed.arrays import Array
from lungfed.data.images.decoding import encode_jpeg
from lungfed.data.slides.reader import Slide
from lungfed.data.slides.tiling import TileGrid
from lungfed.review.heat_map import YELLOW
from lungfed.review.results import SlideFindings
from lungfed.review.slides.aggregation import TileMap
from lungfed.study import Label
from lungfed.text import escape_spreadsheet_text

NOT_ASSESSED = "Not assessed"

_OVERVIEW_PX = 1600
_REGION_TILES, _MAX_REGION_PX = 3, 2048
_SLATE = (40, 60, 80)
_MALIGNANT_COLOURS = ((213, 94, 0), (204, 121, 167), (230, 159, 0))
_OTHER_COLOURS = ((0, 114, 178), (86, 180, 233), (0, 158, 115))


def render_overview(grid: TileGrid) -> bytes:
    image = grid.overview.copy()
    image.thumbnail((_OVERVIEW_PX, _OVERVIEW_PX))
    return encode_jpeg(image, 85)


def render_heat_map(tiles: TileMap) -> bytes:
    """Return a PNG with one pixel per tile.

    An assessed tile is yellow, with its probability of malignancy as opacity. Others are slate.
    """
    yellow = np.c_[np.tile(YELLOW, (len(tiles), 1)), 255 * tiles.malignancy]
    colours = np.where(tiles.is_assessed[:, None], yellow, (*_SLATE, 255)).astype(np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(tiles.arrange_on_grid(colours)).save(buffer, "PNG")
    return buffer.getvalue()


def render_overlay(overview: bytes, heat_map: bytes, findings: SlideFindings) -> bytes:
    """Return a JPEG of `overview` blended with `heat_map`, with region boxes and a scale bar."""
    image = Image.open(io.BytesIO(overview)).convert("RGBA")
    layer = Image.open(io.BytesIO(heat_map)).resize(image.size, Image.Resampling.NEAREST)
    image = Image.blend(image, Image.alpha_composite(image, layer), 0.5).convert("RGB")
    draw, scale = ImageDraw.Draw(image), image.width / findings.grid_px[0]
    text_style: dict[str, Any] = {
        "fill": "black",
        "font_size": 22,
        "stroke_width": 3,
        "stroke_fill": "white",
    }
    for number, region in enumerate(findings.regions, 1):
        left, top, width, height = (scale * value for value in region.shown)
        draw.rectangle((left, top, left + width, top + height), outline="black", width=2)
        draw.text((left + 4, top + 2), str(number), **text_style)
    length, caption = findings.scale_bar
    bottom = image.height - 16
    draw.rectangle((16, bottom - 8, 16 + length * scale, bottom), "black", "white", 2)
    draw.text((16, bottom - 12), caption.replace("µm", "microns"), anchor="ld", **text_style)
    return encode_jpeg(image, 90)


def compute_region_box(
    slide_size: tuple[int, int], tile_px: float, x: float, y: float
) -> tuple[int, ...]:
    """Return the box (left, top, width, height) around (`x`, `y`) to show at full resolution."""
    side = min(round(_REGION_TILES * tile_px), _MAX_REGION_PX)
    corner = (
        np.clip(centre - side / 2, 0, max(0, limit - side))
        for centre, limit in zip((x, y), slide_size, strict=True)
    )
    return *map(round, corner), min(side, slide_size[0]), min(side, slide_size[1])


def render_region(slide: Slide, box: Sequence[int]) -> bytes:
    left, top, width, height = box
    return encode_jpeg(slide.read((left, top, width, height), (width, height)), 88)


def render_tiles_csv(grid: TileGrid, tiles: TileMap, labels: Sequence[Label]) -> bytes:
    buffer, names = io.StringIO(), [escape_spreadsheet_text(label.name) for label in labels]
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(
        ["x", "y", "width", "height", "status", "label", *(f"p_{c.name}" for c in labels)]
    )
    statuses = np.select([tiles.is_confident, tiles.is_assessed], ["ok", "uncertain"], "unfamiliar")
    for position, status, probabilities in zip(
        tiles.positions, statuses, tiles.probabilities, strict=True
    ):
        label = "" if status == "unfamiliar" else names[probabilities.argmax()]
        box = map(round, grid.compute_box(*position))
        writer.writerow([*box, status, label, *probabilities.round(5).tolist()])
    return buffer.getvalue().encode()


def render_geojson(grid: TileGrid, tiles: TileMap, labels: Sequence[Label]) -> bytes:
    """Return GeoJSON with one annotation per focus, and one per class for the remaining tiles."""
    top_classes, is_remaining = tiles.probabilities.argmax(axis=1), np.ones(len(tiles), bool)
    features = []

    def add_annotation(name: str, label: int | None, indices: Array) -> None:
        class_name, colour = NOT_ASSESSED, _SLATE
        if label is not None:
            colours = _MALIGNANT_COLOURS if labels[label].nature == "malignant" else _OTHER_COLOURS
            class_name, colour = labels[label].name, colours[label % 3]
        properties = {
            "objectType": "annotation",
            "name": name,
            "classification": {"name": class_name, "color": colour},
            "measurements": {
                "Area mm^2": len(indices) * grid.tile_microns**2 / 1e6,
                "Probability of malignancy": round(float(tiles.malignancy[indices].mean()), 4),
            },
        }
        geometry = shapely.geometry.mapping(_compute_outline(grid, tiles, indices))
        features.append({"type": "Feature", "geometry": geometry, "properties": properties})

    for number, indices in enumerate(tiles.foci, 1):
        add_annotation(f"Focus {number}", find_leading_cancer(tiles, indices), indices)
        is_remaining[indices] = False
    for label in np.unique(top_classes[is_remaining & tiles.is_assessed]).tolist():
        name = "Isolated tiles" if labels[label].nature == "malignant" else labels[label].title
        add_annotation(
            name, label, np.flatnonzero(is_remaining & tiles.is_assessed & (top_classes == label))
        )
    if not tiles.is_assessed.all():
        add_annotation(NOT_ASSESSED, None, np.flatnonzero(~tiles.is_assessed))
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def find_leading_cancer(tiles: TileMap, indices: Array) -> int:
    return int((tiles.probabilities[indices].mean(axis=0) * tiles.classifier.malignant).argmax())


def _compute_outline(grid: TileGrid, tiles: TileMap, indices: Array) -> Any:
    """Return the outline of the tiles at `indices`. Runs in a row are merged first, for speed."""
    rows, columns = tiles.positions[indices].T
    starts = np.flatnonzero(np.r_[True, (np.diff(rows) != 0) | (np.diff(columns) != 1)])
    ends = np.r_[starts[1:], len(indices)] - 1
    runs = shapely.box(columns[starts], rows[starts], columns[ends] + 1, rows[ends] + 1)
    outline = shapely.union_all(runs).simplify(0)
    return shapely.transform(
        outline, lambda points: np.minimum(np.rint(points * grid.step), grid.slide.size)
    )
