-- Tries trips in an empty copy of a level, where doors and bodies may be changed at no harm to the run.
local throng = require "throng"

local probes = {}

--- In the scene's units. It has a goal, exits, a point or shapes.
---@class throng.checker.Trip
---@field from throng.Coordinates
---@field kind? string
---@field floor? string of where it leads, if that is known
---@field shapes? throng.Shape[] on that floor
---@field goal? string
---@field exits? string[]
---@field point? number[]
---@field radius number
---@field tags? string[]
---@field areas? string[]
---@field avoid_areas? string[]

--- Each function says to which names it applies.
---@class throng.checker.Changes
---@field opens fun(door: string): boolean
---@field opens_link fun(link: string): boolean
---@field frees? fun(link: string): boolean it is for everybody
---@field doubles? fun(link: string): boolean it leads both ways
---@field doubles_area? fun(area: string): boolean likewise
---@field radius? number
---@field anywhere? boolean no area is barred

local TICKS = 12 -- fields and routes that are asked for before the first tick are finished in it

---@param agent throng.Agent
---@param key string
---@return string[]?
local function mask_of(agent, key)
  local names = agent:get(key)
  return names and #names > 0 and names or nil
end

--- Fills in who makes a trip, and from where.
---@param agent throng.Agent
---@param trip table
---@return throng.checker.Trip
function probes.trip_of(agent, trip)
  local x, y = agent:position()
  trip.from, trip.kind, trip.radius = { x, y, floor = agent:floor() }, agent:kind(), agent:get("radius")
  trip.areas, trip.avoid_areas, trip.tags =
    mask_of(agent, "areas"), mask_of(agent, "avoid_areas"), mask_of(agent, "tags")
  return trip
end

---@param test? fun(name: string): boolean
---@param name? string
---@return boolean
local function applies(test, name) return test ~= nil and name ~= nil and test(name) end

---@param world throng.World
---@param changes throng.checker.Changes
---@return table<string, throng.Link>
local function links_of(world, changes)
  local links = {}
  for _, link in ipairs(world:links()) do
    local name = link.name
    local copy = { type = link.type, from = link.from, to = link.to, shape = link.shape, floors = link.floors }
    copy.open, copy.both_ways = link.open or applies(changes.opens_link, name), link.both_ways
    copy.by = not applies(changes.frees, name) and link.by or nil
    if applies(changes.doubles, name) and copy.both_ways ~= nil then copy.both_ways = true end
    if applies(changes.doubles, name) and copy.type == "escalator" then copy.type = "stairs" end
    links[name] = copy
  end
  return links
end

---@param world throng.World
---@param changes throng.checker.Changes
---@return throng.World copy for the caller to close
function probes.copy(world, changes)
  local walls, areas, goals, floors = {}, {}, {}, {}
  for _, obstacle in ipairs(world:obstacles()) do
    if not (obstacle.open or applies(changes.opens, obstacle.name)) then
      walls[#walls + 1] = { shape = obstacle.shapes, passable = obstacle.passable, floor = obstacle.floor }
    end
  end
  for _, area in ipairs(world:areas()) do
    local direction = not applies(changes.doubles_area, area.name) and area.direction or nil
    areas[area.name] = { shape = area.shapes, floor = area.floor, direction = direction }
  end
  for _, goal in ipairs(world:goals()) do
    goals[goal.name] = { shape = goal.shapes, floor = goal.floor }
  end
  for _, floor in ipairs(world:floors()) do
    floors[floor.name] = { z = floor.z, shape = floor.shapes, even_odd = floor.even_odd, heights = floor.heights }
  end
  local level = {
    bounds = throng.rect(world:bounds()),
    meter = world:meter(),
    floors = floors,
    seams = world:seams(),
    links = links_of(world, changes),
    obstacles = walls,
    areas = areas,
    goals = goals,
  }
  return throng.world(level, { threads = 1 })
end

---@param copy throng.World
---@param trip throng.checker.Trip
---@param changes throng.checker.Changes
---@return throng.Agent
local function send(copy, trip, changes)
  local probe = copy:spawn {
    at = trip.from,
    goal = trip.goal or trip.point or trip.shapes and { shape = trip.shapes, floor = trip.floor },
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
---@param changes throng.checker.Changes
---@return T[] with_a_way
---@return T[] without
function probes.sort(world, trips, changes)
  local with_a_way, without, sent, refused = {}, {}, {}, {}
  if #trips == 0 then return with_a_way, without end
  local copy = probes.copy(world, changes)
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
