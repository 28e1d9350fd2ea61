"""Checks for optional dependencies. The checks are fast because they import nothing."""

import sys
from importlib.util import find_spec

from lungfed.errors import MissingExtraError

# Maps each extra in pyproject.toml to its display name and the modules that it installs.
EXTRAS = {
    "torch": ("PyTorch", ("torch", "timm", "opacus", "huggingface_hub")),
    "deploy": ("NVIDIA FLARE", ("nvflare",)),
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra][1]))


def format_install_command(extra: str) -> str:
    """Return the pip command that installs `extra`.

    The command names the running interpreter, so that pip extends the lungfed that is already
    installed, whatever its source.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install "lungfed[{extra}]"'


def require_extra(extra: str, feature: str) -> None:
    """Raise `MissingExtraError` unless `extra` is installed. `feature` begins the message."""
    if not has_extra(extra):
        raise MissingExtraError(
            f"{feature} needs the extra '{extra}' ({EXTRAS[extra][0]}). Install it with:\n"
            f"    {format_install_command(extra)}"
        )
