"""Reading labelled images for every workflow, with each slide cut into tiles."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from lungfed.data.files import ImageFile
from lungfed.data.manifest import (
    ImageExample,
    ImageManifest,
    read_manifest,
    unify_manifest_spellings,
)
from lungfed.data.slides.files import is_slide
from lungfed.data.slides.tiling import Tile, make_grid
from lungfed.data.splitting.groups import apply_groups_file
from lungfed.data.validation import Problem, make_warnings
from lungfed.errors import UnreadableImageError
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath
from lungfed.study import Tiling, normalise_name

# A window of 224 px then has 0.5 microns per pixel, as at 20x magnification.
TRAINING_TILE_MICRONS = 112.0


def read_labelled_images(
    data: StrPath,
    target: str | None,
    groups: StrPath | None,
    tiling: Tiling,
    progress: Progress = ignore_progress,
    default_microns: float | None = TRAINING_TILE_MICRONS,
) -> ImageManifest:
    """Read the examples in `data`, cutting slides at `default_microns` if `tiling` has no size."""
    manifest = apply_groups_file(read_manifest(Path(data), target), groups)
    images: list[ImageExample] = []
    slides: list[tuple[ImageExample, ImageFile]] = []
    for example in manifest.examples:
        if isinstance(file := example.file, ImageFile) and (example.annotations or is_slide(file)):
            slides.append((example, file))
        else:
            images.append(example)
    if not slides:
        return replace(manifest, tile_microns=tiling.tile_microns)

    problems = list(manifest.problems)
    if images and not tiling.tile_microns and default_microns:
        message = "With both images and slides, give the side of an image with --tile-microns."
        problems.append(Problem("error", message))
    tiling = tiling.with_default_tile_size(default_microns)
    by_patient: dict[tuple[str, str], list[ImageExample]] = defaultdict(list)
    failures = []
    for example, file in progress(slides, "Finding tissue", len(slides)):
        try:
            tiles = list(_cut_slide(example, file, tiling))
        except UnreadableImageError as error:
            failures.append(f"{example.name}: {error}")
            continue
        for tile in tiles:
            by_patient[tile.groups[0], normalise_name(tile.label)].append(tile)
    examples = images + [e for tiles in by_patient.values() for e in _sample_tiles(tiles, tiling)]
    if failures and not examples:
        problems.append(Problem("error", "No slide can be used.", tuple(failures)))
    else:
        problems += make_warnings("Slides are left out", failures)
    return unify_manifest_spellings(ImageManifest(examples, problems, tiling.tile_microns))


def _cut_slide(example: ImageExample, file: ImageFile, tiling: Tiling) -> Iterator[ImageExample]:
    """Yield an example per tissue tile, labelled by the annotations or else the slide's class."""
    from lungfed.data.slides.annotations import label_tiles, read_annotations

    annotations = read_annotations(example.annotations) if example.annotations else None
    grid = make_grid(file, tiling)
    coords = grid.find_tissue()
    grid.release_overview()
    labels = (
        label_tiles(grid, coords, annotations) if annotations else [example.label] * len(coords)
    )
    if not any(labels):
        detail = " within its outlines; are they this slide's?" if annotations else ""
        raise UnreadableImageError(f"no tile has enough tissue{detail}")
    groups = example.groups or (f"group {grid.digest.hex()}",)
    for tile, label in zip(grid.make_tiles(coords), labels, strict=True):
        if label:
            yield ImageExample(tile, label, groups, example.site, example.split)


def _sample_tiles(tiles: list[ImageExample], tiling: Tiling) -> list[ImageExample]:
    """Select at most `tiling.max_tiles` evenly spaced `tiles` of one patient and class.

    The tiles are sorted by slide digest, so the result does not depend on the order of the slides.
    """
    if len(tiles) <= tiling.max_tiles:
        return tiles
    ordered = sorted(tiles, key=lambda e: isinstance(e.file, Tile) and e.file.grid.digest)
    indices = (np.arange(tiling.max_tiles) + 0.5) * len(tiles) / tiling.max_tiles
    return [ordered[index] for index in indices.astype(int).tolist()]
