# Seeded mutation for every reader. Recordings also get libFuzzer, which follows coverage and needs clang.
FUZZ_HELPERS := $(BUILD)/libfuzzing.$(SHARED)
FUZZ_SECONDS := $(or $(SECONDS),60)
RECORDING_READERS := $(wildcard runtime/world/recording/*.c) runtime/world/api/recordings.c

.PHONY: fuzz fuzz-seeded fuzz-guided

fuzz: | $(FIRST) ## Fuzz every reader under the sanitizers; ONLY=name, SECONDS=60 for each, SEED=1, CASE=n replays one
	@$(MAKE) fuzz-seeded BUILD=$(BUILD)/asan SANITIZE=address,undefined,float-cast-overflow $(SANITIZED_BUILD)
	@$(if $(CASE),,$(if $(call picked,recording),$(MAKE) fuzz-guided))

fuzz-seeded: $(FUZZ_HELPERS) $(BAKER) $(SANITIZED_LUAJIT)
	@ASAN_OPTIONS=detect_leaks=0 luajit tests/fuzz/run.lua '$(ONLY)' $(or $(SEED),1) $(if $(CASE),--case $(CASE),$(FUZZ_SECONDS))

fuzz-guided: $(BUILD)/fuzz/recording
	@mkdir -p $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=2 -max_len=4096 -malloc_limit_mb=64 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus tests/recordings

test test-lua: $(if $(filter %/fuzz_spec.lua %/stress_spec.lua %/compiler_spec.lua,$(LUA_SPECS)),$(FUZZ_HELPERS))

FUZZ_LINK_linux := -Wl,-z,defs -Wl,-rpath,'$$ORIGIN'
FUZZ_LINK_macos := -Wl,-rpath,@loader_path
FUZZ_LINK_windows := -static-libgcc -Wl,--export-all-symbols

# The library hides what seals a snapshot or a chunk, so those objects come again.
$(FUZZ_HELPERS): tests/fuzz/recording_fuzz.c tests/c/support/tampering.c tests/c/support/late_tasks.c $(LIBRARY) \
		$(call objects,runtime/world/save/snapshot_frame.c runtime/world/recording/chunks.c runtime/base/core/error.c \
			runtime/base/core/memory.c $(filter runtime/base/platform/system_%,$(LIB_SOURCES))) \
		$(filter $(BUILD)/obj/runtime/base/archive/checksum_wide.%,$(LIB_OBJECTS))
	$(call step,link) $(CC) $(C_FLAGS) $(POSIX) -Itests/c -fvisibility=default -fno-lto -shared $^ $(FUZZ_LINK_$(SYSTEM)) -lm -o $@

# Only what reads recordings is built for libFuzzer; the rest of the library is linked as it is.
$(BUILD)/fuzz/recording: tests/fuzz/recording_fuzz.c $(LIB_OBJECTS)
	@command -v clang >/dev/null || scripts/setup.sh clang libclang-rt-dev
	$(call step,link) clang $(C_FLAGS) $(POSIX) -fno-lto -fsanitize=fuzzer,address,undefined,float-cast-overflow \
		-fno-sanitize-recover=all $< $(RECORDING_READERS) \
		$(filter-out $(call objects,$(RECORDING_READERS)),$(LIB_OBJECTS)) $(LIB_LIBS) -o $@
