"""The declared dependencies, and the Makefile's check of the Python version."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_every_imported_package_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    requirements = project["dependencies"] + extras["deploy"] + extras["torch"]
    declared = {re.split("[<>=]", requirement)[0] for requirement in requirements}
    nodes = (n for file in ROOT.glob("src/**/*.py") for n in ast.walk(ast.parse(file.read_text())))
    imported = {
        (node.module if isinstance(node, ast.ImportFrom) else node.names[0].name).partition(".")[0]
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    distributions = metadata.packages_distributions()
    for module in imported - set(sys.stdlib_module_names) - {"lungfed"}:
        assert declared & {name.lower().replace("_", "-") for name in distributions[module]}, module


@pytest.mark.skipif(not shutil.which("make"), reason="make is not on PATH")
@pytest.mark.parametrize("interpreter", ["no-such-python", "echo Python 3.9.1"])
def test_make_names_the_python_version_and_how_to_get_it(tmp_path, interpreter):
    for name in ("Makefile", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    process = subprocess.run(
        ["make", "demo", f"PYTHON={interpreter}"], cwd=tmp_path, capture_output=True, text=True
    )
    version = (ROOT / ".python-version").read_text().strip()
    assert process.returncode and f"uv python install {version}" in process.stderr
    assert not (tmp_path / ".venv").exists()
