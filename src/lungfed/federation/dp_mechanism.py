"""Distributed differential privacy: each site adds its fraction of the noise to every term.

A private step must clip each patient's contribution to an L2 norm of at most 1, measured over all
of the step's terms together.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np
import safetensors.numpy

from lungfed.arrays import Array, Arrays, compute_checksum
from lungfed.data.splitting.split import TEST, TRAIN, VALIDATION
from lungfed.errors import ProtocolError
from lungfed.federation.step import Step, Terms, compute_unallocated_fraction, count_term_values
from lungfed.privacy.dp import noise
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.ledger import Account
from lungfed.privacy.secure_aggregation.fixed_point import Term

CLIPPED_GRADIENT_DISCLOSURE = (
    "a correction to the model, to which each patient adds a limited amount"
)


def make_bounded_terms(**sums: Array) -> Terms:
    """Return `sums` as the terms of a private step, with the bound that noisy values need."""
    return {name: Term(np.asarray(values, float), noise.BOUND) for name, values in sums.items()}


class GaussianMechanism:
    """Adds one site's Gaussian noise to its terms, and records each release in the ledger.

    The standard deviation is scaled by `1 / sqrt(min_site_count)`, so a total has the full noise
    only if at least `min_site_count` sites contribute.
    """

    def __init__(self, steps: Sequence[Step], account: Account, min_site_count: int = 1) -> None:
        for split in (TRAIN, VALIDATION, TEST):
            assert compute_unallocated_fraction(steps, split) > -1e-9
        assert account.budget
        self._budget = account.budget
        self._allocations = {step.id: step.allocation for step in steps if step.allocation}
        self._account, self._min_site_count = account, min_site_count

    def release_terms(self, step: Step, dataset: object, message: Arrays) -> Terms:
        """Return the noisy terms of `step`, after recording them in the ledger.

        A repeated request gets the recorded terms. The extra term `sites` is 1, so its total counts
        the contributing sites.
        """
        step_id = step.id
        if not (allocation := self._allocations.get(step_id)):
            raise ProtocolError("That step has no share of the privacy budget.")
        request_digest = compute_checksum(step_id, message)
        if not (answer := self._account.find_answer(step_id, request_digest)):
            # Check the limit first, since a step such as `score_site` changes the site's state.
            self._account.require_remaining(step_id, allocation.sum_count)
            answer = safetensors.numpy.save(
                self._compute_noisy_values(step, dataset, message, allocation)
            )
            self._account.record_answer(step_id, request_digest, answer, allocation.sum_count)
        return make_bounded_terms(**safetensors.numpy.load(answer), sites=np.array(1))

    def require_no_allocation(self, step_id: str) -> None:
        """Raise `ProtocolError` if the step has an allocation, since a broadcast adds no noise."""
        if step_id in self._allocations:
            raise ProtocolError("That step runs only in a sum.")

    def permit_unmasking(
        self, step_id: str, request_digest: str, survivors: Collection[str]
    ) -> None:
        """Record `survivors` before shares are revealed, or raise `ProtocolError` if unsafe."""
        if len(survivors) < self._min_site_count:
            raise ProtocolError(
                f"The noise is enough only in a sum of {self._min_site_count} sites."
            )
        self._account.bind_survivors(step_id, request_digest, survivors)

    def _compute_noisy_values(
        self, step: Step, dataset: object, message: Arrays, allocation: BudgetAllocation
    ) -> dict[str, Array]:
        deviation = allocation.compute_deviation(self._budget)
        if allocation.local_draws:
            terms, deviation = step(dataset, {**message, "deviation": np.array(deviation)}), 0
        else:
            terms = step(dataset, message)
        value_count = count_term_values(terms)
        site_deviation = (
            deviation * noise.compute_sensitivity(value_count) / math.sqrt(self._min_site_count)
        )
        return {
            name: np.asarray(noise.add_gaussian_noise(term.values, site_deviation))
            for name, term in terms.items()
        }
