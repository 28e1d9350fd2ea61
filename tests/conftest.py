import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import lungfed
from lungfed.data.synthetic.tiles import write_tiles

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

TILE_CLASSES = ("colon_n", "lung_aca", "lung_n")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One cache directory for all parallel workers, so that each encoder is exported once."""
    base = tmp_path_factory.getbasetemp()
    directory = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LUNGFED_CACHE", str(directory))
        patch.setenv("XDG_DATA_HOME", str(base / "user-data"))  # Isolates the privacy ledger.
        yield directory


@pytest.fixture(scope="session")
def tiles(tmp_path_factory):
    """Thirty generated tiles in each of three class directories. Tests must not modify them."""
    directory = tmp_path_factory.mktemp("tiles")
    write_tiles(directory, range(30), TILE_CLASSES)
    return directory


@pytest.fixture
def copied_tiles(tiles, tmp_path):
    return Path(shutil.copytree(tiles, tmp_path / "tiles"))


@pytest.fixture(scope="session")
def run(tiles, tmp_path_factory):
    return lungfed.train(tiles, tmp_path_factory.mktemp("run"), sites=3, partition="skewed")


@pytest.fixture(scope="session")
def cli():
    def run_cli(*arguments, **options):
        command = [sys.executable, "-m", "lungfed", *map(str, arguments)]
        process = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in process.stderr, process.stderr
        return process

    return run_cli


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("LUNGFED_TEST_DATA"):
        pytest.skip("LUNGFED_TEST_DATA is not set")
    return Path(os.environ["LUNGFED_TEST_DATA"])


@pytest.fixture(scope="session")
def network_namespaces():
    """Skip the test if a network namespace cannot be created."""
    status, output = subprocess.getstatusoutput("unshare --map-root-user --net ip link set lo up")
    if status:
        assert not os.environ.get("CI"), f"CI must run the deployment tests: {output}"
        pytest.skip(f"cannot create a network namespace: {output}")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("LUNGFED_TEST_BROWSER") or shutil.which("chromium")
    if not chromium:
        assert not os.environ.get("CI"), "CI must run the browser tests"
        pytest.skip("chromium is not on PATH, and LUNGFED_TEST_BROWSER is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A page that fails its test on a console error, or on a request to another machine."""
    errors = []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    with browser.new_context() as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda event: event.url.startswith(local) or errors.append(event.url))
        page.errors = errors
        yield page
    assert not errors


@pytest.fixture(scope="session")
def image_table(tiles, tmp_path_factory):
    """A table where a malignant image and a positive marker each add one level of severity."""
    rng, lines = np.random.default_rng(0), ["patient_id,image,marker,severity"]
    for patient, file in enumerate(sorted(tiles.glob("*/*"))):
        for marker in rng.normal(size=6).round(3):
            severity = ("Mild", "Moderate", "Severe")[("aca" in file.parent.name) + int(marker > 0)]
            lines.append(f"{patient},{file if patient % 15 else ''},{marker},{severity}")
    path = tmp_path_factory.mktemp("image-table") / "patients.csv"
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture(scope="session")
def fused(image_table):
    return lungfed.train(image_table, image_table.with_name("fused"), method="cf-ctn", sites=3)


@pytest.fixture(scope="session")
def slide(tiles, tmp_path_factory):
    """An Aperio slide of 30 tiles (4 tumour), with "CANARY" in its metadata and label image."""
    import tifffile
    from constructed_slides import assemble, write_slide
    from PIL import Image

    files = {name: iter(sorted((tiles / name).iterdir())) for name in TILE_CLASSES}
    layout = [
        [
            None,
            *(
                Image.open(next(files["lung_aca" if y in (1, 2) and x in (4, 5) else "lung_n"]))
                for x in range(1, 7)
            ),
        ]
        for y in range(5)
    ]
    path, header = tmp_path_factory.mktemp("slide") / "scan.svs", "Aperio Image Library v12\n"
    write_slide(path, assemble(layout), None, description=f"{header}|MPP = 0.5|Filename = CANARY")
    label = np.frombuffer(b"CANARY" * 50, np.uint8).reshape(10, 10, 3)
    tifffile.imwrite(path, label, append="force", description=f"{header}label 10x10", metadata=None)
    return path
