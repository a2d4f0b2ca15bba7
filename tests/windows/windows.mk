# The suites and specs on Windows: under wine by `make test-windows`, and on Windows itself by `make test-portable`.

.PHONY: test-windows
test-windows: mingw ## Cross-compile for Windows, and run the tests under wine; ONLY=name picks files
	@scripts/setup.sh wine64 lua-busted xvfb xdotool
	@scripts/mingw.sh $(TOOLS) check lua-filesystem
	@$(MAKE) windows-player
	@$(MAKE) $(FOR_WINDOWS) test RUN_TESTS='tests/windows/wine.sh $(MINGW_TOOLS)' \
		THRONG_WINDOWS_PLAYER=$(abspath $(WINDOWS_PLAYER))

ifeq ($(SYSTEM),windows)
export BUSTED := tests/windows/busted.lua
# Check cannot fork there, so a suite's tests share one process.
export CK_FORK := no
# gcc holds the messages in check.h to Microsoft's old printf, which is not the one that they go to.
$(BUILD)/obj/tests/c/%.o: OWN_FLAGS += -Wno-format
endif
