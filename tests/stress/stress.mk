STRESS_LUAJIT := luajit

.PHONY: stress test-stress

stress: $(FUZZ_HELPERS) $(SANITIZED_LUAJIT) ## Throw random calls at worlds for some minutes; SEED=1 SEEDS=300
	@ASAN_OPTIONS=detect_leaks=0 $(STRESS_LUAJIT) tests/stress/run.lua $(or $(SEED),1) $(or $(SEEDS),300)

test-stress: $(LIBRARY) ## A short `make stress` and `make resume` on the system's LuaJIT, and on a recent one
	@$(MAKE) stress SEED=$(or $(SEED),101) SEEDS=$(or $(SEEDS),12)
	@$(MAKE) resume SEED=101 SEEDS=40
	@scripts/luajit.sh $(TOOLS)
	@$(MAKE) resume RESUME_LUAJIT=$(TOOLS)/luajit/bin/luajit SEED=141 SEEDS=40
	@$(MAKE) stress STRESS_LUAJIT=$(TOOLS)/luajit/bin/luajit SEED=$(or $(SEED),121) SEEDS=$(or $(SEEDS),12)
