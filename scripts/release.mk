# What a game or an engine ships with. `make release` builds the libraries of every system with zig, and `make dist`
# puts the same folder together with this machine's own.

RELEASE := $(BUILD)/release
CROSS := $(BUILD)/cross
STRIP ?= strip

# ---- The libraries of every system ----

ZIG_TARGET_linux-x64 := x86_64-linux-gnu.2.17
ZIG_TARGET_linux-arm64 := aarch64-linux-gnu.2.17
ZIG_TARGET_windows-x64 := x86_64-windows-gnu
ZIG_TARGET_macos-x64 := x86_64-macos.10.13
ZIG_TARGET_macos-arm64 := aarch64-macos.11.0
CROSS_BUILDS := $(addprefix cross-,linux-x64 linux-arm64 windows-x64 macos-x64 macos-arm64)

zig_cc = $(TOOLS)/zig/bin/zig cc -target $(ZIG_TARGET_$(1))
export ZIG_GLOBAL_CACHE_DIR := $(TOOLS)/zig-cache
export ZIG_LOCAL_CACHE_DIR := $(TOOLS)/zig-cache

.PHONY: zig $(CROSS_BUILDS) cross-macos

zig: | $(FIRST)
	@scripts/zig.sh $(TOOLS)
	@scripts/sources.sh $(TOOLS) xxhash

# zig's linker for macOS cannot optimise across files.
$(CROSS_BUILDS): cross-%: zig
	@$(MAKE) lib map-readers BUILD=$(CROSS)/$* CC='$(call zig_cc,$*)' TRIPLE=$(ZIG_TARGET_$*) IS_CLANG=yes \
		CPPFLAGS='-isystem $(SOURCES)/xxhash' CFLAGS='-O2 -g0 $(if $(filter %-x64,$*),-fomit-frame-pointer)' \
		LDFLAGS='-O2 -s' WIDE_avx512='$(WIDE_avx512) -mevex512' WHOLE_PROGRAM=$(if $(filter macos-%,$*),,-flto)

cross-macos: cross-macos-x64 cross-macos-arm64
	@command -v llvm-config >/dev/null || scripts/setup.sh llvm
	@mkdir -p $(CROSS)/macos && for name in libthrong libmapreaders; do "$$(llvm-config --bindir)/llvm-lipo" -create \
		$(CROSS)/macos-x64/$$name.dylib $(CROSS)/macos-arm64/$$name.dylib -output $(CROSS)/macos/$$name.dylib || exit 1; done

# ---- The folder that a game drops in ----

lua_module = "$$(luajit -e 'print((assert(package.searchpath("$(1)", package.path))))')"

# Each of these takes the folder that it fills.
define start_folder
@rm -rf $(1) && mkdir -p $(1)/licenses
@cp LICENSE $(1)/licenses/throng.txt
@sed '/\*\//q' "$$(pkg-config --variable=includedir libxxhash)/xxhash.h" >$(1)/licenses/xxhash.txt
endef

dkjson_licence = sed -n '/^Copyright/,/^SOFTWARE\./p' $(call lua_module,dkjson) >$(1)/licenses/dkjson.txt

define start_game_folder
$(call start_folder,$(1))
@$(call copy_tree,bindings,throng,$(dir $(1)))
@$(call copy_tree,scripts,throng -path throng/player -prune -o -path throng/cli -prune -o,$(dir $(1)))
@cp $(call lua_module,dkjson) $(1) && $(call dkjson_licence,$(1))
endef

define add_map_reader_licences
@cp $(SOURCES)/expat/COPYING $(1)/licenses/expat.txt
@cp $(SOURCES)/zlib/LICENSE $(1)/licenses/zlib.txt
@cp $(SOURCES)/libzstd/LICENSE $(1)/licenses/zstd.txt
endef

# zig links parts of its own runtime, and of MinGW's, into the libraries.
define add_zig_licences
@cp $(TOOLS)/zig/LICENSE $(1)/licenses/zig.txt
@cp $(TOOLS)/zig/lib/zig/libc/mingw/COPYING $(1)/licenses/mingw-w64.txt
endef

# Their source comes through apt. WITH_MAP_READERS= leaves them out, and maps are then read with the system's.
WITH_MAP_READERS ?= $(shell command -v apt-get)
DIST := $(BUILD)/dist/throng

.PHONY: release-folder dist love love-folder

release-folder: cross-linux-x64 cross-linux-arm64 cross-windows-x64 cross-macos
	$(call start_game_folder,$(RELEASE)/throng)
	$(call add_map_reader_licences,$(RELEASE)/throng)
	$(call add_zig_licences,$(RELEASE)/throng)
	@for name in libthrong libmapreaders; do \
		cp $(CROSS)/linux-x64/$$name.so $(CROSS)/windows-x64/$$name.dll $(CROSS)/macos/$$name.dylib $(RELEASE)/throng && \
		cp $(CROSS)/linux-arm64/$$name.so $(RELEASE)/throng/$$name-arm64.so || exit 1; done

dist: $(LIBRARY) $(if $(WITH_MAP_READERS),map-readers) ## Make build/dist/throng, a game's folder for this machine alone
	$(call start_game_folder,$(DIST))
	@$(STRIP) --strip-debug $(LIBRARY) -o $(DIST)/$(notdir $(LIBRARY))
	$(if $(WITH_MAP_READERS),@cp $(MAP_READERS) $(DIST))
	$(if $(WITH_MAP_READERS),$(call add_map_reader_licences,$(DIST)))
	@echo 'Copy $(DIST) into your game.'

# The example game has no map, so nothing need be fetched for it.
love-folder: $(LIBRARY)
	$(call start_game_folder,$(BUILD)/love/throng)
	@$(STRIP) --strip-debug $(LIBRARY) -o $(BUILD)/love/throng/$(notdir $(LIBRARY))

define play_game
@rm -f $(BUILD)/$(1).love
@cd content/$(1) && zip -qr $(THRONG_BUILD)/$(1).love . && cd $(THRONG_BUILD)/love && zip -qr ../$(1).love throng
love $(BUILD)/$(1).love
endef

love: love-folder ## Pack the example game as build/piper.love, and play it
	$(call play_game,piper)

.PHONY: siege
siege: love-folder ## Pack the horde game as build/siege.love, and play it
	$(call play_game,siege)

# ---- The archives ----

STAGING := $(BUILD)/staging
ARCHIVE = $(abspath $(RELEASE))/throng-$(VERSION)
SDK = $(STAGING)/sdk/throng-$(VERSION)-sdk
LINUX_PLAYER := $(STAGING)/linux/throng
THIS_LINUX := linux-$(if $(filter aarch64,$(MACHINE)),arm64,x64)

# Takes a folder and the end of the archive's name. Links stay links.
zip_folder = @mkdir -p $(RELEASE) && rm -f $(ARCHIVE)-$(2).zip && cd $(dir $(1)) && \
	zip -qry $(ARCHIVE)-$(2).zip $(notdir $(1))

# Takes the folder that it fills. All that the manual links to lies where it does in the checkout.
add_manual = mkdir -p $(1) && tar -c README.md CHANGELOG.md LICENSE docs content runtime/include/throng.h \
	$$(find bindings runtime scripts tests -name README.md) | tar -x -C $(1)

.PHONY: release release-lua release-sdk release-linux-player release-windows-player

release: release-lua release-sdk release-linux-player release-windows-player ## Make build/release: a game's folder for every system, the C SDK and the players
	@echo 'Copy $(RELEASE)/throng into your game. The archives are beside it.'

release-lua: release-folder
	$(call zip_folder,$(RELEASE)/throng,lua)

release-sdk: cross-linux-x64 cross-linux-arm64 cross-windows-x64 cross-macos
	$(call start_folder,$(SDK))
	$(call add_zig_licences,$(SDK))
	@install -D -m 644 -t $(SDK)/include runtime/include/throng.h
	@install -D -m 644 -t $(SDK)/examples content/hosts/*
	@install -D -m 644 -t $(SDK)/lib/cmake/throng scripts/cmake/throng-config.cmake
	@$(call add_cmake_version,$(SDK)/lib/cmake/throng)
	@$(call add_manual,$(SDK)/manual)
	@for system in linux-x64 linux-arm64; do install -D $(CROSS)/$$system/libthrong.so $(SDK)/lib/$$system/libthrong.so.1 && \
		ln -s libthrong.so.1 $(SDK)/lib/$$system/libthrong.so || exit 1; done
	@install -D -t $(SDK)/lib/macos $(CROSS)/macos/libthrong.dylib
	@install -D -t $(SDK)/lib/windows-x64 $(CROSS)/windows-x64/libthrong.dll
	@install -m 644 $(CROSS)/windows-x64/libthrong.dll.a $(SDK)/lib/windows-x64/throng.lib
	$(call zip_folder,$(SDK),sdk)

# It is this machine's own player, which uses the system's SDL and LuaJIT.
release-linux-player: $(PLAYER) cross-$(THIS_LINUX)
	@$(MAKE) baker BUILD=$(CROSS)/baker WITH_BAKER=source
	$(call start_folder,$(LINUX_PLAYER))
	@cp $(CROSS)/baker/libmeshbaker.so $(LINUX_PLAYER) && $(call add_baker_licences,$(LINUX_PLAYER))
	$(call add_map_reader_licences,$(LINUX_PLAYER))
	@cp $(TOOLS)/zig/LICENSE $(LINUX_PLAYER)/licenses/zig.txt
	@for package in fonts-dejavu-core lua-argparse; do \
		cp -L /usr/share/doc/$$package/copyright $(LINUX_PLAYER)/licenses/$$package.txt || exit 1; done
	@$(STRIP) $(PLAYER) -o $(LINUX_PLAYER)/throng
	@cp -R $(addprefix $(CROSS)/$(THIS_LINUX)/,libthrong.so libmapreaders.so) $(LINUX_PLAYER)
	@$(call add_manual,$(LINUX_PLAYER))
	@$(call copy_tree,bindings,throng,$(LINUX_PLAYER)/bindings)
	@$(call copy_tree,scripts,throng,$(LINUX_PLAYER)/scripts)
	@cp $(call lua_module,argparse) $(call lua_module,dkjson) $(LINUX_PLAYER)/scripts
	@$(call dkjson_licence,$(LINUX_PLAYER))
	@mkdir -p $(RELEASE) && tar -C $(dir $(LINUX_PLAYER)) --owner=0 --group=0 -czf $(ARCHIVE)-player-$(THIS_LINUX).tar.gz throng

release-windows-player: cross-windows-x64
	@$(MAKE) windows-player WINDOWS_PLAYER=$(STAGING)/windows/throng \
		WINDOWS_DLLS='$(addprefix $(CROSS)/windows-x64/,libthrong.dll libmapreaders.dll)'
	$(call add_zig_licences,$(STAGING)/windows/throng)
	$(call zip_folder,$(STAGING)/windows/throng,player-windows-x64)
