-- Walls against the pixels of tmxrasterizer, and each format against the others.
local pictures = require "tests.lua.maps.tiled_pictures"
local support = require "tests.lua.support"

local DATA = os.getenv("THRONG_TEST_DATA")
local SAMPLES = 110 -- along each side
local EDGE = 1 -- pixels either side of an edge, which are not judged
local PEN = 4 -- the same outside a shape, where Tiled draws its outline, a shadow and a dot

local function open(path, layers) return support.world { map = { file = path, obstacles = layers } } end

local function each_sample(world, visit)
  local left, top, w, h = world:bounds()
  for row = 0, SAMPLES - 1 do
    for column = 0, SAMPLES - 1 do
      visit(left + (column + 0.37) * w / SAMPLES, top + (row + 0.61) * h / SAMPLES)
    end
  end
end

--- Whether any pixel near a point is painted, and whether any is clear.
local function around(painted, reach, x, y)
  local some, clear = false, false
  for dy = -reach, reach do
    for dx = -reach, reach do
      local pixel = painted(x + dx, y + dy)
      some, clear = some or pixel ~= false, clear or pixel ~= true
    end
  end
  return some, clear
end

--- The places at which the world and the picture disagree, and how many were judged to be wall and floor.
local function compare(world, painted, to_picture)
  local wrong, walls, floors = {}, 0, 0
  each_sample(world, function(x, y)
    local some, clear = around(painted, EDGE, to_picture(x, y))
    if some and clear then return end
    walls, floors = walls + (some and 1 or 0), floors + (clear and 1 or 0)
    if world:walkable(x, y) ~= some or (some and select(2, around(painted, PEN, to_picture(x, y)))) then return end
    wrong[#wrong + 1] = ("%s at %.2f,%.2f"):format(some and "floor" or "wall", x, y)
  end)
  for _, obstacle in ipairs(world:obstacles()) do
    local points = obstacle.shapes[1].type == "line" and obstacle.shapes[1].points or {}
    for i = 1, #points - 2, 2 do
      local x, y = (points[i] + points[i + 2]) / 2, (points[i + 1] + points[i + 3]) / 2
      if not around(painted, EDGE, to_picture(x, y)) then wrong[#wrong + 1] = ("a line at %.2f,%.2f"):format(x, y) end
    end
  end
  return wrong, walls, floors
end

local function assert_as_drawn(path)
  local survey, all_walls, all_floors = pictures.survey(path), 0, 0
  for _, layer in ipairs(survey.layers) do
    local wrong, walls, floors = compare(open(path, layer), pictures.draw(path, layer, survey.scale), survey.to_picture)
    assert(
      not wrong[1],
      ("%s: %d wrong, such as %s"):format(layer, #wrong, table.concat(wrong, " ", 1, math.min(#wrong, 5)))
    )
    all_walls, all_floors = all_walls + walls, all_floors + floors
  end
  return all_walls, all_floors
end

local function level(path, layers)
  local world = open(path, layers)
  return { bounds = { world:bounds() }, obstacles = world:obstacles() }
end

--- TMX keeps six digits of a number, where the other formats keep all.
local function assert_alike(expected, actual)
  if type(expected) == "number" then return assert.near(expected, actual, 1e-4) end
  if type(expected) ~= "table" then return assert.equal(expected, actual) end
  assert.equal(#expected, #actual)
  for key, value in pairs(expected) do
    assert_alike(value, actual[key])
  end
end

describe("a map of ours", function()
  local folder
  lazy_setup(function() folder = pictures.copy("tests/maps") end)
  lazy_teardown(function() pictures.remove(folder) end)
  after_each(support.clean)

  for _, name in ipairs { "turned", "diamond" } do
    it(name .. ".tmx has its walls where Tiled draws them, and so have its exports", function()
      local path = ("%s/%s.tmx"):format(folder, name)
      local walls, floors = assert_as_drawn(path)
      assert.is_true(walls > 1000 and floors > 1000)
      local layers = pictures.survey(path).layers
      for _, ending in ipairs { ".tmj", ".lua" } do
        pictures.export(path, path .. ending)
        assert.same(level(path, layers), level(path .. ending, layers))
      end
    end)
  end

  it("fails the comparison if a flip is lost, or the picture is 5 pixels off", function()
    local path, changed = folder .. "/turned.tmx", folder .. "/changed.tmx"
    local survey = pictures.survey(path)
    local painted = pictures.draw(path, "Objects", survey.scale)
    support.write(changed, (pictures.read(path):gsub('gid="2147483653"', 'gid="5"')))
    assert.is_true(#compare(open(changed, "Objects"), painted, survey.to_picture) > 10)
    assert.is_true(#compare(open(path, "Objects"), function(x, y) return painted(x + 5, y) end, survey.to_picture) > 10)
  end)
end)

describe("the outside map", function()
  if not DATA then return pending("THRONG_TEST_DATA is not set") end
  local root, folder = DATA .. "/tiled", nil
  lazy_setup(function() folder = pictures.copy(root) end)
  lazy_teardown(function() pictures.remove(folder) end)
  after_each(support.clean)

  local BARE = { ["/rs-tiled/tiled_object_groups.tmx"] = true } -- it draws nothing

  local paths = pictures.files(root)
  assert(paths[1], root .. " holds no maps")
  for _, path in ipairs(paths) do
    local name = path:sub(#root + 1)
    local is_json = name:find("%.json$") and pictures.read(path):find('"layers"')
    local is_alone = is_json and not require("lfs").attributes((path:gsub("json$", "tmx")))
    local drawn = is_alone and name:gsub("json$", "tmx") or name:find("%.tmx$") and name
    if name:find("hexagonal") then
      it(
        name .. " is refused by name",
        function() support.contains(select(2, pcall(open, path)), name, "'hexagonal'") end
      )
    elseif drawn then
      it(name .. " has its walls where Tiled draws them", function()
        local walls, floors = assert_as_drawn(folder .. drawn)
        assert.is_true(floors > 0 and (walls > 0 or BARE[name]), walls .. " " .. floors)
        assert.is_table(level(path, pictures.survey(folder .. drawn).layers))
      end)
    end

    if is_json or name:find("%.tmj$") or name:find("%.lua$") then
      it(name .. " gives the same level as its TMX", function()
        local twin = path:gsub("/sti/([^/]*)$", "/sti/tmx/%1"):gsub("%.export", ""):gsub("%w+$", "tmx")
        if is_alone then twin = folder .. name:gsub("json$", "plain.tmx") end
        local layers = pictures.survey(twin).layers
        local expected = level(twin, layers)
        assert.is_true(#expected.obstacles > 0)
        assert_alike(expected, level(path, layers))
      end)
    end
  end
end)
