"""Time `predict` with cold caches, as on a new machine, and with warm ones. It needs no data."""

import os
import shutil
import tempfile
from pathlib import Path

from common import LUNGFED, choose_size, run_measured, time_alternately

import lungfed
from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.synthetic.tiles import draw_tile

with tempfile.TemporaryDirectory() as name:
    temp_directory = Path(name)
    image, table = temp_directory / "tile.jpg", temp_directory / "patients.csv"
    cache_directory = temp_directory / "caches"
    draw_tile("lung_aca", 0, 768).save(image)
    draw_patients(500, 0).write_csv(table)
    run = lungfed.train(table, temp_directory / "run", sites=1, **choose_size({}, {"rounds": 2}))
    draw_patients(20, 1).write_csv(table)
    for variable in ("LUNGFED_CACHE", "NUMBA_CACHE_DIR", "MPLCONFIGDIR"):
        os.environ[variable] = str(cache_directory / variable)

    def clear_caches(candidate):
        if candidate == "first":
            shutil.rmtree(cache_directory, ignore_errors=True)

    for title, arguments in {
        "An image": [image],
        "An image, with a report": [image, "--report", temp_directory / "case.html"],
        "A table of 20 rows": [table, "--model", run.folder.path],
    }.items():
        command = [*LUNGFED, "predict", *arguments]
        candidates = dict.fromkeys(("first", "later"), lambda c=command: run_measured(c))
        first_seconds, later_seconds = time_alternately(candidates, setup=clear_caches).values()
        ratio = first_seconds / later_seconds
        print(f"{title}: first {first_seconds:.2f} s, later {later_seconds:.2f} s ({ratio:.2f}x)")
