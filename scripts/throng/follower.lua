-- Seek and arrive for things that are not people: cameras, gaze, fades. It needs no world; docs/follower.md has more.
local check = require "throng.checks.check"
local errors = require "throng.checks.errors"
local schema = require "throng.checks.schema"

local follower = {}

errors.blame_callers()

---@class throng.FollowerOptions
---@field time? number seconds in which `arrive` goes nine tenths of the way, limits aside; 0.5
---@field speed? number units a second at most; no limit by default
---@field acceleration? number units a second squared at most; no limit by default
---@field precision? number nearer than this is there; 0.0001

--- A number or an angle is a point whose y stays 0.
---@class throng.Follower
---@field private sort "number"|"angle"|"point"
---@field private options throng.FollowerOptions
---@field private seeking boolean
---@field private x number
---@field private y number
---@field private vx number
---@field private vy number
---@field private target_x number
---@field private target_y number
local Follower = {}
Follower.__index = Follower

local LAGS_IN_TIME = 7.8 -- a critically damped follower goes nine tenths of the way in so many of its lags
local STEPS_IN_LAG, MOST_STEPS = 8, 2000

local option_keys = schema
  .new()
  :field("time", check.positive)
  :field("speed", check.positive)
  :field("acceleration", check.positive)
  :field("precision", check.not_negative)

local function wrap(angle) return (angle + math.pi) % (2 * math.pi) - math.pi end

---@private
---@param call string
---@param x any
---@param y any
---@return number, number
function Follower:read(call, x, y)
  if self.sort ~= "point" then return check.number(x, call), 0 end
  if type(x) == "table" then
    if x.position then return x:position() end
    x, y = x.x or x[1], x.y or x[2]
  end
  return check.number(x, errors.join(call, "x")), check.number(y, errors.join(call, "y"))
end

---@private
---@param x number
---@param y number
---@return number, number?
function Follower:answer(x, y)
  if self.sort == "point" then return x, y end
  return x
end

--- Heads for the target, and slows down so as to stop on it. A point may be two numbers, a table or an agent.
---@param x number|table
---@param y? number
function Follower:arrive(x, y)
  self.target_x, self.target_y = self:read("follower:arrive:", x, y)
  self.seeking = false
end

--- Heads for the target at its full `speed`, and stops dead there.
---@param x number|table
---@param y? number
function Follower:seek(x, y)
  if self.options.speed == math.huge then errors.raise("follower:seek:", "needs a follower with a speed") end
  self.target_x, self.target_y = self:read("follower:seek:", x, y)
  self.seeking = true
end

--- Is there at once, and at rest.
---@param x number|table
---@param y? number
function Follower:jump(x, y) self:put("follower:jump:", x, y) end

---@package
---@param call string
---@param x any
---@param y any
function Follower:put(call, x, y)
  self.target_x, self.target_y = self:read(call, x, y)
  self:land()
end

---@private
function Follower:land()
  self.x, self.y, self.vx, self.vy = self.target_x, self.target_y, 0, 0
end

---@private
---@param seconds number
---@param lag number seconds in which the velocity follows the wanted one
function Follower:step(seconds, lag)
  local options, dx, dy = self.options, self.target_x - self.x, self.target_y - self.y
  if self.sort == "angle" then dx = wrap(dx) end
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance <= options.precision then return self:land() end

  -- Braking with half of its acceleration leaves the other half for the lag.
  local slowed = math.min(distance / (4 * lag), math.sqrt(options.acceleration * distance))
  local pace = math.min(options.speed, self.seeking and math.huge or slowed) / distance
  local gap_x, gap_y = dx * pace - self.vx, dy * pace - self.vy
  local gap = math.sqrt(gap_x * gap_x + gap_y * gap_y)
  local share = math.min(seconds / lag, 1, options.acceleration * seconds / gap)
  self.vx, self.vy = self.vx + gap_x * share, self.vy + gap_y * share
  if (self.vx * dx + self.vy * dy) * seconds >= distance * distance then return self:land() end
  self.x, self.y = self.x + self.vx * seconds, self.y + self.vy * seconds
end

--- Lets that much time pass, and returns the value.
---@param seconds number
---@return number, number?
function Follower:update(seconds)
  local lag = self.options.time / LAGS_IN_TIME
  local steps = math.min(math.ceil(check.not_negative(seconds, "follower:update:") / lag * STEPS_IN_LAG), MOST_STEPS)
  for _ = 1, steps do
    if self:settled() then break end
    self:step(seconds / steps, lag)
  end
  return self:value()
end

--- An angle is from -pi up to pi.
---@return number, number?
function Follower:value() return self:answer(self.sort == "angle" and wrap(self.x) or self.x, self.y) end

---@return number, number?
function Follower:velocity() return self:answer(self.vx, self.vy) end

--- Whether it rests on its target.
---@return boolean
function Follower:settled()
  local still = self.vx == 0 and self.vy == 0
  return still and self.x == self.target_x and self.y == self.target_y
end

---@param sort "number"|"angle"|"point"
---@return fun(start: number|table, options?: throng.FollowerOptions): throng.Follower
local function maker(sort)
  local call = "follower." .. sort .. ":"
  return function(start, options)
    local read = { time = 0.5, speed = math.huge, acceleration = math.huge, precision = 1e-4 }
    option_keys:read(read, options or {}, call)
    local made = setmetatable({ sort = sort, options = read, seeking = false }, Follower)
    made:put(call, start)
    return made
  end
end

follower.number = maker("number")
--- In radians; it turns the shorter way.
follower.angle = maker("angle")
--- It starts from `{ x, y }`.
follower.point = maker("point")

return follower
