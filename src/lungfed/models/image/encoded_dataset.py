"""The usable images of a dataset, encoded and grouped, before any split."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lungfed.arrays import Array
from lungfed.data.images.augmentation import VIEWS
from lungfed.data.images.near_duplicates import find_near_duplicates
from lungfed.data.images.validation import (
    ImageInspection,
    audit_images,
    find_class_errors,
    find_class_warnings,
)
from lungfed.data.manifest import ImageExample
from lungfed.data.splitting.plan import find_groups
from lungfed.data.validation import Problem, raise_errors
from lungfed.models.image.extraction import Unreadable
from lungfed.models.image.feature_cache import FeatureCache
from lungfed.progress import Progress
from lungfed.study import Label


@dataclass(frozen=True)
class EncodedDataset:
    examples: list[ImageExample]
    indices: list[int]  # Indices of `examples` in the input of `encode_examples`.
    digests: list[bytes]
    labels: Sequence[Label]
    cache: FeatureCache
    entries: Array  # Each example's entry in `cache`.
    order: Array  # Example indices sorted by digest, so that no result depends on file names.
    digest: str  # A hash of the pixels of all examples.
    groups: Array
    problems: list[Problem]


def estimate_window_count(image_count: int) -> int:
    """Return the approximate number of windows that training encodes for `image_count` images."""
    return image_count * (1 + len(VIEWS))


def encode_examples(
    candidates: Sequence[ImageExample],
    labels: Sequence[Label],
    cache: FeatureCache,
    progress: Progress,
    is_whole_study: bool = True,
) -> EncodedDataset:
    """Encode `candidates`, drop the unusable ones, and group the rest.

    Class checks run only if `is_whole_study`, because one site's images may all have one class.
    """
    all_entries = cache.add_files([example.file for example in candidates], progress)
    usable, problems = audit_images(
        candidates, [_inspect_entry(cache, entry) for entry in all_entries]
    )
    examples = [candidates[index] for index in usable]
    entries = np.array([all_entries[index] for index in usable], int)
    digests = list(usable.values())
    raise_errors([*(find_class_errors(examples) if is_whole_study else []), *problems])

    order, similar_pairs = sorted(range(len(digests)), key=digests.__getitem__), []
    if not all(example.groups for example in examples):
        pairs = find_near_duplicates(
            len(order), lambda i: cache.read_features(int(entries[order[i]])), progress
        )
        similar_pairs = [(order[first], order[second]) for first, second in pairs]
    groups = find_groups(examples, digests, similar_pairs)
    digest = hashlib.sha256(b"".join(sorted(digests))).hexdigest()
    problems += find_class_warnings(examples, groups.tolist(), labels) if is_whole_study else []
    return EncodedDataset(
        examples,
        list(usable),
        digests,
        labels,
        cache,
        entries,
        np.array(order),
        digest,
        groups,
        problems,
    )


def _inspect_entry(cache: FeatureCache, entry: int | Unreadable) -> ImageInspection:
    if isinstance(entry, Unreadable):
        return ImageInspection(None, entry.reason)
    image = cache.read_features(entry)
    return ImageInspection(image.digest, image.quality_issue)
