import hashlib
import json
import shutil

import numpy as np
import pytest
from PIL import Image

import lungfed
from lungfed.data.files import list_images
from lungfed.data.images.near_duplicates import find_near_duplicates
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.extraction import extract_features


def test_a_run_holds_its_model_metrics_and_report(run):
    directory = run.folder
    assert set(directory.path.iterdir()) == {directory.model, directory.metrics, directory.report}
    metrics = json.loads(directory.metrics.read_text())
    assert metrics["model_sha256"] == hashlib.sha256(directory.model.read_bytes()).hexdigest()
    assert (metrics["test"]["n"], metrics["test"]["accuracy"], metrics["privacy"]) == (9, 1, None)
    assert metrics["same_as_pooled"]
    gram_bytes = 2 * 8 * 1872 * 1873 // 2
    assert 3 * gram_bytes < metrics["traffic"]["bytes_sent"] < 3.1 * gram_bytes


def test_the_model_is_the_same_pooled_zipped_and_renamed(run, copied_tiles, tmp_path):
    for index, path in enumerate(sorted(copied_tiles.rglob("*.jpg"), reverse=True)):
        path.rename(path.with_name(f"{index}.JPG"))
    (copied_tiles / "lung_aca").rename(copied_tiles / "Lung ACA")
    (copied_tiles / "lung_n" / "empty.jpg").touch()
    archive = shutil.make_archive(tmp_path / "data", "zip", copied_tiles)
    pooled = lungfed.train(archive, tmp_path / "run", sites=1)
    assert pooled.folder.model.read_bytes() == run.folder.model.read_bytes()
    assert pooled.record.test == run.record.test
    assert pooled.problems[0].details == ("lung_n/empty.jpg: the file is empty",)


def test_a_manifest_with_sites_and_arbitrary_labels_stores_no_identifiers(tiles, tmp_path):
    names = {"colon_n": "<b>A</b> $x$", "lung_aca": "=1+1", "lung_n": "健康"}
    lines = ["image,kind,patient_id,site"]
    for index, path in enumerate(sorted(tiles.rglob("*.jpg"))):
        lines.append(f"{path},{names[path.parent.name]},CANARY{index // 2},H{index // 2 % 3}")
    (tmp_path / "m.csv").write_text("\n".join(lines), encoding="utf-8")
    run = lungfed.train(tmp_path / "m.csv", tmp_path / "run", target="kind", malignant=["=1+1"])
    assert [site.name for site in run.record.sites] == ["H0", "H1", "H2"]
    assert {label.name: label.nature for label in run.model.labels} == {
        "<b>A</b> $x$": "unknown",
        "=1+1": "malignant",
        "健康": "unknown",
    }
    for file in run.folder.path.iterdir():
        for secret in (b"CANARY", b"generated-", str(tiles).encode(), b"<b>A</b> $x$</th>"):
            assert secret not in file.read_bytes()


def test_a_run_is_replaced_only_with_overwrite(run, tiles, tmp_path):
    directory = shutil.copytree(run.folder.path, tmp_path / "run")
    (user_file := directory / "checkpoints" / "site-1" / "notes.txt").parent.mkdir(parents=True)
    user_file.write_text("notes")
    model, before = directory / "model.safetensors", run.folder.model.read_bytes()
    with pytest.raises(lungfed.InputError, match="already holds a run"):
        lungfed.train(tiles, directory)
    with pytest.raises(lungfed.InputError, match="cannot be resumed"):
        lungfed.train(tiles, directory, sites=1, seed=1, resume=True)
    (directory / "report.html").unlink()
    assert lungfed.train(tiles, directory, sites=1, resume=True).folder.report.exists()
    assert model.read_bytes() == before
    lungfed.train(tiles, directory, sites=1, seed=1, overwrite=True)
    assert model.read_bytes() != before
    assert user_file.read_text() == "notes"


def test_rotated_and_flipped_copies_are_found_and_unrelated_tiles_are_not(tiles, tmp_path):
    for index, path in enumerate(sorted(tiles.rglob("*.jpg"))[::9]):
        image = Image.open(path)
        image.save(tmp_path / f"{index}a.png")
        image.transpose(index % 7).save(tmp_path / f"{index}b.jpg", quality=70)
        rotated = image.rotate(5 * index - 22, Image.Resampling.BICUBIC).crop((28, 28, 196, 196))
        rotated.point(lambda value: 0.8 * value).save(tmp_path / f"{index}c.png")
    runtime = open_runtime(lungfed.load_model().encoder)
    images = list(extract_features(list_images(tmp_path), runtime, with_views=True))
    pairs = np.array(find_near_duplicates(len(images), images.__getitem__))
    assert (pairs[:, 0] // 3 == pairs[:, 1] // 3).all()
    assert set(pairs.ravel()) == set(range(30))


def test_check_lists_every_problem_at_once(copied_tiles):
    lung_directory = copied_tiles / "lung_n"
    (lung_directory / "cut.jpg").write_bytes(
        (lung_directory / "generated-0.jpg").read_bytes()[:2000]
    )
    Image.new("RGB", (99, 99), "white").save(lung_directory / "blank.png")
    Image.open(lung_directory / "generated-1.jpg").save(lung_directory / "copy.png")
    shutil.copy(lung_directory / "generated-2.jpg", copied_tiles / "lung_aca" / "both.jpg")
    (copied_tiles / "stroma").mkdir()
    Image.open(lung_directory / "generated-3.jpg").rotate(90).save(
        copied_tiles / "stroma" / "only.png"
    )
    report = lungfed.check(copied_tiles, groups=copied_tiles / "absent.csv")
    text = "\n".join(problem.format_message() for problem in report.problems)
    for expected in (
        "absent.csv",
        "cut.jpg",
        "blank.png",
        "copy.png",
        "both.jpg",
        "under 5 patients are left out",
    ):
        assert expected in text
    assert not report.ok
    assert lungfed.check(copied_tiles).ok
