-- Seats, a closed goal, a ring, and a scare with exits that follows an agent.
local throng = require "throng"
local rect = throng.rect

return {
  size = { 40, 20 },
  seed = 3,
  goals = {
    bench = { spots = { { 8, 4, 1.5 }, { 8.7, 4, 1.5 }, { 9.4, 4 } }, activity = "sit", duration = 30 },
    corner = rect(4, 14, 4, 3),
    kiosk = { shape = rect(14, 2, 2, 2), open = false },
    gate = rect(39, 0, 1, 3),
  },
  kinds = {
    sitter = { tint = 0x336699, animation = 2, routine = { steps = { "kiosk", "bench" }, leave = "gate" } },
    talker = { courage = 1, routine = { steps = "corner", linger = 30, leave = "gate" } },
  },
  spawners = {
    pairs = { kind = "sitter", at = rect(6, 6, 6, 3), burst = 4, groups = { 0, 1 } },
    three = { kind = "talker", at = rect(6, 11, 3, 3), burst = 3, groups = { 0, 0, 1 } },
    walkers = { at = rect(26, 14, 4, 4), burst = 6, after = 9, goal = { 18, 18 } },
  },
  timers = { alarm = { after = 11 } },
  on = {
    alarm = function(world)
      local dog = world:spawn { at = { 24, 19 }, goal = { 30, 19 } }
      world.data.scare = world:scare(dog, { radius = 3, duration = 8, contagion = 3, exits = "gate" })
    end,
  },
}
