"""Realistic and malformed user input, through the CLI, the Python API and the web app."""

import csv
import io
import json
import subprocess
import sys
import time
import zipfile
from contextlib import closing

import numpy as np
import openpyxl
import pytest
import tifffile
from constructed_slides import LEICA, assemble, write_slide
from PIL import Image, ImageCms, ImageFilter

import lungfed
from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.synthetic.tiles import draw_tile
from lungfed.web.app import create_app
from lungfed.web.auth import Credentials
from lungfed.web.case_service import CaseService
from lungfed.web.model_registry import load_models
from lungfed.web.storage.case_store import CaseStore

INTERFACES = ("cli", "python", "app")
NORMAL, TUMOUR = draw_tile("lung_n", 2), draw_tile("lung_aca", 2)
CANARY = "CANARY Smith"


def write_images(directory, slide):
    def draw_tumour(seed):  # Distinct seeds keep the images from being marked as duplicates.
        return draw_tile("lung_aca", seed)

    transparent = Image.new("RGBA", (448, 224), (0, 0, 0, 0))
    transparent.paste(NORMAL)
    exif, profile = Image.Exif(), ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    exif.update({274: 6, 315: CANARY})
    for name in ("a", "b", "__MACOSX", ".ipynb_checkpoints"):
        (directory / name).mkdir()
    transparent.save(directory / "transparent.png")
    draw_tumour(3).convert("CMYK").save(directory / "cmyk.JPG", quality=95)
    draw_tumour(4).quantize(256).save(directory / "palette.jpg", "PNG")
    tifffile.imwrite(directory / "16-bit.tif", np.uint16(draw_tumour(5)) * 257, description=CANARY)
    draw_tumour(6).rotate(90).save(directory / "exif.jpg", exif=exif, icc_profile=profile.tobytes())
    TUMOUR.convert("L").save(directory / "grey.png")
    Image.new("RGB", (224, 224), "white").save(directory / "blank.png")
    TUMOUR.filter(ImageFilter.GaussianBlur(6)).save(directory / "blurred.png")
    TUMOUR.resize((5, 5)).save(directory / "tiny.png")
    assemble([[NORMAL] * 4 + [TUMOUR]]).save(directory / "long.png")
    (directory / "cut.jpg").write_bytes((directory / "cmyk.JPG").read_bytes()[:900])
    for name in ("empty.png", ".DS_Store", "._x.jpg", "Thumbs.db", "__MACOSX/x.jpg"):
        (directory / name).touch()
    NORMAL.save(directory / ".ipynb_checkpoints" / "x.png")
    NORMAL.save(directory / "a" / "肺 é.png")
    TUMOUR.save(directory / "b" / "肺 é.png")
    TUMOUR.save(directory / "copy.bmp")
    draw_tumour(7).save(directory / "=1+1 <b>x.png")

    scan = assemble([[None, draw_tumour(8), draw_tumour(9)], [NORMAL, NORMAL, None]])
    write_slide(directory / "72-dpi.tif", scan, None, resolution=(72, 72), resolutionunit="INCH")
    write_slide(directory / "fine.tif", scan.resize([round(n / 0.526) for n in scan.size]), 0.263)
    wide = assemble([[draw_tumour(10), draw_tumour(11), *[None] * 8]])
    write_slide(directory / "one-level.tif", wide, downsamples=[1])
    offset = assemble([[None] * 4, [None, None, draw_tumour(12), draw_tumour(13)], [None] * 4])
    write_slide(directory / "bounds.scn", offset, downsamples=[1], description=LEICA)
    (directory / "labelled.svs").write_bytes(slide.read_bytes())


@pytest.fixture(scope="module")
def table_run(tmp_path_factory):
    draw_patients(600, 1).write_csv(table := tmp_path_factory.mktemp("table-run") / "clean.csv")
    return lungfed.train(table, table.with_name("run"), sites=1)


@pytest.fixture(scope="module")
def api(run, table_run, tmp_path_factory):
    loaded_models = load_models([run.folder.path, table_run.folder.path])
    with (
        closing(CaseStore(tmp_path_factory.mktemp("store"))) as store,
        closing(CaseService(store, loaded_models)) as case_service,
    ):
        client = create_app(case_service, Credentials("token")).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = "Bearer token"
        yield client


@pytest.fixture(scope="module", params=INTERFACES)
def case(request, run, slide, cli, api, tmp_path_factory):
    """The prediction results by file name, and the HTML of the case report."""
    write_images(directory := tmp_path_factory.mktemp("case"), slide)
    report = tmp_path_factory.mktemp("report") / "case.html"
    if request.param == "cli":
        options = "--model", run.folder.path, "--tile-microns", 112, "--report", report
        response = json.loads(cli("predict", directory, "--json", *options).stdout)
    elif request.param == "python":
        response = lungfed.predict(
            directory, run.model, tile_microns=112, report=report
        ).model_dump()
    else:
        files = [
            (io.BytesIO(f.read_bytes()), str(f.relative_to(directory)))
            for f in sorted(directory.rglob("*.*"))
            if f.is_file()
        ]
        url = (
            "/api/cases/"
            + api.post("/api/cases", data={"files": files, "tile_microns": 112}).json["id"]
        )
        while (response := api.get(url).json)["progress"]:
            time.sleep(0.1)
        report.write_bytes(api.get(f"{url}/report").data)
    return {result["name"]: result for result in response["results"]}, report.read_text()


EXPECTED_LABELS = {
    "transparent.png": "lung_n",
    "a/肺 é.png": "lung_n",
    **dict.fromkeys(("cmyk.JPG", "palette.jpg", "16-bit.tif", "exif.jpg", "long.png"), "lung_aca"),
    **dict.fromkeys(("b/肺 é.png", "copy.bmp", "=1+1 <b>x.png"), "lung_aca"),
    **dict.fromkeys(("fine.tif", "one-level.tif", "bounds.scn", "labelled.svs"), "lung_aca"),
}
EXPECTED_REASONS = {
    "grey.png": "greyscale",
    "blank.png": "blank",
    "blurred.png": "blurred",
    "tiny.png": "smaller than",
    "cut.jpg": "damaged",
    "empty.png": "empty",
    "72-dpi.tif": "--pixel-microns",
}


@pytest.mark.parametrize("name", EXPECTED_LABELS)
def test_each_image_format_gets_the_expected_label(case, name):
    assert case[0][name]["label"] == EXPECTED_LABELS[name]


@pytest.mark.parametrize("name", EXPECTED_REASONS)
def test_an_unassessable_image_gets_a_reason_and_no_label(case, name):
    assert case[0][name]["label"] is None and EXPECTED_REASONS[name] in case[0][name]["reason"]


def test_system_files_are_ignored_duplicates_are_marked_and_names_are_escaped(case):
    results, report = case
    assert set(results) == {*EXPECTED_LABELS, *EXPECTED_REASONS}
    assert results["copy.bmp"]["duplicate_of"] == "b/肺 é.png"
    assert results["fine.tif"]["slide"]["tiles"] == 4
    assert list(results["bounds.scn"]["slide"]["regions"][0]["shown"]) == [224, 0, 672, 672]
    assert "=1+1 &lt;b&gt;x.png" in report and "CANARY" not in report


def write_table(rows, variant, path):
    """Write `rows` with the formatting that `variant` names, and return the file's path."""
    header, *body = rows
    if variant == "european":
        body = [[cell.replace(".", ",") for cell in row] for row in body]
        rows = [["Export of 3 May"], ["# from the registry"], [], header, *body[:9], [], *body[9:]]
    elif variant == "typed":
        spellings = (str.upper, str.lower, "{} ".format, *[str] * 5)
        body = [[row[0], *map(spellings[n % 8], row[1:])] for n, row in enumerate(body)]
        rows = [[f"{title} " for title in header], *body]
    elif variant == "extended":
        rows = [[*row, "Record ID" if row is header else str(n)] for n, row in enumerate(rows)]
    if variant == "workbook":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(
                [float(c) if c.replace(".", "").isdigit() and n else c for n, c in enumerate(row)]
            )
        workbook.save(path := path.with_suffix(".xlsx"))
        return path
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";" if variant == "european" else ",").writerows(rows)
    return path


@pytest.fixture(params=INTERFACES)
def predict_table(request, table_run, cli, api):
    def predict(table):
        if request.param == "cli":
            process = cli("predict", table, "--model", table_run.folder.path, "--json")
            return process.stderr or json.loads(process.stdout)["results"]
        if request.param == "app":
            upload = io.BytesIO(table.read_bytes()), table.name
            response = api.post("/api/severity", data={"file": upload}).json
            return response.get("error") or response["results"]
        try:
            return lungfed.predict(table, table_run.model).model_dump(mode="json")["results"]
        except lungfed.InputError as error:
            return str(error)

    return predict


def read_clean_rows(table_run):
    return list(csv.reader((table_run.folder.path.parent / "clean.csv").read_text().splitlines()))


@pytest.mark.parametrize("variant", ["european", "typed", "extended", "workbook"])
def test_each_table_variant_trains_the_same_model_as_the_clean_table(table_run, tmp_path, variant):
    table = write_table(read_clean_rows(table_run), variant, tmp_path / "t.csv")
    assert lungfed.train(table, tmp_path / "run", sites=1).model.sha256 == table_run.model.sha256


def test_table_predictions_do_not_depend_on_format_or_column_order(
    predict_table, table_run, tmp_path
):
    header, row = read_clean_rows(table_run)[:2]
    age_index, sex_index = header.index("Age"), header.index("Gender")
    missing_markers = ["", "[Not Available]", "'--", "Not Collected", "NA"]
    rows = [["00123", *row[1:]], ["=1+1", *row[1:sex_index], "None", *row[sex_index + 1 :]]]
    rows += [
        [f"gap {n}", *row[1:age_index], marker, *row[age_index + 1 :]]
        for n, marker in enumerate(missing_markers)
    ]
    expected = lungfed.predict(
        write_table([header, *rows], "", tmp_path / "a.csv"), table_run.model
    )
    reversed_columns = [cells[::-1] for cells in (header, *rows)]
    results = predict_table(write_table(reversed_columns, "european", tmp_path / "b.csv"))
    assert results == expected.model_dump(mode="json")["results"]
    assert [result["name"] for result in results[:2]] == ["00123", "=1+1"]
    assert results[1]["status"] == "uncertain"  # "None" is an unseen category.
    assert len({str(result["probabilities"]) for result in results[2:]}) == 1
    without_age = [cells[:age_index] + cells[age_index + 1 :] for cells in (header, *rows)]
    assert "`Age`" in predict_table(write_table(without_age, "workbook", tmp_path / "c.csv"))


@pytest.mark.parametrize("interface", INTERFACES[:2])
def test_check_reads_class_directories_in_any_spelling_and_nesting(interface, cli, tiles, tmp_path):
    class_directories = {
        "lung_aca": ("train/lung_image_sets/Lung_ACA", "test/lung aca"),
        "lung_n": ("train/lung_n", "test/LUNG_N"),
    }
    for label, paths in class_directories.items():
        for index, tile in enumerate(sorted((tiles / label).iterdir())[:12]):
            (directory := tmp_path / paths[index > 9]).mkdir(parents=True, exist_ok=True)
            (directory / tile.name).write_bytes(tile.read_bytes())
    (tmp_path / "train" / "lung_n" / "twice.jpg").write_bytes(
        (tiles / "lung_aca" / "generated-0.jpg").read_bytes()
    )
    (tmp_path / "train" / "lung_scc").mkdir()
    if interface == "cli":
        output = cli("check", tmp_path).stdout
        assert "25 of 25 images" in output
    else:
        report = lungfed.check(tmp_path)
        assert report.usable == {"lung_aca": 12, "lung_n": 13}
        output = "".join(problem.format_message() for problem in report.problems)
    assert "carry different labels" in output and "train/lung_scc" in output


EXPORT_OPTIONS = {
    "NSCLC*": {"target": "Pathological N stage"},
    "cbioportal*": {"target": "AJCC_PATHOLOGIC_TUMOR_STAGE"},
    "nationwide*": {"target": "vital_status", "categorical": ["tissue_source_site"]},
    "survey*": {"target": "LUNG_CANCER"},
}


@pytest.mark.parametrize("pattern", EXPORT_OPTIONS)
def test_a_published_export_trains_with_the_options_that_check_suggests(
    real_data, tmp_path, pattern
):
    (table,), options = (real_data / "exports").glob(pattern), EXPORT_OPTIONS[pattern]
    with pytest.raises(lungfed.InputError, match="with --target"):
        lungfed.check(table)
    report = lungfed.check(table, target=options["target"])
    assert report.ok or "--categorical" in report.problems[0].message
    assert lungfed.train(table, tmp_path, sites=1, rounds=10, **options).record.test.n > 10


MEMORY_LIMITED_SCRIPT = """
import pathlib, resource, sys, lungfed
from lungfed.data.study_file import load_study
from lungfed.data.slides.annotations import read_annotations
from lungfed.data.files import ImageFile
from lungfed.data.images.decoding import open_image
from lungfed.workflows.check import check
used_bytes = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used_bytes + 2**29,) * 2)
readers = {
    ".toml": load_study,
    ".safetensors": lungfed.load_model,
    ".geojson": lambda path: read_annotations(ImageFile("", path)),
    ".png": lambda path: open_image(ImageFile("", path).read()),
}
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        readers.get(path.suffix, check)(path)
    except lungfed.InputError as error:
        print(path.name, " ".join(str(error).split())[-300:])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the script reads /proc")
def test_input_over_each_limit_is_rejected_in_bounded_memory_and_time(tmp_path):
    sizes = {"csv": 2**33, "xlsx": 2**29, "toml": 2**32, "geojson": 2**32, "png": 2**32}
    for suffix, size in sizes.items():
        with (tmp_path / f"large.{suffix}").open("wb") as file:
            file.truncate(size)
    (tmp_path / "wide.csv").write_text("label" + ",x" * 5000 + "\n1")
    (tmp_path / "classes.csv").write_text("label,x\n" + "".join(f"c{n},1\n" for n in range(101)))
    (tmp_path / "deep.toml").write_text("a = " + "[" * 100_000)
    (tmp_path / "deep.geojson").write_text("[" * 100_000)
    (tmp_path / "header.safetensors").write_bytes((2**40).to_bytes(8, "little") + b"{}")
    Image.new("1", (30_000, 30_000)).save(tmp_path / "pixels.png", compress_level=1)
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "label", "stray"
    workbook.save(tmp_path / "stray.xlsx")
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = 2**31 + 1
    command = [sys.executable, "-c", MEMORY_LIMITED_SCRIPT, tmp_path]
    lines = subprocess.check_output(command, text=True, timeout=60).splitlines()
    messages = dict(line.split(" ", 1) for line in lines)
    expected = {"deep.toml": "not TOML", "deep.geojson": "not GeoJSON", "classes.csv": "2 to 100"}
    expected["header.safetensors"] = "damaged"
    for file in tmp_path.iterdir():
        assert expected.get(file.name, "limit") in messages[file.name]
