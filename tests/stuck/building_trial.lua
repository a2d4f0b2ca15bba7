-- One random building with random people and orders. Its spare links open and shut for a while, and it is saved and
-- restored on the way. Everybody must arrive, on the right floor.
local buildings = require "tests.stuck.buildings"
local throng = require "throng"
local tiles = require "tests.stuck.tiles"

jit.off(true, true) -- as in trial.lua

local trial = {}

local SWINGING = 30 -- s
local FOR_EACH_FLOOR, FOR_EACH_PERSON = 90, 8 -- s of the deadline
local RADII = { 0.2, 0.25, 0.25, 0.3, 0.35 }
local TIERS = { "mid", "mid", "hero", "background", "mixed" }

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

local function describe(walker)
  local agent = walker.agent
  local x, y = agent:position()
  local format = "agent %d (radius %g, %s) bound for %s is %s at %.2f, %.2f on %s"
  local to = walker.goal or ("%g, %g on %s"):format(walker.to[1], walker.to[2], walker.to.floor)
  return format:format(agent.id, walker.radius, agent:tier(), to, agent:status(), x, y, agent:floor())
end

local function first_unfinished(walkers)
  for _, walker in ipairs(walkers) do
    if not walker.done then return walker end
  end
end

--- As in trial.lua.
function trial.play(seed, watch)
  local draw = tiles.draws(seed)
  local scene, places, spare = buildings.generate(draw)
  local world = throng.world(scene, { seed = seed, threads = 1 })
  local goals, tier, walkers, fault = sorted_keys(scene.goals), TIERS[draw(1, #TIERS)], {}, nil
  local function give_order(walker)
    walker.goal, walker.done = (#places == 0 or draw(0, 1) == 0) and goals[draw(1, #goals)] or nil, false
    walker.to = walker.goal and { floor = scene.goals[walker.goal].floor } or table.remove(places, draw(1, #places))
    walker.agent:go(walker.goal or walker.to)
  end
  for i = 1, math.min(draw(8, 60), #places) do
    local walker = { radius = RADII[draw(1, #RADII)] }
    local own_tier = tier == "mixed" and TIERS[draw(1, 4)] or tier
    walker.agent =
      world:spawn { at = places[draw(1, #places)], radius = walker.radius, speed = draw(10, 20) / 10, tier = own_tier }
    walkers[i], walkers[walker.agent] = walker, walker
  end
  world:on("arrived", function(_, agent)
    walkers[agent].done = true
    if agent:floor() ~= walkers[agent].to.floor then
      fault = fault or describe(walkers[agent]) .. ", which is not there"
    end
  end)
  world:on("unreachable", function(_, agent) fault = fault or describe(walkers[agent]) .. ", and has a way" end)
  for _, walker in ipairs(walkers) do
    give_order(walker)
  end
  local deadline, seconds = SWINGING + FOR_EACH_FLOOR * #goals + FOR_EACH_PERSON * #walkers, 0
  while not fault and first_unfinished(walkers) do
    if seconds < SWINGING then
      if #spare > 0 and draw(1, 4) == 1 then
        world[draw(0, 1) == 0 and "open" or "shut"](world, spare[draw(1, #spare)])
      end
      if draw(0, 1) == 0 then give_order(walkers[draw(1, #walkers)]) end
      if draw(1, 15) == 1 then world:restore(world:save()) end
    end
    world:step(throng.ticks_per_second)
    seconds = seconds + 1
    if watch then watch(world, walkers) end
    if seconds > deadline then fault = ("%s after %d s"):format(describe(first_unfinished(walkers)), seconds) end
  end
  world:close()
  return fault, seconds / deadline
end

return trial
