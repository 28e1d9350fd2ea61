"""Conversion between (epsilon, delta) and the scale of Gaussian noise.

Every release is a Gaussian mechanism over all patients, without subsampling. Such releases compose
exactly into one Gaussian mechanism, whose precision is the sum of their precisions (Dong, Roth and
Su 2022). Precision is defined as (sensitivity / standard deviation)².
"""

import math
from dataclasses import dataclass
from functools import cache

from lungfed.study import Budget


@cache
def compute_precision(budget: Budget) -> float:
    """Return the maximum total precision of all releases under `budget`."""
    from dp_accounting import gaussian_mechanism

    return gaussian_mechanism.get_sigma_gaussian(budget.epsilon, budget.delta) ** -2


def compute_epsilon(precision: float, delta: float) -> float:
    from dp_accounting import gaussian_mechanism

    return gaussian_mechanism.get_epsilon_gaussian(precision**-0.5, delta) if precision else 0.0


def compute_max_attack_auc(budget: Budget) -> float:
    """Return the maximum AUC of any membership inference attack under `budget`."""
    return (1 + math.erf(math.sqrt(compute_precision(budget)) / 2)) / 2


@dataclass(frozen=True)
class BudgetAllocation:
    """The part of the privacy budget that one step may spend.

    Each patient is in exactly one split, so each split has the whole budget.
    """

    split: int  # The split whose patients the step reads.
    fraction: float  # The fraction of that split's budget, over all `sum_count` sums.
    sum_count: int = 1
    # The number of noisy values per sum that the step uses locally, before aggregation. Such a step
    # cannot rely on other sites' noise, so it adds the full noise itself, with the standard
    # deviation in `message["deviation"]`.
    local_draws: int = 0

    def compute_deviation(self, budget: Budget) -> float:
        """Return the noise's standard deviation per value, for a sensitivity of 1."""
        return math.sqrt(
            self.sum_count * max(1, self.local_draws) / (self.fraction * compute_precision(budget))
        )
