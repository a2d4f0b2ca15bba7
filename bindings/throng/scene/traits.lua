-- The keys of a kind, which `spawn` and `set` accept too.
local builtins = require "throng.scene.builtins"
local check = require "throng.checks.check"
local columns = require "throng.scene.columns"
local defs = require "throng.ffi.defs"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local schema = require "throng.checks.schema"

local traits = {}

---@alias throng.Range number|number[] a number, or `{ low, high }` to draw one for each agent
---@alias throng.Names string|string[]|false one name, several, or none

---@class throng.Kind
---@field [string] any the name of one of the scene's columns takes a number or a range
---@field radius? throng.Range 0.05 to 5 m; 0.25 by default
---@field speed? throng.Range when walking freely, up to 50 m/s; 1.4
---@field acceleration? throng.Range when setting off; three times the speed, per second
---@field priority? throng.Range 0 to 1: the lower gives way to the higher; 0.5
---@field patience? throng.Range seconds that it will queue, or watch a spectacle; no end by default
---@field assertiveness? throng.Range 0 to 1: walks faster, and is the priority unless that is given; 0.5
---@field personal_space? throng.Range more distance that it keeps to others in queues, groups and goals; 0
---@field age? throng.Range years: scales the speed, which is that at 30
---@field familiarity? throng.Range 0 to 1: the share of places to which it knows the way; 1
---@field curiosity? throng.Range 0 to 1: how likely it is to stop and look; 0.5
---@field courage? throng.Range 0 to 1: how likely it is to take no notice of a scare; 0
---@field turn_rate? throng.Range radians a second; with it, one moves only along its heading, like a cart
---@field tint? integer 0xRRGGBB in its drawing record, in place of a drawn one
---@field animation? integer 0 to 255, the game's own, in its drawing record; 0
---@field tags? throng.Names names for filters
---@field areas? throng.Names it walks only inside these
---@field avoid_areas? throng.Names it keeps out of these

--- Its readers fill a ThrongTraitsDef.
traits.keys = schema.new()
traits.keys:allow(function(world) return columns.names(world).set end)

--- What `agent:get` answers for each key.
---@type table<string, fun(agent: throng.Agent, handle: any): any>
traits.getters = {}

local new_def = defs.maker("traits")
local new_numbers = defs.array_of("ThrongTrait")
local number_pointer = ffi.typeof("ThrongTrait *")
local number_value = ffi.new("double[1]")
local current = defs.output("ThrongTraitsDef")

--- A def for `traits.keys` to fill.
---@return any
function traits.new_def()
  local def = new_def()
  def.numbers = new_numbers(lib.THRONG_TRAIT_COUNT)
  return def
end

--- The traits of a table that another schema has already checked.
---@param input table
---@param path string
---@param world throng.World
---@return any
function traits.def(input, path, world)
  local def = traits.new_def()
  traits.keys:fill(def, builtins.in_units(input, world._meter), path, world)
  columns.write(def, columns.names(world).list, input, path)
  return def
end

--- Adds a numeric trait under the key that the library gives it.
---@param constant integer a ThrongTraitKey
local function add_number(constant)
  local key = defs.read_name(lib.throng_trait_name(constant)) --[[@as string]]
  traits.keys:add(key, function(def, value, path)
    local trait = ffi.cast(number_pointer, def.numbers)[def.number_count]
    trait.key, trait.value.low, trait.value.high = constant, check.range(value, path)
    def.number_count = def.number_count + 1
  end)
  traits.getters[key] = function(agent, handle)
    objects.check(agent, "agent:get:", lib.throng_agent_trait(handle, agent.id, constant, number_value))
    return number_value[0]
  end
end

--- Adds a key that is the field of that name in ThrongTraitsDef.
---@param key string
---@param to_c fun(value: any, path: string, world: throng.World): any
---@param from_c fun(field: any, world: throng.World): any
function traits.add_field(key, to_c, from_c)
  traits.keys:add(key, function(def, value, path, world) def[key] = to_c(value, path, world) end)
  traits.getters[key] = function(agent, handle)
    objects.check(agent, "agent:get:", lib.throng_agent_traits(handle, agent.id, current))
    return from_c(current[key], agent._world)
  end
end

for constant = 0, lib.THRONG_TRAIT_COUNT - 1 do
  add_number(constant)
end
traits.add_field("tags", defs.names, defs.read_names)
traits.add_field("areas", defs.names, defs.read_names)
traits.add_field("avoid_areas", defs.names, defs.read_names)

return traits
