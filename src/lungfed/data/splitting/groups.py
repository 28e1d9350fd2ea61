"""Grouping examples by a groups file, by patient, and by identical content."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lungfed.arrays import Array
from lungfed.data.files import clean_name
from lungfed.data.manifest import ImageManifest
from lungfed.data.tables.reader import read_table
from lungfed.data.validation import Problem
from lungfed.errors import InputError
from lungfed.storage import StrPath

FILE_COLUMNS = ("file", "image", "filename")
GROUP_COLUMNS = ("group", "patient_id")


def apply_groups_file(manifest: ImageManifest, file: StrPath | None) -> ImageManifest:
    """Add to each example of `manifest` its group from the table `file`.

    A row matches an image if either one's path is a suffix of the other's, in whole components.
    """
    if file is None:
        return manifest
    path = Path(file)
    try:
        table = read_table(path, *FILE_COLUMNS)
        rows = zip(
            table.require_column(*FILE_COLUMNS), table.require_column(*GROUP_COLUMNS), strict=True
        )
    except InputError as error:
        return ImageManifest(manifest.examples, [*manifest.problems, Problem("error", str(error))])
    by_path: dict[str, set[str]] = {}
    by_suffix: dict[str, set[str]] = {}
    for name, group in rows:
        if name and group:
            suffixes = _list_path_suffixes(name)
            by_path.setdefault(suffixes[0], set()).add(f"group {group.casefold()}")
            for suffix in suffixes:
                by_suffix.setdefault(suffix, set()).add(f"group {group.casefold()}")

    examples, ambiguous, has_match = [], [], False
    for example in manifest.examples:
        suffixes = _list_path_suffixes(example.file.name)
        groups = by_path.get(suffixes[0]) or by_suffix.get(suffixes[0])
        groups = groups or next((by_path[s] for s in suffixes if s in by_path), set())
        has_match |= bool(groups)
        if len(groups) > 1:
            ambiguous.append(example.file.name)
        examples.append(replace(example, groups=(*example.groups, *groups)))

    problems = list(manifest.problems)
    if examples and not has_match:
        problems.append(Problem("error", f"{path} names none of the images."))
    if ambiguous:
        message = f"{path} puts a file in several groups. Add its directory, as in lung_n/1.jpg."
        problems.append(Problem("error", message, tuple(ambiguous)))
    return ImageManifest(examples, problems)


def find_connected_groups(keys: Sequence[Iterable[Hashable]], digests: Sequence[bytes]) -> Array:
    """Return each example's group index: its connected component by shared `keys` and `digests`.

    Groups are numbered in order of their smallest digest, so that no split depends on file names
    or file order.
    """
    # A union-find, since importing SciPy's `connected_components` would add a third to `check`.
    count = len(keys)
    parents = list(range(count))

    def find_root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    first_indices: dict[Hashable, int] = {}
    for index in range(count):
        for key in (*keys[index], digests[index]):
            parents[find_root(index)] = find_root(first_indices.setdefault(key, index))
    components = list(map(find_root, range(count)))
    group_indices: dict[int, int] = {}
    for index in sorted(range(count), key=digests.__getitem__):
        group_indices.setdefault(components[index], len(group_indices))
    return np.array([group_indices[component] for component in components], np.int64)


def _list_path_suffixes(name: str) -> list[str]:
    parts = [part for part in clean_name(name).casefold().split("/") if part not in ("", ".")]
    return ["/".join(parts[start:]) for start in range(len(parts))] or [""]
