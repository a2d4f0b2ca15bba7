.PHONY: validate

validate: $(LIBRARY) ## Compare with measured crowds and RiMEA's tests, and update docs/validation.md
	@luajit tests/validation/run.lua
