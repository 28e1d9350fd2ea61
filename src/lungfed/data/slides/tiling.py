"""Dividing a slide into square tiles of one physical size, and finding those with tissue."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from lungfed.arrays import Array
from lungfed.data.files import ImageFile
from lungfed.data.images.windows import WindowedImage, cut_windows
from lungfed.data.slides.reader import Box, Slide, open_slide
from lungfed.errors import UnreadableImageError
from lungfed.study import PIXEL_MICRONS_RANGE, Tiling
from lungfed.threads import map_in_threads

MAX_GRID_TILES = 1_000_000
MIN_TISSUE_FRACTION = 0.1

NO_TILE_SIZE = (
    "this model does not record the size of the fields that it was trained on (LC25000's, for one, "
    "is unpublished), and tissue at another scale gives wrong answers. Give that size with "
    "--tile-microns"
)

_OVERVIEW_PX = 2048
_TILE_PX_RANGE = (4, 128)  # The minimum and maximum tile side in the overview.
_MAX_READ_PX = 1024  # The side of a block that is read at once, unless one tile is larger.
_MAX_TILE_PX = 8192
# In grey levels of the green channel, which both stains absorb.
_MIN_GLASS_LEVEL, _STAIN_CONTRAST = 200, 24


@dataclass(frozen=True, eq=False)
class TileGrid:
    name: str
    slide: Slide
    tile_microns: float
    pixel_microns: tuple[float, float]

    @property
    def step(self) -> tuple[float, float]:
        """A tile's width and height, in the slide's pixels."""
        return self.tile_microns / self.pixel_microns[0], self.tile_microns / self.pixel_microns[1]

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The row and column counts. A remainder of up to 2% of a tile adds no row or column."""
        columns, rows = (max(1, math.ceil(n - 0.02)) for n in np.divide(self.slide.size, self.step))
        return rows, columns

    def compute_box(self, row: int, column: int) -> Box:
        """Return a tile's box. An edge tile is shifted inward, so it overlaps its neighbour."""
        (width, height), size = self.step, self.slide.size
        left, top = min(column * width, size[0] - width), min(row * height, size[1] - height)
        return max(0, left), max(0, top), width, height

    @cached_property
    def overview(self) -> Image.Image:
        """A thumbnail of the grid. It is read in blocks, in case the slide has no coarse level."""
        (rows, columns), (width, height) = self.shape, self.step
        side = int(np.clip(_OVERVIEW_PX // max(rows, columns), *_TILE_PX_RANGE))
        # Accept as little as half the resolution if that allows reading a coarser level.
        side = min(
            side,
            max(_TILE_PX_RANGE[0], round(width / self.slide.choose_downsample(2 * width / side))),
        )
        block_side = max(1, int(_MAX_READ_PX * self.slide.choose_downsample(width / side) / width))

        def read_block(corner: tuple[int, ...]) -> Image.Image:
            row, column = corner
            column_count, row_count = min(block_side, columns - column), min(block_side, rows - row)
            box = column * width, row * height, column_count * width, row_count * height
            return self.slide.read(box, (column_count * side, row_count * side))

        image = Image.new("RGB", (columns * side, rows * side))
        corners = list(product(range(0, rows, block_side), range(0, columns, block_side)))
        for (row, column), region in zip(corners, map_in_threads(read_block, corners), strict=True):
            image.paste(region, (column * side, row * side))
        return image

    @cached_property
    def digest(self) -> bytes:
        """A hash of the pixels and the scale, so a copy with another name or label matches."""
        geometry = repr((self.slide.size, self.tile_microns, self.pixel_microns))
        return hashlib.sha256(geometry.encode() + self.overview.tobytes()).digest()

    def find_tissue(self) -> Array:
        """Return the (row, column) of each tile with enough tissue, in row-major order."""
        rows, columns = self.shape
        green = np.asarray(self.overview.getchannel("G"))
        # Exclude pure white, which marks unscanned areas and is brighter than the glass.
        counts = np.bincount(green[::2, ::2].ravel(), minlength=256)[:255]
        glass = max(_MIN_GLASS_LEVEL, int(np.searchsorted(counts.cumsum(), 0.98 * counts.sum())))
        # Some scanners fill unscanned areas with black.
        is_scanned = np.asarray(self.overview.convert("L")) > 12
        is_tissue = (green < glass - _STAIN_CONTRAST) & is_scanned
        by_tile = is_tissue.reshape(rows, -1, columns, green.shape[1] // columns)
        return np.argwhere(by_tile.mean(axis=(1, 3)) >= MIN_TISSUE_FRACTION)

    def make_tiles(self, positions: Array) -> list[Tile]:
        return [Tile(self, row, column) for row, column in positions.tolist()]

    def release_overview(self) -> None:
        """Free the overview's memory, after caching the `digest` that tiles still need."""
        self.digest  # noqa: B018
        del self.__dict__["overview"]


@dataclass(frozen=True, slots=True)
class Tile:
    """A lazily read tile, which can be used in place of an `ImageFile`."""

    grid: TileGrid
    row: int
    column: int

    @property
    def name(self) -> str:
        left, top, *_ = self.grid.compute_box(self.row, self.column)
        return f"{self.grid.name} at {left:.0f}, {top:.0f}"

    @property
    def key(self) -> bytes:
        return hashlib.sha256(b"%b %d %d" % (self.grid.digest, self.row, self.column)).digest()

    def read_windows(self, window_px: int) -> WindowedImage:
        side = min(window_px, max(1, round(min(self.grid.step))))
        image = self.grid.slide.read(self.grid.compute_box(self.row, self.column), (side, side))
        return cut_windows(image, 1, window_px)


ImageSource = ImageFile | Tile


def make_grid(file: ImageFile, tiling: Tiling) -> TileGrid:
    if tiling.tile_microns is None:
        raise UnreadableImageError(NO_TILE_SIZE)
    if not isinstance(file.location, Path):
        raise UnreadableImageError(str(file.location))
    slide, fallback = open_slide(file.location), tiling.pixel_microns
    if not (microns := slide.pixel_microns or (fallback and (fallback, fallback))):
        raise UnreadableImageError(
            "the slide states no pixel size from {:g} to {:g} microns; give it with "
            "--pixel-microns".format(*PIXEL_MICRONS_RANGE)
        )
    grid = TileGrid(file.name, slide, tiling.tile_microns, microns)
    if math.prod(grid.shape) > MAX_GRID_TILES:
        raise UnreadableImageError(
            f"the slide has over {MAX_GRID_TILES:,} tiles of that size; check --tile-microns"
        )
    if max(grid.step) / slide.choose_downsample(min(grid.step) / _TILE_PX_RANGE[1]) > _MAX_TILE_PX:
        raise UnreadableImageError("the slide has no level coarse enough for tiles of that size")
    return grid
