.PHONY: kept-snapshots kept-recordings

kept-snapshots: $(LIBRARY) ## Write the kept snapshots of a new format version; ARGS=--overwrite until it is released
	@luajit tests/snapshots/write.lua snapshots $(ARGS)

kept-recordings: $(LIBRARY) ## Write the kept recordings of a new format version; likewise
	@luajit tests/snapshots/write.lua recordings $(ARGS)
