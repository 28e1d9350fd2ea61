import json
import re
import stat
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lungfed
from lungfed import InputError, deploy
from lungfed.data.study_file import dump_study, load_study
from lungfed.data.tables.schema import Column, Schema
from lungfed.deploy.startup_kit import open_kit
from lungfed.federation.step import list_disclosures
from lungfed.methods.base import create_method
from lungfed.methods.config import configure_method
from lungfed.methods.image_method import ImageInputs
from lungfed.methods.registry import METHODS
from lungfed.methods.tabular_method import TableInputs
from lungfed.workflows.study.validation import read_study


@pytest.fixture
def study(three_sites, tmp_path):
    lungfed.draft_study(
        three_sites,
        tmp_path / "study.toml",
        no_epsilon=True,
        description='Ça "va"\\\nbien, à Zürich',
    )
    return tmp_path / "study.toml"


@pytest.fixture
def kit(study, tmp_path):
    return deploy.make_kits(study, tmp_path / "kits", "study.example.org")["Northside"]


def replace_in_file(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_hash_depends_on_content_and_not_on_encoding_or_formatting(study, encoding):
    original, text = read_study(study), study.read_text("utf-8")
    study.write_text(f"# Mine\n\n{text}", encoding, newline="\r\n")
    assert read_study(study).hash == original.hash
    study.write_text(text.replace('split = "auto"', 'split =\xa0"Auto"'), "utf-8")
    assert read_study(study).hash == original.hash
    study.write_text(text.replace("min_patients = 10", "min_patients = 9"), "utf-8")
    assert read_study(study).hash != original.hash


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(max_size=30), offset=st.integers(0, 1500))
def test_any_description_round_trips_and_any_parse_error_names_the_file(study, text, offset):
    drafted = load_study(study).model_copy(update={"description": text})
    other_path = study.with_name("o")
    other_path.write_text(dumped := dump_study(drafted), "utf-8", newline="")
    normalised = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    assert load_study(other_path) == drafted.model_copy(update={"description": normalised})
    other_path.write_text(dumped[:offset] + text + dumped[offset + 5 :], "utf-8")
    try:
        read_study(other_path)
    except InputError as error:
        assert str(other_path) in str(error)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"mif-gbf"', "\u201cmif-gbf\u201d", "straight quotes"),
        ('"mif-gbf"', '"trees"', "Unknown method 'trees'"),
        ("format_version = 2", "format_version = 3", "Upgrade lungfed"),
        ("min_sites = 3", "min_sites = 2", "privacy.min_sites: Input should be greater"),
        ("min_sites", "min_site", "privacy.min_site: Extra"),
        ("changing_roster = false", "changing_roster = true", "mif-gbf cannot have a changing"),
        ("aliases = []", 'aliases = ["x"]', "the class 'x' is named twice"),
        ('"Northside"', '"cancer centre"', "the site 'cancer_centre' is named twice"),
        ("[privacy]", "rounds = 0\n[privacy]", "--rounds: Input should be greater"),
        ("images = false", "images = true", "reads no images"),
    ],
)
def test_an_invalid_study_gives_an_error_with_the_cause(study, old, new, message):
    replace_in_file(study, old, new)
    with pytest.raises(InputError, match=message):
        read_study(study)


def test_simulating_a_study_file_equals_training_with_its_options(study, three_sites, tmp_path):
    by_file = lungfed.train(three_sites, tmp_path / "a", study=study)
    by_options = lungfed.train(three_sites, tmp_path / "b").record.test
    fields = {"accuracy", "coverage", "confusion", "calibration", "ordinal"}
    assert by_file.record.test.model_dump(include=fields) == by_options.model_dump(include=fields)
    # A study's test scores are counted in coarser bins.
    assert by_file.record.test.macro_auc == pytest.approx(by_options.macro_auc, abs=0.01)
    with pytest.raises(InputError, match="--rounds is set by the study file"):
        lungfed.train(three_sites, tmp_path / "c", study=study, rounds=3)


def test_a_sites_spellings_column_order_and_extra_columns_do_not_change_its_terms(
    kit, three_sites, tmp_path
):
    original = deploy.check_site(kit, three_sites)
    rows = [line.split(",") for line in three_sites.read_text().splitlines()]
    site_rows = [["ward", *row[:1], *row[:1:-1]] for row in rows if row[1] in ("Site", "Northside")]
    text = "\n".join(map(";".join, site_rows)).replace(";Severe;", ";G3;").replace("Male", "MALE")
    (table := tmp_path / "site.csv").write_text(text.replace("Patient_ID", "MRN"))
    with pytest.raises(InputError, match="no `Patient_ID` column"):
        deploy.check_site(kit, table)
    with pytest.raises(InputError, match="does not know the classes G3"):
        deploy.check_site(kit, table, patient="MRN")
    replace_in_file(
        kit / "study.toml",
        '"Severe"\nnature = "unknown"\naliases = []',
        '"Severe"\naliases = ["g3"]',
    )
    reformatted = deploy.check_site(kit, table, patient="MRN")
    for first, second in zip(original.disclosures, reformatted.disclosures, strict=True):
        assert first.terms
        assert all(
            (term.values == second.terms[name].values).all() for name, term in first.terms.items()
        )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["Female", "Male"]', '["F", "M"]', r"`Gender` has .* cells beyond .*: F, M.\s+Male"),
        ("range = [0.0, 1.4]", "range = [10, 130]", "_Features` has .* 10 to 130"),
        ('"Age"', '"Years"', "no `Years` column"),
        ("min_patients = 10", "min_patients = 1000", "minimum is 1,000. It will send nothing"),
    ],
)
def test_data_that_does_not_match_the_study_is_refused(kit, three_sites, old, new, message):
    replace_in_file(kit / "study.toml", old, new)
    with pytest.raises(InputError, match=message):
        deploy.check_site(kit, three_sites)


def test_a_local_encoder_file_is_accepted_only_with_the_studys_digest(manifest, run, tmp_path):
    lungfed.draft_study(manifest, file := tmp_path / "s.toml", encoder=run.folder.model)
    assert str(run.folder.path) not in file.read_text()
    kit = deploy.make_kits(file, tmp_path / "kits", "localhost", encoder=run.folder.model)["C"]
    with pytest.raises(InputError, match="pass that file with --encoder"):
        deploy.check_site(kit, manifest)
    report = deploy.check_site(kit, manifest, encoder=run.folder.model)
    assert report.examples == {"colon_n": 0, "lung_aca": 10, "lung_n": 10}
    assert all(disclosure.terms for disclosure in report.disclosures)
    replace_in_file(kit / "study.toml", 'digest = "', 'digest = "0')
    with pytest.raises(InputError, match="The encoder here has the digest"):
        deploy.check_site(kit, manifest, encoder=run.folder.model)


def test_a_kit_holds_only_its_private_keys_and_no_executable_file(kit, study):
    secrets = [file for file in kit.parent.rglob("*") if file.suffix == ".key"]
    assert len({file.read_bytes() for file in secrets}) == len(secrets) == 4 + 3
    assert all(stat.S_IMODE(file.stat().st_mode) == 0o600 for file in secrets)
    suffixes = {file.suffix for file in kit.iterdir()}
    assert suffixes == {".pem", ".crt", ".key", ".json", ".toml", ".html"}
    for call, message in [
        (lambda: deploy.make_kits(study, kit.parent, "a"), "not empty"),
        (lambda: deploy.make_kits(study, kit / "new", "https://a.org"), "as in study.example"),
        (lambda: deploy.approve(kit, "0" * 32), "It is not approved"),
        (lambda: deploy.run_coordinator(kit, kit / "out"), "is the kit of Northside"),
        (lambda: deploy.approve(kit.parent, ""), "is not a kit"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    site_kit = open_kit(kit, is_site_kit=True)
    assert not site_kit.approval.is_recorded
    with (
        site_kit.acquire_lock(),
        pytest.raises(InputError, match="Another lungfed"),
        site_kit.acquire_lock(),
    ):
        pass


def test_every_method_lists_its_disclosures():
    schema = Schema(target="y", columns=[Column(name="x")])
    for spec in METHODS:
        inputs = ImageInputs(encoder=None)
        if spec.modality == "table":
            inputs = TableInputs(schema=schema, encoder=spec.reads_image_column)
        method = create_method(configure_method(spec.name, spec.modality, {}), "ab", 0, inputs)
        assert len(list_disclosures(method.list_steps())) >= 6


def test_the_cli_drafts_checks_and_approves_a_study(three_sites, tmp_path, cli):
    def run_command(*arguments):
        process = cli(*arguments, cwd=tmp_path)
        assert process.returncode == 0, process.stderr
        return process.stdout

    init_output = run_command("study", "init", three_sites, "--rounds", 7, "--ignore", "Gender")
    assert re.search(r"With epsilon 8 +[\d.]+% +0\.\d+\nWithout noise +[\d.]+%", init_output)
    study = read_study(tmp_path / "study.toml")
    assert (study.settings, len(study.table.columns)) == ({"rounds": 7}, 5)
    assert study.privacy.epsilon == 8
    assert study.hash in run_command("study", "kits", "study.toml", "--address", "localhost:9000")
    check_output = run_command(
        "site", "check", "kits/northside", three_sites, "--save", "terms.json"
    )
    saved = json.loads((tmp_path / "terms.json").read_text())
    assert len(saved["columns.class_counts"]["counts"]) == 3
    assert "1. The number of patients in each class.\n   Sent once: 4 numbers" in check_output
    assert "Sent at most 7 times" in check_output and "e+0" not in check_output
    assert "has approved" in run_command("site", "approve", "kits/northside", study.hash.upper())
