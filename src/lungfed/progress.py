"""The interface through which long operations report progress to any front end."""

from collections.abc import Iterable
from typing import Protocol


class Progress(Protocol):
    def __call__[T](self, items: Iterable[T], task: str, total: int) -> Iterable[T]:
        """Yield `items` unchanged, and report how many of `total` are done, labelled `task`."""


def ignore_progress[T](items: Iterable[T], task: str, total: int) -> Iterable[T]:
    return items
