-- The world's own random numbers, which are seeded and part of its state.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"

---@class throng.World
local World = core.World

local LARGEST_INTEGER = 2 ^ 51

---@param path string
---@param low number
---@param high number
local function check_order(path, low, high)
  if low > high then errors.raise(path, "low is %s, which is above high, %s", low, high) end
end

--- A seeded number from `low` up to, but not including, `high`.
---
--- One argument is `high`, from 0; none means 0 to 1.
---@param low? number
---@param high? number
---@return number
function World:random(low, high)
  local handle = core.enter(self, "world:random:")
  if high == nil then
    low, high = 0, low == nil and 1 or low
  end
  low, high = check.number(low, "world:random: low"), check.number(high, "world:random: high")
  check_order("world:random:", low, high)
  return low + (high - low) * lib.throng_world_random(handle)
end

--- A seeded integer from `low` to `high`, both included.
---
--- One argument is `high`, from 1.
---@param low integer
---@param high? integer
---@return integer
function World:integer(low, high)
  local handle = core.enter(self, "world:integer:")
  if high == nil then
    low, high = 1, low
  end
  check.integer(low, "world:integer: low", -LARGEST_INTEGER, LARGEST_INTEGER)
  check.integer(high, "world:integer: high", -LARGEST_INTEGER, LARGEST_INTEGER)
  check_order("world:integer:", low, high)
  return low + math.floor((high - low + 1) * lib.throng_world_random(handle))
end
