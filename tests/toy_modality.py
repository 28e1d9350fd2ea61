"""A modality and two methods defined outside the package, as a contributor would add them.

A `.points` file has one JSON list on each line: a patient, a site, a class, and two coordinates.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lungfed.data.dataset import SiteDataset
from lungfed.data.splitting.plan import find_groups, make_split_plan
from lungfed.data.splitting.split import TRAIN
from lungfed.data.tables.clinical import ClinicalRow
from lungfed.evaluation.counts import Outcomes, make_integer_term
from lungfed.evaluation.steps import Evaluator
from lungfed.federation.step import define_step
from lungfed.methods.base import InputSpec, Method, TrainingResult
from lungfed.methods.tabular_method import FittedStage, TabularMethod
from lungfed.models.base import Model, ModelCard, Predictions
from lungfed.models.image.classifier import log_softmax
from lungfed.study import Label, Record
from lungfed.workflows.modalities.base import (
    DatasetLoader,
    Modality,
    StudyDataDescription,
    StudyDraft,
)
from lungfed.workflows.modalities.validation import build_validation_report
from lungfed.workflows.simulation.partitioned_dataset import partition_dataset


@dataclass(frozen=True)
class PointDataset(SiteDataset):
    class_count: int
    points: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    splits: np.ndarray


@dataclass(frozen=True)
class CentroidClassifier:
    centroids: np.ndarray

    def to_arrays(self):
        return {"centroids": self.centroids}

    @classmethod
    def from_arrays(cls, arrays):
        return cls(arrays["centroids"])

    def predict_points(self, points):
        logits = -np.square(points[:, None] - self.centroids).sum(axis=2) / 200
        return Predictions(np.exp(log_softmax(logits)), np.full(len(points), "ok"))

    def predict_examples(self, dataset):
        return self.predict_points(dataset.points)

    def compute_membership_scores(self, dataset):
        return {"loss": self.predict_examples(dataset).probabilities.max(axis=1)}


class PointCard(ModelCard):
    kind: Literal["points"] = "points"


class PointModel(Model):
    kind = example_noun = "points"

    def build_card(self):
        return PointCard(labels=self.labels, provenance=self.provenance)

    def group_tensors(self):
        return {"classifier": self.classifier.to_arrays()}


class PointInputs(InputSpec):
    evaluator = Evaluator(CentroidClassifier, *(f"points.{name}" for name in "abcd"))


class PointPrediction(Record):
    labels: list[str]


def read_points(path):
    """Return the rows, the class labels and the coordinates in the file at `path`."""
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    rows = [
        ClinicalRow(row_number, line[2], (line[0],), line[1], None)
        for row_number, line in enumerate(lines)
    ]
    labels = tuple(
        Label(name=name, nature="unknown") for name in sorted({row.label for row in rows})
    )
    return rows, labels, np.array([line[3:] for line in lines])


def assign_group_ids(rows):
    return find_groups(rows, [row.groups[0].encode() for row in rows])


class PointLoader(DatasetLoader):
    def __init__(self, config):
        rows, labels, points = read_points(config.path)
        indices = config.select_site_examples(rows)
        super().__init__(config, [rows[index] for index in indices], labels)
        self.points = points[indices]

    def partition_dataset(self, sites, split, seed):
        plan = make_split_plan(
            self.examples, self.labels, assign_group_ids(self.examples), sites, split, seed
        )
        dataset = PointDataset(len(self.labels), self.points, plan.labels, plan.groups, plan.splits)
        digest = hashlib.sha256(self.points.tobytes()).hexdigest()
        return partition_dataset(dataset, np.arange(len(dataset)), digest, plan, sites, [])

    def describe_inputs(self, method):
        return PointInputs()

    def list_patient_ids(self):
        return {row.groups[0].encode() for row in self.examples}


class PointModality(Modality):
    name = example_noun = "points"
    comparison_methods = ("centroid",)

    def matches_data(self, path):
        return path.suffix == ".points"

    def load_dataset(self, config):
        return PointLoader(config)

    def check_dataset(self, path, options, method_name, progress):
        rows, labels, _ = read_points(path)
        return build_validation_report(
            self.name, len(rows), rows, labels, assign_group_ids(rows), []
        )

    def load_model(self, content, tensors):
        card, classifier = PointCard(**content), CentroidClassifier(tensors["classifier.centroids"])
        return PointModel(card.labels, classifier, card.provenance)

    def predict_labelled_data(self, path, model, options, progress):
        rows, _, points = read_points(path)
        labels = [model.class_names.index(row.label) for row in rows]
        return Outcomes.from_predictions(
            model.classifier.predict_points(points), labels, assign_group_ids(rows)
        ), []

    def predict_inputs(self, paths, model, options, progress):
        probabilities = model.classifier.predict_points(read_points(*paths)[2]).probabilities
        return PointPrediction(
            labels=[model.class_names[index] for index in probabilities.argmax(1)]
        )

    def draft_study(self, path, options, method):
        return StudyDraft({"modality": self.name}, *read_points(path)[:2], [])

    def describe_study_inputs(self, study, method, options):
        return PointInputs()

    def describe_study_data(self, study):
        return StudyDataDescription("Points in a plane", "classes", "locate patients' points")


@define_step("centroid.sum_points", "each class's number of points, and their sum")
def sum_points(dataset, message):
    training = dataset.select_split(TRAIN)
    membership = np.eye(dataset.class_count, dtype=int)[training.labels]
    return {
        "counts": make_integer_term(membership.sum(axis=0)),
        "sums": make_integer_term(membership.T @ training.points),
    }


class CentroidMethod(Method):
    def list_training_steps(self):
        return [sum_points]

    def fit_model(self, federation, context):
        totals = federation.sum(sum_points, {})
        classifier = CentroidClassifier(totals["sums"] / totals["counts"][:, None])
        provenance = self.build_provenance(context, runtime="numpy")
        return TrainingResult(PointModel(self.labels, classifier, provenance), seconds=0)


class PriorMethod(TabularMethod):
    """A method for an existing modality. It predicts the class frequencies for every patient."""

    def list_classifier_steps(self):
        return []

    def fit_classifier(self, federation, binning, class_counts, context):
        return FittedStage.from_prior(binning, class_counts)
