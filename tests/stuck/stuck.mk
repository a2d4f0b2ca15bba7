.PHONY: stuck

stuck: $(LIBRARY) ## Play random tile levels, and list those on which somebody is stuck; SEED=1 SEEDS=1000
	@luajit tests/stuck/run.lua $(or $(SEED),1) $(or $(SEEDS),1000)
