-- What the specs of squads share.
local assert = require "luassert"
local support = require "tests.lua.support"

local math = math
local squad_support = {}

--- Spawns that many, and returns them.
function squad_support.recruits(world, count, at, keys)
  local known, recruits = {}, {}
  for _, agent in ipairs(world:find()) do
    known[agent] = true
  end
  keys = keys or {}
  keys.at, keys.count = at, count
  world:spawn(keys)
  for _, agent in ipairs(world:find()) do
    if not known[agent] then recruits[#recruits + 1] = agent end
  end
  return recruits
end

--- How far the worst-placed member is from its slot in the full, unbent shape about the anchor.
function squad_support.off_shape(squad)
  local x, y = squad:position()
  local cos, sin, worst = math.cos(squad:heading()), math.sin(squad:heading()), 0
  for _, agent in ipairs(squad:members()) do
    local _, _, forward, right = squad:slot(agent)
    worst = math.max(worst, support.distance(agent, x + forward * cos - right * sin, y + forward * sin + right * cos))
  end
  return worst
end

--- The least and the greatest distance between two of them.
function squad_support.closest_pair(agents)
  local least, most = math.huge, 0
  for i = 2, #agents do
    for k = 1, i - 1 do
      local distance = support.distance(agents[i], agents[k]:position())
      least, most = math.min(least, distance), math.max(most, distance)
    end
  end
  return least, most
end

--- Asserts that the squad arrives within that many seconds. `watch` is called after every tick.
function squad_support.arrives(world, squad, seconds, watch)
  local arrived = support.run_until(world, seconds, function()
    if watch then watch() end
    return squad:status() == "arrived"
  end)
  assert.is_true(arrived, "the squad is " .. squad:status())
end

return squad_support
