"""Multimodal methods against single-input baselines, on a synthetic dataset whose severity depends
on both an LC25000 image and clinical fields."""

import csv
import tempfile
from pathlib import Path

import numpy as np
from common import choose_size, parse_data_directory

import lungfed

TISSUE_RISK = {"lung_n": -2.5, "colon_n": -2.5, "colon_aca": 0.5, "lung_aca": 1.5, "lung_scc": 3.0}
CLASSES, THRESHOLDS = np.array(["Mild", "Moderate", "Severe"]), np.array([-1.5, 2.5])
SEEDS = choose_size((1, 2, 3), (1,))
RUNS = {
    "cf-ctn, both": {"method": "cf-ctn"},
    "pp-fne, both": {"method": "pp-fne"},
    "combined, both": {"method": "combined"},
    "cf-ctn, fields alone": {"method": "cf-ctn", "ignore": ["image"]},
    "one-round, image alone": {"method": "one-round"},
}


def write_dataset(data_directory, path, seed):
    """Write one row per image to `path`, and return the Bayes-optimal accuracy.

    An image's source tile is its patient ID.
    """
    with (data_directory / "lc25000_groups.csv").open() as file:
        source_tiles = {row["file"]: row["group"] for row in csv.DictReader(file)}
    images, rng = sorted((data_directory / "lc25000").glob("*/*")), np.random.default_rng(seed)
    tissue_risk = np.array([TISSUE_RISK[image.parent.name] for image in images])
    age, marker = rng.normal(63, 9, len(images)).round(), rng.normal(size=len(images)).round(2)
    is_smoker = rng.random(len(images)) < 0.5
    risk = tissue_risk + 2 * marker + 0.08 * (age - 63) + is_smoker * (tissue_risk > 0) * 1.5
    cumulative_probabilities = 1 / (1 + np.exp(risk[:, None] - THRESHOLDS))
    severity = CLASSES[(rng.random((len(images), 1)) > cumulative_probabilities).sum(axis=1)]
    patient_ids = [source_tiles[image.name] for image in images]
    rows = zip(patient_ids, images, age, marker, is_smoker, severity, strict=True)
    with path.open("w", newline="") as file:
        header = ["patient_id", "image", "age", "marker", "smoker", "severity"]
        csv.writer(file).writerows([header, *rows])
    return np.diff(cumulative_probabilities, prepend=0, append=1).max(axis=1).mean()


if __name__ == "__main__":
    data_directory = parse_data_directory(__doc__)
    scores, best_accuracies = {name: [] for name in RUNS}, []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as temp_directory:
            table = Path(temp_directory, "cohort.csv")
            best_accuracies.append(write_dataset(data_directory, table, seed))
            for name, options in RUNS.items():
                round_options = {} if "one-round" in name else choose_size({}, {"rounds": 1})
                run = lungfed.train(
                    table, Path(temp_directory, name), seed=seed, **options, **round_options
                )
                test = run.record.test
                scores[name].append((test.macro_auc, test.accuracy))
                print(seed, name, f"{test.macro_auc:.3f} {test.accuracy:.1%} {test.n}", flush=True)
    print(f"The best possible accuracy is {np.mean(best_accuracies):.1%}.")
    for name, rows in scores.items():
        print("{}: AUC {:.3f}, accuracy {:.1%}".format(name, *np.mean(rows, axis=0)))
