-- Builds a level of degenerate, self-crossing, tiny, huge and coincident shapes, and then tries walkers, fields, routes
-- and rays on it while its doors and obstacles change. Every other level has a second floor, with links as odd.
local cases = require "tests.fuzz.cases"

local pick, random = cases.pick, math.random
local ROUNDS, TICKS = 4, 8
local HAIRS = { 1e-30, 1e-9, 1e-6, 1e-4, 1e-3, 0.01 }

local Site = {}
Site.__index = Site

local function new_site()
  local function side() return pick { 6, 12, 12, 20, 20, 30, 0.1 + 3 * random() } end
  local w, h = side(), side()
  if random(12) == 1 then w = pick { 300, 2000, 20000 } end
  if random(60) == 1 then h = w end
  local far = pick { 0, 0, 0, -7.3, 1e6 }
  return setmetatable({ x = far, y = -far, w = w, h = h, points = {}, shapes = {}, doors = {} }, Site)
end

--- Most are in a patch at one corner, so that they meet each other in a large level too.
function Site:point()
  local sort = random(14)
  local x, y = self.x + random() * math.min(self.w, 30), self.y + random() * math.min(self.h, 30)
  if sort <= 3 then
    x, y = math.floor(2 * x) / 2, math.floor(2 * y) / 2
  elseif sort <= 7 and self.points[1] then
    local old, hair = pick(self.points), sort == 4 and pick(HAIRS) or 0
    x, y = sort == 5 and x or old[1] + hair, sort == 6 and y or old[2] - hair * random(-1, 1)
  elseif sort == 8 then
    x = self.x + pick { 0, self.w, self.w / 2, -pick(HAIRS), -5, 9e4, -9e4 }
  elseif sort == 9 then
    y = self.y + pick { 0, self.h, self.h / 2, self.h + pick(HAIRS), 9e4 }
  end
  table.insert(self.points, { x, y })
  return x, y
end

local function length()
  local sort = random(16)
  if sort == 1 then return pick { 40, 1e3, 9e4, 2e5 } end
  return sort <= 4 and pick(HAIRS) or sort <= 9 and pick { 0.25, 0.5, 1, 2 } or 4 * random()
end

function Site:scattered(count)
  local points = {}
  for i = 1, count do
    points[2 * i - 1], points[2 * i] = self:point()
  end
  return points
end

--- A star, a comb or a spiral, whose points may lie a hair apart.
function Site:patterned()
  local x, y = self:point()
  local points, count, near, far, sort = {}, pick { 4, 7, 30, 30, 400 }, length(), length(), random(3)
  for i = 1, count do
    local angle, reach = 2 * math.pi * i / count, i % 2 == 0 and near or far
    if sort == 2 then
      angle, reach = i / 2, near + far * i / count
    end
    local dx, dy = reach * math.cos(angle), reach * math.sin(angle)
    if sort == 3 then
      dx, dy = i < count and near * i / count or near / 2, i < count and far * (i % 2) or -1
    end
    points[2 * i - 1], points[2 * i] = x + dx, y + dy
  end
  return points
end

function Site:shape()
  local sort, x, y = random(9), self:point()
  local shape = self.shapes[1] and sort == 1 and pick(self.shapes)
    or sort <= 3 and { type = "rect", x = x, y = y, w = length(), h = length() }
    or sort == 4 and { type = "circle", x = x, y = y, radius = length() }
    or sort == 5 and { type = "polygon", points = self:scattered(pick { 3, 3, 4, 6 }) }
    or sort == 6 and { type = "polygon", points = self:patterned() }
    or {
      type = "line",
      points = sort == 7 and self:patterned() or self:scattered(random(2, 5)),
      width = pick { 0, length() },
    }
  table.insert(self.shapes, shape)
  return shape
end

function Site:shapes_of_one() return random(5) == 1 and { self:shape(), self:shape(), self:shape() } or self:shape() end

function Site:floor() return self.upper and pick { "ground", "upper" } or nil end

function Site:place()
  local x, y = self:point()
  return { x, y, floor = self:floor() }
end

--- Its edges are mostly parallel, as few others are accepted.
function Site:link()
  local sort = pick { "stairs", "stairs", "ramp", "escalator", "lift", "jump", "ladder", "portal" }
  if sort == "lift" then return { type = sort, shape = self:shape(), capacity = pick { 1, 4 }, speed = 20 } end
  local from, to = self:place(), self:place()
  from.floor = to.floor == "upper" and random(5) > 1 and "ground" or "upper"
  if sort == "jump" or sort == "ladder" or sort == "portal" then
    return { type = sort, from = from, to = to, duration = pick { 0, 0.1 }, both_ways = true }
  end
  local angle = math.atan2(to[2] - from[2], to[1] - from[1]) + pick { math.pi / 2, math.pi / 2, 7 * random() }
  for _, edge in ipairs { from, to } do
    local width = pick { 1, 2, length() }
    edge[3], edge[4] = edge[1] + width * math.cos(angle), edge[2] + width * math.sin(angle)
  end
  return { type = sort, from = from, to = to }
end

local function radius() return pick { 0.25, 0.25, 0.25, 0.05, 0.6, 5 } end

local function try(world, method, ...)
  cases.note(method, ...)
  return cases.accepts(world, pcall, world[method], world, ...)
end

local function add_door(world, site)
  local name = "door" .. random(12)
  local door = { shape = site:shapes_of_one(), open = random(4) == 1, debounce = pick { 0, 0, 0.2 } }
  door.floor, door.passable = site:floor(), random(6) == 1 and { by = "area2" }
  if try(world, "obstacle", name, door) then table.insert(site.doors, name) end
end

local function add_link(world, site)
  local name = "link" .. random(4)
  if try(world, "link", name, site:link()) then table.insert(site.doors, name) end
end

local function add_floor(world, site, bounds)
  local upper = { z = pick { 3, 3, -3, 0.3, pick(HAIRS) }, even_odd = random(4) == 1 }
  upper.shape = random(3) > 1 and site:shapes_of_one() or nil
  cases.note("floor", upper)
  site.upper = cases.accepts(world, world.apply, world, { bounds = bounds, floors = { upper = upper } })
  for _ = 1, site.upper and 4 or 0 do
    add_link(world, site)
  end
end

local function add_places(world, site)
  for i = 1, 2 do
    local queue = random(4) == 1 and { type = "line", points = site:scattered(3) } or nil
    local goal = { shape = site:shapes_of_one(), floor = site:floor(), crowd_aware = random(4) == 1, queue = queue }
    local area = { shape = site:shapes_of_one(), floor = site:floor(), cost = pick { 0.1, 1, 3, 100 } }
    if random(3) == 1 then
      area.speed, area.direction, area.carry = pick { 0.1, 3 }, { 1, pick(HAIRS) }, { pick { 0, 5 }, length() }
    end
    try(world, "goal", "goal" .. i, goal)
    try(world, "area", "area" .. i, area)
  end
end

local function add_walkers(world, site)
  local mask = pick { "areas", "avoid_areas", "tags", "tags", "tags" }
  try(world, "spawn", {
    at = pick { { site:point() }, site:shape(), { type = "rect", x = site.x, y = site.y, w = 12, h = 12 } },
    count = random(4),
    goal = pick { "goal1", "goal2", "area1", site:place(), site:place(), site:shape() },
    floor = site:floor(),
    radius = radius(),
    speed = pick { 1.4, 1.4, 50 },
    tier = pick { "hero", "mid", "background" },
    avoidance = pick { "default", "orca", "social_force" },
    steering = pick { false, false, { avoid_obstacles = 1, follow_wall = 1, hide = { site:point() } } },
    [mask] = "area2",
  })
end

local function ask(world, site)
  local from, to = { site:point() }, { site:point() }
  local x, y, normal_x, normal_y = world:raycast(from, to)
  assert(not x or math.abs(x + y + normal_x + normal_y) < math.huge, "a ray hits at no finite place")
  local options = { radius = radius() }
  cases.note("path", from, to, options)
  local asked, way, distance = pcall(world.path, world, from, to, options)
  if not asked then return cases.require_clear(way) end
  if not way then return end
  assert(distance < math.huge, "a way has no finite length")
  if world:links()[1] then return end -- the way may pass over a wall
  for i = 3, #way - 3, 2 do
    assert(not world:raycast({ way[i], way[i + 1] }, { way[i + 2], way[i + 3] }), "a way crosses a wall")
  end
end

--- Whoever begins a tick in the open ends it there, or in mid-jump.
local function walk(world)
  local open = {}
  for _, agent in ipairs(world:find()) do
    if world:walkable(agent) then table.insert(open, agent) end
  end
  world:step(TICKS)
  cases.require_finite(world)
  for _, agent in ipairs(open) do
    assert(
      world:walkable(agent) or agent:floor():find "^link",
      ("%s, %s, has walked into a wall at %.9g, %.9g"):format(agent, agent:tier(), agent:position())
    )
  end
end

return function()
  local site = new_site()
  cases.note(site.x, site.y, site.w, site.h)
  local bounds = { type = "rect", x = site.x, y = site.y, w = site.w, h = site.h }
  local world = assert(cases.world { bounds = bounds })
  if random(2) == 1 then add_floor(world, site, bounds) end
  for _ = 1, random(8) do
    add_door(world, site)
  end
  add_places(world, site)
  for _ = 1, ROUNDS do
    add_walkers(world, site)
    add_walkers(world, site)
    ask(world, site)
    ask(world, site)
    if random(6) == 1 then try(world, "squad", { formation = "box", members = world:find() }) end
    for _, squad in ipairs(world:squads()) do
      pcall(squad.go, squad, { site:point() })
    end
    if random(4) == 1 then try(world, "blast", site:place(), { radius = 9, speed = pick { 5, 100 } }) end
    walk(world)
    if site.upper and random(3) == 1 then add_link(world, site) end
    if site.doors[1] then try(world, pick { "open", "shut" }, pick(site.doors)) end
    if random(2) == 1 then add_door(world, site) end
  end
  if random(4) == 1 then cases.require_restorable(world) end
  return site.doors[1] and "accepted" or "refused"
end
