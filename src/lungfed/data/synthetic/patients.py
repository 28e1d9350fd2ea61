"""Synthetic patients with the columns of the severity paper's table I. None of them is real.

Sites differ in size and in patient population, but severity has the same conditional distribution
at every site, so the Bayes-optimal accuracy is known.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lungfed.arrays import Array

CLASSES = ("Mild", "Moderate", "Severe")
# Each site's fraction of the patients, mean age, fraction of smokers, and shift in both features.
_SITES = {
    "Northside": (0.40, 62, 0.45, 0.0),
    "Cancer Centre": (0.25, 67, 0.70, 0.6),
    "Screening Clinic": (0.18, 57, 0.55, -0.6),
    "Riverside": (0.12, 71, 0.35, 0.2),
    "Hill Farm": (0.05, 64, 0.25, -0.2),
}
_THRESHOLDS = np.array([-1.2, 2.6])


@dataclass(frozen=True)
class SyntheticPatients:
    columns: dict[str, Array]
    probabilities: Array  # The class probabilities from which each severity was drawn.

    @property
    def best_accuracy(self) -> float:
        return float(self.probabilities.max(axis=1).mean())

    def write_csv(self, path: Path) -> None:
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = zip(*(column.tolist() for column in self.columns.values()), strict=True)
            csv.writer(file).writerows([list(self.columns), *rows])


def draw_patients(count: int, seed: int) -> SyntheticPatients:
    rng = np.random.default_rng(seed)
    site_parameters = np.array(list(_SITES.values()))
    site = rng.choice(len(_SITES), count, p=site_parameters[:, 0])
    _, mean_age, smoking_rate, shift = site_parameters[site].T
    age = np.clip(rng.normal(mean_age, 9), 30, 92).round().astype(int)
    is_smoker, has_family_history = rng.random(count) < smoking_rate, rng.random(count) < 0.25
    latent = shift + rng.normal(size=count)  # Each feature is a noisy measurement of this.
    radiology, histology = _compute_sigmoid(0.7 * latent + rng.normal(0, 0.7, (2, count))).round(3)
    risk = (
        9 * (radiology - 0.5)
        + 7 * (histology - 0.5)
        + 0.05 * (age - 63)
        + is_smoker * (0.8 + 4 * (radiology - 0.5))
        + 0.7 * has_family_history
        + 2.0 * (histology > 0.75)
    )
    cdf = np.c_[np.zeros(count), _compute_sigmoid(_THRESHOLDS - risk[:, None]), np.ones(count)]
    severity = (rng.random((count, 1)) > cdf[:, 1:-1]).sum(axis=1)
    probabilities = np.diff(cdf)
    columns = {
        "Patient_ID": np.array([f"GENERATED-{seed}-{index}" for index in range(count)]),
        "Site": np.array(list(_SITES))[site],
        "Age": age,
        "Gender": rng.choice(["Female", "Male"], count),
        "Smoking_History": np.where(is_smoker, "Smoker", "Non-Smoker"),
        "Family_History": np.where(has_family_history, "Yes", "No"),
        "Radiology_Features": radiology,
        "Histopathology_Features": histology,
        "Lung_Cancer_Severity": np.array(CLASSES)[severity],
        "Diagnosis_Probability": probabilities[np.arange(count), severity].round(2),
    }
    return SyntheticPatients(columns, probabilities)


def _compute_sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))
