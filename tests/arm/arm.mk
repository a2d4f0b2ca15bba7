# The released arm64 library, under qemu, must give the same bits as this machine's own.

ARM_BUILD = $(CROSS)/linux-arm64
QEMU := qemu-aarch64 -L /usr/aarch64-linux-gnu
ARM_LUAJIT := $(QEMU) -E LD_LIBRARY_PATH=$(TOOLS)/luajit-arm64/lib/aarch64-linux-gnu $(TOOLS)/luajit-arm64/usr/bin/luajit
ARM_RUNS := $(addprefix test-arm-,neon-1 neon-3 scalar-1)

.PHONY: arm-luajit test-arm test-arm-golden $(ARM_RUNS)

arm-luajit: | $(FIRST)
	@scripts/setup.sh qemu-user libc6-arm64-cross
	@tests/arm/luajit.sh $(TOOLS)

test-arm: test-arm-golden $(ARM_RUNS) ## Cross-compile for arm64, and compare its golden digests and hashes under qemu

test-arm-golden: cross-linux-arm64 arm-luajit
	@LUA_CPATH='$(ARM_BUILD)/?.so' $(ARM_LUAJIT) tests/golden/run.lua

# Small scenes, which are quick enough for each back end and for several threads.
$(ARM_RUNS): test-arm-%: $(BUILD)/hashes.txt $(BUILD)/hashes-arm64 arm-luajit
	@$(QEMU) -E LD_LIBRARY_PATH=$(ARM_BUILD) $(BUILD)/hashes-arm64 $(subst -, ,$*) | diff $< - || \
		{ echo 'arm64 differs with back end and threads: $(subst -, ,$*)'; exit 1; }
	@echo "arm64, $(subst -, ,$*): all $$(wc -l <$<) hashes are the same"

$(BUILD)/hashes.txt: tests/arm/hashes.c $(LIBRARY)
	$(call step,write) $(CC) $(C_FLAGS) $(POSIX) $< $(LINK_FLAGS) $(LIBRARY) -Wl,-rpath,'$$ORIGIN' -o $(BUILD)/hashes && \
		$(BUILD)/hashes best 1 >$@ && [ -s $@ ]

$(BUILD)/hashes-arm64: tests/arm/hashes.c cross-linux-arm64
	$(call step,compile) $(call zig_cc,linux-arm64) -std=c11 -O2 $(EXACT_MATHS) -Iruntime/include $< $(ARM_BUILD)/libthrong.so -o $@
