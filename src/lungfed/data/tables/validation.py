"""Grouping the rows of a clinical table, and checking it for target leakage and site bias."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

import numpy as np

from lungfed.arrays import Array
from lungfed.data.images.validation import MIN_RELIABLE_GROUP_COUNT
from lungfed.data.splitting.groups import find_connected_groups
from lungfed.data.tables.clinical import ClinicalData
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.data.validation import SAME_SPLIT_MESSAGE, Problem, make_warnings

RowImages = Mapping[int, tuple[bytes, Hashable]]  # Each image's digest and group, by row index.

# Warning thresholds, as relative reductions of the majority-class baseline's error rate.
LEAKAGE_THRESHOLD = 0.85
SITE_BIAS_THRESHOLD = 0.2
_SAMPLE_ROWS = 20_000


def group_rows(
    data: ClinicalData, row_images: RowImages | None = None
) -> tuple[Array, list[Problem]]:
    """Return each row's group index, and warnings about duplicate rows.

    Rows are grouped by patient, by identical values, and by the groups of `row_images`. In a table
    with a few low-cardinality columns, different patients often have identical values by chance.
    Such rows are not grouped, or no combination of values could be in both training and test data.
    """
    # Adding zero makes -0 equal to 0.
    digests = [hashlib.blake2b(values + 0, digest_size=16).digest() for values in data.values]
    keys: list[tuple[Hashable, ...]] = [row.groups for row in data.rows]
    for index, (digest, group) in (row_images or {}).items():
        digests[index] += digest
        keys[index] += (group,)
    copies = defaultdict(list)
    for row, row_digest in zip(data.rows, digests, strict=True):
        copies[row_digest].append(row)
    repeated = [rows for rows in copies.values() if len(rows) > 1]
    if repeated and len(data.rows) * _compute_match_probability(data.values) > 0.5:
        seen, repeated = Counter[bytes](), []
        for index, row in enumerate(data.rows):
            row_digest = digests[index] + repr((row.label, row.groups, row.site)).encode()
            seen[row_digest] += 1
            digests[index] = hashlib.blake2b(row_digest + b"%d" % seen[row_digest]).digest()
    details: dict[bool, list[str]] = {False: [], True: []}
    for rows in repeated:
        details[len({row.label for row in rows}) > 1].append(" = ".join(r.name for r in rows[:10]))
    return find_connected_groups(keys, digests), [
        *make_warnings(f"Duplicate rows {SAME_SPLIT_MESSAGE}", details[False]),
        *make_warnings("Rows with the same values carry different classes", details[True]),
    ]


def group_rows_by_site(data: ClinicalData, row_images: RowImages) -> tuple[Array, list[Problem]]:
    """Apply `group_rows` to each site separately, because real sites cannot compare rows."""
    by_site = defaultdict(list)
    for index, row in enumerate(data.rows):
        by_site[row.site].append(index)
    groups, problems, group_count = np.zeros(len(data.rows), np.int64), [], 0
    for site in sorted(by_site, key=str):
        indices = by_site[site]
        site_images = {index: row_images[i] for index, i in enumerate(indices) if i in row_images}
        site_groups, duplicates = group_rows(data.select(indices), site_images)
        groups[indices] = group_count + site_groups
        group_count += site_groups.max() + 1
        problems += duplicates
    return groups, problems


def audit_table(data: ClinicalData, groups: Array) -> list[Problem]:
    class_indices = {label.name: index for index, label in enumerate(data.labels)}
    labels = np.array([class_indices[row.label] for row in data.rows])
    group_counts = np.bincount(
        np.unique(groups * len(class_indices) + labels) % len(class_indices),
        minlength=len(class_indices),
    )
    rare = [
        f"{name}: {group_counts[index]}"
        for name, index in class_indices.items()
        if group_counts[index] < MIN_RELIABLE_GROUP_COUNT
    ]
    problems = make_warnings(
        f"Classes with under {MIN_RELIABLE_GROUP_COUNT} patients give rough scores", rare
    )

    sample = np.random.default_rng(0).permutation(len(labels))[:_SAMPLE_ROWS]
    for column, values in zip(data.schema.columns, data.values[sample].T, strict=True):
        accuracy, error_reduction = _score_bins(_bin_values(values), labels[sample])
        if error_reduction >= LEAKAGE_THRESHOLD:
            message = (
                f"`{column.name}` alone gives away `{data.schema.target}` in {accuracy:.0%} of "
                "rows. If it would not be known in time, leave it out with --ignore."
            )
            problems.append(Problem("warning", message))
    sites = np.unique([data.rows[index].site or "" for index in sample], return_inverse=True)[1]
    accuracy, error_reduction = _score_bins(sites, labels[sample])
    if error_reduction >= SITE_BIAS_THRESHOLD:
        message = (
            f"The site alone predicts `{data.schema.target}` in {accuracy:.0%} of rows. A model "
            "can score well by recognising the site, and then fail at a new one."
        )
        problems.append(Problem("warning", message))
    return problems


def _compute_match_probability(values: Array) -> float:
    """Return the probability that two rows are identical, assuming independent columns."""
    column_counts = (np.unique(column, return_counts=True)[1] for column in values.T)
    return float(np.prod([np.square(counts / len(values)).sum() for counts in column_counts]))


def _bin_values(values: Array) -> Array:
    distinct, indices = np.unique(values, return_inverse=True)
    if len(distinct) <= BIN_COUNT:
        return indices
    edges = np.nanquantile(values, np.linspace(0, 1, min(BIN_COUNT, len(values) // 8 + 2)))
    return np.where(np.isnan(values), 0, np.searchsorted(edges, values) + 1)


def _score_bins(bins: Array, labels: Array) -> tuple[float, float]:
    """Return the leave-one-out accuracy of predicting the majority class of each row's bin.

    Also return the relative reduction in error rate from the majority-class baseline.
    """
    counts = np.zeros((bins.max() + 1, labels.max() + 1))
    np.add.at(counts, (bins, labels), 1)
    priors = counts.sum(axis=0) / len(labels)
    scores = counts[bins] - (labels[:, None] == np.arange(len(priors))) + priors / 2
    accuracy = float((scores.argmax(axis=1) == labels).mean())
    return accuracy, (accuracy - priors.max()) / max(1 - priors.max(), 1e-9)
