# Everything that is built goes under BUILD. `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
WINDRES ?= windres
# The TrueType file that is built into the player: DejaVu Sans, where Debian, Fedora or Arch puts it.
FONT ?= $(firstword $(wildcard $(patsubst %,/usr/share/fonts/%/DejaVuSans.ttf,dejavu-sans-fonts TTF)) \
	/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/throng

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

# The tests use every core, or JOBS of them, and so does the build that comes before them. A -j of your own wins.
ifneq ($(and $(filter 0,$(MAKELEVEL)),$(filter test test-c test-lua asan tsan,$(MAKECMDGOALS))),)
MAKEFLAGS += -j$(or $(JOBS),$(shell nproc))
endif

# ---- The system that the compiler builds for ----

TRIPLE := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
MACHINE := $(patsubst arm64,aarch64,$(firstword $(subst -, ,$(TRIPLE))))
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))

# The rest of the library sees only C11, so a POSIX call outside base/platform does not compile.
POSIX := -D_POSIX_C_SOURCE=200809L -pthread
# A file named *_posix.c or *_windows.c is compiled only there.
FOREIGN := %_windows.c
PLAYER_LINK_FLAGS := -rdynamic

ifneq ($(findstring mingw,$(TRIPLE))$(findstring windows,$(TRIPLE)),)
SYSTEM := windows
SHARED := dll
EXE := .exe
FOREIGN := %_posix.c
POSIX := -DWIN32_LEAN_AND_MEAN
# Bit-fields pack as they do elsewhere. gcc never aligns the stack for AVX there, so no move may count on that.
UNALIGNED_MOVES := -Wa,-muse-unaligned-vector-move
SYSTEM_FLAGS := -DTHRONG_EXPORTS -mno-ms-bitfields $(if $(IS_CLANG),,$(UNALIGNED_MOVES))
SYSTEM_LINK_FLAGS := $(if $(IS_CLANG),,-static-libgcc $(UNALIGNED_MOVES))
LIBRARY_LINK_FLAGS = -Wl,--out-implib,$(LIBRARY).a
PLAYER_RESOURCES := $(BUILD)/obj/manifest.o
PLAYER_LINK_FLAGS := -mconsole
else ifneq ($(findstring darwin,$(TRIPLE))$(findstring macos,$(TRIPLE)),)
SYSTEM := macos
SHARED := dylib
POSIX += -D_DARWIN_C_SOURCE
LIBRARY_LINK_FLAGS := -Wl,-install_name,@rpath/libthrong.dylib
else
SYSTEM := linux
SHARED := so
SONAME := libthrong.so.1
SYSTEM_LINK_FLAGS := -pthread
# nodelete: a host that unloads the library must not pull the code from under live workers.
LIBRARY_LINK_FLAGS := -Wl,-z,nodelete -Wl,-z,defs -Wl,-soname,$(SONAME)
endif

# ---- Flags ----

# Fused multiply-adds round differently, and would make runs differ between processors.
EXACT_MATHS := -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
COMMON := -Iruntime -Iruntime/include -fPIC -fvisibility=hidden $(EXACT_MATHS) $(WARNINGS) $(SANITIZER) $(CPPFLAGS)
# For the DetourCrowd peer, which the trials and benchmarks compare with. The only other C++ is in scripts/baker.mk.
PEER_FLAGS := -std=c++11 -isystem /usr/include/recastnavigation $(WARNINGS)
C_FLAGS := -std=c11 -Werror=implicit-function-declaration $(SYSTEM_FLAGS) $(COMMON) $(CFLAGS)
LINK_FLAGS := $(SYSTEM_LINK_FLAGS) $(SANITIZER) $(LDFLAGS)

# Inlining across files saves about 8% of a tick. Objects keep their plain code too, so that the suites link quickly.
ifeq ($(SANITIZE)$(IS_CLANG),)
WHOLE_PROGRAM := -flto=auto -ffat-lto-objects
endif

# Optimising instrumented code further costs more than the tests gain by it.
SANITIZED_BUILD := CFLAGS='-O1 -g1' CXXFLAGS='-O1 -g1' WIDE_FLAGS=-Wno-psabi

# The shell asks pkg-config as a recipe runs, since `make setup` may have only just installed it.
package_flags = $$($(PKG_CONFIG) --cflags $(1) | sed -E -e 's/(^| )-I/\1-isystem /g' -e 's/-Dmain=SDL_main//g')
package_libs = $$($(PKG_CONFIG) --libs $(1))
PLAYER_PACKAGES := SDL2_image SDL2_ttf sdl2 luajit

BACK_ENDS := scalar $(if $(filter x86_64,$(MACHINE)),sse2 avx2 avx512) $(if $(filter aarch64,$(MACHINE)),neon)
WIDE_FLAGS := -O3 -Wno-psabi
WIDE_scalar := -DWIDE_SCALAR
WIDE_sse2 := -DWIDE_SSE2
WIDE_avx2 := -DWIDE_AVX2 -mavx2 -mbmi
WIDE_avx512 := -DWIDE_AVX512 -mavx512f -mavx512vl -mavx512dq -mavx512bw -mavx512cd -mbmi
WIDE_neon := -DWIDE_NEON

# ---- Files ----

LAYERS := base level nav crowd motion behavior world
LIB_SOURCES := $(filter-out $(FOREIGN),$(wildcard $(LAYERS:%=runtime/%/*/*.c)))
WIDE_SOURCES := $(filter %_wide.c,$(LIB_SOURCES))
PLAYER_SOURCES := $(filter-out $(FOREIGN),$(wildcard runtime/player/*.c))
TEST_SOURCES := $(filter-out $(if $(filter-out linux,$(SYSTEM)),%_linux_test.c),$(wildcard tests/c/*/*_test.c))
SUPPORT_SOURCES := $(wildcard tests/c/support/*.c)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
LIB_OBJECTS := $(call objects,$(filter-out $(WIDE_SOURCES),$(LIB_SOURCES))) \
	$(foreach end,$(BACK_ENDS),$(WIDE_SOURCES:%.c=$(BUILD)/obj/%.$(end).o))
PLAYER_OBJECTS := $(call objects,$(PLAYER_SOURCES)) $(BUILD)/obj/font.o $(PLAYER_RESOURCES)
SUPPORT_OBJECTS := $(call objects,$(SUPPORT_SOURCES))
LIB_LIBS := -lm

LIBRARY := $(BUILD)/libthrong.$(SHARED)
PLAYER := $(if $(PLAYER_SOURCES),$(BUILD)/throng$(EXE))
PEERS := $(if $(filter linux,$(SYSTEM)),$(BUILD)/peers/libdetour.so $(BUILD)/peers/libprobe.so)

# ONLY=doors picks the suites, specs and benchmarks whose file names contain "doors".
picked = $(if $(ONLY),$(foreach file,$(1),$(if $(findstring $(ONLY),$(notdir $(file))),$(file))),$(1))
TEST_FILES := $(call picked,$(TEST_SOURCES) $(sort $(shell find tests -name '*_spec.lua' -not -path 'tests/packages/*' \
	-not -path 'tests/release/*')))

# tests/windows has specs for Windows alone, and a list of those that cannot run there.
ifeq ($(SYSTEM),windows)
TEST_FILES := $(filter-out $(shell awk '$$1 ~ /_spec.lua$$/ && $$2 !~ /^"/ { print "%/" $$1 }' tests/windows/excluded.txt),$(TEST_FILES))
else
TEST_FILES := $(filter-out tests/windows/%,$(TEST_FILES))
endif

# These read sources or symbols, or run Lua alone, so a sanitizer has nothing to watch in them.
UNSANITIZED := binding_layers follower generated judge layers library references runner
# ThreadSanitizer gets the specs' tests that are tagged #threads, and the suites that speak of threads or pools,
# except the allocator's, whose long tours run on one thread.
TAG := \#threads
THREADED = $(shell grep -l '$(TAG)' $(filter %.lua,$(TEST_FILES)); \
	grep -lP 'threads\b(?! = 1[,;}])|\bpool_' $(filter-out %/allocator_test.c,$(filter %.c,$(TEST_FILES))))
ifeq ($(ONLY),)
ifeq ($(SANITIZE),thread)
TEST_FILES := $(filter $(THREADED),$(TEST_FILES))
export BUSTED_TAGS := threads
else ifdef SANITIZE
TEST_FILES := $(filter-out $(foreach name,$(UNSANITIZED),%/$(name)_spec.lua),$(TEST_FILES))
endif
endif

C_TESTS := $(patsubst tests/c/%.c,$(BUILD)/tests/%$(EXE),$(filter %.c,$(TEST_FILES)))
LUA_SPECS := $(filter %.lua,$(TEST_FILES))

# The longest start first, so that no core waits for one at the end.
LONGEST := $(addsuffix _spec.lua,inspector golden player stress tools determinism snapshot_runs cache trials) \
	allocator_test$(EXE)
longest_first = $(foreach name,$(LONGEST),$(filter %/$(name),$(1))) $(filter-out $(addprefix %/,$(LONGEST)),$(1))
RUN_TESTS := tests/run.sh
BENCHMARKS := $(call picked,$(wildcard tests/bench/*.lua))

# Under MSYS2, the programs that are tested know no path such as /c/games.
ROOT := $(if $(MSYSTEM),$(shell cygpath -m '$(CURDIR)'),$(CURDIR))
export THRONG_HOME := $(ROOT)
export THRONG_BUILD := $(if $(MSYSTEM),$(shell cygpath -m '$(abspath $(BUILD))'),$(abspath $(BUILD)))
export THRONG_PLAYER := $(THRONG_BUILD)/throng
export THRONG_TOOLS := $(abspath $(TOOLS))
export LUA_PATH := $(ROOT)/bindings/?.lua;$(ROOT)/bindings/?/init.lua;$(ROOT)/scripts/?.lua;$(ROOT)/scripts/?/init.lua;$(ROOT)/?.lua;$(ROOT)/?/init.lua;;
export LUA_CPATH := $(THRONG_BUILD)/?.$(SHARED);;

ifdef SANITIZE
export THRONG_SANITIZE := $(SANITIZE)
export PATH := $(THRONG_BUILD)/bin:$(PATH)
SANITIZED_LUAJIT := $(BUILD)/bin/luajit
endif

# ---- Targets ----

.PHONY: all lib setup run test test-c test-lua test-portable trials bench lint format asan tsan clean help always

all: $(LIBRARY) $(PLAYER) ## Build the library and the player

lib: $(LIBRARY) ## Build the library alone

setup: ## Install the Debian or Ubuntu packages that are missing
	@scripts/setup.sh

run: all ## Open the harbour market
	cd $(BUILD) && ./throng run $(CURDIR)/content/harbor.lua $(ARGS)

test: all $(C_TESTS) $(PEERS) $(SANITIZED_LUAJIT) ## Run every test; ONLY=name picks files
	@$(RUN_TESTS) $(call longest_first,$(C_TESTS) $(LUA_SPECS))

test-c: $(C_TESTS) ## Run the Check suites
	@$(RUN_TESTS) $(C_TESTS)

test-lua: all $(PEERS) $(SANITIZED_LUAJIT) ## Run the Lua specs; ARGS go to busted
	@$(RUN_TESTS) $(call longest_first,$(LUA_SPECS))

# The other specs start programs that only Linux has, or call its C library.
PORTABLE_SPECS = $(filter %/files_spec.lua,$(LUA_SPECS)) $(shell grep -LE 'shell|driver|popen|execute|ffi\.C\.' \
	$(filter tests/lua/% tests/golden/% tests/snapshots/kept_%,$(LUA_SPECS)) </dev/null | grep _spec)

test-portable: all $(C_TESTS) ## Run the tests that need no tool of Linux's, and the player; for macOS and MSYS2
	@$(RUN_TESTS) $(call longest_first,$(C_TESTS) $(PORTABLE_SPECS))
	$(PLAYER) run content/harbor.lua --headless --screenshot $(BUILD)/harbor.png

trials: $(LIBRARY) $(PEERS) ## Play the believability trials; ARGS="door --seeds 4,5"
	@luajit tests/trials/run.lua $(ARGS)

bench: $(LIBRARY) $(PEERS) ## Run the benchmarks; ONLY=name picks files
	@short=; for file in $(BENCHMARKS); do echo "== $$file"; luajit $$file $(ARGS) || short="$$short $$file"; done; \
		[ -z "$$short" ] || { echo "Short of their limits:$$short"; false; }

lint: lint-format lint-lua lint-types lint-c lint-workflows ## Run the linters and the type checker; FILES=... picks files or folders

format: linters ## Format C and Lua in place; FILES=... picks files or folders
	$(if $(C_FILES),clang-format -i $(C_FILES))
	$(if $(LUA_FILES),$(TOOLS)/bin/stylua $(LUA_FILES))

asan: ## Run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
	@$(MAKE) test BUILD=$(BUILD)/asan SANITIZE=address,undefined,float-cast-overflow $(SANITIZED_BUILD)

tsan: ## Run the tests that use threads under ThreadSanitizer
	@$(MAKE) test BUILD=$(BUILD)/tsan SANITIZE=thread $(SANITIZED_BUILD)

clean: ## Remove what was built
	rm -rf $(BUILD)

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16

# ---- Rules ----

# Named beside other targets, `clean` and `setup` come first, even under -j.
FIRST := $(filter clean setup,$(MAKECMDGOALS))
asan tsan: | $(FIRST)

# Rewritten only when their text changes, so that new flags recompile and a deleted file relinks.
remember = @mkdir -p $(@D) && { echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@; }
$(BUILD)/flags: always | $(FIRST)
	$(call remember,$(CC) $(C_FLAGS) $(WIDE_FLAGS) $(LINK_FLAGS) $(WHOLE_PROGRAM))
$(BUILD)/sources: always | $(FIRST)
	$(call remember,$(LIB_SOURCES) $(PLAYER_SOURCES) $(SUPPORT_SOURCES))
$(BUILD)/font: always | $(FIRST)
	$(call remember,$(CC) $(FONT))

# V=1 shows whole commands, and -s nothing.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
step = @mkdir -p $(@D) && $(if $(V),set -x,$(if $(SILENT),:,echo) '  $(1) $(@:$(BUILD)/%=%)') &&

$(LIB_OBJECTS): OWN_FLAGS = $(WHOLE_PROGRAM)
$(call objects,$(wildcard runtime/base/platform/*.c)): OWN_FLAGS += $(POSIX)
$(BUILD)/obj/runtime/player/%.o: OWN_FLAGS = $(POSIX) $(call package_flags,$(PLAYER_PACKAGES))
$(BUILD)/obj/tests/c/%.o: OWN_FLAGS = $(POSIX) -Itests/c $(call package_flags,check)

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call step,compile) $(CC) $(C_FLAGS) $(OWN_FLAGS) -MMD -MP -c $< -o $@

define WIDE_RULE
$(BUILD)/obj/%.$(1).o: %.c $(BUILD)/flags
	$$(call step,compile) $$(CC) $$(C_FLAGS) $$(OWN_FLAGS) $$(WIDE_FLAGS) $$(WIDE_$(1)) -MMD -MP -c $$< -o $$@
endef
$(foreach end,$(BACK_ENDS),$(eval $(call WIDE_RULE,$(end))))

$(LIBRARY): $(LIB_OBJECTS) $(BUILD)/sources Makefile
	$(call step,link) $(CC) -shared $(LIBRARY_LINK_FLAGS) $(LINK_FLAGS) $(WHOLE_PROGRAM) $(EXACT_MATHS) -Wno-psabi \
		$(LIB_OBJECTS) $(LIB_LIBS) -o $@
	$(if $(SONAME),@ln -sf $(@F) $(@D)/$(SONAME))

$(BUILD)/throng$(EXE): $(PLAYER_OBJECTS) $(BUILD)/sources
	$(call step,link) $(CC) $(LINK_FLAGS) $(PLAYER_OBJECTS) $(call package_libs,$(PLAYER_PACKAGES)) $(PLAYER_LINK_FLAGS) -lm -o $@

$(BUILD)/obj/font.o: runtime/player/font.h $(wildcard $(FONT)) $(BUILD)/font
	@[ -f '$(FONT)' ] || { echo 'The player needs DejaVu Sans, or another TrueType file as FONT=path.' >&2; false; }
	$(call step,embed) { echo 'const unsigned char FONT_BYTES[] = {' && od -An -v -tu1 '$(FONT)' | sed -E 's/[0-9]+/&,/g' && \
		echo '}; const int FONT_SIZE = sizeof FONT_BYTES;'; } >$(@:.o=.c) && $(CC) -include $< -c $(@:.o=.c) -o $@

$(BUILD)/obj/manifest.o: runtime/player/throng.manifest | $(FIRST)
	$(call step,embed) echo '1 24 "$<"' | $(WINDRES) -O coff -o $@

# An archive, so that each suite takes only the objects that it uses.
$(BUILD)/tests/support.a: $(SUPPORT_OBJECTS) $(LIB_OBJECTS) $(BUILD)/sources
	$(call step,archive) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/tests/%_test$(EXE): $(BUILD)/obj/tests/c/%_test.o $(BUILD)/tests/support.a
	$(call step,link) $(CC) -fno-lto $(LINK_FLAGS) $^ $(LIB_LIBS) $(call package_libs,check) -o $@

# A sanitizer's runtime must load before the library does, and stay out of the other programs that a spec starts.
# It looks for C++'s exceptions only as it loads.
$(BUILD)/bin/luajit: Makefile | $(FIRST)
	$(call step,write) rm -f $@ && printf '#!/bin/sh\nLD_PRELOAD=%s exec %s -e "%s" "$$@"\n' \
		"$$($(CC) -print-file-name=lib$(if $(filter thread,$(SANITIZE)),tsan,asan).so):libstdc++.so.6" "$$(command -v luajit)" \
		"local ffi = require 'ffi' ffi.cdef 'int unsetenv(const char *)' ffi.C.unsetenv 'LD_PRELOAD'" >$@.new
	@chmod +x $@.new && mv $@.new $@

# The probe is built for this very processor, since it stands for the best that a bare kernel can do.
$(BUILD)/peers/libprobe.so: tests/trials/peers/probe.c $(wildcard tests/trials/peers/*.h) | $(FIRST)
	$(call step,compile) $(CC) -O3 -march=native -Wno-psabi $(EXACT_MATHS) $(WARNINGS) -shared -fPIC $< -lm -o $@

$(BUILD)/peers/libdetour.so: tests/trials/peers/detour.cpp tests/trials/peers/peer.h | $(FIRST)
	$(call step,compile) $(CXX) -O2 $(PEER_FLAGS) -shared -fPIC $< -lDetourCrowd -lDetour -lRecast -o $@

-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

# Targets that stand beside the files that they work on.
include $(sort $(wildcard scripts/*.mk)) $(wildcard tests/*/*.mk)

# ---- Linters ----

FILES := $(wildcard runtime bindings scripts content tests)
C_FILES := $(sort $(shell find $(FILES) -name '*.[ch]' -o -name '*.cpp'))
LUA_FILES := $(sort $(shell find $(FILES) -name '*.lua'))
TIDY := $(addprefix tidy/,$(filter-out %.h,$(C_FILES)))

.PHONY: linters lint-format lint-lua lint-types lint-c lint-workflows $(TIDY)

linters: | $(FIRST)
	@scripts/linters.sh $(TOOLS)

lint-format: linters
	$(if $(C_FILES),@echo '  clang-format' && clang-format --dry-run -Werror $(C_FILES))
	$(if $(LUA_FILES),@echo '  stylua' && $(TOOLS)/bin/stylua --check $(LUA_FILES))

lint-lua: linters
	$(if $(LUA_FILES),@echo '  luacheck' && luacheck --quiet --no-color $(LUA_FILES))

lint-types: linters
	$(if $(filter-out tests/%,$(LUA_FILES)),@echo '  lua-language-server' && $(TOOLS)/bin/lua-language-server \
		--check . --checklevel=Warning --logpath=$(THRONG_BUILD)/lint --metapath=$(THRONG_BUILD)/lint/meta)

lint-workflows: linters
	@echo '  actionlint' && $(TOOLS)/bin/actionlint .github/workflows/*.yml

lint-c: $(TIDY)

tidy/runtime/base/platform/% tidy/tests/% tidy/content/%: OWN_FLAGS = $(POSIX)
tidy/runtime/player/%: OWN_FLAGS = $(POSIX) $(call package_flags,$(PLAYER_PACKAGES))
tidy/tests/c/%: OWN_FLAGS = $(POSIX) -Itests/c
$(filter %_windows.c,$(TIDY)): OWN_FLAGS = --target=x86_64-w64-mingw32 -DWIN32_LEAN_AND_MEAN -Wno-unused-command-line-argument
$(TIDY): tidy/%: linters
	@echo '  clang-tidy $*' && clang-tidy --quiet $* -- $(if $(filter %.cpp,$*),$(PEER_FLAGS),$(C_FLAGS)) \
		$(if $(filter %_wide.c,$*),$(WIDE_$(lastword $(BACK_ENDS)))) $(OWN_FLAGS) -Wno-psabi -fno-caret-diagnostics
