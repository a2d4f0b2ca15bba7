-- resume.lua SCENE SNAPSHOT THREADS TICKS [LOAD]: restores a snapshot in this process, and prints the hash so far on.
local throng = require "throng"

local world = throng.world(arg[1], { threads = tonumber(arg[3]), load = tonumber(arg[5]) })
local file = assert(io.open(arg[2], "rb"))
assert(world:restore(file:read("*a")))
file:close()
world:step(tonumber(arg[4]))
print(world:hash())
