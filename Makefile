PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo ui run test test-all test-ollama lint bench soak leave-sites-out score-shopping score-papers score-answers constraints

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,cluster]"
	$(BIN)/python -m compileall -q research_assets
	touch $@

demo: setup
	$(BIN)/research demo

ui: setup
	$(BIN)/research ui

# Through the environment and unexpanded, so that `$500` and quotes arrive as typed.
unexport Q
run: export RESEARCH_MAKE_QUERY := $(value Q)
run: setup
	@$(BIN)/research run -- "$$RESEARCH_MAKE_QUERY"

# More workers than a small machine has cores, since many tests wait on servers.
PYTEST := env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest --dist loadfile --no-loadscope-reorder
test: setup
	$(PYTEST) --numprocesses 3 -m 'not slow and not lengthy'

test-all: test
	$(PYTEST) --numprocesses 4 -m 'slow or lengthy'

# Needs `ollama` on the PATH, or OLLAMA=FILE. It starts a server of its own, and downloads a model of 720 MB.
test-ollama: setup
	$(BIN)/pytest -s research_assets_tests/real_ollama.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m pip install --quiet --constraint constraints.txt trafilatura
	$(BIN)/python -m benchmarks $(ARGS)

soak: setup
	$(BIN)/python -m research_assets_tests.soak $(ARGS)

SCORE ?= ../shared/bin/score
DATA ?= ../shared/data
$(SCORE) $(DATA):
	@echo "$@ is not there. The labelled pages and papers belong to their publishers, so they and the script that" \
	  "scores on them are not in this repository. If you have a copy, give SCORE=FILE or DATA=FOLDER." \
	  "docs/accuracy.md has the figures." >&2; exit 1

score-shopping: $(SCORE) setup
	$(BIN)/python $(SCORE) queries roundups offers reviews more requirements claims sentences needs cases walls names opinions missions picks faults

score-papers: $(SCORE) setup
	$(BIN)/python $(SCORE) papers trials imports

score-answers: $(SCORE) setup
	$(BIN)/python $(SCORE) docs hops guides documents

leave-sites-out: $(DATA) setup
	$(BIN)/python training/fit_reader.py $(DATA) --leave-sites-out

# Three are left unpinned on macOS, where an Intel or older Mac needs earlier releases.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable | sed -E 's/^(cryptography|onnxruntime|sentencepiece)==.*/&; sys_platform != "darwin"/' > constraints.txt
