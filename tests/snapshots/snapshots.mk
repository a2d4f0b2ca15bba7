.PHONY: kept-snapshots kept-recordings

kept-snapshots: $(LIBRARY) ## Write the kept snapshots of a new format version; ARGS=--overwrite until it is released
	@luajit tests/snapshots/write.lua snapshots $(ARGS)

kept-recordings: $(LIBRARY) ## Write the kept recordings of a new format version; likewise
	@luajit tests/snapshots/write.lua recordings $(ARGS)

test test-lua: $(if $(filter %/cache_spec.lua %/tags_spec.lua,$(LUA_SPECS)),$(BUILD)/libfuzzing.$(SHARED))

# Old saves must open whatever the layout, so the kept ones are opened again by a library with other rows.
.PHONY: test-layout
test-layout: | $(FIRST) ## Open the kept snapshots in a build with another ROW_HEIGHT
	@$(MAKE) layout-specs BUILD=$(BUILD)/layout CPPFLAGS='$(CPPFLAGS) -DROW_HEIGHT=3.0F' CFLAGS=-O1 CXXFLAGS=-O1 \
		WIDE_FLAGS='-O1 -Wno-psabi' WHOLE_PROGRAM=

.PHONY: layout-specs
layout-specs: $(LIBRARY)
	@tests/run.sh tests/snapshots/kept_spec.lua
