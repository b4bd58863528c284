PYTHON ?= python3
PORT := 8000
RUN := training/run
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadscope

# The tests start Python hundreds of times, and would compile the whole project each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-postgres test-services test-live image lint format stack faults bench train servers production-servers install

demo: .venv/.runnable
	$(BIN)/truthlock demo --port $(PORT)

test: install
	$(PYTEST) -m 'not slow'

test-slow: install
	$(PYTEST) -m slow

# The folders left out test what goes over the wire, which is the same on either database.
test-postgres: production-servers
	TRUTHLOCK_TEST_DATABASE=postgres $(PYTEST) -m '(postgres or not slow) and not service and not model' \
		$(addprefix --ignore tests/,sdk live grading/graders/llm reliance/gateways)

test-services: servers
	TRUTHLOCK_TEST_SERVICES=1 $(PYTEST) -m service

# It calls outside services, and only if TRUTHLOCK_TEST_LIVE=1. A short traceback shows no key among a call's arguments.
test-live: install
	$(BIN)/pytest tests/live -m live --verbose --tb=short

image: .venv/.runnable
	$(BIN)/python -m tests.production.image

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

stack: production-servers
	$(BIN)/python -m tests.stack.production

faults: production-servers
	$(BIN)/python -m tests.production.faults

bench: production-servers
	$(BIN)/python -m benchmarks.costly_inputs
	$(BIN)/python -m benchmarks.loading
	$(BIN)/python -m benchmarks.records
	$(BIN)/python -m benchmarks.buckets
	$(BIN)/python -m benchmarks.production
	$(BIN)/python -m benchmarks.streaming
	$(BIN)/python -m benchmarks.remarks
	$(BIN)/python -m benchmarks.answers
	$(BIN)/python -m benchmarks.startup

# Hours of work, kept in RUN. It resumes where it stopped. training/README.md explains each step.
train: install
	$(INSTALL) --editable '.[training]'
	$(BIN)/python -m training.packages
	$(BIN)/python -m training.examples $(RUN)/examples
	$(if $(PUBLIC),$(BIN)/python -m training.public $(PUBLIC) $(RUN)/examples)
	$(BIN)/python -m training.audit $(RUN)/examples
	$(BIN)/python -m training.train $(RUN)/examples $(RUN)
	install -m 644 $(RUN)/adapter.safetensors grading/graders/local/
	$(BIN)/python -m training.calibrate $(RUN)/grades

servers: install
	tests/stack/install.sh

production-servers: install
	tests/stack/install.sh production

install: .venv/.installed

.venv/.runnable: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing TruthLock into .venv. This takes a minute or two."
	@$(INSTALL) --editable .
	@touch $@

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing TruthLock, its extras and its test tools into .venv. This takes a few minutes."
	@$(INSTALL) --editable '.[dev]' --editable sdk
	@touch $@ .venv/.runnable

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else "TruthLock needs Python 3.11 to 3.14. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
