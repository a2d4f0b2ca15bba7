-- throng: a crowd runtime for games. docs/lua-api.md and docs/scenes.md are the reference.
local own_name = ... or "throng"
if own_name ~= "throng" then -- as in `require "lib.throng"`
  local folder = own_name:gsub("[./]init$", "")
  require(folder .. ".mount")(folder)
  return require "throng"
end

require "throng.compiler"
local enums = require "throng.ffi.enums"
local ffi = require "ffi"
local files = require "throng.ffi.files"
local lib = require "throng.ffi.library"
local shapes = require "throng.scene.shapes"
local worlds = require "throng.world.worlds"

-- Each of these adds keys, methods, events or hooks to the classes of ffi/core.lua and ffi/objects.lua. They load in
-- this order, which is also the order of their hooks.
require "throng.world.clock"
require "throng.world.random"
require "throng.agents.steering"
require "throng.agents.routines"
require "throng.scene.things"
require "throng.scene.floors"
require "throng.scene.links"
require "throng.world.level"
require "throng.agents.spawning"
require "throng.agents.agents"
require "throng.agents.orders"
require "throng.agents.behaviors"
require "throng.agents.script_calls"
require "throng.agents.bodies"
require "throng.agents.queries"
require "throng.agents.forces"
require "throng.agents.combat"
require "throng.agents.queues"
require "throng.agents.using"
require "throng.agents.groups"
require "throng.agents.incidents"
require "throng.world.drawing"
require "throng.agents.squads"
require "throng.agents.flight"
require "throng.world.tiers"
require "throng.agents.paths"
require "throng.scene.districts"
require "throng.save.snapshots"
require "throng.world.inspection"
require "throng.world.survey"
require "throng.scene.thing_data"
local map_files = require "throng.scene.map_files"
require "throng.save.recorders"
require "throng.save.playbacks"

---@class throng
local throng = {
  version = ffi.string(lib.throng_version()),
  ticks_per_second = lib.THRONG_TICKS_PER_SECOND --[[@as integer]],
  activities = { unpack(enums.activity.names) } --[=[@as throng.Activity[]]=],
  world = worlds.new,
  recording = require("throng.save.recordings").open,
  restartable = require("throng.scripting.scripts").mark_restartable,
  rect = shapes.rect,
  circle = shapes.circle,
  polygon = shapes.polygon,
  line = shapes.line,
  map = map_files.contents,
  bake = map_files.bake,
  read_file = files.read_file,
  write_file = files.write_file,
  love = require "throng.love",
  follower = require "throng.follower",
  tree = require "throng.tree",
  overlays = require "throng.overlays",
  people = require "throng.people",
  presets = require "throng.presets",
  formations = require("throng.agents.formation_defs").builtin,
}

require("throng.save.permanents").add_library(throng)

return throng
