-- throng: a crowd runtime for games. docs/lua-api.md and docs/scenes.md are the reference.
local own_name = ... or "throng"
if own_name ~= "throng" then -- as in `require "lib.throng"`
  local folder = own_name:gsub("[./]init$", "")
  require(folder .. ".mount")(folder)
  return require "throng"
end

local ffi = require "ffi"
local lib = require "throng.library"
local shapes = require "throng.shapes"
local worlds = require "throng.world"

-- Each of these adds keys, methods, events or hooks to the classes of core.lua and objects.lua. They load in this
-- order, which is also the order of their hooks.
require "throng.clock"
require "throng.timers"
require "throng.random"
require "throng.steering"
require "throng.avoidance"
require "throng.routines"
require "throng.things"
require "throng.level"
require "throng.spawning"
require "throng.agents"
require "throng.orders"
require "throng.behaviors"
require "throng.script_calls"
require "throng.bodies"
require "throng.queries"
require "throng.forces"
require "throng.queues"
require "throng.using"
require "throng.company"
require "throng.incidents"
require "throng.drawing"
require "throng.squads"
require "throng.flight"
require "throng.tiers"
require "throng.paths"
require "throng.districts"
require "throng.snapshots"
require "throng.inspection"
require "throng.survey"
require "throng.thing_data"
local map_files = require "throng.map_files"
require "throng.recorders"
require "throng.playbacks"

---@class throng
local throng = {
  version = ffi.string(lib.throng_version()),
  ticks_per_second = lib.THRONG_TICKS_PER_SECOND --[[@as integer]],
  world = worlds.new,
  recording = require("throng.recordings").open,
  rect = shapes.rect,
  circle = shapes.circle,
  polygon = shapes.polygon,
  line = shapes.line,
  map = map_files.contents,
  love = require "throng.love",
  follower = require "throng.follower",
  tree = require "throng.tree",
  overlays = require "throng.overlays",
  people = require "throng.people",
  presets = require "throng.presets",
  formations = require("throng.formation_defs").stock,
}

return throng
