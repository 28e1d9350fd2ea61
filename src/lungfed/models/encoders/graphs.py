"""Finding an encoder's OpenVINO graph: in the package, in the cache, or by exporting it.

Running this module exports the bundled model's encoder into the package.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import safetensors.numpy

from lungfed.errors import LungfedError
from lungfed.extras import require_extra
from lungfed.models.encoders.encoder import Encoder
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import create_cache_directory

# Increment this on any change to the graph's inputs or outputs.
GRAPH_VERSION = 1
GRAPH_FILE = "graph.xml"

_PACKAGED_GRAPHS = Path(__file__).with_name("packaged_graphs")


def get_packaged_directory(encoder: Encoder) -> Path:
    """Return the package directory for the graph of `encoder`, which may not exist."""
    return _PACKAGED_GRAPHS / f"{encoder.digest[:32]}-v{GRAPH_VERSION}"


def find_graph(
    encoder: Encoder, openvino_release: str, progress: Progress = ignore_progress
) -> Path:
    """Return the XML file of the graph of `encoder`. PyTorch is needed only to export a new one."""
    if (directory := get_packaged_directory(encoder)).exists():
        return directory / GRAPH_FILE
    directory = create_cache_directory("graphs") / f"{directory.name}-{openvino_release}"
    if not directory.exists():
        from filelock import FileLock

        require_extra("torch", "The first use of a fine-tuned or non-default encoder")
        for _ in progress([encoder], "Preparing the encoder (first use only)", 1):
            # Without the lock, concurrent processes would each use 1 GB to export the graph.
            with FileLock(directory.with_name(f"{directory.name}.lock")):
                if not directory.exists():
                    export_in_subprocess(encoder, directory)
    return directory / GRAPH_FILE


def export_in_subprocess(encoder: Encoder, output_directory: Path) -> None:
    """Create `output_directory` atomically, with the graph in it."""
    with tempfile.TemporaryDirectory(dir=output_directory.parent) as temporary_directory:
        staging_directory = Path(temporary_directory, "draft")
        staging_directory.mkdir()
        # -P keeps the user's working directory out of the import path.
        command = [sys.executable, "-P", "-m", "lungfed.models.encoders.export"]
        process = subprocess.run(
            [*command, encoder.spec.model_dump_json(), staging_directory / GRAPH_FILE],
            input=safetensors.numpy.save(dict(encoder.weights)),
            capture_output=True,
        )
        if process.returncode:
            reason = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise LungfedError(f"Could not export {encoder.spec.origin} to OpenVINO. {reason}")
        staging_directory.rename(output_directory)


if __name__ == "__main__":
    import shutil

    from lungfed.models.image.model import load_image_model

    bundled_encoder = load_image_model(None).encoder
    shutil.rmtree(packaged := get_packaged_directory(bundled_encoder), ignore_errors=True)
    export_in_subprocess(bundled_encoder, packaged)
