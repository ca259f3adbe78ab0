PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint paper bench

run: .venv/installed
	$(BIN)/seqlvq serve $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

paper: .venv/installed
	$(BIN)/python benchmarks/paper.py

bench: .venv-bench/installed
	.venv-bench/bin/python benchmarks/run.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/installed-test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[test]'
	touch $@ .venv/installed

# An environment of its own, as one peer needs an older numpy.
.venv-bench/installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --editable '.[bench]'
	touch $@
