-- A railway station: a concourse over two platforms, with stairs, escalators, lifts and one-way gates. A train calls
-- at each platform every minute. Step on the red alarm point to start a fire drill.
local bt = require "throng.tree"
local throng = require "throng"
local rect, circle, line, people = throng.rect, throng.circle, throng.line, throng.people

local WIDTH, DEPTH = 80, 38
local HEADWAY, FIRST_TRAIN, ALIGHTING = 60, 20, 40 -- seconds, seconds, people
local STREETS, WAYS_OUT = { "south", "east" }, { "south", "east", "fire_exits" }
local WINDOWS = { "window1", "window2", "window3" }
local NAVY, RED, GREEN, YELLOW, STONE, SLATE = 0x27415f, 0xc23b32, 0x2e8b57, 0xe8c23a, 0xcbbfa8, 0x66748a

local obstacles, props, areas, goals, links, clerks = {}, {}, {}, {}, {}, {}
local floor = "ground" -- that is being built

--- Something to look at.
local function show(type, shape, details)
  local prop = details or {}
  prop.type, prop.shape, prop.floor = type, shape, floor
  props[#props + 1] = prop
end

--- Something to look at, and to walk round.
local function build(type, shape, details)
  show(type, shape, details)
  obstacles[#obstacles + 1] = { shape = shape, floor = floor }
end

-- ---- The platforms. The second is the first, mirrored in the tracks. ----

local fire_doors, fire_exits, stairheads = {}, {}, {}
build("surface", { rect(0, 0, WIDTH, 3), rect(0, 35, WIDTH, 3) }, { material = "grass" })
build("surface", { rect(56, 3, 24, 12.1), rect(56, 22.9, 24, 12.1) }, { material = "grass" })
show("surface", rect(0, 15, WIDTH, 8), { material = "gravel", color = 0x857c72 })
obstacles[#obstacles + 1] = rect(0, 18.8, WIDTH, 0.4)
show("surface", obstacles[#obstacles], { color = 0x6f675f })

for n = 1, 2 do
  local function y_of(y) return n == 1 and y or DEPTH - y end
  local function box(x, y, w, h) return rect(x, math.min(y_of(y), y_of(y + h)), w, h) end
  local to_track = n == 1 and "south" or "north"
  local from_track = n == 1 and "north" or "south"

  -- The berth is a door, which is open while a train stands in it.
  local berth, doors, edge = box(4, 15.3, 48, 3.5), {}, { 0 }
  obstacles["berth" .. n], obstacles["doors" .. n] = { shape = berth, debounce = 0 }, { shape = doors, debounce = 0 }
  build("track", { box(0, 15.3, 4, 3.5), box(52, 15.3, 28, 3.5) })
  show("track", berth, { while_shut = "berth" .. n })
  for x = 4, 36, 16 do
    local livery = n == 1 and RED or GREEN
    show("carriage", box(x + 0.05, 15.1, 15.9, 3.7), { color = livery, facing = from_track, while_open = "berth" .. n })
    for middle = x + 4, x + 12, 8 do
      doors[#doors + 1] = box(middle - 1.1, 15.06, 2.2, 0.32)
      edge[#edge + 1], edge[#edge + 2] = middle - 1.1, middle + 1.1
    end
  end
  edge[#edge + 1] = WIDTH
  for i = 1, #edge, 2 do
    build("wall", box(edge[i], 15.1, edge[i + 1] - edge[i], 0.2), { color = SLATE })
  end
  show("wall", doors, { color = 0xa9d6ea, while_shut = "doors" .. n })
  show("surface", doors, { color = 0xcfd3d6, while_open = "doors" .. n })
  goals["train" .. n] = box(4.5, 16.2, 47, 2.2)

  areas["platform_area" .. n] = box(0, 3, 56, 12.1)
  show("surface", areas["platform_area" .. n], { material = "flagstones", color = 0xb9b6ac })
  show("surface", box(2, 14.15, 54, 0.25), { color = YELLOW })
  local waiting = { box(9.8, 9.5, 4.4, 4), box(17.8, 9.5, 4.4, 4), box(3, 9.5, 3.2, 4) } -- clear of the doors
  goals["platform" .. n] = { shape = waiting, crowd_aware = true }
  for x = 6, 21, 5 do
    build("bench", box(x, 3.3, 2, 0.6), { facing = to_track })
  end
  for x = 3, 39, 12 do
    show("tree", circle(x, y_of(1.2), 1.3))
  end
  show("sign", box(12, 5.5, 6, 1.3), { text = "Platform " .. n, color = NAVY })

  fire_doors[n], fire_exits[n] = box(1.7, 5, 0.3, 4), box(0, 5, 0.8, 4)
  build("wall", { box(0, 3, 2, 2), box(0, 9, 2, 6.1) }, { color = STONE })
  show("surface", box(0, 5, 2, 4), { color = 0x8fc7a1 })

  local function foot(y, width) return { 30, y_of(y), 30, y_of(y + width) } end
  local function head(y, width) return { 42, y_of(y), 42, y_of(y + width), floor = "concourse" } end
  links["down" .. n] = { type = "escalator", from = head(3.3, 1.2), to = foot(3.3, 1.2), speed = 0.65 }
  links["stairs" .. n] = { type = "stairs", from = foot(4.9, 4), to = head(4.9, 4), cost = 3 } -- most would rather ride
  links["up" .. n] = { type = "escalator", from = foot(9.3, 1.2), to = head(9.3, 1.2), speed = 0.65 }
  links["lift" .. n] = { type = "lift", shape = box(49, 3.4, 2.4, 2.4), capacity = 6 }
  stairheads[n] = box(42, 2, 1.5, 9)
end
obstacles.fire_doors, goals.fire_exits =
  { shape = fire_doors, debounce = 0 }, { shape = fire_exits, crowd_aware = true }
show("wall", fire_doors, { color = GREEN, while_shut = "fire_doors" })

-- ---- The concourse, and its ticket gates: in on the north side, and out on the south ----

floor = "concourse"
local concourse = rect(42, 2, 38, 34)
local IN, OUT = { -1, 0 }, { 1, 0 }

areas.stairheads = { shape = stairheads, floor = floor }
show("surface", rect(42, 2, 13, 34), { material = "tiles", color = 0xd3d6d2 })
build("wall", { rect(54.8, 2, 0.4, 7), rect(54.8, 29.4, 0.4, 6.6) }, { color = STONE })
for y = 9, 29, 2 do
  build("machine", rect(54.1, y, 1.8, 0.4), { facing = y < 19 and "east" or "west" })
end
areas.way_in = { shape = rect(54.1, 9.2, 1.8, 10), floor = floor, direction = IN }
areas.way_out = { shape = rect(54.1, 19.2, 1.8, 10), floor = floor, direction = OUT }
show("sign", rect(45, 18.4, 6, 1.2), { text = "To the trains", color = NAVY })
show("sign", rect(64, 22, 6, 1.6), { text = "Please leave the station", color = RED, while_open = "fire_doors" })

show("surface", rect(58, 2, 14, 2.2), { material = "planks" })
build("counter", rect(58, 3.6, 14, 0.9), { color = 0x7d5636 })
build("wall", { rect(55.2, 2, 2.8, 2.5), rect(72, 2, 0.4, 2.5) }, { color = STONE })
show("sign", rect(63, 2.05, 4, 1), { text = "Tickets", color = NAVY })
for i, name in ipairs(WINDOWS) do
  local x = 57.5 + 3.75 * i
  local queue = line { x, 6.6, x, 14 }
  goals[name] = { shape = rect(x - 0.5, 4.7, 1, 0.8), floor = floor, duration = { 5, 9 }, queue = queue }
  show("surface", rect(x - 0.5, 6.1, 1, 8.4), { color = 0xb7a58a })
  clerks[i] = { x, 3.2, floor = floor }
end

goals.machines = { shape = {}, floor = floor, capacity = 3, duration = { 8, 14 }, queue = line { 76, 6, 76, 13 } }
for x = 73.5, 77.5, 2 do
  build("machine", rect(x, 2, 1, 0.7), { color = RED })
  table.insert(goals.machines.shape, rect(x + 0.1, 2.9, 0.8, 0.7))
end

goals.coffee = { shape = rect(75, 32.6, 3, 0.9), floor = floor, capacity = 2, duration = { 5, 9 } }
goals.coffee.queue = line { 76.5, 31, 76.5, 25.5 }
build("counter", rect(74, 33.7, 6, 0.8), { wares = "bread", facing = "north" })
build("awning", rect(74, 34.5, 6, 1.5), { color = GREEN, facing = "north" })
build("table", circle(72, 34.6, 0.9))
build("planter", { rect(55.6, 35.3, 3, 0.7), rect(42.3, 17.5, 0.7, 3) })

areas.alarm_point = { shape = circle(57.4, 32.6, 0.8), floor = floor }
show("surface", areas.alarm_point.shape, { color = RED, trim = 0xf4efe4 })
show("sign", rect(56.4, 33.7, 2, 0.8), { text = "Alarm", color = RED })

goals.south = { shape = rect(61, 35.2, 8, 0.8), floor = floor, crowd_aware = true }
goals.east = { shape = rect(79.2, 15.5, 0.8, 7), floor = floor, crowd_aware = true }
show("surface", { rect(61, 34, 8, 2), rect(78, 15.5, 2, 7) }, { material = "cobbles" })
show("sign", { rect(63, 35.1, 4, 0.9), rect(76.8, 14.4, 4, 0.9) }, { text = "Street", color = GREEN })

-- ---- The people ----

--- Stops at this on the way to a platform, and waits there until a train's guard calls.
local function departing(kind, n, stop)
  kind.tags = { "passenger", "departing" }
  kind.routine = { steps = stop and { stop, "platform" .. n } or "platform" .. n, linger = 10 * HEADWAY }
  return kind
end

--- It counts those who are on their way too, or all who came together would pick the same.
local function shortest_queue(_, world)
  local takers, best = {}, WINDOWS[1]
  for _, name in ipairs(WINDOWS) do
    local waiting, served, approaching = world:queue(name)
    takers[name] = #waiting + #served + #approaching
    if takers[name] < takers[best] then best = name end
  end
  return best
end

local buy_ticket = bt.sequence { bt.try(bt.use(shortest_queue)), function(agent) agent:resume() end }

local entrances = {
  commuters = { kind = "commuter", at = "south", burst = 1, every = 3 },
  students = { kind = "student", at = "east", burst = 1, every = 4 },
  early_birds = { kind = "early_bird", at = "south", burst = 1, every = 9 },
  travellers = { kind = "traveller", at = "east", burst = 1, every = 3.6 },
  tourists = { kind = "tourist", at = "east", burst = 1, every = 6 },
  porters = { kind = "porter", at = "south", burst = 1, every = 15 },
}

-- ---- The timetable. During a drill no train comes, and one that is in stays open. ----

local on, timers = {}, { each_second = { every = 1 }, alarm = { after = 195, every = 5 * HEADWAY } }

local function waiting_on(world, n) return world:find { tag = "departing", within = "platform_area" .. n } end

local function train_due(world, n)
  if world.data.drill then return end
  world:open("berth" .. n)
  world:spawn { kind = "arrival", at = "train" .. n, count = ALIGHTING }
  world:emit("train_arrived", n)
end

local function doors_open(world, n)
  if world:is_open("berth" .. n) then world:open("doors" .. n) end
end

local function all_aboard(world, n) world.data.boarding[n] = world:is_open("doors" .. n) and not world.data.drill end

local function doors_close(world, n)
  if world.data.drill then return end
  world.data.boarding[n] = false
  world:shut("doors" .. n)
  for _, agent in ipairs(waiting_on(world, n)) do
    if agent:goal() == "train" .. n then agent:go("platform" .. n) end
  end
end

local function train_leaves(world, n)
  if world:is_open("doors" .. n) or not world:is_open("berth" .. n) then return end
  local aboard = world:find { within = world:shape("berth" .. n), floor = "ground" }
  for _, agent in ipairs(aboard) do
    agent:remove()
  end
  world:shut("berth" .. n)
  world:emit("train_left", n, #aboard)
end

local TIMETABLE = {
  train_due = { 0, train_due },
  doors_open = { 2, doors_open },
  all_aboard = { 9, all_aboard },
  doors_close = { 30, doors_close },
  train_leaves = { 33, train_leaves },
}
for name, step in pairs(TIMETABLE) do
  for n = 1, 2 do
    timers[name .. n] = { after = FIRST_TRAIN + (n - 1) * HEADWAY / 2 + step[1], every = HEADWAY }
    on[name .. n] = function(world) step[2](world, n) end
  end
end

function on.each_second(world)
  if world.data.drill and world:count { tag = "passenger" } == 0 then world:emit("all_clear") end
  for n = 1, 2 do
    for _, agent in ipairs(world.data.boarding[n] and waiting_on(world, n) or {}) do
      if agent:goal() ~= "train" .. n then agent:go("train" .. n) end
    end
  end
end

--- In a drill nobody comes in, the lifts are shut, and every gate lets people out.
local function set_drill(world, drill)
  world.data.drill, world.data.boarding = drill, {}
  for _, name in ipairs(world:names("spawner")) do
    world:spawner(name, { enabled = not drill })
  end
  world:obstacle("fire_doors", { open = drill })
  world:area("way_in", { direction = drill and OUT or IN })
  for n = 1, 2 do
    world:link("lift" .. n, { open = not drill })
  end
end

function on.alarm(world)
  set_drill(world, true)
  for n = 1, 2 do
    doors_open(world, n)
  end
  world:set({ tag = "passenger" }, { routine = { leave = WAYS_OUT }, speed = { 1.8, 2.3 }, avoid_areas = false })
end

function on.all_clear(world) set_drill(world, false) end

function on.entered(world, agent, area)
  if area == "alarm_point" and not agent:kind() then world:emit("alarm") end
end

local SUITS = { 0x2d3340, 0x46557a, 0x5a5f68, 0x7a4a32 }

return {
  title = "Railway station",
  size = { WIDTH, DEPTH },
  seed = 3,
  floors = { concourse = { z = 6, shape = concourse } },
  links = links,
  obstacles = obstacles,
  areas = areas,
  goals = goals,
  kinds = {
    commuter = departing(people.commuter(), 1),
    student = departing(people.commuter(), 2),
    early_bird = departing(people.commuter(), 2, "coffee"),
    tourist = departing(people.tourist { familiarity = 1 }, 1, "machines"),
    traveller = departing(people.shopper { behavior = "buy_ticket" }, 2),
    porter = departing({ speed = 1.1, avoid_areas = "stairheads" }, 1), -- and so takes the lift
    arrival = people.commuter { tags = "passenger", routine = { leave = STREETS } },
    clerk = {},
  },
  behaviors = { buy_ticket = buy_ticket },
  spawners = entrances,
  timers = timers,
  on = on,
  tiers = { promote = 100 }, -- all of it is in view
  player = { at = { 60, 30, floor = "concourse" } },
  start = function(world)
    world.data.boarding = {}
    for _, at in ipairs(clerks) do
      world:spawn { kind = "clerk", at = at, heading = math.pi / 2 }
    end
    world:spawn { kind = "commuter", at = "platform1", count = 20 }
    world:spawn { kind = "student", at = "platform2", count = 12 }
    world:spawn { kind = "traveller", at = rect(59, 15, 12, 8), floor = "concourse", count = 9 }
    world:spawn { kind = "tourist", at = rect(72, 14, 5, 8), floor = "concourse", count = 4 }
  end,
  look = {
    ground = "gravel",
    floors = { concourse = { material = "tiles", color = 0xe2d8c3 } },
    props = props,
    kinds = {
      commuter = { color = SUITS, hat = "none", carries = { "bag", "none" } },
      early_bird = { color = SUITS, hat = "none", carries = "none" },
      student = { hat = "none", carries = "backpack" },
      porter = { color = RED, hat = "cap", carries = "crate" },
      traveller = { carries = { "bag", "backpack" } },
      tourist = { color = { 0xf3d250, 0x6fb1e0, 0xf1ead8 }, hat = "straw", carries = "backpack" },
      clerk = { color = NAVY, hat = "cap", carries = "none" },
    },
  },
}
