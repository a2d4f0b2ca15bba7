-- The `steering` key of a kind, and `agent:steer`.
local check = require "throng.check"
local defs = require "throng.defs"
local errors = require "throng.errors"
local ffi = require "ffi"
local lib = require "throng.library"
local objects = require "throng.objects"
local schema = require "throng.schema"
local traits = require "throng.traits"

local steering = {}

---@alias throng.Flocking number|{ weight?: number, radius?: number }|false a weight, or a weight and how far it looks

---@class throng.Steering
---@field separation? throng.Flocking
---@field alignment? throng.Flocking
---@field cohesion? throng.Flocking

---@class throng.Kind
---@field steering? throng.Steering|false

--- Its readers fill a ThrongSteeringDef.
steering.keys = schema.new()

local new_def = defs.maker("steering")
local new_behaviors = defs.maker("behavior")
local new_change = defs.maker("change")
local behavior_pointer = ffi.typeof("ThrongBehaviorDef *")

---@type table<integer, { name: string, describe: fun(def: any, world: throng.World): table }>
local behaviors = {}

--- Adds one of C's ThrongBehavior, named alike. A bare number is its weight, and `false` leaves it out.
---@param name string
---@param read throng.Reader fills a ThrongBehaviorDef from any other value
---@param describe fun(def: any, world: throng.World): table the way back, for `agent:get`
function steering.add_behavior(name, read, describe)
  local constant = lib["THRONG_BEHAVIOR_" .. name:upper()]
  behaviors[constant] = { name = name, describe = describe }
  steering.keys:add(name, function(def, value, path, world)
    if value == false then return end
    local behavior = ffi.cast(behavior_pointer, def.behaviors)[def.behavior_count]
    def.behavior_count, behavior.behavior = def.behavior_count + 1, constant
    if type(value) == "number" then
      behavior.weight = check.number(value, path)
    else
      read(behavior, value, path, world)
    end
  end)
end

local flocking_keys = schema.new():field("weight", check.number):field("radius", check.not_negative)

---@type throng.Reader
local function read_flocking(def, value, path)
  if type(value) ~= "table" then errors.expected(path, "a weight or { weight =, radius = }", value) end
  flocking_keys:read(def, value, path)
end

local function describe_flocking(def) return { weight = def.weight, radius = def.radius > 0 and def.radius or nil } end

steering.add_behavior("separation", read_flocking, describe_flocking)
steering.add_behavior("alignment", read_flocking, describe_flocking)
steering.add_behavior("cohesion", read_flocking, describe_flocking)

---@param value any
---@param path string
---@param world throng.World
---@return any
local function to_c(value, path, world)
  local def = new_def()
  if value ~= false then
    def.behaviors = new_behaviors(steering.keys:size())
    steering.keys:read(def, value, path, world)
  end
  return def
end

---@param def any
---@param world throng.World
---@return throng.Steering
local function from_c(def, world)
  local described = {}
  for i = 0, def ~= nil and def.behavior_count - 1 or -1 do
    local behavior = behaviors[def.behaviors[i].behavior]
    described[behavior.name] = behavior.describe(def.behaviors[i], world)
  end
  return described
end

traits.add_field("steering", to_c, from_c)

---@class throng.Agent
local Agent = objects.Agent

--- Replaces its steering, which adds to its order, or moves it alone when it has none.
---@param wanted throng.Steering|false
function Agent:steer(wanted)
  local handle = objects.enter(self, "agent:steer:")
  local change, def = new_change(), traits.new_def()
  change.traits, def.steering = def, to_c(wanted, "agent:steer:", self._world)
  objects.check(self, "agent:steer:", lib.throng_agent_set(handle, self.id, change))
end

return steering
