"""Fine-tuning with the defaults on all of LC25000: IID sites, skewed sites, and a random head.

It takes about twenty minutes on two cores. Runs are saved in `fine-tuning/`, and can resume.
"""

from pathlib import Path

from common import choose_size, enable_logging, parse_data_directory

import lungfed

ROUND_COUNT = choose_size(3, 1)  # Fewer than the default of ten, to save time.
RUNS = {
    "skewed": {"partition": "skewed"},
    "iid": {"partition": "iid"},
    "iid-random-head": {"partition": "iid", "head": "random"},
}

data_directory = parse_data_directory(__doc__)
enable_logging()
for name, options in list(RUNS.items())[: choose_size(None, 1)]:
    record = lungfed.train(
        data_directory / "lc25000",
        Path("fine-tuning", name),
        groups=data_directory / "lc25000_groups.csv",
        method="fedavg",
        rounds=ROUND_COUNT,
        resume=True,
        **options,
    ).record
    test, kept_round = record.test, record.provenance.tuning.kept_round
    print(f"{name}: {test.accuracy:.1%} {test.intervals['accuracy']}, {test.n} images")
    print(f"    ok {test.coverage:.1%}, of them correct {test.accuracy_when_ok:.1%}")
    print(f"    calibration error {test.calibration_error:.1%}, kept round {kept_round}")
    print("    validation:", *(f"{r.accuracy:.1%}" for r in record.rounds), flush=True)
