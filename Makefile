PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench

run: .venv/installed
	$(BIN)/cnnviz serve

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest

bench: .venv/installed-dev .venv/peers
	$(BIN)/python -m benchmarks

# Ultralytics is AGPL and brings another OpenCV, so it stays out of the app's own environment.
.venv/peers: | $(BIN)/python
	$(BIN)/pip install --no-deps --target $@ ultralytics ultralytics-thop

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e .
	touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e ".[dev]"
	touch $@ .venv/installed
