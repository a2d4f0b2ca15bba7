-- Unreachable goals: the trips that agents were refused, and those that their routines have in store.
local blame = require "throng.checker.blame"
local probes = require "throng.checker.probes"

--- A trip that agents of one kind were refused, or that their routine has in store.
---@class throng.checker.Refusal: throng.checker.Trip
---@field label string what to call its target
---@field place number[] of its target
---@field time number
---@field count integer of those who were refused
---@field foreseen? integer or else, of those who would be
---@field agents table<number, true>

---@class throng.checker.Reach
---@field private world throng.World
---@field private findings throng.checker.Findings
---@field private doors throng.checker.Doors
---@field private refusals throng.checker.Refusal[]
---@field private floor_names string[] by number, from 1
---@field private by_key table<string, throng.checker.Refusal>
local Reach = {}
Reach.__index = Reach

local FAULT = { name = "unreachable goals", weight = 6 }
local WALLED = {
  problem = "have no way to {goal}",
  setting = "obstacles",
  advice = "leave a gap in the walls that lie between, or move the goal",
}
local MOST_REFUSALS = 500
local LARGE_CROWD = 4000 -- tries every stop of its routines by itself
local SAME_PLACE = 8 -- m
local INTO_SHAPE = 0.3 -- m past the nearest point of a nameless target, whose edge may lie in a fence

---@param world throng.World
---@param findings throng.checker.Findings
---@param doors throng.checker.Doors
---@return throng.checker.Reach
function Reach.new(world, findings, doors)
  local reach = setmetatable({ world = world, findings = findings, doors = doors, refusals = {}, by_key = {} }, Reach)
  reach.floor_names = {}
  for i, floor in ipairs(world:floors()) do
    reach.floor_names[i] = floor.name
  end
  world:on("unreachable", function(_, agent, goal) reach:note(agent, goal) end)
  return reach
end

---@param world throng.World
---@param name string of a goal or an area
---@return string?
local function floor_of(world, name)
  for _, things in ipairs(world:names("floor")[2] and { world:goals(), world:areas() } or {}) do
    for _, thing in ipairs(things) do
      if thing.name == name then return thing.floor end
    end
  end
end

---@private
---@param agent throng.Agent
---@param target { goal: string?, exits: string[]?, point: throng.Coordinates?, label: string, place: number[]? }
---@return throng.checker.Refusal?
function Reach:refusal(agent, target)
  local cell, x, y = SAME_PLACE * self.world:meter(), agent:position()
  local to = target.point and ("%d %d %s"):format(target.point[1] / cell, target.point[2] / cell, target.point.floor)
    or target.label
  local key = ("%q %q %d %d %s"):format(agent:kind() or "", to, x / cell, y / cell, agent:floor())
  if self.by_key[key] or #self.refusals >= MOST_REFUSALS then return self.by_key[key] end
  local refusal = probes.trip_of(agent, target) --[[@as throng.checker.Refusal]]
  local goal = target.goal or target.exits and not target.exits[2] and target.exits[1]
  refusal.floor = goal and floor_of(self.world, goal) or target.point and target.point.floor
  refusal.time, refusal.count, refusal.agents = self.world:time(), 0, {}
  self.by_key[key], self.refusals[#self.refusals + 1] = refusal, refusal
  return refusal
end

---@param x number
---@param y number
---@return string
local function point_label(x, y) return ("%.1f, %.1f"):format(x, y) end

---@package
---@param agent throng.Agent
---@param goal? string
function Reach:note(agent, goal)
  local reading = self.world:survey({ agent.id })[0]
  if not reading.alive or reading.flying then return end
  local place = { reading.target_x, reading.target_y }
  local dx, dy = place[1] - reading.x, place[2] - reading.y
  local farther = INTO_SHAPE * self.world:meter() / math.max(math.sqrt(dx * dx + dy * dy), 1e-9)
  local point = { place[1] + farther * dx, place[2] + farther * dy, floor = self.floor_names[reading.target_floor + 1] }
  local label = goal and ("'%s'"):format(goal) or point_label(place[1], place[2])
  local refusal = self:refusal(agent, { goal = goal, point = not goal and point or nil, label = label, place = place })
  if refusal and not refusal.agents[agent.id] then
    refusal.agents[agent.id], refusal.count = true, refusal.count + 1
  end
end

--- Sorted, out of a name, a list of them, or weights by name.
---@param value any
---@return string[]
local function names_in(value)
  local names = {}
  for key, item in pairs(type(value) == "table" and value or { value or nil }) do
    if item ~= 0 then names[#names + 1] = type(key) == "string" and key or item end
  end
  table.sort(names)
  return names
end

--- Adds the stops and exits of a kind's routine, since a short run may never come to them.
---@private
---@param kind string
---@param routine table
function Reach:foresee(kind, routine)
  local agents = self.world:find { kind = kind }
  local agent, targets, exits = agents[1], {}, names_in(routine.leave)
  if not agent or self.world:survey({ agent.id })[0].flying then return end
  for i, goal in ipairs(names_in(routine.visit or routine.steps)) do
    targets[i] = { goal = goal, label = ("'%s'"):format(goal) }
  end
  if #exits > 0 then
    targets[#targets + 1] = { exits = exits, label = ("'%s'"):format(table.concat(exits, "' or '")) }
  end
  for _, target in ipairs(targets) do
    local refusal = self:refusal(agent, target)
    if refusal and refusal.count == 0 then refusal.foreseen = #agents end
  end
end

--- A point of the first shape of that name.
---@param world throng.World
---@param name string
---@return number[]
local function place_of(world, name)
  local shapes = world:shape(name)
  local shape = shapes[1] or shapes
  return shape.points or { shape.x + (shape.w or 0) / 2, shape.y + (shape.h or 0) / 2 }
end

---@param world throng.World
---@param refusal throng.checker.Refusal
---@param culprit? string
---@return throng.checker.Subject
local function subject_of(world, refusal, culprit)
  local name, meter = refusal.goal or refusal.exits and refusal.exits[1], world:meter()
  local place = name and place_of(world, name) or refusal.place
  return {
    x = place[1] / meter,
    y = place[2] / meter,
    floor = name and floor_of(world, name) or refusal.floor,
    kind = refusal.kind,
    time = refusal.time,
    count = refusal.foreseen or 0,
    details = { goal = refusal.label, name = culprit, mask = refusal.areas and "areas" or "avoid_areas" },
  }
end

--- One observation for each kind and target.
---@private
---@param refusals throng.checker.Refusal[]
---@param cause throng.checker.Cause
---@param culprit? string the name of a door, a link, an area or a floor
function Reach:report(refusals, cause, culprit)
  local exits, tallies = {}, {}
  for _, refusal in ipairs(refusals) do
    if refusal.exits then exits[refusal.kind] = refusal end
  end
  for _, refusal in ipairs(refusals) do
    -- A refused exit comes without its name, which the routine has.
    local named = refusal.point and exits[refusal.kind] or refusal
    local key = ("%q %q"):format(named.kind or "", named.label)
    local tally = tallies[key]
    if not tally then
      local observation =
        self.findings:observe(FAULT, cause, subject_of(self.world, named, culprit), not named.point and key or nil)
      tally = { observation = observation, agents = {}, count = 0 }
      tallies[key], observation.time = tally, refusal.time
    end
    for id in pairs(refusal.agents) do
      tally.count, tally.agents[id] = tally.count + (tally.agents[id] and 0 or 1), true
      tally.observation.count = tally.count
    end
  end
end

function Reach:conclude()
  local world = self.world
  for _, kind in ipairs(world:count() <= LARGE_CROWD and world:names("kind") or {}) do
    local routine = ((world:scene().kinds or {})[kind] or {}).routine
    if routine then self:foresee(kind, routine) end
  end
  local excused, rest = probes.sort(world, self.refusals, self.doors:excused {})
  -- A probe is sent to one point of a nameless shape, and may get there. Only a change of the level is an excuse.
  local unexplained = {}
  for _, refusal in ipairs(self.doors:is_level_fixed() and excused or {}) do
    if refusal.point then unexplained[#unexplained + 1] = refusal end
  end
  rest = blame.explain(world, self.doors, rest, function(...) self:report(...) end)
  for _, refusal in ipairs(unexplained) do
    rest[#rest + 1] = refusal
  end
  self:report(rest, WALLED)
end

return Reach
