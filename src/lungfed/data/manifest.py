"""Reading image examples from class directories, a zip of them, or a manifest table."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Literal, Protocol

from lungfed.data.files import (
    ANNOTATIONS_SUFFIX,
    TABLE_SUFFIXES,
    ImageFile,
    clean_name,
    is_container,
    is_image_name,
    list_images,
)
from lungfed.data.slides.files import gather_slides, is_slide
from lungfed.data.slides.tiling import ImageSource
from lungfed.data.tables.reader import read_table
from lungfed.data.tables.schema import ID_COLUMNS
from lungfed.data.validation import Problem, make_warnings
from lungfed.errors import InputError
from lungfed.study import LC25000_TITLES, normalise_name

SplitName = Literal["train", "validation", "test"]
SPLIT_NAMES: tuple[SplitName, ...] = ("train", "validation", "test")
TARGET_COLUMNS = ("severity", "Lung_Cancer_Severity", "label")
SLIDE_COLUMNS = ("slide", "slide_path")
FILE_COLUMNS = ("image", *SLIDE_COLUMNS)
ANNOTATION_COLUMNS = ("outlines", "outline", "annotations", "annotation", "geojson")

_SPLIT_PATTERNS: dict[SplitName, re.Pattern[str]] = {
    "train": re.compile(r"train(ing)?(_?(and_)?val(idation)?)?(_(set|data))?"),
    "validation": re.compile(r"val(id(ation)?)?(_(set|data))?"),
    "test": re.compile(r"test(ing)?(_(set|data))?"),
}


class Example(Protocol):
    """The interface of an image or a table row that splitting and partitioning use."""

    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def groups(self) -> tuple[str, ...]: ...
    @property
    def site(self) -> str | None: ...
    @property
    def split(self) -> SplitName | None: ...
    @property
    def privacy_unit(self) -> str:
        """The kind of ID in `groups[0]`: `patient` or `group`."""

    @property
    def is_grouped_by_similarity(self) -> bool:
        """Whether an example with no `groups` joins its near-duplicates, not only exact copies."""


@dataclass(frozen=True, slots=True)
class ImageExample:
    is_grouped_by_similarity = True

    file: ImageSource
    label: str  # May be empty for a slide with `annotations`.
    groups: tuple[str, ...] = ()  # Its patient ID and its group from a groups file, if any.
    site: str | None = None
    split: SplitName | None = None  # The split that the user assigned, if any.
    annotations: ImageFile | None = None

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def privacy_unit(self) -> str:
        return "group" if self.groups[0].startswith("group ") else "patient"


@dataclass(frozen=True)
class ImageManifest:
    examples: list[ImageExample]
    problems: list[Problem]
    tile_microns: float | None = None  # The side length of the images, if known.


def read_manifest(data: Path, target: str | None = None) -> ImageManifest:
    _require_exists(data)
    if is_container(data):
        manifest = _read_class_directories(data)
    elif data.suffix.lower() in TABLE_SUFFIXES:
        manifest = _read_manifest_table(data, target)
    else:
        raise InputError(f"{data} is not a directory, a zip, or a CSV, TSV or xlsx table.")
    if not manifest.examples and not manifest.problems:
        raise InputError(f"{data} contains no images.")
    return unify_manifest_spellings(manifest)


def unify_manifest_spellings(manifest: ImageManifest) -> ImageManifest:
    labels = map_common_spellings(example.label for example in manifest.examples)
    sites = map_common_spellings(example.site for example in manifest.examples if example.site)
    examples = [
        replace(example, label=labels[example.label], site=sites.get(example.site or ""))
        for example in manifest.examples
    ]
    return replace(manifest, examples=examples)


def gather_images(inputs: Sequence[Path]) -> list[ImageFile]:
    """List the images in `inputs`, which are files, directories, zips or manifests.

    Each image is named by its path relative to the inputs' common ancestor directory.
    """
    paths = [Path(os.path.abspath(_require_exists(path))) for path in inputs]  # noqa: PTH100
    parents = [(path if is_container(path) else path.parent).parts for path in paths]
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*parents, strict=False))))
    files = []
    for path in paths:
        name = clean_name("/".join(path.parts[depth:]))
        try:
            files += _list_input_images(path, name, is_only_input=len(paths) == 1)
        except InputError as error:
            if len(paths) == 1:
                raise
            files.append(ImageFile(name, str(error).replace(str(path), "it").rstrip(".")))
    if not files:
        raise InputError(f"No images were found in {', '.join(map(str, inputs)) or 'the input'}.")
    return gather_slides(files)


def _list_input_images(path: Path, name: str, is_only_input: bool) -> list[ImageFile]:
    if is_container(path):
        return [replace(f, name=str(PurePosixPath(name, f.name))) for f in list_images(path)]
    if path.suffix.lower() in TABLE_SUFFIXES:
        images = read_table(path, *FILE_COLUMNS).require_column(*FILE_COLUMNS)
        return [resolve_image_file(path, image) for image in images if image]
    # Filter multiple inputs by name, because a shell's `*` also matches system files.
    return [ImageFile(name, path)] if is_only_input or is_image_name(path.name) else []


def _require_exists(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    return path


def _read_class_directories(container: Path) -> ImageManifest:
    """Read the examples of a directory or zip that has one subdirectory per class.

    An image's class is its nearest ancestor directory that is not named like a split. A slide's
    annotations are in the same directory, in a GeoJSON file named after the slide.
    """
    examples, unlabelled, files = [], [], list_images(container, ANNOTATIONS_SUFFIX)
    geojson = {f.name[: -len(ANNOTATIONS_SUFFIX)]: f for f in files if not is_image_name(f.name)}
    for file in gather_slides([file for file in files if is_image_name(file.name)]):
        directory_splits = {
            name: parse_split_name(name) for name in reversed(PurePosixPath(file.name).parts[:-1])
        }
        label = next((name for name, split in directory_splits.items() if split is None), None)
        annotations = geojson.get(file.name) or geojson.get(file.name.rpartition(".")[0])
        annotations = annotations if annotations and is_slide(file) else None
        if label is None and annotations is None:
            unlabelled.append(file)
        else:
            split = next(filter(None, directory_splits.values()), None)
            examples.append(ImageExample(file, label or "", split=split, annotations=annotations))
    if not examples:  # `container` is itself a class directory.
        resolved = container.resolve()
        label = clean_name(resolved.name if resolved.is_dir() else resolved.stem)
        return ImageManifest([ImageExample(file, label) for file in unlabelled], [])
    names = [file.name for file in unlabelled]
    problems = make_warnings("Files outside any class directory are left out", names)
    return ImageManifest(examples, problems + _find_empty_classes(container, files))


def _find_empty_classes(container: Path, files: Sequence[ImageFile]) -> list[Problem]:
    """Warn of sibling directories that contain no images, which a failed copy can leave."""
    if not container.is_dir():
        return []
    populated = {
        parent
        for name in {f.name.rpartition("/")[0] for f in files}
        for parent in (PurePosixPath(name), *PurePosixPath(name).parents)
    }
    siblings = (
        parent / clean_name(path.name)
        for parent in {directory.parent for directory in populated}
        for path in (container / parent).glob("*/")
    )
    empty = sorted(str(p) for p in siblings if p not in populated and is_image_name(str(p)))
    return make_warnings("Directories with no images are not used as classes", empty)


def _read_manifest_table(path: Path, target: str | None) -> ImageManifest:
    table = read_table(path, *FILE_COLUMNS)
    blanks: list[str | None] = [None] * len(table.rows)
    targets = (target,) if target else TARGET_COLUMNS
    geojson_paths = table.find_column(*ANNOTATION_COLUMNS)
    if geojson_paths and not target:
        labels = table.find_column(*targets) or blanks
    else:
        labels = table.require_column(*targets, advice=" Name the column of classes with --target.")
    optional = [table.find_column(*names) or blanks for names in (ID_COLUMNS, ["site"], ["split"])]
    columns = table.require_column(*FILE_COLUMNS), labels, geojson_paths or blanks, *optional
    examples, incomplete_rows = [], []
    for row_number, image, label, geojson_path, patient, site, split in zip(
        table.row_numbers, *columns, strict=True
    ):
        if image and (label or geojson_path):
            groups = (f"patient {patient.casefold()}",) if patient else ()
            file = resolve_image_file(path, image)
            annotations = resolve_image_file(path, geojson_path) if geojson_path else None
            split_name = parse_split_name(split)
            examples.append(ImageExample(file, label or "", groups, site, split_name, annotations))
        else:
            incomplete_rows.append(f"row {row_number}")
    problems = make_warnings("Rows with no image or no class are left out", incomplete_rows)
    return ImageManifest(examples, problems + find_split_errors(table.row_numbers, optional[2]))


def find_split_errors(row_numbers: Iterable[int], splits: Sequence[str | None]) -> list[Problem]:
    unknown = {split for split in set(splits) if split and not parse_split_name(split)}
    rows = tuple(f"row {n}: {s}" for n, s in zip(row_numbers, splits, strict=True) if s in unknown)
    message = "The `split` column must contain train, validation or test."
    return [Problem("error", message, rows)] if rows else []


def resolve_image_file(manifest: Path, image: str) -> ImageFile:
    return ImageFile(clean_name(image), manifest.parent / image.replace("\\", "/"))


def parse_split_name(name: str | None) -> SplitName | None:
    key = normalise_name(name or "")
    return next((split for split, regex in _SPLIT_PATTERNS.items() if regex.fullmatch(key)), None)


def map_common_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each spelling in `names` to the most frequent spelling of the same normalised name."""
    counts = Counter(names)
    variants = defaultdict(list)
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        variants[normalise_name(name)].append(name)
    return {
        name: key if key in LC25000_TITLES else spellings[0].strip()
        for key, spellings in variants.items()
        for name in spellings
    }
