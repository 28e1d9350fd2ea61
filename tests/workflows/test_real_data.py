"""The bundled model, and training, on real images."""

import csv

import numpy as np
from PIL import Image

import lungfed


def test_no_non_histology_image_has_status_ok(real_data):
    assert "ok" not in {r.status for r in lungfed.predict(real_data / "not_histology").results}


def test_full_size_originals_are_familiar(real_data):
    metrics = lungfed.evaluate(real_data / "lc25000_768").metrics
    assert metrics.unfamiliar <= 0.05 * metrics.n
    assert metrics.accuracy >= 0.95


def test_images_from_other_laboratories_rarely_get_a_confident_wrong_label(real_data):
    results = lungfed.predict(real_data / "other_labs").results
    known = [result for result in results if not result.name.startswith("neither")]
    wrong = [
        r for r in known if r.status == "ok" and r.label.endswith("_n") != ("_normal/" in r.name)
    ]
    assert len(wrong) <= 0.03 * len(known)


def test_one_tumour_field_in_a_large_photo_is_found(real_data, tmp_path):
    benign = sorted((real_data / "lc25000_768" / "lung_n").iterdir())[:15]
    tumour = min((real_data / "lc25000_768" / "lung_scc").iterdir())
    fields = [np.asarray(Image.open(path)) for path in (*benign, tumour)]
    mosaic = np.vstack([np.hstack(fields[start : start + 4]) for start in range(0, 16, 4)])
    Image.fromarray(mosaic).save(tmp_path / "large.jpg", quality=92)
    assert lungfed.predict(tmp_path / "large.jpg").case.priority == "suspicious"


def test_training_without_a_groups_file_finds_about_the_true_groups(real_data, tmp_path):
    with (real_data / "lc25000_groups.csv").open() as file:
        groups = {row["file"]: row["group"] for row in csv.DictReader(file)}
    chosen = set(sorted(set(groups.values()))[::20])
    paths = [path for path in (real_data / "lc25000").glob("*/*") if groups[path.name] in chosen]
    lines = [f"{path},{path.parent.name}" for path in paths]
    (tmp_path / "m.csv").write_text("\n".join(["image,label", *lines]))
    record = lungfed.train(tmp_path / "m.csv", tmp_path / "run", partition="skewed").record
    assert 0.9 * len(chosen) <= sum(record.split.groups.values()) <= 1.25 * len(chosen)
    assert record.same_as_pooled
    assert record.test.accuracy > max(0.8, record.mean_alone_accuracy)
