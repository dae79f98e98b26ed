PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# Many tests wait for servers, so three at once fit two cores.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile

.PHONY: demo test test-slow test-all lint bench

demo: .venv/local-installed
	$(BIN)/switch-tasks run cases/judge --out runs/demo

test: .venv/dev-installed
	$(PYTEST) -m "not slow"

test-slow: .venv/dev-installed
	$(PYTEST) -m slow

test-all: test test-slow

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/dev-installed .venv-peers/installed
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable ".[$*]"
	touch $@

.venv-peers/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	touch $@
