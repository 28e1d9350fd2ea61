import csv
import shutil

import numpy as np
import pytest
from PIL import Image

import lungfed


def test_severity_that_needs_both_inputs_is_learned(fused, image_table, tmp_path):
    record = fused.record
    assert list(record.importances) == ["marker", "image"]
    assert min(record.importances.values()) > 0.2
    assert lungfed.evaluate(image_table, fused.folder.path).metrics.accuracy > 0.85
    fields_only = lungfed.train(image_table, tmp_path, method="cf-ctn", ignore=["image"], sites=1)
    assert fields_only.model.image_embedder is None
    assert lungfed.evaluate(image_table, fields_only.model).metrics.accuracy < 0.7
    assert b"generated-" not in fused.folder.model.read_bytes()


def test_each_kind_of_image_cell_gets_the_expected_result(fused, tiles, tmp_path):
    shutil.copy(tiles / "lung_aca" / "generated-0.jpg", tmp_path / "a.jpg")
    shutil.copy(tiles / "lung_n" / "generated-0.jpg", tmp_path / "n.jpg")
    noise = np.random.default_rng(0).integers(0, 255, (224, 224, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    (table := tmp_path / "t.csv").write_text(
        "image,marker\na.jpg,1\nn.jpg,1\nn.jpg,-1\n,1\nnoise.png,1\ngone.jpg,1\n"
    )
    results = list(lungfed.predict_rows(table, fused.folder.path, contributions=True))
    assert [result.label for result in results[:3]] == ["Severe", "Moderate", "Mild"]
    assert "the image speaks for Severe" in results[0].drivers
    assert list(results[0].contributions) == ["marker", "image"]
    assert results[3].label in ("Moderate", "Severe")
    assert (results[4].status, results[4].label) == ("unfamiliar", None)
    assert results[4].reason.startswith("the image is unlike")
    assert results[5].status == "unreadable"
    assert results[5].reason.startswith("row 7, column `image`: gone.jpg")
    table.write_text("marker\n1\n")
    with pytest.raises(lungfed.InputError, match="lacks 1 of the model's columns: `image`"):
        lungfed.predict(table, fused.model)


def test_check_reads_the_images_only_for_a_method_that_does(image_table, tmp_path):
    (table := tmp_path / "t.csv").write_text(image_table.read_text() + "p,gone.jpg,1,Mild\n")

    def format_problems(method):
        return "".join(p.format_message() for p in lungfed.check(table, method=method).problems)

    assert "gone.jpg" in format_problems("pp-fne")
    assert "gone.jpg" not in format_problems("mif-gbf")
    assert "image: only pp-fne, cf-ctn and combined read it" in format_problems("mif-gbf")


def test_rows_that_share_an_image_stay_in_one_split(image_table, tmp_path):
    with image_table.open() as file:
        rows = [row[1:] for row in csv.reader(file)]  # Drop the patient_id column.
    with (table := tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    methods = ["pp-fne:rounds=2", "mif-gbf:rounds=2"]
    result = lungfed.compare(
        table,
        tmp_path / "c",
        methods=methods,
        partitions=["iid"],
        sites=3,
        alone=False,
        analyses=False,
    )
    without_image = sum(not row[0] for row in rows)
    assert sum(result.comparison.split.groups.values()) <= 90 + without_image
    models = {
        m.provenance.method: m for m in map(lungfed.load_model, (tmp_path / "c/runs").iterdir())
    }
    assert models["pp-fne"].image_embedder and not models["mif-gbf"].image_embedder
