PYTHON ?= $(shell command -v python3.11 || echo python3)
BIN := .venv/bin
KESTE := $(BIN)/keste
SOURCE = demo
export INPUT

.PHONY: setup run up secrets test lint requirements

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	@echo "Installing the packages. This takes a few minutes, once."
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

# The demo newspaper by default; SOURCE=egemen for the real site; INPUT=file for a file of your own.
# Whatever did come in is tabulated and shown. The run then ends with the status of bringing it in.
run: setup
	@if [ -n "$$INPUT" ]; then $(KESTE) ingest "$$INPUT"; \
	else $(KESTE) run keste_crawl --conf '{"sources": ["$(SOURCE)"]}'; fi; status=$$?; \
	[ $$status = 0 ] || $(KESTE) status | grep -q " articles " || exit $$status; \
	$(KESTE) run keste_tabulate && echo && $(KESTE) show $(if $(INPUT),,--source $(SOURCE)) && $(KESTE) status || exit 1; \
	echo; echo "To open the Airflow UI, run: make up"; exit $$status

up: setup
	@$(KESTE) up

# For docker-compose.yaml. It needs no installed package.
secrets:
	@PYTHONPATH=include $(PYTHON) -m keste secrets

test: lint
	@.ci/install-servers
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Pins what pyproject.toml asks for. The pins that exist are kept: delete a line to move it on.
requirements:
	$(BIN)/pip install --quiet --dry-run --ignore-installed --report - --constraint requirements.txt '.[celery,dev]' \
		| $(BIN)/python .ci/pin.py > requirements.new
	mv requirements.new requirements.txt
