PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: demo test lint pins

demo: $(READY)
	$(BIN)/aswat demo

test: $(READY)
	$(BIN)/pytest -n auto --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pin what is installed now. A local build's suffix, as in torch's +cpu, is left off.
pins:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[all,dev]'
	@# Only its weights are read; its dependencies would replace webrtcvad-wheels with a build that no longer imports.
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps resemblyzer
	touch $@
