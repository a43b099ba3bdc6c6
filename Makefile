# The version that CatBoost, and so the tests, need. The app also runs on a later one.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN = .venv/bin
CHECK_VERSION = -c "import sys; sys.version_info >= (3, 14) or sys.exit('Python 3.14 or newer is needed.')"

.PHONY: run test lint benchmark

run: .venv/runtime
	$(BIN)/python -m core $(OPTIONS)

# In the order of their files, so that the long browser tests do not start last.
test: .venv/testing
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(OPTIONS)

lint: .venv/testing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# One of the modules in tests/benchmarks; see docs/benchmarks.md.
benchmark: .venv/testing
	$(BIN)/python -m tests.benchmarks.$(or $(NAME),network) $(OPTIONS)

# A .venv is replaced only if its Python is too old, and a newer one is at hand.
.venv/runtime: requirements.txt .python-version
	@$(BIN)/python $(CHECK_VERSION) 2>/dev/null || ($(PYTHON) $(CHECK_VERSION) && $(PYTHON) -m venv --clear .venv)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/testing: .venv/runtime pyproject.toml
	$(BIN)/python -m pip install --quiet --only-binary catboost --group test
	touch $@
