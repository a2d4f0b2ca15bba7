-- A railway station: a train a minute, queues for tickets, and a fire drill. Step on the red alarm point to start one.
local bt = require "throng.tree"
local throng = require "throng"
local rect, circle, line, people = throng.rect, throng.circle, throng.line, throng.people

local HEADWAY, FIRST_TRAIN, ALIGHTING = 60, 20, 60 -- seconds, seconds, people
local STREETS, WAYS_OUT = { "south", "east" }, { "south", "east", "fire_exits" }
local WINDOWS = { "window1", "window2", "window3" }
local NAVY, RED, GREEN, YELLOW, STONE, SLATE = 0x27415f, 0xc23b32, 0x2e8b57, 0xe8c23a, 0xcbbfa8, 0x66748a

local obstacles, props, goals, clerks = {}, {}, {}, {}

--- Something to look at.
local function show(type, shape, details)
  local prop = details or {}
  prop.type, prop.shape = type, shape
  props[#props + 1] = prop
end

--- Something to look at, and to walk round.
local function build(type, shape, details)
  show(type, shape, details)
  obstacles[#obstacles + 1] = shape
end

-- ---- The track and the train ----

-- The berth is a door, which is open while a train stands in it.
local berth, doors, edge = rect(8, 2, 48, 3.5), {}, { 0 }
obstacles.berth, obstacles.doors = { shape = berth, debounce = 0 }, { shape = doors, debounce = 0 }
build("surface", rect(0, 0, 64, 2), { material = "grass" })
show("surface", rect(0, 1.7, 64, 4), { material = "gravel", color = 0x857c72 })
build("track", rect(0, 2, 8, 3.5))
build("track", rect(56, 2, 8, 3.5))
show("track", berth, { while_shut = "berth" })
for x = 8, 40, 16 do
  show("carriage", rect(x + 0.05, 2, 15.9, 3.7), { color = RED, while_open = "berth" })
  for middle = x + 4, x + 12, 8 do
    doors[#doors + 1] = rect(middle - 1.1, 5.42, 2.2, 0.32)
    edge[#edge + 1], edge[#edge + 2] = middle - 1.1, middle + 1.1
  end
end
edge[#edge + 1] = 64
for i = 1, #edge, 2 do
  build("wall", rect(edge[i], 5.5, edge[i + 1] - edge[i], 0.2), { color = SLATE })
end
show("wall", doors, { color = 0xa9d6ea, while_shut = "doors" })
show("surface", doors, { color = 0xcfd3d6, while_open = "doors" })
for _, x in ipairs { 3, 13, 27, 39, 52, 61 } do
  show("tree", circle(x, 0.1, 1.4))
end
goals.train = rect(8.5, 2.4, 47, 2.2)

-- ---- The platform ----

local platform = rect(0, 5.7, 64, 10.3)
show("surface", platform, { material = "flagstones", color = 0xb9b6ac })
show("surface", rect(2, 6.4, 60, 0.25), { color = YELLOW })
goals.platform = { shape = {}, crowd_aware = true } -- between the doors, to let people off
for x = 16, 48, 8 do
  table.insert(goals.platform.shape, rect(x - 2.2, 7, 4.4, 4))
end
for _, x in ipairs { 5, 10, 15, 47, 52, 57 } do
  build("bench", rect(x, 15.1, 2, 0.6), { facing = "north" })
end
show("sign", rect(30, 12.4, 4, 0.9), { text = "Platform 1", color = NAVY })

local fire_doors = { rect(1.7, 9, 0.3, 4), rect(62, 9, 0.3, 4) }
obstacles.fire_doors = { shape = fire_doors, debounce = 0 }
goals.fire_exits = { shape = { rect(0, 9, 0.8, 4), rect(63.2, 9, 0.8, 4) }, crowd_aware = true }
for _, x in ipairs { 0, 62 } do
  build("wall", { rect(x, 5.7, 2, 3.3), rect(x, 13, 2, 3) }, { color = STONE })
  show("surface", rect(x, 9, 2, 4), { color = 0x8fc7a1 })
end
show("wall", fire_doors, { color = GREEN, while_shut = "fire_doors" })
show("sign", rect(30, 20, 4, 1.6), { text = "Please leave the station", color = RED, while_open = "fire_doors" })

-- ---- The ticket gates: in on the left, and out on the right ----

build("wall", { rect(0, 16, 20, 0.4), rect(44.4, 16, 19.6, 0.4) }, { color = STONE })
for x = 20, 44, 2 do
  build("machine", rect(x, 15.3, 0.4, 1.8), { facing = x < 32 and "south" or "north" })
end
local way_in, way_out = rect(20, 15.3, 12.2, 1.8), rect(32.2, 15.3, 12.2, 1.8)
show("surface", way_in, { color = 0xa9c9b0 })
show("surface", way_out, { color = 0xa9bbd3 })

-- ---- The hall ----

build("roof", rect(0, 16.4, 8, 4.6), { color = SLATE })
build("roof", rect(0, 35, 26, 9), { color = SLATE })
build("roof", rect(38, 38, 26, 6), { color = 0xbf6446 })
show("surface", rect(0, 21, 4, 14), { material = "planks" })
build("counter", rect(3.2, 21, 0.9, 14), { color = 0x7d5636, facing = "east" })
show("sign", rect(2, 20.4, 4, 1), { text = "Tickets", color = NAVY })
for i, name in ipairs(WINDOWS) do
  local y = 20.5 + 3.75 * i
  goals[name] = { shape = rect(4.3, y - 0.5, 0.8, 1), duration = { 5, 9 }, queue = line { 6.2, y, 18, y } }
  show("surface", rect(5.7, y - 0.5, 12.3, 1), { color = 0xb7a58a })
  clerks[i] = { 2.7, y }
end

goals.machines = { shape = {}, capacity = 3, duration = { 8, 14 }, queue = line { 54, 20, 54, 21.2, 46, 21.2 } }
for x = 51.5, 55.5, 2 do
  build("machine", rect(x, 16.4, 1, 0.7), { color = RED })
  table.insert(goals.machines.shape, rect(x + 0.1, 17.3, 0.8, 0.7))
end

goals.coffee = { shape = rect(51, 34.6, 3, 0.9), capacity = 2, duration = { 5, 9 }, queue = line { 50, 34, 42, 34 } }
build("counter", rect(50, 35.7, 5, 0.8), { wares = "bread", facing = "north" })
build("awning", rect(50, 36.5, 5, 1.5), { color = GREEN, facing = "north" })
for _, x in ipairs { 57.5, 61 } do
  build("table", circle(x, 35.8, 0.9))
end
show("surface", circle(32, 27.5, 3.6), { material = "bricks", trim = STONE })
build("fountain", circle(32, 27.5, 1.3))
build("planter", rect(9, 16.5, 3, 0.7))
build("planter", rect(14, 16.5, 3, 0.7))
build("planter", rect(59.5, 16.5, 3, 0.7))

local alarm_point = circle(24, 33.9, 0.8)
show("surface", alarm_point, { color = RED, trim = 0xf4efe4 })
show("sign", rect(23, 35, 2, 0.8), { text = "Alarm", color = RED })

goals.south, goals.east = { shape = rect(26, 41.2, 12, 0.8), crowd_aware = true }, rect(63.2, 24, 0.8, 7)
show("surface", { rect(26, 38, 12, 4), rect(62, 24, 2, 7) }, { material = "cobbles" })
build("wall", { rect(63.4, 16.4, 0.6, 7.6), rect(63.4, 31, 0.6, 7) }, { color = STONE })

-- ---- The people ----

--- Stops at these on the way to the platform, and waits there until a train's guard calls.
local function departing(kind, stop)
  kind.tags, kind.avoid_areas = { "passenger", "departing" }, "way_out"
  kind.routine = { steps = stop and { stop, "platform" } or "platform", linger = 10 * HEADWAY }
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
  commuters = { kind = "commuter", at = "south", burst = 1, every = 2.5 },
  east_commuters = { kind = "commuter", at = "east", burst = 1, every = 4 },
  early_birds = { kind = "early_bird", at = "south", burst = 1, every = 9 },
  travellers = { kind = "traveller", at = "south", burst = 1, every = 3.6 },
  tourists = { kind = "tourist", at = "east", burst = 1, every = 6 },
}

local function let_people_in(world, enabled)
  for _, name in ipairs(world:names("spawner")) do
    world:spawner(name, { enabled = enabled })
  end
end

-- ---- The timetable. During a drill no train comes, and one that is in stays open. ----

local on = {}

function on.train_due(world)
  if world.data.drill then return end
  world:open("berth")
  world:spawn { kind = "arrival", at = "train", count = ALIGHTING }
  world:emit("train_arrived")
end

function on.doors_open(world)
  if world:is_open("berth") then world:open("doors") end
end

function on.all_aboard(world) world.data.boarding = world:is_open("doors") and not world.data.drill end

function on.doors_close(world)
  if world.data.drill then return end
  world.data.boarding = false
  world:shut("doors")
  for _, agent in ipairs(world:find { tag = "departing", within = "platform_area" }) do
    if agent:goal() == "train" then agent:go("platform") end
  end
end

function on.train_leaves(world)
  if world:is_open("doors") or not world:is_open("berth") then return end
  local aboard = world:find { within = berth }
  for _, agent in ipairs(aboard) do
    agent:remove()
  end
  world:shut("berth")
  world:emit("train_left", #aboard)
end

function on.each_second(world)
  if world.data.drill and world:count { tag = "passenger" } == 0 then world:emit("all_clear") end
  if not world.data.boarding then return end
  for _, agent in ipairs(world:find { tag = "departing", within = "platform_area" }) do
    if agent:goal() ~= "train" then agent:go("train") end
  end
end

function on.alarm(world)
  world.data.drill, world.data.boarding = true, false
  let_people_in(world, false)
  world:open("fire_doors")
  on.doors_open(world)
  world:set({ tag = "passenger" }, { routine = { leave = WAYS_OUT }, speed = { 1.8, 2.3 }, avoid_areas = false })
end

function on.all_clear(world)
  world.data.drill = false
  world:shut("fire_doors")
  let_people_in(world, true)
end

function on.entered(world, agent, area)
  if area == "alarm_point" and not agent:kind() then world:emit("alarm") end
end

local function each_train(seconds) return { after = FIRST_TRAIN + seconds, every = HEADWAY } end

local SUITS = { 0x2d3340, 0x46557a, 0x5a5f68, 0x7a4a32 }

return {
  title = "Railway station",
  size = { 64, 42 },
  seed = 3,
  obstacles = obstacles,
  areas = { platform_area = platform, way_in = way_in, way_out = way_out, alarm_point = alarm_point },
  goals = goals,
  kinds = {
    commuter = departing(people.commuter()),
    early_bird = departing(people.commuter(), "coffee"),
    tourist = departing(people.tourist { familiarity = 1 }, "machines"),
    traveller = departing(people.shopper { behavior = "buy_ticket" }),
    arrival = people.commuter { tags = "passenger", avoid_areas = "way_in", routine = { leave = STREETS } },
    clerk = {},
  },
  behaviors = { buy_ticket = buy_ticket },
  spawners = entrances,
  timers = {
    train_due = each_train(0),
    doors_open = each_train(2),
    all_aboard = each_train(9),
    doors_close = each_train(30),
    train_leaves = each_train(33),
    each_second = { every = 1 },
    alarm = { after = 195, every = 5 * HEADWAY },
  },
  on = on,
  tiers = { promote = 80 }, -- all of it is in view
  player = { at = { 27, 32 } },
  start = function(world)
    for _, at in ipairs(clerks) do
      world:spawn { kind = "clerk", at = at, heading = 0 }
    end
    world:spawn { kind = "commuter", at = "platform", count = 30 }
    world:spawn { kind = "traveller", at = rect(12, 22, 12, 11), count = 12 }
    world:spawn { kind = "tourist", at = rect(44, 22, 14, 6), count = 6 }
  end,
  look = {
    ground = { material = "tiles", color = 0xe2d8c3 },
    props = props,
    kinds = {
      commuter = { color = SUITS, hat = "none", carries = { "bag", "none" } },
      early_bird = { color = SUITS, hat = "none", carries = "none" },
      traveller = { carries = { "bag", "backpack" } },
      tourist = { color = { 0xf3d250, 0x6fb1e0, 0xf1ead8 }, hat = "straw", carries = "backpack" },
      clerk = { color = NAVY, hat = "cap", carries = "none" },
    },
  },
}
