-- A scene whose snapshot has every sort of thing that scripts can put in one. It is saved inside a behaviour's handler.
local bt = require "throng.tree"
local throng = require "throng"

local ROUTE, look = { { 4, 4 }, { 16, 4 }, { 16, 9 } }, {}
local Purse = {}
Purse.__index = Purse

local function lap(agent, ...)
  for _, point in ipairs(ROUTE) do
    agent.data.last = { ..., agent:walk(point, { timeout = 0.2 }) }
  end
end

local function deliver(agent, world)
  local purse, rings = setmetatable({ 0 }, Purse), 0
  local cancel = world:on("bell", function() rings = rings + 1 end, { kind = "courier" })
  for round = 1, 100 do
    for key, value in pairs { a = 1, b = 2 } do
      for word in ("one two"):gmatch "%a+" do
        purse[1] = purse[1] + select("#", xpcall(lap, tostring, agent, key, value, word, round)) + rings
      end
    end
  end
  cancel()
end

return {
  size = { 20, 12 },
  look = look,
  goals = { well = { shape = throng.rect(9, 9, 2, 2), script = function(agent) agent:wait(9) end } },
  kinds = { courier = { behavior = deliver } },
  behaviors = {
    drink = function(agent) agent:use "well" end,
    guard = bt.loop { bt.parallel { bt.timeout(5, bt.walk(ROUTE[3])), bt.await "bell" }, bt.wait(0.1) },
    keeper = function(agent, world)
      agent:wait(44 / 30)
      world:emit("checkpoint", agent)
      agent:await "entered"
    end,
  },
  on = {
    checkpoint = function(world)
      local bytes = world:save()
      look.checkpoint = look.checkpoint or bytes
    end,
  },
  start = function(world)
    world.data.route = ROUTE
    world:spawn { kind = "courier", at = throng.rect(1, 1, 4, 4), count = 2 }
    for i, behavior in ipairs {
      "drink",
      "keeper",
      "guard",
      bt.wait(20),
      function(agent) agent:wait(world:tick() + 20) end,
    } do
      world:spawn { at = { 9 + i, 8 }, behavior = behavior }
    end
  end,
}
