"""Gaussian noise from the operating system's secure generator, rounded to a fixed-point grid."""

import math
import os

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array

# Values and noise are rounded separately to this spacing, so low-order float bits leak nothing.
GRID = 2.0**-20
# Far above any real sum, but low enough that a secure sum of 100 sites represents the grid exactly.
BOUND = 2**32

# Floating-point rounding can leave a clipped norm slightly above 1.
_CLIPPING_SLACK = 1e-3


def compute_sensitivity(value_count: int) -> float:
    """Return the L2 sensitivity of a sum of `value_count` values, after rounding to `GRID`.

    Each patient's contribution must be clipped to a norm of at most 1.
    """
    return 1 + _CLIPPING_SLACK + math.sqrt(value_count) * GRID


def add_gaussian_noise(values: Array, deviation: float) -> NDArray[np.float64]:
    from scipy.special import ndtri

    bits = np.frombuffer(os.urandom(8 * values.size), np.uint64).reshape(values.shape)
    # Floats are densest near zero, so sampling one tail and a sign reaches more extreme values
    # than inverting the CDF over all of (0, 1).
    noise = ndtri(((bits >> 1) + 0.5) * 2.0**-64) * np.where(bits & 1, deviation, -deviation)
    grid_units = np.rint(values.astype(float) / GRID) + np.rint(noise / GRID)
    return np.clip(grid_units * GRID, -BOUND, BOUND)
