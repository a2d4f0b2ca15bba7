.PHONY: soak

soak: $(LIBRARY) ## Play a day of the market, and watch its memory and its people; HOURS=24
	@luajit tests/soak/run.lua $(or $(HOURS),24)
