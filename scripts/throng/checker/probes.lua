-- Tries trips in an empty copy of a level, where doors and bodies may be changed at no harm to the run.
local throng = require "throng"

local probes = {}

--- In the scene's units. It has a goal, exits or a point.
---@class throng.checker.Trip
---@field from number[]
---@field goal? string
---@field exits? string[]
---@field point? number[]
---@field radius number
---@field tags? string[]
---@field areas? string[]
---@field avoid_areas? string[]

local TICKS = 12 -- fields and routes that are asked for before the first tick are finished in it

---@param listed throng.Listed[]
---@return table<string, throng.Shape[]>
local function by_name(listed)
  local shapes = {}
  for _, thing in ipairs(listed) do
    shapes[thing.name] = thing.shapes
  end
  return shapes
end

---@param world throng.World
---@param opens fun(door: string): boolean
---@return throng.Scene
local function level_of(world, opens)
  local walls = {}
  for _, obstacle in ipairs(world:obstacles()) do
    if not (obstacle.open or obstacle.name and opens(obstacle.name)) then
      walls[#walls + 1] = { shape = obstacle.shapes, passable = obstacle.passable }
    end
  end
  return {
    bounds = throng.rect(world:bounds()),
    meter = world:meter(),
    obstacles = walls,
    areas = by_name(world:areas()),
    goals = by_name(world:goals()),
  }
end

---@param copy throng.World
---@param trip throng.checker.Trip
---@param changes table
---@return throng.Agent
local function send(copy, trip, changes)
  local probe = copy:spawn {
    at = trip.from,
    goal = trip.goal or trip.point,
    radius = changes.radius or trip.radius,
    areas = not changes.anywhere and trip.areas or nil,
    avoid_areas = not changes.anywhere and trip.avoid_areas or nil,
    tags = trip.tags,
    contacts = false,
  }
  ---@cast probe throng.Agent
  if trip.exits then probe:leave(trip.exits) end
  return probe
end

--- A trip to a goal that has since been removed counts as one with a way.
---@generic T: throng.checker.Trip
---@param world throng.World
---@param trips T[]
---@param changes { opens: (fun(door: string): boolean), radius: number?, anywhere: boolean? }
---@return T[] with_a_way
---@return T[] without
function probes.sort(world, trips, changes)
  local with_a_way, without, sent, refused = {}, {}, {}, {}
  if #trips == 0 then return with_a_way, without end
  local copy = throng.world(level_of(world, changes.opens), { threads = 1 })
  copy:on("unreachable", function(_, probe) refused[probe] = true end)
  for i, trip in ipairs(trips) do
    local ok, probe = pcall(send, copy, trip, changes)
    sent[i] = ok and probe
  end
  copy:step(TICKS)
  copy:close()
  for i, trip in ipairs(trips) do
    table.insert(refused[sent[i]] and without or with_a_way, trip)
  end
  return with_a_way, without
end

return probes
