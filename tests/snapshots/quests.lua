-- Functions that wait inside everything that a snapshot can hold. An edit to their code would restart them.
local throng = require "throng"

local Purse = {}
Purse.__index = Purse

function Purse:earn(agent, ...)
  agent:wait(0.5)
  self.total = self.total + select("#", ...)
end

local function errand(agent, world)
  local purse, rings = setmetatable({ total = 0 }, Purse), 0
  local cancel = world:on("bell", function() rings = rings + 1 end)
  local next_round = coroutine.wrap(function()
    for round = 1, 2 do
      coroutine.yield(round)
    end
  end)
  world.data.begun = world.data.begun + 1
  for _ in next_round do
    for _, key in pairs { "a", "b" } do
      for word in ("one two"):gmatch "%a+" do
        pcall(purse.earn, purse, agent, key, word)
      end
    end
  end
  cancel()
  world.data.earned, world.data.rings = purse.total, rings
end

return {
  size = { 30, 10 },
  goals = { east = throng.rect(28, 0, 2, 10) },
  timers = { bell = { every = 0.7 } },
  behaviors = { errand = errand },
  start = function(world)
    world.data.begun = 0
    world:spawn { at = { 5, 5 }, behavior = "errand" }
    world:spawn { at = { 9, 5 }, goal = "east" }
  end,
}
