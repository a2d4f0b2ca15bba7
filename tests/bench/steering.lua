-- What the behaviours that are mixed one agent at a time cost, and what it costs to steer an agent anew.
local clock = require "tests.trials.clock"
local throng = require "throng"

local COUNT, STEPS, CALLS = 10000, 50, 200000

local posts = {}
for i = 0, 99 do
  posts[i + 1] = throng.circle(10 + i % 10 * 20, 10 + math.floor(i / 10) * 20, 2)
end

local function open() return throng.world({ size = { 200, 200 }, obstacles = posts }, { threads = 1, seed = 1 }) end

for _, case in ipairs {
  { "wander", { wander = 1 } },
  { "wander, avoid_obstacles", { wander = 1, avoid_obstacles = 1 } },
  { "wander, context mixer", { wander = 1, mixer = "context" } },
} do
  local world = open()
  world:spawn {
    at = throng.rect(0, 0, 200, 200),
    count = COUNT,
    avoidance = "none",
    contacts = false,
    steering = case[2],
  }
  world:step(30)
  local started = clock.processor()
  world:step(3 * STEPS)
  print(("%-26s %7.0f ns per agent and 0.1 s"):format(case[1], (clock.processor() - started) * 1e9 / STEPS / COUNT))
  world:close()
end

local agent, started = open():spawn { at = { 1, 1 } }, clock.processor()
for i = 1, CALLS do
  agent:steer { seek = { i % 200, 100 }, wander = 0.5, mixer = "priority" }
end
print(("%-26s %7.0f ns a call"):format("agent:steer", (clock.processor() - started) * 1e9 / CALLS))
