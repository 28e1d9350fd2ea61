"""The built wheel installed without extras in a virtual environment outside this checkout."""

import json
import os
import shlex
import shutil
import subprocess
import venv
from pathlib import Path

import pytest
import requests

pytestmark = pytest.mark.installation

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "released" / "fixtures"
NETWORK_STUDY = FIXTURES / "e3c4a47" / "noisy-study" / "study.toml"
MAX_ENVIRONMENT_BYTES = 1.2e9


class Installation:
    def __init__(self, directory):
        self.directory, self.environment = directory, directory / "venv"
        self.python = self.environment / "bin" / "python"
        self.program = self.environment / "bin" / "lungfed"
        variables = {"XDG_DATA_HOME": str(directory), "LUNGFED_CACHE": str(directory / "cache")}
        variables |= {"LUNGFED_TOKEN": "", "PYTHONPATH": ""}
        self.options = {"env": os.environ | variables, "cwd": directory, "text": True}

    def run_pip(self, *arguments):
        subprocess.run([self.python, "-m", "pip", "-q", *arguments], check=True, **self.options)

    def run_cli(self, arguments, exit_code=0):
        """Return the command's standard output, or its standard error if `exit_code` is not 0."""
        command = [self.program, *shlex.split(arguments)]
        process = subprocess.run(command, capture_output=True, **self.options)
        assert process.returncode == exit_code, process.stderr
        assert "Traceback" not in process.stderr
        return process.stderr if exit_code else process.stdout


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    created = Installation(tmp_path_factory.mktemp("installation"))
    venv.create(created.environment, symlinks=True, with_pip=True)
    created.run_pip("wheel", "--no-deps", "--wheel-dir", created.directory, ROOT)
    created.run_pip("install", *created.directory.glob("*.whl"))
    shutil.copytree(FIXTURES / "inputs", created.directory / "inputs")
    return created


@pytest.fixture(scope="module")
def demo_output(installation):
    return installation.run_cli("demo --no-serve --out demo")


def test_the_environment_is_small_and_has_no_pytorch(installation):
    files = (path for path in installation.environment.rglob("*") if not path.is_symlink())
    assert sum(path.stat().st_size for path in files) < MAX_ENVIRONMENT_BYTES
    code = "import importlib.util as u; print(u.find_spec('lungfed').origin, u.find_spec('torch'))"
    origin, torch = subprocess.check_output(
        [installation.python, "-c", code], **installation.options
    ).split()
    assert Path(origin).is_relative_to(installation.environment) and torch == "None"
    rows = [line.split() for line in installation.run_cli("doctor").splitlines()]
    assert ["torch", "not", "installed"] in rows


def test_the_demo_trains_and_predicts(installation, demo_output):
    assert "generated drawings" in demo_output and "Case: suspicious" in demo_output
    metrics = json.loads((installation.directory / "demo" / "metrics.json").read_text())
    assert len(metrics["sites"]) == 5 and metrics["test"]["accuracy"] > 0.85
    assert "Research use only" in installation.run_cli("predict inputs/case --report case.html")
    assert "lc25000" in (installation.directory / "case.html").read_text()
    assert not list(installation.directory.glob("cache/graphs/*"))


def test_the_app_serves_a_case_and_a_table(installation, demo_output):
    command = [installation.program, "serve", "--no-browser", "--port", "0"]
    command += ["--model", "demo", "--model", "demo/severity"]
    inputs = installation.directory / "inputs"
    with subprocess.Popen(command, stdout=subprocess.PIPE, **installation.options) as process:
        try:
            link = next(line for line in process.stdout if "Serving at" in line).split()[-1]
            url, _, token = link.partition("?token=")
            session = requests.Session()
            session.headers["Authorization"] = f"Bearer {token}"
            assert session.get(link, timeout=30).ok
            assert session.get(f"{url}static/case.js", timeout=30).ok
            image = {"files": ("a.jpg", (inputs / "case/lung_n/lung_n.jpg").read_bytes())}
            case_id = session.post(f"{url}api/cases", files=image, timeout=30).json()["id"]
            assert "a.jpg" in session.get(f"{url}cases/{case_id}", timeout=30).text
            table = {"file": ("t.csv", (inputs / "new-patients.csv").read_bytes())}
            response = session.post(f"{url}api/severity", files=table, timeout=60).json()
            assert len(response["results"]) == 12
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("data", "options"),
    [("images.csv", ""), ("patients.csv", "--rounds 3")],
    ids=["images", "table"],
)
def test_training_with_noise_and_evaluating(installation, data, options):
    installation.run_cli(f"train inputs/{data} --epsilon 8 --out noisy --overwrite {options}")
    metrics = json.loads((installation.directory / "noisy" / "metrics.json").read_text())
    assert metrics["privacy"]["epsilon"] == 8
    assert (
        json.loads(installation.run_cli(f"evaluate inputs/{data} --model noisy --json"))["n"] > 50
    )


def test_a_released_model_and_a_slide_need_no_pytorch(installation):
    model = FIXTURES / "e6c0314" / "one-round"
    arguments = f"predict inputs/slide.tif --tile-microns 112 --model '{model}' --json"
    assert json.loads(installation.run_cli(arguments))["case"]["priority"] == "suspicious"


@pytest.mark.parametrize(
    "arguments",
    [
        "train inputs/images.csv --out refused --method fedavg",
        "train inputs/patients.csv --out refused --method safam",
        "train inputs/images.csv --out refused --encoder resnet18",
        "train inputs/images.csv --out refused --device cuda",
        "compare inputs/patients.csv --out refused",
        f"train inputs/patients.csv --out refused --study '{NETWORK_STUDY}'",
        "predict inputs/case --device cuda",
        f"predict inputs/case --model '{FIXTURES}/167e80d/fine-tuned'",
        f"predict inputs/new-patients.csv --csv --model '{FIXTURES}/167e80d/safam'",
        f"serve --no-browser --port 0 --model '{FIXTURES}/167e80d/safam'",
    ],
    ids=range(10),
)
def test_a_job_that_needs_pytorch_names_the_install_command(installation, arguments):
    message = installation.run_cli(arguments, exit_code=2)
    assert f'{installation.python} -m pip install "lungfed[torch]"' in message
    assert message.count("\n") == 2 and not (installation.directory / "refused").exists()


def test_the_suggested_command_adds_an_extra_to_the_installed_package(installation):
    message = installation.run_cli("site limit", exit_code=2)
    command = [*shlex.split(message.splitlines()[-1]), "--dry-run", "--quiet", "--report", "-"]
    report = json.loads(subprocess.check_output(command, **installation.options))
    names = {item["metadata"]["name"] for item in report["install"]}
    assert "nvflare" in names and "lungfed" not in names


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_a_git_url_installs_the_committed_model_and_graph(installation):
    installation.run_pip("install", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    installation.run_pip("check")
    assert len(json.loads(installation.run_cli("predict inputs/case --json"))["results"]) == 3
