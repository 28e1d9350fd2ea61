import copy

import numpy as np
import pytest
import safetensors.torch
import timm
import torch

import lungfed
from lungfed.errors import InputError
from lungfed.hyperparameters import PAPER_RECIPE, FineTuningRecipe, make_recipe
from lungfed.methods.neural.fine_tuning import make_network
from lungfed.models.encoders.encoder import Encoder, EncoderSpec
from lungfed.models.encoders.network import build_network, select_used_weights
from lungfed.models.encoders.pretrained import load_pretrained
from lungfed.models.image import acceleration
from lungfed.models.image.augmentation import augment_batch
from lungfed.models.image.tunable import TunableEncoder
from lungfed.models.trainable import Objective


def make_random_encoder(architecture, side_px=64, **arguments):
    torch.manual_seed(0)
    body = timm.create_model(architecture, num_classes=0, **arguments)
    spec = lungfed.load_model().encoder.spec.model_dump() | {
        "architecture": architecture,
        "arguments": arguments,
        "taps": (),
        "features": body.head_hidden_size,
        "window_px": side_px,
    }
    return Encoder(
        EncoderSpec(**spec), {k: v.numpy() for k, v in select_used_weights(body, ()).items()}
    )


def draw_windows(count, side_px):
    return torch.tensor(np.random.default_rng(0).integers(256, size=(count, side_px, side_px, 3)))


@pytest.mark.parametrize(
    ("architecture", "frozen_through"),
    [(None, "auto"), (None, "blocks.0"), ("resnet10t", "auto"), ("test_efficientnet", "auto")],
)
def test_frozen_and_trainable_layers_together_equal_the_exported_encoder(
    architecture, frozen_through
):
    encoder = make_random_encoder(architecture) if architecture else lungfed.load_model().encoder
    if frozen_through != "auto":
        encoder = Encoder(encoder.spec.model_copy(update={"window_px": 64}), encoder.weights)
    tunable, pixels = (
        TunableEncoder(encoder, 3, FineTuningRecipe(frozen_through=frozen_through)),
        draw_windows(2, encoder.spec.window_px),
    )
    with torch.no_grad():
        tunable.eval()
        for parameter in tunable.parameters():
            parameter += 0.01 * parameter.requires_grad
        frozen_features, *_, activations = build_network(tunable.frozen_layers.encoder)(pixels)
        actual = tunable.compute_features(
            activations, frozen_features[:, : tunable.frozen_layers.features]
        )
        expected, original = (
            build_network(source)(pixels)[0] for source in (tunable.export_encoder(), encoder)
        )
    assert torch.allclose(actual, expected, atol=1e-3, rtol=1e-3)
    assert not torch.allclose(expected, original, atol=1e-3, rtol=1e-3)


def test_a_transformer_or_a_partly_frozen_block_freezes_layers_without_caching_them():
    transformer = TunableEncoder(
        make_random_encoder("vit_tiny_patch16_224", depth=3, img_size=64), 3, FineTuningRecipe()
    )
    trained = {name for name, p in transformer.network.body.named_parameters() if p.requires_grad}
    assert {name.rsplit(".", 2)[0][:8] for name in trained} == {"blocks.2", "norm"}
    partly_frozen = TunableEncoder(
        make_random_encoder("resnet10t"), 3, FineTuningRecipe(frozen_through="layer2.0.conv1")
    )
    assert (transformer.frozen_layers, partly_frozen.frozen_layers) == (None, None)


def test_settings_incompatible_with_the_encoder_raise_specific_errors():
    b3, transformer = (
        lungfed.load_model().encoder,
        make_random_encoder("vit_tiny_patch16_224", 224, depth=1),
    )
    for encoder, recipe, message in [
        (
            b3,
            FineTuningRecipe(frozen_through="blocks.6"),
            "a layer of the encoder: conv_stem, .* blocks.4.1",
        ),
        (b3, FineTuningRecipe(window_px=300), "multiple of 16"),
        (transformer, FineTuningRecipe(window_px=64), "takes 224 px only"),
    ]:
        with pytest.raises(InputError, match=message):
            make_network(encoder, 3, recipe, "cpu")


def test_the_full_b3_encoder_can_be_loaded(tmp_path):
    weights = timm.create_model("tf_efficientnet_b3").state_dict()
    safetensors.torch.save_file(weights, tmp_path / "b3.safetensors")
    encoder = load_pretrained(str(tmp_path / "b3.safetensors"), is_full=True)
    network = make_network(encoder, 5, PAPER_RECIPE, "cpu")
    assert (network.module.spec.window_px, network.weights.numel()) == (300, 10_696_232 + 5 * 1537)


@pytest.mark.parametrize("path", ["recomputed", "bfloat16", "cuda"])
def test_each_fast_path_gives_the_gradient_of_plain_pytorch(path, monkeypatch):
    if path == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    if path != "cuda":
        monkeypatch.setattr(acceleration, "has_bfloat16", lambda device: path == "bfloat16")
    device, labels = "cuda" if path == "cuda" else "cpu", np.arange(8) % 3
    module = TunableEncoder(make_random_encoder("test_efficientnet"), 3, PAPER_RECIPE)
    plain = copy.deepcopy(module).train()
    network = acceleration.make_trainable(module, PAPER_RECIPE, device)
    network.compute_gradient([draw_windows(8, 64).to(device)], labels, Objective(smoothing=0.1))

    logits = plain(draw_windows(8, 64))
    torch.nn.functional.cross_entropy(logits, torch.tensor(labels), label_smoothing=0.1).backward()
    expected = torch.cat([p.grad.flatten() for p in plain.parameters()])
    tolerance = 1e-4 if path == "recomputed" else 0.3
    assert (network.gradient.cpu() - expected).norm() < tolerance * expected.norm()
    statistics = torch.cat(
        [b for m in plain.list_batch_norms() for b in (m.running_mean, m.running_var)]
    )
    assert network.get_state()["statistics"] == pytest.approx(
        statistics.numpy(), abs=tolerance / 10
    )


def test_training_falls_back_to_eager_mode_if_compilation_fails(monkeypatch):
    def raise_error(*inputs):
        raise RuntimeError("no compiler")

    monkeypatch.setitem(acceleration.MIN_IMAGES_TO_COMPILE, "cpu", 0)
    monkeypatch.setattr(torch, "compile", lambda module, dynamic: raise_error)
    network = make_network(
        make_random_encoder("test_efficientnet"), 3, FineTuningRecipe(flips=True), "cpu"
    )
    acceleration.compile_for_long_run(network, 2, 10**9)
    assert network.training_forward is network.module


def test_flips_only_mirror_and_other_augmentations_stay_in_range():
    pixels, rng = draw_windows(64, 9), np.random.default_rng(0)
    flipped = augment_batch(pixels, FineTuningRecipe(flips=True), rng)
    flip_axes = [[], [0], [1], [0, 1]]
    matches = [
        next(
            i
            for i, axes in enumerate(flip_axes)
            if torch.allclose(new, old.flip(axes).float(), atol=0.01)
        )
        for old, new in zip(pixels, flipped, strict=True)
    ]
    assert set(matches) == {0, 1, 2, 3}

    gains = augment_batch(torch.full((200, 4, 4, 3), 100), PAPER_RECIPE, rng)[:, 0, 0, 0] / 100
    assert 0.8 <= gains.min() < 0.82
    assert 1.18 < gains.max() <= 1.2

    ramp = torch.arange(33.0).view(1, 1, 33, 1).expand(200, 33, 33, 3)
    warped = augment_batch(ramp, FineTuningRecipe(rotation_degrees=15, zoom=0.1), rng)[..., 0]
    dx, dy = warped[:, 16, 17] - 16, warped[:, 17, 16] - 16
    assert 14 < torch.atan2(dy, dx).rad2deg().abs().max() <= 15.01
    assert 0.09 < (1 / torch.hypot(dy, dx) - 1).abs().max() <= 0.1001


def test_make_recipe_parses_and_validates_settings():
    pooled = make_recipe("paper", {"rounds": None}, is_single_site=True)
    assert (pooled.rounds, pooled.patience, pooled.local_epochs) == (50, 10, 1)
    assert make_recipe("paper", {"rounds": "3", "flips": "no"}).rounds == 3
    with pytest.raises(InputError, match=r"(?s)--learning-rate: .*finite.*--zoom: .*less than 1"):
        make_recipe("default", {"learning_rate": float("nan"), "zoom": 10})
    with pytest.raises(InputError, match="Unknown setting 'epochs'"):
        make_recipe("default", {"epochs": 3})
