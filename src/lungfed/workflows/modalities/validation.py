"""The report of `lungfed check`, and the checks that all modalities share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lungfed.arrays import Array
from lungfed.data.images.validation import ImageInspection, audit_images
from lungfed.data.manifest import Example, ImageExample
from lungfed.data.splitting.plan import make_split_plan
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.tables.schema import Schema
from lungfed.data.validation import Problem, has_errors
from lungfed.errors import InputError
from lungfed.models.image.extraction import Unreadable, try_read_windows
from lungfed.progress import Progress
from lungfed.study import Label
from lungfed.threads import map_in_threads

_WINDOW_PX = 224


@dataclass(frozen=True)
class ValidationReport:
    modality: str
    files: int  # The number of images or rows found, usable or not.
    labels: tuple[Label, ...]
    usable: dict[str, int]  # The number of usable examples, by class.
    declared_groups: int
    sites: int
    problems: list[Problem]
    schema: Schema | None = None  # Set only for a clinical table.

    @property
    def ok(self) -> bool:
        return not has_errors(self.problems)


def audit_image_files(
    examples: Sequence[ImageExample], progress: Progress
) -> tuple[dict[int, bytes], list[Problem]]:
    """Return the digest of each usable image by its index in `examples`, and the problems."""
    inspections = map_in_threads(_inspect_image, examples)
    return audit_images(examples, list(progress(inspections, "Reading images", len(examples))))


def build_validation_report(
    modality: str,
    example_count: int,
    examples: Sequence[Example],
    labels: tuple[Label, ...],
    groups: Array,
    problems: list[Problem],
    can_split: bool = True,
) -> ValidationReport:
    """Build a report from `problems` and those of assigning sites and, if `can_split`, splitting.

    `examples` are the usable ones among the `example_count` found, and `groups` are their groups.
    """
    try:
        sites = arrange_sites(examples)
        problems += sites.problems
        if can_split:
            problems += make_split_plan(examples, labels, groups, sites).problems
    except InputError as error:
        problems.append(Problem("error", str(error)))
    counts = Counter(example.label for example in examples)
    return ValidationReport(
        modality=modality,
        files=example_count,
        labels=labels,
        usable={label.name: counts[label.name] for label in labels},
        declared_groups=len(
            {group for group, example in zip(groups, examples, strict=True) if example.groups}
        ),
        sites=len({example.site for example in examples if example.site}),
        problems=sorted(problems, key=lambda problem: problem.severity),
    )


def _inspect_image(example: ImageExample) -> ImageInspection:
    image = try_read_windows(example.file, _WINDOW_PX)
    if isinstance(image, Unreadable):
        return ImageInspection(None, image.reason)
    return ImageInspection(image.digest, image.quality_issue)
