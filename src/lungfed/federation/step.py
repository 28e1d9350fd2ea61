"""Steps, and the `Federation` interface through which every method sums them over sites."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from lungfed.arrays import Arrays, compute_checksum
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.secure_aggregation.fixed_point import Term

Terms = Mapping[str, Term]


@dataclass(frozen=True)
class Step[D = Any]:
    """A function installed at every site, with the metadata that a site needs to authorise it.

    Attributes:
        id: The key in the ledger, the journal and `receipts.csv`. It must never change, since that
            would reset the limits of an unfinished study. Steps with the same ID are equal.
        function: Maps a site's dataset and the coordinator's message to the site's terms.
        disclosure: What the terms reveal, for a data steward. Empty for a step that only changes
            the site's state, which is broadcast and never summed.
        max_requests: The maximum number of distinct requests that a site answers in one study.
        max_values: The maximum number of values in one reply. None if no request can change the
            shapes of the terms.
        allocation: The step's fraction of the privacy budget, under differential privacy.
    """

    id: str
    function: Callable[[D, Arrays], Terms] = field(compare=False)
    disclosure: str = field(compare=False)
    max_requests: int = field(default=1, compare=False)
    max_values: int | None = field(default=None, compare=False)
    allocation: BudgetAllocation | None = field(default=None, compare=False)

    def __call__(self, dataset: D, message: Arrays) -> Terms:
        return self.function(dataset, message)

    def with_limits(self, max_requests: int, max_values: int | None = None) -> Step[D]:
        return replace(self, max_requests=max_requests, max_values=max_values)

    def with_allocation(
        self, allocation: BudgetAllocation, max_values: int | None = None
    ) -> Step[D]:
        return replace(self.with_limits(allocation.sum_count, max_values), allocation=allocation)


def define_step[D](
    step_id: str, disclosure: str, allocation: BudgetAllocation | None = None
) -> Callable[[Callable[[D, Arrays], Terms]], Step[D]]:
    """Return a decorator that turns a site's function into a `Step`."""
    max_requests = allocation.sum_count if allocation else 1
    return lambda function: Step(step_id, function, disclosure, max_requests, None, allocation)


@dataclass
class Traffic:
    """Counts of sums and message exchanges, and the bytes that each site sent and received."""

    sums: int = 0
    exchanges: int = 0
    sent: Counter[str] = field(default_factory=Counter)
    received: Counter[str] = field(default_factory=Counter)

    def restore_counts(self, saved: Mapping[str, Any]) -> None:
        """Restore `saved`, the `vars()` of an interrupted run's `Traffic`, if it has more sums."""
        if saved["sums"] > self.sums:
            self.sums, self.exchanges = saved["sums"], saved["exchanges"]
            self.sent, self.received = Counter(saved["sent"]), Counter(saved["received"])


@dataclass(frozen=True)
class SiteSample:
    """Marks a sum as part of a training round, in which a changing roster may omit absent sites.

    If `fraction` is below 1, that fraction of the roster, but at least a quorum, is drawn from the
    available sites with `seed`.
    """

    fraction: float = 1
    seed: tuple[int, ...] = (0,)


class SumProvider(Protocol):
    def sum(self, step: Step, message: Arrays, sample: SiteSample | None = None) -> Arrays:
        """Run `step` at every site, or at a sample of sites, and sum the terms.

        Args:
            step: The step to run. It must be installed at every site.
            message: The arrays that each site passes to `step`.
            sample: Marks a training round, and selects its sites under a changing roster. If None,
                the sum is over the fixed contributors, or fixes them if none are fixed yet.

        Returns:
            The total of each term, by name. Under differential privacy the totals include noise,
            and the extra total `sites` counts the contributing sites.

        Raises:
            OutOfRangeError: A term is not finite or exceeds its bound, or the bound overflows the
                fixed-point encoding.
            ProtocolError: A site refused the request or sent an invalid reply, or several sites
                have a fixed roster and `sample.fraction` is below 1.
            SitesMissingError: Required sites are absent, and the transport cannot wait for them.
        """


class Federation(SumProvider, Protocol):
    traffic: Traffic

    def broadcast_state(self, step: Step, message: Arrays) -> None:
        """Make every site run `step` before its next sum, to change the site's local state.

        Only the latest broadcast is kept, and it is resent to a site that restarts. Nothing is
        returned, since the sites send no terms.

        Args:
            step: A step without a disclosure. Given an empty message, it must revert its change.
            message: The arrays that each site passes to `step`.

        Raises:
            LungfedError: `step` failed in a single-site federation, which runs it immediately.
                With several sites, the next `sum` raises the error instead.
        """

    def end_rounds(self) -> None:
        """Mark the end of the training rounds, without contacting any site.

        Under a changing roster, the next sum fixes a new set of contributors. Otherwise this has no
        effect. It returns nothing and never raises.
        """


def list_disclosures(steps: Iterable[Step]) -> dict[str, str]:
    """Return the disclosure of each step that sends anything, by step ID."""
    return {step.id: step.disclosure for step in steps if step.disclosure}


def compute_unallocated_fraction(steps: Iterable[Step], split: int) -> float:
    """Return the fraction of the privacy budget of `split` that `steps` leave unused."""
    allocations = [step.allocation for step in steps if step.allocation]
    return 1 - sum(allocation.fraction for allocation in allocations if allocation.split == split)


def count_term_values(terms: Terms) -> int:
    return sum(term.values.size for term in terms.values())


def compute_request_digest(state_digest: str, step_id: str, message: Arrays) -> str:
    """Return a digest that identifies a request, given the site's last broadcast state."""
    return compute_checksum(state_digest + step_id, message)
