-- Districts: parts of the level that load and unload, by call or by their distance from the foci.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local things = require "throng.scene.things"

---@class throng.District: throng.OnFloor
---@field shape? throng.Shapes
---@field load_within? number|false it loads when a focus comes this near, and unloads when all are farther

---@class throng.Scene
---@field districts? table<string, throng.Shapes|throng.District> parts of the level that load and unload, by name

---@class throng.Spawner
---@field district? string|false it runs only while that district is loaded

---@class throng.World
local World = core.World

things.keys.district = things.shaped_keys():require("shape"):field(
  "load_within",
  function(value, path) return value and check.not_negative(value, path) or math.huge end
)
things.add_sort("district", { shaped = true })
things.keys.spawner:field("district", function(value, path) return value and defs.name(value, path) or nil end)

events.add("loaded")
events.add("unloaded")

--- Adds it, changes the given keys of it, or with `false` removes it.
---@param name string
---@param district throng.Shapes|throng.District|false
function World:district(name, district) things.set(self, "district", name, district) end

---@param world throng.World
---@param path string
---@param name any
---@param loaded boolean
local function set_loaded(world, path, name, loaded)
  local handle = core.enter(world, path)
  core.check(world, path, lib.throng_world_load_district(handle, check.name(name, path), loaded))
  events.flush(world)
end

--- Starts a district's spawners.
---
--- It stays loaded until a focus next crosses its distance.
---@param name string of a district
function World:load(name) set_loaded(self, "world:load:", name, true) end

--- Stops a district's spawners and removes its people, except the pinned.
---
--- It stays so until a focus next crosses its distance.
---@param name string of a district
function World:unload(name) set_loaded(self, "world:unload:", name, false) end

local loaded = ffi.new("bool[1]")

--- Whether that district is loaded.
---@param name string of a district
---@return boolean
function World:is_loaded(name)
  local path = "world:is_loaded:"
  local handle = core.enter(self, path)
  core.check(self, path, lib.throng_world_district_loaded(handle, check.name(name, path), loaded))
  return loaded[0]
end
