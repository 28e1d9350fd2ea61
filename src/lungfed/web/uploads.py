"""Stream uploads into the case store, extract zips, and enforce size and count limits."""

import mmap
import re
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge

from lungfed.data.files import ImageFile, clean_name, is_image_name, list_images
from lungfed.data.slides.files import gather_slides
from lungfed.errors import InputError, UnreadableImageError

MAX_IMAGES_PER_CASE = 1000
MAX_UPLOAD_BYTES = 10 * 2**30
MAX_UNPACKED_BYTES = 2 * 2**30  # Max growth of zips on extraction. Slides barely compress.
MAX_FILE_COUNT = 3 * MAX_IMAGES_PER_CASE  # Allows for the hidden files in a directory or a zip.


class UploadRequest(Request):
    _directory: Path | None = None
    _open_file: IO[bytes] | None = None
    _file_count = 0

    def receive_files(self, directory: Path) -> list[ImageFile]:
        """Save the uploads in `directory`. Return their images, named as by `lungfed predict`."""
        self._directory, self.max_content_length = directory, MAX_UPLOAD_BYTES
        try:
            parts = [part for part in self.files.getlist("files") if part.filename]
        except RequestEntityTooLarge:
            raise RequestEntityTooLarge(
                f"An upload holds at most {MAX_IMAGES_PER_CASE:,} images and "
                f"{MAX_UPLOAD_BYTES // 2**30} GB."
            ) from None
        finally:
            self._close_file()
        files = [
            ImageFile(clean_name(part.filename or ""), Path(part.stream.name)) for part in parts
        ]
        return unpack_uploads([file for file in files if is_image_name(file.name)], directory)

    def _get_file_stream(self, *args: Any, **kwargs: Any) -> IO[bytes]:
        """Override Werkzeug's default, which keeps each file open or in memory until the end."""
        if self._directory is None:
            return super()._get_file_stream(*args, **kwargs)
        self._close_file()
        self._file_count += 1
        self._open_file = (self._directory / str(self._file_count)).open("xb+")
        return self._open_file

    def _close_file(self) -> None:
        if self._open_file:
            self._open_file.close()


def unpack_uploads(files: list[ImageFile], directory: Path) -> list[ImageFile]:
    """Replace each zip in `files` by its extracted images, or by one entry if it is corrupt."""
    images: list[ImageFile] = []
    unpacked_bytes = 0
    for file in files:
        if not (file.name.lower().endswith(".zip") and isinstance(file.location, Path)):
            images.append(file)
            continue
        _check_zip_entry_count(file.name, file.location)
        try:
            members = list_images(file.location)
        except InputError:
            images.append(replace(file, location="a damaged zip"))
            continue
        check_image_count(len(images) + len(members))
        unpacked_bytes += sum(member.size_bytes for member in members) - file.size_bytes
        if unpacked_bytes > MAX_UNPACKED_BYTES:
            raise RequestEntityTooLarge(
                f"{file.name} grows by more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB."
            )
        prefix = f"{file.name}/" if len(files) > 1 else ""
        for index, member in enumerate(members):
            path = file.location.with_name(f"{file.location.name}-{index}")
            images.append(ImageFile(prefix + member.name, _extract_member(member, path)))
    if not (images := gather_slides(images, directory)):
        raise InputError("No images were sent. Choose images, slides, a folder or a zip.")
    check_image_count(len(images))
    return images


def check_image_count(image_count: int) -> None:
    if image_count > MAX_IMAGES_PER_CASE:
        raise RequestEntityTooLarge(f"A case holds at most {MAX_IMAGES_PER_CASE:,} images.")


def _extract_member(member: ImageFile, path: Path) -> Path | str:
    try:
        with member.open() as source, path.open("wb") as destination:
            shutil.copyfileobj(source, destination)
    except UnreadableImageError as error:
        return str(error)
    return path


def _check_zip_entry_count(name: str, path: Path) -> None:
    """Count entries by their signature, since `zipfile` would first load them all into memory."""
    if path.stat().st_size:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
            entry_count = sum(
                1 for _ in islice(re.finditer(b"PK\x01\x02", view), MAX_FILE_COUNT + 1)
            )
        if entry_count > MAX_FILE_COUNT:
            raise RequestEntityTooLarge(
                f"{name} has too many entries. A case holds at most {MAX_IMAGES_PER_CASE:,} images."
            )
