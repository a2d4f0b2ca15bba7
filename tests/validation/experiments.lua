-- The recorded runs and their floors, in the coordinates of the data; docs/validation.md credits them. A floor has
-- `bounds`, `walls` and `exits` for the replay, and a `view` for pictures. Flow is counted where the coordinate `axis`
-- is `line`, speed is taken in `area`, and shares in `stretch`. A street has no exits, as everybody has their own.
local throng = require "throng"
local tracks = require "tests.validation.tracks"

local rect = throng.rect

local function id_first(id, frame, x, y) return id, frame, x, y end

local HERMES = { rate = 16, unit = 0.01, row = id_first }
local BASIGO = { rate = 25, unit = 0.01, row = id_first }
local WUPPERTAL = { rate = 25, unit = 1, row = id_first }
local UCY = { rate = 25, unit = 1, row = function(frame, id, x, _, y) return id, frame, x, y end }

--- 8 m long, and walked toward -y. It may end in a door.
local function corridor(width, door)
  local floor = {
    bounds = rect(-3, -10, width + 6, 20),
    walls = { rect(-3, -4, 3, 8), rect(width, -4, 3, 8) },
    exits = { rect(-3, -9, width + 6, 1) },
    view = rect(width / 2 - 3, -6, 6, 13),
    axis = "y",
    line = door and -4.1 or 0,
    area = rect(0, -2, width, 2),
    stretch = rect(0, -3, width, 6),
  }
  if door then
    local post = (width - door) / 2
    floor.walls[3], floor.walls[4] = rect(0, -4.2, post, 0.2), rect(width - post, -4.2, post, 0.2)
  end
  return floor
end

--- Each was told to leave it to the left or to the right.
local function two_way_corridor(width)
  local floor = corridor(width)
  floor.exits = {}
  for _, x in ipairs { -3, width + 2 } do
    table.insert(floor.exits, rect(x, -9, 1, 2.5))
    table.insert(floor.exits, rect(x, 6.5, 1, 2.5))
  end
  return floor
end

--- 10 m long, along x. People change sides on the way, so there are four exits abreast at each end.
local function two_way_hall(width)
  local exits = {}
  for i = 0, 7 do
    exits[i + 1] = rect(i < 4 and -9 or 8, i % 4 * width / 4, 1, width / 4)
  end
  return {
    bounds = rect(-9, -1.5, 18, width + 3),
    walls = { rect(-5, -1.5, 10, 1.5), rect(-5, width, 10, 1.5) },
    exits = exits,
    view = rect(-4.5, -0.5, 9, width + 1),
    axis = "x",
    line = 0,
    area = rect(-1, 0, 2, width),
    stretch = rect(-3, 0, 6, width),
  }
end

--- Walked toward -x, round the origin, and on toward +y.
local function corner(width)
  return {
    bounds = rect(-width, -width, width + 6, width + 8),
    walls = { rect(0, 0, 6, 8) },
    exits = { rect(-width, 7, width, 1) },
    view = rect(-width, -width, width + 3.5, width + 3.5),
    axis = "y",
    line = 0,
    area = rect(-width, 0, width, 2),
    stretch = rect(-width, 1, width, 2),
  }
end

--- 0.5 m wide and 1.1 m long, at the end of a corridor 5.6 m wide.
local function gate()
  local walls = {}
  for i, s in ipairs { 1, -1 } do
    local outline = { 0.25, -0.15, 0.25, -1.1, 0.7, -1.1, 0.7, -0.3, 3.5, -0.3, 3.5, 8, 2.8, 8, 2.8, 0, 0.4, 0 }
    for x = 1, #outline, 2 do
      outline[x] = s * outline[x]
    end
    walls[i] = throng.polygon(outline)
  end
  return { bounds = rect(-3.5, -5, 7, 13), walls = walls, exits = { rect(-3.5, -5, 7, 1) }, axis = "y", line = -0.5 }
end

local function street(view) return { bounds = rect(-25, -25, 50, 50), walls = {}, view = view } end

local STREAM = { "flow", "speed" }
local TWO_WAYS = { "flow", "speed", "near_wall", "late", "early", "dodge" }
local BEND = { "flow", "speed", "outer_half" }
local STREET = { "speed", "late", "early", "sidestep" }

local experiments = {}

for i, row in ipairs {
  { "corridor 1.8 m, sparse", "uo-050-180-180.txt", HERMES, corridor(1.8), { "speed" } },
  { "corridor 3 m, sparse", "uo-080-300-300.txt.gz", HERMES, corridor(3), { "speed" } },
  { "corridor 1.8 m, busy", "uo-100-180-180.txt", HERMES, corridor(1.8), STREAM },
  { "corridor 1.8 m, full", "uo-180-180-180.txt.gz", HERMES, corridor(1.8), STREAM },
  { "gate 0.5 m", "040_c_56_h-.txt.gz", WUPPERTAL, gate(), { "flow" } },
  { "door 0.7 m", "uo-180-180-070.txt.gz", HERMES, corridor(1.8, 0.7), STREAM },
  { "door 1.3 m", "uo-240-240-130.txt.gz", HERMES, corridor(2.4, 1.3), STREAM },
  { "door 2 m", "uo-300-300-200.txt.gz", HERMES, corridor(3, 2), STREAM },
  { "two ways, 3.6 m", "bot-360-075-075.txt.gz", HERMES, two_way_corridor(3.6), TWO_WAYS },
  { "two ways, 4.1 m", "bi_corr_400_b_03.txt.gz", BASIGO, two_way_hall(4.1), TWO_WAYS },
  { "corner 2.4 m, busy", "eo-240-100-240.txt.gz", HERMES, corner(2.4), BEND },
  { "corner 3 m, full", "eo-300-300-300.txt.gz", HERMES, corner(3), BEND },
  { "street 1", "zara01.txt.gz", UCY, street(rect(-7, 8, 9, 9)), STREET },
  { "street 2", "zara02.txt.gz", UCY, street(), STREET },
} do
  experiments[i] = { name = row[1], file = row[2], format = row[3], floor = row[4], figures = row[5] }
end

--- The recorded tracks, from the folder that THRONG_TEST_DATA names. Of a street, only those who pass by.
function experiments.read(experiment)
  local pipe = assert(io.popen(('gzip -cdf "$THRONG_TEST_DATA/pedestrians/%s"'):format(experiment.file)))
  local text, kept = pipe:read "*a", {}
  pipe:close()
  for _, track in ipairs(tracks.parse(text, experiment.format)) do
    if experiment.floor.exits or tracks.passes_by(track) then kept[#kept + 1] = track end
  end
  assert(kept[1], ("found no tracks in %s/pedestrians/%s"):format(os.getenv "THRONG_TEST_DATA", experiment.file))
  return kept
end

return experiments
