# The LÖVE spec and benchmark run the folder that a game would ship.
test test-lua: $(if $(filter %/love_spec.lua,$(LUA_SPECS)),love-folder)
bench: $(if $(filter %/love.lua,$(BENCHMARKS)),love-folder)
