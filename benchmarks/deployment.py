"""Time secure sums and complete studies over FLARE and TLS, with one local process per site.

The script re-executes itself in a new network namespace that has only a loopback interface.
"""

import asyncio
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from common import LUNGFED, choose_size, parse_data_directory

import lungfed
from lungfed import deploy
from lungfed.deploy.startup_kit import open_kit
from lungfed.deploy.transports.nvflare.coordinator import CoordinatorTransport
from lungfed.deploy.transports.nvflare.site import serve_requests
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.site import Site
from lungfed.federation.step import define_step
from lungfed.privacy.secure_aggregation.fixed_point import Term
from lungfed.privacy.secure_aggregation.protocol import Participant
from lungfed.workflows.study.validation import make_roster

PORT, PROXY_PORT, ROUND_TRIP_MS = 8002, 8003, choose_size(100, 2)
SITE_COUNT = choose_size(5, 3)


async def run_delay_proxy():
    """Proxy PROXY_PORT to PORT, adding ROUND_TRIP_MS of latency but no bandwidth limit."""

    async def forward_bytes(reader, writer):
        call_later, delay = asyncio.get_running_loop().call_later, ROUND_TRIP_MS / 2000
        with suppress(OSError):
            while chunk := await reader.read(2**20):
                call_later(delay, lambda c=chunk: writer.is_closing() or writer.write(c))
        call_later(delay, writer.close)

    async def handle_connection(reader, writer):
        try:
            upstream_reader, upstream_writer = await asyncio.open_connection("127.0.0.1", PORT)
        except OSError:
            return writer.close()
        return await asyncio.gather(
            forward_bytes(reader, upstream_writer), forward_bytes(upstream_reader, writer)
        )

    await (await asyncio.start_server(handle_connection, "127.0.0.1", PROXY_PORT)).serve_forever()


@define_step("test.halves", "test values")
def sum_halves(data, message):
    return {"values": Term(np.full(int(message["size"]), 0.5, np.float32), 1, 32)}


def run_site(kit_directory):
    kit = open_kit(kit_directory, is_site_kit=True)
    participant = Participant(kit.name, make_roster(kit.study))
    site = Site(participant, None, [sum_halves], identity=kit.load_identity())
    serve_requests(kit, site.answer_request, lambda packet: None, lambda: False)


def run_coordinator(kit_directory, *sizes):
    kit = open_kit(kit_directory, is_site_kit=False)
    transport, site_count = CoordinatorTransport(kit), len(kit.study.sites)
    coordinator = Coordinator(make_roster(kit.study), transport)
    coordinator.fix_contributors(kit.study.sites)
    with transport.link.open_connection():
        for size in map(int, sizes):
            seconds = []
            for _ in range(6):
                start = time.perf_counter()
                total = coordinator.sum(sum_halves, {"size": np.array(size)})["values"]
                seconds.append(time.perf_counter() - start)
                assert (total == site_count / 2).all()
            print(f"  {size:,} values: {statistics.median(seconds[1:]):.3f} s per sum", flush=True)


@contextmanager
def create_kits(data_path, port, **options):
    """Yield the coordinator's kit and the approved site kits, which connect to `port`."""
    with tempfile.TemporaryDirectory() as temp_directory:
        study_file = Path(temp_directory, "study.toml")
        study = lungfed.draft_study(data_path, study_file, no_epsilon=True, **options)
        kits = deploy.make_kits(study_file, Path(temp_directory, "kits"), f"127.0.0.1:{PORT}")
        coordinator_kit = kits.pop(None)
        for kit in kits.values():
            deploy.approve(kit, study.hash, accept_no_epsilon=True, ledger=kit / "ledger")
            card = json.loads((kit / "kit.json").read_text())
            (kit / "kit.json").write_text(json.dumps(card | {"port": port}))
        yield coordinator_kit, list(kits.values())


def time_sums(table, port, site_count, *sizes):
    print(f"{site_count} sites", flush=True)
    site_names = [f"site {number}" for number in range(site_count)]
    with create_kits(table, port, sites=site_names) as (coordinator_kit, kits):
        script_command = [sys.executable, __file__]
        processes = [subprocess.Popen([*script_command, "--site", kit]) for kit in kits]
        try:
            subprocess.run(
                [*script_command, "--coordinator", coordinator_kit, *map(str, sizes)], check=True
            )
        finally:
            for process in processes:
                process.kill()
                process.wait()


def time_study(title, data_path, port, **options):
    """Print a study's training time (first to last message), and its commands' total time."""
    no_output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with create_kits(data_path, port, **options) as (coordinator_kit, kits):
        commands = [
            ["coordinator", "run", coordinator_kit],
            *(["site", "start", kit, data_path, "--ledger", kit / "ledger"] for kit in kits),
        ]
        start = time.perf_counter()
        processes = [
            subprocess.Popen([*LUNGFED, *command, "--out", command[2] / "out"], **no_output)
            for command in commands
        ]
        assert not any(process.wait() for process in processes)
        seconds = time.perf_counter() - start
        metrics = json.loads((coordinator_kit / "out/metrics.json").read_text())
    traffic = metrics["traffic"]
    print(
        f"{title}: {traffic['sums']} sums, training {metrics['training_seconds']:.1f} s, "
        f"all commands {seconds:.0f} s; "
        f"a site sends {traffic['bytes_sent'] / len(kits) / 1e6:.1f} MB and "
        f"receives {traffic['bytes_received'] / len(kits) / 1e6:.1f} MB; "
        f"accuracy {metrics['test']['accuracy']:.1%}",
        flush=True,
    )


def assign_sites(rows, path):
    """Assign the patients in `rows` to sites round-robin, and write the rows to `path`."""
    patient_indices = {}
    for row in rows:
        index = patient_indices.setdefault(row["patient_id"], len(patient_indices))
        row["site"] = f"site {index % SITE_COUNT}"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def main():
    data_directory = parse_data_directory(__doc__)
    with tempfile.TemporaryDirectory() as temp_directory:
        with (data_directory / "lc25000_groups.csv").open() as file:
            source_tiles = {row["file"]: row["group"] for row in csv.DictReader(file)}
        files = sorted((data_directory / "lc25000").glob("*/*"))
        rows = [
            {"image": f, "label": f.parent.name, "patient_id": source_tiles[f.name]} for f in files
        ]
        manifest = assign_sites(rows, Path(temp_directory, "images.csv"))
        with (data_directory / "tables" / "nlst.csv").open() as file:
            table = assign_sites(list(csv.DictReader(file)), Path(temp_directory, "nlst.csv"))
        lungfed.train(manifest, Path(temp_directory, "warm"), sites=1)  # Fills the feature cache.
        threading.Thread(target=asyncio.run, args=[run_delay_proxy()], daemon=True).start()
        for delay_ms in choose_size((0, ROUND_TRIP_MS), (ROUND_TRIP_MS,)):
            print(f"With {delay_ms} ms for a round trip", flush=True)
            port = PROXY_PORT if delay_ms else PORT
            for site_count, *sizes in choose_size([(5, 10, 11_000_000), (50, 10)], [(3, 10)]):
                time_sums(table, port, site_count, *sizes)
            time_study("one-round", manifest, port)
            time_study("mif-gbf", table, port, **choose_size({}, {"rounds": 2}))


if __name__ == "__main__":
    if run_role := {"--site": run_site, "--coordinator": run_coordinator}.get([*sys.argv, ""][1]):
        run_role(*sys.argv[2:])
    elif os.environ.get("LUNGFED_IN_NAMESPACE"):
        main()
    else:
        shell = ["sh", "-c", 'ip link set lo up && LUNGFED_IN_NAMESPACE=1 exec "$@"', "sh"]
        os.execvp(
            "unshare", ["unshare", "--map-root-user", "--net", *shell, sys.executable, *sys.argv]
        )
