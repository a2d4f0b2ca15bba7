-- The `flying` key of a kind, and the `height` of an obstacle.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local schema = require "throng.checks.schema"
local things = require "throng.scene.things"
local traits = require "throng.scene.traits"

--- `{ low, high }`, the band of altitudes that it keeps to, may also be given by name.
---@class throng.Flying
---@field low? number
---@field high? number
---@field min_speed? number half its speed by default; with 0 it can hover
---@field turn_rate? number radians a second at most; 2
---@field climb_rate? number up or down, at most; 0.3 of its speed, and at least 1 m/s

---@class throng.Kind
---@field flying? throng.Flying|false it flies between two altitudes, over obstacles that are lower

---@class throng.Obstacle
---@field height? number those who fly lower go round it; 3 m by default

local new_def = defs.maker("flight")

local keys = schema
  .new()
  :field("low", check.not_negative)
  :field("high", check.positive)
  :field("min_speed", check.not_negative)
  :field("turn_rate", check.positive)
  :field("climb_rate", check.positive)
  :require("low")
  :require("high")

local BAND = { "low", "high" }

---@param value any
---@param path string
---@return any
local function to_c(value, path)
  local def = new_def()
  if value == false then return def end
  if type(value) ~= "table" then errors.expected(path, "{ low, high } or false", value) end
  local named = {}
  for key, item in pairs(value) do
    if BAND[key] and value[BAND[key]] ~= nil then errors.raise(errors.join(path, BAND[key]), "is given twice") end
    named[BAND[key] or key] = item
  end
  keys:read(def, named, path)
  return def
end

---@param def any
---@return throng.Flying|false
local function from_c(def)
  if def == nil or def.high == 0 then return false end
  local function given(value) return value >= 0 and value or nil end
  return {
    def.low,
    def.high,
    min_speed = given(def.min_speed),
    turn_rate = def.turn_rate,
    climb_rate = given(def.climb_rate),
  }
end

traits.add_field("flying", to_c, from_c)

things.keys.obstacle:field("height", check.limit)
