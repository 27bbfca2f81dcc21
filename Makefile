# `make run` and `make test` each create the environment that they need in .venv.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt
EVERYTHING := .[benchmark,cluster,deep,lint,test]
# PyTorch is a large download, so its tests skip unless asked for: make test ALL=1
CHECKED := $(if $(ALL),$(EVERYTHING),.[cluster,lint,test])
FOR_TESTS := $(VENV)/.installed-for-$(if $(ALL),all-,)tests

.PHONY: run test lint install pin floors

run: $(VENV)/.installed
	$(BIN)/hdiv dashboard $(ARGS)

# In the order of the files: otherwise the few long browser tests start last, and end alone.
test: $(FOR_TESTS)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

install: $(FOR_TESTS)

lint: $(FOR_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Use the product with the lowest versions that pyproject.toml allows, in a temporary environment.
floors: $(FOR_TESTS)
	$(BIN)/python -m tests.lowest_versions

# Pin the newest versions of everything. Run `make test` afterwards. A build's label, as in
# torch 2.13.0+cpu, is dropped, since other platforms have no such build.
pin:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --editable "$(EVERYTHING)"
	$(BIN)/python -m pip list --format freeze --exclude-editable --exclude pip --exclude setuptools \
		| sed 's/+.*//' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hdiv needs Python 3.11 or newer. Name it with: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(FOR_TESTS): pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable "$(CHECKED)"
	touch $@ $(VENV)/.installed
