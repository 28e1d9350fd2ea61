"""Time every command, API call and page, on a small input and on one ten times the usual size.

Inputs are generated from seeds that nothing else uses. Each job is timed once. Pass `small` or
`large` to run only that size. deployment.py times a study across machines.
"""

import csv
import json
import os
import re
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
from common import LUNGFED, choose_size, run_measured
from constructed_slides import assemble, write_slide
from served import serve_app

from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.synthetic.tiles import CLASSES, draw_tile, write_tiles

# The counts of training images, images in a case, table rows and slide tiles.
SIZES = choose_size(
    {"small": (60, 1, 500, 20), "large": (3000, 200, 100_000, 3000)}, {"tiny": (25, 1, 150, 8)}
)

# Each job's CLI arguments and its equivalent API call. The command runs first and fills the caches.
JOBS = {
    "check images": ("check images", "check('images')"),
    "train images": ("train images --out tissue", "train('images', 'api-tissue')"),
    "evaluate images": ("evaluate case --model tissue", "evaluate('case', 'tissue')"),
    "predict images": ("predict case --report a.html", "predict('case', report='b.html')"),
    "compare images": (
        "compare images --method one-round --partition iid --no-alone --out c1",
        "compare('images', 'c2', methods=['one-round'], partitions=['iid'], alone=False)",
    ),
    "predict a slide": (
        "predict slide.tif --model tissue --tile-microns 112 --out s1",
        "predict('slide.tif', 'tissue', tile_microns=112, out='s2')",
    ),
    "check a table": ("check patients.csv", "check('patients.csv')"),
    "train a table": ("train patients.csv --out severity", "train('patients.csv', 'api-severity')"),
    "train it with noise": (
        "train patients.csv --epsilon 4 --out n1",
        "train('patients.csv', 'n2', epsilon=4)",
    ),
    "train a network": (
        "train patients.csv --method safam --out w1",
        "train('patients.csv', 'w2', method='safam')",
    ),
    "evaluate a table": (
        "evaluate patients.csv --model severity",
        "evaluate('patients.csv', 'severity')",
    ),
    "predict a table": (
        "predict patients.csv --model severity --csv",
        "predict('patients.csv', 'severity')",
    ),
    "compare on a table": (
        "compare patients.csv --method mif-gbf --no-alone --no-analyses --out c3",
        "compare('patients.csv', 'c4', methods=['mif-gbf'], alone=False, analyses=False)",
    ),
    "study init": ("study init patients.csv", "draft_study('patients.csv', 'api.toml')"),
    "study kits": ("study kits study.toml --address localhost", None),
    "site check": ("site check kits/northside patients.csv", None),
}
# The jobs that have a baseline, and those whose output a page or a later command reads.
TINY_JOBS = ("train images", "predict images", "predict a slide", "train a table", "study init")
COMMANDS_WITHOUT_INPUT = (
    "--help",
    "doctor",
    "sample-data sample",
    "study statement study.toml",
    "site limit",
    "demo --no-serve",
    "clear-caches",
)

CALL_SCRIPT = """
import pathlib, time, lungfed
function = lungfed.{name}
start = time.perf_counter()
lungfed.{call}
pathlib.Path("seconds").write_text(str(time.perf_counter() - start))
"""


def write_inputs(image_count, case_image_count, row_count, tile_count):
    write_tiles(Path("images"), range(7000, 7000 + image_count // len(CLASSES)))
    write_tiles(Path("case"), range(9000, 9000 + case_image_count), CLASSES[2:3])
    draw_patients(row_count, 77).write_csv(Path("patients.csv"))
    tiles, width = [draw_tile("lung_n", 8000 + n) for n in range(20)], min(60, tile_count // 4)
    layout = [[tiles[(7 * y + x) % 20] for x in range(width)] for y in range(tile_count // width)]
    write_slide(Path("slide.tif"), assemble(layout), 0.5, (1, 4, 16), "jpeg")


def time_call(function):
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def time_baseline(job):
    """Return the seconds that `job`'s baseline takes without imports, or None if it has none."""
    import peers

    if job == "predict images":
        classify_files = partial(peers.classify_files, forward=peers.run_timm, batch_size=1)
        return time_call(lambda: classify_files(sorted(Path("case").glob("*/*"))))[0]
    if job == "predict a slide":
        result_file = next(Path("s1").glob("*/result.json"))
        tile_count = json.loads(result_file.read_text())["slide"]["tiles"]
        corners = [(224 * (n % 4), 224 * (n % 3)) for n in range(min(tile_count, 100))]
        seconds, _ = time_call(lambda: peers.classify_slide("slide.tif", corners, 224))
        return seconds * tile_count / len(corners)
    if job == "train a table":
        from xgboost import XGBClassifier

        def fit_xgboost():
            lines = Path("patients.csv").read_text().splitlines()
            columns = np.array(list(csv.reader(lines))[1:]).T[2:-1]
            *x, y = (np.unique(column, return_inverse=True)[1] for column in columns)
            XGBClassifier(n_estimators=100, max_depth=3).fit(np.transpose(x), y)

        return time_call(fit_xgboost)[0]
    return None


def time_jobs():
    for job in choose_size(JOBS, TINY_JOBS):
        command, call = JOBS[job]
        line = "{:.1f} s, {:.0f} MB".format(*run_measured([*LUNGFED, *command.split()]))
        if call:
            code = CALL_SCRIPT.format(name=call.partition("(")[0], call=call)
            megabytes = run_measured([sys.executable, "-c", code])[1]
            seconds = float(Path("seconds").read_text())
            line += f" | {seconds:.1f} s, {megabytes:.0f} MB"
            if baseline_seconds := time_baseline(job):
                line += f" | the baseline takes {baseline_seconds / seconds:.2f}x"
        print(f"{job} | {line}", flush=True)


def time_pages():
    with serve_app("store", "tissue", "severity") as app:
        client = app.create_client()

        def time_request(title, path, **options):
            method = "POST" if options else "GET"
            seconds, response = time_call(lambda: client.request(method, app.url + path, **options))
            response.raise_for_status()
            peak_mb = app.read_peak_megabytes()
            print(f"{title} | {1000 * seconds:.0f} ms, {peak_mb:.0f} MB", flush=True)
            return response

        files = [("files", (file.name, file.read_bytes())) for file in Path("case").glob("*/*")]
        case_path = "cases/" + time_request("upload a case", "api/cases", files=files).json()["id"]
        page = time_request("its page", case_path).text
        token = re.search('name="csrf_token" value="(.*?)"', page)[1]
        time_request("an image", f"{case_path}/images/0")
        decision = {"csrf_token": token, "action": "agree", "reviewer": "R", "events_seen": 0}
        time_request("sign off", f"{case_path}/review", data=decision)
        time_request("its report", f"{case_path}/report")

        files, form = {"files": ("s.tif", Path("slide.tif").read_bytes())}, {"tile_microns": 112}
        response = time_request("upload a slide", "api/cases", files=files, data=form)
        slide_path = "cases/" + response.json()["id"]
        start = time.perf_counter()
        while client.get(f"{app.url}{slide_path}/progress").json()["slides"]:
            time.sleep(0.2)
        print(f"its job | {time.perf_counter() - start:.1f} s", flush=True)
        time_request("its page", slide_path)
        time_request("a region", f"{slide_path}/images/0/region?x=400&y=400")

        table = "".join(Path("patients.csv").read_text().splitlines(True)[:10_001])
        for title, path in (("grade a table", "severity/table"), ("by the API", "api/severity")):
            time_request(title, path, files={"file": ("t.csv", table)}, data={"csrf_token": token})
        for path in ("", "cases/new", "severity", "models", "labels", "help", "corrections.csv"):
            time_request(f"/{path}", path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        os.environ["LUNGFED_CACHE"] = f"{temp_directory}/cache"
        os.environ["XDG_DATA_HOME"] = f"{temp_directory}/data"
        for size in sys.argv[1:] or SIZES:
            (working_directory := Path(temp_directory, size)).mkdir()
            with chdir(working_directory):
                write_inputs(*SIZES[size])
                print(f"\n{size}: {SIZES[size]}\njob | command | call", flush=True)
                time_jobs()
                time_pages()
        with chdir(working_directory):
            for command in choose_size(COMMANDS_WITHOUT_INPUT, COMMANDS_WITHOUT_INPUT[-1:]):
                seconds, megabytes = run_measured([*LUNGFED, *command.split()])
                print(f"{command} | {seconds:.2f} s, {megabytes:.0f} MB")
