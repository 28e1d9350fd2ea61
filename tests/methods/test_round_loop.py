"""The round loop and its four algorithms, on networks small enough to calculate manually."""

import math
import tracemalloc
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from lungfed.data.splitting.split import TRAIN, VALIDATION
from lungfed.errors import InputError, ProtocolError
from lungfed.federation.checkpoints import Checkpoint, SiteStateStore
from lungfed.federation.in_process import LocalFederation, create_federation
from lungfed.hyperparameters import Schedule
from lungfed.methods.base import RunContext
from lungfed.methods.events import RoundCompleted
from lungfed.methods.neural.local_training import validate_network
from lungfed.methods.neural.round_loop import RoundLoopConfig, run_rounds
from lungfed.models.trainable import Trainable

ALGORITHMS = {
    name: resolve_name(f"lungfed.methods.{name}:ALGORITHM")
    for name in ("fedavg", "fedprox", "scaffold", "fednova")
}
SGD = Schedule(optimiser="sgd", learning_rate=1.0, batch_size=1, offset_skew=False, patience=0)


class OneWeight(nn.Module):
    """Logits (0, w). The loss's gradient is sigmoid(w) - label."""

    def __init__(self):
        super().__init__()
        self.w = nn.Parameter(torch.zeros(1))

    def forward(self, x):
        return torch.stack([0 * x[:, 0], self.w * x[:, 0]], dim=1)


@dataclass
class Learner:
    x: np.ndarray
    labels: np.ndarray
    splits: np.ndarray
    network: Trainable
    schedule: Schedule
    state_store: SiteStateStore
    seed: tuple

    def iterate_batches(self, examples, rng):
        return ((self.network.make_tensor(self.x[indices]),) for indices in examples)


def make_loop_config(schedule, checkpoint_path, after_round=lambda history: None):
    def handle_event(event):
        if isinstance(event, RoundCompleted):
            after_round(event.history)

    context = RunContext(checkpoint=Checkpoint(checkpoint_path), listeners=[handle_event])
    return RoundLoopConfig(schedule, 0, context)


def make_federation(directory, name, network, schedule, site_arrays):
    """Return a federation and its learners. `site_arrays` has each site's (x, labels, splits)."""
    learners = {
        f"s{i}": Learner(
            *map(np.array, arrays), network, schedule, SiteStateStore(directory / str(i)), (i,)
        )
        for i, arrays in enumerate(site_arrays)
    }
    steps = (validate_network, ALGORITHMS[name].update_step)
    return create_federation(learners, steps, is_changing=schedule.participation < 1), learners


def run_training(directory, name, network, schedule, site_arrays, after_round=lambda history: None):
    federation, _ = make_federation(directory, name, network, schedule, site_arrays)
    config = make_loop_config(schedule, directory / "latest", after_round)
    return run_rounds(federation, ALGORITHMS[name], network.get_state, config), federation


def train_one_weight(directory, name, **overrides):
    """Return the trained state. Site A has two examples of class 1, B one of class 0, C none."""
    site_arrays = [
        ([[1.0], [1.0]], [1, 1], [TRAIN] * 2),
        ([[1.0]], [0], [TRAIN]),
        (np.zeros((0, 1)), np.zeros(0, int), []),
    ]
    schedule = replace(SGD, **{"rounds": 1, **overrides})
    return run_training(directory, name, Trainable(OneWeight(), 2), schedule, site_arrays)[0].state


def sigmoid(w):
    return 1 / (1 + math.exp(-w))


# From w = 0, A's gradients are -0.5 and sigmoid(0.5) - 1 = -0.377541; B's is 0.5.
def test_fedavg_matches_a_manual_calculation(tmp_path):
    assert train_one_weight(tmp_path, "fedavg")["weights"] == pytest.approx(
        [(2 * 0.877541 - 0.5) / 3], abs=1e-6
    )


def test_fedprox_matches_a_manual_calculation(tmp_path):
    # A's second gradient gains mu * (0.5 - 0).
    state = train_one_weight(tmp_path, "fedprox", proximal=0.4)
    assert state["weights"] == pytest.approx([(2 * (0.877541 - 0.2) - 0.5) / 3], abs=1e-6)


def test_fednova_matches_a_manual_calculation(tmp_path):
    delta_per_step, step_count = 2 / 3 * 0.877541 / 2 - 1 / 3 * 0.5, 2 / 3 * 2 + 1 / 3 * 1
    assert train_one_weight(tmp_path, "fednova")["weights"] == pytest.approx(
        [delta_per_step * step_count], abs=1e-6
    )


def test_scaffold_matches_a_manual_calculation(tmp_path):
    w, control_a, control_b = (2 * 0.877541 - 0.5) / 3, -0.877541 / 2, 0.5
    control = (2 * control_a + control_b) / 3
    a1 = w - (sigmoid(w) - 1 - control_a + control)
    a2 = a1 - (sigmoid(a1) - 1 - control_a + control)
    b1 = w - (sigmoid(w) - control_b + control)
    # The paper's option II.
    control_a, control_b = control_a - control + (w - a2) / 2, control_b - control + (w - b1)
    state = train_one_weight(tmp_path, "scaffold", rounds=2)
    assert state["weights"] == pytest.approx([(2 * a2 + b1) / 3], abs=1e-5)
    assert state["control"] == pytest.approx([(2 * control_a + control_b) / 3], abs=1e-5)


def test_decay_smoothing_and_skew_offset_match_a_manual_calculation(tmp_path):
    # Targets are 0.9 and 0.1. A's offset is log(3/3) - log(1/2), and B's log(1/3) - log(2/2).
    a1 = 0.9 - sigmoid(math.log(2))
    a2 = a1 + (0.9 - sigmoid(a1 + math.log(2))) / (1 + 0.25)
    b1 = 0.1 - sigmoid(math.log(1 / 3))
    state = train_one_weight(tmp_path, "fedavg", decay=0.25, label_smoothing=0.2, offset_skew=True)
    assert state["weights"] == pytest.approx([(2 * a2 + b1) / 3], abs=1e-6)


def make_small_module(width=4):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(3, width), nn.BatchNorm1d(width), nn.Linear(width, 3))


def draw_blobs(site_count, row_count=24, is_skewed=True):
    rng = np.random.default_rng(0)
    site_arrays = []
    for site in range(site_count):
        labels = np.where(
            is_skewed & (rng.random(row_count) < 0.7), site % 3, rng.integers(3, size=row_count)
        )
        splits = np.where(np.arange(row_count) % 4, TRAIN, VALIDATION)
        site_arrays.append(
            (2 * np.eye(3)[labels] + rng.normal(size=(row_count, 3)), labels, splits)
        )
    return site_arrays


def make_network(width=4):
    module = make_small_module(width)
    return Trainable(module, 3, [module[1]])


@settings(max_examples=8)
@given(st.lists(st.integers(2, 30), min_size=3, max_size=6), st.sampled_from(list(ALGORITHMS)))
def test_one_full_batch_step_equals_the_pooled_step(tmp_path_factory, sizes, name):
    site_arrays = [
        [a[:size] for a in arrays] for size, arrays in zip(sizes, draw_blobs(6, 30), strict=False)
    ]
    schedule = replace(SGD, rounds=1, batch_size=200)
    pooled = [np.concatenate(arrays) for arrays in zip(*site_arrays, strict=True)]
    directory = tmp_path_factory.mktemp("run")
    result, _ = run_training(
        directory, name, Trainable(make_small_module(), 3), schedule, site_arrays
    )

    module, is_training = make_small_module().eval(), pooled[2] == TRAIN
    logits = module(torch.tensor(pooled[0][is_training]).float())
    nn.functional.cross_entropy(logits, torch.tensor(pooled[1][is_training])).backward()
    expected = torch.cat([(p - p.grad).detach().flatten() for p in module.parameters()])
    assert result.state["weights"] == pytest.approx(expected.numpy(), abs=1e-5)


def test_a_single_site_with_keep_moments_equals_plain_adam(tmp_path):
    schedule = Schedule(rounds=4, batch_size=99, learning_rate=0.1, keep_moments=True, patience=0)
    network, (x, labels, splits) = Trainable(make_small_module(), 3), draw_blobs(1)[0]
    learner = Learner(x, labels, splits, network, schedule, SiteStateStore(tmp_path), (0,))
    config = make_loop_config(schedule, tmp_path / "latest")
    state = run_rounds(
        LocalFederation(learner), ALGORITHMS["fedavg"], network.get_state, config
    ).state

    module = make_small_module().eval()
    adam = torch.optim.Adam(module.parameters(), 0.1)
    for _ in range(4):
        adam.zero_grad()
        logits = module(torch.tensor(x[splits == TRAIN]).float())
        nn.functional.cross_entropy(logits, torch.tensor(labels[splits == TRAIN])).backward()
        adam.step()
    expected = nn.utils.parameters_to_vector(module.parameters()).detach()
    assert state["weights"] == pytest.approx(expected.numpy(), abs=1e-4)


def test_running_statistics_are_averaged_by_size(tmp_path):
    site_arrays = [
        ([[v], [3 * v]] * n, [0, 1] * n, [TRAIN] * 2 * n) for v, n in [(1, 1), (2, 1), (4, 2)]
    ]
    module = nn.Sequential(nn.BatchNorm1d(1, momentum=1), nn.Linear(1, 2))
    schedule = replace(SGD, rounds=1, batch_size=9)
    result, _ = run_training(
        tmp_path, "fedavg", Trainable(module, 2, [module[0]]), schedule, site_arrays
    )
    means, variances = np.array([2, 4, 8]), np.array([2, 8, 64 / 3])
    fractions = np.array([0.25, 0.25, 0.5])
    assert result.state["statistics"] == pytest.approx([fractions @ means, fractions @ variances])


class KilledError(Exception):
    pass


@pytest.mark.parametrize("name", ALGORITHMS)
def test_resumed_equals_uninterrupted_when_sites_are_ahead_of_the_checkpoint(tmp_path, name):
    schedule = Schedule(
        rounds=5, batch_size=8, learning_rate=0.02, participation=0.8, keep_moments=True, patience=0
    )
    expected, expected_federation = run_training(
        tmp_path / "a", name, make_network(), schedule, draw_blobs(5)
    )
    assert expected.history[-1].loss < 0.8 * expected.history[0].loss
    assert [record.sites for record in expected.history] == [0, 4, 4, 4, 4, 4]

    latest, snapshots = tmp_path / "b" / "latest", []

    def crash_in_round_3(history):
        snapshots.append(latest.read_bytes())
        if len(history) == 4:
            latest.write_bytes(snapshots[-2])
            raise KilledError

    with pytest.raises(KilledError):
        run_training(latest.parent, name, make_network(), schedule, draw_blobs(5), crash_in_round_3)
    resumed, resumed_federation = run_training(
        latest.parent, name, make_network(), schedule, draw_blobs(5)
    )
    for key in expected.state:
        assert np.array_equal(resumed.state[key], expected.state[key])
    assert np.array_equal(resumed.best["weights"], expected.best["weights"])
    assert resumed_federation.traffic.sums == expected_federation.traffic.sums
    with pytest.raises(InputError, match="already past round 2"):
        run_training(
            latest.parent, name, make_network(), replace(schedule, rounds=2), draw_blobs(5)
        )


def test_early_stopping_keeps_the_best_round(tmp_path):
    # Training lowers w from 3, which raises the validation loss, so round 0 is the best.
    site_arrays = [([[1.0], [1.0]], [0, 1], [TRAIN, VALIDATION])] * 3
    network = Trainable(OneWeight(), 2)
    network.weights += 3
    result, _ = run_training(tmp_path, "fedavg", network, replace(SGD, patience=2), site_arrays)
    assert (len(result.history), result.best["weights"]) == (3, [3])


def test_a_diverging_site_is_named_and_its_round_is_discarded(tmp_path):
    site_arrays, network, snapshots = draw_blobs(4), make_network(), []
    schedule = Schedule(rounds=5, batch_size=8, learning_rate=0.02, patience=0)
    federation, learners = make_federation(tmp_path, "fedavg", network, schedule, site_arrays)

    def corrupt_input(history):
        snapshots.append(Path(tmp_path, "latest").read_bytes())
        if len(history) == 3:
            learners["s2"].x[1] = np.nan

    config = make_loop_config(schedule, tmp_path / "latest", corrupt_input)
    result = run_rounds(federation, ALGORITHMS["fedavg"], network.get_state, config)
    assert "round 3. s2 refused: Its training loss is not finite" in result.fault
    assert (tmp_path / "latest").read_bytes() == snapshots[2]
    assert all(np.isfinite(array).all() for array in result.best.values())
    assert federation.sum(validate_network, result.best)["examples"] == 24


def test_a_fixed_roster_cannot_be_sampled(tmp_path):
    schedule, network = Schedule(participation=0.8), make_network()
    _, learners = make_federation(tmp_path, "fedavg", network, schedule, draw_blobs(5))
    fixed = create_federation(learners, (validate_network, ALGORITHMS["fedavg"].update_step))
    config = make_loop_config(schedule, tmp_path / "latest")
    with pytest.raises(ProtocolError, match="changing roster"):
        run_rounds(fixed, ALGORITHMS["fedavg"], network.get_state, config)


def test_a_sample_is_never_smaller_than_a_quorum(tmp_path):
    schedule = Schedule(rounds=1, participation=0.1)
    result, _ = run_training(tmp_path, "fedavg", make_network(), schedule, draw_blobs(7))
    assert result.history[1].sites == 4


def test_memory_does_not_grow_with_site_count(tmp_path):
    def measure_peak_bytes(site_count):
        network, site_arrays = Trainable(make_small_module(50_000), 3), draw_blobs(site_count, 4)
        tracemalloc.start()
        run_training(
            tmp_path / str(site_count), "scaffold", network, Schedule(rounds=1), site_arrays
        )
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak_bytes

    assert measure_peak_bytes(15) < 1.1 * measure_peak_bytes(4)


def test_a_damaged_or_newer_checkpoint_is_rejected_and_partial_writes_are_removed(tmp_path):
    checkpoint = Checkpoint(tmp_path / "checkpoints" / "latest")
    checkpoint.save({"x": np.arange(99)}, {})
    (tmp_path / "checkpoints" / ".lungfed-killed").mkdir()
    checkpoint.save({"x": np.arange(99)}, {"round": 1})
    assert list((tmp_path / "checkpoints").iterdir()) == [checkpoint.path]
    assert checkpoint.path.stat().st_mode & 0o077 == 0
    content = checkpoint.path.read_bytes()
    for changed, message in [
        (content[:-1] + b"\1", "damaged"),
        (content[:50], "damaged"),
        (content.replace(b'version\\": 1', b'version\\": 2'), "newer"),
    ]:
        checkpoint.path.write_bytes(changed)
        with pytest.raises(InputError, match=message):
            checkpoint.load()
