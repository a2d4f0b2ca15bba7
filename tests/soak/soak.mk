.PHONY: soak

soak: $(LIBRARY) ## Play a day of the market and of things that come and go, and watch memory and people; HOURS=24
	@luajit tests/soak/run.lua $(or $(HOURS),24)
