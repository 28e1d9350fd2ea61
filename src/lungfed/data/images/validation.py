"""Validating a set of training images, and selecting the usable ones."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from lungfed.data.manifest import ImageExample
from lungfed.data.validation import SAME_SPLIT_MESSAGE, Problem, make_warnings
from lungfed.errors import InputError
from lungfed.study import MAX_LABELS, Label, guess_nature, normalise_name

MIN_RELIABLE_GROUP_COUNT = 30


@dataclass(frozen=True, slots=True)
class ImageInspection:
    digest: bytes | None  # None when the file cannot be read.
    fault: str | None


def audit_images(
    examples: Sequence[ImageExample], inspections: Sequence[ImageInspection]
) -> tuple[dict[int, bytes], list[Problem]]:
    """Return the digest of each usable image by its index in `examples`, and the warnings."""
    usable, unreadable, low_quality = {}, [], []
    copies = defaultdict(list)
    for index, (example, inspection) in enumerate(zip(examples, inspections, strict=True)):
        if inspection.digest is None:
            unreadable.append(f"{example.file.name}: {inspection.fault}")
        elif inspection.fault:
            low_quality.append(f"{example.file.name}: {inspection.fault}")
        else:
            usable[index] = inspection.digest
            copies[inspection.digest].append(example)
    repeated: list[str] = []
    conflicting: list[str] = []
    for duplicates in copies.values():
        if len({example.label for example in duplicates}) > 1:
            conflicting.append(" = ".join(f"{e.file.name} ({e.label})" for e in duplicates))
        elif len(duplicates) > 1:
            repeated.append(" = ".join(example.file.name for example in duplicates))
    return usable, [
        *make_warnings("Unreadable files are left out", unreadable),
        *make_warnings("Images that cannot be assessed are left out", low_quality),
        *make_warnings("Duplicate images carry different labels; correct them", conflicting),
        *make_warnings(f"Duplicate images {SAME_SPLIT_MESSAGE}", repeated),
    ]


def find_class_errors(examples: Sequence[ImageExample]) -> list[Problem]:
    names = sorted({example.label for example in examples})
    if len(names) > MAX_LABELS:
        message = (
            f"There are {len(names):,} classes; the limit is {MAX_LABELS}. An image's class is the "
            "directory that contains it. If those are patients, list the images in a manifest."
        )
        return [Problem("error", message)]
    if len(names) < 2:
        found = f"only {names[0]}" if names else "none"
        message = f"Training needs usable images of at least two classes, but there is {found}."
        return [Problem("error", message)]
    return []


def find_class_warnings(
    examples: Sequence[ImageExample], groups: Sequence[int], labels: Sequence[Label]
) -> list[Problem]:
    counts = Counter(name for name, _ in set(zip((e.label for e in examples), groups, strict=True)))
    small = [f"{name}: {n}" for name, n in sorted(counts.items()) if n < MIN_RELIABLE_GROUP_COUNT]
    return [
        *make_warnings(
            f"Classes with under {MIN_RELIABLE_GROUP_COUNT} patients or distinct images give "
            "rough scores",
            small,
        ),
        *make_warnings(
            "Classes that are not named by --malignant or --benign will always need review",
            [label.name for label in labels if label.nature == "unknown"],
        ),
    ]


def make_labels(
    examples: Sequence[ImageExample], malignant: Collection[str] = (), benign: Collection[str] = ()
) -> tuple[Label, ...]:
    names = {normalise_name(name): name for name in {example.label for example in examples}}
    natures = {key: guess_nature(name) for key, name in names.items()}
    for name in (*malignant, *benign):
        if normalise_name(name) not in names:
            classes = ", ".join(sorted(names.values()))
            raise InputError(f"'{name}' is not one of the classes: {classes}.")
    if set(map(normalise_name, malignant)) & set(map(normalise_name, benign)):
        raise InputError("A class cannot be both --malignant and --benign.")
    natures.update({normalise_name(name): "malignant" for name in malignant})
    natures.update({normalise_name(name): "benign" for name in benign})
    return tuple(Label(name=names[key], nature=natures[key]) for key in sorted(names))
