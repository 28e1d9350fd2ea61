"""`cf-ctn`: convolutional and clinical tokens, fused by a transformer (the severity paper, III.C).

Eq. 20 averages features across sites, which would mix patients. Here tokens are fused within one
patient, and only weights are summed, with the site attention of eq. 25. Unlike in eq. 22, the
classifier reads the transformer's output. The layers are in `models.tabular.fusion`.
"""

from lungfed.methods.neural.table_network import TableNetworkMethod


class CfCtn(TableNetworkMethod):
    architecture = "fusion"
