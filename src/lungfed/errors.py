"""Errors whose message is written for the user."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class LungfedError(Exception):
    """A failure with a message for the user. The CLI exits with status 1."""


class InputError(LungfedError):
    """An error in the user's files or options. The CLI exits with status 2."""


class UnreadableImageError(InputError):
    """An image cannot be decoded. Batch operations report the image and continue."""


class ModelFileError(InputError):
    """A model file is missing, is corrupt, or has a newer format version."""


class MissingExtraError(InputError):
    """The operation needs an optional dependency that is not installed."""


class OutOfRangeError(LungfedError):
    """A value is not finite, or exceeds its declared bound."""


class ProtocolError(LungfedError):
    """A message is malformed, or a request violates the secure aggregation protocol."""


class SitesMissingError(LungfedError):
    """A sum cannot finish because required sites are absent."""


def list_validation_errors(
    error: ValidationError, format_location: Callable[[tuple[int | str, ...]], str]
) -> list[str]:
    """Return one message per invalid value in `error`, labelled by `format_location`."""
    return [
        f"{format_location(entry['loc'])}: {entry['msg'].removeprefix('Value error, ')}."
        for entry in error.errors()
    ]
