"""`fednova`: the mean weight delta per step, times the mean step count (Wang et al. 2020).

In FedAvg a large site counts twice: through its weight, and by taking more steps. In FedNova it
counts once. All local steps are weighted equally, which is exact for SGD and approximate for Adam.
"""

from dataclasses import replace

import numpy as np

from lungfed.arrays import Arrays
from lungfed.federation.step import Terms, define_step
from lungfed.methods import fedavg
from lungfed.methods.neural.local_training import UPDATE_DISCLOSURE, Learner, train_locally
from lungfed.methods.neural.round_loop import Algorithm
from lungfed.privacy.secure_aggregation.fixed_point import Term

_STEP_COUNT_BOUND = 2**30
# The delta per step is small, so it is scaled up before it is quantised to 32 bits.
_DELTA_SCALE = 16


@define_step("fednova.update", UPDATE_DISCLOSURE)
def compute_site_update(learner: Learner, message: Arrays) -> Terms:
    update = train_locally(learner, message)
    delta_per_step = update.weight_delta * _DELTA_SCALE / max(1, update.step_count)
    terms = replace(update, weight_delta=delta_per_step).make_terms()
    return terms | {"steps": Term(np.array(update.fraction * update.step_count), _STEP_COUNT_BOUND)}


def apply_aggregate(state: Arrays, totals: Arrays) -> Arrays:
    steps = totals["steps"] / totals["share"]
    return fedavg.apply_aggregate(state, {**totals, "move": totals["move"] * steps / _DELTA_SCALE})


ALGORITHM = Algorithm(compute_site_update, apply_aggregate)
