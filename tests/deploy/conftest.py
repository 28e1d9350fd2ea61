"""Fixtures that run real processes in a network namespace with only the test's own addresses."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from lungfed.data.synthetic.patients import draw_patients
from lungfed.workflows.study.validation import read_study

# Reserved for documentation. It is not loopback, so the coordinator listens as on a real host.
HOST = "192.0.2.1"
CANARY = "CANARY7731"


class Process:
    def __init__(self, command, log_path):
        self.log_path = log_path
        with log_path.open("w") as file:
            self.popen = subprocess.Popen(command, stdout=file, stderr=file)

    @property
    def output(self):
        return self.log_path.read_text()

    def wait_until(self, condition):
        """Poll until `condition` holds. It is a predicate, or a string to find in the output."""
        deadline = time.monotonic() + 200
        while not (condition in self.output if isinstance(condition, str) else condition()):
            assert self.popen.poll() is None, self.output
            assert time.monotonic() < deadline, self.output
            time.sleep(0.01)

    def wait_for_exit(self, expected_code=0):
        try:
            assert self.popen.wait(300) == expected_code, self.output
        except subprocess.TimeoutExpired:
            pytest.fail(self.output)
        assert "Traceback" not in self.output, self.output
        return self.output

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Network:
    def __init__(self, namespace_pid, directory):
        self.directory, self.processes = directory, []
        options = ["--user", "--net", "--preserve-credentials"]
        self._nsenter_command = ["nsenter", f"--target={namespace_pid}", *options]

    def start_python(self, *arguments):
        command = [*self._nsenter_command, sys.executable, *map(str, arguments)]
        self.processes.append(Process(command, self.directory / f"{len(self.processes)}.log"))
        return self.processes[-1]

    def make_kits(self, study_path, name="kits"):
        from lungfed import deploy

        kits = deploy.make_kits(study_path, self.directory / name, HOST)
        for site in filter(None, kits):
            study_hash = read_study(study_path).hash
            deploy.approve(kits[site], study_hash, accept_no_epsilon=True)
        return kits

    def start_site(self, kit, data):
        output = self.get_output_directory(kit)
        return self.start_python("-m", "lungfed", "site", "start", kit, data, "--out", output)

    def start_coordinator(self, kit, *options):
        """Start a coordinator that appends each message it receives to `self.capture_path`."""
        script = Path(__file__).with_name("capture_messages.py")
        arguments = ["coordinator", "run", kit, "--out", self.get_output_directory(kit), *options]
        return self.start_python(script, self.capture_path, *arguments)

    @property
    def capture_path(self):
        return self.directory / "received"

    def get_output_directory(self, kit):
        return kit.with_name(f"{kit.name}-out")


@pytest.fixture
def network(tmp_path, network_namespaces, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user"))  # Isolates the ledger.
    setup = f"ip link set lo up && ip addr add {HOST}/32 dev lo && echo ready && exec cat"
    command = f"exec unshare --map-root-user --net sh -c '{setup}'"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, shell=True, text=True, **pipes) as namespace_process:
        assert namespace_process.stdout.readline().strip() == "ready"
        network = Network(namespace_process.pid, tmp_path)
        yield network
        for process in network.processes:
            process.kill()


@pytest.fixture(scope="session")
def canary():
    return CANARY


@pytest.fixture(scope="session")
def five_sites(tmp_path_factory):
    path = tmp_path_factory.mktemp("five") / f"{CANARY}.csv"
    draw_patients(1500, 1).write_csv(path)
    path.write_text(path.read_text().replace("GENERATED", CANARY))
    return path


@pytest.fixture(scope="session")
def three_sites(five_sites):
    lines = five_sites.read_text().splitlines(keepends=True)
    path = five_sites.with_name("three.csv")
    path.write_text("".join(line for line in lines if ",Hill" not in line and ",River" not in line))
    return path


@pytest.fixture(scope="session")
def manifest(tiles, tmp_path_factory):
    """An image manifest with three sites, one of which lacks a class."""
    directory, lines = tmp_path_factory.mktemp("manifest"), ["image,label,patient_id,site"]
    for index, tile in enumerate(sorted(tiles.glob("*/*"))):
        (directory / f"{CANARY}-{index}.jpg").write_bytes(tile.read_bytes())
        site = "ABC"[index % (3 if "lung" in tile.parent.name else 2)]
        lines.append(f"{CANARY}-{index}.jpg,{tile.parent.name},{CANARY}{index},{site}")
    (directory / "list.csv").write_text("\n".join(lines))
    return directory / "list.csv"
