-- How long the market's fields take to follow a change, and the dearest tick meanwhile, in CPU time on one thread.
local throng = require "throng"

local CHANGES = {
  { "a cart across an aisle", "obstacle", { shape = throng.rect(22.2, 15, 0.6, 5), debounce = 0 } },
  { "a fence across the square", "obstacle", { shape = throng.rect(36.8, 9, 0.2, 20), debounce = 0 } },
  { "a shop's door shuts", "obstacle", { shape = throng.rect(9.4, 5.35, 1.6, 0.3), debounce = 0 } },
  { "a crate in the harbour", "obstacle", { shape = throng.rect(20, 36, 1, 1), debounce = 0 } },
  { "mud on the quay", "area", { shape = throng.rect(44, 26, 4, 3), cost = 5 } },
}

local function step(world)
  local started = os.clock()
  world:step()
  return (os.clock() - started) * 1000
end

print(("%-28s %8s %10s %12s %12s"):format("change", "backlog", "within (s)", "mean (ms)", "worst (ms)"))
for _, change in ipairs(CHANGES) do
  local world = throng.world("content/harbor.lua", { threads = 1 })
  world:step(900)
  world[change[2]](world, "change", change[3])
  local ticks, total, worst, backlog = 0, 0, 0, 0
  repeat
    local ms = step(world)
    ticks, total, worst = ticks + 1, total + ms, math.max(worst, ms)
    local pending = world:stats().fields_pending
    if ticks > 8 then backlog = math.max(backlog, pending) end
  until ticks > 8 and pending == 0
  print(("%-28s %8d %10.1f %12.2f %12.2f"):format(change[1], backlog, ticks / 30, total / ticks, worst))
  world:close()
end
