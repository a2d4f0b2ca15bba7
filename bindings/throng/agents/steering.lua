-- The `steering`, `mass`, `max_force`, `avoidance` and `contacts` keys of a kind, and `agent:steer`.
local builtins = require "throng.scene.builtins"
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local schema = require "throng.checks.schema"
local steering_behaviors = require "throng.agents.steering_behaviors"
local traits = require "throng.scene.traits"

---@class throng.Steering
---@field separation? throng.SteeringBehavior
---@field alignment? throng.SteeringBehavior
---@field cohesion? throng.SteeringBehavior
---@field seek? throng.SteeringBehavior
---@field flee? throng.SteeringBehavior
---@field arrive? throng.SteeringBehavior
---@field pursue? throng.SteeringBehavior
---@field evade? throng.SteeringBehavior
---@field wander? throng.SteeringBehavior
---@field avoid_obstacles? throng.SteeringBehavior
---@field follow_path? throng.SteeringBehavior
---@field follow_wall? throng.SteeringBehavior
---@field follow_flow? throng.SteeringBehavior
---@field follow_leader? throng.SteeringBehavior
---@field offset_pursuit? throng.SteeringBehavior
---@field interpose? throng.SteeringBehavior
---@field hide? throng.SteeringBehavior
---@field contain? throng.SteeringBehavior
---@field match_velocity? throng.SteeringBehavior
---@field face? throng.SteeringBehavior
---@field order? throng.Range the weight of the agent's order; 1
---@field push? throng.Range the weight of `agent:push`; 1
---@field flockmates? throng.Names the kinds that separation, alignment and cohesion heed; all
---@field mixer? "weighted"|"priority"|"context"
---@field priorities? throng.Names the behaviours that the priority mixer serves first, in order

---@class throng.Kind
---@field steering? throng.Steering|false steering behaviours and their mixer
---@field mass? throng.Range steering accelerates it by at most `max_force / mass`; 1
---@field max_force? throng.Range its acceleration by default

local BEHAVIOR_SIZE = ffi.sizeof("ThrongBehaviorDef")

local mixer = enums.new("mixer", "THRONG_MIXER_", { "weighted", "priority", "context" })
local new_def = defs.maker("steering")
local new_change = defs.maker("change")
local new_behaviors = defs.array_of("ThrongBehaviorDef")
local new_ranges = defs.array_of("ThrongRange")
local behavior_pointer = ffi.typeof("ThrongBehaviorDef *")
local mass_and_force = ffi.new("double[2]")

--- Its readers fill a ThrongSteeringDef.
local keys = schema.new():field("mixer", mixer.value)
local names = {}

---@param def any
---@param constant integer
---@return any behavior a pointer to a ThrongBehaviorDef
local function add_behavior(def, constant)
  local behavior = ffi.cast(behavior_pointer, def.behaviors) + def.behavior_count
  lib.throng_behavior_def_init(behavior, BEHAVIOR_SIZE)
  def.behavior_count, behavior.behavior = def.behavior_count + 1, constant
  return behavior
end

---@param def any
---@param constant integer
---@return any? behavior
local function find_behavior(def, constant)
  for i = 0, def.behavior_count - 1 do
    if def.behaviors[i].behavior == constant then return ffi.cast(behavior_pointer, def.behaviors) + i end
  end
end

for constant = 0, #steering_behaviors.names do
  local name = steering_behaviors.names[constant]
  local read = steering_behaviors.readers[name]
  names[#names + 1] = name
  keys:add(name, function(def, value, path, world)
    if value ~= false then read(add_behavior(def, constant), value, path, world) end
  end)
end

local behavior_enum = enums.new("behaviour", "THRONG_BEHAVIOR_", names)

keys:add("flockmates", function(def, value, path)
  local kinds = defs.names(value, path)
  for constant = lib.THRONG_BEHAVIOR_SEPARATION, lib.THRONG_BEHAVIOR_COHESION do
    local behavior = find_behavior(def, constant)
    if behavior and behavior.kinds == nil then behavior.kinds = kinds end
  end
end)

keys:add("priorities", function(def, value, path)
  for rank, name in ipairs(check.names(value, path)) do
    local constant = behavior_enum.value(name, errors.join(path, rank))
    local always_mixed = name == "order" or name == "push"
    local behavior = find_behavior(def, constant) or always_mixed and add_behavior(def, constant)
    if behavior and behavior.rank == 0 then behavior.rank = rank end
  end
end)

---@param value any
---@param path string
---@param world throng.World
---@return any
local function to_c(value, path, world)
  local def = new_def()
  if value ~= false then
    def.behaviors = new_behaviors(lib.THRONG_BEHAVIOR_COUNT)
    keys:read(def, value, path, world)
  end
  return def
end

---@param def any
---@param world throng.World
---@return throng.Steering
local function from_c(def, world)
  if def == nil then return {} end
  local described, ranked, ranks = {}, {}, {}
  for i = 0, def.behavior_count - 1 do
    local behavior = def.behaviors[i]
    local name = steering_behaviors.names[tonumber(behavior.behavior)]
    described[name], ranks[name] = steering_behaviors.describe(behavior, world), behavior.rank
    if behavior.rank > 0 then table.insert(ranked, name) end
  end
  table.sort(ranked, function(a, b) return ranks[a] < ranks[b] end)
  described.priorities = ranked[1] and ranked
  if def.mixer ~= lib.THRONG_MIXER_WEIGHTED then described.mixer = mixer.names[tonumber(def.mixer)] end
  return described
end

traits.add_field("steering", to_c, from_c)

for index, key in ipairs { "mass", "max_force" } do
  traits.keys:add(key, function(def, value, path)
    local range = new_ranges(1)
    range.low, range.high = check.range(value, path)
    def[key] = range
  end)
  traits.getters[key] = function(agent, handle)
    objects.check(agent, "agent:get:", lib.throng_agent_mass(handle, agent.id, mass_and_force, mass_and_force + 1))
    return mass_and_force[index - 1]
  end
end

---@class throng.Agent
local Agent = objects.Agent

--- Replaces its steering, which adds to its order, or moves it alone when it has none.
---@param wanted throng.Steering|false
function Agent:steer(wanted)
  local handle = objects.enter(self, "agent:steer:")
  local change, def = new_change(), traits.new_def()
  change.traits, def.steering = def, to_c(builtins.in_units(wanted, self._world._meter), "agent:steer:", self._world)
  objects.check(self, "agent:steer:", lib.throng_agent_set(handle, self.id, change))
end

---@alias throng.Avoidance "default"|"orca"|"social_force"|"none"
local models = enums.new("avoidance model", "THRONG_AVOIDANCE_", { "default", "orca", "social_force", "none" })

---@class throng.Kind
---@field avoidance? throng.Avoidance how it gets round others: "default", "orca", "social_force" or "none"
---@field contacts? boolean with false it passes through others, and they through it

traits.add_field("avoidance", models.value, function(model) return models.names[tonumber(model)] end)
traits.add_field(
  "contacts",
  function(value, path) return check.boolean(value, path) and lib.THRONG_SWITCH_ON or lib.THRONG_SWITCH_OFF end,
  function(switch) return switch == lib.THRONG_SWITCH_ON end
)
