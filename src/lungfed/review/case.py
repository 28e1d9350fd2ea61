"""A case: its images, their results, and its review history."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from lungfed.errors import InputError
from lungfed.models.base import Model
from lungfed.review.aggregation import (
    PRIORITIES,
    Priority,
    Verdict,
    aggregate_case_results,
    get_result_priority,
)
from lungfed.review.explanations import describe_organ_mismatch
from lungfed.review.results import Result
from lungfed.review.severity import PatientResult
from lungfed.study import Label, Organ, Record, Tiling

Action = Literal["agree", "override", "defer", "reopen", "add", "grade", "examine"]
State = Literal["open", "deferred", "signed"]

_NEXT_STATE: dict[Action, State] = {"agree": "signed", "override": "signed", "defer": "deferred"}
_PRIORITY_BY_NATURE: dict[str, Priority] = {"malignant": "suspicious", "benign": "benign"}


@dataclass(frozen=True)
class CaseImage:
    result: Result
    digest: bytes | None  # None when unreadable.
    thumbnail: bytes | None = None  # A JPEG without metadata.
    heat_map: bytes | None = None  # A PNG overlay, to be scaled to the thumbnail.
    files: Mapping[str, bytes] = field(default_factory=dict)  # A slide's output files, by name.
    job: Tiling | None = None  # Set for a slide whose examination is pending.


class ModelTag(Record):
    """The model metadata needed to display a case after the model is removed."""

    name: str
    sha256: str
    description: str
    labels: tuple[Label, ...]

    @classmethod
    def from_model(cls, model: Model) -> ModelTag:
        description = model.provenance.description
        return cls(
            name=model.name, sha256=model.sha256, description=description, labels=model.labels
        )

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)


class Grading(Record):
    """A severity assessment, with the form fields that it was computed from."""

    model: ModelTag
    fields: dict[str, str]
    result: PatientResult


class CaseEvent(Record):
    action: Action
    at: datetime
    reviewer: str = ""
    note: str = ""
    conclusion: str | None = None  # An override's class; None for a finding in no class.
    corrections: dict[int, str] = {}  # noqa: RUF012  # An override's classes, by image index.
    grading: Grading | None = None


@dataclass(frozen=True)
class Case:
    title: str
    created: datetime
    organ: Organ | None
    model: ModelTag
    images: tuple[CaseImage, ...] = ()
    history: tuple[CaseEvent, ...] = ()

    @cached_property
    def verdict(self) -> Verdict:
        return aggregate_case_results([image.result for image in self.images], self.model.labels)

    @property
    def state(self) -> State:
        return _NEXT_STATE.get(self.history[-1].action, "open") if self.history else "open"

    @property
    def review(self) -> CaseEvent | None:
        """The current review decision, or None. Any later event supersedes a decision."""
        return None if self.state == "open" else self.history[-1]

    @property
    def grading(self) -> Grading | None:
        """The most recent severity assessment."""
        return next((event.grading for event in reversed(self.history) if event.grading), None)

    @property
    def priority(self) -> Priority:
        """The verdict's priority, unless a reviewer has overridden it."""
        if self.review is None or self.review.action != "override":
            return self.verdict.priority
        natures = {label.name: label.nature for label in self.model.labels}
        return _PRIORITY_BY_NATURE.get(natures.get(self.review.conclusion or "", ""), "review")

    def append_images(self, new_images: Iterable[CaseImage]) -> Case:
        """Return a copy with `new_images` appended, and `duplicate_of` set on duplicates."""
        images = list(self.images)
        first_names = {image.digest: image.result.name for image in reversed(images)}
        for image in new_images:
            if image.digest and image.digest in first_names:
                result = image.result.model_copy(update={"duplicate_of": first_names[image.digest]})
                image = replace(image, result=result)
            first_names.setdefault(image.digest, image.result.name)
            images.append(image)
        return replace(self, images=tuple(images))

    @property
    def organ_mismatch(self) -> str | None:
        results = [image.result for image in self.images]
        return describe_organ_mismatch(self.organ, results, self.model.labels)

    def sort_by_urgency(self) -> list[tuple[int, CaseImage, Priority]]:
        """Return (index, image, priority) for each image, with the suspicious images first."""
        labels = self.model.labels
        entries = [
            (index, image, get_result_priority(image.result, labels))
            for index, image in enumerate(self.images)
        ]
        return sorted(entries, key=lambda entry: PRIORITIES.index(entry[2]))

    def validate_event(self, event: CaseEvent) -> None:
        """Raise InputError if the decision in `event` is incomplete or invalid for this case."""
        readable = {index for index, image in enumerate(self.images) if image.digest}
        if self.verdict.pending and event.action in ("agree", "override"):
            raise InputError("A slide is still being examined. Wait for it, or defer.")
        if not event.reviewer:
            raise InputError("Enter your name.")
        if not {event.conclusion, *event.corrections.values()} <= {None, *self.model.class_names}:
            raise InputError("That is not one of this model's classes.")
        if not set(event.corrections) <= readable:
            raise InputError("A correction names an image that this case cannot show.")
        if event.action != "override" and (event.corrections or event.conclusion):
            raise InputError("You changed a class. Choose Override, or undo the change.")
        if event.action == "override" and not (event.conclusion or event.note):
            raise InputError("Choose your conclusion, or state it in the note.")

    def list_reviewed_labels(self) -> dict[int, tuple[str, str]]:
        """Return reviewer-confirmed training labels as {image index: (class, origin)}.

        The origin is "agreed" or "corrected". A conclusion about several images labels none of
        them. Slides are excluded, because a slide's class does not apply to all its tissue.
        """
        if self.review is None or self.review.action == "defer":
            return {}
        distinct = {
            index: image.result
            for index, image in enumerate(self.images)
            if image.digest and not image.result.duplicate_of and not image.result.slide
        }
        if self.review.action == "agree":
            return {
                index: (result.label, "agreed")
                for index, result in distinct.items()
                if result.label and result.status == "ok"
            }
        labels = dict(self.review.corrections)
        readable_count = self.verdict.images - sum(not image.digest for image in self.images)
        if len(distinct) == readable_count == 1 and self.review.conclusion:
            labels = dict.fromkeys(distinct, self.review.conclusion) | labels
        return {index: (label, "corrected") for index, label in labels.items() if index in distinct}
