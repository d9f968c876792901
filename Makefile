PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test lint table soak bench chromium

run: .venv/.runs
	$(BIN)/bleedout serve $(ARGS)

test: chromium lint
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/.tests node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx eslint .
	npx prettier --check "**/*.{js,ts}"
	npx tsc

table: .venv/.tests node_modules/.installed
	$(BIN)/python -m tests.standin $(ARGS)

soak: chromium node_modules/.installed
	$(BIN)/python -m tests.soak --faults 1000 $(ARGS)

bench: chromium node_modules/.installed
	$(BIN)/python -m benchmarks $(ARGS)

chromium: .venv/.tests
	$(BIN)/python tools/get_chromium.py

.venv/.runs: pyproject.toml
	$(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.tests: .venv/.runs
	$(PIP) --editable ".[test]"
	touch $@

node_modules/.installed: package.json package-lock.json
	npm ci
	touch $@
