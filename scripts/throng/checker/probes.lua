-- Tries errands in an empty copy of a level, where doors and bodies may be changed at no harm to the run.
local throng = require "throng"

local probes = {}

--- In the scene's units. It has a goal, exits or a point.
---@class throng.checker.Errand
---@field from number[]
---@field goal? string
---@field exits? string[]
---@field point? number[]
---@field radius number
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
    if not (obstacle.open or obstacle.name and opens(obstacle.name)) then walls[#walls + 1] = obstacle.shapes end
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
---@param errand throng.checker.Errand
---@param changes table
---@return throng.Agent
local function send(copy, errand, changes)
  local probe = copy:spawn {
    at = errand.from,
    goal = errand.goal or errand.point,
    radius = changes.radius or errand.radius,
    areas = not changes.anywhere and errand.areas or nil,
    avoid_areas = not changes.anywhere and errand.avoid_areas or nil,
    contacts = false,
  }
  ---@cast probe throng.Agent
  if errand.exits then probe:leave(errand.exits) end
  return probe
end

--- An errand to a goal that has since been removed counts as one with a way.
---@generic T: throng.checker.Errand
---@param world throng.World
---@param errands T[]
---@param changes { opens: (fun(door: string): boolean), radius: number?, anywhere: boolean? }
---@return T[] with_a_way
---@return T[] without
function probes.sort(world, errands, changes)
  local with_a_way, without, sent, refused = {}, {}, {}, {}
  if #errands == 0 then return with_a_way, without end
  local copy = throng.world(level_of(world, changes.opens), { threads = 1 })
  copy:on("unreachable", function(_, probe) refused[probe] = true end)
  for i, errand in ipairs(errands) do
    local ok, probe = pcall(send, copy, errand, changes)
    sent[i] = ok and probe
  end
  copy:step(TICKS)
  copy:close()
  for i, errand in ipairs(errands) do
    table.insert(refused[sent[i]] and without or with_a_way, errand)
  end
  return with_a_way, without
end

return probes
