"""Per-site records, and single-site and pooled baselines. All need a simulation's data."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from lungfed.data.splitting.split import TEST, TRAIN
from lungfed.evaluation.counts import Outcomes
from lungfed.evaluation.records import RunRecord, Score, SiteRecord
from lungfed.evaluation.steps import compute_local_metrics, predict_test_outcomes
from lungfed.federation.step import Traffic
from lungfed.models.base import Predictor
from lungfed.progress import Progress
from lungfed.study import MIN_STORED_PATIENTS
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset


def build_site_records(
    site_datasets: Mapping[str, Any], model: Predictor, class_names: Sequence[str], traffic: Traffic
) -> list[SiteRecord]:
    records = []
    for name, site_dataset in site_datasets.items():
        training_labels = site_dataset.labels[site_dataset.splits == TRAIN]
        counts = np.bincount(training_labels, minlength=len(class_names))
        record = SiteRecord(
            name=name,
            training_examples=dict(zip(class_names, counts.tolist(), strict=True)),
            bytes_sent=traffic.sent[name],
            federated_at_home=_compute_score(
                predict_test_outcomes(site_dataset, model), class_names
            ),
        )
        records.append(record)
    return records


def add_baselines(
    record: RunRecord,
    model: Predictor,
    dataset: PartitionedDataset,
    fit_locally: Callable[[Any], Predictor],
    progress: Progress,
) -> RunRecord:
    """Return `record` with the scores of `fit_locally` on each site and on the pooled data."""
    if len(record.sites) == 1:
        return record.model_copy(
            update={"pooled": Score.from_metrics(record.test), "same_as_pooled": True}
        )
    class_names, all_examples = [label.name for label in record.labels], dataset.all_examples
    sites = list(record.sites)
    site_datasets = progress(dataset.by_site.values(), "Single-site baselines", len(sites))
    for index, site_dataset in enumerate(site_datasets):
        if (site_dataset.splits == TRAIN).any():
            outcomes = predict_test_outcomes(all_examples, fit_locally(site_dataset))
            site_mask = dataset.site_masks[sites[index].name]
            site_outcomes = outcomes.select(site_mask[all_examples.splits == TEST])
            scores = {
                "alone": _compute_score(outcomes, class_names),
                "alone_at_home": _compute_score(site_outcomes, class_names),
            }
            sites[index] = sites[index].model_copy(update=scores)
    pooled_model = fit_locally(all_examples)
    pooled_arrays, arrays = pooled_model.to_arrays().values(), model.to_arrays().values()
    is_same = all(map(np.array_equal, pooled_arrays, arrays, strict=True))
    score = _compute_score(predict_test_outcomes(all_examples, pooled_model), class_names)
    return record.model_copy(update={"sites": sites, "pooled": score, "same_as_pooled": is_same})


def suppress_small_sites(record: RunRecord, site_datasets: Mapping[str, Any]) -> RunRecord:
    """Remove each real site's counts and scores that are based on too few patients to share."""
    sites = []
    for site in record.sites:
        dataset, update = site_datasets[site.name], dict[str, Any]()
        pairs = np.unique(np.c_[dataset.labels, dataset.groups][dataset.splits == TRAIN], axis=0)
        patient_counts = np.bincount(pairs[:, 0], minlength=len(record.labels)).tolist()
        counts = dict(site.training_examples or {})
        for label, patient_count in zip(record.labels, patient_counts, strict=True):
            if 0 < patient_count < MIN_STORED_PATIENTS:
                counts[label.name] = None
        if len(np.unique(dataset.groups[dataset.splits == TEST])) < MIN_STORED_PATIENTS:
            update |= {"alone_at_home": None, "federated_at_home": None}
        sites.append(site.model_copy(update=update | {"training_examples": counts}))
    return record.model_copy(update={"sites": sites})


def _compute_score(outcomes: Outcomes, class_names: Sequence[str]) -> Score | None:
    if not len(outcomes.labels):
        return None
    return Score.from_metrics(compute_local_metrics(outcomes, class_names))
