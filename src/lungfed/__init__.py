"""Train lung-cancer models across hospitals without pooling patient data."""

from importlib import import_module
from typing import TYPE_CHECKING

from lungfed.errors import InputError, LungfedError

if TYPE_CHECKING:
    from lungfed.workflows.check import check
    from lungfed.workflows.compare import compare
    from lungfed.workflows.demo import demo
    from lungfed.workflows.diagnostics import clear_caches, doctor
    from lungfed.workflows.evaluate import evaluate
    from lungfed.workflows.modalities.registry import load_model
    from lungfed.workflows.modalities.tabular.prediction import predict_rows
    from lungfed.workflows.predict import predict
    from lungfed.workflows.sample_data import sample_data
    from lungfed.workflows.study.draft import draft_study
    from lungfed.workflows.study.forecast import forecast_study
    from lungfed.workflows.train import train
else:

    def __getattr__(name: str) -> object:
        # Import lazily, so that one function does not load the dependencies of all the others.
        if name not in __all__:
            raise AttributeError(f"module 'lungfed' has no attribute '{name}'")
        module_names = {
            "load_model": "modalities.registry",
            "predict_rows": "modalities.tabular.prediction",
            "doctor": "diagnostics",
            "clear_caches": "diagnostics",
            "draft_study": "study.draft",
            "forecast_study": "study.forecast",
        }
        return getattr(import_module(f"lungfed.workflows.{module_names.get(name, name)}"), name)


__all__ = [
    "InputError",
    "LungfedError",
    "check",
    "clear_caches",
    "compare",
    "demo",
    "doctor",
    "draft_study",
    "evaluate",
    "forecast_study",
    "load_model",
    "predict",
    "predict_rows",
    "sample_data",
    "train",
]
