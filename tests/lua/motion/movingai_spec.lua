-- The Moving AI benchmarks in THRONG_TEST_DATA/movingai: a sample of their rows, or with THRONG_ALL_ROWS all of them.
local support = require "tests.lua.support"

local math, ipairs = math, ipairs

local DATA, ALL = os.getenv("THRONG_TEST_DATA"), os.getenv("THRONG_ALL_ROWS")
local SMALL = { "arena", "den312d", "mapf/maze-32-32-2", "mapf/room-64-64-8" }
local LARGE = { "32room_000", "AR0011SR", "Berlin_0_256", "IceFloes", "brc202d", "maze512-32-1" }

--- At most so many, evenly spread.
local function read_rows(name, most)
  local rows, sample = {}, {}
  for line in io.lines(("%s/movingai/%s%s"):format(DATA, name, name:find("/") and "-even-1.scen" or ".map.scen")) do
    local x, y, to_x, to_y, length = line:match("(%d+)%s+(%d+)%s+(%d+)%s+(%d+)%s+([%d.]+)%s*$")
    if x then
      rows[#rows + 1] = { from = { x + 0.5, y + 0.5 }, to = { to_x + 0.5, to_y + 0.5 }, length = 0 + length }
    end
  end
  for i = 1, math.min(most, #rows) do
    sample[i] = rows[math.ceil(i * #rows / math.min(most, #rows))]
  end
  return sample
end

local function open(name) return support.world { map = ("%s/movingai/%s.map"):format(DATA, name) } end

local function find_paths(name)
  local world, rows, found, listed, long = open(name), read_rows(name, ALL and math.huge or 12), 0, 0, 0
  for _, row in ipairs(rows) do
    local points, length = assert(world:path(row.from, row.to, { radius = 0.25 }))
    for i = 1, #points - 3, 2 do
      if world:raycast({ points[i], points[i + 1] }, { points[i + 2], points[i + 3] }) then error("through a wall") end
    end
    found, listed, long = found + length, listed + row.length, long + (length > 1.15 * row.length + 1 and 1 or 0)
  end
  assert.is_true(found <= listed)
  assert.is_true(long <= 0.01 * #rows)
end

--- Each leaves on arriving, as some rows end in a passage that others need.
local function walk(name, tier)
  local world, longest = open(name), 0
  world:on("arrived", function(_, agent) agent:remove() end)
  for _, row in ipairs(read_rows(name, 200)) do
    world:spawn { at = row.from, goal = row.to, radius = 0.25, tier = tier }
    longest = math.max(longest, row.length)
  end
  assert.is_true(support.run_until(world, longest + 120, function() return world:stats().agents == 0 end))
end

describe("on the Moving AI map", function()
  if not DATA then return pending("THRONG_TEST_DATA is not set") end
  after_each(support.clean)
  for _, names in ipairs { SMALL, LARGE } do
    for _, name in ipairs(names) do
      it(name .. ", world:path finds short ways through no wall", function() find_paths(name) end)
      if ALL or names == SMALL then
        it(name .. ", 200 heroes arrive", function() walk(name, "hero") end)
        it(name .. ", 200 background agents arrive", function() walk(name, "background") end)
      end
    end
  end
end)
