-- Unreachable floors: those on which nobody has been, and to which nobody has a way.
local blame = require "throng.checker.blame"
local probes = require "throng.checker.probes"

local floors = {}

local FAULT = { name = "unreachable floors", weight = 7, of_place = true }
local WALLED = {
  problem = "have no way to {goal}, since walls cut off every link to it",
  setting = "obstacles",
  advice = "leave a gap before both ends of a link, or move the link",
}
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

---@param floor throng.ListedFloor
---@param trip throng.checker.Trip
---@param name? string
---@param world throng.World
---@return throng.checker.Subject
local function subject_of(floor, trip, name, world)
  local shape, meter = floor.shapes[1], world:meter()
  local place = shape.points or { shape.x + (shape.w or 0) / 2, shape.y + (shape.h or 0) / 2 }
  return {
    x = place[1] / meter,
    y = place[2] / meter,
    floor = floor.name,
    kind = trip.kind,
    count = math.max(world:count { kind = trip.kind }, 1),
    time = 0,
    details = {
      goal = ("the floor '%s'"):format(floor.name),
      name = name,
      mask = trip.areas and "areas" or "avoid_areas",
    },
  }
end

--- After the run.
---@param world throng.World
---@param findings throng.checker.Findings
---@param doors throng.checker.Doors
---@param starts throng.checker.Trip[] where each kind was first seen on each floor
---@param visited table<string, true> floors
function floors.conclude(world, findings, doors, starts, visited)
  local by_name, trips, rest = {}, {}, {}
  local list = unvisited(world, visited)
  for _, start in ipairs(starts) do
    for _, floor in ipairs(#trips < MOST_TRIPS and list or {}) do
      by_name[floor.name] = floor
      trips[#trips + 1] = setmetatable({ floor = floor.name, shapes = floor.shapes }, { __index = start })
    end
  end
  local with_a_way, without = probes.sort(world, trips, doors:excused {})
  for _, trip in ipairs(with_a_way) do
    by_name[trip.floor] = nil
  end
  for _, trip in ipairs(without) do
    rest[#rest + 1] = by_name[trip.floor] and trip or nil
  end
  local function verdict(explained, cause, name)
    for _, trip in ipairs(explained) do
      local floor = by_name[trip.floor]
      if floor then findings:observe(FAULT, cause, subject_of(floor, trip, name, world), floor.name) end
      by_name[trip.floor] = nil
    end
  end
  verdict(blame.explain(world, doors, rest, verdict), WALLED)
end

return floors
