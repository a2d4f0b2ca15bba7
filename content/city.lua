-- A city of 100,000 people: four quarters of streets and parks, and a parade that circles the grand square.
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

local COLUMNS, ROWS, PITCH, BLOCK = 16, 12, 50, 33 -- blocks, and metres from one to the next and across one
local WIDTH, HEIGHT, SETBACK = COLUMNS * PITCH, ROWS * PITCH, (PITCH - BLOCK) / 2
local PEOPLE, MARCHERS = 100000, 1600

local RED, GREEN, BLUE, GOLD, PLUM, TEAL, ROSE = 0xcf4a3e, 0x4a9150, 0x2f6fb2, 0xe3a02a, 0x85509f, 0x23948f, 0xd9688c
local KERB = 0xd9d2c2
local AWNINGS = { RED, GREEN, BLUE, GOLD, PLUM, TEAL, ROSE }

local QUARTERS = {
  { name = "old_town", roofs = { 0xbf6446, 0xa8553c, 0xc9784e } },
  { name = "heights", roofs = { 0x66748a, 0x7c8799, 0x56627a } },
  { name = "weavers", roofs = { 0xc98a52, 0xd2a062, 0xb9774a } },
  { name = "gardens", roofs = { 0x5f8a7c, 0x74988a, 0xb5654c } },
}

-- Each trade has one block in nine. People go to the nearest of a trade, so nine fields serve the whole city.
local TRADES = { "baker", "butcher", "tailor", "tavern", "grocer", "smith", "barber", "potter", "printer" }

local obstacles, props, goals, visits = {}, {}, {}, {}
for _, trade in ipairs(TRADES) do
  goals[trade], visits[trade] = {}, 1
end

-- ---- Building blocks ----

local function show(type, shape, details)
  local prop = details or {}
  prop.type, prop.shape = type, shape
  props[#props + 1] = prop
end

local function build(type, shape, details)
  show(type, shape, details)
  obstacles[#obstacles + 1] = shape
end

local function pick(list, number) return list[number % #list + 1] end

local function tree(x, y, radius)
  build("wall", circle(x, y, 0.4), { color = 0x6b4a30 })
  show("tree", circle(x, y, radius))
end

local function shaded(color, light)
  local red, green, blue = math.floor(color / 0x10000), math.floor(color / 0x100) % 0x100, color % 0x100
  return math.floor(red * light) * 0x10000 + math.floor(green * light) * 0x100 + math.floor(blue * light)
end

--- Four flat slopes. The `roof` prop draws every tile, which is too much for 700 houses.
local function roof(x, y, w, h, color)
  local hip, right, bottom = math.min(w, h) / 2, x + w, y + h
  local function slope(light, ...) show("wall", throng.polygon { ... }, { color = shaded(color, light) }) end
  show("wall", rect(x, y, w, h), { color = color })
  if w > h then
    slope(1.12, x, y, x + hip, y + hip, x, bottom)
    slope(0.8, x, bottom, x + hip, y + hip, right - hip, y + hip, right, bottom)
    slope(0.72, right, y, right, bottom, right - hip, y + hip)
  else
    slope(1.12, x, y, x + hip, y + hip, x + hip, bottom - hip, x, bottom)
    slope(0.8, x, bottom, x + hip, bottom - hip, right, bottom)
    slope(0.72, right, y, right, bottom, x + hip, bottom - hip, x + hip, y + hip)
  end
end

--- Houses round a closed yard, with a shop front on each street.
local function houses(x, y, roofs, number, fronts)
  local DEPTH, FRONT, INSET = 10, 21, 6
  local length = BLOCK - DEPTH
  show("surface", rect(x - 2.5, y - 2.5, BLOCK + 5, BLOCK + 5), { material = "flagstones", trim = KERB })
  build("surface", rect(x, y, BLOCK, BLOCK), { material = "grass" })
  roof(x, y, length, DEPTH, pick(roofs, number))
  roof(x + length, y, DEPTH, length, pick(roofs, number + 1))
  roof(x + DEPTH, y + length, length, DEPTH, pick(roofs, number + 2))
  roof(x, y + DEPTH, DEPTH, length, pick(roofs, number + 1))
  show("wall", rect(x + INSET, y + BLOCK - 1, FRONT, 1), { color = pick(AWNINGS, number) })
  table.insert(fronts, rect(x + INSET, y - 2.5, FRONT, 2))
  table.insert(fronts, rect(x + INSET, y + BLOCK + 0.5, FRONT, 2))
  table.insert(fronts, rect(x - 2.5, y + INSET, 2, FRONT))
  table.insert(fronts, rect(x + BLOCK + 0.5, y + INSET, 2, FRONT))
end

local function park(x, y, fronts)
  show("surface", rect(x, y, BLOCK, BLOCK), { material = "grass", trim = KERB })
  build("fountain", circle(x + BLOCK / 2, y + BLOCK / 2, 2.5))
  for _, spot in ipairs { { 5, 6 }, { 27, 5 }, { 6, 28 }, { 28, 27 }, { 17, 3 }, { 16, 30 } } do
    tree(x + spot[1], y + spot[2], 3)
  end
  table.insert(fronts, rect(x + 4, y + 4, BLOCK - 8, BLOCK - 8))
end

local function grand_square(x, y)
  show("surface", rect(x - 41.5, y - 41.5, 83, 83), { material = "flagstones", trim = KERB })
  show("surface", circle(x, y, 16), { material = "bricks", trim = KERB })
  build("fountain", circle(x, y, 5))
  for offset = -36, 36, 18 do
    tree(x + offset, y - 38, 2.6)
    tree(x + offset, y + 38, 2.6)
  end
end

-- ---- The streets ----

grand_square(WIDTH / 2, HEIGHT / 2)
for row = 0, ROWS - 1 do
  for column = 0, COLUMNS - 1 do
    local x, y, number = column * PITCH + SETBACK, row * PITCH + SETBACK, 7 * column + 11 * row
    local quarter = QUARTERS[1 + math.floor(2 * column / COLUMNS) + 2 * math.floor(2 * row / ROWS)]
    local fronts = goals[TRADES[1 + column % 3 + 3 * (row % 3)]]
    if math.abs(column + 0.5 - COLUMNS / 2) < 1 and math.abs(row + 0.5 - ROWS / 2) < 1 then
      table.insert(fronts, rect(x, y, BLOCK, BLOCK))
    elseif number % 13 == 0 then
      park(x, y, fronts)
    else
      houses(x, y, quarter.roofs, number, fronts)
    end
  end
end

-- ---- The people ----

local districts = {}
local spawners = { parade = { kind = "marcher", at = "parade", follow = "parade", count = MARCHERS, prefill = true } }
for i, quarter in ipairs(QUARTERS) do
  local ground = rect((i - 1) % 2 * WIDTH / 2, i > 2 and HEIGHT / 2 or 0, WIDTH / 2, HEIGHT / 2)
  districts[quarter.name] = { shape = ground, load_within = 300 }
  spawners[quarter.name] =
    { kind = "citizen", at = ground, district = quarter.name, count = (PEOPLE - MARCHERS) / #QUARTERS, prefill = true }
end

return {
  title = "City",
  size = { WIDTH, HEIGHT },
  seed = 3,
  obstacles = obstacles,
  goals = goals,
  districts = districts,
  paths = {
    parade = {
      points = { 300, 250, 450, 250, 450, 200, 500, 200, 500, 350, 350, 350, 350, 400, 300, 400 },
      loop = true,
      width = 4,
    },
  },
  kinds = {
    citizen = { radius = { 0.225, 0.25 }, speed = { 1, 1.5 }, routine = { visit = visits, linger = { 4, 20 } } },
    marcher = { speed = 1.1, priority = 0.9 },
  },
  spawners = spawners,
  tiers = { promote = 24, demote = 32, max_mid = 3000 },
  player = { at = { WIDTH / 2, HEIGHT / 2 + 44 } },
  look = {
    ground = "cobbles",
    props = props,
    kinds = {
      citizen = { carries = { "none", "none", "bag", "none", "basket", "backpack" } },
      marcher = { color = 0xe0251b, hat = "cap", carries = "none" },
    },
  },
}
