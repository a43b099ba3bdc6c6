PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint benchmark

run: .venv/runtime
	$(BIN)/python -m core $(OPTIONS)

test: .venv/testing
	$(BIN)/python -m pytest -n 2 --dist loadfile $(OPTIONS)

lint: .venv/testing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# One of the modules in tests/benchmarks; see docs/benchmarks.md.
benchmark: .venv/testing
	$(BIN)/python -m tests.benchmarks.$(or $(NAME),network) $(OPTIONS)

.venv/runtime: requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/testing: .venv/runtime pyproject.toml
	$(BIN)/python -m pip install --quiet --group test
	touch $@
