"""Classification of a slide's tiles, and assembly of the slide's `CaseImage`."""

import numpy as np

from lungfed.data.images.features import quantise_features
from lungfed.data.slides.tiling import TileGrid
from lungfed.errors import UnreadableImageError
from lungfed.models.encoders.runtime import Runtime
from lungfed.models.image.extraction import Unreadable, encode_files
from lungfed.models.image.model import ImageModel
from lungfed.progress import Progress
from lungfed.review.case import CaseImage
from lungfed.review.results import Region, SlideFindings, make_result
from lungfed.review.slides import rendering
from lungfed.review.slides.aggregation import TileMap, aggregate_tile_results
from lungfed.threads import map_in_threads

_MAX_REGIONS = 6
_TILES_PER_BATCH = 64


def examine_slide(
    grid: TileGrid, model: ImageModel, runtime: Runtime, progress: Progress
) -> CaseImage:
    tiles = _classify_tiles(grid, model, runtime, progress)
    findings = _build_findings(grid, tiles, model)
    result = make_result(grid.name, aggregate_tile_results(tiles), model.labels)
    region_jpegs = map_in_threads(
        lambda region: rendering.render_region(grid.slide, region.shown), findings.regions
    )
    files = {f"region-{number}.jpg": jpeg for number, jpeg in enumerate(region_jpegs, 1)}
    files["tiles.csv"] = rendering.render_tiles_csv(grid, tiles, model.labels)
    files["outlines.geojson"] = rendering.render_geojson(grid, tiles, model.labels)
    return CaseImage(
        result=result.model_copy(update={"slide": findings}),
        digest=grid.digest,
        thumbnail=rendering.render_overview(grid),
        heat_map=rendering.render_heat_map(tiles),
        files=files,
    )


def _classify_tiles(
    grid: TileGrid, model: ImageModel, runtime: Runtime, progress: Progress
) -> TileMap:
    positions, classifier = grid.find_tissue(), model.classifier
    probabilities = np.zeros((len(positions), len(model.labels)))
    is_assessed = np.zeros(len(positions), bool)
    rows = []
    encoded = encode_files(
        grid.make_tiles(positions),
        runtime,
        with_views=False,
        process_window=lambda features, *maps: quantise_features(features, saturate=True),
        process_image=lambda image, features: (image.quality_issue, features[0]),
    )
    for index, tile in enumerate(progress(encoded, f"Examining {grid.name}", len(positions))):
        if isinstance(tile, Unreadable):
            raise UnreadableImageError(tile.reason)
        is_assessed[index] = not tile[0]
        rows.append(tile[1])
        if len(rows) == _TILES_PER_BATCH or index + 1 == len(positions):
            batch = slice(index + 1 - len(rows), index + 1)
            probabilities[batch], novelty = classifier.score_rows(np.stack(rows))
            is_assessed[batch] &= novelty <= classifier.max_novelty
            rows.clear()
    is_benign_class = np.array([label.nature == "benign" for label in model.labels])
    return TileMap(grid.shape, positions, probabilities, is_assessed, classifier, is_benign_class)


def _build_findings(grid: TileGrid, tiles: TileMap, model: ImageModel) -> SlideFindings:
    tile_mm2, class_names = grid.tile_microns**2 / 1e6, [label.name for label in model.labels]
    counts = np.bincount(
        tiles.probabilities[tiles.is_assessed].argmax(axis=1), minlength=len(class_names)
    )
    regions = []
    for area in tiles.suspicious_areas[:_MAX_REGIONS]:
        # Show the most malignant tile. Ties go to the tile nearest to the area's centroid.
        distances = np.abs(tiles.positions[area] - tiles.positions[area].mean(axis=0)).sum(axis=1)
        peak = area[np.lexsort((distances, -tiles.malignancy[area].round(2)))[0]]
        left, top, width, height = grid.compute_box(*tiles.positions[peak])
        centre = left + width / 2, top + height / 2
        region = Region(
            label=class_names[rendering.find_leading_cancer(tiles, area)],
            probability=tiles.malignancy[area].mean(),
            area_mm2=len(area) * tile_mm2,
            is_focus=len(area) >= tiles.min_focus_tiles,
            shown=rendering.compute_region_box(grid.slide.size, width, *centre),
        )
        regions.append(region)
    return SlideFindings(
        tile_microns=grid.tile_microns,
        pixel_microns=grid.pixel_microns[0],
        grid_px=(round(grid.shape[1] * grid.step[0]), round(grid.shape[0] * grid.step[1])),
        tiles=len(tiles),
        tissue_mm2=len(tiles) * tile_mm2,
        area_mm2=dict(zip(class_names, (counts * tile_mm2).tolist(), strict=True)),
        not_assessed_mm2=(~tiles.is_assessed).sum() * tile_mm2,
        foci=len(tiles.foci),
        foci_mm2=sum(map(len, tiles.foci)) * tile_mm2,
        least_focus_mm2=tiles.min_focus_tiles * tile_mm2,
        regions=regions,
    )
