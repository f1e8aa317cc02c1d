# The part of the Makefile that tests, measures and lints Baton. docs/testing.md describes the targets.

TEST_PACKAGES = $(BUILD_PACKAGES) $(file <tests/packages.txt)
BENCH_PACKAGES = $(TEST_PACKAGES) $(file <tests/bench/packages.txt)
SANITIZE_PACKAGES = $(TEST_PACKAGES) libclang-rt-14-dev
LINT_PACKAGES := $(BUILD_PACKAGES) libcmocka-dev clang-format clang-tidy shellcheck

# $(call prepare,PACKAGES,TARGETS): the targets are made by a second make, once the packages are in.
prepare = tests/install-packages.sh $(strip $1) && $(MAKE) $2

# ---- Tests ----

# tests/unit/NAME_test.c tests shared code; tests/unit/TOOL/NAME_test.c also gets that tool's.
UNIT_SOURCES := $(call files_in,tests/unit,*_test.c)
UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/%,$(UNIT_SOURCES))
tested_objects = $(filter-out %/main.o,$(call objects_in,$(filter $(FOLDERS),$(subst /, ,$(dir $1)))))

$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/objects/tests/unit/%.o $$(call tested_objects,$$*) \
		$(BUILD)/libshared.a
	@echo "  link     $@"; $(link) -lcmocka $(LIBRARIES)

TESTS ?= $(UNIT_TESTS) tests
.PHONY: test test-programs

test-programs: all $(UNIT_TESTS)

test:
	+@$(call prepare,$(TEST_PACKAGES),test-programs)
	@BIN=$(abspath $(BIN)) tests/run $(TESTS)

# ---- The demonstration, the benchmark and the long comparisons ----

.PHONY: demo bench parity differential shrink

demo:
	+@$(call prepare,$(BUILD_PACKAGES),all)
	@BIN=$(abspath $(BIN)) tests/demo.sh $(BUILD)/demo

$(BUILD)/measure: $(BUILD)/objects/tests/bench/measure.o $(BASE_OBJECTS)
	@$(link) $(LINK_FLAGS)

bench:
	+@$(call prepare,$(BENCH_PACKAGES),all $(BUILD)/measure)
	@BUILD=$(abspath $(BUILD)) tests/bench/run.sh $(BENCH)

# nm, size, objdump and ar against binutils', on every ELF file and archive of the system.
parity:
	+@$(call prepare,$(TEST_PACKAGES),all)
	@BIN=$(abspath $(BIN)) tests/parity.sh

# Generated programs, built by Baton at each level and by gcc. FROM is csmith, own or both.
FROM ?= csmith own
SEEDS ?= 1 200
LEVELS ?= -O0 -O1 -O2 -O3 -Os

differential:
	+@$(call prepare,$(TEST_PACKAGES),all)
	@status=0; for from in $(FROM); do \
		echo "$$from:"; BIN=$(abspath $(BIN)) tests/fuzz/compare.sh $$from $(SEEDS) $(LEVELS) || status=1; \
	done; exit $$status

shrink:
	$(if $(and $(LEVEL),$(or $(FILE),$(SEED)),$(if $(FILE),file,$(filter 1,$(words $(FROM))))),,$(error \
		Usage: make shrink FROM=csmith|own SEED=17 LEVEL=-O2, or make shrink FILE=program.c LEVEL=-O2))
	+@$(call prepare,$(TEST_PACKAGES) cvise,all)
	@BIN=$(abspath $(BIN)) tests/fuzz/shrink.sh $(if $(FILE),file "$(FILE)",$(FROM) $(SEED)) $(BUILD)/shrunk.c $(LEVEL)

# ---- Sanitizers and fuzzers ----

# One build serves both, so it also counts the edges that libFuzzer steers by. Clang 14 needs telling
# what GCC would define.
SANITIZE_CFLAGS ?= -O1 -g
SANITIZED := $(BUILD)/sanitize
ADDRESS_FLAGS := -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-coverage=trace-cmp
sanitized_with = BUILD=$1 CC=clang LINK_FLAGS= MUSL_TOOLS= CFLAGS='$(SANITIZE_CFLAGS) $2' WARNINGS= CPPFLAGS='-fgnuc-version=6 $3'
ADDRESS_BUILD := $(call sanitized_with,$(SANITIZED),$(ADDRESS_FLAGS),-D__SANITIZE_ADDRESS__)
THREAD_BUILD := $(call sanitized_with,$(SANITIZED)/threads,-fsanitize=thread -O0)
FUZZ_SECONDS ?= 60
.PHONY: sanitize sanitize-memory sanitize-threads fuzz fuzzers

sanitize: sanitize-memory
	@$(MAKE) sanitize-threads

sanitize-memory:
	+@tests/install-packages.sh $(strip $(SANITIZE_PACKAGES))
	+@tests/sanitize.sh $(MAKE) $(ADDRESS_BUILD) test

sanitize-threads:
	+@$(call prepare,$(SANITIZE_PACKAGES),$(THREAD_BUILD) all)
	@BIN=$(abspath $(SANITIZED))/threads/bin tests/sanitize.sh tests/threads.sh

fuzz:
	+@$(call prepare,$(SANITIZE_PACKAGES),$(ADDRESS_BUILD) all fuzzers) && $(MAKE) all
	@BIN=$(abspath $(BIN)) tests/fuzz/parsers.sh $(SANITIZED) $(FUZZ_SECONDS) $(FUZZ)

FUZZERS := $(addprefix $(BUILD)/fuzzers/,cpp cc1 as ld nm objdump)
fuzzers: $(FUZZERS)

$(FUZZERS): $(BUILD)/fuzzers/%: $(BUILD)/objects/tests/fuzz/target.o $$(call objects_in,$$*) \
		$(BUILD)/libshared.a
	@echo "  link     $@"; $(link) $(LIBRARIES) \
		-Wl,-T,tests/fuzz/state.ld,--wrap=main,--wrap=_exit,--wrap=internal_error \
		-Wl,--wrap=mmap,--wrap=mremap,--wrap=munmap \
		$$($(CC) -print-file-name=libclang_rt.fuzzer_no_main-x86_64.a) -lstdc++

# ---- Lint ----

# Each check leaves a stamp, so that only changed files are checked again.
LINTED := $(SOURCES) $(UNIT_SOURCES) tests/bench/measure.c tests/fuzz/target.c
FORMATTED := $(LINTED) $(call files_in,$(FOLDERS) tests/unit,*.h) \
	$(call files_in,tests/bench/workloads,*.[ch])
SCRIPTS := .ci/run tests/run driver/completion.bash $(foreach kind,bats bash sh,$(call files_in,tests,*.$(kind)))
.PHONY: lint lint-files format

lint:
	+@$(call prepare,$(LINT_PACKAGES),lint-files)

lint-files: $(FORMATTED:%=$(BUILD)/lint/%.format) $(LINTED:%=$(BUILD)/lint/%.tidy) \
	$(SCRIPTS:%=$(BUILD)/lint/%.shell)

$(BUILD)/lint/%.format: % .clang-format
	@clang-format --dry-run --Werror $< && $(stamp)

# glibc gives clang _Float128 only if it claims to be a GCC between 4.3 and 6.
$(BUILD)/lint/%.c.tidy: %.c $(BUILD)/objects/%.o .clang-tidy
	@gcc $(SOURCE_FLAGS) $(WARNINGS) -Werror -O1 -S $< -o /dev/null
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics -fgnuc-version=6 && $(stamp)

$(BUILD)/lint/%.shell: %
	@shellcheck --external-sources $< && $(stamp)

format:
	@clang-format -i $(FORMATTED)
