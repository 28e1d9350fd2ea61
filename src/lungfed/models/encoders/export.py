"""Exports an encoder as an OpenVINO graph.

This module runs in a subprocess, so that the calling process never loads PyTorch.
"""

import sys
from pathlib import Path

import safetensors.numpy
import torch

from lungfed.models.encoders.encoder import Encoder, EncoderSpec
from lungfed.models.encoders.network import build_network
from lungfed.models.encoders.openvino_import import openvino


def export_graph(encoder: Encoder, graph_path: Path) -> None:
    """Write the XML file `graph_path`, and the weights beside it with the suffix `.bin`."""
    shape = [1, encoder.spec.window_px, encoder.spec.window_px, 3]
    program = torch.export.export(build_network(encoder), (torch.zeros(shape, dtype=torch.uint8),))
    converted = openvino.convert_model(program, input=shape)
    openvino.save_model(converted, graph_path, compress_to_fp16=False)


if __name__ == "__main__":
    weights = safetensors.numpy.load(sys.stdin.buffer.read())
    export_graph(Encoder(EncoderSpec.model_validate_json(sys.argv[1]), weights), Path(sys.argv[2]))
