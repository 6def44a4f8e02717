PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test lint frameworks speed fuzz figures docs wheel clean

demo: .venv/installed
	$(BIN)/eleusis demo

quick: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not slow"

# The tests start hundreds of processes, which should not each compile the source.
test: .venv/installed-dev .venv/node_modules/axe-core
	$(BIN)/python -m compileall -q classroom cli experiments grammar inducer oracle support
	$(BIN)/pytest -q -n 3 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright

frameworks: framework-inspect framework-verifiers

# The two need different versions of openai, so each has a venv. It gets the wheel, as users do.
framework-%: wheel .venv/installed-dev
	$(PYTHON) -m venv .frameworks/$*
	.frameworks/$*/bin/pip install --quiet --disable-pip-version-check --no-compile \
		"$$(echo dist/*.whl)[$*]" "pytest>=8,<10"
	.frameworks/$*/bin/pip install --quiet --disable-pip-version-check --force-reinstall --no-deps dist/*.whl
	$(BIN)/basedpyright --project .ci/frameworks.json --pythonpath .frameworks/$*/bin/python \
		experiments/environments/$*_*.py
	REQUIRE_FRAMEWORK=$* .frameworks/$*/bin/pytest -q tests/test_frameworks.py

speed: .venv/installed
	$(BIN)/python -m eleusis.benchmarks $(PARTS)

# atheris has no build for Windows, so it is no part of the dev extra.
fuzz: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check atheris
	for parser in rules english python layouts records protocol; do \
		$(BIN)/python tests/fuzz.py $$parser .fuzz/$$parser -max_total_time=180 -timeout=20 || exit 1; \
	done

# Each run resumes if it is stopped.
figures: .venv/installed
	mkdir -p figures
	for file in experiments/*.toml; do \
		name=figures/$$(basename $$file .toml); \
		$(BIN)/eleusis arena run $$file --out $$name.db --update > /dev/null && \
		$(BIN)/eleusis arena report $$name.db --plots $$name || exit 1; \
	done
	cp figures/calibration/calibration.png docs/
	cp figures/blind_calibration/calibration.png docs/blind_calibration.png

docs: .venv/installed
	$(BIN)/python -m eleusis.cli.reference > docs/reference/commands.md
	rm -f docs/kit/*.html
	$(BIN)/eleusis sheets --out docs/kit

# A stale build/ would ship modules that have since been deleted.
wheel: .venv/installed
	rm -rf build dist
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .
	rm -rf build

clean:
	rm -rf .venv .frameworks build dist *.egg-info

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

# It checks the pages' accessibility. Without npm, the tests leave that check out.
.venv/node_modules/axe-core: | .venv/installed
	if command -v npm >/dev/null; then npm install --silent --no-save --prefix .venv "axe-core@4"; fi
