"""Reading a pathologist's GeoJSON annotations from QuPath, and labelling tiles with them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from lungfed.arrays import Array
from lungfed.data.files import ImageFile
from lungfed.data.slides.tiling import TileGrid
from lungfed.errors import UnreadableImageError

MAX_ANNOTATIONS_BYTES = 256 * 2**20
MIN_COVERED_FRACTION = 0.75

_SAMPLE_OFFSETS = (np.arange(4) + 0.5) / 4  # Of sample points, as fractions of a tile's side.
_AREAS = ("Polygon", "MultiPolygon", "GeometryCollection")


@dataclass(frozen=True)
class Annotation:
    label: str | None  # None for an area that is to be ignored.
    shape: Any


def read_annotations(file: ImageFile) -> list[Annotation]:
    """Return the annotations in `file` that have a class and an area.

    QuPath's `Region*` class is skipped, because it only groups other annotations.
    """
    try:
        annotations = list(_parse_annotations(json.loads(file.read(MAX_ANNOTATIONS_BYTES))))
    except UnreadableImageError as error:
        raise UnreadableImageError(f"its outlines {file.name}: {error}") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        OverflowError,
        shapely.errors.ShapelyError,
    ):
        raise UnreadableImageError(f"its outlines {file.name} are not GeoJSON") from None
    if not any(annotation.label for annotation in annotations):
        raise UnreadableImageError(
            f"{file.name} has no annotation with a class; set them in QuPath"
        )
    return annotations


def label_tiles(
    grid: TileGrid, positions: Array, annotations: list[Annotation]
) -> list[str | None]:
    """Return the class of the tile at each of `positions`, or None.

    A class must cover `MIN_COVERED_FRACTION` of the tile. Where annotations are nested, the inner
    one takes precedence.
    """
    names = [
        None,
        *dict.fromkeys(annotation.label for annotation in annotations if annotation.label),
    ]
    boxes = np.reshape(
        [grid.compute_box(row, column) for row, column in positions.tolist()], (-1, 4)
    )
    x, y = np.broadcast_arrays(
        boxes[:, 0, None, None] + _SAMPLE_OFFSETS * grid.step[0],
        boxes[:, 1, None, None] + _SAMPLE_OFFSETS[:, None] * grid.step[1],
    )
    tree = shapely.STRtree(shapely.box(*boxes[:, :2].T, *(boxes[:, :2] + boxes[:, 2:]).T))
    codes = np.zeros(x.shape, int)
    for annotation in sorted(annotations, key=lambda a: (not a.label, -a.shape.area)):
        nearby = tree.query(annotation.shape)
        is_inside = shapely.contains_xy(annotation.shape, x[nearby], y[nearby])
        codes[nearby] = np.where(is_inside, names.index(annotation.label), codes[nearby])
    labels = np.zeros(len(positions), int)
    for code in np.unique(codes):
        labels[(codes == code).mean(axis=(1, 2)) >= MIN_COVERED_FRACTION] = code
    return [names[code] for code in labels.tolist()]


def _parse_annotations(content: Any) -> Iterator[Annotation]:
    """Yield the annotations in `content`: a FeatureCollection, a list, or a single feature."""
    features = content if isinstance(content, list) else content.get("features", [content])
    for feature in features:
        properties = feature.get("properties") or {}
        geometry = feature["geometry"] or {"type": None}
        kind = properties.get("objectType") or properties.get("object_type") or "annotation"
        label = properties.get("classification") or ""
        if isinstance(label, dict):
            label = label.get("name") or ": ".join(label.get("names", ()))
        label = label.strip()
        if label and label != "Region*" and kind == "annotation" and geometry["type"] in _AREAS:
            with np.errstate(all="ignore"):
                shape = shapely.geometry.shape(geometry)
            if not np.abs(shapely.get_coordinates(shape)).max(initial=0) < 1e12:
                raise ValueError("coordinates")
            yield Annotation(None if label.endswith("*") else label, shapely.make_valid(shape))
