-- A harbour market of 400 people: shops along the north side, stalls on the square, and the quay to the south.
local cart = require "harbor_cart"
local day = require "harbor_day"
local quest = require "harbor_quest"
local throng = require "throng"
local rect, circle, line, polygon = throng.rect, throng.circle, throng.line, throng.polygon
local people = throng.people

local obstacles, props, restricted, posts = {}, {}, {}, {}
local clusters = { produce = {}, bakery = {}, crafts = {}, fish = {} }
local goals = { produce = clusters.produce, crafts = clusters.crafts, fish = clusters.fish }
goals.benches = { spots = {}, activity = "sit", duration = { 25, 60 } }
local areas = { restricted = restricted, seats = { shape = {}, cost = 12 } }
local errands = {} -- for each place where a shopper may stop, the goal that it belongs to
local sights = { fountain = 4, waterside = 5, benches = 7 } -- where strollers stop, by weight

-- ---- Building blocks ----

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

--- A place where a vendor stands all day, looking along a direction.
local function post(x, y, dx, dy) posts[#posts + 1] = { at = { x, y }, facing = { x + 3 * dx, y + 3 * dy } } end

--- A stall whose counter's front is at x, y and faces along dx, dy. The strip where its customers stand is part
--- of its cluster, and an area of its own, so that shoppers choose a stall and do not all stop at the nearest.
--- Without a cluster, the strip is returned.
local function stall(goal, x, y, dx, dy, color, wares)
  local length = math.sqrt(dx * dx + dy * dy)
  dx, dy = dx / length, dy / length
  local function strip(from, to, width, aside)
    local middle_x, middle_y = x - (aside or 0) * dy, y + (aside or 0) * dx
    return line { middle_x + from * dx, middle_y + from * dy, middle_x + to * dx, middle_y + to * dy, width = width }
  end
  local facing = math.atan2(dy, dx)
  show("surface", strip(-3, -0.4, 3.2), { material = "gravel", color = 0x8c8172 })
  build("counter", strip(-0.9, 0, 3.2), { wares = wares, facing = facing })
  build("awning", strip(-3.1, -1.7, 3.3), { color = color, facing = facing })
  for side = -1.55, 1.55, 3.1 do
    build("wall", strip(-1.7, -0.9, 0.1, side), { color = 0xa5774a })
  end
  table.insert(restricted, strip(-1.7, -0.9, 3.3))
  post(x - 1.25 * dx, y - 1.25 * dy, dx, dy)
  local front = strip(0.25, 1.3, 3.2)
  if not goal then return front end
  table.insert(clusters[goal], front)
  local name = goal .. #clusters[goal]
  areas[name], errands[name] = front, goal
end

--- A shop with its roof lifted off and its door open to the sidewalk. The crowd keeps out.
local function shop(name, left, width, floor, color, wares)
  local right, door = left + width, left + width / 2
  show("surface", rect(left, 0, width, 5.6), floor)
  show("rug", rect(door - 1, 3.9, 2, 1.2), { color = color })
  build("wall", line { door - 0.8, 5.5, left, 5.5, left, 0.1, right, 0.1, right, 5.5, door + 0.8, 5.5, width = 0.3 })
  build("counter", rect(left + 0.4, 0.4, width - 0.8, 0.7), { wares = wares, color = 0x7d5636 })
  build("counter", rect(left + 0.4, 2.3, width - 2.6, 0.8), { wares = wares })
  build("barrel", circle(left + 0.75, 4.8, 0.36))
  build("crates", rect(right - 1.2, 3.6, 0.85, 1.6))
  goals[name], errands[name], sights[name] = {}, "shops", 1.5
  for i, x in ipairs { left + 0.4, door + 1.1 } do
    show("awning", rect(x, 5.6, width / 2 - 1.5, 0.7), { color = color })
    goals[name][i] = rect(x, 6.5, width / 2 - 1.5, 0.8) -- where people look in at the window
  end
  show("sign", rect(door - 1, 5.2, 2, 0.8), { text = name, color = color })
  local shutter, shut = rect(door - 0.8, 5.35, 1.6, 0.3), name .. " door"
  obstacles[shut] = { shape = shutter, open = true }
  show("wall", shutter, { color = color, while_shut = shut })
  show("sign", rect(door - 1.1, 5.2, 2.2, 0.8), { text = "Closed", color = 0x33363c, while_shut = shut })
  table.insert(restricted, rect(left, 0, width, 5.6))
  post(door - 0.6, 1.75, 0, 1)
end

--- A bench for three that looks out to sea. Only its back is in the way; passers-by keep off its dear ground.
local function bench(x, y)
  show("bench", rect(x - 0.95, y - 0.275, 1.9, 0.55))
  build("wall", rect(x - 0.95, y - 0.29, 1.9, 0.08), { color = 0x7d5636 })
  table.insert(areas.seats.shape, rect(x - 1.1, y - 0.25, 2.2, 0.85))
  for aside = -0.6, 0.6, 0.6 do
    table.insert(goals.benches.spots, { x + aside, y + 0.08, math.pi / 2 })
  end
end

--- Only its trunk is in the way.
local function tree(x, y, radius, color)
  build("wall", circle(x, y, 0.35), { color = 0x6b4a30 })
  show("tree", circle(x, y, radius), { color = color })
end

-- ---- The ground ----

local RED, GREEN, BLUE, GOLD, PLUM, TEAL, ROSE = 0xcf4a3e, 0x4a9150, 0x2f6fb2, 0xe3a02a, 0x85509f, 0x23948f, 0xd9688c
local CLAY, SLATE, OCHRE, KERB = 0xbf6446, 0x66748a, 0xc98a52, 0xd9d2c2

local sidewalk = { rect(0, 5.6, 60, 3.4), rect(28, 0, 4, 5.6) }
local plaza = rect(3, 9, 54, 17)
local quay = rect(0, 26, 60, 7)
local pier = rect(38, 33, 3.6, 6.2)
local harbor = polygon { 0, 33, 38, 33, 38, 39.2, 41.6, 39.2, 41.6, 33, 60, 33, 60, 40, 0, 40 }

show("surface", quay, { material = "flagstones", color = 0xb9b6ac, trim = 0xa39c8e })
show("surface", sidewalk, { material = "flagstones", trim = KERB })
show("surface", circle(30, 17.5, 5.6), { material = "bricks", trim = KERB })
build("surface", harbor, { material = "water" })
show(
  "wall",
  { line { 0, 32.85, 38, 32.85, width = 0.3 }, line { 41.6, 32.85, 60, 32.85, width = 0.3 } },
  { color = KERB }
)
show("surface", pier, { material = "planks", trim = 0x74553a })

-- ---- Houses and shops ----

build("roof", rect(0, 0, 6.3, 5.7), { color = CLAY })
shop("Bakery", 6.5, 7.4, { material = "tiles" }, 0xb5652d, "bread")
build("roof", rect(14.1, 0, 6.4, 5.7), { color = SLATE })
shop("Cheese", 20.7, 7.2, { material = "planks" }, 0x3f7d5a, "cheese")
quest.build_guardhouse(build, show, OCHRE)
shop("Draper", 39.5, 7.2, { material = "planks", color = 0xc19a6b }, 0x8a3f6b, "cloth")
shop("Potter", 46.7, 7, { material = "tiles", color = 0xc9d2cf }, 0x2f5f95, "pottery")
build("roof", rect(53.9, 0, 6.1, 5.7), { color = CLAY })
build("roof", rect(-2, 11, 5, 7), { color = OCHRE })
build("roof", rect(-2, 18, 4.6, 6.5), { color = CLAY })
build("roof", rect(57.2, 11, 5, 6), { color = SLATE })
build("roof", rect(57, 17, 5, 7.5), { color = CLAY })

-- ---- The stalls ----

stall("produce", 7.6, 14, 0, 1, GREEN, { "greens", "fruit" })
stall("produce", 11.1, 14, 0, 1, RED, "fruit")
stall("produce", 7.6, 21.2, 0, -1, GOLD, "fruit")
stall("produce", 13.9, 21.2, 0, -1, GREEN, "greens")
stall("produce", 17.4, 21.2, 0, -1, RED, { "fruit", "fruit", "greens" })

-- The pie stall serves two at a time, and its queue runs down the middle of the aisle.
goals.pies = {
  shape = stall(nil, 17.4, 14, 0, 1, GOLD, { "bread", "cheese" }),
  capacity = 2,
  duration = { 5, 9 },
  queue = line { 17.4, 16.2, 17.4, 17.6, 9, 17.6 },
}

stall("bakery", 25.6, 13.1, 1, 1, RED, "bread")
stall("bakery", 34.4, 13.1, -1, 1, ROSE, "flowers")
stall("bakery", 25.6, 21.9, 1, -1, TEAL, "flowers")
stall("bakery", 34.4, 21.9, -1, -1, GOLD, { "cheese", "bread" })

stall("crafts", 42.6, 14, 0, 1, PLUM, "cloth")
stall("crafts", 48.9, 14, 0, 1, GOLD, "spices")
stall("crafts", 52.4, 14, 0, 1, TEAL, "pottery")
stall("crafts", 42.6, 21.2, 0, -1, RED, "spices")
stall("crafts", 46.1, 21.2, 0, -1, BLUE, { "pottery", "cloth" })
stall("crafts", 52.4, 21.2, 0, -1, PLUM, "cloth")

for i, x in ipairs { 6, 9.5, 15.7, 19.2 } do
  stall("fish", x, 29.6, 0, -1, i % 2 == 0 and TEAL or BLUE, "fish")
end

-- ---- The square ----

build("fountain", circle(30, 17.5, 2.1))
tree(21, 10.1, 1.45)
tree(39, 10.1, 1.45)
tree(21, 24.9, 1.4, 0x74a044)
tree(39, 24.9, 1.4, 0x74a044)
tree(1.9, 31.2, 1.7)
build("planter", rect(25.4, 9.1, 2, 0.6))
build("planter", rect(32.6, 9.1, 2, 0.6))
build("lamp", circle(14.4, 9.4, 0.16))
build("lamp", circle(45.6, 9.4, 0.16))
show("bunting", { line { 5.95, 12.3, 5.95, 22.9 }, line { 19.05, 22.9, 19.05, 12.3 } })
show("bunting", { line { 40.95, 12.3, 40.95, 22.9 }, line { 54.05, 22.9, 54.05, 12.3 } })

-- ---- The quay ----

build("barrel", circle(12.1, 32.1, 0.38))
build("barrel", circle(12.9, 32.2, 0.38))
build("crates", rect(21.2, 31, 1.7, 1.6), { color = 0x8fa9b5 })
for _, x in ipairs { 25.7, 27.75, 32.15, 34.2 } do
  bench(x, 30.475)
end
build("planter", rect(28.9, 30.15, 2.1, 0.65))
for _, x in ipairs { 24.4, 30, 36.6, 43, 50, 57.5 } do
  show("bollard", circle(x, 32.85, 0.17))
end

-- The café's terrace and the cargo yard are closed to the crowd by a mask alone.
local terrace, yard = rect(43.4, 29.6, 8.6, 3), rect(53, 29.6, 7, 3)
restricted[#restricted + 1], restricted[#restricted + 2] = terrace, yard
show("surface", terrace, { material = "planks", color = 0xbb9666 })
for i, x in ipairs { 44.8, 47.7, 50.6 } do
  build("table", circle(x, 31.2, 0.9))
  if i ~= 2 then show("parasol", circle(x, 31.2, 1.25), { color = RED }) end
end
build("crates", rect(53.2, 30.8, 2.7, 1.8))
build("crates", rect(58.1, 29.9, 1.8, 2.7))
build("barrel", circle(56.6, 32.1, 0.38))
build("barrel", circle(57.4, 31.7, 0.38))
build("barrel", circle(56.6, 31.2, 0.38))

show("rope", { line { 24.4, 32.85, 25.3, 34.6 }, line { 30, 32.85, 31, 34.7 }, line { 43, 32.85, 43, 35.2 } })
show("rope", { line { 50, 32.85, 52, 35.4 }, line { 4, 33, 5.2, 34.6 }, line { 14, 33, 13.4, 34.4 } })
show("boat", rect(4.6, 33.7, 7.4, 2.4), { color = 0xb8402f, facing = "west" })
show("boat", rect(13, 33.8, 3.8, 1.5), { color = 0x3f8a66, facing = "west" })
show("boat", line { 16, 38, 19.6, 36.9, width = 1.5 }, { color = GOLD, facing = -0.297 })
show("boat", rect(24.8, 33.8, 7, 2.3), { color = 0x2f5f95, facing = "east" })
show("boat", rect(42.2, 34.6, 12.6, 4), { color = 0x27415f, facing = "east" })
show("surface", rect(41.4, 36.1, 1.3, 1), { material = "planks" })
show("sign", rect(38.8, 38.9, 2, 0.8), { text = "Ferry", color = 0x27415f })

-- ---- The people ----

goals.west = { rect(0, 6.2, 0.8, 4.4), rect(0, 25, 0.8, 4) }
goals.east = { rect(59.2, 6.2, 0.8, 4.4), rect(59.2, 25, 0.8, 4) }
goals.lane = rect(28.3, 0, 3.4, 0.8)
goals.ferry = rect(38.3, 38, 3, 1)

areas.sidewalk, areas.plaza = sidewalk, plaza
areas.fountain, areas.waterside = circle(30, 17.5, 3), rect(23.4, 31.6, 14, 1.1)
local haunt = rect(10, 33, 22, 4) -- the gulls', off the fish stalls

local exits = { "west", "east", "lane", "ferry" }
local gates = { goals.west[1], goals.west[2], goals.east[1], goals.east[2], goals.lane, goals.ferry }
local open_ground = { sidewalk[1], plaza, rect(0, 26, 60, 3) }

local mingling = { separation = { weight = 2.5, radius = 0.8 }, alignment = 1.0, cohesion = 0.3 }

--- Someone of that stock kind, or else of no particular sort, who keeps out of the shops.
local function walker(stock, speed, routine)
  local kind = stock and stock() or {}
  kind.steering = stock and stock ~= people.shopper and kind.steering or mingling
  kind.radius, kind.avoid_areas = { 0.22, 0.25 }, { "restricted" }
  kind.speed, kind.routine = speed or kind.speed, routine
  kind.patience = kind.patience or { 5, 20 }
  return kind
end

--- Stops at any stall or shop window, but at those of a favourite goal far more often.
local function shopper(favorite)
  local visit = { pies = favorite and 3 or 2 }
  for name, goal in pairs(errands) do
    visit[name] = goal == favorite and 20 or 1
  end
  return walker(people.shopper, { 1.3, 1.55 }, { visit = visit, stops = { 1, 4 }, linger = { 8, 24 }, leave = exits })
end

local sightseeing = { visit = sights, stops = { 1, 3 }, linger = { 12, 35 }, leave = exits }
local hauling = { visit = { ferry = 6, produce = 1, crafts = 1, fish = 1 }, linger = { 1, 3 } }

--- The market opens on a full crowd, and whoever leaves is replaced at a gate.
local function population(kind, count, groups, at)
  return {
    kind = kind,
    count = count,
    groups = groups,
    at = at or open_ground,
    enter = gates,
    prefill = true,
    rate = count / 12,
  }
end

local CLOTHES = { RED, GREEN, BLUE, GOLD, PLUM, TEAL, ROSE, 0xf1ead8, 0xee7d35, 0x6fb1e0, 0xb5c94e, 0x46557a, 0xf3d250 }
local with_shopping = { color = CLOTHES, carries = { "none", "basket", "none", "bag", "none", "none", "basket" } }

local scene = {
  title = "Harbour market",
  size = { 60, 40 },
  seed = 7,
  obstacles = obstacles,
  areas = areas,
  goals = goals,
  kinds = {
    shopper = shopper(),
    cook = shopper("produce"),
    collector = shopper("crafts"),
    fish_buyer = shopper("fish"),
    stroller = walker(nil, { 0.8, 1.2 }, sightseeing),
    tourist = walker(people.tourist, nil, sightseeing),
    commuter = walker(people.commuter, nil, { steps = "ferry", linger = 1, leave = { "lane" } }),
    porter = walker(nil, 1.4, hauling),
    jogger = walker(nil, 2.2, { steps = { "west", "lane", "east", "waterside" } }),
    vendor = { priority = 1, courage = 1 },
    quest_giver = walker(nil, 0.9, { visit = sights, linger = { 40, 90 } }),
    gull = {
      radius = { 0.2, 0.24 },
      speed = { 4, 5 },
      flying = { 4, 8, turn_rate = 2.5 },
      steering = {
        flee = { weight = 6, radius = 7 }, -- from the nearest body, which is the player
        separation = { weight = 1, radius = 2.5 },
        alignment = { weight = 0.15, radius = 6 },
        seek = { weight = 0.35, target = haunt },
        wander = 0.4,
      },
    },
  },
  spawners = { -- with the 24 vendors, the carter and the 4 of the watch, the people make 400
    shoppers = population("shopper", 138, { 0.7, 0.25, 0.05 }),
    cooks = population("cook", 50, nil, rect(5, 14, 15, 7)),
    collectors = population("collector", 50, nil, rect(40, 14, 15, 7)),
    fish_buyers = population("fish_buyer", 36, nil, rect(3, 25, 19, 4.5)),
    strollers = population("stroller", 44, { 0.4, 0.45, 0.15 }),
    tourists = population("tourist", 20, { 0.2, 0.5, 0.2, 0.1 }),
    commuters = population("commuter", 8),
    quest_givers = { kind = "quest_giver", count = 12, at = open_ground, enter = gates, tier = "hero", prefill = true },
    porters = population("porter", 7),
    joggers = population("jogger", 6),
    gulls = { kind = "gull", count = 10, at = haunt, prefill = true },
  },
  -- Much of the market is in view at once, so the mid tier reaches farther than by default.
  tiers = { promote = 18, demote = 22, max_hero = 80 },
  player = { at = { 30, 25.5 } },
  start = function(world)
    for _, place in ipairs(posts) do
      world:spawn({ kind = "vendor", at = place.at, tier = "hero" }):face(place.facing)
    end
  end,
  look = {
    ground = "cobbles",
    props = props,
    kinds = {
      shopper = with_shopping,
      cook = with_shopping,
      collector = with_shopping,
      fish_buyer = with_shopping,
      tourist = { color = { 0xf3d250, 0x6fb1e0, 0xf1ead8 }, hat = "straw", carries = { "none", "bag" } },
      commuter = { color = { 0x2d3340, 0x46557a }, hat = "none", carries = "bag" },
      porter = { color = 0x3d5f8f, hat = "cap", carries = "crate" },
      jogger = { color = { 0xff5a36, 0x19c2b0, 0xe8e337 }, hat = "none", carries = "none" },
      quest_giver = { color = 0x7a2fd0, hat = "straw", carries = "backpack" },
      vendor = { color = 0xf6f1e6, hat = { "none", "straw", "scarf" }, carries = "none" },
    },
  },
}

local crowds = {}
for name, spawner in pairs(scene.spawners) do
  if spawner.enter then crowds[#crowds + 1] = name end
end
table.sort(crowds)

return cart.add_to(day.add_to(quest.add_to(scene), crowds))
