"""Classes with so few patients that their names or statistics could identify a patient."""

from collections import defaultdict
from collections.abc import Sequence

from lungfed.data.manifest import Example
from lungfed.data.validation import Problem, make_warnings
from lungfed.study import MIN_STORED_PATIENTS


def find_rare_classes(examples: Sequence[Example]) -> tuple[set[str], list[Problem]]:
    """Return the labels of the classes to exclude, and the resulting warning or error.

    An example with no patient ID counts as a separate patient.
    """
    patients: dict[str, set[object]] = defaultdict(set)
    for index, example in enumerate(examples):
        patients[example.label].add(example.groups[0] if example.groups else index)
    rare = {label for label, keys in patients.items() if len(keys) < MIN_STORED_PATIENTS}
    if len(patients) - len(rare) < 2 <= len(patients):
        message = f"Training needs two classes with at least {MIN_STORED_PATIENTS} patients each."
        counts = tuple(f"{label}: {len(patients[label])}" for label in sorted(patients))
        return set(), [Problem("error", message, counts)]
    message = (
        f"Examples of classes with under {MIN_STORED_PATIENTS} patients are left out, since a "
        "model would name those classes. Merge them into others to keep them"
    )
    details = [f"{example.name}: {example.label}" for example in examples if example.label in rare]
    return rare, make_warnings(message, details)
