import io

import numpy as np
import pytest
from PIL import Image

import lungfed
from lungfed.data.files import ImageFile
from lungfed.data.synthetic.tiles import draw_mosaic
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.classifier import normalise_features, project_rows
from lungfed.models.image.extraction import extract_features
from lungfed.review.examination import examine_files
from lungfed.review.heat_map import compute_cell_logits, compute_heat_axes


@pytest.fixture(scope="module")
def runtime(run):
    return open_runtime(run.model.encoder)


def compute_tile_heat(path, model, runtime, row_count, column_count):
    (image,) = examine_files(
        [ImageFile("x", path)], model, runtime, with_heat_maps=True, examine_slide=None
    )
    alpha = Image.open(io.BytesIO(image.heat_map)).convert("RGBA").getchannel("A")
    return np.asarray(alpha.resize((column_count, row_count), Image.Resampling.BOX)) / 255


def test_cell_logits_average_to_the_window_logits(run, runtime, tiles):
    classifier, file = run.model.classifier, ImageFile("x", tiles / "lung_aca/generated-0.jpg")
    (image,) = extract_features([file], runtime, display_axes=compute_heat_axes(classifier))
    normalised, _ = normalise_features(image.windows, classifier.mean, classifier.scale)
    logits = (project_rows(normalised, classifier.weights) + classifier.bias)[0].mean(axis=0)
    cell_logits = compute_cell_logits(classifier, image.windows[0], image.display.cells[0])
    assert cell_logits.mean(axis=(0, 1)) == pytest.approx(logits, abs=0.05 * np.ptp(logits))


@pytest.mark.parametrize(
    ("row_count", "column_count", "side_px", "tumour_index"),
    [(2, 2, 224, 1), (2, 2, 224, 2), (1, 3, 224, 2), (3, 2, 512, 4)],
)
def test_the_heat_map_peaks_on_the_tumour_tile(
    run, runtime, tmp_path, row_count, column_count, side_px, tumour_index
):
    labels = np.where(np.arange(row_count * column_count) == tumour_index, "lung_aca", "lung_n")
    mosaic = draw_mosaic(labels.reshape(row_count, column_count).tolist(), 100, side_px)
    exif = Image.Exif()
    exif[0x0112] = 6  # EXIF orientation: the heat map must follow the rotation.
    mosaic.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "mosaic.png", exif=exif)
    heat = compute_tile_heat(
        tmp_path / "mosaic.png", run.model, runtime, row_count, column_count
    ).ravel()
    assert heat[tumour_index] > max(0.3, 2 * np.delete(heat, tumour_index).max())


@pytest.mark.parametrize(("side", "side_px"), [(2, 224), (3, 256), (3, 768)])
def test_the_heat_map_peaks_on_the_tumour_in_real_mosaics(
    real_data, runtime, tmp_path, side, side_px
):
    directory = real_data / "lc25000_768"
    benign, tumours = (sorted((directory / name).iterdir()) for name in ("lung_n", "lung_aca"))
    for tumour_index in range(0, side * side, 2):
        paths = [tumours[n] if n == tumour_index else benign[n] for n in range(side * side)]
        fields = [np.asarray(Image.open(path).resize((side_px, side_px))) for path in paths]
        mosaic = np.vstack([np.hstack(fields[n : n + side]) for n in range(0, side * side, side)])
        Image.fromarray(mosaic).save(tmp_path / "mosaic.bmp")
        heat = compute_tile_heat(tmp_path / "mosaic.bmp", lungfed.load_model(), runtime, side, side)
        assert heat.argmax() == tumour_index
