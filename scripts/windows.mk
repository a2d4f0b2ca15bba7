# The player for Windows, cross-compiled with MinGW. Its libraries are built once, under TOOLS, by scripts/mingw.sh.
#
# `make windows-player` lays it out in WINDOWS_PLAYER as a folder that works on its own, which `make release` packs.
# WINDOWS_DLLS=... names DLLs of throng's that are built already, to go there in place of MinGW's.

MINGW := x86_64-w64-mingw32
MINGW_TOOLS := $(abspath $(TOOLS))/mingw
MINGW_CC ?= $(MINGW)-gcc-posix
MINGW_CXX ?= $(MINGW)-g++-posix
MINGW_PACKAGES := xxhash luajit libsdl2 libsdl2-image freetype libsdl2-ttf

WINDOWS := $(BUILD)/windows
WINDOWS_PLAYER ?= $(WINDOWS)/player/throng
WINDOWS_DLLS ?= $(WINDOWS)/libthrong.dll $(WINDOWS)/libmapreaders.dll

# What turns a `$(MAKE)` into one for Windows. CFLAGS and the like pass on to it.
FOR_WINDOWS = BUILD=$(WINDOWS) CC='$(MINGW_CC)' CXX='$(MINGW_CXX)' WITH_BAKER=source AR=$(MINGW)-ar WINDRES=$(MINGW)-windres \
	CPPFLAGS='-isystem $(MINGW_TOOLS)/include $(CPPFLAGS)' PKG_CONFIG='PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$(MINGW_TOOLS)/lib/pkgconfig pkg-config'

# The packages of this machine whose files go into the player.
BORROWED_PACKAGES := fonts-dejavu-core lua-argparse lua-dkjson

.PHONY: mingw windows-player

mingw: | $(FIRST)
	@scripts/setup.sh $(BORROWED_PACKAGES) g++-mingw-w64-x86-64-posix
	@scripts/mingw.sh $(TOOLS) $(MINGW_PACKAGES)

windows-player: mingw ## Make build/windows/player/throng, the player for Windows as a folder that works on its own
	@$(MAKE) $(FOR_WINDOWS) $(WINDOWS)/throng.exe baker $(filter $(WINDOWS)/%,$(WINDOWS_DLLS))
	@rm -rf $(WINDOWS_PLAYER) && mkdir -p $(WINDOWS_PLAYER)/bindings $(WINDOWS_PLAYER)/scripts $(WINDOWS_PLAYER)/licenses
	@$(MINGW)-strip $(WINDOWS)/throng.exe -o $(WINDOWS_PLAYER)/throng.exe
	@cp -R $(WINDOWS_DLLS) $(WINDOWS)/libmeshbaker.dll $(MINGW_TOOLS)/bin/lua51.dll $(WINDOWS_PLAYER)
	@$(call add_manual,$(WINDOWS_PLAYER))
	@cp -R bindings/throng $(WINDOWS_PLAYER)/bindings
	@cp -RL scripts/throng /usr/share/lua/5.1/argparse.lua /usr/share/lua/5.1/dkjson.lua $(WINDOWS_PLAYER)/scripts
	@cp LICENSE $(WINDOWS_PLAYER)/licenses/throng.txt
	@cp $(MINGW_PACKAGES:%=$(MINGW_TOOLS)/licenses/%.txt) $(WINDOWS_PLAYER)/licenses
	@scripts/sources.sh $(TOOLS) expat zlib libzstd
	@for package in expat zlib libzstd; do \
		cp $(TOOLS)/src/$$package/debian/copyright $(WINDOWS_PLAYER)/licenses/$$package.txt || exit 1; done
	@for package in $(BORROWED_PACKAGES) mingw-w64-common; do \
		cp -L /usr/share/doc/$$package/copyright $(WINDOWS_PLAYER)/licenses/$$package.txt || exit 1; done
	@$(call add_baker_licences,$(WINDOWS_PLAYER))
	@echo 'The Windows player is in $(WINDOWS_PLAYER).'
