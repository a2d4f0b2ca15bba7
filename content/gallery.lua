-- Each steering behaviour and each mixer, in a pen of its own. Blue shows the behaviour; red is what it heeds.
local throng = require "throng"

local rect, circle, line = throng.rect, throng.circle, throng.line

local COLUMNS, WIDTH, HEIGHT = 6, 14, 12 -- pens across; metres
local BLUE, RED, CHALK = 0x2f7fe0, 0xd9402f, 0xf6f1e6

local obstacles, props, casts = {}, {}, {}

--- Spawns into one pen, in its own coordinates.
---@class Pen
---@field x number
---@field y number
local Pen = {}
Pen.__index = Pen

function Pen:at(x, y) return { self.x + x, self.y + y } end

function Pen:points(list)
  local points = {}
  for i, value in ipairs(list) do
    points[i] = value + (i % 2 == 1 and self.x or self.y)
  end
  return points
end

function Pen:floor() return rect(self.x + 0.8, self.y + 1.8, WIDTH - 1.6, HEIGHT - 2.6) end

function Pen:post(x, y, radius) table.insert(obstacles, circle(self.x + x, self.y + y, radius)) end

function Pen:wall(x, y, w, h) table.insert(obstacles, rect(self.x + x, self.y + y, w, h)) end

local function chalk(shape)
  local mark = { type = "surface", shape = shape, color = CHALK, material = "plain" }
  table.insert(props, mark)
end

--- Adds agents when the scene starts. `steering` may be a function, to name those added before.
function Pen:cast(kind, at, steering, keys)
  local part = { kind = kind, at = at, steering = steering, keys = keys or {} }
  table.insert(casts, part)
  return part
end

--- A red agent that walks a ring.
function Pen:walker(keys, ring)
  local points = self:points(ring or { 4, 4, 10, 4, 11, 6.5, 10, 9, 4, 9, 3, 6.5 })
  return self:cast("heeded", { points[1], points[2] }, { follow_path = { points = points, loop = true } }, keys)
end

--- A blue agent with one behaviour aimed at another agent, beside any others.
function Pen:aimed(name, other, options, steering, at)
  self:cast("shown", at or self:at(7, 6.5), function()
    options.target = other.agent
    steering = steering or {}
    steering[name] = options
    return steering
  end)
end

function Pen:flock(count, steering)
  steering.contain = { target = self:floor(), weight = 3 }
  self:cast("small", self:floor(), steering, { count = count })
end

local errands = {}

--- A blue agent that is sent from one end of the pen to the other and back. It turns there, or out of patience.
function Pen:shuttle(steering_to, patience)
  local ends = { self:at(2, 6.7), self:at(12, 6.7) }
  for _, point in ipairs(ends) do
    chalk(circle(point[1], point[2], 0.4))
  end
  local part = self:cast("shown", ends[1])
  table.insert(errands, { part = part, ends = ends, steering_to = steering_to, patience = patience or 30 })
end

local function mixer_pen(mixer)
  return function(pen)
    pen:wall(6.8, 4, 0.4, 5.4)
    pen:shuttle(function(point) return { arrive = point, avoid_obstacles = 0.6, mixer = mixer } end, 10)
  end
end

local pens = {}

local function show(title, build) table.insert(pens, { title = title, build = build }) end

show("seek", function(pen)
  pen:shuttle(function(point) return { seek = { target = point, weight = 0.4 } } end)
end)
show("arrive", function(pen)
  pen:shuttle(function(point) return { arrive = { target = point, radius = 3 } } end)
end)
show("flee", function(pen)
  local threat = pen:walker()
  for i = 1, 8 do
    local home = pen:at(2.5 + (i - 1) % 4 * 3, i > 4 and 9.3 or 3.7)
    pen:aimed("flee", threat, { radius = 2.2, weight = 2 }, { arrive = { target = home, weight = 0.3 } }, home)
  end
end)
show("pursue", function(pen) pen:aimed("pursue", pen:walker { speed = 2.2 }, {}) end)
show("evade", function(pen)
  local steering = { arrive = { target = pen:at(7, 4), weight = 0.3 } }
  pen:aimed("evade", pen:walker(), { radius = 4, weight = 2 }, steering)
end)
show("wander", function(pen) pen:flock(5, { wander = 1 }) end)
show("avoid_obstacles", function(pen)
  for _, post in ipairs { { 4, 4.5 }, { 7, 7 }, { 10, 4.5 }, { 3.5, 8.5 }, { 10.5, 8.5 } } do
    pen:post(post[1], post[2], 0.7)
  end
  pen:cast("small", pen:floor(), { wander = 1, avoid_obstacles = { whiskers = 5, lookahead = 0.8 } }, { count = 5 })
end)
show("follow_path", function(pen)
  local points = pen:points { 2, 4, 4.5, 3, 9.5, 10, 12, 9, 12, 4, 9.5, 3, 4.5, 10, 2, 9, 2, 4 }
  local path = line { width = 0.8, unpack(points) }
  chalk(path)
  pen:cast("shown", path, { follow_path = { target = path, loop = true } }, { count = 5 })
end)
show("follow_wall", function(pen)
  pen:wall(4, 4.5, 6, 1.5)
  pen:wall(4, 6, 2, 3)
  pen:cast("shown", pen:at(7, 3.7), { follow_wall = 1 })
end)
show("follow_flow", function(pen)
  pen:wall(4.5, 0, 0.3, 8.5)
  pen:wall(9, 4, 0.3, 8)
  pen:shuttle(function(point) return { follow_flow = point } end)
end)
show("follow_leader", function(pen)
  local leader = pen:walker()
  for i = 1, 5 do
    pen:aimed("follow_leader", leader, {}, { separation = { radius = 1.2 } }, pen:at(4 + i, 6.5))
  end
end)
show("offset_pursuit", function(pen)
  local leader = pen:walker { speed = 0.7 }
  for i, offset in ipairs { { -0.8, -0.8 }, { -0.8, 0.8 }, { -1.6, -1.6 }, { -1.6, 1.6 } } do
    pen:aimed("offset_pursuit", leader, { offset = offset }, nil, pen:at(4 + i, 6.5))
  end
end)
show("interpose", function(pen)
  local ward = pen:at(7, 6.5)
  pen:cast("heeded", ward)
  pen:aimed("interpose", pen:walker(), { other = ward }, nil, pen:at(5, 5))
end)
show("hide", function(pen)
  pen:post(7, 6.5, 1)
  local seeker = pen:walker(nil, { 3, 2.5, 11, 2.5, 12, 6.5, 11, 10.5, 3, 10.5, 2, 6.5 })
  pen:aimed("hide", seeker, { radius = 3 }, nil, pen:at(8.5, 7.5))
end)
show("contain", function(pen)
  local ring = circle(pen.x + 7, pen.y + 6.5, 3.5)
  chalk(ring)
  pen:cast("small", ring, { wander = 0.5, contain = ring }, { count = 8 })
end)
show("match_velocity", function(pen)
  local model = pen:walker(nil, { 3, 3, 8, 3, 8, 7, 3, 7 })
  pen:aimed("match_velocity", model, {}, nil, pen:at(6, 5.5))
end)
show("face", function(pen)
  local passer = pen:walker()
  for i = 1, 4 do
    pen:aimed("face", passer, {}, nil, pen:at(4.5 + i, 6.5))
  end
end)
show("separation", function(pen) pen:flock(24, { separation = { radius = 2 }, wander = 0.2 }) end)
show("alignment", function(pen) pen:flock(24, { alignment = { radius = 3 } }) end)
show("cohesion", function(pen)
  local room = { radius = 1.3 } -- or they would end in a knot
  pen:flock(16, { cohesion = { weight = 2, radius = 3 }, separation = room, wander = 0.5 })
end)
show("all three", function(pen) pen:flock(20, { separation = 1.5, alignment = 1, cohesion = 1 }) end)
show("weighted mixer", mixer_pen("weighted"))
show("priority mixer", mixer_pen("priority"))
show("context mixer", mixer_pen("context"))

for i, entry in ipairs(pens) do
  local pen = setmetatable({ x = (i - 1) % COLUMNS * WIDTH, y = math.floor((i - 1) / COLUMNS) * HEIGHT }, Pen)
  pen:wall(0, 0, WIDTH, 1.2) -- thick enough that nobody heeds the next pen
  pen:wall(0, 0, 0.3, HEIGHT)
  table.insert(props, { type = "sign", shape = rect(pen.x + 3, pen.y + 0.05, WIDTH - 6, 1.1), text = entry.title })
  entry.build(pen)
end

return {
  title = "Steering gallery",
  size = { COLUMNS * WIDTH, math.ceil(#pens / COLUMNS) * HEIGHT },
  seed = 5,
  obstacles = obstacles,
  kinds = {
    shown = { radius = 0.3, speed = 1.8 },
    heeded = { radius = 0.3, speed = 1.1, priority = 1 },
    small = { radius = 0.2, speed = 1.4, avoidance = "none" },
  },
  start = function(world)
    for _, part in ipairs(casts) do
      local keys, steering = part.keys, part.steering
      keys.kind, keys.at, keys.tier = part.kind, part.at, "mid"
      keys.steering = type(steering) == "function" and steering() or steering
      part.agent = world:spawn(keys)
    end
    world.data.runners = {}
    for i, errand in ipairs(errands) do
      world.data.runners[i] = { agent = errand.part.agent, bound_for = 1, since = 0 }
    end
  end,
  update = function(world)
    for i, errand in ipairs(errands) do
      local runner = world.data.runners[i]
      local target, x, y = errand.ends[runner.bound_for], runner.agent:position()
      if math.abs(x - target[1]) + math.abs(y - target[2]) < 0.25 or world:time() - runner.since > errand.patience then
        runner.bound_for, runner.since = 3 - runner.bound_for, world:time()
        runner.agent:steer(errand.steering_to(errand.ends[runner.bound_for]))
      end
    end
  end,
  look = {
    ground = "flagstones",
    props = props,
    kinds = {
      shown = { color = BLUE, hat = "none", carries = "none" },
      small = { color = BLUE, hat = "none", carries = "none" },
      heeded = { color = RED, hat = "none", carries = "none" },
    },
  },
}
