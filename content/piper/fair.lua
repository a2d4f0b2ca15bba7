-- The fairground, in pixels. Save this file or rules.lua while the game runs, and the crowd takes up the change.
local rules = require "rules"
local throng = require "throng"

local M = rules.METER
local function rect(x, y, w, h) return throng.rect(x * M, y * M, w * M, h * M) end
local function circle(x, y, radius) return throng.circle(x * M, y * M, radius * M) end

local trees = { { 13, 9 }, { 27, 9 }, { 12, 18.5 }, { 28, 18.5 }, { 4, 22 }, { 36, 22 } }
local stalls = { rect(3, 3, 5, 2), rect(32, 3, 5, 2), rect(9, 24, 5, 2), rect(26, 24, 5, 2) }
local fountain, tent = circle(20, 15, 2), rect(16, 0, 8, 3)

local obstacles = { fountain, tent, unpack(stalls) }
for _, tree in ipairs(trees) do
  obstacles[#obstacles + 1] = circle(tree[1], tree[2], 0.35)
end

return {
  meter = M,
  size = { 40 * M, 27 * M },
  look = { trees = trees, stalls = stalls, fountain = fountain, tent = tent },
  obstacles = obstacles,
  goals = {
    show = rect(17, 3, 6, 2),
    curtain = rect(18, 3, 4, 0.6),
    apples = rect(2, 5, 7, 3),
    ribbons = rect(31, 5, 7, 3),
    pies = rect(8, 21, 7, 3),
    toys = rect(25, 21, 7, 3),
    west = rect(0, 11, 1, 7),
    east = rect(39, 11, 1, 7),
  },
  kinds = {
    stroller = {
      radius = 0.3 * M,
      speed = { 0.9 * M, 1.4 * M },
      routine = { visit = { "apples", "ribbons", "pies", "toys", "west", "east" }, linger = { 2, 7 } },
    },
    fan = { radius = 0.3 * M, speed = { 3.1 * M, 3.7 * M }, priority = 0.7 },
    guest = { radius = 0.3 * M, speed = 3.5 * M, contacts = false },
    constable = {
      radius = 0.38 * M,
      speed = 1.3 * M,
      priority = 1,
      routine = { visit = { "apples", "ribbons", "pies", "toys" }, linger = 1 },
    },
  },
  spawners = {
    fair = { kind = "stroller", at = rect(1, 6, 38, 18), enter = "west", count = 220, prefill = true, rate = 6 },
    watch = { kind = "constable", at = rect(2, 6, 36, 3), count = 3, prefill = true },
  },
  start = rules.start,
  update = rules.update,
}
