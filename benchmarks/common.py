"""Code that the benchmarks share. Import it first: it disables third-party telemetry."""

import argparse
import contextlib
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    FLWR_TELEMETRY_ENABLED="0",
    FLWR_DISABLE_UPDATE_CHECK="1",
)

LUNGFED = [sys.executable, "-m", "lungfed"]
B3 = "tf_efficientnet_b3.ns_jft_in1k"

# Shrinks every workload for the smoke test. The measurements are then meaningless.
IS_TINY = bool(os.environ.get("LUNGFED_BENCHMARK_TINY"))


def choose_size(full, tiny):
    return tiny if IS_TINY else full


def get_b3_options(data_directory: Path) -> dict[str, Path]:
    """Return `train` options for the full B3 model. A tiny run loads random weights offline."""
    return choose_size({}, {"weights": data_directory / "b3.safetensors"})


def parse_data_directory(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the directory described in docs/benchmarks.md")
    return parser.parse_args().data.resolve()


def time_alternately(
    candidates: Mapping[str, Callable[[], object]],
    repeat_count: int = 5,
    clock: Callable[[], float] = time.perf_counter,
    setup: Callable[[str], object] = lambda name: None,
) -> dict[str, float]:
    """Return each candidate's median seconds over `repeat_count` interleaved runs.

    One warm-up run of each candidate is discarded. `setup(name)` runs untimed before every run,
    for example to reload memory that the OS paged out while other candidates ran.
    """
    seconds: dict[str, list[float]] = {name: [] for name in candidates}
    for _ in range(choose_size(repeat_count + 1, 1)):
        for name, candidate in candidates.items():
            time.sleep(choose_size(0.3, 0))  # Lets the previous run's threads stop spinning.
            setup(name)
            start = clock()
            candidate()
            seconds[name].append(clock() - start)
    return {name: statistics.median(times[-repeat_count:]) for name, times in seconds.items()}


def run_measured(command: list[object]) -> tuple[float, float]:
    """Run `command`, and return its seconds and the peak RSS of its process tree, in MB."""
    import psutil

    start, peak_bytes = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as stderr:
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=stderr)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                processes = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(p.memory_info().rss for p in processes))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        if process.wait():
            stderr.seek(0)
            raise SystemExit(f"{command} failed:\n{stderr.read()}")
    return time.perf_counter() - start, peak_bytes / 1e6


def fit_table_classifier(by_site, schema, config, seed):
    """Train on the in-memory datasets in `by_site`, and return the `TabularClassifier`."""
    from lungfed.federation.in_process import create_federation
    from lungfed.methods.base import RunContext, SiteContext, create_method
    from lungfed.methods.tabular_method import TableInputs
    from lungfed.study import Label

    class_count = next(iter(by_site.values())).class_count
    labels = tuple(Label(name=str(index), nature="unknown") for index in range(class_count))
    method = create_method(config, labels, seed, TableInputs(schema=schema))
    with (
        tempfile.TemporaryDirectory() as temp_directory,
        method.prepare_sites(by_site, SiteContext(Path(temp_directory))) as datasets,
    ):
        federation = create_federation(datasets, method.list_steps())
        return method.fit_model(federation, RunContext()).model.classifier


def load_dataset(path, groups=None):
    """Return a `DatasetLoader`, which the caller closes."""
    from lungfed.workflows.modalities.options import DataOptions
    from lungfed.workflows.modalities.registry import find_data_modality
    from lungfed.workflows.runs.config import RunConfig

    return RunConfig(path, find_data_modality(path), (), DataOptions(groups=groups)).load_dataset()


def enable_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("lungfed").setLevel(logging.INFO)
