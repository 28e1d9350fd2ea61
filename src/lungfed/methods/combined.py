"""`combined`: the network of `cf-ctn`, and then the trees of `mif-gbf` on its logits."""

from lungfed.arrays import Array
from lungfed.federation.step import Federation, Step
from lungfed.methods.base import RunContext
from lungfed.methods.cf_ctn import CfCtn
from lungfed.methods.mif_gbf import boost_stage, limit_histogram_step
from lungfed.methods.tabular_method import FittedStage
from lungfed.models.tabular.binning import FeatureBinning


class Combined(CfCtn):
    def list_classifier_steps(self) -> list[Step]:
        return [*super().list_classifier_steps(), limit_histogram_step(self)]

    def fit_classifier(
        self,
        federation: Federation,
        binning: FeatureBinning,
        class_counts: Array,
        context: RunContext,
    ) -> FittedStage:
        stage = super().fit_classifier(federation, binning, class_counts, context)
        return boost_stage(self, federation, stage, context)
