PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SAMPLE := docs/sample
QUESTION := Can I get my money back if I quit after two weeks?
# Passed through the environment, so that no character of a folder's name reaches the shell as code.
export LOCALHYDE_FOLDER := $(or $(value FOLDER),$(SAMPLE))
unexport FOLDER

.PHONY: run install models test lint docs

run: models
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/localhyde ui -- "$$LOCALHYDE_FOLDER"; \
	else echo "$(QUESTION)"; $(BIN)/localhyde search --explain -k 3 -- "$(QUESTION)" "$$LOCALHYDE_FOLDER"; fi

install: $(VENV)/.installed

models: install
	@$(BIN)/localhyde models fetch

test: $(VENV)/.installed-dev
	$(BIN)/pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The command reference and the README's screenshot, from the real program.
docs: models $(VENV)/.installed-dev
	$(BIN)/python -m docs.make_commands
	$(BIN)/python -m docs.make_screenshot

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "localhyde needs Python 3.11 or newer. Run make with PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	@echo "Installing. The first time, llama.cpp is compiled, which takes 5 to 10 minutes."
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $$CMAKE_ARGS" $(BIN)/pip install --editable .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --editable ".[dev,ocr]"
	@touch $@
