"""A forecast of the accuracy that DP noise would cost a study, from a simulation on its sample."""

from dataclasses import dataclass
from statistics import fmean

from lungfed.data.splitting.partition import Partition
from lungfed.data.splitting.sites import SiteArrangement
from lungfed.evaluation.metrics import Metrics
from lungfed.evaluation.steps import compute_local_metrics, predict_test_outcomes
from lungfed.federation.in_process import create_federation
from lungfed.methods.base import RunContext
from lungfed.methods.config import configure_method
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath
from lungfed.study import DEFAULT_EPSILON, Budget
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.runs.config import FILLED_ID_PREFIX
from lungfed.workflows.runs.preparation import PreparedRun
from lungfed.workflows.study.validation import configure_study_run, read_study

SPLIT_COUNT = 3
# With fewer patients, each test split is too small for a meaningful score.
MIN_PATIENTS = 100
# The largest acceptable decrease in accuracy or in macro AUC.
MAX_ACCEPTABLE_LOSS = 0.05


@dataclass(frozen=True)
class ExpectedScore:
    """Means over the splits. `macro_auc` is None if a split's test patients lack a class."""

    accuracy: float
    macro_auc: float | None


@dataclass(frozen=True)
class Forecast:
    method: str
    budget: Budget
    patient_count: int
    has_patient_ids: bool  # If False, each example without an ID was counted as one patient.
    # Both are None if the sample has under `MIN_PATIENTS` patients.
    with_noise: ExpectedScore | None = None
    without_noise: ExpectedScore | None = None

    @property
    def is_too_small(self) -> bool:
        """Whether the noise costs over `MAX_ACCEPTABLE_LOSS`, or the sample gives no estimate."""
        noisy, exact = self.with_noise, self.without_noise
        if not (noisy and exact):
            return True
        auc_loss = exact.macro_auc - noisy.macro_auc if exact.macro_auc and noisy.macro_auc else 0
        return max(exact.accuracy - noisy.accuracy, auc_loss) > MAX_ACCEPTABLE_LOSS


def forecast_study(
    study: StrPath,
    data: StrPath,
    *,
    pixel_microns: float | None = None,
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
    progress: Progress = ignore_progress,
) -> Forecast:
    """Estimate a study's accuracy with and without DP noise, by simulating it on sample data.

    The sample is pooled, so its totals get the noise that all sites together would add. For speed,
    the modality's default method is used, at the study's budget or else at epsilon 8. Scores are
    averaged over three splits. `pixel_microns`, `encoder` and `weights` are described in `train`.

    Args:
        study: The study file.
        data: A labelled sample, as for `train`. An example without an ID counts as a patient.
        progress: A callback that reports the progress of long loops.

    Returns:
        The forecast. It has no scores if the sample has under 100 patients.

    Raises:
        InputError: If the study file is invalid, the sample has errors or does not match the study,
            or the encoder is not the study's.
    """
    options, parsed_study = DataOptions.from_arguments(locals()), read_study(study)
    config = configure_study_run(
        parsed_study, data, options, progress=progress, partition="iid", fills_patient_ids=True
    )
    budget = parsed_study.privacy.budget or Budget(epsilon=DEFAULT_EPSILON)
    methods = [
        configure_method(
            None,
            config.modality.name,
            {},
            method_budget,
            allows_extra_stages=parsed_study.allows_extra_stages,
        )
        for method_budget in (budget, None)
    ]
    method_name = methods[0].name
    with config.load_dataset() as loader:
        patient_ids = {example.groups[0] for example in loader.examples}
        has_patient_ids = not any(key.startswith(FILLED_ID_PREFIX) for key in patient_ids)
        if len(patient_ids) < MIN_PATIENTS:
            return Forecast(method_name, budget, len(patient_ids), has_patient_ids)
        pooled_site, scores = SiteArrangement(Partition("iid"), ["pooled"], []), []
        for seed in progress(range(SPLIT_COUNT), "Simulating the study", SPLIT_COUNT):
            dataset = loader.partition_dataset(pooled_site, "hashed", parsed_study.seed + seed)
            scores.append(
                [_train_and_test(PreparedRun(loader, dataset, method, seed)) for method in methods]
            )
    with_noise, without_noise = map(_average_scores, zip(*scores, strict=True))
    return Forecast(
        method_name, budget, len(patient_ids), has_patient_ids, with_noise, without_noise
    )


def _train_and_test(run: PreparedRun) -> Metrics:
    method, budget = run.create_method(), run.method_config.budget
    dataset = run.dataset.all_examples
    open_account = (lambda site_name: Account(Ledger(), budget)) if budget else None
    federation = create_federation(
        {"pooled": dataset}, method.list_steps(), open_account=open_account
    )
    model = method.fit_model(federation, RunContext()).model
    outcomes = predict_test_outcomes(dataset, model.classifier)
    return compute_local_metrics(outcomes, model.class_names)


def _average_scores(metrics: tuple[Metrics, ...]) -> ExpectedScore:
    aucs = [entry.macro_auc for entry in metrics if entry.macro_auc is not None]
    accuracy = fmean(entry.accuracy for entry in metrics)
    return ExpectedScore(accuracy, fmean(aucs) if len(aucs) == len(metrics) else None)
