-- Budget overruns: the one finding that depends on the clock.
local clock = require "throng.ffi.thread_clock"
local throng = require "throng"

---@class throng.checker.Budget
---@field private world throng.World
---@field private findings throng.checker.Findings
---@field private limit number ms
---@field private ticks number[] ms, of this second
---@field private seconds number[] ms, the median tick of each
local Budget = {}
Budget.__index = Budget

local FAULT = { name = "budget overruns", weight = 0.5, least = 0 }
local CAUSES = {
  budget = {
    problem = "take {taken} ms a tick, against a budget of {limit} ms",
    setting = "tiers.budget_ms",
    advice = "raise it, or lower tiers.max_mid, tiers.promote or the crowd",
  },
  real_time = {
    problem = "take {taken} ms a tick, and a tick lasts {limit} ms",
    setting = "tiers.max_mid",
    advice = "set or lower it, spawn fewer, or have the scripts do less on each tick",
  },
}
local LEAST_SECONDS, LEAST_SHARE = 3, 0.2

---@param numbers number[]
---@return number
local function median(numbers)
  table.sort(numbers)
  return numbers[math.ceil(#numbers / 2)]
end

---@param world throng.World
---@param findings throng.checker.Findings
---@return throng.checker.Budget
function Budget.new(world, findings)
  local limit = (world:scene().tiers or {}).budget_ms or 0
  return setmetatable({ world = world, findings = findings, limit = limit, ticks = {}, seconds = {} }, Budget)
end

--- Runs a tick, and times it with its scripts. This thread works through the whole of it.
function Budget:step()
  local began = clock()
  self.world:step()
  table.insert(self.ticks, clock() - began)
  if #self.ticks < throng.ticks_per_second then return end
  table.insert(self.seconds, median(self.ticks))
  self.ticks = {}
end

---@param crowd throng.checker.Subject
function Budget:conclude(crowd)
  local limit, over = self.limit > 0 and self.limit or 1000 / throng.ticks_per_second, {}
  for second, taken in ipairs(self.seconds) do
    if taken > limit then
      over[#over + 1], crowd.time = taken, crowd.time or second - 1
    end
  end
  if #over == 0 or #over < math.max(math.min(LEAST_SECONDS, #self.seconds), LEAST_SHARE * #self.seconds) then return end
  crowd.details = { taken = ("%.3g"):format(median(over)), limit = ("%.3g"):format(limit) }
  self.findings:observe(FAULT, self.limit > 0 and CAUSES.budget or CAUSES.real_time, crowd)
end

return Budget
