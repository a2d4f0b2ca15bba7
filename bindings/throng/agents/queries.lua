-- Filters, and the calls that count, find or change the agents who match one.
local agents = require "throng.agents.agents"
local bit = require "bit"
local check = require "throng.checks.check"
local columns = require "throng.scene.columns"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"

local queries = {}

---@class throng.World
local World = core.World

--- An agent matches when it meets every key, and meets a list when it meets any entry. Bodies never match.
---@class throng.Filter
---@field kind? string|string[] a name, or any in a list
---@field tag? string|string[] a name, or any in a list
---@field tier? throng.Tier|throng.Tier[] a name, or any in a list
---@field status? throng.Status|throng.Status[] a name, or any in a list
---@field floor? string those on that floor or link. Points of the call that say no floor are on it too
---@field within? throng.Place those in a place
---@field radius? number widens `within`; a point or an agent needs one. Alone, it is measured from `sees`, or from
--- the point of `nearest` or `blast`
---@field except? throng.Agent|throng.Agent[] all but this agent, or this list of them
---@field below? throng.Amounts those with less, or more, in each of these columns
---@field above? throng.Amounts those with less, or more, in each of these columns
---@field sees? throng.Point those with no wall but a transparent one between them and this point
---@field field_of_view? number the whole angle within which they face `sees`

local LARGEST_ID = 2 ^ 46 - 1

local new_def = defs.maker("filter")
local count = ffi.new("int32_t[1]")
local found = ffi.new("const ThrongAgentId *[1]")
local nearest_id = ffi.new("ThrongAgentId[1]")
local measure = ffi.new("double[1]")

---@param enum throng.Enum
---@return fun(value: any, path: string): integer
local function bits_of(enum)
  return function(value, path)
    local bits = 0
    for _, name in ipairs(check.names(value, path)) do
      bits = bit.bor(bits, bit.lshift(1, enum.value(name, path)))
    end
    if bits == 0 then errors.expected(path, "at least one name", value) end
    return bits
  end
end

---@type throng.Reader
local function read_except(def, value, path, world)
  def.except, def.except_count = objects.ids(value, path, world)
end

--- Its readers fill a ThrongFilterDef.
queries.filter_keys = schema
  .new()
  :field("kind", defs.names, "kinds")
  :field("tag", defs.names, "tags")
  :field("tier", bits_of(enums.tier), "tiers")
  :field("status", bits_of(enums.status), "statuses")
  :field("floor", defs.name)
  :add("within", places.reader("within"))
  :field("radius", check.not_negative)
  :add("except", read_except)
  :add("below", function(def, value, path, world)
    def.below, def.below_count = columns.amounts(value, path, world)
  end)
  :add("above", function(def, value, path, world)
    def.above, def.above_count = columns.amounts(value, path, world)
  end)
  :add("sees", function(def, value, path, world) places.write_point(def.sees, value, path, world) end)
  :field("field_of_view", check.not_negative)

---@param filter any
---@param path string
---@param world throng.World
---@return any def
local function fill_filter(filter, path, world)
  local def = new_def()
  queries.filter_keys:fill(def, filter, path, world)
  if filter.sees then places.put_on_floor(def.sees, filter, path) end
  return def
end

---@param filter any
---@param path string
---@param world throng.World
---@return any def a ThrongFilterDef, with its `radius` as it was given
function queries.read_filter(filter, path, world)
  queries.filter_keys:check(filter, path, world)
  return fill_filter(filter, path, world)
end

--- `queries.filter_def`, for a filter whose keys have been checked.
---@param filter any
---@param path string
---@param world throng.World
---@param center? any
---@return any? def
local function checked_filter_def(filter, path, world, center)
  if filter == nil then return nil end
  local def = fill_filter(filter, path, world)
  if center then places.put_on_floor(center, filter, path) end
  if filter.radius and not filter.within then
    if not (center or filter.sees) then
      errors.raise(errors.join(path, "radius"), "needs 'within', the place that it is measured from")
    end
    def.within = center or def.sees
  end
  return def
end

---@param filter any
---@param path string
---@param world throng.World
---@param center? any a ThrongPlace: the call's point, from which a `radius` without `within` is measured
---@return any? def a ThrongFilterDef, or nil to match all
function queries.filter_def(filter, path, world, center)
  if filter ~= nil then queries.filter_keys:check(filter, path, world) end
  return checked_filter_def(filter, path, world, center)
end

--- How many match.
---@param filter? throng.Filter
---@return integer
function World:count(filter)
  local handle = core.enter(self, "world:count:")
  local def = queries.filter_def(filter, "world:count:", self)
  core.check(self, "world:count:", lib.throng_world_count(handle, def, count))
  return count[0]
end

--- An array of those who match, in id order.
---@param filter? throng.Filter
---@return throng.Agent[]
function World:find(filter)
  local handle = core.enter(self, "world:find:")
  local def = queries.filter_def(filter, "world:find:", self)
  core.check(self, "world:find:", lib.throng_world_find(handle, def, found, count))
  return objects.list(self, found[0], 0, count[0])
end

--- Games call `nearest` for every unit, so all but the check of its keys is here, where it can be compiled.
---@param world throng.World
---@param point any
---@param filter any
---@param third any
---@return throng.Agent? agent
---@return number? distance
local function find_nearest(world, point, filter, third)
  local handle = core.enter(world, "world:nearest:")
  local given = places.take_into(places.scratch, world, "world:nearest:", point, filter, third)
  local def = checked_filter_def(given, "world:nearest:", world, places.scratch)
  core.check(world, "world:nearest:", lib.throng_world_nearest_at(handle, places.scratch, def, nearest_id, measure))
  local id = tonumber(nearest_id[0]) --[[@as number]]
  if id == 0 then return nil end
  return objects.get(world, id), measure[0]
end

--- The nearest who matches, or nil.
---
--- A `kind` or `tag` that few have is found as quickly in any crowd.
---@param point throng.Point
---@param filter? throng.Filter
---@return throng.Agent? agent
---@return number? distance between the point and its centre
---@overload fun(self: throng.World, x: number, y: number, filter?: throng.Filter): throng.Agent?, number?
function World:nearest(point, filter, ...)
  local given = filter
  if type(point) == "number" then given = ... end
  if given ~= nil then queries.filter_keys:check(given, "world:nearest:", self) end
  -- Every branch of the compiled code ends at the return of a function with `...`. After a tail call it would run on
  -- into the game's loop, fail at the next check of keys, and be left to the interpreter.
  local agent, distance = find_nearest(self, point, filter, ...)
  if agent then return agent, distance end
  return nil
end

--- `agent:set` for all who match. It returns how many.
---@param filter? throng.Filter
---@param changes throng.Changes
---@return integer count
function World:set(filter, changes)
  local handle = core.enter(self, "world:set:")
  local filter_def = queries.filter_def(filter, "world:set: filter", self)
  local change_def = agents.change_def(changes, "world:set: changes", self)
  core.check(self, "world:set:", lib.throng_world_set(handle, filter_def, change_def, count))
  local changed = count[0]
  return events.flush(self, changed)
end

--- The agent with that id, or nil.
---@param id number
---@return throng.Agent?
function World:agent(id)
  local handle = core.enter(self, "world:agent:")
  check.integer(id, "world:agent: id", 0, 2 ^ 53)
  return id <= LARGEST_ID and lib.throng_agent_alive(handle, id) and objects.get(self, id) or nil
end

--- People per square metre, over the 2 m around the point.
---
--- That is so whatever the scene's unit.
---@param point throng.Point
---@return number
---@overload fun(self: throng.World, x: number, y: number): number
function World:density(point, second)
  local handle = core.enter(self, "world:density:")
  places.take_into(places.scratch, self, "world:density:", point, second)
  core.check(self, "world:density:", lib.throng_world_density_at(handle, places.scratch, measure))
  return measure[0]
end

return queries
