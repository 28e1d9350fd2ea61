"""Five-fold accuracy, calibration, membership inference, leakage, and partition invariance."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import choose_size, parse_data_directory
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

import lungfed
from lungfed.data.images.features import PLAIN
from lungfed.data.images.validation import make_labels
from lungfed.data.manifest import read_manifest
from lungfed.data.splitting.groups import apply_groups_file
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.splitting.split import TEST, TRAIN, VALIDATION
from lungfed.evaluation.counts import Outcomes
from lungfed.evaluation.steps import compute_local_metrics
from lungfed.federation.in_process import create_federation
from lungfed.methods import one_round
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.classifier import stack_assessments
from lungfed.models.image.encoded_dataset import encode_examples
from lungfed.models.image.feature_cache import open_feature_cache
from lungfed.progress import ignore_progress
from lungfed.workflows.modalities.image.loader import partition_images

SPLIT_CASES = (("auto", 0), ("auto", 1), ("auto", 2), ("random", 0))
PARTITIONS = ((1, "iid"), (3, "iid"), (5, "skewed"), (10, "dirichlet:0.1"), (50, "dirichlet:0.3"))

data_directory = parse_data_directory(__doc__)
image_directory, groups_file = data_directory / "lc25000", data_directory / "lc25000_groups.csv"
examples = apply_groups_file(read_manifest(image_directory), groups_file).examples
labels = make_labels(examples)
class_names = [label.name for label in labels]
true_labels = np.array([class_names.index(example.label) for example in examples])
source_tiles = np.array([example.groups[0].removeprefix("group ") for example in examples])
# Only these source tiles were used to choose the layers, views and thresholds.
is_design_tile = np.array(
    [hashlib.sha256(tile.encode()).digest()[0] < 179 for tile in source_tiles]
)
sites = arrange_sites(examples, "skewed", 5)
encoder = lungfed.load_model().encoder


def cross_validate(cache, shuffle_seed):
    assessments, membership_aucs = np.empty(len(examples), object), []
    is_malignant = np.array([label.nature == "malignant" for label in labels])
    splitter = StratifiedGroupKFold(choose_size(5, 2), shuffle=True, random_state=shuffle_seed)
    for _, test in splitter.split(true_labels, true_labels, source_tiles):
        test_indices = set(test.tolist())
        fold = [
            replace(e, split="test" if i in test_indices else None) for i, e in enumerate(examples)
        ]
        partitioned = partition_images(
            encode_examples(fold, labels, cache, ignore_progress), sites, "auto", 0
        )
        assert len(partitioned.all_examples) == len(examples)
        federation = create_federation(partitioned.by_site, one_round.list_steps())
        classifier = one_round.fit_heads(federation, encoder.spec.features, is_malignant).classifier
        dataset = partitioned.all_examples
        assessments[test] = [classifier.assess_image(image) for image, _ in dataset.select(test)]

        attacked = dataset.select(dataset.splits != VALIDATION)
        features = np.array([image.rows[PLAIN] for image, _ in attacked])
        probabilities, novelty = classifier.score_rows(features)
        negative_confidence = -probabilities[np.arange(len(attacked)), attacked.labels]
        is_test = attacked.splits == TEST
        membership_aucs.append([roc_auc_score(is_test, s) for s in (novelty, negative_confidence)])
    return assessments, np.mean(membership_aucs, axis=0)


def print_metrics(title, assessments, selection):
    outcomes = Outcomes.from_predictions(
        stack_assessments(assessments[selection], len(class_names)),
        true_labels[selection],
        source_tiles[selection],
    )
    metrics = compute_local_metrics(outcomes, class_names)
    low, high = metrics.intervals["accuracy"]
    print(
        f"  {title}: {metrics.n} images, "
        f"accuracy {metrics.accuracy:.2%} ({low:.1%} to {high:.1%}), "
        f"macro AUC {metrics.macro_auc:.4f}, calibration error {metrics.calibration_error:.2%}, "
        f"ok {metrics.coverage:.1%}, correct when ok {metrics.accuracy_when_ok:.2%}"
    )


with open_feature_cache(open_runtime(encoder)) as cache:
    for shuffle_seed in range(choose_size(3, 1)):
        assessments, (novelty_auc, confidence_auc) = cross_validate(cache, shuffle_seed)
        print(f"Five folds, shuffle {shuffle_seed}")
        print_metrics("all tiles", assessments, slice(None))
        print_metrics("tiles not used in design", assessments, ~is_design_tile)
        print(f"  membership AUC: {novelty_auc:.3f} by novelty, {confidence_auc:.3f} by confidence")

    ungrouped = [replace(example, groups=()) for example in examples]
    for mode, seed in choose_size(SPLIT_CASES, SPLIT_CASES[:1]):
        dataset = encode_examples(ungrouped, labels, cache, ignore_progress)
        splits = partition_images(dataset, sites, mode, seed).plan.splits
        leaked_fraction = np.isin(
            source_tiles[splits == TEST], source_tiles[splits == TRAIN]
        ).mean()
        print(
            f"No groups file, --split {mode}, seed {seed}: "
            f"{leaked_fraction:.1%} share a source tile with a training image"
        )

for site_count, partition in choose_size(PARTITIONS, PARTITIONS[:1]):
    with tempfile.TemporaryDirectory() as output_directory:
        options = {"groups": groups_file, "sites": site_count, "partition": partition}
        run = lungfed.train(image_directory, Path(output_directory), **options)
    record = run.record
    local_accuracy = record.mean_alone_accuracy if site_count > 1 else record.test.accuracy
    print(
        f"{site_count} sites, {partition}: model {record.model_sha256[:12]}, "
        f"accuracy {record.test.accuracy:.1%}, a site alone {local_accuracy:.1%}, "
        f"sent {record.traffic.bytes_sent / site_count / 1e6:.1f} MB per site"
    )
