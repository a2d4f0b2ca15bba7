-- Evacuations of 2,000: the time that the background takes, near a focus and far from it, against the mid tier's.
-- Nothing here is timed by a clock. ARGS may name layouts. Run it after any change to the walking model.
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"
local rect = throng.rect

local PEOPLE, DEPTH = 2000, 48

--- Adds a wall from north to south, with doors that are spread evenly along it.
local function add_wall(obstacles, x, doors, width, thickness)
  local from = 0
  for door = 1, doors do
    local post = DEPTH * (door - 0.5) / doors + 0.37 - width / 2
    table.insert(obstacles, rect(x, from, thickness, post - from))
    from = post + width
  end
  table.insert(obstacles, rect(x, from, thickness, DEPTH - from))
  return obstacles
end

local function doors(count, width, thickness) return add_wall({}, 41.3, count, width, thickness or 0.3) end

local function tiles()
  local obstacles = {}
  for y = 0, DEPTH - 1 do
    if y % 12 ~= 6 then table.insert(obstacles, rect(42, y, 1, 1)) end
  end
  return obstacles
end

local function posts()
  local obstacles = doors(1, 5.8)
  for y = 23, 26, 1.4 do
    table.insert(obstacles, throng.circle(41.45, y, 0.2))
  end
  return obstacles
end

local function slanted()
  return {
    throng.line { 41, 0, 44, 12, width = 0.3 },
    throng.line { 44.4, 13.6, 49.6, 34.4, width = 0.3 },
    throng.line { 50, 36, 53, 48, width = 0.3 },
  }
end

local LAYOUTS = {
  { "0.7m", doors(6, 0.7) },
  { "1m", doors(4, 1) },
  { "1.5m", doors(3, 1.5) },
  { "3m", doors(2, 3) },
  { "8m", doors(1, 8) },
  { "passages", doors(2, 2.5, 15) },
  { "two-walls", add_wall(doors(4, 1), 45.3, 2, 1.5, 0.3) },
  { "tiles", tiles() },
  { "posts", posts() },
  { "slanted", slanted() },
  { "exits", {}, out = { rect(74.5, 9, 0.5, 1.5), rect(74.5, 38, 0.5, 1.5), rect(0, 23, 0.5, 1.5) } },
  { "runners", doors(4, 1.2), traits = { speed = 3 } },
  { "mixed", doors(4, 1.2), traits = { speed = { 1, 1.7 }, radius = { 0.2, 0.3 } } },
}

local function seconds(layout, tier, focus_x)
  local kind = layout.traits or {}
  kind.routine = { leave = "out" }
  local world = throng.world({
    size = { 75, DEPTH },
    obstacles = layout[2],
    goals = { out = layout.out or rect(72, 0, 3, DEPTH) },
    kinds = { leaver = kind },
  }, { threads = 1 })
  if focus_x then world:focus(focus_x, 0) end
  world:spawn { at = rect(1, 1, 39, DEPTH - 2), count = PEOPLE, kind = "leaver", tier = tier }
  while world:count() > 0 and world:time() < 1500 do
    world:step(15)
  end
  local time = world:time()
  world:close()
  return time
end

local wanted = {}
for _, name in ipairs(arg) do
  wanted[name] = true
end
for _, layout in ipairs(LAYOUTS) do
  if #arg == 0 or wanted[layout[1]] then
    local mid, near, far = seconds(layout, "mid"), seconds(layout, "background"), seconds(layout, "background", -500)
    local what = ("%s: %.0f s and %.0f s, against %.0f s"):format(layout[1], near, far, mid)
    limits.at_most(what, 100 * math.max(math.abs(near - mid), math.abs(far - mid)) / mid, 20, "% apart")
  end
end
limits.exit()
