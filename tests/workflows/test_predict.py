import shutil

import numpy as np
import pytest
from PIL import Image, ImageFilter

import lungfed
from lungfed.data.synthetic.tiles import draw_tile


def test_each_image_of_a_mixed_batch_gets_its_own_status(run, tiles, tmp_path):
    tile = Image.open(tiles / "lung_n" / "generated-0.jpg")
    tile.save(tmp_path / "a plain.png")
    tile.convert("CMYK").save(tmp_path / "b wrong extension.jpg", "TIFF")
    tile.convert("L").save(tmp_path / "c grey.png")
    tile.filter(ImageFilter.GaussianBlur(6)).save(tmp_path / "d blurred.png")
    noise = np.random.default_rng(0).integers(0, 256, (224, 224, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "e noise.png")
    (tmp_path / "f empty.jpg").touch()
    prediction = lungfed.predict(tmp_path, run.model)
    assert [(r.status, r.label) for r in prediction.results] == [
        *[("ok", "lung_n")] * 2,
        *[("unfamiliar", None)] * 3,
        ("unreadable", None),
    ]
    assert all(result.reason for result in prediction.results[2:])
    assert prediction.results[1].duplicate_of == "a plain.png"
    case = prediction.case
    assert (case.priority, case.images, case.not_assessed) == ("review", 5, 4)


@pytest.mark.parametrize("tumour_index", [0, 2, 4])
def test_a_tumour_anywhere_in_a_long_photo_is_found(run, tmp_path, tumour_index):
    labels = ["lung_aca" if i == tumour_index else "lung_n" for i in range(5)]
    strip = np.hstack([draw_tile(label, seed) for seed, label in enumerate(labels)])
    Image.fromarray(strip).save(tmp_path / "strip.png")
    prediction = lungfed.predict(tmp_path / "strip.png", run.model)
    assert (prediction.results[0].label, prediction.case.priority) == ("lung_aca", "suspicious")


def test_evaluate_matches_predict_and_maps_labels_by_name(run, copied_tiles):
    shutil.rmtree(copied_tiles / "colon_n")
    (copied_tiles / "lung_n").rename(copied_tiles / "Lung N")
    (copied_tiles / "lung_aca" / "generated-0.jpg").rename(
        copied_tiles / "Lung N" / "mislabelled.jpg"
    )
    (copied_tiles / "lung_aca" / "empty.jpg").touch()
    evaluation = lungfed.evaluate(copied_tiles, run.folder.path)
    assert evaluation.metrics.confusion == [[0, 0, 0], [0, 29, 0], [0, 1, 30]]
    assert "empty.jpg" in evaluation.problems[0].format_message()
    statuses = [result.status for result in lungfed.predict(copied_tiles, run.model).results]
    assert evaluation.metrics.coverage == statuses.count("ok") / 60


def test_evaluate_names_a_class_that_the_model_lacks(run, copied_tiles):
    (copied_tiles / "lung_n").rename(copied_tiles / "kidney")
    with pytest.raises(lungfed.InputError, match="does not know the classes kidney"):
        lungfed.evaluate(copied_tiles, run.model)
