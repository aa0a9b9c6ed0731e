# `make fuzz` gives each reader to libFuzzer for FUZZ_SECONDS, under ASan and UBSan; `make fuzz-json` gives
# it one. What it learns, and any input that fails, is kept in build/fuzz. To try such an input again:
# build/fuzz/tests/fuzz/libfuzzer_NAME FILE. `make test` runs the same targets on seeded mutations.

FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
MUTATIONS ?= 3000

FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_GOALS := $(FUZZ_NAMES:%=fuzz-%)
FUZZ_PARTS = $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/target.o $(BUILD)/libshapecheck.a
MUTATORS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/mutate_%)

.PHONY: fuzz $(FUZZ_GOALS) fuzz-programs mutations

$(BUILD)/tests/fuzz/libfuzzer_%: $(FUZZ_PARTS)
	@$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

$(BUILD)/tests/fuzz/mutate_%: $(BUILD)/tests/fuzz/mutate.o $(FUZZ_PARTS)
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

fuzz: $(FUZZ_GOALS)

fuzz-programs:
	+@$(call set_up,fuzz,$(FUZZ_NAMES:%=build/fuzz/tests/fuzz/libfuzzer_%) \
		SANITIZE=1 BUILD=build/fuzz CC="$(FUZZ_CC)" CFLAGS="-g -fsanitize=fuzzer-no-link")

$(FUZZ_GOALS): fuzz-%: fuzz-programs
	@mkdir -p build/fuzz/corpus/$*
	build/fuzz/tests/fuzz/libfuzzer_$* -max_total_time=$(FUZZ_SECONDS) -timeout=60 -max_len=16384 \
		-verbosity=0 -print_funcs=0 -print_final_stats=1 -dict=tests/fuzz/words.dict -artifact_prefix=build/fuzz/$*- \
		build/fuzz/corpus/$* tests/fuzz/seeds/$*

mutations: $(MUTATORS)
	@$(foreach name,$(FUZZ_NAMES),$(BUILD)/tests/fuzz/mutate_$(name) $(MUTATIONS) \
		$(sort $(wildcard tests/fuzz/seeds/$(name)/*)) &&) true

test-programs: $(MUTATORS)
check: mutations
