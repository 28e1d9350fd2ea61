"""Distinguishing slides from images, and collecting the files of multi-file slides."""

import shutil
import struct
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from PIL import TiffImagePlugin

from lungfed.data.files import ImageFile
from lungfed.data.slides.reader import open_slide
from lungfed.errors import UnreadableImageError

SLIDE_SUFFIXES = (".svs", ".ndpi", ".mrxs", ".scn", ".bif", ".vms", ".czi", ".dcm", ".svslide")
TIFF_SUFFIXES = (".tif", ".tiff", ".btf")

_MAX_FIELD_PX = 2048  # A tiled, single-level TIFF with a longer side is a slide.
_SUB_IFDS_TAG = 330


def is_slide(file: ImageFile) -> bool:
    suffix = _get_suffix(file)
    if suffix not in TIFF_SUFFIXES:
        return suffix in SLIDE_SUFFIXES
    try:
        with file.open() as stream, warnings.catch_warnings(action="ignore"):
            header = stream.read(16)
            tags = TiffImagePlugin.ImageFileDirectory_v2(
                header if 43 in header[2:4] else header[:8]
            )
            stream.seek(tags.next)
            tags.load(stream)
            side = max(tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH])
            has_levels = bool(tags.next) or _SUB_IFDS_TAG in tags
            return TiffImagePlugin.TILEWIDTH in tags and (has_levels or side > _MAX_FIELD_PX)
    except UnreadableImageError, SyntaxError, struct.error, KeyError, TypeError, OverflowError:
        return False  # The image decoder will report the error.


def gather_slides(
    files: Sequence[ImageFile], upload_directory: Path | None = None
) -> list[ImageFile]:
    """Return `files` with one entry per slide, at a path that OpenSlide can open.

    Slides in zips are extracted. Uploaded slides, which are stored in `upload_directory` under
    other names, are moved.
    """
    mrxs_stems = {file.name[: -len(".mrxs")] for file in files if _get_suffix(file) == ".mrxs"}
    directories: dict[str, Path] = {}  # The temporary directory of each slide.

    def stage_file(file: ImageFile, slide_key: str, name: str) -> ImageFile:
        is_usable = isinstance(file.location, Path) and not upload_directory
        if is_usable or isinstance(file.location, str):
            return file
        if slide_key not in directories:
            parent = upload_directory or _get_temporary_directory().name
            directories[slide_key] = Path(tempfile.mkdtemp(prefix="slide-", dir=parent))
        (target := directories[slide_key] / name).parent.mkdir(exist_ok=True)
        try:
            if isinstance(file.location, Path):
                file.location.replace(target)
            else:
                with file.open() as source, target.open("wb") as output:
                    shutil.copyfileobj(source, output)
        except UnreadableImageError as error:
            return replace(file, location=str(error))
        return replace(file, location=target)

    entries = []
    for index, file in enumerate(files):
        path, suffix = PurePosixPath(file.name), _get_suffix(file)
        if str(path.parent) in mrxs_stems:
            stage_file(file, f"{path.parent}.mrxs", f"slide/{path.name[-100:]}")
        elif suffix == ".mrxs":
            entries.append(stage_file(file, f"{file.name[: -len(suffix)]}.mrxs", "slide.mrxs"))
        elif is_slide(file):
            slide_key = f"{path.parent}/" if suffix == ".dcm" else str(index)
            entries.append(stage_file(file, slide_key, f"{index}{suffix}"))
        elif path.name.lower() != "slidedat.ini":
            entries.append(file)
    return _deduplicate_series(entries)


def _deduplicate_series(files: Sequence[ImageFile]) -> list[ImageFile]:
    """Keep one file per DICOM series. A DICOM slide has a file for each level and its label."""
    by_series: dict[object, ImageFile] = {}
    for file in files:
        key: object = len(by_series)
        if _get_suffix(file) == ".dcm" and isinstance(file.location, Path):
            try:
                key = file.location.parent, open_slide(file.location).series_uid or key
            except UnreadableImageError as error:
                file = replace(file, location=str(error))
        by_series.setdefault(key, file)
    return list(by_series.values())


def _get_suffix(file: ImageFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


@cache
def _get_temporary_directory() -> tempfile.TemporaryDirectory[str]:
    """Return a directory that only its owner can open, and that lasts until the process exits."""
    return tempfile.TemporaryDirectory(prefix="lungfed-")
