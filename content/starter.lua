-- A small square. Play it with `throng run`, and save this file to see each change in the running crowd.
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

---@type throng.Scene
local scene = {
  title = "A small square",
  size = { 40, 28 }, -- metres; x runs right and y down
  seed = 1,

  obstacles = { circle(20, 14, 2.5), rect(8, 0, 10, 4), rect(24, 24, 10, 4) },

  goals = {
    stall = rect(9, 4.5, 8, 2),
    cafe = rect(25, 21, 8, 2.5),
    benches = rect(30, 4, 6, 3),
    west = rect(0, 10, 1, 8),
    east = rect(39, 10, 1, 8),
  },

  kinds = {
    shopper = {
      speed = { 1.1, 1.5 }, -- each draws their own
      routine = {
        visit = { stall = 3, cafe = 2, benches = 1 },
        stops = { 1, 3 },
        linger = { 3, 8 },
        leave = { "west", "east" },
      },
    },
  },

  spawners = {
    square = { kind = "shopper", at = rect(2, 6, 36, 16), enter = "west", count = 80, groups = { 0.6, 0.3, 0.1 } },
  },

  timers = { juggler = { after = 15, every = 60 } },
  on = {
    juggler = function(world) world:spectacle(11, 19) end,
  },

  player = { at = { 20, 20 } },
}

return scene
