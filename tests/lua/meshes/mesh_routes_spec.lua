-- Routes on the meshes in THRONG_TEST_DATA/meshes, against the lengths of Detour's.
local meshes = require "tests.lua.meshes.meshes"
local support = require "tests.lua.support"

local describe_baked = meshes.describer(describe, it, pending)

local DATA = os.getenv "THRONG_TEST_DATA"
local RADIUS, HEIGHT, STEP = 0.6, 2, 0.9
local WALKERS = 12 -- at a time

local function rows_of(path)
  local rows = {}
  for line in io.lines(path) do
    local numbers = {}
    for word in line:gmatch "%S+" do
      numbers[#numbers + 1] = tonumber(word)
    end
    if #numbers == 7 then
      rows[#rows + 1] =
        { from = { unpack(numbers, 1, 3) }, to = { unpack(numbers, 4, 6) }, length = numbers[7], line = line }
    end
  end
  return rows
end

--- Gives a function for the distance, up or down, from a point to the nearest face of an OBJ with Y up.
local function gauge_of(path)
  local points, squares = {}, {}
  local function square(x, y) return math.floor(x) * 4096 + math.floor(y) end
  for line in io.lines(path) do
    local x, z, y = line:match "^v (%S+) (%S+) (%S+)"
    if x then table.insert(points, { tonumber(x), tonumber(y), tonumber(z) }) end
    local face = {}
    for number in (line:match "^f( .*)" or ""):gmatch " (%d+)" do
      table.insert(face, points[tonumber(number)])
    end
    for i = 3, #face do
      local a, b, c = face[1], face[i - 1], face[i]
      for column = math.floor(math.min(a[1], b[1], c[1])), math.max(a[1], b[1], c[1]) do
        for row = math.floor(math.min(a[2], b[2], c[2])), math.max(a[2], b[2], c[2]) do
          squares[square(column, row)] = squares[square(column, row)] or {}
          table.insert(squares[square(column, row)], { a, b, c })
        end
      end
    end
  end
  return function(x, y, z)
    local function area(p, q) return (p[1] - x) * (q[2] - y) - (p[2] - y) * (q[1] - x) end
    local least = math.huge
    for _, triangle in ipairs(squares[square(x, y)] or {}) do
      local a, b, c = triangle[1], triangle[2], triangle[3]
      local u, v, w = area(b, c), area(c, a), area(a, b)
      if u + v + w ~= 0 and u * v >= 0 and v * w >= 0 and w * u >= 0 then
        least = math.min(least, math.abs((u * a[3] + v * b[3] + w * c[3]) / (u + v + w) - z))
      end
    end
    return least
  end
end

local function walk(world, rows, gauge)
  local walking, sent = {}, 0
  while sent < #rows or walking[1] do
    while sent < #rows and #walking < WALKERS do
      sent = sent + 1
      local row = rows[sent]
      row.walker, row.deadline =
        world:spawn { kind = "walker", at = meshes.point(row.from) }, world:tick() + 30 * (30 + row.length)
      row.walker:go(meshes.point(row.to))
      table.insert(walking, row)
    end
    world:step(3)
    for i = #walking, 1, -1 do
      local row = walking[i]
      local x, y = row.walker:position()
      local z, status = row.walker:altitude(), row.walker:status()
      if gauge(x, y, z) > STEP or world:tick() > row.deadline then
        error(("%s: is %s at %g, %g, %g, which is %g off the mesh"):format(row.line, status, x, y, z, gauge(x, y, z)))
      end
      if status == "arrived" then
        assert.near(row.to[3], z, STEP, row.line)
        table.remove(walking, i).walker:remove()
      end
    end
  end
end

describe_baked("routes on a mesh", function()
  after_each(support.clean)

  for _, name in ipairs { "dungeon", "nav_test" } do
    it("agree with Detour's on " .. name .. ", and are walked on its surface", function()
      if not DATA then return pending("THRONG_TEST_DATA is not set") end
      local stem = ("%s/meshes/%s"):format(DATA, name)
      local world = support.world {
        map = { file = stem .. ".obj", height = HEIGHT, step = STEP, slope = 45 },
        kinds = { walker = { radius = RADIUS, speed = 3 } },
      }
      local rows, found, misses = rows_of(stem .. ".routes.tsv"), {}, {}
      for _, row in ipairs(rows) do
        local length = meshes.way(world, row.from, row.to, { radius = RADIUS })
        if length and row.length >= 0 then table.insert(found, row) end
        if (length or math.huge) > 1.1 * row.length and (length or row.length >= 0) then
          table.insert(misses, ("%s: %s"):format(row.line, length or "no way"))
        end
      end
      assert.equal(200, #rows)
      assert(#misses <= 0.05 * #rows, table.concat(misses, "\n"))
      walk(world, found, gauge_of(stem .. ".obj"))
    end)
  end
end)
