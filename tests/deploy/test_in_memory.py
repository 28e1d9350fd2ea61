"""The deployed site and coordinator code, with function calls as the transport."""

import json
from collections import Counter
from contextlib import ExitStack

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from federations import make_transport, raise_sites_missing
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from in_memory_study import InMemoryStudy

import lungfed
from lungfed import deploy
from lungfed.deploy.startup_kit import open_kit
from lungfed.errors import ProtocolError, SitesMissingError
from lungfed.federation import messages
from lungfed.federation.coordinator import Coordinator
from lungfed.methods import mif_gbf
from lungfed.methods.boosting import quantile_binning
from lungfed.workflows.study.validation import describe_agreement, make_roster


class DraftedStudy(InMemoryStudy):
    def __init__(self, directory, data, **options):
        self.study_path = directory / "study.toml"
        lungfed.draft_study(data, self.study_path, no_epsilon="epsilon" not in options, **options)
        kits = deploy.make_kits(self.study_path, directory / "kits", "localhost")
        super().__init__(directory, data, kits)

    def make_coordinator(self, agreement=None):
        return Coordinator(
            make_roster(self.study),
            make_transport(self.exchange_messages),
            agreement or describe_agreement(self.study),
        )

    def compute_simulated_sha256(self):
        run = lungfed.train(self.data, self.directory / "simulation", study=self.study_path)
        return run.model.sha256

    def schedule_action(self, step, request_number, action):
        """Call `action` just before the first site gets request `request_number` for `step`."""
        recipients = []

        def intercept_request(name, packet):
            step_id = getattr(messages.unpack_message(packet)[0], "step", "")
            if name == self.study.roster[0] and step_id.endswith(step):
                recipients.append(name)
                if len(recipients) == request_number:
                    action()
            return packet

        self.intercept_request = intercept_request


@pytest.fixture
def make_federation(tmp_path):
    with ExitStack() as stack:
        yield lambda data, **options: stack.enter_context(DraftedStudy(tmp_path, data, **options))


@pytest.mark.parametrize(
    "method", ["pp-fne", "cf-ctn", "combined", "logistic", "fedprox", "scaffold", "fednova"]
)
def test_each_method_equals_its_simulation_after_a_site_restart(
    make_federation, three_sites, method
):
    federation = make_federation(three_sites, method=method, rounds=3, keep_moments=True).start()
    federation.schedule_action("update", 2, lambda: federation.start("Northside"))
    assert federation.run().model.sha256 == federation.compute_simulated_sha256()
    assert any(b'"restarted"' in reply for reply in federation.replies)


def test_a_study_with_noise_survives_restarts_and_spends_its_budget_once(
    make_federation, three_sites
):
    federation = make_federation(three_sites, method="safam", rounds=4, epsilon=4).start()
    federation.schedule_action(
        "clipped_gradients", 3, lambda: federation.offline_sites.add("Northside")
    )
    with pytest.raises(SitesMissingError):
        federation.run(raise_sites_missing)
    federation.offline_sites.clear()
    run = federation.start().run(resume=True)
    record, ledger = run.record, federation.directory / "Northside.sqlite"
    assert (record.privacy.epsilon, record.privacy.inferred, record.split.examples) == (4, (), {})
    assert not (record.outside_epsilon or record.audit or record.pooled)
    assert "Outside epsilon" not in run.folder.report.read_text()
    assert federation.sites["Northside"].write_report().alone
    assert deploy.site_limit(ledger=ledger).spent == pytest.approx(4)
    with pytest.raises(ProtocolError, match="spent this study's privacy budget"):
        federation.run(overwrite=True)

    kit = federation.kits["Northside"]
    assert "epsilon 4 and delta 1e-05" in (kit / "statement.html").read_text()
    assert all(disclosure.terms for disclosure in deploy.check_site(kit, three_sites).disclosures)
    (kit / "study.toml").write_text(
        federation.study_path.read_text().replace("seed = 0", "seed = 1")
    )
    second_hash = open_kit(kit, True).study.hash
    with pytest.raises(lungfed.InputError, match="past its limit of epsilon 4"):
        deploy.approve(kit, second_hash, ledger=ledger)
    deploy.site_limit(6.5, ledger=ledger)
    assert deploy.approve(kit, second_hash, ledger=ledger).approval.is_recorded


def test_a_study_on_a_real_table_equals_its_simulation(make_federation, real_data, tmp_path):
    header, *rows = (real_data / "tables" / "lidc.csv").read_text().splitlines()
    site_index = header.split(",").index("site")
    largest_sites = dict(Counter(row.split(",")[site_index] for row in rows).most_common(4))
    kept_rows = (row for row in rows if row.split(",")[site_index] in largest_sites)
    (table := tmp_path / "t.csv").write_text("\n".join([header, *kept_rows]))
    federation = make_federation(table, rounds=10).start()
    assert federation.run().model.sha256 == federation.compute_simulated_sha256()


def test_partial_participation_samples_the_same_sites_as_the_simulation(
    make_federation, five_sites
):
    federation = make_federation(
        five_sites, method="fedavg", rounds=3, participation=0.8, changing_roster=True
    )
    run = federation.start().run()
    assert run.model.sha256 == federation.compute_simulated_sha256()
    assert run.record.rounds[1].sites == 4


def test_a_restarted_site_embeds_its_images_again_and_a_site_may_have_none(
    make_federation, image_table, tmp_path
):
    header, *rows = image_table.read_text().splitlines()
    sites = ["ABC"[int(row.split(",")[0]) % 2 if ",," not in row else 2] for row in rows]
    lines = [f"{header},site", *(f"{row},{site}" for row, site in zip(rows, sites, strict=True))]
    (table := tmp_path / "t.csv").write_text("\n".join(lines))
    federation = make_federation(table, method="cf-ctn", rounds=3)
    for file in (federation.study_path, *(kit / "study.toml" for kit in federation.kits.values())):
        file.write_text(file.read_text().replace("min_patients = 10", "min_patients = 2"))
    federation.study = open_kit(federation.kits[None], False).study
    federation.start().schedule_action("update", 2, lambda: federation.start("B"))
    assert federation.run().model.sha256 == federation.compute_simulated_sha256()
    assert federation.sites["C"].write_report().alone is None
    disclosures = deploy.check_site(federation.kits["C"], table).disclosures
    assert disclosures[1].terms["images"].values.sum() == 0


def test_a_coordinator_resumes_training_and_model_delivery(make_federation, three_sites):
    federation = make_federation(three_sites, method="combined", rounds=4, patience=0).start()
    for step, resume in [("update", False), ("level_histograms", True)]:
        federation.schedule_action(step, 3, lambda: federation.offline_sites.add("Northside"))
        with pytest.raises(SitesMissingError, match="Northside"):
            federation.run(raise_sites_missing, resume=resume)
        federation.offline_sites.clear()
    with pytest.raises(lungfed.InputError, match="unfinished run"):
        federation.run()
    federation.intercept_request = lambda name, packet: (
        federation.offline_sites.add(name)
        if name == "Northside" and b'"deliver"' in packet[:40]
        else packet
    )
    with pytest.raises(SitesMissingError, match="Northside"):
        federation.run(raise_sites_missing, resume=True)
    federation.offline_sites, federation.replies = set(), []
    federation.intercept_request = lambda name, packet: packet
    run = federation.run(resume=True)
    reply_kinds = [messages.unpack_message(reply)[0].kind for reply in federation.replies]
    assert reply_kinds == ["greeting", "delivered"]
    site = federation.sites["Northside"]
    assert run.model.sha256 == federation.compute_simulated_sha256()
    assert run.model.sha256 == site.write_report().model_sha256
    assert site.audit_log.summarise_messages()["site_attention.update"][0] == 4
    assert not run.folder.journal_directory.exists()
    assert federation.run(resume=True).record.model_dump_json() == run.record.model_dump_json()


def test_a_site_requires_the_same_contributors_and_data_after_a_restart(
    make_federation, five_sites, tmp_path
):
    federation = make_federation(five_sites).start()
    federation.make_coordinator().sum(quantile_binning.count_rows, {})
    federation.start()
    federation.offline_sites = {"Riverside"}
    with pytest.raises(ProtocolError, match="contributors that the first sum fixed"):
        federation.make_coordinator().sum(quantile_binning.count_rows, {})
    lines = five_sites.read_text().splitlines(keepends=True)
    federation.data = tmp_path / "changed.csv"
    federation.data.write_text("".join([lines[0], *reversed(lines[1:])]))
    federation.start("Northside")
    lines.remove(next(line for line in lines if "Northside" in line))
    federation.data.write_text("".join(lines))
    with pytest.raises(lungfed.InputError, match="not that with which this site began"):
        federation.start("Northside")


def test_a_site_refuses_a_sum_with_fewer_than_min_sites(make_federation, five_sites):
    federation = make_federation(five_sites)
    lenient_roster = make_roster(federation.study)
    for kit in federation.kits.values():
        (kit / "study.toml").write_text(
            federation.study_path.read_text().replace("min_sites = 3", "min_sites = 5")
        )
    federation.start().offline_sites.add("Riverside")
    agreement = describe_agreement(open_kit(federation.kits[None], False).study)
    transport = make_transport(federation.exchange_messages)
    with pytest.raises(ProtocolError, match="at least 5 sites"):
        Coordinator(lenient_roster, transport, agreement).sum(quantile_binning.count_rows, {})


@pytest.mark.parametrize("has_site_keys", [False, True])
def test_the_coordinator_cannot_swap_a_key(make_federation, three_sites, has_site_keys):
    federation = make_federation(three_sites)
    kit_identity = open_kit(federation.kits["Northside"], True).load_identity()
    if has_site_keys:
        lines = (
            '"{}" = "{}"\n'.format(*deploy.make_key(federation.kits[name]))
            for name in federation.study.sites
        )
        text = f"{federation.study_path.read_text()}\n[keys]\n{''.join(lines)}"
        for kit in federation.kits.values():
            (kit / "study.toml").write_text(text)
        federation.study = open_kit(federation.kits[None], False).study
    federation.start().make_coordinator().sum(quantile_binning.count_rows, {})

    def replace_key(name, packet):
        request = messages.unpack_message(packet)[0]
        if request.kind == "prepare":
            key = X25519PrivateKey.generate().public_key().public_bytes_raw()
            request.channel_keys["Northside"] = key
            if has_site_keys:  # A signature made with the kit's key must be refused too.
                copied_identity = type(kit_identity)(
                    kit_identity.private, {}, federation.study.hash
                )
                request.signatures["Northside"] = copied_identity.sign_key("Northside", key)
        return messages.pack_message(request)

    federation.intercept_request = replace_key
    with pytest.raises(ProtocolError, match="said to be from Northside is not signed by it"):
        federation.make_coordinator().sum(quantile_binning.count_rows, {})


def test_another_version_or_another_methods_step_is_refused(make_federation, three_sites):
    federation = make_federation(three_sites, method="logistic").start()
    agreement = describe_agreement(federation.study) | {"version of lungfed": "9.9"}
    with pytest.raises(ProtocolError, match=r"Its version of lungfed is \S+, but the coord.* 9.9"):
        federation.make_coordinator(agreement).sum(quantile_binning.count_rows, {})
    with pytest.raises(ProtocolError, match="not installed"):
        federation.make_coordinator().sum(mif_gbf.sum_level_histograms, {})


def test_an_exception_message_is_not_sent_to_the_coordinator(
    make_federation, three_sites, canary, monkeypatch, caplog
):
    federation = make_federation(three_sites).start()
    monkeypatch.setattr(quantile_binning, "_get_sorted_keys", lambda dataset: int(canary))
    with caplog.at_level("INFO"), pytest.raises(ProtocolError, match="on its own screen"):
        federation.run()
    assert canary in caplog.text
    assert not any(canary.encode() in reply for reply in federation.replies)


def test_corrupt_requests_get_a_reply_without_arrays(make_federation, three_sites):
    federation, packets = make_federation(three_sites, rounds=2).start(), {}
    federation.intercept_request = lambda name, packet: (
        packets.update({packet[:30]: packet}) or packet
    )
    run = federation.run()
    site = federation.sites["Northside"]
    arrays = run.model.classifier.to_arrays() | {"nodes": np.array([1, 2])}
    header = messages.RunStep(number=0, step="mif_gbf.level_histograms", offers={})

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(sorted(arrays)),
        st.sampled_from(
            [
                np.negative,
                np.ravel,
                np.square,
                lambda array: array.ravel()[:1],
                lambda array: np.concatenate([np.atleast_1d(array)] * 9),
                lambda array: array + 99,
            ]
        ),
        st.sampled_from(list(packets.values())),
        st.integers(0, 400),
    )
    def check_request(name, corrupt_array, packet, offset):
        with np.errstate(all="ignore"):
            corrupt_packet = messages.pack_message(
                header, arrays | {name: corrupt_array(arrays[name] * 1)}
            )
            replies = [
                site.answer_request(corrupt_packet),
                site.answer_request(packet[:offset] + packet[offset + 1 :]),
            ]
        assert messages.unpack_message(replies[0])[0].kind in ("refusal", "restarted")
        assert not messages.unpack_message(replies[1])[1]

    check_request()


def test_reports_render_and_the_statement_prints_on_one_page(
    make_federation, three_sites, page, tmp_path
):
    federation = make_federation(
        three_sites, name="<b>Lung</b> severity", description="To grade severity. " * 12
    )
    run = federation.start().run()
    record = federation.sites["Northside"].write_report()
    site_record = json.loads((tmp_path / "Northside" / "site.json").read_text())
    assert site_record["alone"]["n"] == record.federated.n
    for name, file, expected_text in [
        ("run", run.folder.report, "run across 3 sites"),
        ("site", tmp_path / "Northside" / "report.html", "Northside in <b>Lung</b> severity"),
        ("statement", tmp_path / "kits" / "statement.html", federation.study.hash),
    ]:
        page.goto(file.as_uri())
        assert expected_text in page.inner_text("main")
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
    margins = dict.fromkeys(("top", "bottom", "left", "right"), "15mm")
    assert page.pdf(format="Letter", margin=margins).count(b"/Type /Page\n") == 1
