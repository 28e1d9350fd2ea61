"""95% intervals that treat a patient's images as correlated, from moments that sum across sites.

The variance between groups gives an effective sample size (Korn and Graubard 1998) for the Wilson
interval. Unlike a bootstrap interval, it does not collapse to a point at 100%.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.study import Record

_Z = 1.959964


class Estimate(Record):
    value: float
    low: float
    high: float


def sum_ratio_moments(successes: Array, trials: Array) -> NDArray[np.int64]:
    """Return the sums for `estimate_ratio` on a new last axis, from counts with a row per group."""
    successes, trials = (
        counts.astype(np.int64) for counts in np.broadcast_arrays(successes, trials)
    )
    terms = (successes, trials, successes**2, successes * trials, trials**2, trials > 0)
    return np.stack([term.sum(axis=0) for term in terms], axis=-1)


def estimate_ratio(moments: Array) -> Estimate | None:
    successes, trials, successes_squared, products, trials_squared, group_count = moments.tolist()
    if not trials:
        return None
    # The sum over groups of (successes - ratio * trials)², times trials², in exact integers.
    squared_residuals = (
        successes_squared * trials**2
        - 2 * products * successes * trials
        + trials_squared * successes**2
    )
    return estimate_proportion(
        successes / trials, squared_residuals / trials**4, group_count, trials
    )


def estimate_noisy_proportion(
    successes: float, failures: float, deviation: float
) -> Estimate | None:
    """Estimate a proportion of independent trials. Each count has noise with SD `deviation`."""
    successes, failures = max(successes, 0), max(failures, 0)
    if not (trials := successes + failures) > 1e-6:
        return None
    noise_free = estimate_proportion(value := successes / trials, 0, trials, trials)
    noise_margin = _Z * deviation * math.hypot(value, 1 - value) / trials
    return Estimate(
        value=value,
        low=max(0, value - math.hypot(value - noise_free.low, noise_margin)),
        high=min(1, value + math.hypot(noise_free.high - value, noise_margin)),
    )


def estimate_proportion(
    value: float, variance: float, group_count: float, trials: float
) -> Estimate:
    """Return the Wilson interval of `value`. If `variance` is 0, each group counts as one trial."""
    n: float = group_count  # The effective sample size.
    if variance > 0 and group_count > 1:
        n = min(value * (1 - value) / (variance * group_count / (group_count - 1)), trials)
    centre = (value * n + _Z**2 / 2) / (n + _Z**2)
    half_width = _Z * math.sqrt(n * value * (1 - value) + _Z**2 / 4) / (n + _Z**2)
    low, high = max(0.0, centre - half_width), min(1.0, centre + half_width)
    return Estimate(value=value, low=min(low, value), high=max(high, value))
