# CORPORA is the folder that `make corpora` fills; HOST can be a mirror of GitHub's layout.
CORPORA ?= corpora
HOST ?= https://github.com
VENV ?= .venv
BIN = $(abspath $(VENV))/bin
PYTHON = OPENBLAS_NUM_THREADS=1 $(BIN)/python
LOWEST_PYTHON = $(shell sed -n 's/.*python_requires=">=\(.*\)".*/\1/p' setup.py)
unexport PYTHONDONTWRITEBYTECODE  # Or every process would compile what it imports anew.

.PHONY: demo test pytest test-versions test-newest test-lowest lint man picture corpora models bench
.DELETE_ON_ERROR:

demo: $(VENV)/.runtime
	@$(BIN)/urdu-tag tests/data/news.txt

# The linters use one core, so they run beside the tests.
test: $(VENV)/.dev
	$(MAKE) --no-print-directory -j2 lint pytest

pytest: $(VENV)/.dev
	$(BIN)/pytest -q -n 2

test-versions: test-newest test-lowest

# Each of these makes its environment afresh, with a Python from conda-forge.
test-newest:
	rm -rf $(VENV)-newest
	micromamba create -q -y -p $(abspath $(VENV))-newest -c conda-forge python pip
	$(VENV)-newest/bin/pip install -q -e '.[dev]'
	$(VENV)-newest/bin/pytest -q -n 2

test-lowest:
	rm -rf $(VENV)-lowest
	micromamba create -q -y -p $(abspath $(VENV))-lowest -c conda-forge python=$(LOWEST_PYTHON) pip
	$(VENV)-lowest/bin/pip install -q uv
	$(VENV)-lowest/bin/python -m uv pip install -q --resolution lowest-direct -e '.[excel,svm,plot]'
	$(VENV)-lowest/bin/pip install -q -e '.[dev]'
	$(VENV)-lowest/bin/pytest -q -n 2

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

man: $(VENV)/.runtime
	$(PYTHON) -m recipes.man

# One word is given the focus, so that its details show. Chromium does not start as root with its sandbox.
picture: $(VENV)/.runtime
	folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && \
	$(BIN)/urdu-tag -m upos -m morph -m ner --confidence --to html tests/data/page.jsonl | \
	  sed 's/"0"><b>ہوئی/"0" autofocus><b>ہوئی/' > "$$folder/page.html" && \
	chromium --headless --disable-gpu --disable-background-networking --disable-component-update --hide-scrollbars \
	  $(if $(filter 0,$(shell id -u)),--no-sandbox) --user-data-dir="$$folder" --window-size=760,570 \
	  --virtual-time-budget=1000 --screenshot=docs/page.png "$$folder/page.html"

corpora: $(VENV)/.dev
	$(PYTHON) -m recipes.data.download $(CORPORA) --host $(HOST)
	$(PYTHON) -m recipes.data.prepare $(CORPORA)

include recipes/models.mk recipes/experiments.mk recipes/engines.mk

# ONLY names the sections to run, such as ONLY="taggers tagging".
bench: $(VENV)/.bench
	$(BIN)/python -m bench $(CORPORA) $(ONLY)

$(VENV)/.runtime: setup.py
	test -d $(VENV) || python3 -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

# Little of these large packages is ever imported, so they are not compiled ahead.
$(VENV)/.dev: $(VENV)/.runtime
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	touch $@

$(VENV)/.bench: $(VENV)/.dev
	$(BIN)/pip install -q nltk ufal.udpipe
	$(BIN)/pip install -q --no-deps urduhack
	touch $@
