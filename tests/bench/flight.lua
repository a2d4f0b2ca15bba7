-- The 10,000 starlings of content/boids.lua on one thread, once they have gathered into flocks.
local clock = require "tests.trials.clock"
local throng = require "throng"

local TICKS = 300

local world = throng.world("content/boids.lua", { threads = 1 })
world:step(20 * throng.ticks_per_second)
local started = clock.processor()
world:step(TICKS)
local tick, birds = (clock.processor() - started) / TICKS, world:count()
print(("%d birds: %.2f ms a tick, %.0f ns each per 0.1 s"):format(birds, tick * 1e3, 3 * tick * 1e9 / birds))
