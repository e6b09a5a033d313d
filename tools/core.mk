# An incremental build of the extension in place, with warnings as errors. The Makefile includes it.
OBJECTS_DIR ?= build/objects
CORE ?= python/gbuffer/_core.abi3.so
GENERATED := build/generated
C_SOURCES := $(shell find csrc -name '*.c')
C_HEADERS := $(shell find csrc -name '*.h')
OBJECTS := $(patsubst %.c,$(OBJECTS_DIR)/%.o,$(C_SOURCES) $(GENERATED)/shaders.c $(GENERATED)/src/gl.c)

FIND_HEADERS = import numpy, sysconfig; print("-isystem", sysconfig.get_path("include"), "-isystem", numpy.get_include())
# Asked for once, and only when something is compiled.
PYTHON_HEADERS = $(eval PYTHON_HEADERS := $(shell $(PYTHON) -c '$(FIND_HEADERS)'))$(PYTHON_HEADERS)
CORE_FLAGS = $(shell cat tools/cflags.txt) -Icsrc -isystem $(GENERATED)/include $(PYTHON_HEADERS)

$(GENERATED)/shaders.c: tools/generate.py $(shell find shaders)
	$(PYTHON) tools/generate.py $(GENERATED)
	@touch $@

$(GENERATED)/src/gl.c: | $(GENERATED)/shaders.c ;

$(OBJECTS_DIR)/%.o: %.c tools/cflags.txt | $(GENERATED)/shaders.c
	@mkdir -p $(@D)
	@$(CC) $(CORE_FLAGS) -Werror -fPIC -g -MMD -MP $(CFLAGS) -c $< -o $@

# Linked aside and renamed, so that a running Python keeps the old one.
$(CORE): $(OBJECTS)
	@$(CC) -shared $(CFLAGS) $^ -ldl -lm -lpthread -o $@.new && mv $@.new $@

-include $(OBJECTS:.o=.d)
