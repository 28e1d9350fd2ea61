"""Listing image files in directories and zip archives."""

import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from lungfed.errors import InputError, UnreadableImageError

MAX_FILES = 1_000_000
MAX_FILE_BYTES = 512 * 2**20

TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
ANNOTATIONS_SUFFIX = ".geojson"
SLIDE_CONVERSION_HINT = (
    "; if it is a slide, convert it with `vips tiffsave IN OUT.tif --tile --pyramid --bigtiff`"
)
# Every other file is treated as an image, so that no image is skipped without a warning.
_NON_IMAGE_SUFFIXES = TABLE_SUFFIXES | {
    ".db", ".ini", ".json", ".geojson", ".xml", ".toml", ".yaml", ".yml", ".md", ".html",
    ".xls", ".docx", ".py", ".ipynb", ".log", ".safetensors",
}  # fmt: skip
_SYSTEM_NAMES = {"__macosx", "$recycle.bin", "@eadir", "icon\r", "license", "readme"}


@dataclass(frozen=True, slots=True)
class ImageFile:
    name: str
    # A path, a zip member, or an error message that says why the file cannot be read.
    location: Path | tuple[zipfile.ZipFile, zipfile.ZipInfo] | str

    @property
    def size_bytes(self) -> int:
        if isinstance(self.location, str):
            raise UnreadableImageError(self.location)
        if isinstance(self.location, Path):
            return self.location.stat().st_size
        return self.location[1].file_size

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            if isinstance(self.location, str):
                raise UnreadableImageError(self.location)
            if isinstance(self.location, tuple):
                stream = self.location[0].open(self.location[1])
            elif stat.S_ISREG(self.location.stat().st_mode):
                stream = self.location.open("rb")
            else:
                raise UnreadableImageError("not a regular file")
            with stream:
                yield stream
        except OSError as error:
            raise UnreadableImageError(error.strerror or "the file cannot be read") from None
        except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError:
            raise UnreadableImageError("damaged, or protected by a password") from None

    def read(self, max_bytes: int | None = None) -> bytes:
        max_bytes = max_bytes or MAX_FILE_BYTES
        with self.open() as file:
            if (size := self.size_bytes) > max_bytes:
                raise UnreadableImageError(
                    f"larger than the limit of {max_bytes // 2**20} MB"
                    + SLIDE_CONVERSION_HINT * self.name.lower().endswith((".tif", ".tiff"))
                )
            return file.read(size)


def is_container(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def list_images(container: Path, extra_suffix: str = "/") -> list[ImageFile]:
    """List the image files at any depth of a directory or zip, sorted by relative path.

    Files whose names end with `extra_suffix` are listed too, although they are not images.
    """
    listing = _walk_tree(container, "", set()) if container.is_dir() else _list_members(container)
    image_files = (file for file in listing if is_image_name(file.name, extra_suffix))
    files = list(islice(image_files, MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise InputError(f"{container} contains more than the limit of {MAX_FILES:,} files.")
    return sorted(files, key=lambda file: file.name)


def is_image_name(name: str, extra_suffix: str = "/") -> bool:
    """Return whether `name` may be an image or a slide's file, or ends with `extra_suffix`."""
    path, is_included = PurePosixPath(name), name.lower().endswith((extra_suffix, "/slidedat.ini"))
    is_non_image = path.suffix.lower() in _NON_IMAGE_SUFFIXES and not is_included
    return not is_non_image and not any(map(_is_hidden, path.parts))


def clean_name(name: str) -> str:
    """Return the path `name` as valid NFC text with `/` separators, on any operating system."""
    text = name.encode(errors="replace").decode().replace("\\", "/")
    return unicodedata.normalize("NFC", text)


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name.casefold() in _SYSTEM_NAMES


def _walk_tree(directory: Path, prefix: str, ancestors: set[Path]) -> Iterator[ImageFile]:
    resolved = directory.resolve()
    if resolved in ancestors:  # A symbolic link to an ancestor would recurse forever.
        return
    with os.scandir(directory) as scan:
        entries = list(scan)
    for entry in entries:
        name = prefix + clean_name(entry.name)
        if not entry.is_dir():
            yield ImageFile(name, Path(entry.path))
        elif not _is_hidden(entry.name):
            yield from _walk_tree(Path(entry.path), name + "/", ancestors | {resolved})


def _list_members(path: Path) -> Iterator[ImageFile]:
    try:
        try:
            # macOS encodes member names as UTF-8 without setting the UTF-8 flag.
            archive = zipfile.ZipFile(path, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise InputError(f"{path} is not a zip file, or is damaged.") from None
    for member in archive.infolist():
        name = clean_name(member.filename)
        if not name.endswith("/"):
            yield ImageFile(name.removeprefix("./"), (archive, member))
