"""`scaffold`: control variates correct each gradient for the site's drift.

Karimireddy et al. 2020, algorithm 1, with a server learning rate of 1. A site's control variate is
the mean of its gradients in its last round. Under SGD that equals their option II; unlike the
formula of option II, it also holds under Adam. Sites are weighted by example count, as in FedAvg,
instead of equally.
"""

import numpy as np
import torch
from torch import Tensor

from lungfed.arrays import Arrays
from lungfed.federation.step import Terms, define_step
from lungfed.methods import fedavg
from lungfed.methods.neural.local_training import UPDATE_DISCLOSURE, Learner, train_locally
from lungfed.methods.neural.round_loop import Algorithm
from lungfed.privacy.secure_aggregation.fixed_point import Term

CONTROL = "control"

_CONTROL_BOUND = 64


@define_step("scaffold.update", UPDATE_DISCLOSURE)
def compute_site_update(learner: Learner, message: Arrays) -> Terms:
    network, round_number = learner.network, int(message["round"])
    zeros = 0 * message["weights"]
    old_control = learner.state_store.load_before_round(round_number, CONTROL).get(CONTROL, zeros)
    correction = network.make_tensor(message.get(CONTROL, zeros) - old_control)
    gradient_sum = torch.zeros_like(correction)

    def correct_gradient(gradient: Tensor) -> None:
        gradient_sum.add_(gradient)
        gradient.add_(correction)

    update = train_locally(learner, message, correct_gradient)
    new_control = gradient_sum.cpu().numpy() / max(1, update.step_count)
    learner.state_store.save_for_round(round_number, CONTROL, {CONTROL: new_control})
    control_term = Term(update.fraction * (new_control - old_control), _CONTROL_BOUND, 32)
    return update.make_terms() | {CONTROL: control_term}


def apply_aggregate(state: Arrays, totals: Arrays) -> Arrays:
    # Not divided by totals["share"]: the control is the mean over all sites, including absent ones.
    control = state.get(CONTROL, 0) + totals[CONTROL]
    return {**fedavg.apply_aggregate(state, totals), CONTROL: control.astype(np.float32)}


ALGORITHM = Algorithm(compute_site_update, apply_aggregate, auxiliary_names=(CONTROL,))
