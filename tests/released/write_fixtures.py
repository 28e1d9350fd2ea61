"""Write the fixtures of one release, through that release's command line and HTTP API.

Run it with an interpreter that imports that release of lungfed, once for each release in order:

    python tests/released/write_fixtures.py e6c0314

A study starts FLARE, so run it in a network namespace that has only loopback. `inputs` is written
first, by `write_fixtures.py inputs`. Committed fixtures are never rewritten.
"""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path

import requests

FIXTURES = Path(__file__).resolve().with_name("fixtures")
LUNGFED = [sys.executable, "-m", "lungfed"]
CLASSES = ("colon_n", "lung_aca", "lung_n")
SITES = ("north", "south", "west")
TILE_PX = 112
TOKEN = "token-for-writing-fixtures"

# Relative to a release's directory, so that no fixture holds an absolute path.
IMAGES, PATIENTS = "../inputs/images.csv", "../inputs/patients.csv"
CASE, NEW_PATIENTS = "../inputs/case", "../inputs/new-patients.csv"
SLIDE, ENCODER = "../inputs/slide.tif", "../inputs/encoder"
IMAGE_MODEL = "../e6c0314/one-round"


def write_inputs():
    # The lungfed modules have their released names, which ruff does not know as first-party.
    import safetensors.torch  # noqa: I001
    import timm
    import torch

    from lungfed.data.generated import draw_tile
    from lungfed.data.generated_patients import draw_patients

    sys.path.append(str(FIXTURES.parents[2] / "benchmarks"))
    from constructed_slides import assemble, write_slide

    rows = [("image", "label", "patient_id", "site")]
    fused_rows = [("patient_id", "image", "marker", "severity")]
    Path("tiles").mkdir()
    for index in range(60):
        label, path = CLASSES[index % 3], f"tiles/{index}.jpg"
        draw_tile(label, index, TILE_PX).save(path, quality=80)
        rows.append((path, label, index, SITES[index // 20]))
        for marker in (-1, 1):
            severity = ("Mild", "Moderate", "Severe")[(label == "lung_aca") + (marker > 0)]
            fused_rows.append((index, path, marker + index / 100, severity))
    for name, content in {"images.csv": rows, "fused.csv": fused_rows}.items():
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows(content)
    for label in CLASSES:
        Path("case", label).mkdir(parents=True)
        draw_tile(label, 100, TILE_PX).save(f"case/{label}/{label}.jpg", quality=80)

    patients = draw_patients(400, 0)
    patients.columns["Site"] = patients.columns["Site"].astype(object)
    patients.columns["Site"][:] = [SITES[index % 3] for index in range(400)]
    patients.write(Path("patients.csv"))
    draw_patients(12, 1).write(Path("new-patients.csv"))

    layout = [
        [draw_tile("lung_aca" if x > 1 else "lung_n", 200 + 4 * y + x, TILE_PX) for x in range(4)]
        for y in range(3)
    ]
    write_slide(Path("slide.tif"), assemble(layout, TILE_PX), 1, (1, 4), "jpeg")

    torch.manual_seed(0)
    arguments = {"channels": [8, 8, 16, 16], "stem_width": 8, "zero_init_last": False}
    Path("encoder").mkdir()
    weights = timm.create_model("resnet10t", num_classes=0, **arguments).state_dict()
    safetensors.torch.save_file(weights, "encoder/model.safetensors")
    config = {"architecture": "resnet10t", "model_args": arguments}
    write_json("encoder/config.json", config | {"pretrained_cfg": {"input_size": [3, 64, 64]}})


def write_json(path, content):
    Path(path).write_text(json.dumps(content, indent=1) + "\n")


def run_cli(arguments):
    return subprocess.check_output([*LUNGFED, *shlex.split(arguments)], text=True)


def start_cli(arguments, **options):
    return subprocess.Popen([*LUNGFED, *shlex.split(arguments)], text=True, **options)


def record_results(model, inputs, output):
    """Store what this release predicts and evaluates with `model`."""
    results = {
        command: json.loads(run_cli(f"{command} {inputs} --model {model} --json"))
        for command in ("predict", "evaluate")
    }
    write_json(output, {"inputs": inputs, **results})


def write_run(name, data, options, inputs):
    run_cli(f"train {data} --out {name} {options}")
    record_results(name, inputs, f"{name}/expected.json")


def write_resumable_run(name, data, options, inputs):
    """Train two rounds, and record the results of a copy that is resumed to round four."""
    write_run(name, data, f"{options} --rounds 2", inputs)
    with tempfile.TemporaryDirectory() as temporary_directory:
        copy = shutil.copytree(name, f"{temporary_directory}/run")
        run_cli(f"train {data} --out {copy} {options} --rounds 4 --resume")
        record_results(copy, inputs, f"{name}/expected-resumed.json")
        shutil.copy(f"{copy}/metrics.json", f"{name}/expected-resumed-metrics.json")


class AppClient:
    def __init__(self, process):
        self.session, self.case_ids = requests.Session(), []
        self.url = next(line for line in process.stdout if "Serving at" in line).split()[-1]
        self.session.headers["Authorization"] = f"Bearer {TOKEN}"
        page = self.session.get(self.url, params={"token": TOKEN}).text
        self.csrf_token = re.search('name="csrf_token" value="(.*?)"', page)[1]

    def post_form(self, path, files=(), **fields):
        uploads = [("files", (name, content)) for name, content in dict(files).items()]
        reply = self.session.post(
            self.url + path, data={"csrf_token": self.csrf_token, **fields}, files=uploads
        )
        reply.raise_for_status()
        return reply

    def create_case(self, title, files, **fields):
        self.case_ids.append(self.post_form("api/cases", files, title=title, **fields).json()["id"])
        return self.case_ids[-1]

    def get_case(self, case_id):
        return self.session.get(f"{self.url}api/cases/{case_id}").json()

    def review_case(self, case_id, action, **fields):
        event_count = len(self.get_case(case_id)["history"])
        path = f"cases/{case_id}/review"
        self.post_form(path, action=action, reviewer="Zoë", events_seen=event_count, **fields)


@contextmanager
def serve_store(*models):
    options = "".join(f" --model {model}" for model in models)
    process = start_cli(
        f"serve --store store --port 0 --no-browser{options}", stdout=subprocess.PIPE
    )
    try:
        yield AppClient(process)
    finally:
        process.kill()
        process.wait()


@contextmanager
def write_store(*models):
    """Yield the app with a case in each state, and afterwards record what its API returns."""
    with serve_store(*models) as app:
        files = {path.name: path.read_bytes() for path in sorted(Path(CASE).glob("*/*"))}
        benign = {"lung_n.jpg": files["lung_n.jpg"]}
        app.review_case(app.create_case("Agreed", benign, organ="lung"), "agree")
        corrections = {"conclusion": "lung_n", "image-1": "lung_n", "note": "=Reactive <atypia>"}
        app.review_case(app.create_case("Overridden", files), "override", **corrections)
        app.review_case(app.create_case("Deferred", benign | {"empty.jpg": b""}), "defer")
        extended_case_id = app.create_case("Reopened and extended", benign)
        app.review_case(extended_case_id, "agree")
        app.review_case(extended_case_id, "reopen")
        app.post_form(f"api/cases/{extended_case_id}/images", files)
        yield app
        export = app.session.get(f"{app.url}corrections.csv").content.decode("utf-8-sig")
        expected = {
            "cases": [app.get_case(case_id) for case_id in app.case_ids],
            "corrections": export.replace(str(Path("store").resolve()), "STORE").splitlines(),
        }
        write_json("expected-store.json", expected)


def add_severity_case(app):
    case_id = app.create_case("Graded", {"a.jpg": Path(CASE, "lung_n/lung_n.jpg").read_bytes()})
    app.post_form("severity/patient", then="case", case=case_id, **{"field-0": "71"})


def write_e6c0314():
    write_run("one-round", IMAGES, "", CASE)
    with write_store("one-round"):
        pass


def write_167e80d():
    for method in ("mif-gbf", "pp-fne", "cf-ctn", "safam", "combined", "logistic"):
        write_run(method, PATIENTS, f"--method {method} --rounds 3", NEW_PATIENTS)
        shutil.rmtree(f"{method}/checkpoints", ignore_errors=True)
    options = "--method scaffold --keep-moments --patience 0"
    write_resumable_run("scaffold", PATIENTS, options, NEW_PATIENTS)
    options = f"--method fedavg --encoder {ENCODER} --learning-rate 0.003 --patience 0"
    write_resumable_run("fine-tuned", IMAGES, options, CASE)
    methods = "--method mif-gbf --method logistic"
    run_cli(f"compare {PATIENTS} --out comparison {methods} --rounds 2 --no-alone --no-analyses")
    with write_store(IMAGE_MODEL, "mif-gbf") as app:
        add_severity_case(app)


def start_study(name, coordinator_options=""):
    return [
        start_cli(
            f"coordinator run {name}/kits/coordinator --out {name}/run {coordinator_options}"
        ),
        *(
            start_cli(
                f"site start {name}/kits/{site} {PATIENTS} --out {name}/{site} "
                f"--ledger {name}/{site}.sqlite"
            )
            for site in SITES
        ),
    ]


def finish_study(name, coordinator_options=""):
    assert not any(process.wait() for process in start_study(name, coordinator_options))


def approve_study(name, options):
    Path(name).mkdir(exist_ok=True)
    run_cli(f"study init {PATIENTS} --out {name}/study.toml --name {name} {options}")
    output = run_cli(f"study kits {name}/study.toml --address 127.0.0.1 --out {name}/kits")
    study_hash = re.search("hash: ([0-9a-f]+)", output)[1]
    for site in SITES:
        run_cli(f"site approve {name}/kits/{site} {study_hash} --ledger {name}/{site}.sqlite")


def write_unfinished_study(name, options, step):
    """Kill the coordinator after five sums of `step`, and record how a copy finishes."""
    approve_study(name, options)
    coordinator, *sites = start_study(name)
    audit_log_path = Path(name, SITES[0], "receipts.csv")
    while not audit_log_path.exists() or audit_log_path.read_text().count(step) < 5:
        assert coordinator.poll() is None
        time.sleep(0.005)
    coordinator.kill()
    time.sleep(1)
    for process in sites:
        process.send_signal(signal.SIGINT)
        process.wait()
    shutil.copytree(name, "copy")
    finish_study("copy", "--resume")
    if "--epsilon" not in options:
        record_results("copy/run", NEW_PATIENTS, f"{name}/expected-resumed.json")
    shutil.rmtree("copy")


def write_e3c4a47():
    write_run("noisy-trees", PATIENTS, "--epsilon 8 --rounds 5", NEW_PATIENTS)
    write_run("noisy-head", IMAGES, f"--epsilon 8 --encoder {ENCODER}", CASE)
    options = f"--method cf-ctn --encoder {ENCODER} --sites 3 --rounds 3"
    write_run("fused", "../inputs/fused.csv", options, "../inputs/fused.csv")
    shutil.rmtree("fused/checkpoints")
    output = run_cli(
        f"predict {SLIDE} --model {IMAGE_MODEL} --tile-microns 112 --out slides --json"
    )
    write_json("expected-slide.json", json.loads(output))

    approve_study("finished-study", "--epsilon 2 --rounds 3")
    finish_study("finished-study")
    record_results("finished-study/run", NEW_PATIENTS, "finished-study/run/expected.json")
    Path("noisy-study").mkdir()
    for site in SITES:
        ledger = shutil.copy(f"finished-study/{site}.sqlite", "noisy-study")
        run_cli(f"site limit --epsilon 10 --ledger {ledger}")
    write_unfinished_study("noisy-study", "--epsilon 4 --method logistic", "clipped_gradients")
    write_unfinished_study("exact-study", "--rounds 12 --patience 0", "level_histograms")

    with write_store(IMAGE_MODEL, "noisy-trees") as app:
        add_severity_case(app)
        files = {"slide.tif": Path(SLIDE).read_bytes()}
        slide_case_id = app.create_case("Slide", files, tile_microns=112)
        while app.get_case(slide_case_id)["progress"]:
            time.sleep(0.1)
        app.review_case(slide_case_id, "agree")
    with serve_store(IMAGE_MODEL) as app:  # It is killed before it finishes this slide.
        app.create_case("Pending slide", files, tile_microns=112)


if __name__ == "__main__":
    release = sys.argv[1]
    (directory := FIXTURES / release).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home, chdir(directory):
        os.environ |= {"XDG_DATA_HOME": home, "LUNGFED_CACHE": home, "LUNGFED_TOKEN": TOKEN}
        globals()[f"write_{release}"]()
    # Pages and logs are never read back, and a log holds absolute paths.
    for pattern in ("*.html", "*.log", "lock"):
        for path in directory.rglob(pattern):
            path.unlink()
