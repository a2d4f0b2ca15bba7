-- Writes the kept snapshot of the present format version. Once a release has been made with it, it must stay as it is.
local lib = require "throng.ffi.library"
local throng = require "throng"

local TICK = 345 -- with a door just shut, people in the queue, and the watch on the march

local world = throng.world("tests/snapshots/village.lua", { threads = 1 })
world:step(TICK)
-- For the spec to compare with what it finds.
local census = {}
for _, agent in ipairs(world:find {}) do
  local x, y = agent:position()
  census[#census + 1] =
    { agent = agent, x = x, y = y, kind = agent:kind(), tier = agent:tier(), status = agent:status() }
end
world.data.census = census

local path = ("tests/snapshots/version-%d.snapshot"):format(lib.THRONG_SNAPSHOT_VERSION)
local file = assert(io.open(path, "wb"))
assert(file:write(world:save()))
assert(file:close())
print("wrote " .. path)
