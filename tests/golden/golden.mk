.PHONY: golden check-golden

golden: $(LIBRARY) ## Rewrite the golden digests, after a change that is meant to alter motion
	@luajit tests/golden/run.lua --write

check-golden: $(LIBRARY) ## Compare the golden scenes with their digests, on one thread; ARGS="--dump market"
	@luajit tests/golden/run.lua $(ARGS)
