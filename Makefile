ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
SIDE_BY_SIDE := $(MAKE) --no-print-directory --jobs --keep-going
# These build the wheel and install it, which takes a while and needs the package registry.
PACKAGE_TESTS := tests/install/test_release.py
STANDALONE_TESTS := grom lorens gm_control many_hands health_and_effects own_turns rulesets turns races recovery \
	standalone standalone_faults

.PHONY: run check test lint lint-python lint-js bytecode quick-tests table soak bench chromium
.PHONY: wire lint-wire test-package test-standalone test-firefox test-windows release publish

run: .venv/.runs
	$(BIN)/bleedout serve $(ARGS)

check:
	$(SIDE_BY_SIDE) lint-python lint-js lint-wire quick-tests

test: chromium
	$(MAKE) --no-print-directory lint bytecode
	$(BIN)/pytest -n 2 $(ARGS)

lint:
	$(SIDE_BY_SIDE) lint-python lint-js lint-wire

lint-python: .venv/.tests
	$(BIN)/ruff check --quiet .
	$(BIN)/ruff format --quiet --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

lint-js: node_modules/.installed
	npx eslint .
	npx prettier --log-level warn --check "**/*.{js,ts}"
	npx depcruise foundry-module/scripts
	npx tsc

# The module's types and checks of the wire are made from the daemon's models.
wire lint-wire: .venv/.tests node_modules/.installed
	$(BIN)/python -m tools.wire | node tools/wire.mjs $(if $(findstring lint,$@),--check)

# Tests start the daemon hundreds of times, and some machines forbid Python to save this by itself.
bytecode: .venv/.tests
	$(BIN)/python -m compileall -q daemon

quick-tests: bytecode
	$(BIN)/pytest --quiet -n 2 --ignore tests/browser --ignore $(PACKAGE_TESTS) $(ARGS)

test-package: bytecode
	$(BIN)/pytest --quiet $(PACKAGE_TESTS) $(ARGS)

table: .venv/.tests node_modules/.installed
	$(BIN)/python -m tests.standin $(ARGS)

test-standalone: bytecode chromium node_modules/.installed
	$(BIN)/pytest -n 2 --standalone $(STANDALONE_TESTS:%=tests/browser/test_%.py) $(ARGS)

test-firefox: bytecode node_modules/.installed
	$(BIN)/python -m tools.get_firefox
	$(BIN)/pytest --quiet tests/firefox $(ARGS)

test-windows: chromium node_modules/.installed
	$(BIN)/python -m tools.wine -m pytest --quiet -n 2 --timeout 900 -rfEs --no-fold-skipped \
		--ignore tests/browser $(ARGS)
	$(BIN)/pytest --quiet tests/windows

soak: bytecode chromium node_modules/.installed
	$(BIN)/python -m tests.soak --faults 1000 $(ARGS)

bench: chromium node_modules/.installed
	$(BIN)/python -m benchmarks $(ARGS)

release: .venv/.tests
	rm -rf dist
	$(BIN)/python -m tools.release --repository "$(REPOSITORY)" --tag "$(TAG)"

publish: release chromium node_modules/.installed
	$(BIN)/pytest --quiet tests/browser/test_release.py
	gh release create "$(TAG)" dist/* --verify-tag --generate-notes

chromium: .venv/.tests
	$(BIN)/python -m tools.get_chromium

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
