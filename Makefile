PYTHON ?= python3
BIN := .venv/bin
DOCS := $(BIN)/mkdocs build --strict

.PHONY: demo docs test

demo: .venv/demo-installed
	$(BIN)/semasia demo --out demo-result

docs: .venv/docs-installed
	$(DOCS)

test: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(DOCS)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
