# `make demo` and `make test` install what they need. Pass PYTHON=... to use an environment of your own instead.
PYTHON ?= .venv/bin/python
ENVIRONMENT = $(if $(filter .venv/%,$(PYTHON)),.venv/$(1).installed)

.PHONY: demo test core lint format peers benchmark system clean
.NOTPARALLEL: demo test lint

demo: $(call ENVIRONMENT,demo)
	@$(MAKE) --no-print-directory -j$(shell nproc) core
	$(PYTHON) -m gbuffer demo $(if $(value MODEL),"$$MODEL") --out demo

test: $(call ENVIRONMENT,test)
	@$(MAKE) --no-print-directory -j$(shell nproc) core
	$(PYTHON) -m pytest -n auto --maxprocesses 4 $(PYTEST_ARGS)

include tools/core.mk
core: $(CORE)

lint: $(call ENVIRONMENT,test)
	@$(MAKE) --no-print-directory -j$(shell nproc) core
	tools/install-system-packages clang-format clang-tidy
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)
	@printf '%s\n' $(C_SOURCES) | xargs -P$(shell nproc) -I{} clang-tidy --quiet {} -- $(CORE_FLAGS)

format:
	$(PYTHON) -m ruff check --fix-only
	$(PYTHON) -m ruff format
	clang-format -i $(C_SOURCES) $(C_HEADERS)

peers: $(call ENVIRONMENT,peers)
	tools/install-system-packages libgl1 libusb-1.0-0 mesa-vulkan-drivers
	$(PYTHON) -m pip install --quiet --no-deps pyrender

benchmark: peers
	@$(MAKE) --no-print-directory -j$(shell nproc) core
	$(PYTHON) -m benchmarks

clean:
	rm -rf build dist demo .venv $(CORE)

system:
	@tools/install-system-packages build-essential libcglm-dev libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri python3-dev python3-venv

.venv/bin/python: | system
	python3 -m venv .venv

EXTRAS_test := [test,lint]
EXTRAS_peers := [peers]
.venv/%.installed: pyproject.toml | system .venv/bin/python
	.venv/bin/python -m pip install --quiet glad2 --editable '.$(EXTRAS_$*)'
	@touch $@
