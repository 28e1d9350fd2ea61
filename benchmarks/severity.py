"""Accuracy of the tabular methods.

On real tables, repeated patient-grouped cross-validation compares them with pooled XGBoost and
logistic regression. On synthetic data, they are compared with the Bayes optimum and with ablations.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import choose_size, fit_table_classifier, parse_data_directory
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from xgboost import XGBClassifier

from lungfed.data.splitting.plan import make_split_plan
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.splitting.split import TRAIN
from lungfed.data.synthetic.patients import CLASSES, draw_patients
from lungfed.data.tables.clinical import ColumnOptions, read_clinical_table
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import read_encoded_chunks
from lungfed.data.tables.validation import group_rows
from lungfed.methods.config import configure_method

FOLD_COUNT, SHUFFLE_SEEDS, SEEDS = choose_size((5, (0, 1), (1,)), (2, (0,), (1,)))
TRAIN_PATIENT_COUNT, TEST_PATIENT_COUNT = choose_size((5000, 50_000), (300, 300))
PARTITIONS = {"nlst": ("iid", 10), "lidc": ("site", None)}
METHODS = ("mif-gbf", "pp-fne", "cf-ctn", "safam", "combined")


def fit_classifier(by_site, table, name, seed=0, **settings):
    if name == "mif-gbf" and len(by_site) > 1:
        # Pooled training is faster, and tests check that it builds the same trees as federated.
        columns = zip(
            *((s.values, s.labels, s.groups, s.splits) for s in by_site.values()), strict=True
        )
        by_site = {"pooled": TableDataset(len(table.labels), *map(np.concatenate, columns))}
    settings |= choose_size({}, {"rounds": 1})
    config = configure_method(name, "table", settings)
    return fit_table_classifier(by_site, table.schema, config, seed)


def partition_table(table, test, partition, site_count, seed):
    """Return each site's dataset. Rows `test` are held out; 10% of the rest are validation."""
    groups, test_indices = group_rows(table)[0], set(test)
    sites = arrange_sites(table.rows, partition, site_count)
    rows = [
        replace(row, split="test" if i in test_indices else "train")
        for i, row in enumerate(table.rows)
    ]
    plan = make_split_plan(rows, table.labels, groups, sites, "auto", seed)
    dataset = TableDataset(len(table.labels), table.values, plan.labels, groups, plan.splits)
    return {name: dataset.select(plan.sites == index) for index, name in enumerate(sites.names)}


def predict_baselines(table, labels, train, test):
    columns = [
        values[:, None] if not count else np.c_[values[:, None] == range(count), np.isnan(values)]
        for values, count in zip(table.values.T, table.schema.category_counts, strict=True)
    ]
    x = np.hstack(columns).astype(float)
    trees = XGBClassifier(n_estimators=100, max_depth=3, learning_rate=0.05, n_jobs=1)
    is_missing = np.isnan(x)
    medians = np.nanmedian(x[train], axis=0)
    imputed = np.c_[np.where(is_missing, medians, x), is_missing[:, is_missing.any(axis=0)]]
    scaled = (imputed - imputed[train].mean(axis=0)) / (imputed[train].std(axis=0) + 1e-9)
    regression = LogisticRegression(alpha=10, max_iter=1000).fit(scaled[train], labels[train])
    return [
        ("XGBoost", trees.fit(x[train], labels[train]).predict_proba(x[test])),
        ("logistic regression", regression.predict_proba(scaled[test])),
    ]


def iterate_folds(table, seeds):
    class_names = [label.name for label in table.labels]
    labels = np.array([class_names.index(row.label) for row in table.rows])
    for seed in seeds:
        splitter = StratifiedGroupKFold(FOLD_COUNT, shuffle=True, random_state=seed)
        for train, test in splitter.split(labels, labels, group_rows(table)[0]):
            yield seed, labels, train, test


def compute_scores(labels, probabilities):
    """Return the macro AUC, the accuracy, and the recall of the rarest class."""
    predicted, rarest = probabilities.argmax(axis=1), np.bincount(labels).argmin()
    normalised = probabilities / probabilities.sum(axis=1, keepdims=True)
    auc = roc_auc_score(labels, normalised, multi_class="ovr")
    return auc, (predicted == labels).mean(), (predicted[labels == rarest] == rarest).mean()


def print_scores(title, scores):
    for name, rows in scores.items():
        auc, accuracy, recall = np.mean(rows, axis=0)
        print(
            f"{title}, {name}: AUC {auc:.4f}, accuracy {accuracy:.1%}, rarest {recall:.1%}",
            flush=True,
        )


def cross_validate(path, partition, site_count):
    table, scores = read_clinical_table(path, ColumnOptions()), {}
    for seed, labels, train, test in iterate_folds(table, SHUFFLE_SEEDS):
        by_site = partition_table(table, test.tolist(), partition, site_count, seed)
        classifiers = [(name, fit_classifier(by_site, table, name, seed)) for name in METHODS]
        classifiers += [
            ("a site alone", fit_classifier({name: dataset}, table, "mif-gbf", seed))
            for name, dataset in by_site.items()
            if (dataset.splits == TRAIN).any()
        ]
        predictions = [
            (name, classifier.predict_rows(table.values[test]).probabilities)
            for name, classifier in classifiers
        ]
        for name, probabilities in predict_baselines(table, labels, train, test) + predictions:
            scores.setdefault(name, []).append(compute_scores(labels[test], probabilities))
    print_scores(path.stem, scores)


def score_synthetic(temp_directory, seed):
    """Return scores on 50,000 synthetic test patients, after training on 5,000 at five sites."""
    draw_patients(TRAIN_PATIENT_COUNT, seed).write_csv(temp_directory / "train.csv")
    (test_patients := draw_patients(TEST_PATIENT_COUNT, 0)).write_csv(temp_directory / "test.csv")
    table = read_clinical_table(temp_directory / "train.csv", ColumnOptions())
    chunks = read_encoded_chunks(temp_directory / "test.csv", table.schema)
    values = np.concatenate([chunk.values for chunk in chunks])
    labels = np.searchsorted(CLASSES, test_patients.columns["Lung_Cancer_Severity"])
    clean, rng = partition_table(table, [], "site", None, seed), np.random.default_rng(seed)

    # At the second largest site, half of the labels are drawn at random.
    dataset = clean["Cancer Centre"]
    is_randomised = rng.random(len(dataset)) < 0.5
    noisy_labels = np.where(is_randomised, rng.integers(3, size=len(dataset)), dataset.labels)
    noisy = clean | {"Cancer Centre": replace(dataset, labels=noisy_labels)}
    # Drop 90% of the patients labelled Severe, from both the training and the test data.
    imbalanced = {
        n: s.select((s.labels < 2) | (rng.random(len(s)) < 0.1)) for n, s in clean.items()
    }
    is_kept = (labels < 2) | (rng.random(len(labels)) < 0.1)

    def fit_and_score(by_site, name, rows=slice(None), **settings):
        classifier = fit_classifier(by_site, table, name, seed, **settings)
        return compute_scores(labels[rows], classifier.predict_rows(values[rows]).probabilities)

    return {
        "best possible": compute_scores(labels, test_patients.probabilities),
        **{name: fit_and_score(clean, name) for name in METHODS},
        "noisy site, safam": fit_and_score(noisy, "safam"),
        "noisy site, safam without site attention": fit_and_score(noisy, "safam", site_attention=0),
        "noisy site, fedavg": fit_and_score(noisy, "fedavg"),
        "rare Severe, pp-fne": fit_and_score(imbalanced, "pp-fne", is_kept),
        "rare Severe, one member": fit_and_score(imbalanced, "pp-fne", is_kept, members=1),
    }


if __name__ == "__main__":
    data_directory = parse_data_directory(__doc__)
    with tempfile.TemporaryDirectory() as temp_directory:
        runs = [score_synthetic(Path(temp_directory), seed) for seed in SEEDS]
    print_scores("generated", {name: [run[name] for run in runs] for name in runs[0]})
    for name, (partition, site_count) in PARTITIONS.items():
        cross_validate(data_directory / "tables" / f"{name}.csv", partition, site_count)
