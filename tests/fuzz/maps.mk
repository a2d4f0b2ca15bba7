.PHONY: fuzz-maps

fuzz-maps: $(LIBRARY) ## Fuzz the map readers; SECONDS=600 for each, SEED=1
	@status=0; for reader in wkt movingai tiled; do \
		luajit tests/fuzz/maps.lua $$reader $(or $(SEED),1) $(or $(SECONDS),60) || status=1; done; exit $$status
