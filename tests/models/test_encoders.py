import json
import stat

import numpy as np
import pytest
import safetensors.torch
import timm
import torch

import lungfed
from lungfed.data.files import list_images
from lungfed.errors import InputError
from lungfed.models.encoders.pretrained import load_pretrained
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.encoders.torch_runtime import TorchRuntime
from lungfed.models.image.extraction import extract_features
from lungfed.models.image.feature_cache import open_feature_cache


@pytest.fixture(scope="module")
def runtime():
    return open_runtime(lungfed.load_model().encoder, "cpu")


def write_random_weights(directory, architecture, **arguments):
    torch.manual_seed(0)
    weights = timm.create_model(architecture, **arguments).state_dict()
    safetensors.torch.save_file(weights, directory / "model.safetensors")
    return directory / "model.safetensors"


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pytorch_and_openvino_agree(runtime, tiles, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    files = list_images(tiles)[::18]
    actual, expected = (
        np.array([image.rows for image in extract_features(files, backend, with_views=True)])
        for backend in (runtime, TorchRuntime(runtime.encoder, device))
    )
    tolerance = 0.05 if "bf16" in runtime.name else 0.005
    assert np.linalg.norm(actual - expected) < tolerance * np.linalg.norm(expected)


def test_an_images_features_do_not_depend_on_its_batch(runtime, tiles):
    files = list_images(tiles)[:5]
    (single,) = extract_features(files[-1:], runtime, with_views=True)
    assert np.array_equal(
        list(extract_features(files, runtime, with_views=True))[-1].rows, single.rows
    )


def test_interrupted_encoding_resumes_without_repeating_images(
    runtime, tiles, tmp_path, monkeypatch
):
    monkeypatch.setenv("LUNGFED_CACHE", str(tmp_path))
    files, totals = list_images(tiles)[:8], []

    def stop_after_five(items, task, total):
        for index, item in enumerate(items):
            if task == "Encoding images" and index == 5:
                raise KeyboardInterrupt
            yield item

    with pytest.raises(KeyboardInterrupt), open_feature_cache(runtime) as cache:
        cache.add_files(files, stop_after_five)
    for _ in range(2):
        with open_feature_cache(runtime) as cache:
            cache.add_files(files, lambda items, task, total: totals.append(total) or items)
    assert totals == [8, 3, 8, 0]
    assert stat.S_IMODE((tmp_path / "features").stat().st_mode) == 0o700


def test_a_model_trained_on_a_local_transformer_loads_without_the_weights_file(tiles, tmp_path):
    arguments = {"depth": 1, "img_size": 64}
    weights = write_random_weights(tmp_path, "vit_tiny_patch16_224", **arguments)
    config = {"architecture": "vit_tiny_patch16_224", "model_args": arguments}
    config["pretrained_cfg"] = {"input_size": [3, 64, 64], "mean": [0.5] * 3, "std": [0.5] * 3}
    (tmp_path / "config.json").write_text(json.dumps(config))
    run = lungfed.train(tiles, tmp_path / "run", encoder=weights, sites=3)
    weights.unlink()
    spec = lungfed.load_model(run.folder.model).encoder.spec
    assert (spec.features, spec.window_px, spec.origin) == (192, 64, "model.safetensors")
    assert lungfed.evaluate(tiles, run.folder.model).metrics.accuracy > 0.6


def test_a_named_architecture_takes_local_weights(tmp_path):
    encoder = load_pretrained("resnet10t", write_random_weights(tmp_path, "resnet10t"))
    assert (encoder.spec.features, encoder.spec.taps) == (512, ())


def test_weights_without_a_config_load_as_b3_truncated_after_the_last_tap(tmp_path):
    encoder = load_pretrained(str(write_random_weights(tmp_path, "tf_efficientnet_b3")))
    assert set(encoder.weights) == set(lungfed.load_model().encoder.weights)


def test_invalid_encoder_errors_name_the_cause(tmp_path):
    (tmp_path / "weights.pth").touch()
    for source, message in [
        ("no_such_model", "neither a file nor a model"),
        ("resnet18.no_such_tag", "neither a file nor a model"),
        (tmp_path / "weights.pth", "can run code"),
        (write_random_weights(tmp_path, "resnet10t"), "--encoder NAME --weights FILE"),
    ]:
        with pytest.raises(InputError, match=message):
            load_pretrained(str(source))
