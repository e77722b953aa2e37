PYTHON ?= python3
JOBS ?= 3
VENV := .venv
BIN := $(VENV)/bin
# Stamps: the first says that .venv has what serving needs, the second that it has the tests' and linters' packages too.
SERVABLE := $(VENV)/servable
INSTALLED := $(VENV)/installed
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable

.PHONY: serve install test quick lint format typescript-lint typescript-format typescript-types bench faults pins

serve: $(SERVABLE)
	@exec $(BIN)/toolkeep serve $(ARGS)

# Everything, including the SDKs that examples/ uses.
install: $(INSTALLED)

# The tests start the service many times, so it is compiled first even where Python is told to keep no bytecode.
test: $(INSTALLED)
	@$(BIN)/python -m compileall -q app
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile $(ARGS)

# tests/support/quick.py says which tests these are.
quick: $(INSTALLED)
	@$(BIN)/python -m compileall -q app
	$(BIN)/pytest --quick -p no:langsmith_plugin --numprocesses 2 --dist loadfile $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy app
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

# For clients/typescript: check it with Biome and tsc, format it, or generate its types from the OpenAPI document.
# They fetch Node and npm's packages, which is why `lint` and `format` leave them out.
typescript-lint typescript-format typescript-types: $(INSTALLED)
	$(BIN)/python -m tests.support.typescript $(@:typescript-%=%)

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(ARGS)

faults: $(INSTALLED)
	$(BIN)/python -m benchmarks.faults $(ARGS)

# Adds what pyproject.toml gained. `make pins ARGS=--upgrade` moves every pin forward.
pins: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt $(ARGS)

$(SERVABLE): pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) '.[otlp]'
	@touch $@

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) '.[dev]'
	@touch $(SERVABLE) $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Toolkeep needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv
