# The ways to run the tests. The Makefile includes it. Any of them takes PYTEST_ARGS=..., and ON=oldest or ON=newest for
# an environment from conda-forge, which needs micromamba. One build of the core serves every Python.
.PHONY: test test-oldest test-newest soak sanitize coverage glslang

TESTER = $(if $(ON),$(VARIABLES_$(ON)) build/$(ON)/bin/python,$(PYTHON))
TESTER_READY = $(call ENVIRONMENT,test) $(if $(ON),build/$(ON)/installed)
PYTEST = $(TESTER) -m pytest -n auto --maxprocesses 4
FROM_SOURCE = PYTHONPATH=$(abspath python)

test: $(TESTER_READY)
	$(BUILD_CORE)
	$(FROM_SOURCE) $(PYTEST) $(PYTEST_ARGS)

test-oldest test-newest:
	@$(MAKE) --no-print-directory test ON=$(@:test-%=%)

soak: $(TESTER_READY)
	$(BUILD_CORE)
	$(FROM_SOURCE) $(PYTEST) tests/robustness --soak -rP $(PYTEST_ARGS)

# The tests on a copy of the package that is built with AddressSanitizer and UBSan. Python and the driver keep memory
# until exit, so leaks are left to tests/robustness. The run also counts lines, and has Mesa write out every program.
SANITIZED := $(abspath build/sanitized)
sanitize: $(TESTER_READY)
	@rm -rf $(SANITIZED)/gbuffer $(SANITIZED)/programs && mkdir -p $(SANITIZED)/programs
	@find $(SANITIZED) -name '*.gcda' -delete
	@cp -r python/gbuffer $(SANITIZED) && rm -f $(SANITIZED)/gbuffer/*.so
	$(BUILD_CORE) OBJECTS_DIR=$(SANITIZED)/objects CORE=$(SANITIZED)/gbuffer/_core.abi3.so \
		CFLAGS='-O1 --coverage -fsanitize=address,undefined -fno-sanitize-recover=all'
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 MESA_SHADER_CAPTURE_PATH=$(SANITIZED)/programs \
		PYTHONPATH=$(SANITIZED) $(PYTEST) --capture=sys $(PYTEST_ARGS)

# Threads count without locks, so a count may be off, but a line that ran is never missed.
coverage: sanitize
	$(PYTHON) -m gcovr $(SANITIZED)/objects --filter csrc/ --gcov-ignore-parse-errors=all --merge-mode-functions=merge-use-line-min \
		--txt $(SANITIZED)/coverage.txt --print-summary --fail-under-line 90

glslang: sanitize
	tools/install-system-packages glslang-tools
	$(PYTHON) tools/check_glsl.py $(SANITIZED)/programs

# The oldest Python and NumPy that we declare; and the newest of each, with the newest Mesa.
FROM_CONDA_oldest := python=3.10
FROM_CONDA_newest := python libstdcxx
NUMPY_oldest := numpy==1.26.*
NUMPY_newest := numpy
CONDA_CREATE = micromamba create --quiet --yes --override-channels --channel conda-forge --prefix

build/%/installed: pyproject.toml
	@rm -rf $(@D)
	$(CONDA_CREATE) $(abspath $(@D)) $(FROM_CONDA_$*) 'pip>=26.2'
	@echo '$(NUMPY_$*)' >$(@D)/constraints.txt
	$(@D)/bin/python -m pip install --quiet --no-compile --constraint $(@D)/constraints.txt --only-deps '.[test]'
	@touch $@

# Apart from Python's environment, whose libEGL would otherwise take the place of the system's. Two versions of Mesa
# cannot share a shader cache.
MESA := $(abspath build/mesa)
VARIABLES_newest := __EGL_VENDOR_LIBRARY_FILENAMES=$(MESA)/vendor.json MESA_SHADER_CACHE_DIR=$(MESA)/cache
build/newest/installed: $(MESA)/vendor.json
$(MESA)/vendor.json:
	$(CONDA_CREATE) $(MESA) mesa-llvmpipe
	sed 's|libEGL_mesa|$(MESA)/lib/&|' $(MESA)/share/glvnd/egl_vendor.d/50_mesa.json >$@
