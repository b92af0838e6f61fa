PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
TORCH := $(shell grep '^torch==' constraints.txt)
ONNX := $(shell sed -n 's/^onnxruntime==//p' constraints.txt)

# Both builds of ONNX Runtime use one folder, so the CPU build goes first.
ifneq ($(shell nvidia-smi -L 2>/dev/null | grep GPU),)
USE_GPU := $(PIP) uninstall --quiet --yes onnxruntime onnxruntime-gpu && \
	$(PIP) install --quiet -c constraints.txt 'onnxruntime-gpu[cuda,cudnn]==$(ONNX)'
endif

.PHONY: run install test lint chaos soak cluster bench

run: install  ## Start everything, load the samples and answer a question
	@exec $(BIN)/corrag up --port $(PORT) --samples

install: .venv/.installed

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

chaos: .venv/.dev  ## 2,000 questions and 20 kills. CI runs SIZE=short
	CORRAG_TEST_CHAOS=$(or $(SIZE),full) $(BIN)/python -m pytest -s tests/chaos --ignore tests/chaos/test_soak.py $(ARGS)

soak: .venv/.dev  ## Twenty minutes under load, with memory watched
	CORRAG_TEST_CHAOS=$(or $(SIZE),full) $(BIN)/python -m pytest -s tests/chaos/test_soak.py $(ARGS)

cluster: .venv/.dev  ## Compose's commands as local processes, two of each, in 6 GB
	$(BIN)/python -m pytest tests/cluster $(ARGS)

bench: .venv/.bench  ## Speed beside LangGraph and Haystack. ARGS names rows
	PYTHONPATH=tests $(BIN)/python -m bench $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "corrag needs Python 3.11 or newer. Name one: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# torch only converts models, and its default Linux build is gigabytes of CUDA. The CPU build is
# taken from pip's own sources if they have it, and otherwise through uv, which knows where it is.
.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --quiet -c constraints.txt '$(TORCH)+cpu' 2>/dev/null || \
		{ $(PIP) install --quiet -c constraints.txt uv && \
		$(BIN)/uv pip install --python $(BIN)/python --torch-backend cpu --no-deps '$(TORCH)'; }
	$(PIP) install -c constraints.txt -e . || \
		{ echo "Installing failed. Check the connection and pip's settings, and run make again."; exit 1; }
	$(USE_GPU)
	@$(BIN)/python -m compileall -q services shared
	@touch $@

.venv/.dev: .venv/.installed
	$(PIP) install --quiet -c constraints.txt -e '.[dev,postgres]'
	$(USE_GPU)
	@touch $@

.venv/.bench: .venv/.installed
	$(PIP) install --quiet -c constraints.txt -e '.[bench]'
	$(USE_GPU)
	@touch $@
