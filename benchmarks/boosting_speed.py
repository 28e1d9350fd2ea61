"""Training time of `mif-gbf` on five sites against pooled XGBoost, and of commands on tables."""

import tempfile
from pathlib import Path

import numpy as np
from common import (
    LUNGFED,
    choose_size,
    fit_table_classifier,
    parse_data_directory,
    run_measured,
    time_alternately,
)
from xgboost import XGBClassifier

from lungfed.data.splitting.split import TRAIN
from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import Column, Schema
from lungfed.methods.config import configure_method

ROW_COUNT, COLUMN_COUNT, TEST_ROW_COUNT = choose_size((1_000_000, 30, 100_000), (500, 3, 100))
ROUND_COUNT = choose_size(100, 2)
TABLES = choose_size(("nlst", "lidc", "tcga", "nlst_ct_embeddings"), ("nlst",))
NEURAL_METHODS = choose_size(("pp-fne", "cf-ctn", "safam", "combined"), ("safam",))

data_directory, rng = parse_data_directory(__doc__), np.random.default_rng(0)
x = rng.standard_normal((ROW_COUNT + TEST_ROW_COUNT, COLUMN_COUNT), np.float32)
risk = x @ rng.normal(0, 0.3, COLUMN_COUNT) + x[:, 0] * x[:, 1] + rng.logistic(size=len(x))
y, predictors = np.digitize(risk, [-1, 1]), {}


def fit_xgboost():
    trees = XGBClassifier(n_estimators=ROUND_COUNT, max_depth=4, max_bin=64, learning_rate=0.1)
    predictors["XGBoost"] = trees.fit(x[:ROW_COUNT], y[:ROW_COUNT]).predict_proba


def fit_mif_gbf():
    dataset = TableDataset(
        3, x[:ROW_COUNT], y[:ROW_COUNT], np.arange(ROW_COUNT), np.full(ROW_COUNT, TRAIN)
    )
    sites = {str(site): dataset.select(dataset.groups % 5 == site) for site in range(5)}
    settings = {"rounds": ROUND_COUNT, "depth": 4, "column_share": 1}
    method = configure_method("mif-gbf", "table", settings)
    schema = Schema(target="y", columns=[Column(name=f"x{i}") for i in range(COLUMN_COUNT)])
    predictors["mif-gbf"] = fit_table_classifier(sites, schema, method, 0).compute_logits


candidates = {"XGBoost": fit_xgboost, "mif-gbf": fit_mif_gbf}
for name, seconds in time_alternately(candidates, repeat_count=1).items():
    accuracy = (predictors[name](x[ROW_COUNT:]).argmax(axis=1) == y[ROW_COUNT:]).mean()
    print(f"{name}: {seconds:.1f} s, {accuracy:.1%} on held-out rows", flush=True)


def measure_command(title, *arguments):
    seconds, peak_mb = run_measured([*LUNGFED, *arguments])
    print(f"{title}: {seconds:.1f} s, peak {peak_mb:.0f} MB", flush=True)


with tempfile.TemporaryDirectory() as temp_directory:
    run_directory, table = Path(temp_directory, "run"), Path(temp_directory, "patients.csv")
    options = "--out", run_directory, "--overwrite", *choose_size((), ("--rounds", 2))
    for table_name in TABLES:
        path = data_directory / "tables" / f"{table_name}.csv"
        measure_command(f"train {table_name}", "train", path, *options)
    for method in NEURAL_METHODS:
        arguments = data_directory / "tables" / "nlst.csv", "--method", method
        measure_command(f"train nlst, {method}", "train", *arguments, *options)
    draw_patients(5000, 0).write_csv(table)
    measure_command("train 5,000 generated", "train", table, *options)
    for row_count in choose_size((1, 100_000, 1_000_000), (1,)):
        draw_patients(row_count, 1).write_csv(table)
        measure_command(
            f"predict {row_count:,}", "predict", table, "--model", run_directory, "--csv"
        )
