"""Testing any modality's predictor on the sites' test examples, through sums."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lungfed.arrays import Arrays
from lungfed.data.dataset import SiteDataset
from lungfed.data.splitting.split import TEST, VALIDATION
from lungfed.evaluation import dp_calibration, dp_metrics
from lungfed.evaluation.counts import (
    SCORE_BINS,
    STUDY_SCORE_BINS,
    Outcomes,
    count_predictions,
    sum_auc_variances,
)
from lungfed.evaluation.metrics import Metrics, summarise_counts
from lungfed.federation.step import Step, SumProvider, Terms, count_term_values
from lungfed.models.base import Predictor
from lungfed.study import Budget


@dataclass(frozen=True)
class Evaluator:
    """The evaluation steps for one type of predictor. Each modality gives them IDs of its own."""

    predictor_type: type[Predictor]
    counts_step_id: str
    variance_step_id: str
    noisy_counts_step_id: str
    noisy_confidence_step_id: str

    @property
    def confidence_step(self) -> Step:
        """The step whose noisy total determines the temperature."""

        def sum_overconfidence(dataset: SiteDataset, message: Arrays) -> Terms:
            validation = dataset.select_split(VALIDATION)
            logits = self.predictor_type.from_arrays(message).compute_example_logits(validation)
            return dp_calibration.sum_overconfidence(logits, validation)

        disclosure = "by how much the model's confidence exceeds its accuracy"
        return Step(self.noisy_confidence_step_id, sum_overconfidence, disclosure)

    def list_test_steps(self, class_count: int, has_noise: bool) -> list[Step]:
        disclosure = "counts of test {} by true class, predicted class and score"
        if has_noise:
            step = Step(
                self.noisy_counts_step_id, self._count_patients, disclosure.format("patients")
            )
            max_values = dp_metrics.count_values(class_count)
            return [step.with_allocation(dp_metrics.ALLOCATION, max_values)]
        max_values = count_term_values(
            count_predictions(Outcomes.make_empty(class_count), STUDY_SCORE_BINS)
        )
        variance_disclosure = (
            "one number for each class, which gives the test's confidence intervals"
        )
        return [
            Step(
                self.counts_step_id,
                self._count_examples,
                disclosure.format("examples"),
                1,
                max_values,
            ),
            Step(self.variance_step_id, self._sum_variance, variance_disclosure, 1, class_count),
        ]

    def compute_metrics(
        self,
        federation: SumProvider,
        predictor: Predictor,
        class_names: Sequence[str],
        budget: Budget | None = None,
        is_study: bool = False,
    ) -> Metrics:
        """Test `predictor` at all sites. With `is_study`, scores leave a site in coarse bins."""
        steps, arrays = self.list_test_steps(len(class_names), bool(budget)), predictor.to_arrays()
        if budget:
            return dp_metrics.summarise_noisy_counts(
                federation.sum(steps[0], arrays), class_names, budget
            )
        score_bins = np.array(STUDY_SCORE_BINS if is_study else SCORE_BINS)
        totals = federation.sum(steps[0], {**arrays, "score_bins": score_bins})
        variances = federation.sum(steps[1], {**arrays, "scores": totals["scores"]})
        return summarise_counts({**totals, **variances}, class_names)

    def _count_examples(self, dataset: SiteDataset, message: Arrays) -> Terms:
        return count_predictions(
            self._predict_outcomes(dataset, message), int(message["score_bins"])
        )

    def _sum_variance(self, dataset: SiteDataset, message: Arrays) -> Terms:
        return sum_auc_variances(self._predict_outcomes(dataset, message), message)

    def _count_patients(self, dataset: SiteDataset, message: Arrays) -> Terms:
        return dp_metrics.count_patients(self._predict_outcomes(dataset, message))

    def _predict_outcomes(self, dataset: SiteDataset, message: Arrays) -> Outcomes:
        return predict_test_outcomes(dataset, self.predictor_type.from_arrays(message))


def predict_test_outcomes(dataset: SiteDataset, predictor: Predictor) -> Outcomes:
    test = dataset.select_split(TEST)
    return Outcomes.from_predictions(predictor.predict_examples(test), test.labels, test.groups)


def compute_local_metrics(outcomes: Outcomes, class_names: Sequence[str]) -> Metrics:
    """Compute the same metrics as an `Evaluator`, for a caller that holds all the outcomes."""
    totals = {name: term.values for name, term in count_predictions(outcomes).items()}
    variances = {name: term.values for name, term in sum_auc_variances(outcomes, totals).items()}
    return summarise_counts(totals | variances, class_names)
