# `make demo` and `make test` install what they need. Pass PYTHON=... to use an environment of your own instead.
PYTHON ?= .venv/bin/python
ENVIRONMENT = $(if $(filter .venv/%,$(PYTHON)),.venv/$(1).installed)

BUILD_CORE = @$(MAKE) --no-print-directory -j$(shell nproc) core

.PHONY: demo core example packages lint format peers benchmark system clean

demo: $(call ENVIRONMENT,demo)
	$(BUILD_CORE)
	$(PYTHON) -m gbuffer demo $(if $(value MODEL),"$$MODEL") --out demo

include tools/tests.mk
include tools/core.mk
C_EXAMPLES := $(wildcard examples/*.c)

core: $(CORE)

example: $(call ENVIRONMENT,test)
	$(BUILD_CORE)
	@$(CC) -std=c11 -Wall -Wextra -Wno-missing-field-initializers -Werror -Icsrc examples/triangle.c \
		$(filter-out $(OBJECTS_DIR)/csrc/bindings/%,$(OBJECTS)) -ldl -lm -lpthread -o build/triangle
	build/triangle

packages: $(call ENVIRONMENT,test)
	tools/check-packages $(PYTHON)

lint: $(call ENVIRONMENT,test)
	$(BUILD_CORE)
	tools/install-system-packages clang-format clang-tidy
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS) $(C_EXAMPLES)
	@printf '%s\n' $(C_SOURCES) $(C_EXAMPLES) | xargs -P$(shell nproc) -I{} clang-tidy --quiet {} -- $(CORE_FLAGS)

format:
	$(PYTHON) -m ruff check --fix-only
	$(PYTHON) -m ruff format
	clang-format -i $(C_SOURCES) $(C_HEADERS) $(C_EXAMPLES)

peers: $(call ENVIRONMENT,peers)
	tools/install-system-packages libgl1 libusb-1.0-0 mesa-vulkan-drivers
	$(PYTHON) -m pip install --quiet --no-deps pyrender

benchmark: peers
	$(BUILD_CORE)
	$(PYTHON) -m benchmarks

clean:
	rm -rf build dist demo .venv $(CORE)

system:
	@tools/install-system-packages build-essential libcglm-dev libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri python3-dev python3-venv

.venv/bin/python: | system
	python3 -m venv .venv

EXTRAS_test := [test,dev]
EXTRAS_peers := [peers]
.venv/%.installed: pyproject.toml | system .venv/bin/python
	.venv/bin/python -m pip install --quiet glad2 --editable '.$(EXTRAS_$*)'
	@touch $@
