# Builds and installs Baton. Everything made goes under $(BUILD), the programs in $(BUILD)/bin.
#
#   make          the tools
#   make demo     a small program through each stage
#   make bench    each tool beside its peers; BENCH='as ld' picks some
#   make test     the unit and program tests; TESTS=tests/as picks some
#   make parity   the binary utilities against GNU's, on the system's own files
#   make differential  generated programs against gcc's builds; make shrink cuts one down
#   make sanitize the tests under ASan and UBSan, and the threaded paths under TSan
#   make fuzz     each parser under libFuzzer; FUZZ='as cpp' picks some
#   make lint     formatting, clang-tidy, shellcheck, and the compiler's warnings as errors
#   make format   lays the sources out as lint wants them
#   make install  under PREFIX and DESTDIR; also uninstall, dist (a tarball) and deb
#
# The targets from demo to format are in tests/checks.mk. All of those but format first install the
# Debian packages that they lack.

SHELL := bash
BUILD ?= build
CFLAGS ?= -O2 -g -flto=auto

BIN := $(BUILD)/bin
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers -Wshadow -Wstrict-prototypes -Wmissing-prototypes
SOURCE_FLAGS := -std=gnu17 -D_GNU_SOURCE -I. -I$(BUILD)/generated
# Static, position-dependent programs start fastest: there is nothing to load or relocate, and fewer
# segments save a little more. RELRO makes glibc's tables of function pointers read-only, and `now`
# adds those that it picks for the processor. musl has no such tables.
CODE_FLAGS := -fno-pie -ffunction-sections -fdata-sections
LINK_FLAGS ?= -static -Wl,--gc-sections,-z,relro,-z,now,-z,noseparate-code
LIBRARIES := -liberty -lxxhash -lzstd -ldeflate -lz -lm

MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.PHONY: all clean
all:

space := $(subst ,, )
folders_below = $(foreach folder,$1,$(folder) $(call folders_below,$(wildcard $(folder)*/)))
files_in = $(sort $(wildcard $(addsuffix $2,$(call folders_below,$(wildcard $(1:=/))))))
objects_in = $(patsubst %.c,$(BUILD)/objects/%.o,$(filter-out $(GENERATOR_SOURCES),$(call files_in,$1,*.c)))
stamp = mkdir -p $(@D) && touch $@

# ---- What must be installed ----

# A header of each library, and the Debian package that brings it.
LIBRARY_PACKAGES := stdio.h=libc6-dev sanitizer/asan_interface.h=libgcc-12-dev xxhash.h=libxxhash-dev \
	zlib.h=zlib1g-dev libdeflate.h=libdeflate-dev zstd.h=libzstd-dev \
	libiberty/demangle.h=libiberty-dev x86_64-linux-musl/ar.h=musl-dev
BUILD_PACKAGES := gcc binutils $(foreach pair,$(LIBRARY_PACKAGES),$(lastword $(subst =, ,$(pair))))

$(BUILD)/libraries-found:
	@command -v $(firstword $(CC)) >/dev/null || \
		{ echo "No $(CC): install the packages $(BUILD_PACKAGES)."; exit 1; }
	@for pair in $(LIBRARY_PACKAGES); do \
		echo "#include <$${pair%=*}>" | $(CC) $(CPPFLAGS) -E - >/dev/null 2>&1 || \
			{ echo "No <$${pair%=*}>: install the package $${pair#*=}."; missing=yes; }; \
	done; [ -z "$$missing" ] && $(stamp)

# ---- The tools ----

# Each tool is made of every source in the folder of its name; cc, of those in driver/.
folder_of = $(patsubst cc,driver,$1)
TOOLS := $(patsubst %/main.c,%,$(wildcard $(addsuffix /main.c,cpp cc1 as ld nm objdump size ar)))
MUSL_TOOLS ?= cc cpp as size ar
SHARED_FOLDERS := common libelf-lite
FOLDERS := driver $(TOOLS) $(SHARED_FOLDERS)
SOURCES := $(call files_in,$(FOLDERS),*.c)
GENERATORS := $(call files_in,$(FOLDERS),generate_*.c)
parts_of_generator = $(wildcard $(dir $1)generator/*.c)
GENERATOR_SOURCES := $(GENERATORS) $(foreach file,$(GENERATORS),$(call parts_of_generator,$(file)))
PROGRAMS := $(addprefix $(BIN)/,cc $(TOOLS))

all: $$(PROGRAMS)

clean:
	rm -rf $(BUILD)

link = mkdir -p $(@D) && $(CC) $(CFLAGS) -no-pie -pthread $(LDFLAGS) $^ -o $@

$(addprefix $(BIN)/,$(filter-out $(MUSL_TOOLS),cc $(TOOLS))): $(BIN)/%: \
		$$(call objects_in,$$(call folder_of,$$*)) $(BUILD)/libshared.a
	@echo "  link     $@"; $(link) $(LINK_FLAGS) $(LIBRARIES)

# Two tools answer to a second name.
all: $(BIN)/c++filt $(BIN)/ranlib
$(BIN)/c++filt: | $(BIN)/nm
	@ln -sf nm $@
$(BIN)/ranlib: | $(BIN)/ar
	@ln -sf ar $@

# For "gcc -B build/for-gcc/". Given $(BIN), gcc would also run our cc1, which does not preprocess.
FOR_GCC := $(addprefix $(BUILD)/for-gcc/,$(filter as ld,$(TOOLS)))
all: $(FOR_GCC)

$(FOR_GCC): $(BUILD)/for-gcc/%: | $(BIN)/%
	@mkdir -p $(@D) && ln -sf ../bin/$* $@

SHARED_OBJECTS := $(filter-out $(call objects_in,common/musl),$(call objects_in,$(SHARED_FOLDERS)))

$(BUILD)/libshared.a: $(SHARED_OBJECTS)
	@rm -f $@ && $(AR) rcs $@ $^

compile = $(info $(space) compile  $<$1)$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CODE_FLAGS) $(CPPFLAGS) \
	$(CFLAGS) -MMD -MP -c $< -o $@

# Starting bash would take as long as Baton takes to compile a file. With the usual shell, make runs a
# plain command by itself.
$(BUILD)/%.o: private SHELL := /bin/sh

$(BUILD)/objects/%.o: %.c | $(BUILD)/libraries-found $$(@D)/
	@$(call compile)

$(BUILD)/%/: private SHELL := /bin/sh
$(BUILD)/%/:
	@mkdir -p $@

-include $(call files_in,$(BUILD)/objects $(BUILD)/musl,*.d)

# ---- The tools that stand on musl ----

# glibc takes longer to start than any of these takes to do its own work. They and the shared code are
# compiled for musl instead. Other libraries' headers are still found in /usr/include.
MUSL := /usr/lib/x86_64-linux-musl
MUSL_FLAGS := -nostdinc -isystem /usr/include/x86_64-linux-musl \
	-isystem $(shell $(CC) -print-file-name=include 2>/dev/null) -idirafter /usr/include \
	-include common/musl/missing.h
for_musl = $(patsubst $(BUILD)/objects/%,$(BUILD)/musl/%,$1)

$(addprefix $(BIN)/,$(MUSL_TOOLS)): $(BIN)/%: \
		$$(call for_musl,$$(call objects_in,$$(call folder_of,$$*) common/musl)) $(BUILD)/musl/libshared.a
	@echo "  link     $@"; $(link) $(LINK_FLAGS) -nostdlib -L$(MUSL) $(MUSL)/crt1.o $(LIBRARIES) -lgcc -lc

$(BUILD)/musl/libshared.a: $(call for_musl,$(SHARED_OBJECTS))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/musl/%.o: %.c | $(BUILD)/libraries-found $$(@D)/
	@$(call compile, for musl) $(MUSL_FLAGS)

# ---- Generated tables ----

# FOLDER/generate_NAME.c is a program run at build time on the *.table files beside it. What it
# prints is NAME.inc, which FOLDER/NAME.c includes. A large one has more sources in FOLDER/generator/.
generated_by = $(patsubst generate_%.c,$(BUILD)/generated/%.inc,$(notdir $1))
BASE_OBJECTS := $(call objects_in,common/base)

define generator_rules
$(BUILD)/generators/$(1:.c=): $(BASE_OBJECTS) \
		$(patsubst %.c,$(BUILD)/objects/%.o,$1 $(call parts_of_generator,$1))
	@$$(link)
$(call generated_by,$1): $(BUILD)/generators/$(1:.c=) $(sort $(wildcard $(dir $1)*.table))
	@echo "  generate $$@"; mkdir -p $$(@D) && $$^ >$$@
$(addsuffix /$(subst generate_,,$(1:.c=.o)),$(BUILD)/objects $(BUILD)/musl): $(call generated_by,$1)
endef
$(foreach generator,$(GENERATORS),$(eval $(call generator_rules,$(generator))))

# ---- Installing ----

# The programs keep their plain names in a folder of their own, so that they never shadow the
# system's, and their manual pages get the longer names too. Every link is relative, so the whole can
# be moved.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define BATON_VERSION "\(.*\)"/\1/p' common/base/core.h)
NAMES := cc $(TOOLS) c++filt ranlib
root = $(DESTDIR)$(PREFIX)
.PHONY: install uninstall dist deb

install: all
	install -d "$(root)"/{bin,libexec/baton/for-gcc,share/{doc/baton,man/man1,bash-completion/completions}}
	install $(PROGRAMS) "$(root)/libexec/baton"
	cp -Pf $(BIN)/c++filt $(BIN)/ranlib "$(root)/libexec/baton"
	ln -sf ../as ../ld "$(root)/libexec/baton/for-gcc"
	install -m 644 LICENSE CHANGELOG.md docs/*.md "$(root)/share/doc/baton"
	set -e; for name in $(NAMES); do \
		ln -sf ../libexec/baton/$$name "$(root)/bin/baton-$$name"; \
		sed -e "s/^$$name /baton-&/; s/^\.B $$name$$/.B baton-$$name/; s/^\.BR \(.* (1)\)/.BR baton-\1/" \
			docs/man/$$name.1 | install -m 644 /dev/stdin "$(root)/share/man/man1/baton-$$name.1"; \
		install -m 644 driver/completion.bash "$(root)/share/bash-completion/completions/baton-$$name"; \
	done

uninstall:
	rm -rf "$(root)/libexec/baton" "$(root)/share/doc/baton"
	for name in $(NAMES); do \
		rm -f "$(root)"/{bin/baton-$$name,share/man/man1/baton-$$name.1,share/bash-completion/completions/baton-$$name}; \
	done

dist:
	mkdir -p $(BUILD)
	git archive --prefix=baton-$(VERSION)/ -o $(BUILD)/baton-$(VERSION).tar.gz HEAD

# dpkg wants a name and an address. No mail reaches ".example": whoever publishes a package gives theirs.
MAINTAINER ?= The Baton maintainers <maintainers@baton.example>
# Built-Using names the sources of the libraries that are linked in, as their licences ask.
LINKED_PACKAGES = $(filter-out gcc binutils,$(BUILD_PACKAGES))

define PACKAGE_CONTROL
Package: baton
Version: $(VERSION)
Architecture: amd64
Maintainer: $(MAINTAINER)
Depends: libc6-dev, libgcc-12-dev
Built-Using: $(shell dpkg-query -W -f '$${source:Package} (= $${source:Version})\n' $(LINKED_PACKAGES) | paste -sd,)
Section: devel
Priority: optional
Description: fast C toolchain for x86-64 Linux
 A C compiler, assembler, linker and binary utilities that take the command
 lines of GCC and binutils. Their names start with "baton-".
endef

deb: export CONTROL = $(PACKAGE_CONTROL)
deb: all
	rm -rf $(BUILD)/package
	$(MAKE) --assume-old=all install DESTDIR=$(BUILD)/package PREFIX=/usr
	cd $(BUILD)/package/usr && strip -R .comment $(addprefix libexec/baton/,cc $(TOOLS))
	cd $(BUILD)/package/usr/share/doc/baton && mv LICENSE copyright && mv CHANGELOG.md changelog && \
		printf '\nThe GNU licences are in /usr/share/common-licenses/: LGPL-2.1, LGPL-2, GPL-2 and GPL-3.\n' >>copyright
	gzip -9n $(BUILD)/package/usr/share/{man/man1/*,doc/baton/changelog}
	install -D -m 644 <(echo 'baton: statically-linked-binary') $(BUILD)/package/usr/share/lintian/overrides/baton
	install -D -m 644 <(echo "$$CONTROL") $(BUILD)/package/DEBIAN/control
	dpkg-deb --root-owner-group -Zgzip --build $(BUILD)/package $(BUILD)/baton_$(VERSION)_amd64.deb

include tests/checks.mk
