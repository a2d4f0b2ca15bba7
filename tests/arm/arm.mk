# The arm64 build, under qemu, must give the same bits as this machine's own. It is optimised as a release is,
# since that is what could change them, but no C suite is linked, so its objects need no plain code.

ARM := aarch64-linux-gnu
ARM_RUN := qemu-aarch64 -L /usr/$(ARM) $(BUILD)/arm/hashes

$(BUILD)/hashes: tests/arm/hashes.c $(LIBRARY)
	$(call step,compile) $(CC) $(C_FLAGS) $(POSIX) $< $(LINK_FLAGS) $(LIBRARY) -Wl,-rpath,'$$ORIGIN' -o $@

.PHONY: test-arm
test-arm: $(BUILD)/hashes ## Cross-compile for arm64, and compare its hashes under qemu
	@command -v qemu-aarch64 >/dev/null && command -v $(ARM)-gcc >/dev/null || scripts/setup.sh qemu-user gcc-$(ARM) libc6-dev-arm64-cross
	@$(MAKE) $(BUILD)/arm/hashes BUILD=$(BUILD)/arm CC=$(ARM)-gcc CFLAGS=-O2 WHOLE_PROGRAM=-flto=auto
	@$(BUILD)/hashes best 1 >$(BUILD)/hashes.txt && [ -s $(BUILD)/hashes.txt ]
	@for run in 'neon 1' 'neon 3' 'scalar 1'; do \
		$(ARM_RUN) $$run >$(BUILD)/arm/hashes.txt && diff $(BUILD)/hashes.txt $(BUILD)/arm/hashes.txt || \
			{ echo "arm64 differs with back end and threads: $$run"; exit 1; }; \
		echo "arm64, $$run: all $$(wc -l <$(BUILD)/hashes.txt) hashes are the same"; done
