"""`fedavg`: the mean of the sites' weights, weighted by their example counts.

McMahan et al. 2017; section II.B of the detection paper. Sites send weight deltas instead of
weights, which gives the same mean in fewer bits. BatchNorm's running statistics are averaged with
the same site weights. Its integer counters have no effect, and are not aggregated.
"""

import numpy as np

from lungfed.arrays import Arrays
from lungfed.federation.step import Terms, define_step
from lungfed.methods.neural.local_training import UPDATE_DISCLOSURE, Learner, train_locally
from lungfed.methods.neural.round_loop import Algorithm


@define_step("fedavg.update", UPDATE_DISCLOSURE)
def compute_site_update(learner: Learner, message: Arrays) -> Terms:
    return train_locally(learner, message).make_terms()


def apply_aggregate(state: Arrays, totals: Arrays) -> Arrays:
    return {
        **state,
        "weights": (state["weights"] + totals["move"] / totals["share"]).astype(np.float32),
        "statistics": (totals["statistics"] / totals["share"]).astype(np.float32),
    }


ALGORITHM = Algorithm(compute_site_update, apply_aggregate)
