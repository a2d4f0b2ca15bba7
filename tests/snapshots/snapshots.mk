.PHONY: kept-snapshot

kept-snapshot: $(LIBRARY) ## Write the kept snapshot of a format version that has not been released
	@luajit tests/snapshots/write.lua
