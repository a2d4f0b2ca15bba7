.PHONY: kept-snapshot fuzz-snapshot

kept-snapshot: $(LIBRARY) ## Write the kept snapshot of a format version that has not been released
	@luajit tests/snapshots/write.lua

fuzz-snapshot: ## Restore mutated snapshots and run them, under the sanitizers; ARGS="first_seed count"
	@$(MAKE) $(BUILD)/asan/fuzz/snapshot BUILD=$(BUILD)/asan SANITIZE=address,undefined,float-cast-overflow
	@$(BUILD)/asan/fuzz/snapshot tests/snapshots/version-1.snapshot $(or $(ARGS),1 10000)

$(BUILD)/fuzz/snapshot: tests/fuzz/snapshot_fuzz.c tests/c/tampering.c $(LIB_OBJECTS)
	$(call step,link) $(CC) $(C_FLAGS) $^ $(LIB_LIBS) -o $@
