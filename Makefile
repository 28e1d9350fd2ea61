PYTHON_VERSION := $(strip $(shell cat .python-version))
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
VENV_PYTHON := $(BIN)/python$(PYTHON_VERSION)
PIP_INSTALL := $(VENV_PYTHON) -m pip install $(PIP_OPTIONS)

.PHONY: check-python install install-dev demo test lint bench

check-python:
	@$(PYTHON) --version 2>/dev/null | grep -q '^Python $(PYTHON_VERSION)\.' || { \
	  echo "lungfed needs Python $(PYTHON_VERSION), and '$(PYTHON)' is missing or is another version."; \
	  echo "Get it with 'uv python install $(PYTHON_VERSION)', with 'pyenv install $(PYTHON_VERSION)', or from https://www.python.org/downloads/."; \
	  echo "If it is not on PATH, name it: make demo PYTHON=/path/to/python$(PYTHON_VERSION)"; \
	  exit 1; } >&2

# An environment of another Python version is replaced.
$(VENV_PYTHON):
	@$(MAKE) --no-print-directory check-python
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(VENV_PYTHON)
	$(PIP_INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(VENV_PYTHON)
	$(PIP_INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

# A benchmark's peer. It has an environment of its own, since it would downgrade our libraries.
.venv/flower/installed: | $(VENV_PYTHON)
	$(VENV_PYTHON) -m venv .venv/flower
	.venv/flower/bin/python -m pip install $(PIP_OPTIONS) 'flwr==1.42.*'
	@touch $@

install: .venv/installed

install-dev: .venv/installed-dev .venv/flower/installed

demo: install
	$(BIN)/lungfed demo $(DEMO_OPTIONS)

# These variables only keep the two processes from contending. Plain `pytest` passes too.
test: install-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadfile

bench: install-dev
	$(BIN)/python benchmarks/everything.py

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
