"""`safam`: attention over features and over sites (the severity paper, III.D, eq. 28 to 30).

Feature attention is inside the network, in `models.tabular.feature_attention`. Site attention
weights each site's update before it is masked, so that the coordinator learns no site's weight.
"""

from lungfed.methods.neural.table_network import TableNetworkMethod


class Safam(TableNetworkMethod):
    architecture = "feature attention"
