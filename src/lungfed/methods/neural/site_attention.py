"""Site attention, for `safam` and `cf-ctn` (the severity paper, eq. 25, 28 and 29).

Each site scores the global model's loss on its validation rows, relative to the loss over all
sites. A site whose labels disagree with the other sites' gets a low score. The site multiplies its
update and its example fraction by exp(score) before masking. The ratio of the totals is then the
softmax-weighted mean, and the coordinator learns no site's weight.
"""

from dataclasses import replace

import numpy as np

from lungfed.arrays import Arrays
from lungfed.evaluation.counts import FRACTION_UNIT
from lungfed.federation.step import Terms, define_step
from lungfed.hyperparameters import Schedule, TableRecipe
from lungfed.methods import fedavg
from lungfed.methods.neural.local_training import (
    UPDATE_DISCLOSURE,
    Learner,
    train_locally,
    validate_network,
)
from lungfed.methods.neural.round_loop import Algorithm

_SCORE_RANGE = (-4, 1)
# The score of a site with this many validation rows is shrunk halfway to zero.
_SHRINKAGE_ROW_COUNT = 20


@define_step("site_attention.update", UPDATE_DISCLOSURE)
def compute_site_update(learner: Learner, message: Arrays) -> Terms:
    sums = {name: term.values for name, term in validate_network(learner, message).items()}
    row_count = int(sums["examples"])
    total_loss = sums["losses"][int(message["temperature"])] * FRACTION_UNIT
    excess_loss = total_loss - row_count * message["loss"]
    # Subtract the maximum score, so that the terms stay within their bounds.
    weight = np.exp(compute_site_score(learner.schedule, excess_loss, row_count) - _SCORE_RANGE[1])
    update = train_locally(learner, message)
    return replace(update, fraction=update.fraction * float(weight)).make_terms()


def compute_site_score(schedule: Schedule, excess_loss: float, row_count: float) -> float:
    assert isinstance(schedule, TableRecipe)
    unbounded = -schedule.site_attention * excess_loss / (row_count + _SHRINKAGE_ROW_COUNT)
    return float(np.clip(unbounded, *_SCORE_RANGE))


ALGORITHM = Algorithm(compute_site_update, fedavg.apply_aggregate)
