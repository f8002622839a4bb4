PYTHON ?= python3
VENV ?= .venv
PEERS ?= .venv-peers
BIN := $(VENV)/bin
SAMPLE := docs/sample
QUESTION := Can I get my money back if I quit after two weeks?
# Passed through the environment, so that no character of a folder's name reaches the shell as code.
export LOCALHYDE_FOLDER := $(or $(value FOLDER),$(SAMPLE))
unexport FOLDER

# GPU=cuda or webgpu is for the encoder and the reranker; LLAMA_GPU=cuda, vulkan, hip or metal for the writer.
GPU ?=
LLAMA_GPU ?=

.PHONY: run install models test lint docs bench

run: models
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/localhyde ui -- "$$LOCALHYDE_FOLDER"; \
	else echo "$(QUESTION)"; $(BIN)/localhyde search --explain -k 3 -- "$(QUESTION)" "$$LOCALHYDE_FOLDER"; fi

install: $(VENV)/.installed $(if $(GPU),$(VENV)/.gpu-$(GPU)) $(if $(LLAMA_GPU),$(VENV)/.llama-$(LLAMA_GPU))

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

# Beside the peers, which get an environment of their own. BENCH picks parts: make bench BENCH="encoding scale"
bench: models $(VENV)/.installed-dev $(PEERS)/.installed
	$(BIN)/python -m benchmarks --peers $(PEERS)/bin/python $(BENCH)

$(PEERS)/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv $(PEERS)
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $$CMAKE_ARGS" $(PEERS)/bin/pip install --requirement $<
	@touch $@

$(VENV)/.gpu-webgpu: $(VENV)/.installed
	$(BIN)/pip install --editable ".[webgpu]"
	@touch $@

# onnxruntime-gpu and onnxruntime write the same files, so the former must come last.
$(VENV)/.gpu-cuda: $(VENV)/.installed
	$(BIN)/pip install --editable ".[cuda]"
	$(BIN)/pip install --force-reinstall --no-deps onnxruntime-gpu
	@touch $@

$(VENV)/.llama-%: $(VENV)/.installed
	$(if $(filter $*,cuda vulkan hip metal),,$(error LLAMA_GPU cannot be $*. Give cuda, vulkan, hip or metal))
	CMAKE_ARGS="-DLLAVA_BUILD=OFF -DGGML_$$(echo $* | tr a-z A-Z)=ON $$CMAKE_ARGS" $(BIN)/pip install \
		--force-reinstall --no-deps --no-cache-dir --no-binary llama-cpp-python \
		"$$($(BIN)/pip freeze | grep -i '^llama.cpp.python==')"
	@rm -f $(VENV)/.llama-*; touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "localhyde needs Python 3.11 or newer. Run make with PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	@echo "Installing. The first time, llama.cpp is compiled, which takes 5 to 10 minutes."
	CMAKE_ARGS="-DLLAVA_BUILD=OFF $$CMAKE_ARGS" $(BIN)/pip install --editable .
	@touch $@

# The tests' WebGPU plug-in stays off the import path, so that they do not change where models run.
$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --editable ".[dev,ocr]"
	$(BIN)/pip install --upgrade --no-deps --target $(VENV)/webgpu onnxruntime-ep-webgpu
	@touch $@
