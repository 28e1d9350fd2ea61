"""The coordinator's side of a secure sum, over any transport."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lungfed.arrays import Array, Arrays, compute_checksum
from lungfed.errors import OutOfRangeError, ProtocolError
from lungfed.federation import messages
from lungfed.federation.step import SiteSample, Step, Traffic, compute_request_digest
from lungfed.federation.transport import Transport
from lungfed.privacy.secure_aggregation.fixed_point import Layout, decode_total
from lungfed.privacy.secure_aggregation.protocol import Offer, Roster, unmask_totals


@dataclass
class _MaskedSum:
    """One sum's masked terms, added on arrival so that memory use does not grow per site."""

    number: int
    offers: dict[str, Offer]
    survivors: list[str] = field(default_factory=list)
    layouts: dict[str, Layout] = field(default_factory=dict)
    totals: dict[str, Array] = field(default_factory=dict)

    def add_terms(self, site: str, layouts: dict[str, Layout], vectors: Arrays) -> None:
        declared = {
            name: (layout.ring_dtype, (math.prod(layout.shape),))
            for name, layout in layouts.items()
        }
        actual = {name: (vector.dtype, vector.shape) for name, vector in vectors.items()}
        if actual != declared or (self.survivors and layouts != self.layouts):
            raise ProtocolError(f"The arrays from {site} do not match those of the other sites.")
        if self.survivors:
            for name, vector in vectors.items():
                self.totals[name] += vector
        else:
            self.layouts = layouts
            self.totals = {name: vector.copy() for name, vector in vectors.items()}
        self.survivors.append(site)


class Coordinator:
    """A `Federation` that learns only totals. `agreement` must match that of every site."""

    def __init__(
        self, roster: Roster, transport: Transport, agreement: Mapping[str, str] | None = None
    ) -> None:
        self.roster = roster
        self.traffic = Traffic()
        self.contributors: Sequence[str] = ()  # Empty until the contributors are fixed.
        self._transport = transport
        self._greet_request = messages.Greet(agreement=dict(agreement or {}))
        self._sum_number = 0
        self._offers: dict[str, Offer] = {}
        self._broadcast: tuple[messages.BroadcastState, Arrays] = (
            messages.BroadcastState(step=None),
            {},
        )
        self._state_digest = ""  # The digest of `_broadcast`.

    def fix_contributors(self, contributors: Collection[str]) -> None:
        self.contributors = [site for site in self.roster.sites if site in contributors]

    def end_rounds(self) -> None:
        if self.roster.is_changing:
            self.contributors = ()

    def broadcast_state(self, step: Step, message: Arrays) -> None:
        self._broadcast = messages.BroadcastState(step=step.id), message
        self._state_digest = compute_checksum(step.id, message)
        self._offers = {}

    def sum(self, step: Step, message: Arrays, sample: SiteSample | None = None) -> Arrays:
        if sample and sample.fraction < 1 and not self.roster.is_changing:
            raise ProtocolError("Only a study with a changing roster can sample its sites.")
        allows_absences = sample is not None and self.roster.is_changing
        required_sites = () if allows_absences else self.contributors
        while True:
            members = required_sites or self.roster.sites
            required_count = len(required_sites) or self.roster.quorum
            if set(self._offers) != set(members):
                self._collect_offers(members, required_count)
            masked_sum = self._collect_terms(step, message, sample)
            if len(masked_sum.survivors) < required_count:
                # Discard the total while it is still masked, and retry with new keys.
                self._transport.wait_for_sites(
                    [site for site in members if site not in masked_sum.survivors]
                )
                continue
            # After revealing shares for these survivors, a site may refuse any other set.
            required_sites = masked_sum.survivors
            if not allows_absences:
                self.fix_contributors(required_sites)
            if revealed := self._collect_shares(masked_sum):
                break
        offers, survivors = masked_sum.offers, masked_sum.survivors
        digest = ""
        if len(survivors) < len(offers):  # The digest is needed only for a dropout's masks.
            digest = compute_request_digest(self._state_digest, step.id, message)
        unmask_totals(masked_sum.totals, self.roster, offers, survivors, revealed, digest)
        self.traffic.sums += 1
        return {
            name: decode_total(total, masked_sum.layouts[name], len(self.roster.sites))
            for name, total in masked_sum.totals.items()
        }

    def deliver_model(self, model: bytes, sites: Collection[str]) -> list[str]:
        """Send the file `model` to the available `sites`, and return those that accepted it."""
        self._offers, arrays = {}, {"model": np.frombuffer(model, np.uint8)}
        greetings = self._greet_sites(sites)
        return list(self._send_to_all(greetings, messages.Deliver(), messages.Delivered, arrays))

    def _collect_terms(self, step: Step, message: Arrays, sample: SiteSample | None) -> _MaskedSum:
        offers, self._offers = self._offers, {}
        if sample and sample.fraction < 1:
            sample_size = max(self.roster.quorum, round(sample.fraction * len(self.roster.sites)))
            shuffled = np.random.default_rng(sample.seed).permutation(sorted(offers)).tolist()
            offers = {site: offers[site] for site in sorted(shuffled[:sample_size])}
        masked_sum = _MaskedSum(self._sum_number, offers)
        self._sum_number += 1

        def pack_request(site: str) -> bytes:
            site_offers = {
                peer: Offer(offer.mask_key, {site: offer.sealed[site]})
                for peer, offer in offers.items()
            }
            request = messages.RunStep(number=masked_sum.number, step=step.id, offers=site_offers)
            return messages.pack_message(request, message)

        for site, reply, vectors in self._send_requests(offers, pack_request, messages.Masked):
            masked_sum.add_terms(site, reply.layouts, vectors)
            self._offers[site] = reply.next_offer
        return masked_sum

    def _greet_sites(self, sites: Collection[str]) -> dict[str, messages.Greeting]:
        """Greet `sites`, and resend the latest broadcast to each whose state is stale."""
        greetings = self._send_to_all(sites, self._greet_request, messages.Greeting)
        request, message = self._broadcast
        if stale := [site for site in greetings if greetings[site].told != self._state_digest]:
            greetings = {site: greetings[site] for site in greetings if site not in stale}
            greetings |= self._send_to_all(stale, request, messages.Greeting, message)
        return greetings

    def _collect_offers(self, members: Sequence[str], required_count: int) -> None:
        """Collect new offers, which the first sum needs, as does one after a dropout or sample."""
        while True:
            greetings = self._greet_sites(members)
            present: Collection[str] = greetings
            if len(greetings) >= required_count:
                request = messages.Prepare(
                    number=self._sum_number,
                    channel_keys={site: reply.channel_key for site, reply in greetings.items()},
                    signatures={site: reply.signature for site, reply in greetings.items()},
                )
                present = replies = self._send_to_all(greetings, request, messages.Prepared)
                if len(replies) >= required_count:
                    self._offers = {site: reply.offer for site, reply in replies.items()}
                    return
            self._transport.wait_for_sites([site for site in members if site not in present])

    def _collect_shares(self, masked_sum: _MaskedSum) -> dict[str, dict[str, bytes]]:
        """Return the secret shares that each survivor reveals, by site name.

        If fewer than a quorum reply, wait for the others and return an empty dict. The sum must
        then be repeated, since those sites may have lost their shares.
        """
        number, survivors = masked_sum.number, masked_sum.survivors
        present: Collection[str] = survivors
        confirm_replies: dict[str, messages.Confirmed] = {}
        if len(survivors) < len(masked_sum.offers):
            confirm = messages.Confirm(number=number, survivors=survivors)
            present = confirm_replies = self._send_to_all(survivors, confirm, messages.Confirmed)

        def pack_request(site: str) -> bytes:
            confirmations = {
                peer: reply.confirmations.get(site, b"") for peer, reply in confirm_replies.items()
            }
            return messages.pack_message(
                messages.Reveal(number=number, survivors=survivors, confirmations=confirmations)
            )

        replies = {}
        if len(present) >= self.roster.quorum:
            responses = self._send_requests(present, pack_request, messages.Revealed)
            present = replies = {site: reply for site, reply, _ in responses}
        for site, reply in replies.items():
            if set(reply.shares) != set(masked_sum.offers):
                raise ProtocolError(f"The shares from {site} do not match the sites of this sum.")
        if len(replies) >= self.roster.quorum:
            return {site: reply.shares for site, reply in replies.items()}
        self._offers = {}
        self._transport.wait_for_sites([site for site in survivors if site not in present])
        return {}

    def _send_to_all[Reply: messages.Header](
        self,
        sites: Collection[str],
        request: messages.Header,
        reply_type: type[Reply],
        arrays: Arrays | None = None,
    ) -> dict[str, Reply]:
        packet = messages.pack_message(request, arrays)
        responses = self._send_requests(sites, lambda _: packet, reply_type)
        return {site: reply for site, reply, _ in responses}

    def _send_requests[Reply: messages.Header](
        self, sites: Collection[str], pack_request: Callable[[str], bytes], reply_type: type[Reply]
    ) -> Iterator[tuple[str, Reply, Arrays]]:
        def iterate_requests() -> Iterator[tuple[str, bytes]]:
            for site in sites:
                packet = pack_request(site)
                self.traffic.received[site] += len(packet)
                yield site, packet

        self.traffic.exchanges += 1
        pending_sites = set(sites)
        for site, packet in self._transport.exchange_messages(iterate_requests()):
            self.traffic.sent[site] += len(packet)
            reply, arrays = messages.unpack_message(packet)
            if isinstance(reply, messages.Refusal):
                error_type = OutOfRangeError if reply.out_of_range else ProtocolError
                raise error_type(f"{site} refused: {reply.reason}")
            if isinstance(reply, messages.Restarted):
                continue
            if site not in pending_sites or not isinstance(reply, reply_type):
                raise ProtocolError(f"{site} sent an unexpected reply of kind '{reply.kind}'.")
            pending_sites.remove(site)
            yield site, reply, arrays
