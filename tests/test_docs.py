"""Run the tutorial and the Python example in the docs, and parse every other command."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from lungfed.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def find_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def list_commands(page):
    lines = "".join(find_code_blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line.rstrip(" &"), comments=True) for line in lines if line.strip()]


def test_the_tutorial_and_then_the_python_example_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = ""
    for program, *arguments in list_commands(ROOT / "docs" / "tutorial.md"):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        elif arguments[0] != "serve":
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0
            output += result.stdout
    assert "Case: suspicious" in output and "epsilon 4" in output
    assert "Is joining worth it?" in Path("tissue/report.html").read_text()
    (example,) = find_code_blocks(ROOT / "docs" / "reference.md", "python")
    exec(example, namespace := {})
    assert namespace["prediction"].case.priority == "suspicious"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_parses_and_every_link_resolves(page):
    for tokens in (tokens for tokens in list_commands(page) if "lungfed" in tokens):
        command, arguments = typer.main.get_command(app), tokens[tokens.index("lungfed") + 1 :]
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        assert command.make_context("lungfed", arguments)
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in headings]
