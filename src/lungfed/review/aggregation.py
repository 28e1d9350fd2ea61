"""Aggregation of a case's results into a verdict.

Consensus, consistency, mean confidence and the lung findings flag follow the detection paper,
section IV.D, over the images that have a label. Priority differs from the paper: it depends on
malignancy instead of the majority vote, because one carcinoma among nine benign images is still a
carcinoma.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from pydantic import Field

from lungfed.review.results import Result
from lungfed.study import Label, Record

Priority = Literal["suspicious", "review", "benign"]
PRIORITIES: tuple[Priority, ...] = ("suspicious", "review", "benign")


class Verdict(Record):
    priority: Priority
    consensus: str | None
    tied: list[str]  # All classes with the most votes, if there are several.
    consistency: float | None  # A percentage, as in the paper.
    mean_confidence: float | None
    distribution: dict[str, int]
    lung_findings: bool
    images: int  # Duplicate images count once, in this and all other fields.
    suspicious: int
    not_assessed: int
    pending: int = Field(default=0, exclude_if=lambda count: not count)  # Part of `not_assessed`.

    @property
    def headline(self) -> str:
        images = f"{self.images:,} image" + "s" * (self.images != 1)
        if self.pending:
            suffix = " Signs of malignancy are already found." * bool(self.suspicious)
            return f"{self.pending} of {images} still to be examined.{suffix}"
        if self.priority == "suspicious":
            suffix = f" {self.not_assessed} could not be assessed." if self.not_assessed else ""
            return f"Signs of malignancy in {self.suspicious} of {images}.{suffix}"
        if self.priority == "benign":
            return f"No sign of malignancy in {images}."
        if self.not_assessed:
            return f"{self.not_assessed} of {images} could not be assessed."
        return "The model cannot call every image benign."


def get_result_priority(result: Result, labels: Sequence[Label]) -> Priority:
    if result.label is None or result.probabilities is None:
        return "review"
    natures = {label.name: label.nature for label in labels}
    malignancy = sum(p for name, p in result.probabilities.items() if natures[name] == "malignant")
    if natures[result.label] == "malignant" or malignancy >= 0.5:
        return "suspicious"
    return "benign" if result.status == "ok" and natures[result.label] == "benign" else "review"


def aggregate_case_results(results: Sequence[Result], labels: Sequence[Label]) -> Verdict:
    distinct = [result for result in results if result.duplicate_of is None]
    priorities = Counter(get_result_priority(result, labels) for result in distinct)
    votes = Counter(result.label for result in distinct if result.label)
    max_votes = max(votes.values(), default=None)
    leaders = [label for label in labels if votes[label.name] == max_votes]
    leaders.sort(key=lambda label: label.nature != "malignant")
    confidences = (result.confidence for result in distinct if result.confidence)
    fallback: Priority = "benign" if set(priorities) == {"benign"} else "review"
    return Verdict(
        priority="suspicious" if priorities["suspicious"] else fallback,
        consensus=leaders[0].name if leaders else None,
        tied=[label.name for label in leaders] if len(leaders) > 1 else [],
        consistency=100 * max_votes / votes.total() if max_votes else None,
        mean_confidence=fmean(confidences) if max_votes else None,
        distribution={label.name: votes[label.name] for label in labels if votes[label.name]},
        lung_findings=any(label.organ == "lung" and votes[label.name] for label in labels),
        images=len(distinct),
        suspicious=priorities["suspicious"],
        not_assessed=len(distinct) - votes.total(),
        pending=sum(result.status == "pending" for result in distinct),
    )
