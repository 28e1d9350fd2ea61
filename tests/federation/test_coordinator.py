import math

import numpy as np
import pytest
from federations import make_transport, raise_sites_missing
from hypothesis import given
from hypothesis import strategies as st

from lungfed.errors import OutOfRangeError, ProtocolError, SitesMissingError
from lungfed.federation import messages
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.in_process import LocalFederation, create_federation
from lungfed.federation.journal import Journal
from lungfed.federation.site import Site
from lungfed.federation.step import SiteSample, define_step
from lungfed.privacy.secure_aggregation.fixed_point import Term
from lungfed.privacy.secure_aggregation.protocol import Participant, Roster

# Powers of ten, so that the digits of a total identify its contributors.
SITE_VALUES = {"a": 1, "b": 10, "c": 100, "d": 1000, "e": 10000}
REQUEST_KINDS = ["greet", "prepare", "run", "confirm", "reveal"]


@define_step("test.set_factor", "")
def set_factor(data, message):
    data[1:] = [int(message["factor"])] if message else []
    return {}


@define_step("test.scale_value", "test values")
def scale_value(data, message):
    value = math.prod(data)
    return {
        "integer": Term(np.full((2, 3), value * message["multiplier"]), 2**40),
        "real": Term(np.array([value / 1e5], np.float32), 1, 32),
    }


@define_step("test.send_value", "test values")
def send_value(value, message):
    return {"value": Term(np.array(value), 2**40)}


class Network:
    """A transport on which a site goes offline at its first request of kind `fails_at[site]`."""

    def __init__(self, is_changing=False, wait_for_sites=raise_sites_missing):
        self.roster = Roster(tuple(SITE_VALUES), is_changing)
        self.sites = {name: self.make_site(name) for name in SITE_VALUES}
        self.fails_at, self.offline_sites, self.replies = {}, set(), []
        self.coordinator = Coordinator(
            self.roster, make_transport(self.exchange_messages, wait_for_sites)
        )

    def make_site(self, name):
        return Site(Participant(name, self.roster), [SITE_VALUES[name]], [scale_value, set_factor])

    def exchange_messages(self, requests):
        for name, packet in requests:
            if self.fails_at.get(name) == messages.unpack_message(packet)[0].kind:
                self.offline_sites.add(name)
            if name not in self.offline_sites:
                self.replies.append(self.sites[name].answer_request(packet))
                yield name, self.replies[-1]

    def restore_connections(self):
        self.fails_at, self.offline_sites = {}, set()

    def compute_total(self, sample=None):
        return self.coordinator.sum(scale_value, {"multiplier": np.array(1)}, sample)["integer"][
            0, 0
        ]


@given(st.lists(st.integers(-(10**4), 10**4), min_size=3, max_size=9), st.integers(-99, 99))
def test_masked_equals_plain(values, multiplier):
    message = {"multiplier": np.array(multiplier)}
    totals = create_federation(
        {str(index): [value] for index, value in enumerate(values)}, [scale_value]
    ).sum(scale_value, message)
    plain = [LocalFederation([value]).sum(scale_value, message) for value in values]
    assert np.array_equal(totals["integer"], sum(terms["integer"] for terms in plain))
    assert totals["real"] == pytest.approx(sum(terms["real"] for terms in plain), abs=1e-6)


@given(
    st.dictionaries(st.sampled_from(list(SITE_VALUES)), st.sampled_from(REQUEST_KINDS), max_size=2)
)
def test_the_first_sum_survives_dropouts_at_any_step(fails_at):
    network = Network()
    network.fails_at = fails_at
    contributing_kinds = (None, "confirm", "reveal")  # It has already sent its term.
    assert network.compute_total() == sum(
        value for name, value in SITE_VALUES.items() if fails_at.get(name) in contributing_kinds
    )


def lose_quorum(network, kind):
    """Disconnect three sites at `kind`. A "confirm" request needs an earlier dropout."""
    network.fails_at = dict.fromkeys("cde", kind) | ({"c": "run"} if kind == "confirm" else {})


@pytest.mark.parametrize("kind", REQUEST_KINDS)
def test_without_a_quorum_nothing_is_unmasked(kind):
    lose_quorum(network := Network(), kind)
    with pytest.raises(SitesMissingError, match="without d, e" if kind == "confirm" else "c, d, e"):
        network.compute_total()


@pytest.mark.parametrize("kind", REQUEST_KINDS)
def test_a_study_without_a_quorum_continues_when_sites_reconnect(kind):
    network = Network(wait_for_sites=lambda missing: network.restore_connections())
    lose_quorum(network, kind)
    assert network.compute_total() == (11011 if kind == "confirm" else 11111)


def test_a_fixed_roster_abandons_the_sum_and_waits_for_a_restarted_site():
    awaited = []

    def wait_for_sites(missing):
        awaited.append(missing)
        assert not any(
            messages.unpack_message(reply)[0].kind == "revealed" for reply in network.replies
        )
        network.restore_connections()
        network.sites["b"] = network.make_site("b")

    network = Network(wait_for_sites=wait_for_sites)
    assert network.compute_total() == 11111
    network.fails_at, network.replies = {"b": "run"}, []
    assert network.compute_total() == 11111
    assert awaited == [["b"]]


def test_a_site_that_missed_the_first_sum_is_excluded_from_later_sums():
    network = Network()
    network.fails_at = {"b": "run"}
    assert network.compute_total() == 11101
    network.restore_connections()
    assert network.compute_total() == 11101


def test_a_changing_roster_continues_without_a_site_and_readmits_it():
    network = Network(is_changing=True)
    assert network.compute_total() == 11111
    network.fails_at = {"b": "run"}
    assert network.compute_total(SiteSample()) == 11101
    network.restore_connections()
    assert network.compute_total(SiteSample()) == 11111


def test_a_changing_roster_is_fixed_outside_the_training_rounds():
    network = Network(is_changing=True)
    network.compute_total()
    network.fails_at = {"b": "run"}
    with pytest.raises(SitesMissingError, match="without b"):
        network.compute_total()
    network.coordinator.end_rounds()
    assert network.compute_total() == 11101
    network.restore_connections()
    assert network.compute_total() == 11101


@given(st.lists(st.tuples(st.integers(0, 14), st.sampled_from(list(SITE_VALUES))), max_size=8))
def test_a_site_that_restarts_between_any_two_exchanges_gets_the_broadcast_again(restarts):
    class RestartingNetwork(Network):
        def exchange_messages(self, requests):
            for exchange_index, name in restarts:
                if exchange_index == self.coordinator.traffic.exchanges:
                    self.sites[name] = self.make_site(name)
            return super().exchange_messages(requests)

    network = RestartingNetwork(wait_for_sites=lambda missing: None)
    network.coordinator.fix_contributors(SITE_VALUES)
    network.coordinator.broadcast_state(set_factor, {"factor": np.array(2)})
    assert [network.compute_total() for _ in range(4)] == [22222] * 4


def test_a_new_coordinator_resets_the_broadcast_state_of_its_sites():
    network = Network()
    network.coordinator.broadcast_state(set_factor, {"factor": np.array(2)})
    assert network.compute_total() == 22222
    network.sites["b"] = network.make_site("b")
    network.coordinator = Coordinator(network.roster, make_transport(network.exchange_messages))
    assert network.compute_total() == 11111


def test_a_journal_replays_totals_and_contributors_without_requests(tmp_path):
    first, second, message = Network(), Network(), {"multiplier": np.array(3)}
    first.fails_at = {"b": "run"}
    totals = Journal(first.coordinator, tmp_path).sum(scale_value, message)
    resumed = Journal(second.coordinator, tmp_path)
    assert np.array_equal(resumed.sum(scale_value, message)["integer"], totals["integer"])
    assert (second.replies, resumed.traffic) == ([], first.coordinator.traffic)
    assert resumed.sum(scale_value, {"multiplier": np.array(1)})["integer"][0, 0] == 11101
    resumed.broadcast_state(set_factor, {"factor": np.array(2)})
    assert resumed.sum(scale_value, message)["integer"][0, 0] == 6 * 11101


def test_a_sum_costs_two_exchanges_and_every_byte_is_counted():
    network = Network()
    for _ in range(4):
        network.compute_total()
    traffic = network.coordinator.traffic
    assert (traffic.sums, traffic.exchanges) == (4, 2 + 2 * 4)
    assert traffic.sent.total() == sum(map(len, network.replies))


def test_the_same_term_is_masked_differently_every_time():
    network = Network()
    network.compute_total()
    network.compute_total()
    arrays = [messages.unpack_message(reply)[1] for reply in network.replies]
    values = np.concatenate([reply_arrays["integer"] for reply_arrays in arrays if reply_arrays])
    assert len(set(values)) == len(values) == 2 * 5 * 6


def test_a_site_runs_only_installed_steps():
    with pytest.raises(ProtocolError, match="not installed"):
        Network().coordinator.sum(send_value, {})


def test_a_value_out_of_range_stops_the_sum_and_names_the_site():
    with pytest.raises(OutOfRangeError, match="e refused: 'integer' holds a value"):
        Network().coordinator.sum(scale_value, {"multiplier": np.array(2**30)})


@given(st.binary(max_size=64))
def test_a_corrupt_request_gets_a_refusal(packet):
    assert messages.unpack_message(Network().sites["a"].answer_request(packet))[0].kind == "refusal"


@pytest.mark.parametrize("replacement", [(b"[3]", b"[4]"), (b"[3]", b"[-1]"), (b"<f8", b"|O8")])
def test_an_array_that_does_not_match_its_header_is_an_error(replacement):
    with pytest.raises(ProtocolError, match="damaged"):
        messages.unpack_message(
            messages.pack_message(messages.Greet(), {"x": np.zeros(3)}).replace(*replacement)
        )


def test_packing_preserves_array_shapes_and_element_order():
    arrays = {
        "unaligned": np.ones(3, bool),
        "transposed": np.arange(6).reshape(2, 3).T,
        "scalar": np.array(2.5),
    }
    received = messages.unpack_message(messages.pack_message(messages.Greet(), arrays))[1]
    assert all(np.array_equal(received[name], arrays[name]) for name in arrays)
