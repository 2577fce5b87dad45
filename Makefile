PYTHON_VERSION := $(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin

# Tests and benchmarks start Python many times, and each start would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-fast test-e2e soak bench lint pins clean

demo: $(VENV)/installed-demo
	$(BIN)/moorage demo $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

# Whatever needs no server, no downloaded program and no browser. With no server to share, a file need not stay in one process.
test-fast: $(VENV)/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not live and not browser" $(ARGS)

# The slow suites, which `make test` does not collect. Each skips where the machine lacks what it requires.
test-e2e: $(VENV)/installed-dev
	$(BIN)/pytest -v tests/e2e $(ARGS)

# Both soaks at length. SEED repeats a run's schedule; a failing run prints its own.
soak: $(VENV)/installed-dev
	SOAK_ROUNDS=$(or $(ROUNDS),20) SOAK_SEED=$(or $(SEED),$$$$) $(BIN)/pytest -s \
		tests/controller/scheduler/test_soak.py tests/live/soak/test_soak.py $(ARGS)

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps the versions already pinned; `make pins ARGS=--upgrade` moves them on.
COMPILE := $(BIN)/uv pip compile --quiet --system-certs --universal --python-version $(PYTHON_VERSION) --no-header --no-annotate
pins: $(VENV)/created
	$(BIN)/python -m pip install --quiet uv
	$(COMPILE) pyproject.toml --all-extras -o requirements/dev.txt $(ARGS)
	echo setuptools | $(COMPILE) pyproject.toml - -c requirements/dev.txt -o requirements/image.txt $(ARGS)

clean:
	rm -rf $(VENV) build dist *.egg-info

# PYTHON names another interpreter, for which pip may have to compile packages.
$(VENV)/created: .python-version
	python=$(or $(PYTHON),$$(sh requirements/find-python.sh $(PYTHON_VERSION))) && "$$python" -m venv --clear $(VENV)
	@touch $@

# The stem names an extra of pyproject.toml.
$(VENV)/installed-%: $(VENV)/created pyproject.toml requirements/dev.txt
	$(BIN)/python -m pip install --quiet --constraint requirements/dev.txt --editable '.[$*]'
	@touch $@
