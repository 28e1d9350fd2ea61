import json

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from lungfed import load_model
from lungfed.errors import ModelFileError
from lungfed.evaluation.records import RunRecord
from lungfed.models.serialization import BUNDLED_MODEL_PATH, dump_model


def test_a_format_1_run_loads_and_survives_a_round_trip(tmp_path):
    with safetensors.safe_open(BUNDLED_MODEL_PATH, "numpy") as file:
        assert json.loads(file.metadata()["lungfed"])["format_version"] == 1
    record = RunRecord.model_validate_json(
        BUNDLED_MODEL_PATH.with_name("metrics.json").read_bytes()
    )
    assert (record.format_version, record.provenance) == (1, load_model().provenance)
    (tmp_path / "m").write_bytes(dump_model(load_model()))
    assert dump_model(load_model(tmp_path / "m")) == (tmp_path / "m").read_bytes()
    old, new = map(safetensors.numpy.load_file, (BUNDLED_MODEL_PATH, tmp_path / "m"))
    assert all(np.array_equal(old[name], new[name]) for name in old | new)


def test_the_bundled_model_is_small_and_holds_no_covariance():
    model = load_model()
    assert BUNDLED_MODEL_PATH.stat().st_size < 10**7
    largest = max(array.size for array in model.classifier.to_arrays().values())
    assert largest <= 64 * model.encoder.spec.features


@given(st.one_of(st.integers(0, 2000), st.integers(0, 4_000_000)), st.booleans())
def test_any_corruption_raises_model_file_error(tmp_path_factory, offset, is_truncated):
    content = bytearray(BUNDLED_MODEL_PATH.read_bytes())
    content[offset] ^= 0x11
    path = tmp_path_factory.getbasetemp() / "damaged.safetensors"
    path.write_bytes(content[:offset] if is_truncated else content)
    with pytest.raises(ModelFileError):
        load_model(path)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"lungfed": json.dumps({"format_version": 99})}, "newer .* Upgrade"),
        (None, "not a lungfed"),
    ],
)
def test_a_newer_or_unrelated_file_gets_a_specific_error(tmp_path, metadata, message):
    safetensors.numpy.save_file({"x": np.zeros(1)}, tmp_path / "m.safetensors", metadata)
    with pytest.raises(ModelFileError, match=message):
        load_model(tmp_path / "m.safetensors")
