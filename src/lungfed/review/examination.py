"""Classification of a case's files. Every interface classifies through this module."""

from collections.abc import Callable, Iterator, Sequence

from lungfed.data.files import ImageFile
from lungfed.data.slides.files import is_slide
from lungfed.data.slides.reader import close_slides
from lungfed.data.slides.tiling import NO_TILE_SIZE, TileGrid, make_grid
from lungfed.errors import InputError, UnreadableImageError
from lungfed.models.encoders.runtime import Runtime
from lungfed.models.image.extraction import Unreadable, extract_features
from lungfed.models.image.model import ImageModel
from lungfed.review.case import CaseImage
from lungfed.review.heat_map import compute_heat_axes, compute_heat_values, encode_heat_png
from lungfed.review.results import make_result, make_unreadable_result
from lungfed.study import Tiling


def examine_files(
    files: Sequence[ImageFile],
    model: ImageModel,
    runtime: Runtime,
    with_heat_maps: bool,
    examine_slide: Callable[[ImageFile], CaseImage],
) -> Iterator[CaseImage]:
    """Yield a `CaseImage` for each of `files`, in order. Slides are passed to `examine_slide`."""
    axes = compute_heat_axes(model.classifier) if with_heat_maps else None
    slide_flags = list(map(is_slide, files))
    image_files = [file for file, flag in zip(files, slide_flags, strict=True) if not flag]
    images = extract_features(image_files, runtime, display_axes=axes)
    for file, is_slide_file in zip(files, slide_flags, strict=True):
        if is_slide_file:
            yield examine_slide(file)
        elif isinstance(image := next(images), Unreadable):
            yield CaseImage(make_unreadable_result(file.name, image.reason), None)
        else:
            assessment = model.classifier.assess_image(image)
            heat = compute_heat_values(model.classifier, image, assessment)
            yield CaseImage(
                result=make_result(file.name, assessment, model.labels),
                digest=image.digest,
                thumbnail=image.display.thumbnail if image.display else None,
                heat_map=None if heat is None else encode_heat_png(heat),
            )


def resolve_tiling(files: Sequence[ImageFile], model: ImageModel, requested: Tiling) -> Tiling:
    """Return `requested`, with the model's tile size as the default.

    If neither has a tile size, raise InputError when all `files` are slides. When only some are,
    those slides are later reported as not assessed.
    """
    tiling = requested.with_default_tile_size(model.provenance.tile_microns)
    if not tiling.tile_microns and all(map(is_slide, files)):
        raise InputError(f"A slide cannot be cut into tiles: {NO_TILE_SIZE}.")
    return tiling


def examine_on_grid(
    file: ImageFile, tiling: Tiling, examine_grid: Callable[[TileGrid], CaseImage]
) -> CaseImage:
    """Call `examine_grid` on the slide's tile grid. A read error gives an unreadable result."""
    try:
        return examine_grid(make_grid(file, tiling))
    except UnreadableImageError as error:
        return CaseImage(make_unreadable_result(file.name, str(error)), None)
    finally:
        close_slides()
