"""`pp-fne`: an ensemble of diverse networks (the severity paper, section III.A, eq. 2 and 10).

The paper's equations would expose each site's own models. Here the members are shared, and each is
trained through the secure sum with a class-balanced loss. Their probabilities are averaged. The
layers are in `models.tabular.ensemble`.
"""

from lungfed.methods.neural.table_network import TableNetworkMethod


class PpFne(TableNetworkMethod):
    architecture = "ensemble"
