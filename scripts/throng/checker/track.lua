-- One agent as the detectors see it, in metres whatever the scene's unit.
local ffi = require "ffi"
local throng = require "throng"

local C = ffi.C --[[@as table<string, integer>]] -- for the constants of throng.h

---@class throng.checker.Track
---@field id number
---@field kind? string
---@field age number seconds since it was first seen
---@field x number
---@field y number
---@field floor? string or link; nil on a level that has neither
---@field floor_number integer on a link, that of its nearer end
---@field changed_floor? boolean since the last sample
---@field carried? boolean by a lift, or from point to point
---@field dx number since the last sample
---@field dy number
---@field vx number
---@field vy number
---@field radius number
---@field free_speed number
---@field has_target boolean
---@field target_x number
---@field target_y number
---@field to_target number infinite without one on its floor
---@field target_still number seconds for which the target has not moved
---@field arrived boolean it stands at its target, or has just left it for another
---@field wall number
---@field overlap number
---@field near integer
---@field touching integer
---@field purpose integer
---@field behaviors integer
---@field own_steering boolean a script gave it, in place of its kind's
---@field tier integer
---@field states table[] one for each detector
---@field observed table<integer, true> the detectors whose fault it has shown
local Track = {}
Track.__index = Track

Track.SAMPLE_TICKS = 3
Track.SAMPLE = Track.SAMPLE_TICKS / throng.ticks_per_second -- seconds

Track.RESTING, Track.WAITING = C.THRONG_PURPOSE_NONE, C.THRONG_PURPOSE_WAITING
Track.ORDERED, Track.ON_PATH = C.THRONG_PURPOSE_ORDER, C.THRONG_PURPOSE_PATH
Track.LED, Track.STEERED = C.THRONG_PURPOSE_LED, C.THRONG_PURPOSE_STEERING
Track.HERO, Track.BACKGROUND = C.THRONG_TIER_HERO, C.THRONG_TIER_BACKGROUND

local AT_TARGET = 0.75 -- m
local point = {}

--- A mask for `uses`.
---@param ... string names of steering behaviours
---@return integer
function Track.behaviors_named(...)
  local mask = 0
  for _, name in ipairs { ... } do
    mask = bit.bor(mask, bit.lshift(1, C["THRONG_BEHAVIOR_" .. name:upper()]))
  end
  return mask
end

---@param x number
---@param y number
---@return number
function Track.length(x, y) return math.sqrt(x * x + y * y) end

---@param id number
---@param x number
---@param y number
---@return throng.checker.Track
function Track.new(id, x, y)
  local track = { id = id, age = 0, x = x, y = y, target_x = x, target_y = y, to_target = math.huge }
  track.target_still, track.states, track.observed = 0, {}, {}
  return setmetatable(track, Track)
end

---@param reading throng.Reading
---@param meter number
function Track:read(reading, meter)
  local x, y, target_x, target_y =
    reading.x / meter, reading.y / meter, reading.target_x / meter, reading.target_y / meter
  local target_step = Track.length(target_x - self.target_x, target_y - self.target_y)
  local moved_on = self.to_target < AT_TARGET and target_step > 1
  self.target_still = target_step < 0.01 and self.target_still + Track.SAMPLE or 0
  self.arrived = moved_on or reading.status == C.THRONG_AGENT_ARRIVED
  self.dx, self.dy, self.x, self.y = x - self.x, y - self.y, x, y
  self.has_target, self.target_x, self.target_y = reading.has_target, target_x, target_y
  self.to_target = reading.has_target
      and reading.floor == reading.target_floor
      and Track.length(target_x - x, target_y - y)
    or math.huge
  self.vx, self.vy, self.free_speed = reading.vx / meter, reading.vy / meter, reading.free_speed / meter
  self.radius, self.wall = reading.radius / meter, reading.wall / meter
  self.overlap, self.near, self.touching = reading.overlap, reading.neighbors, reading.touching
  self.purpose, self.behaviors, self.tier = reading.purpose, reading.behaviors, reading.tier
  self.own_steering, self.floor_number = reading.own_steering, reading.floor
end

--- Whether its steering has any of those behaviours.
---@param mask integer
---@return boolean
function Track:uses(mask) return bit.band(self.behaviors, mask) ~= 0 end

---@return boolean
function Track:is_under_way() return self.purpose == Track.ORDERED or self.purpose == Track.ON_PATH end

--- Where it is, as the world's calls take it. The table is used again by the next call.
---@param meter number
---@return throng.Point
function Track:point(meter)
  point[1], point[2], point.floor = self.x * meter, self.y * meter, self.floor
  return point
end

--- Metres from it to the first wall along a direction, up to `reach`.
---@param world throng.World
---@param dx number
---@param dy number
---@param reach number
---@return number
function Track:clearance_toward(world, dx, dy, reach)
  local meter, scale = world:meter(), reach / math.max(Track.length(dx, dy), 1e-9)
  local x, y = world:raycast(self:point(meter), (self.x + dx * scale) * meter, (self.y + dy * scale) * meter)
  return x and Track.length(x / meter - self.x, y / meter - self.y) or reach
end

return Track
