"""Clipping of each patient's contribution to a sum, however many images or rows they have."""

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array


def compute_row_weights(patient_ids: Array) -> NDArray[np.float64]:
    """Return a weight per row, such that each patient's weights sum to 1."""
    _, indices, row_counts = np.unique(patient_ids, return_inverse=True, return_counts=True)
    return 1 / row_counts[indices]


def sort_by_patient(patient_ids: Array) -> tuple[Array, Array]:
    """Return the row indices sorted by patient, and each patient's end offset in that order."""
    return patient_ids.argsort(kind="stable"), np.unique(patient_ids, return_counts=True)[
        1
    ].cumsum()


def compute_patient_means(rows: Array, patient_ids: Array) -> NDArray[np.float64]:
    """Return the mean of each patient's `rows`, sorted by patient ID."""
    unique_ids, indices = np.unique(patient_ids, return_inverse=True)
    means = np.zeros((len(unique_ids), *rows.shape[1:]))
    np.add.at(means, indices, (rows.T * compute_row_weights(patient_ids)).T)
    return means


def clip_rows(rows: Array, max_norm: float = 1) -> Array:
    """Divide `rows` by `max_norm`, and clip each row to an L2 norm of at most 1.

    A non-finite row becomes zero, since raising an error would leak information about its patient.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        norms = np.sqrt(np.einsum("nd,nd->n", rows, rows))[:, None]
        return np.where(np.isfinite(norms), rows / np.maximum(norms, max_norm), 0)


def sum_clipped_means(rows: Array, patient_ids: Array, max_norm: float = 1) -> Array:
    """Return the sum of the patients' mean rows, each scaled and clipped by `clip_rows`."""
    return clip_rows(compute_patient_means(rows, patient_ids), max_norm).sum(axis=0)


def project_to_counts(noisy_counts: Array, total: float) -> NDArray[np.float64]:
    """Return the non-negative values nearest to `noisy_counts` that sum to `total`.

    Only setting the negative values to zero would bias small counts upwards.
    """
    descending = np.sort(noisy_counts, axis=None)[::-1]
    threshold = ((descending.cumsum() - max(total, 0)) / np.arange(1, noisy_counts.size + 1)).max()
    return np.maximum(noisy_counts - threshold, 0)
