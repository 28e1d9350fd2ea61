"""`logistic`: multinomial logistic regression on the networks' inputs, as a baseline."""

from lungfed.methods.neural.table_network import TableNetworkMethod


class Logistic(TableNetworkMethod):
    architecture = "linear"
