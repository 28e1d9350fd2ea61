"""The cost of differential privacy in accuracy and in training time."""

import tempfile
from pathlib import Path

import numpy as np
from common import (
    LUNGFED,
    choose_size,
    load_dataset,
    parse_data_directory,
    run_measured,
    time_alternately,
)

import lungfed
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.synthetic.patients import draw_patients
from lungfed.methods.config import configure_method
from lungfed.study import parse_budget
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.runs.preparation import PreparedRun
from lungfed.workflows.simulation.runner import run_simulation

SEEDS = range(choose_size(10, 1))
TABLE_SETTINGS = choose_size({}, {"rounds": 2})
TREE_CASES = [("mif-gbf", epsilon) for epsilon in choose_size((None, 8, 4, 1), (8,))]
TABLE_METHODS = choose_size(("pp-fne", "cf-ctn", "safam", "combined"), ("safam",))


def simulate_run(loader, partitioned, method_name, epsilon, seed, is_table):
    method = configure_method(
        method_name,
        loader.config.modality.name,
        TABLE_SETTINGS if is_table else {},
        budget=parse_budget(epsilon, None),
    )
    with tempfile.TemporaryDirectory() as temp_directory:
        run_directory = RunDirectory(Path(temp_directory), has_report=False)
        return run_simulation(PreparedRun(loader, partitioned, method, seed), run_directory)


def print_means(title, rows):
    means, deviation = np.nanmean(np.array(rows, float), axis=0), np.std([r[0] for r in rows])
    print(f"{title}: {np.round(means, 4).tolist()}; the first ± {deviation:.4f}", flush=True)


def compute_ok_fraction(image_directory, model):
    return np.mean([r.status == "ok" for r in lungfed.predict(image_directory, model).results])


def measure_images(data_directory):
    print("accuracy; as reported; ok; correct when ok; `ok` among not_histology and other_labs")
    with load_dataset(data_directory / "lc25000", data_directory / "lc25000_groups.csv") as loader:
        sites = arrange_sites(loader.examples, "skewed", 5)
        for epsilon in choose_size((8, 4, 1, None), (8,)):
            rows = []
            for seed in SEEDS:
                partitioned = loader.partition_dataset(sites, "hashed", seed)
                run = simulate_run(loader, partitioned, "one-round", epsilon, seed, is_table=False)
                test = run.record.exact_test
                ok_fractions = (
                    compute_ok_fraction(data_directory / name, run.model) if seed < 3 else None
                    for name in ("not_histology", "other_labs")
                )
                scores = test.accuracy, run.record.test.accuracy, test.coverage
                rows.append([*scores, test.accuracy_when_ok, *ok_fractions])
            print_means(f"lc25000, epsilon {epsilon}", rows)


def measure_table(data_directory, table_name, cases):
    """Print the mean test scores of each (method name, epsilon) pair in `cases`.

    The runs are pooled: their totals have the same noise as a federated run's, and they are faster.
    """
    print("macro AUC; accuracy")
    with load_dataset(data_directory / "tables" / f"{table_name}.csv") as loader:
        sites = arrange_sites(loader.examples)
        datasets_by_seed = [loader.partition_dataset(sites, "hashed", seed) for seed in SEEDS]

        def print_scores(title, name, epsilon, list_datasets):
            tests = [
                simulate_run(loader, dataset, name, epsilon, seed, is_table=True).record.exact_test
                for seed, partitioned in enumerate(datasets_by_seed)
                for dataset in list_datasets(partitioned)
                if dataset.training_examples
            ]
            print_means(
                f"{table_name}, {title}", [(test.macro_auc, test.accuracy) for test in tests]
            )

        for name, epsilon in cases:
            print_scores(f"{name}, epsilon {epsilon}", name, epsilon, lambda d: [d.pool_sites()])
        print_scores("a site alone", "mif-gbf", None, lambda d: map(d.isolate_site, d.site_masks))


def time_training(data_directory, temp_directory):
    draw_patients(choose_size(100_000, 100), 3).write_csv(temp_directory / "generated.csv")
    inputs = {
        "lc25000": [data_directory / "lc25000", "--groups", data_directory / "lc25000_groups.csv"],
        "nlst": [data_directory / "tables" / "nlst.csv"],
        "100,000 generated": [temp_directory / "generated.csv"],
    }
    for title, arguments in list(inputs.items())[: choose_size(None, 1)]:
        plain = [*LUNGFED, "train", *arguments, "--out", temp_directory / "run", "--overwrite"]
        commands = {"plain": plain, "private": [*plain, "--epsilon", 4]}
        candidates = {name: lambda c=c: run_measured(c) for name, c in commands.items()}
        seconds = time_alternately(candidates, repeat_count=2)
        print(title, seconds, f"{seconds['private'] / seconds['plain']:.2f}x", flush=True)


if __name__ == "__main__":
    data_directory = parse_data_directory(__doc__)
    measure_images(data_directory)
    measure_table(data_directory, "nlst", TREE_CASES)
    measure_table(data_directory, "lidc", TREE_CASES + [(name, 4) for name in TABLE_METHODS])
    with tempfile.TemporaryDirectory() as temp_directory:
        time_training(data_directory, Path(temp_directory))
