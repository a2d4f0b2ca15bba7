# Only what reads recordings is built for the fuzzer; the rest of the library is linked as it is.
RECORDING_FUZZED := $(wildcard runtime/recording/*.c) runtime/world/recordings.c runtime/world/playbacks.c

.PHONY: fuzz-recording

fuzz-recording: $(BUILD)/fuzz/recording ## Fuzz the reader of recordings, with clang; SECONDS=600
	@mkdir -p $<-corpus
	$< -max_total_time=$(or $(SECONDS),600) -timeout=2 -malloc_limit_mb=64 -artifact_prefix=$<- $<-corpus tests/recordings

$(BUILD)/fuzz/recording: tests/fuzz/recording_fuzz.c $(LIB_OBJECTS)
	$(call step,link) clang $(C_FLAGS) -fno-lto -fsanitize=fuzzer,address,undefined,float-cast-overflow \
		-fno-sanitize-recover=all $< $(RECORDING_FUZZED) \
		$(filter-out $(call objects,$(RECORDING_FUZZED)),$(LIB_OBJECTS)) $(LIB_LIBS) -o $@
