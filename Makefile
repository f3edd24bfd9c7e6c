PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-models lint

demo: .venv/core
	@$(BIN)/refevals demo

test: .venv/test
	$(BIN)/pytest -m "not models" -n auto $(ARGS)

test-models: .venv/dev
	$(BIN)/pytest -m models $(ARGS)

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/test: .venv/core
	$(BIN)/pip install --quiet --editable ".[fast]" --group test --group lint
	@touch $@

.venv/dev: .venv/test
	$(BIN)/pip install --quiet --editable ".[fast,local]" --group dev
	@touch $@
