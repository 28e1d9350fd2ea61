"""The printing of each modality's data and predictions, in a module named after the modality.

Each module defines `show_dataset(report)` and `print_predictions(inputs, model, ...)`.
"""

from importlib import import_module
from types import ModuleType


def import_presenter(modality_name: str) -> ModuleType:
    return import_module(f"{__name__}.{modality_name}")
