import json
import shutil
from pathlib import Path

import pytest

import lungfed
from lungfed.models.encoders.runtime import describe_devices


@pytest.fixture
def use_release(tmp_path, monkeypatch):
    """Return a function that makes a copy of one release's fixtures the working directory."""
    shutil.copytree(Path(__file__).with_name("fixtures"), tmp_path / "fixtures")
    return lambda commit: monkeypatch.chdir(tmp_path / "fixtures" / commit)


@pytest.fixture(scope="session")
def assert_contains():
    """Return a check that `actual` has every value of the JSON `expected`. It may add keys."""

    def check_value(actual, expected, tolerance=0, path="$"):
        if isinstance(expected, dict):
            assert actual.keys() >= expected.keys(), path
            for key, value in expected.items():
                check_value(actual[key], value, tolerance, f"{path}.{key}")
        elif isinstance(expected, list):
            assert len(actual) == len(expected), path
            for index, value in enumerate(expected):
                check_value(actual[index], value, tolerance, f"{path}[{index}]")
        elif isinstance(expected, float):
            assert actual == pytest.approx(expected, rel=tolerance, abs=tolerance), path
        else:
            assert actual == expected, path

    return check_value


@pytest.fixture(scope="session")
def image_tolerance():
    """The fixtures' features were computed in float32."""
    uses_bfloat16 = any("bfloat16" in description for description in describe_devices().values())
    return 0.1 if uses_bfloat16 else 1e-3


@pytest.fixture(scope="session")
def assert_same_results(assert_contains, image_tolerance):
    """Return a check that a model gives the results that `record_results` stored in a file."""

    def check_results(model, expected_path):
        expected = json.loads(Path(expected_path).read_text())
        inputs = expected.pop("inputs")
        actual = {
            "predict": lungfed.predict(inputs, model).model_dump(mode="json"),
            "evaluate": lungfed.evaluate(inputs, model).metrics.model_dump(mode="json"),
        }
        reads_images = "patients" not in inputs
        assert_contains(actual, expected, image_tolerance if reads_images else 1e-4)

    return check_results
