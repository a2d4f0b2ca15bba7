-- The trips that agents were refused, and those that their routines have in store.
local geometry = require "throng.checker.geometry"
local probes = require "throng.checker.probes"

---@class throng.checker.Reach
---@field private world throng.World
---@field private doors throng.checker.Doors
---@field private list throng.checker.Refusal[]
---@field private by_key table<string, throng.checker.Refusal>
local Reach = {}
Reach.__index = Reach

--- What a trip leads to. It has a goal, exits or a point.
---@alias throng.checker.Target { goal: string?, exits: string[]?, point: throng.Coordinates?, label: string }

local MOST_REFUSALS = 500
local LARGE_CROWD = 4000 -- tries every stop of its routines by itself
local SAME_PLACE = 8 -- m
local INTO_SHAPE = 0.3 -- m past the nearest point of a nameless target, whose edge may lie in a fence

---@param world throng.World
---@param doors throng.checker.Doors
---@return throng.checker.Reach
function Reach.new(world, doors)
  local reach = setmetatable({ world = world, doors = doors, list = {}, by_key = {} }, Reach)
  world:on("unreachable", function(_, agent, goal) reach:note(agent, goal) end)
  return reach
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

---@param world throng.World
---@param kind? string
---@return table
local function routine_of(world, kind) return ((world:scene().kinds or {})[kind] or {}).routine or {} end

---@param goal string
---@return throng.checker.Target
local function goal_target(goal) return { goal = goal, label = ("'%s'"):format(goal) } end

---@param routine table
---@return throng.checker.Target?
local function exits_of(routine)
  local exits = names_in(routine.leave)
  return exits[1] and { exits = exits, label = ("'%s'"):format(table.concat(exits, "' or '")) }
end

---@param agent throng.Agent
---@param target throng.checker.Target
---@return table
local function trip_to(agent, target)
  return probes.trip_of(agent, { goal = target.goal, exits = target.exits, point = target.point, label = target.label })
end

--- Those of one kind who set out from one place for one target share a refusal.
---@private
---@param agent throng.Agent
---@param target throng.checker.Target
function Reach:refuse(agent, target)
  local cell, x, y = SAME_PLACE * self.world:meter(), agent:position()
  local to = target.point and ("%d %d %s"):format(target.point[1] / cell, target.point[2] / cell, target.point.floor)
    or target.label
  local key = ("%q %q %d %d %s"):format(agent:kind() or "", to, x / cell, y / cell, agent:floor())
  if not self.by_key[key] and #self.list < MOST_REFUSALS then
    local refusal, thing = trip_to(agent, target), geometry.named(self.world, target.goal or (target.exits or {})[1])
    refusal.place = thing and geometry.middle(thing.shapes, thing.floor) or target.point or refusal.from
    refusal.floor = not (target.exits and target.exits[2]) and refusal.place.floor or nil
    refusal.time, refusal.agents = self.world:time(), {}
    self.by_key[key], self.list[#self.list + 1] = refusal, refusal
  end
  if self.by_key[key] then self.by_key[key].agents[agent.id] = true end
end

---@package
---@param agent throng.Agent
---@param goal? string
function Reach:note(agent, goal)
  local world = self.world
  local reading = world:survey({ agent.id })[0]
  if not reading.alive or reading.flying then return end
  if goal then return self:refuse(agent, goal_target(goal)) end
  local order = agent:order()
  local exits = order.type == "leave" and order.routine and exits_of(routine_of(world, agent:kind()))
  if exits then return self:refuse(agent, exits) end
  local x, y = reading.target_x, reading.target_y
  local dx, dy = x - reading.x, y - reading.y
  local farther = INTO_SHAPE * world:meter() / math.max(math.sqrt(dx * dx + dy * dy), 1e-9)
  local point = { x + farther * dx, y + farther * dy, floor = order.floor or agent:floor() }
  self:refuse(agent, { point = point, label = ("%.1f, %.1f"):format(x, y) })
end

--- The stops and exits of a kind's routine, for one of the kind on each floor.
---@param world throng.World
---@param kind string
---@param trips table[] to add to
local function add_trips_in_store(world, kind, trips)
  local routine, targets, seen = routine_of(world, kind), {}, {}
  for i, goal in ipairs(names_in(routine.visit or routine.steps)) do
    targets[i] = goal_target(goal)
  end
  targets[#targets + 1] = exits_of(routine)
  for _, agent in ipairs(targets[1] and world:find { kind = kind } or {}) do
    if not seen[agent:floor()] and not world:survey({ agent.id })[0].flying then
      seen[agent:floor()] = true
      for _, target in ipairs(targets) do
        trips[#trips + 1] = trip_to(agent, target)
      end
    end
  end
end

--- A short run may never come to a stop. Where the first of a kind has no way, each of the others is tried.
---@private
function Reach:foresee()
  local world, firsts, trips = self.world, {}, {}
  for _, kind in ipairs(world:count() <= LARGE_CROWD and world:names("kind") or {}) do
    add_trips_in_store(world, kind, firsts)
  end
  for _, first in ipairs((select(2, probes.sort(world, firsts, self.doors:excused {})))) do
    for _, agent in ipairs(#trips < LARGE_CROWD and world:find { kind = first.kind, floor = first.from.floor } or {}) do
      trips[#trips + 1] = trip_to(agent, first)
      trips[#trips].agent = agent
    end
  end
  for _, trip in ipairs((select(2, probes.sort(world, trips, self.doors:excused {})))) do
    self:refuse(trip.agent, trip)
  end
end

--- After the run.
---@return throng.checker.Refusal[] without_a_way
---@return throng.checker.Refusal[] unexplained
function Reach:refusals()
  self:foresee()
  local excused, without = probes.sort(self.world, self.list, self.doors:excused {})
  -- A probe is sent to one point of a nameless shape, and may get there. Only a change of the level is an excuse.
  local unexplained = {}
  for _, refusal in ipairs(self.doors:is_level_fixed() and excused or {}) do
    if refusal.point then unexplained[#unexplained + 1] = refusal end
  end
  return without, unexplained
end

return Reach
