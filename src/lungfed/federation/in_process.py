"""Federations within one process: a simulated study, and a single site."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lungfed.arrays import Arrays
from lungfed.errors import SitesMissingError
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.site import Site
from lungfed.federation.step import Federation, SiteSample, Step, Terms, Traffic
from lungfed.privacy.dp.ledger import Account
from lungfed.privacy.secure_aggregation.fixed_point import decode_total, encode_term
from lungfed.privacy.secure_aggregation.protocol import Participant, Roster
from lungfed.study import MIN_SITES


@dataclass(frozen=True)
class InProcessTransport:
    """A `Transport` that calls each `Site` directly."""

    sites: Mapping[str, Site]

    def exchange_messages(
        self, requests: Iterable[tuple[str, bytes]]
    ) -> Iterator[tuple[str, bytes]]:
        return ((name, self.sites[name].answer_request(packet)) for name, packet in requests)

    def wait_for_sites(self, site_names: Sequence[str]) -> None:
        raise SitesMissingError(f"The study cannot continue without {', '.join(site_names)}.")


@dataclass
class LocalFederation:
    """An unmasked federation of one site, for the data's owner. No request can reach it."""

    data: object
    mechanism: GaussianMechanism | None = None
    traffic: Traffic = field(default_factory=Traffic)

    def sum(self, step: Step, message: Arrays, sample: SiteSample | None = None) -> Arrays:
        terms = self.compute_terms(step, message)
        return {
            name: decode_total(encode_term(name, term, 1), term.layout, 1)
            for name, term in terms.items()
        }

    def compute_terms(self, step: Step, message: Arrays) -> Terms:
        if self.mechanism:
            return self.mechanism.release_terms(step, self.data, message)
        return step(self.data, message)

    def broadcast_state(self, step: Step, message: Arrays) -> None:
        step(self.data, message)

    def end_rounds(self) -> None:
        pass


def create_federation(
    datasets: Mapping[str, object],
    steps: Sequence[Step],
    is_changing: bool = False,
    min_sites: int = MIN_SITES,
    open_account: Callable[[str], Account] | None = None,
) -> Federation:
    """Return a federation of `datasets`, which is keyed by site name.

    A single site is unmasked; several use secure aggregation. If `open_account` is given, it maps a
    site name to a ledger account, and every term has differential privacy noise.
    """

    def make_mechanism(name: str, site_count: int) -> GaussianMechanism | None:
        return GaussianMechanism(steps, open_account(name), site_count) if open_account else None

    if len(datasets) == 1:
        ((name, dataset),) = datasets.items()
        return LocalFederation(dataset, make_mechanism(name, 1))
    roster = Roster(tuple(datasets), is_changing, min_sites)
    sites = {
        name: Site(
            Participant(name, roster),
            dataset,
            steps,
            mechanism=make_mechanism(name, roster.min_contributors),
        )
        for name, dataset in datasets.items()
    }
    return Coordinator(roster, InProcessTransport(sites))
