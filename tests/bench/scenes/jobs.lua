-- The jobs of the scaling benchmark. `prepare` takes a size, and returns the work that is measured.
local scene_files = require "throng.scene_files"
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

local jobs = {}

local function job(name, usual, prepare) jobs[#jobs + 1] = { name = name, usual = usual, prepare = prepare } end

local function open(scene) return throng.world(scene, { threads = 1, watchdog = false }) end

local function square(side) return { size = { side, side }, goals = { east = rect(side - 1, 0, 1, side) } } end

--- Calls `each` with a number from 1 and a corner, for so many plots that fill a square. Returns its side.
local function plots(count, width, each)
  local across = math.ceil(math.sqrt(count))
  for i = 0, count - 1 do
    each(i + 1, width * (i % across), width * math.floor(i / across))
  end
  return width * across
end

--- A hundred walk to a goal by its field, and one to a point by a route.
local function cross(scene)
  local world = open(scene)
  local x, y, w, h = world:bounds()
  world:goal("east", rect(x + w - 1, y, 1, h))
  world:spawn { at = rect(x, y, w, h), count = 100, goal = "east" }
  world:spawn { at = rect(x, y, 20, 20), tier = "hero", goal = { x + 30, y + 30 } }
  world:step(30)
end

-- ---- People ----

local function crowd(count, tier)
  local side = 2 * math.sqrt(count)
  local world = open(square(side))
  world:spawn { at = rect(0, 0, side - 2, side), count = count, goal = "east", speed = { 1, 1.6 }, tier = tier }
  world:step(30)
  return world
end

job("agents", 10000, function(count)
  return function() crowd(count) end
end)

job("background agents", 100000, function(count)
  return function() crowd(count, "background") end
end)

job("squad members, a fifth with a role", 100, function(count)
  local world = open(square(300))
  world:spawn { at = circle(150, 150, math.sqrt(count)), count = 0.8 * count }
  world:spawn { at = circle(150, 150, math.sqrt(count)), count = 0.2 * count, role = "tank" }
  return function()
    local squad = world:squad { members = world:find(), formation = { pattern = "box", front = "tank" } }
    world:step(30)
    squad:remove(world:nearest(150, 150))
    squad:go(20, 60)
    world:step(30)
  end
end)

-- ---- Levels ----

job("level area, m2", 400000, function(area)
  local scene = square(math.sqrt(area))
  scene.obstacles = {}
  plots(area / 900, 30, function(i, x, y) scene.obstacles[i] = rect(x + 4, y + 4, 12 + i % 7, 12 + i % 5) end)
  return function() cross(scene) end
end)

job("obstacles in one level", 5000, function(count)
  local scene, width = square(600), 600 / math.ceil(math.sqrt(count))
  scene.obstacles = {}
  plots(count, width, function(i, x, y) scene.obstacles[i] = rect(x, y, width / 4, width / 4) end)
  return function() cross(scene) end
end)

--- Two long islands with wavy shores: an obstacle, and one that is a goal and an area.
local function islands(count, length)
  local function outline(middle)
    local points = {}
    for i = 1, count do
      local x = 5 + length * math.abs(2 * (i - 0.25) / count - 1)
      points[2 * i - 1], points[2 * i] = x, middle + (2 * i > count and 8 or -8) + 4 * math.sin(x / 2)
    end
    return throng.polygon(points)
  end
  local scene = { size = { length + 10, 80 }, obstacles = { outline(55) }, goals = { islet = outline(20) } }
  scene.areas = { marsh = { shape = scene.goals.islet, cost = 2 } }
  scene.spawners = { ferry = { at = rect(0, 0, length, 80), count = 20, goal = "islet" } }
  return function() cross(scene) end
end

job("vertices of the same polygons", 2000, function(count) return islands(count, 400) end)
job("vertices of longer polygons", 10000, function(count) return islands(count, count / 30) end)

--- As many of a sort on one level, each with a spawner of one agent who uses it.
local function things(sort, entry, spawner)
  return function(count)
    local scene = square(40)
    scene.spawners, scene[sort] = {}, scene[sort] or {}
    plots(count, 38 / math.ceil(math.sqrt(count)), function(i, x, y)
      local name = "n" .. i
      scene[sort][name], scene.spawners[name] = entry(x, y), spawner(name)
      scene.spawners[name].at, scene.spawners[name].count = rect(0, 0, 40, 40), 1
    end)
    return function() open(scene):step(30) end
  end
end

local function patch(x, y) return rect(x, y, 0.3, 0.3) end
local function eastward() return { goal = "east" } end

job("goals, all in use", 50, things("goals", patch, function(name) return { goal = name } end))
job("areas", 200, things("areas", function(x, y) return { shape = patch(x, y), cost = 2 } end, eastward))
job(
  "kinds",
  200,
  things("kinds", function(x) return { speed = 1 + x / 40 } end, function(name) return { kind = name } end)
)

-- ---- Files ----

local function map(name, write)
  return function(size)
    local text = write(size)
    scene_files.host.read = function() return text end
    return function() open { map = { file = name, obstacles = name:find "%.tm" and "Walls" or nil } } end
  end
end

--- Rows of a square in which a third of the tiles block, at random.
local function noise(tiles, wall, floor)
  local side, rows = math.floor(math.sqrt(tiles)), {}
  math.randomseed(1)
  for y = 1, side do
    rows[y] = ("."):rep(side):gsub(".", function() return math.random(3) == 1 and wall or floor end)
  end
  return side, table.concat(rows, "\n")
end

local TMX = [[<map orientation="orthogonal" width="N" height="N" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8"/>
<layer name="Walls" width="N" height="N"><data encoding="csv">%s</data></layer></map>]]

job(
  "tiles of a Tiled map of noise",
  100000,
  map("noise.tmx", function(tiles)
    local side, rows = noise(tiles, "1,", "0,")
    return TMX:gsub("N", side):format(rows:sub(1, -2))
  end)
)

job(
  "tiles of a Moving AI map of noise",
  100000,
  map("noise.map", function(tiles)
    local side, rows = noise(tiles, "@", ".")
    return ("height %d\nwidth %d\nmap\n%s"):format(side, side, rows)
  end)
)

job(
  "pillars of a WKT hall",
  2000,
  map("hall.wkt", function(count)
    local rings = {}
    local side = plots(count, 5, function(i, x, y)
      x, y = x + 1 + i % 13 / 13, y + 1 + i % 17 / 17
      rings[i] = ("(%g %g, %g %g, %g %g, %g %g)"):format(x, y + 1, x + 1, y, x + 2, y + 1, x + 1, y + 2)
    end)
    return ("POLYGON ((0 0, S 0, S S, 0 S), "):gsub("S", side) .. table.concat(rings, ", ") .. ")"
  end)
)

local function save_and_restore(world)
  return function() assert(open(world:scene()):restore(world:save())) end
end

job("agents in a snapshot", 20000, function(count) return save_and_restore(crowd(count)) end)

job("tables of data in a snapshot", 20000, function(count)
  local world = open(square(20))
  for i = 1, count do
    world.data["key" .. i] = { i, name = "item" .. i }
  end
  return save_and_restore(world)
end)

job("ticks of a recording of 1,000", 600, function(ticks)
  local world = crowd(1000)
  return function()
    local recorder = world:record()
    world:step(ticks)
    local stage = open(square(20))
    stage:play(assert(throng.recording((recorder:finish()))))
    for _ = 1, ticks do
      stage:step()
      stage:instances()
    end
  end
end)

return jobs
