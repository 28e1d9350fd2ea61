"""A split in which no patient affects another's assignment, as differential privacy requires.

With stratification, or with grouping by similarity or duplicates, one patient could change the
split of others. Here a patient's split and site depend only on their own ID and examples.
"""

import hmac
from collections.abc import Sequence

import numpy as np

from lungfed.arrays import Array
from lungfed.data.manifest import Example
from lungfed.data.splitting.split import HELD_OUT_FRACTION, TEST, TRAIN, UNASSIGNED, VALIDATION
from lungfed.data.validation import Problem
from lungfed.errors import InputError


def require_patients(examples: Sequence[Example]) -> None:
    if ungrouped := tuple(example.name for example in examples if not example.groups):
        message = (
            "--epsilon protects each patient, and so every example needs a declared patient or "
            "group: in a `patient_id` column, with --patient, or for images with --groups. "
            f"{len(ungrouped):,} of {len(examples):,} have none."
        )
        raise InputError(Problem("error", message, ungrouped).format_message(max_details=5))


def get_privacy_unit(examples: Sequence[Example]) -> str:
    """Return `group` or `patient`. An example with both IDs is counted under its patient."""
    return "group" if any(e.privacy_unit == "group" for e in examples) else "patient"


def hash_patients(examples: Sequence[Example], seed: int) -> tuple[Array, Array]:
    """Return each example's patient index, and two uniform draws from [0, 1) per patient."""
    require_patients(examples)
    key, ids = b"lungfed split %d" % seed, [example.groups[0] for example in examples]
    digests = {patient: hmac.digest(key, patient.encode(), "sha256") for patient in set(ids)}
    sorted_ids = sorted(digests, key=digests.__getitem__)
    indices = {patient: number for number, patient in enumerate(sorted_ids)}
    integers = np.frombuffer(
        b"".join(digests[patient][:8] for patient in sorted_ids), "<u4"
    ).reshape(-1, 2)
    return np.array([indices[patient] for patient in ids]), integers / 2**32


def assign_hashed_splits(given_splits: Array, draws: Array) -> Array:
    """Return each example's split, from its user-assigned split and its uniform draw.

    An example that `given_splits` holds out keeps its split. One that `given_splits` assigns to
    training may move to validation, but not to test.
    """
    is_test = (given_splits == UNASSIGNED) & (draws >= 1 - HELD_OUT_FRACTION)
    drawn_splits = np.select([draws < HELD_OUT_FRACTION, is_test], [VALIDATION, TEST], TRAIN)
    return np.where(given_splits > TRAIN, given_splits, drawn_splits)
