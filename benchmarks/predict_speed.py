"""Prediction time on 768 px JPEG files, against timm and ONNX Runtime running B3 at 300 px."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import peers
import torch
from common import LUNGFED, parse_data_directory, time_alternately

import lungfed
from lungfed.data.manifest import gather_images
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.extraction import extract_features

image_directory = parse_data_directory(__doc__) / "lc25000_768"
files = sorted(image_directory.glob("*/*"))


def export_onnx():
    program = torch.onnx.export(
        peers.MODEL, (torch.zeros(1, 3, 300, 300),), input_names=["x"], verbose=False
    )
    return program.model_proto.SerializeToString()


def open_onnx_session(thread_count):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count
    session = onnxruntime.InferenceSession(onnx_graph, options, ["CPUExecutionProvider"])
    return lambda batch: session.run(None, {"x": batch})


def classify_in_threads(files, forward):
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        list(pool.map(lambda path: peers.classify_files([path], forward, 1), files))


def open_b3_runtime():
    spec = lungfed.load_model().encoder.spec
    weights = {k: v for k, v in peers.MODEL.state_dict().items() if "classifier" not in k}
    b3_spec = spec.model_copy(update={"taps": (), "features": 1536, "window_px": 300})
    return open_runtime(Encoder(b3_spec, {name: w.numpy() for name, w in weights.items()}), "cpu")


b3_runtime, onnx_graph = open_b3_runtime(), export_onnx()
candidates = {
    "timm, batch size 1": partial(peers.classify_files, forward=peers.run_timm, batch_size=1),
    "timm, batch size 4": partial(peers.classify_files, forward=peers.run_timm, batch_size=4),
    "ONNX Runtime": partial(peers.classify_files, forward=open_onnx_session(0), batch_size=1),
    "ONNX Runtime, one file per core": partial(classify_in_threads, forward=open_onnx_session(1)),
    "lungfed's runtime on that model": lambda files: list(
        extract_features(gather_images(files), b3_runtime)
    ),
    "lungfed.predict": partial(lungfed.predict, device="cpu"),
}
seconds = time_alternately(
    {name: partial(candidate, files) for name, candidate in candidates.items()},
    repeat_count=3,
    setup=lambda name: candidates[name](files[:8]),
)
print(f"{len(files)} files, {b3_runtime.name}")
for name, elapsed in seconds.items():
    ratio = elapsed / seconds["lungfed.predict"]
    print(f"{name}: {1000 * elapsed / len(files):.1f} ms per image ({ratio:.1f}x)")

commands = {
    "import timm": [sys.executable, "-c", "import timm"],
    "lungfed --help": [*LUNGFED, "--help"],
    "lungfed predict, 1 image": [*LUNGFED, "predict", files[0]],
    f"lungfed predict, {len(files)} images": [*LUNGFED, "predict", image_directory],
}
run = partial(subprocess.run, check=True, capture_output=True)
seconds = time_alternately({name: partial(run, command) for name, command in commands.items()})
for name, elapsed in seconds.items():
    print(f"{name}: {elapsed:.2f} s")
