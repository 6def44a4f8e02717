PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint speed figures kit wheel clean

demo: .venv/installed
	$(BIN)/eleusis demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright

speed: .venv/installed
	$(BIN)/python -m eleusis.experiments.speed $(PARTS)

# Each run resumes if it is stopped.
figures: .venv/installed
	mkdir -p figures
	for file in experiments/*.toml; do \
		name=figures/$$(basename $$file .toml); \
		$(BIN)/eleusis arena run $$file --out $$name.db --update > /dev/null && \
		$(BIN)/eleusis arena report $$name.db --plots $$name || exit 1; \
	done
	cp figures/calibration/calibration.png docs/

kit: .venv/installed
	$(BIN)/eleusis sheets --out docs/kit

# A stale build/ would ship modules that have since been deleted.
wheel: .venv/installed
	rm -rf build dist
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .
	rm -rf build

clean:
	rm -rf .venv build dist *.egg-info

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

# The link lets the type checker find this folder under its package name.
.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	mkdir -p .venv/link
	ln -sfn ../.. .venv/link/eleusis
	touch $@
