"""`fedprox`: FedAvg, with mu / 2 * |w - global w|² added to each site's loss (Li et al. 2020)."""

from torch import Tensor

from lungfed.arrays import Arrays
from lungfed.federation.step import Terms, define_step
from lungfed.methods import fedavg
from lungfed.methods.neural.local_training import UPDATE_DISCLOSURE, Learner, train_locally
from lungfed.methods.neural.round_loop import Algorithm


@define_step("fedprox.update", UPDATE_DISCLOSURE)
def compute_site_update(learner: Learner, message: Arrays) -> Terms:
    network = learner.network
    global_weights = network.make_tensor(message["weights"])

    def add_proximal_gradient(gradient: Tensor) -> None:
        gradient.add_(network.weights - global_weights, alpha=learner.schedule.proximal)

    return train_locally(learner, message, add_proximal_gradient).make_terms()


ALGORITHM = Algorithm(compute_site_update, fedavg.apply_aggregate)
