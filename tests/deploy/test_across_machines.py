import csv
import hashlib
import json
import signal
from pathlib import Path

import pytest

import lungfed
from lungfed import deploy

pytestmark = pytest.mark.deployment


def prepare_kits(network, data, **options):
    study_path = network.directory / "study.toml"
    lungfed.draft_study(data, study_path, no_epsilon="epsilon" not in options, **options)
    kits = network.make_kits(study_path)
    return kits.pop(None), kits


def read_json(network, kit, name):
    return json.loads((network.get_output_directory(kit) / name).read_text())


def assert_equals_simulation(network, data, coordinator_kit, kits):
    study_path = coordinator_kit / "study.toml"
    simulated = lungfed.train(data, network.directory / "simulation", study=study_path)
    for kit in (coordinator_kit, *kits.values()):
        model = lungfed.load_model(network.get_output_directory(kit))
        assert model.sha256 == simulated.model.sha256
    metrics = read_json(network, coordinator_kit, "metrics.json")
    expected = simulated.record.model_dump(mode="json")
    assert (metrics["test"], metrics["split"]) == (expected["test"], expected["split"])
    assert not any(site["training_examples"] for site in metrics["sites"])
    for site in simulated.record.sites:
        site_record = read_json(network, kits[site.name], "site.json")
        # The simulation's shared metrics omit the scores of a site with few test patients.
        for name, score in [("federated", site.federated_at_home), ("alone", site.alone_at_home)]:
            assert not score or site_record[name]["accuracy"] == score.accuracy


def assert_no_canary(network, coordinator_kit, canary):
    files = [network.capture_path, *coordinator_kit.rglob("*")]
    files += network.get_output_directory(coordinator_kit).rglob("*")
    files += (entry.log_path for entry in network.processes if "coordinator" in entry.popen.args)
    assert b'"kind":"masked"' in network.capture_path.read_bytes()
    for file in filter(Path.is_file, files):
        assert canary.lower().encode() not in file.read_bytes().lower(), file


def read_audit_log(network, kit):
    file = network.get_output_directory(kit) / "receipts.csv"
    return list(csv.DictReader(file.read_text().splitlines())) if file.exists() else []


def kill_during_sum(network, site, kit, step, min_row_count):
    """Suspend `site` once it has logged `step`, and kill it when the coordinator is blocked."""
    capture_sizes = [0]

    def count_step_rows():
        return sum(step in (row["step"] or "") for row in read_audit_log(network, kit))

    def is_capture_idle():
        capture_sizes.append(network.capture_path.stat().st_size)
        return len(set(capture_sizes[-30:])) == 1

    site.wait_until(lambda: count_step_rows() >= min_row_count)
    site.popen.send_signal(signal.SIGSTOP)
    site.wait_until(is_capture_idle)
    site.kill()


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("manifest", {"method": "one-round"}),
        ("manifest", {"method": "fedavg", "rounds": 2, "head": "random", "learning_rate": 0.003}),
        ("three_sites", {"method": "safam", "rounds": 5}),
    ],
    ids=["one-round", "fedavg", "safam"],
)
def test_a_study_gives_the_same_model_as_its_simulation(network, canary, request, data, options):
    data = request.getfixturevalue(data)
    coordinator_kit, kits = prepare_kits(network, data, **options)
    coordinator = network.start_coordinator(coordinator_kit)
    for process in [network.start_site(kit, data) for kit in kits.values()] + [coordinator]:
        process.wait_for_exit()
    assert_equals_simulation(network, data, coordinator_kit, kits)
    assert_no_canary(network, coordinator_kit, canary)
    model = lungfed.load_model(network.get_output_directory(coordinator_kit))
    assert model.provenance.method == options["method"]


def test_a_study_with_noise_is_charged_once_to_the_ledger_that_its_sites_share(network, manifest):
    coordinator_kit, kits = prepare_kits(network, manifest, epsilon=30)
    coordinator = network.start_coordinator(coordinator_kit)
    for process in [network.start_site(kit, manifest) for kit in kits.values()] + [coordinator]:
        process.wait_for_exit()
    site_output = network.get_output_directory(kits["A"])
    assert lungfed.evaluate(manifest, site_output).metrics.accuracy > 0.8
    assert [entry.budget.epsilon for entry in deploy.site_limit().entries] == [30]


def test_a_fixed_roster_recovers_from_a_killed_site_and_a_killed_coordinator(
    network, five_sites, canary
):
    coordinator_kit, kits = prepare_kits(network, five_sites, rounds=30, patience=0)
    coordinator = network.start_coordinator(coordinator_kit)
    sites = {name: network.start_site(kit, five_sites) for name, kit in kits.items()}
    kill_during_sum(
        network, sites["Riverside"], kits["Riverside"], "level_histograms", min_row_count=10
    )
    coordinator.wait_until(
        "Waiting for Riverside. Connected: Cancer Centre, Hill Farm, Northside, Scr"
    )
    lines = Path(f"/proc/{coordinator.popen.pid}/net/tcp").read_text().splitlines()[1:]
    assert [line.split()[1] for line in lines if line.split()[3] == "0A"] == [f"00000000:{8002:X}"]

    sites["Riverside"] = network.start_site(kits["Riverside"], five_sites)
    coordinator.wait_until(lambda: len(read_audit_log(network, kits["Northside"])) > 100)
    coordinator.kill()
    assert not (network.get_output_directory(coordinator_kit) / "model.safetensors").exists()
    for process in [network.start_coordinator(coordinator_kit, "--resume"), *sites.values()]:
        process.wait_for_exit()
    assert_equals_simulation(network, five_sites, coordinator_kit, kits)
    assert_no_canary(network, coordinator_kit, canary)

    sent_rows = [
        row for row in read_audit_log(network, kits["Northside"]) if row["message"] == "masked"
    ]
    sum_count = read_json(network, coordinator_kit, "metrics.json")["traffic"]["sums"]
    assert sum_count <= len(sent_rows) <= sum_count + 3  # Only interrupted sums are repeated.
    received, last_row = network.capture_path.read_bytes(), sent_rows[-1]
    offsets = [
        offset
        for offset in range(len(received) - 2**20, len(received))
        if received.startswith(b'{"header":{"kind":"masked"', offset)
    ]
    assert last_row["sha256"] in {
        hashlib.sha256(received[offset : offset + int(last_row["bytes"])]).hexdigest()
        for offset in offsets
    }


def test_a_changing_roster_continues_without_a_killed_site(network, five_sites):
    options = {"method": "fedavg", "changing_roster": True, "rounds": 15, "patience": 0}
    coordinator_kit, kits = prepare_kits(network, five_sites, **options)
    coordinator = network.start_coordinator(coordinator_kit)
    sites = {name: network.start_site(kit, five_sites) for name, kit in kits.items()}
    kill_during_sum(network, sites.pop("Riverside"), kits["Riverside"], "update", min_row_count=2)
    assert "Riverside did not get the model" in coordinator.wait_for_exit()
    assert all("the federated model is right" in site.wait_for_exit() for site in sites.values())
    metrics = read_json(network, coordinator_kit, "metrics.json")
    assert (metrics["rounds"][1]["sites"], metrics["rounds"][-1]["sites"]) == (5, 4)
    assert metrics["test"]["accuracy"] > 0.65
    assert "can expose" in metrics["warnings"][0]


def test_a_coordinator_exits_cleanly_while_its_sites_are_unresponsive(network, three_sites):
    coordinator_kit, kits = prepare_kits(network, three_sites)
    coordinator = network.start_coordinator(coordinator_kit)
    sites = {name: network.start_site(kits[name], three_sites) for name in list(kits)[:2]}
    for name, site in sites.items():
        coordinator.wait_until(f"{name} is connected")
        site.popen.send_signal(signal.SIGSTOP)
    coordinator.popen.send_signal(signal.SIGINT)
    assert "Interrupted" in coordinator.wait_for_exit(130)


def test_an_untrusted_site_a_job_with_code_and_an_unapproved_study_are_refused(
    network, three_sites
):
    coordinator_kit, kits = prepare_kits(network, three_sites)
    kit, marker_path = kits["Northside"], network.directory / "marker"
    site = network.start_site(kit, three_sites)
    # This kit trusts the coordinator and has a real site's name, but another CA signed it.
    untrusted_kit = network.make_kits(coordinator_kit / "study.toml", "other")["Cancer Centre"]
    with (untrusted_kit / "authority.pem").open("ab") as authority_file:
        authority_file.write((coordinator_kit / "authority.pem").read_bytes())
    untrusted_site = network.start_site(untrusted_kit, three_sites)
    for process in (site, untrusted_site):
        process.wait_until("Connecting")

    script = Path(__file__).with_name("send_flare_commands.py")
    sender = network.start_python(script, coordinator_kit, "Northside", marker_path)
    assert sender.wait_for_exit().split()[1::2] == ["timeout"] * 4
    assert sender.output.split()[-1] == "refusal"  # The site was reachable throughout.
    assert site.output.count("Refused a message that is not part of a study") == 4
    assert not marker_path.exists()

    approved_text = (coordinator_kit / "study.toml").read_text()
    (coordinator_kit / "study.toml").write_text(approved_text.replace("mif-gbf", "logistic"))
    coordinator = network.start_coordinator(coordinator_kit)
    assert "Northside refused: Its approved study is" in coordinator.wait_for_exit(1)
    assert {row["message"] for row in read_audit_log(network, kit)} == {"refusal"}

    (coordinator_kit / "study.toml").write_text(approved_text)
    coordinator = network.start_coordinator(coordinator_kit, "--overwrite")
    coordinator.wait_until(
        lambda: "Connector" in (untrusted_kit / "flare.log").read_text().partition("ERROR")[2]
    )
    coordinator.wait_until("Northside is connected")
    assert "Cancer Centre is connected" not in coordinator.output
    assert "Connected." not in untrusted_site.output
    assert not read_audit_log(network, untrusted_kit)

    (kit / "study.toml").write_text(approved_text.replace("mif-gbf", "logistic"))
    with pytest.raises(lungfed.InputError, match="has not approved"):
        deploy.start_site(kit, three_sites, network.directory / "out")
