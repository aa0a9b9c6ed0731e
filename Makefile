# `make` builds build/shapecheck. SANITIZE=1 builds the same under ASan and UBSan, in build/sanitize.

CFLAGS ?= -O2 -g
ifdef SANITIZE
BUILD ?= build/sanitize
SANITIZERS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif
BUILD ?= build

LUA_PACKAGE := $(firstword $(shell for name in lua5.4 lua-5.4 lua54; do \
	pkg-config --exists $$name 2>/dev/null && echo $$name; done) lua)
LIBRARIES = $(LUA_PACKAGE) libcurl libcjson yaml-0.1 libpcre2-8 libutf8proc libcrypto
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -Isrc \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS)
LINK_LIBRARIES = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm

SOURCES := $(sort $(wildcard src/*/*.c))
EMBEDDED := $(sort $(shell find lua $(wildcard src/*/assets) -type f ! -name '.*'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
LIBRARY_OBJECTS := $(filter-out %/cli/main.o,$(OBJECTS))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: all unit clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/shapecheck

$(BUILD)/shapecheck: $(BUILD)/src/cli/main.o $(BUILD)/libshapecheck.a
	$(COMPILE) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

$(BUILD)/libshapecheck.a: $(LIBRARY_OBJECTS) $(BUILD)/inputs
	@rm -f $@
	@$(AR) qcs $@ $(LIBRARY_OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# Changes when a file is added or removed, which no file's time shows.
$(BUILD)/inputs: FORCE
	@mkdir -p $(@D)
	@echo $(SOURCES) $(EMBEDDED) | cmp -s - $@ || echo $(SOURCES) $(EMBEDDED) >$@

$(BUILD)/embedded_files.c: src/base/embed.sh $(EMBEDDED) $(BUILD)/inputs
	@sh src/base/embed.sh $(EMBEDDED) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	@$(COMPILE) -c -o $@ $<

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(BUILD)/libshapecheck.a
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES) $(shell pkg-config --libs cmocka)

unit: $(UNIT_TESTS)
	@for test in $^; do $$test || exit 1; done

clean:
	rm -rf build

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/tests/*/*.d)
