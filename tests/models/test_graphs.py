import re

import numpy as np
import pytest
import timm
import torch

import lungfed
from lungfed.errors import LungfedError
from lungfed.models.encoders import graphs
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.encoders.network import build_network
from lungfed.models.encoders.openvino_import import openvino
from lungfed.models.encoders.runtime import OpenVinoRuntime

WINDOW = np.random.default_rng(0).integers(256, size=(1, 224, 224, 3), dtype=np.uint8)
STALE_MESSAGE = "The packaged graph is stale. Run: python -m lungfed.models.encoders.graphs"


def run_graph(directory):
    settings = {"INFERENCE_PRECISION_HINT": "f32"}
    compiled = openvino.Core().compile_model(directory / graphs.GRAPH_FILE, "CPU", settings)
    return list(compiled(WINDOW).values())


def list_operations(directory):
    return re.findall(r'<layer .*? type="(\w+)"', (directory / graphs.GRAPH_FILE).read_text())


def test_the_packaged_graph_is_what_the_bundled_encoder_exports(tmp_path):
    encoder = lungfed.load_model().encoder
    packaged, fresh = graphs.get_packaged_directory(encoder), tmp_path / "fresh"
    assert packaged.exists(), STALE_MESSAGE
    graphs.export_in_subprocess(encoder, fresh)
    assert list_operations(packaged) == list_operations(fresh), STALE_MESSAGE
    with torch.no_grad():
        eager_outputs = build_network(encoder)(torch.tensor(WINDOW))
    outputs = zip(run_graph(packaged), run_graph(fresh), eager_outputs, strict=True)
    for packaged_output, fresh_output, eager_output in outputs:
        assert np.allclose(packaged_output, fresh_output, rtol=0, atol=1e-6), STALE_MESSAGE
        error = np.linalg.norm(packaged_output - eager_output.numpy())
        assert error < 1e-4 * np.linalg.norm(packaged_output)


def test_the_truncated_network_gives_the_same_taps_as_the_full_network():
    encoder = lungfed.load_model().encoder
    network, full = build_network(encoder), timm.create_model(encoder.spec.architecture).eval()
    assert list(network.body.state_dict()) == list(full.state_dict())[: len(encoder.weights)]
    full.load_state_dict(network.body.state_dict(), strict=False)
    means = []
    for tap in encoder.spec.taps:
        full.get_submodule(tap).register_forward_hook(
            lambda layer, inputs, output: means.append(output.mean((2, 3)))
        )
    pixels = torch.tensor(WINDOW).permute(0, 3, 1, 2) / 128 - 1
    with torch.no_grad():
        full(pixels)
        assert torch.allclose(network.encode_pixels(pixels)[0], torch.cat(means, dim=1), atol=1e-4)


def test_a_damaged_cached_graph_names_the_directory_to_delete(tmp_path, monkeypatch):
    monkeypatch.setenv("LUNGFED_CACHE", str(tmp_path))
    monkeypatch.setattr(graphs, "export_in_subprocess", lambda encoder, output: output.mkdir())
    bundled = lungfed.load_model().encoder
    encoder = Encoder(bundled.spec.model_copy(update={"window_px": 64}), bundled.weights)
    with pytest.raises(LungfedError, match=f"Delete {tmp_path}/graphs/{encoder.digest[:32]}"):
        OpenVinoRuntime(encoder)
