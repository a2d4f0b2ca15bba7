# The ways in which throng leaves the checkout: installed under a prefix, and as a rock. See also release.mk.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
LUADIR ?= $(PREFIX)/share/lua/5.1
LUA_LIBDIR ?= $(PREFIX)/lib/lua/5.1
CONTENTDIR ?= $(PREFIX)/share/throng/content
DOCDIR ?= $(PREFIX)/share/doc/throng

VERSION := $(shell sed -n 's/.*throng_version(void) { return "\(.*\)"; }/\1/p' runtime/world/api/worlds.c)
ROCKSPEC := $(wildcard throng-*.rockspec)

# A machine without SDL still gets the library, the header and the Lua files. WITH_PLAYER= leaves the player out.
WITH_PLAYER ?= $(shell $(PKG_CONFIG) --exists $(PLAYER_PACKAGES) 2>/dev/null && [ -f '$(FONT)' ] && echo yes)

# Copies the files that `find` picks, from inside a folder, keeping their paths: $(call copy_tree,from,what,to)
copy_tree = (cd $(1) && find $(2) -type f -print) | while IFS= read -r file; do \
	install -D -m 644 "$(1)/$$file" "$(3)/$$file" || exit 1; done
# Removes just those, and the folders that this leaves empty.
remove_tree = (cd $(1) && find $(2) -type f) | while IFS= read -r file; do rm -f "$(3)/$$file" || exit 1; done; \
	(cd $(1) && find $(2) -depth -type d) | while IFS= read -r folder; do rmdir "$(3)/$$folder" 2>/dev/null || true; done

CMAKEDIR = $(LIBDIR)/cmake/throng
# Takes the folder of a CMake package.
add_cmake_version = sed 's/@VERSION@/$(VERSION)/' scripts/cmake/throng-config-version.cmake | \
	install -m 644 /dev/stdin "$(1)/throng-config-version.cmake"

.PHONY: install install-lua uninstall rock

install: install-lua ## Install the library, header, Lua files, player and scenes; PREFIX, DESTDIR
	install -D -m 755 $(LIBRARY) "$(DESTDIR)$(LIBDIR)/libthrong.so.$(VERSION)"
	ln -sf libthrong.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libthrong.so"
	install -d "$(DESTDIR)$(LUA_LIBDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	ln -sfr "$(DESTDIR)$(LIBDIR)/libthrong.so.$(VERSION)" "$(DESTDIR)$(LUA_LIBDIR)/libthrong.so"
	install -D -m 644 runtime/include/throng.h "$(DESTDIR)$(INCLUDEDIR)/throng.h"
	install -D -m 644 LICENSE "$(DESTDIR)$(DOCDIR)/LICENSE"
	@printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" "luadir=$(LUADIR)" \
		"contentdir=$(CONTENTDIR)" '' 'Name: throng' 'Description: A crowd runtime for games' 'Version: $(VERSION)' \
		'Libs: -L$${libdir} -lthrong' 'Cflags: -I$${includedir}' | \
		sed -e '/^[a-z]*=/s/ /\\ /g' | install -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/throng.pc"
	@sed -e "s|@INCLUDEDIR@|$$(realpath -ms --relative-to="$(LIBDIR)" "$(INCLUDEDIR)")|" -e 's/@SONAME@/$(SONAME)/' \
		scripts/cmake/installed-config.cmake | install -D -m 644 /dev/stdin "$(DESTDIR)$(CMAKEDIR)/throng-config.cmake"
	@$(call add_cmake_version,$(DESTDIR)$(CMAKEDIR))

# What `make install` and a rock have in common.
install-lua: $(LIBRARY) $(if $(WITH_PLAYER),$(PLAYER)) $(BAKER)
	$(if $(BAKER),install -D -m 755 -t "$(DESTDIR)$(LUA_LIBDIR)" $(BAKER),\
		@echo 'Meshes cannot be read. That needs Recast, and these from pkg-config: $(BAKER_PACKAGES)')
	@$(call copy_tree,bindings,throng,$(DESTDIR)$(LUADIR))
	@$(call copy_tree,scripts,throng,$(DESTDIR)$(LUADIR))
	@$(call copy_tree,content,.,$(DESTDIR)$(CONTENTDIR))
	$(if $(WITH_PLAYER),install -D -m 755 $(PLAYER) "$(DESTDIR)$(BINDIR)/throng",\
		@echo 'The player is left out. It needs a FONT, and these from pkg-config: $(PLAYER_PACKAGES)')

.PHONY: rock-build rock-install
rock-build: $(LIBRARY) $(if $(WITH_PLAYER),$(PLAYER)) $(BAKER)
rock-install: install-lua
	install -D -m 755 $(LIBRARY) "$(LUA_LIBDIR)/libthrong.so"

uninstall: ## Remove what `make install` put there
	@$(call remove_tree,bindings,throng,$(DESTDIR)$(LUADIR))
	@$(call remove_tree,scripts,throng,$(DESTDIR)$(LUADIR))
	@$(call remove_tree,content,*,$(DESTDIR)$(CONTENTDIR))
	rm -f "$(DESTDIR)$(BINDIR)/throng" "$(DESTDIR)$(INCLUDEDIR)/throng.h" "$(DESTDIR)$(DOCDIR)/LICENSE" \
		"$(DESTDIR)$(LUA_LIBDIR)/libthrong.so" "$(DESTDIR)$(LUA_LIBDIR)/libmeshbaker.so" \
		"$(DESTDIR)$(CMAKEDIR)/throng-config.cmake" "$(DESTDIR)$(CMAKEDIR)/throng-config-version.cmake" \
		$(foreach file,libthrong.so $(SONAME) libthrong.so.$(VERSION) pkgconfig/throng.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	@rmdir "$(DESTDIR)$(CONTENTDIR)" "$(DESTDIR)$(PREFIX)/share/throng" "$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(CMAKEDIR)" \
		2>/dev/null || true

# The rockspec in the checkout names no server, so this one is pointed at the checkout's own repository.
rock: ## Pack the last commit as a source rock, under build/rock
	@rm -rf $(BUILD)/rock && mkdir -p $(BUILD)/rock
	@sed 's|"git+file://\."|"git+file://$(CURDIR)"|' $(ROCKSPEC) >$(BUILD)/rock/$(ROCKSPEC)
	cd $(BUILD)/rock && luarocks pack $(ROCKSPEC)

tidy/content/hosts/scripted.c: OWN_FLAGS = $(call package_flags,luajit)
