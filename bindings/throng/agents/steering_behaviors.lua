-- What may be said of each steering behaviour: the way into a ThrongBehaviorDef, and back.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"

local steering_behaviors = {}

--- docs/steering.md says which behaviour takes which, and the defaults.
---@class throng.SteeringBehaviorOptions
---@field weight? throng.Range 1
---@field target? throng.Place|throng.Point[] without one, the nearest agent of `kinds`, or else the nearest body
---@field kinds? throng.Names
---@field radius? throng.Range
---@field field_of_view? throng.Range radians from edge to edge
---@field distance? throng.Range
---@field lookahead? throng.Range seconds
---@field jitter? throng.Range radians a second
---@field whiskers? integer
---@field other? throng.Place
---@field offset? number[] forward, right
---@field velocity? number[]
---@field points? number[]|throng.Point[]
---@field loop? boolean
---@field side? "left"|"right"

--- A weight, a target, or a table of options; `false` leaves it out.
---@alias throng.SteeringBehavior number|boolean|throng.Place|throng.Point[]|throng.SteeringBehaviorOptions

---@class throng.SteeringBehaviorOption
---@field read throng.Reader
---@field describe fun(def: any, world: throng.World): any nil when it was not given

---@param value any
---@return boolean
local function is_place(value)
  return type(value) ~= "table"
    or value[1] ~= nil
    or value.x ~= nil
    or value.shape ~= nil
    or objects.is_agent(value)
    or shapes.is_shape(value)
end

---@param field string
---@param checker fun(value: any, path: string): any
---@param unset? any what the def holds when it was not given, unless that is NaN
---@return throng.SteeringBehaviorOption
local function value_option(field, checker, unset)
  return {
    read = function(def, value, path) def[field] = checker(value, path) end,
    describe = function(def)
      local value = def[field]
      if value == value and value ~= unset then return value end
    end,
  }
end

--- A number, or a range from which each agent draws its own.
---@param field string
---@param checker fun(value: any, path: string): number
---@param unset? number
---@return throng.SteeringBehaviorOption
local function range_option(field, checker, unset)
  local single, high_field = value_option(field, checker, unset), field .. "_high"
  return {
    read = function(def, value, path, world)
      if type(value) ~= "table" then return single.read(def, value, path, world) end
      local low, high = check.range(value, path)
      def[field], def[high_field] = checker(low, errors.join(path, 1)), high
    end,
    describe = function(def, world)
      return def[high_field] > def[field] and { def[field], def[high_field] } or single.describe(def, world)
    end,
  }
end

---@param field string
---@return throng.SteeringBehaviorOption
local function place(field)
  return {
    read = places.reader(field),
    describe = function(def, world) return places.read(def[field], world) end,
  }
end

---@type throng.SteeringBehaviorOption
local vector = {
  read = function(def, value, path)
    def.x, def.y = places.vector(value, path)
  end,
  describe = function(def) return (def.x ~= 0 or def.y ~= 0) and { def.x, def.y } or nil end,
}

--- Either x1, y1, x2, y2, ... or a list of points.
---@type throng.Reader
local function read_points(def, list, path, world)
  local wanted = "two or more points"
  local flat = type(check.list(list, path, wanted)[1]) == "number"
  local count = flat and #list / 2 or #list
  if count < 2 or count % 1 ~= 0 then errors.expected(path, wanted, list) end
  local numbers = defs.doubles(2 * count --[[@as integer]])
  for i = 1, #list do
    if flat then
      numbers[i - 1] = check.number(list[i], errors.join(path, i))
    else
      numbers[2 * i - 2], numbers[2 * i - 1] = places.point(list[i], errors.join(path, i), world)
    end
  end
  def.points, def.point_count = numbers, count
end

---@type table<string, throng.SteeringBehaviorOption>
local options = {
  weight = range_option("weight", check.number),
  radius = range_option("radius", check.not_negative, 0),
  field_of_view = range_option("field_of_view", check.not_negative),
  distance = range_option("distance", check.not_negative),
  lookahead = range_option("lookahead", check.not_negative),
  jitter = range_option("jitter", check.not_negative),
  whiskers = value_option("whiskers", function(value, path) return check.integer(value, path, 3, 5) end, 3),
  loop = value_option("loop", check.boolean, false),
  target = place("target"),
  other = place("other"),
  offset = vector,
  velocity = vector,
  kinds = {
    read = function(def, value, path) def.kinds = defs.names(value, path) end,
    describe = function(def) return def.kinds ~= nil and defs.read_names(def.kinds) or nil end,
  },
  side = {
    read = function(def, value, path)
      if value ~= "left" and value ~= "right" then
        errors.raise(path, "unknown side %s%s", errors.describe(value), errors.suggestion(value, { "left", "right" }))
      end
      def.left = value == "left"
    end,
    describe = function(def) return def.left and "left" or nil end,
  },
  points = {
    read = read_points,
    describe = function(def)
      local list = {}
      for i = 1, 2 * def.point_count do
        list[i] = def.points[i - 1]
      end
      return list[1] and list or nil
    end,
  },
}

--- Targets that are more than a place.
---@type table<string, throng.Reader>
local target_readers = {}

function target_readers.follow_path(def, value, path, world)
  if type(value) == "string" then return options.target.read(def, value, path, world) end
  if not shapes.is_shape(value) then return read_points(def, value, path, world) end
  if not value.points then errors.expected(path, "a path's name, a line, a polygon or a list of points", value) end
  read_points(def, value.points, errors.join(path, "points"), world)
  def.loop, def.radius = value.type == "polygon", check.not_negative(value.width or 0, path) / 2
end

function target_readers.interpose(def, value, path, world)
  local is_pair = type(value) == "table" and #value == 2 and type(value[1]) ~= "number"
  options.target.read(def, is_pair and value[1] or value, is_pair and errors.join(path, 1) or path, world)
  if is_pair then options.other.read(def, value[2], errors.join(path, 2), world) end
end

function target_readers.match_velocity(def, value, path, world)
  (objects.is_agent(value) and options.target or vector).read(def, value, path, world)
end

local FLOCKING = { "radius", "field_of_view", "kinds" }
local SIGHTED = { "target", "kinds", "radius" }
local PREDICTING = { "target", "kinds", "radius", "lookahead" }
local KEEPING_DISTANCE = { "target", "kinds", "radius", "distance", "lookahead" }

--- Besides `weight`. A target comes first, so that other keys override what it implies.
local option_names = {
  separation = FLOCKING,
  alignment = FLOCKING,
  cohesion = FLOCKING,
  seek = SIGHTED,
  flee = SIGHTED,
  arrive = { "target", "kinds", "radius", "distance" },
  pursue = PREDICTING,
  evade = PREDICTING,
  wander = { "distance", "radius", "jitter" },
  avoid_obstacles = { "whiskers", "field_of_view", "distance", "lookahead" },
  follow_path = { "target", "points", "loop", "radius", "lookahead" },
  follow_wall = { "side", "distance", "radius", "lookahead" },
  follow_flow = { "target" },
  follow_leader = KEEPING_DISTANCE,
  offset_pursuit = { "target", "kinds", "radius", "offset" },
  interpose = { "target", "other", "kinds", "distance" },
  hide = KEEPING_DISTANCE,
  contain = PREDICTING,
  match_velocity = { "target", "kinds", "radius", "velocity" },
  face = SIGHTED,
  order = {},
  push = {},
}

--- The textbook's words for some options.
local synonyms = {
  arrive = { slowing_radius = "radius" },
  follow_path = { path = "target" },
  follow_leader = { leader = "target" },
}

--- By ThrongBehavior.
---@type table<integer, string>
steering_behaviors.names = {}

--- Each fills a ThrongBehaviorDef from anything but `false`.
---@type table<string, throng.Reader>
steering_behaviors.readers = {}

---@param name string
---@return throng.Reader
local function make_reader(name)
  local keys = schema.new():add("weight", options.weight.read)
  local read_target = option_names[name][1] == "target" and (target_readers[name] or options.target.read)
  for _, key in ipairs(option_names[name]) do
    keys:add(key, key == "target" and read_target or options[key].read)
  end
  for word, key in pairs(synonyms[name] or {}) do
    keys:add(word, key == "target" and read_target or options[key].read)
  end
  return function(def, value, path, world)
    -- Where there may be a target, two numbers are a point.
    if type(value) == "number" or (not read_target and type(value) == "table" and type(value[1]) == "number") then
      options.weight.read(def, value, path, world)
    elseif not is_place(value) then
      keys:read(def, value, path, world)
    elseif value ~= true then
      if not read_target then
        errors.expected(path, "a weight or { " .. table.concat(keys:keys(), " =, ") .. " = }", value)
      end
      (read_target --[[@as throng.Reader]])(def, value, path, world)
    end
  end
end

for constant = 0, lib.THRONG_BEHAVIOR_COUNT - 1 do
  local name = defs.read_name(lib.throng_behavior_name(constant)) --[[@as string]]
  steering_behaviors.names[constant], steering_behaviors.readers[name] = name, make_reader(name)
end

--- What was given, for `agent:get`.
---@param def any a ThrongBehaviorDef
---@param world throng.World
---@return throng.SteeringBehaviorOptions
function steering_behaviors.describe(def, world)
  local described = { weight = options.weight.describe(def, world) }
  for _, key in ipairs(option_names[steering_behaviors.names[tonumber(def.behavior)]]) do
    described[key] = options[key].describe(def, world)
  end
  return described
end

return steering_behaviors
