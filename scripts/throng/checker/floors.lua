-- The floors on which nobody has been, and to which nobody has a way.
local geometry = require "throng.checker.geometry"
local probes = require "throng.checker.probes"

local floors = {}

local MOST_TRIPS = 500

--- A mesh has roofs and ledges that nobody is meant to walk, so only the floors that somebody has named count.
---@param world throng.World
---@param visited table<string, true>
---@return throng.ListedFloor[]
local function unvisited(world, visited)
  local scene, list = world:scene(), {}
  local is_mesh = scene.map ~= nil and world:map() == nil
  for _, floor in ipairs(world:names("floor")[2] and world:floors() or {}) do
    local is_named = not is_mesh or (scene.floors or {})[floor.name]
    if is_named and not visited[floor.name] then list[#list + 1] = floor end
  end
  return list
end

--- After the run.
---@param world throng.World
---@param doors throng.checker.Doors
---@param starts throng.checker.Trip[] where each kind was first seen on each floor
---@param visited table<string, true> floors
---@return throng.checker.Refusal[]
function floors.refusals(world, doors, starts, visited)
  local list, trips, reached, refusals, everybody = unvisited(world, visited), {}, {}, {}, {}
  for _, start in ipairs(starts) do
    for _, floor in ipairs(#trips < MOST_TRIPS and list or {}) do
      local trip = { floor = floor.name, shapes = floor.shapes, time = 0, agents = everybody }
      trip.label, trip.place = ("the floor '%s'"):format(floor.name), geometry.middle(floor.shapes, floor.name)
      trips[#trips + 1] = setmetatable(trip, { __index = start })
    end
  end
  local with_a_way, without = probes.sort(world, trips, doors:excused {})
  for _, trip in ipairs(with_a_way) do
    reached[trip.floor] = true
  end
  for _, trip in ipairs(without) do
    refusals[#refusals + 1] = not reached[trip.floor] and trip or nil
  end
  for _, agent in ipairs(refusals[1] and world:find {} or {}) do
    everybody[agent.id] = true
  end
  return refusals
end

return floors
