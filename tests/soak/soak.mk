.PHONY: soak

soak: $(LIBRARY) ## Play a day of the market, the station and the churn, and watch memory and people; HOURS=24, ONLY=name
	@luajit tests/soak/run.lua $(or $(HOURS),24) $(ONLY)
