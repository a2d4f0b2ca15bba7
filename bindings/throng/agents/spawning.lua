-- `world:spawn`, for one agent or a crowd.
local check = require "throng.checks.check"
local columns = require "throng.scene.columns"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local load = require "throng.scene.load"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"
local tables = require "throng.tables"
local traits = require "throng.scene.traits"

local spawning = {}

---@class throng.World
local World = core.World

---@class throng.Spawn: throng.Kind, throng.OnFloor
---@field at throng.Place a place. A point in a wall moves to the nearest free spot within 2 m
---@field kind? string what it starts with
---@field goal? throng.Place a place to go to, in place of its routine
---@field tier? throng.Tier what it starts with
---@field heading? number what it starts with
---@field data? table becomes `agent.data`

---@class throng.SpawnMany: throng.Spawn
---@field count integer each gets a copy of `data`

local new_def = defs.maker("spawn")
local spawned_id = ffi.new("ThrongAgentId[1]")

--- Its readers fill a ThrongSpawnDef.
spawning.keys = places
  .allow_floor_keys(schema.new(traits.keys))
  :add("at", places.reader("at"))
  :add("goal", places.reader("goal"))
  :field("kind", defs.name)
  :field("tier", enums.tier.value)
  :field("heading", check.number)
  :add("data", function(_, data, path) check.table(data, path) end)
  :add("count", function(_, count, path) check.integer(count, path, 0, lib.THRONG_MAX_AGENTS) end)
  :require("at")
table.insert(columns.schemas, spawning.keys)

---@param world throng.World
---@param def any
---@param spawn throng.SpawnMany
---@return integer count
local function spawn_many(world, def, spawn)
  local count, data = load.count(world, spawn.count, spawn.tier), spawn.data
  local ids = data and objects.new_ids(count)
  local status = lib.throng_agent_spawn_many(world._handle, def, count, ids)
  if status == lib.THRONG_ERROR_NO_ROOM and count > spawn.count then -- the place was not made for the load
    count = spawn.count
    status = lib.throng_agent_spawn_many(world._handle, def, count, ids)
  end
  core.check(world, "world:spawn:", status)
  if not (data and ids) then return count end
  for i = 0, count - 1 do
    objects.from_c(world, ids[i]).data = tables.copy(data)
  end
  return count
end

--- Makes an agent, and returns it. With `count` it spreads that many over the place, and returns their number.
---
--- None stands on another: those who find no room stand beside the place. More than it and 2 m round it could hold is
--- an error, and spawns nobody.
---@param spawn throng.Spawn
---@return throng.Agent
---@overload fun(self: throng.World, spawn: throng.SpawnMany): integer
function World:spawn(spawn)
  local handle = core.enter(self, "world:spawn:")
  local def = new_def()
  if spawning.keys:read(def, spawn, "world:spawn:", self) then def.traits = traits.def(spawn, "world:spawn:", self) end
  places.put_on_floor(def.at, spawn, "world:spawn:")
  ---@type any
  local result = (spawn --[[@as throng.SpawnMany]]).count
  if result then
    result = spawn_many(self, def, spawn --[[@as throng.SpawnMany]])
  else
    core.check(self, "world:spawn:", lib.throng_agent_spawn(handle, def, spawned_id))
    result = objects.from_c(self, spawned_id[0])
    if spawn.data then result.data = spawn.data end
  end
  return events.flush(self, result)
end

return spawning
