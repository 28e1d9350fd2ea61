"""Attacks by a malicious coordinator, each with a control in which the attack succeeds."""

import numpy as np
import pytest
from federations import make_transport

from lungfed.data.splitting.split import VALIDATION
from lungfed.errors import ProtocolError
from lungfed.federation import messages
from lungfed.federation import site as site_module
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.site import Site
from lungfed.federation.step import define_step
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.privacy.secure_aggregation import protocol, shamir
from lungfed.privacy.secure_aggregation.fixed_point import Term
from lungfed.privacy.secure_aggregation.masks import apply_masks, derive_shared_key
from lungfed.privacy.secure_aggregation.protocol import Participant, Roster
from lungfed.study import Budget

ROSTER = Roster(tuple("abcde"))
SECRET = np.arange(100, 116, dtype=np.uint64)


def connect_participants():
    participants = {name: Participant(name, ROSTER) for name in ROSTER.sites}
    channel_keys = {
        name: participant.create_channel_key() for name, participant in participants.items()
    }
    for participant in participants.values():
        participant.accept_channel_keys(channel_keys)
    return participants


def attack_with_survivor_lists(reveal_shares):
    """Make `e` mask with only `a` and `b`, then recover their mask keys and the seed of `e`."""
    participants = connect_participants()
    offers = {name: participant.make_offer(0) for name, participant in participants.items()}
    victim_offers, masked = {name: offers[name] for name in "abe"}, {"x": SECRET.copy()}
    participants["e"].mask_vectors(0, victim_offers, masked, "request")
    survivor_lists = {"a": "ace", "b": "bce", "c": "cde", "d": "cde"}
    shares = {}
    for name, survivors in survivor_lists.items():
        participants[name].mask_vectors(0, offers, {"x": SECRET * 0}, "request")
        shares[name] = reveal_shares(participants[name], survivors)

    def combine_shares(owner, holders):
        return shamir.combine_shares(
            {ROSTER.get_site_number(holder): shares[holder][owner] for holder in holders}
        )

    purpose = f"mask {protocol.compute_context('request', victim_offers)}"
    pair_keys = [
        derive_shared_key(
            protocol.X25519PrivateKey.from_private_bytes(combine_shares(peer, holders)),
            offers["e"].mask_key,
            purpose,
        )
        for peer, holders in {"a": "bcd", "b": "acd"}.items()
    ]
    apply_masks(masked, pair_keys, [combine_shares("e", "abc")])
    return masked["x"]


def test_different_survivor_lists_expose_a_term_without_the_consistency_check():
    def reveal_unchecked(participant, survivors):
        held = participant._held_shares
        return held.key_shares | {site: held.seed_shares[site] for site in survivors}

    assert np.array_equal(attack_with_survivor_lists(reveal_unchecked), SECRET)


def test_a_site_reveals_no_mask_key_without_a_quorum_of_confirmations():
    def reveal_with_single_proof(participant, survivors):
        proof = participant.confirm_survivors(0, survivors)[participant.name]
        return participant.reveal_shares(0, survivors, {participant.name: proof})

    with pytest.raises(ProtocolError, match="Fewer than 3 survivors have confirmed"):
        attack_with_survivor_lists(reveal_with_single_proof)


@pytest.mark.parametrize("difference", ["survivors", "offers", "request"])
def test_a_confirmation_is_valid_only_for_the_sum_that_its_sender_saw(difference):
    participants = connect_participants()
    offers = {name: participant.make_offer(0) for name, participant in participants.items()}
    proofs = {}
    for name in "abc":
        altered = difference if name == "c" else None
        visible_offers = {
            site: offers[site] for site in ("abcd" if altered == "offers" else offers)
        }
        participants[name].mask_vectors(
            0, visible_offers, {"x": SECRET.copy()}, str(altered == "request")
        )
        survivors = "abcd" if altered == "survivors" else "abc"
        proofs[name] = participants[name].confirm_survivors(0, survivors)["a"]
    with pytest.raises(ProtocolError, match="list of survivors from c was altered"):
        participants["a"].reveal_shares(0, "abc", proofs)


def test_an_offer_from_a_different_key_exchange_is_refused():
    participants = {name: Participant(name, ROSTER) for name in ROSTER.sites}
    channel_keys = {
        name: participant.create_channel_key() for name, participant in participants.items()
    }
    for name in "abc":
        stale_key = {"e": participants["e"].create_channel_key()} if name == "c" else {}
        participants[name].accept_channel_keys(channel_keys | stale_key)
    offers = {name: participants[name].make_offer(0) for name in "abc"}
    with pytest.raises(ProtocolError, match="offer from c was altered"):
        participants["a"].mask_vectors(0, offers, {"x": SECRET.copy()}, "request")


@define_step("test.set_factor", "")
def set_factor(data, message):
    data["factor"] = int(message.get("factor", 1))
    return {}


@define_step("test.scale_values", "test values")
def scale_values(data, message):
    return {"values": Term(SECRET.astype(int) * data["factor"] * int(message["factor"]), 2**20)}


def attack_with_zero_answers(altered_kind):
    """Alter the requests of `altered_kind` so that every site but `e` sends a zero term."""
    sites = {
        name: Site(Participant(name, ROSTER), {"factor": 1}, [set_factor, scale_values])
        for name in ROSTER.sites
    }

    def exchange_messages(requests):
        for name, packet in requests:
            header = messages.unpack_message(packet)[0]
            if header.kind == altered_kind and name != "e":
                packet = messages.pack_message(header, {"factor": np.array(0)})
            yield name, sites[name].answer_request(packet)

    coordinator = Coordinator(ROSTER, make_transport(exchange_messages))
    coordinator.broadcast_state(set_factor, {"factor": np.array(1)})
    return coordinator.sum(scale_values, {"factor": np.array(1)})["values"]


@pytest.mark.parametrize("altered_kind", ["run", "tell"])
def test_different_requests_expose_a_term_only_if_masks_are_not_bound(altered_kind, monkeypatch):
    assert np.abs(attack_with_zero_answers(altered_kind).astype(float)).min() > 2**32
    monkeypatch.setattr(site_module, "compute_request_digest", lambda *request: "")
    assert np.array_equal(attack_with_zero_answers(altered_kind), SECRET)


def test_a_step_beyond_its_budget_does_not_run():
    calls = []

    @define_step("test.record_call", "test values")
    def record_call(data, message):
        calls.append(int(message["index"]))
        return {}

    mechanism = GaussianMechanism(
        [record_call.with_allocation(BudgetAllocation(VALIDATION, 1))],
        Account(Ledger(), Budget(epsilon=1)),
    )
    mechanism.release_terms(record_call, None, {"index": np.array(0)})
    with pytest.raises(ProtocolError, match="spent this study's privacy budget"):
        mechanism.release_terms(record_call, None, {"index": np.array(1)})
    assert calls == [0]
