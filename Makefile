# Every target makes its own virtual environment first. uv finds the Python in .python-version, or fetches it.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV := $(or $(shell command -v uv),.uv/bin/uv)
INSTALL := $(UV) pip install --quiet --python $(VENV) --editable

.PHONY: demo test lint lint-js demo-model

demo: $(VENV)/base.stamp
	$(BIN)/kinecue demo

# Without Node.js, the tests of the web export are skipped.
test: $(VENV)/dev.stamp $(if $(shell command -v npm),node_modules/install.stamp)
	$(BIN)/pytest

lint: $(VENV)/dev.stamp lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node.js.
lint-js: node_modules/install.stamp
	npm run --silent lint

demo-model: $(VENV)/dev.stamp
	$(BIN)/python -m scripts.demo_model

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv

$(VENV)/python.stamp: .python-version | $(UV)
	$(UV) venv --quiet --clear --seed $(VENV)
	touch $@

$(VENV)/base.stamp: pyproject.toml $(VENV)/python.stamp
	$(INSTALL) .
	touch $@

$(VENV)/dev.stamp: pyproject.toml $(VENV)/python.stamp
	$(INSTALL) ".[all,dev]"
	touch $@

node_modules/install.stamp: package.json
	npm install --no-audit --no-fund
	touch $@
