PYTHON ?= python3
BIN := .venv/bin
FIREFOX := training files keeping slips lessons first_minute

.PHONY: run test test-firefox lint paper bench

run: .venv/installed
	$(BIN)/seqlvq serve $(ARGS)

# One worker starts on the browser tests and the other on the engine, so each compiles other code.
test: .venv/installed-test
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

# The main browser tests in Debian's Firefox.
test-firefox: .venv/installed-test
	SEQLVQ_BROWSER=firefox-esr $(BIN)/pytest $(FIREFOX:%=tests/browser/test_%.py) $(ARGS)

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
	$(BIN)/python -m pip install --prefer-binary --editable .
	touch $@

.venv/installed-test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --prefer-binary --editable '.[test]'
	touch $@ .venv/installed

# An environment of its own, as one peer needs an older numpy.
.venv-bench/installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --prefer-binary --editable '.[bench]'
	touch $@
