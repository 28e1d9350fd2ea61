"""Synthetic images that resemble H&E tiles, for the demo and tests. They show no real tissue."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from lungfed.data.images.augmentation import STAINS

_CANVAS_PX = 448


@dataclass(frozen=True)
class _Pattern:
    space_count: int  # Glands or air spaces.
    space_radius: float
    lining_density: float  # Nuclei per pixel of a space's perimeter.
    nucleus_count: int  # Nuclei between the spaces.
    nucleus_radius: float
    irregularity: float


# The two lung carcinomas have deliberately similar parameters, as they look similar in real tissue.
_PATTERNS = {
    "colon_aca": _Pattern(4, 62, 0.26, 90, 5.5, 0.35),
    "colon_n": _Pattern(9, 42, 0.10, 170, 3.5, 0.06),
    "lung_aca": _Pattern(4, 28, 0.06, 150, 8.0, 0.35),
    "lung_n": _Pattern(10, 80, 0.02, 60, 4.0, 0.22),
    "lung_scc": _Pattern(1, 24, 0.04, 190, 8.8, 0.35),
}
CLASSES = tuple(_PATTERNS)


def draw_tile(label: str, seed: int, side_px: int = 224) -> Image.Image:
    rng = np.random.default_rng([CLASSES.index(label), seed])
    pattern = _PATTERNS[label]
    haematoxylin = Image.new("L", (_CANVAS_PX, _CANVAS_PX), 28)
    eosin = Image.fromarray(rng.integers(55, 125, (20, 20), np.uint8)).resize(haematoxylin.size)
    canvases = ImageDraw.Draw(haematoxylin), ImageDraw.Draw(eosin)
    radius = pattern.nucleus_radius * rng.uniform(0.88, 1.12)

    def draw_nucleus(x: float, y: float) -> None:
        polygon = _make_polygon(rng, x, y, radius * rng.uniform(0.7, 1.3), pattern.irregularity, 10)
        canvases[0].polygon(polygon, fill=int(rng.integers(120, 220)))

    for x, y in rng.uniform(
        0, _CANVAS_PX, (int(pattern.nucleus_count * rng.uniform(0.75, 1.25)), 2)
    ):
        draw_nucleus(x, y)
    for x, y in rng.uniform(0, _CANVAS_PX, (rng.binomial(2 * pattern.space_count, 0.5), 2)):
        size = pattern.space_radius * rng.uniform(0.75, 1.25)
        edge = _make_polygon(rng, x, y, size, pattern.irregularity, 60)
        for canvas in canvases:
            canvas.polygon(edge, fill=4)
        for point in rng.choice(edge, rng.poisson(pattern.lining_density * math.tau * size)):
            draw_nucleus(*(point + rng.normal(0, 2 + 8 * pattern.irregularity, 2)))

    layers = [
        np.asarray(layer.filter(ImageFilter.BoxBlur(1)).resize((side_px, side_px)), np.float32)
        * rng.normal(rng.uniform(0.8, 1.2) / 130, 0.0008, (side_px, side_px))
        for layer in (haematoxylin, eosin)
    ]
    density = layers[0][..., None] * STAINS[0] + layers[1][..., None] * STAINS[1]
    return Image.fromarray((248 * np.exp(-density)).clip(0, 255).astype(np.uint8))


def draw_mosaic(labels: list[list[str]], seed: int, side_px: int = 224) -> Image.Image:
    """Return one image made of a grid of tiles, whose classes `labels` gives row by row."""
    mosaic = Image.new("RGB", (side_px * len(labels[0]), side_px * len(labels)))
    for y, row in enumerate(labels):
        for x, label in enumerate(row):
            tile = draw_tile(label, seed + y * len(row) + x).resize((side_px, side_px))
            mosaic.paste(tile, (x * side_px, y * side_px))
    return mosaic


def write_tiles(directory: Path, seeds: range, classes: tuple[str, ...] = CLASSES) -> None:
    for label in classes:
        (directory / label).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            draw_tile(label, seed).save(directory / label / f"generated-{seed}.jpg", quality=92)


def _make_polygon(
    rng: np.random.Generator, x: float, y: float, radius: float, irregularity: float, count: int
) -> list[tuple[float, float]]:
    angles = np.linspace(0, math.tau, count, endpoint=False)
    phase_2, phase_3 = rng.uniform(0, math.tau, 2)
    radii = radius * (
        1 + irregularity * (0.7 * np.sin(2 * angles + phase_2) + 0.3 * np.sin(3 * angles + phase_3))
    )
    return list(zip(x + radii * np.cos(angles), y + radii * np.sin(angles), strict=True))
