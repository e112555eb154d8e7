PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The tests start hundreds of processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test slow lint manual notebooks refresh-notebooks

demo: $(VENV)/.installed
	$(BIN)/hwsw sweep examples/b163.toml --out out/

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto -m 'not slow and not manual' $(PYTEST_OPTIONS)

slow: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto -m slow $(PYTEST_OPTIONS)

manual: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto -m manual tests/manual

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --nbmake --nbmake-timeout=600 notebooks

refresh-notebooks: $(VENV)/.installed-dev
	$(BIN)/python notebooks/refresh.py notebooks/*.ipynb

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ $(VENV)/.installed
