import csv
import json
from pathlib import Path

import numpy as np
import pytest
import shapely
import tifffile
from constructed_slides import annotation, assemble, write_annotations, write_slide
from PIL import Image

import lungfed
from lungfed.workflows.modalities.image import slide_results


def test_a_focus_is_found_at_the_correct_coordinates(cli, run, slide, tmp_path):
    arguments = "predict", slide, "--model", run.folder.path, "--out", tmp_path / "out", "--json"
    rejected = cli(*arguments)
    assert rejected.returncode == 2 and "wrong answers" in rejected.stderr
    output = cli(*arguments, "--tile-microns", 112, "--report", tmp_path / "case.html").stdout
    (result,), case = (json.loads(output)[key] for key in ("results", "case"))
    assert (result["label"], result["status"], case["priority"]) == ("lung_aca", "ok", "suspicious")
    findings, directory = result["slide"], Path(result["slide"]["folder"])
    assert (findings["tiles"], findings["foci"]) == (30, 1)
    assert findings["area_mm2"]["lung_aca"] == pytest.approx(4 * 0.112**2)
    assert sum(findings["area_mm2"].values()) + findings["not_assessed_mm2"] == pytest.approx(
        30 * 0.112**2
    )

    focus = json.loads((directory / "outlines.geojson").read_text())["features"][0]
    assert focus["properties"]["classification"]["name"] == "lung_aca"
    assert shapely.geometry.shape(focus["geometry"]).equals(shapely.box(896, 224, 1344, 672))
    rows = list(csv.DictReader((directory / "tiles.csv").read_text().splitlines()))
    assert [row["x"] for row in rows if row["label"] == "lung_aca"] == ["896", "1120"] * 2
    left, top, width, height = findings["regions"][0]["shown"]
    scanned = tifffile.imread(slide)[top : top + height, left : left + width]
    assert np.abs(np.int16(Image.open(directory / "region-1.jpg")) - scanned).mean() < 6
    for content in (output.encode(), *(file.read_bytes() for file in tmp_path.rglob("*.*"))):
        assert b"CANARY" not in content


def test_a_batch_continues_after_a_damaged_slide_and_resumes(
    run, slide, tiles, tmp_path, monkeypatch
):
    (batch := tmp_path / "batch").mkdir()
    (batch / "a.svs").write_bytes(slide.read_bytes())
    (batch / "b.svs").write_bytes(slide.read_bytes()[:300_000])
    normal = [Image.open(file) for file in sorted((tiles / "lung_n").iterdir())[:6]]
    write_slide(batch / "c.tif", assemble([normal[:3], normal[3:]]))
    write_slide(batch / "d.tif", assemble([[None] * 3] * 2))
    examined, examine_slide = [], slide_results.examine_slide

    def examine_or_interrupt(grid, *arguments):
        examined.append(grid.name)
        if examined == ["a.svs", "c.tif"]:
            raise KeyboardInterrupt
        return examine_slide(grid, *arguments)

    monkeypatch.setattr(slide_results, "examine_slide", examine_or_interrupt)
    options = {"tile_microns": 112, "out": tmp_path / "out", "report": tmp_path / "case.html"}
    with pytest.raises(KeyboardInterrupt):
        lungfed.predict(batch, run.model, **options)
    results = lungfed.predict(batch, run.model, **options).results
    assert examined == ["a.svs", "c.tif", "c.tif", "d.tif"]
    assert [result.label for result in results] == ["lung_aca", None, "lung_n", None]
    assert "damaged" in results[1].reason and "no tissue" in results[3].reason
    assert "Region 1 of a.svs" in (tmp_path / "case.html").read_text()


def test_annotated_slides_train_the_same_model_as_their_tiles(tiles, slide, tmp_path):
    slide_lines, tile_lines = ["patient_id,slide,outlines"], ["patient_id,image,label"]
    class_tiles = {
        directory.name: sorted(directory.iterdir()) for directory in sorted(tiles.iterdir())
    }
    for patient in range(10):
        patient_tiles = {name: files[3 * patient :][:3] for name, files in class_tiles.items()}
        layout = [[*map(Image.open, files), None] for files in patient_tiles.values()]
        write_slide(tmp_path / f"{patient}.tif", assemble(layout))
        annotations = [
            annotation(name, 0, 224 * y, 896, 224 * (y + 1)) for y, name in enumerate(patient_tiles)
        ]
        write_annotations(tmp_path / f"{patient}.geojson", annotations)
        slide_lines.append(f"{patient},{patient}.tif,{patient}.geojson")
        tile_lines += [
            f"{patient},{file},{name}" for name, files in patient_tiles.items() for file in files
        ]
    for name, lines in {"slides": slide_lines, "fields": tile_lines}.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    before = set(tmp_path.iterdir())
    assert lungfed.check(tmp_path / "slides.csv").usable == dict.fromkeys(class_tiles, 30)
    slide_model = lungfed.train(tmp_path / "slides.csv", tmp_path / "cut", sites=3).model
    tile_model = lungfed.train(tmp_path / "fields.csv", tmp_path / "given", sites=3).model
    assert np.array_equal(slide_model.classifier.weights, tile_model.classifier.weights)
    assert len(set(tmp_path.iterdir()) - before) == 2
    assert (slide_model.provenance.tile_microns, tile_model.provenance.tile_microns) == (112, None)
    assert lungfed.predict(slide, slide_model).results[0].slide.foci == 1
    assert lungfed.evaluate(tmp_path / "slides.csv", slide_model).metrics.accuracy > 0.95
    study = lungfed.draft_study(
        tmp_path / "slides.csv", tmp_path / "study.toml", sites=[*"ABC"], no_epsilon=True
    )
    simulated = lungfed.train(
        tmp_path / "slides.csv", tmp_path / "study", study=tmp_path / "study.toml"
    )
    assert study.tile_microns == simulated.model.provenance.tile_microns == 112


def test_the_real_slides_run_from_end_to_end(real_data, tmp_path):
    options = {"tile_microns": 224, "out": tmp_path, "report": tmp_path / "case.html"}
    prediction = lungfed.predict(real_data / "slides", **options)
    aperio, dicom = prediction.results
    assert (
        prediction.case.priority != "benign"
    )  # The slides show skin, which the model cannot assess.
    assert aperio.slide.not_assessed_mm2 > aperio.slide.tissue_mm2 / 2 and not dicom.slide.tiles
    assert Image.open(Path(aperio.slide.folder) / "heat-map.jpg").width > 500
