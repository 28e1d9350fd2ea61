"""Gaussian noise, its accounting, and the mechanism that adds it at each site."""

import numpy as np
import pytest
from federations import make_transport
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from lungfed.data.splitting.split import TRAIN
from lungfed.errors import ProtocolError, SitesMissingError
from lungfed.federation import messages
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.dp_mechanism import GaussianMechanism, make_bounded_terms
from lungfed.federation.in_process import LocalFederation
from lungfed.federation.site import Site
from lungfed.federation.step import SiteSample, define_step
from lungfed.privacy.dp import noise
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import project_to_counts, sum_clipped_means
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.privacy.secure_aggregation.protocol import Participant, Roster
from lungfed.study import Budget

BUDGET, VALUE_COUNT = Budget(epsilon=1), 40_000
ALLOCATION = BudgetAllocation(TRAIN, 0.5, sum_count=3)
# The analytic Gaussian mechanism needs 3.7306 at epsilon 1 and delta 1e-5 (Balle and Wang 2018).
DEVIATION = 3.7306 * 6**0.5


@define_step("test.send_constant", "test values", ALLOCATION)
def send_constant(value, message):
    return make_bounded_terms(values=np.full(VALUE_COUNT, value))


@define_step("test.send_unallocated", "test values")
def send_unallocated(value, message):
    return make_bounded_terms(values=np.array(value))


class NoisyStudy:
    def __init__(self, is_changing):
        self.roster, self.ledger = Roster(tuple("ABCDE"), is_changing), Ledger()
        self.sites = {name: self.make_site(name) for name in self.roster.sites}
        self.is_dropped = lambda name, header: False

    def make_site(self, name):
        account = Account(self.ledger, BUDGET, site=name)
        mechanism = GaussianMechanism([send_constant], account, self.roster.min_contributors)
        return Site(
            Participant(name, self.roster),
            0.5,
            [send_constant, send_unallocated],
            mechanism=mechanism,
        )

    def exchange_messages(self, requests):
        for name, packet in requests:
            if not self.is_dropped(name, messages.unpack_message(packet)[0]):
                yield name, self.sites[name].answer_request(packet)

    def compute_totals(self, request_id=0, step=send_constant):
        coordinator = Coordinator(self.roster, make_transport(self.exchange_messages))
        return coordinator.sum(step, {"request_id": np.array(request_id)}, SiteSample())


def test_noise_is_gaussian_on_the_grid_and_independent_of_the_numpy_seed():
    draws = []
    for _ in range(2):
        np.random.seed(0)
        draws.append(noise.add_gaussian_noise(np.full(VALUE_COUNT, 0.3), 2))
    assert stats.kstest(draws[0], stats.norm(0.3, 2).cdf).pvalue > 1e-6
    assert not (draws[0] % noise.GRID).any()
    assert abs(np.corrcoef(*draws)[0, 1]) < 0.03


@pytest.mark.parametrize(
    ("is_changing", "dropouts", "variance_ratio"),
    [(False, "", 1), (True, "", 5 / 3), (True, "BD", 1)],
)
def test_a_total_has_its_stated_noise_also_after_dropouts(is_changing, dropouts, variance_ratio):
    study = NoisyStudy(is_changing)
    study.is_dropped = lambda name, header: name in dropouts and header.kind == "run"
    totals = study.compute_totals()
    assert totals["sites"] == 5 - len(dropouts)
    assert totals["values"].mean() == pytest.approx(0.5 * totals["sites"], abs=0.35)
    assert totals["values"].std() == pytest.approx(DEVIATION * variance_ratio**0.5, rel=0.025)


def test_one_data_holder_adds_all_the_noise():
    mechanism = GaussianMechanism([send_constant], Account(Ledger(), BUDGET))
    assert LocalFederation(0, mechanism).sum(send_constant, {})["values"].std() == pytest.approx(
        DEVIATION, rel=0.025
    )


def test_sites_refuse_to_unmask_too_little_noise():
    study = NoisyStudy(is_changing=False)
    study.is_dropped = lambda name, header: name == "E"
    with pytest.raises(ProtocolError, match="enough only in a sum of 5"):
        study.compute_totals()


def test_a_repeated_sum_has_the_same_noise_and_needs_the_same_sites():
    study = NoisyStudy(is_changing=True)
    first = study.compute_totals()["values"]
    study.sites["A"] = study.make_site("A")
    assert np.array_equal(first, study.compute_totals()["values"])
    study.is_dropped = lambda name, header: name == "E"
    with pytest.raises(ProtocolError, match="unmasked over A, B, C, D, E"):
        study.compute_totals()


def test_retrying_a_sum_spends_no_more_budget_and_an_extra_sum_is_refused():
    study = NoisyStudy(is_changing=True)
    study.is_dropped = lambda name, header: name > "B" and header.kind == "run"
    for _ in range(4):
        with pytest.raises(SitesMissingError):
            study.compute_totals()
    study.is_dropped = lambda name, header: False
    for request_id in range(3):
        study.compute_totals(request_id)
    with pytest.raises(ProtocolError, match="spent this study's privacy budget"):
        study.compute_totals(3)


def test_no_step_runs_outside_its_allocation():
    study = NoisyStudy(is_changing=False)
    coordinator = Coordinator(study.roster, make_transport(study.exchange_messages))
    coordinator.broadcast_state(send_constant, {})
    with pytest.raises(ProtocolError, match="only in a sum"):
        coordinator.sum(send_constant, {})
    with pytest.raises(ProtocolError, match="no share"):
        NoisyStudy(is_changing=False).compute_totals(step=send_unallocated)


@given(arrays(float, (12, 3)), arrays(int, 12, elements=st.integers(0, 4)))
def test_one_patient_changes_the_clipped_sum_by_a_norm_of_at_most_one(rows, patient_ids):
    is_other_patient = patient_ids != patient_ids[0]
    difference = sum_clipped_means(rows, patient_ids) - sum_clipped_means(
        rows[is_other_patient], patient_ids[is_other_patient]
    )
    assert np.linalg.norm(difference) <= 1 + 1e-9


@given(arrays(float, 6, elements=st.floats(-50, 50)), st.floats(0, 100))
def test_projected_counts_are_non_negative_and_keep_their_total_and_order(noisy, total):
    counts = project_to_counts(noisy, total)
    assert counts.min() >= 0 and counts.sum() == pytest.approx(total, abs=1e-9)
    assert (np.diff(counts[noisy.argsort()]) >= 0).all()
