PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/installed
	$(BIN)/tdi demo

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

# The browser tests use a Chromium on PATH, or else Playwright's own.
.venv/installed-dev: .venv/installed
	$(BIN)/pip install --editable ".[dev]"
	test -n "$$TDI_CHROMIUM" || command -v chromium || command -v google-chrome || $(BIN)/playwright install chromium
	touch $@
