PYTHON ?= python3
BIN := .venv/bin
ON_EACH_CORE := -n auto --dist worksteal

# Many tests start Python, which would otherwise compile the package each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-models lint

demo: .venv/core
	@$(BIN)/refevals demo

# There is a worker for each core already, so each takes one thread.
test: .venv/test
	OMP_NUM_THREADS=1 $(BIN)/pytest -m "not models and not slow" $(ON_EACH_CORE) $(ARGS)

test-slow: .venv/test
	OMP_NUM_THREADS=1 $(BIN)/pytest -m "slow and not models" $(ON_EACH_CORE) $(ARGS)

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
