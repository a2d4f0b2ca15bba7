.PHONY: stress

stress: $(LIBRARY) $(SANITIZED_LUAJIT) ## Throw random calls at worlds for some minutes; SEED=1 SEEDS=300
	@ASAN_OPTIONS=detect_leaks=0 luajit tests/stress/run.lua $(or $(SEED),1) $(or $(SEEDS),300)
