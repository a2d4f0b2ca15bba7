-- Something past each limit of docs/limits.md. `try` takes a world and a folder, and raises the refusal.
local defs = require "throng.ffi.defs"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local throng = require "throng"
local rect = throng.rect

local over_limits = {}

local function case(what, limit, try) over_limits[#over_limits + 1] = { what = what, limit = limit, try = try } end

local function list(count, item)
  local items = {}
  for i = 1, count do
    items[i] = item(i)
  end
  return items
end

local function zigzag(points)
  return list(2 * points, function(i) return i % 2 == 1 and i * 1e-4 or i % 4 end)
end

local function raise_from_c(world, status)
  assert(status ~= lib.THRONG_ERROR_LIMIT, ffi.string(lib.throng_world_error(world._handle)))
end

--- Where it is longer than the text, it has a hole, which takes no room on the disk.
local function write(path, text, size)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  if size then assert(file:seek("set", size - 1) and file:write "\0") end
  file:close()
  return path
end

-- ---- Worlds ----

case("agents", 16000000, function(world) world:spawn { at = rect(0, 0, 9, 9), count = 16000001 } end)
case("floors", 256, function()
  local floors = {}
  for z = 1, 256 do
    floors["floor" .. z] = { z = z }
  end
  throng.world { size = { 9, 9 }, floors = floors }
end)
case("links", 4096, function()
  local links = {}
  for i = 1, 4097 do
    links["jump" .. i] = { type = "jump", from = { 1, 1 }, to = { 5, 5 } }
  end
  throng.world { size = { 9, 9 }, links = links }
end)
case("heights", 16000000, function()
  local heights = { x = 0, y = 0, cell = 1, columns = 4001, rows = 4000, values = {} }
  throng.world { size = { 9, 9 }, floors = { ground = { heights = heights } } }
end)
case("a spawner's agents", 16000000, function(world) world:spawner("s", { at = { 1, 1 }, burst = 16000001 }) end)
case("a level's side", 20000, function(world) assert(world:apply { size = { 20001, 10 } }) end)
case(
  "coordinates",
  100000,
  function() throng.world({ bounds = rect(-5, -5, 10, 10), obstacles = { rect(100001, 0, 1, 1) } }, { threads = 1 }) end
)
case("a polygon's points", 100000, function(world) world:area("a", throng.polygon(zigzag(100001))) end)
case("a line's points", 100000, function(world) world:obstacle("o", throng.line(zigzag(100001))) end)
case(
  "a path's points",
  100000,
  function(world) assert(world:apply { size = { 40, 40 }, paths = { long = { points = zigzag(100001) } } }) end
)
case("obstacles", 2000000, function(world)
  local scene = defs.maker "scene"()
  scene.w, scene.h, scene.obstacles, scene.obstacle_count = 40, 40, defs.maker "obstacle"(), 2000001
  raise_from_c(world, lib.throng_world_apply(world._handle, scene))
end)
case("obstacles of a scene", 2000000, function(world)
  local wall = rect(1, 1, 1, 1)
  assert(world:apply { size = { 40, 40 }, obstacles = list(2000001, function() return wall end) })
end)
case("shapes of one obstacle", 2000000, function(world)
  local wall = rect(1, 1, 1, 1)
  assert(
    world:apply { size = { 40, 40 }, obstacles = { door = { shape = list(2000001, function() return wall end) } } }
  )
end)
case("obstacles of a scene and its map", 2000000, function(world)
  local wall = rect(1, 1, 1, 1)
  assert(world:apply { map = "tests/maps/hall.wkt", obstacles = list(2000000, function() return wall end) })
end)
case("walls piled up", 20000000, function(world)
  assert(
    world:apply { size = { 2000, 2000 }, obstacles = list(900, function(i) return rect(0, 0, 1990, 1000 + i) end) }
  )
end)

for _, sort in ipairs { "goals", "areas", "kinds" } do
  local entry = sort == "kinds" and {} or rect(1, 1, 1, 1)
  case(sort, 65536, function(world)
    local entries = {}
    for i = 1, 65537 do
      entries["n" .. i] = entry
    end
    assert(world:apply { size = { 40, 40 }, [sort] = entries })
  end)
end

case("goals made by calls", 65536, function()
  local world, shape = throng.world({ size = { 40, 40 } }, { threads = 1 }), rect(1, 1, 1, 1)
  for i = 1, 65536 do
    assert(pcall(world.goal, world, "n" .. i, shape), "refused too soon")
  end
  assert(pcall(world.goal, world, "n1", rect(2, 2, 1, 1)), "a change is refused")
  assert(not world:apply { size = { 40, 40 }, goals = { extra = shape } }, "a scene adds one more")
  world:goal("extra", shape)
end)

case("a squad's members", 1000, function()
  local world = throng.world({ size = { 60, 60 } }, { threads = 1 })
  world:spawn { at = rect(0, 0, 60, 60), count = 1001 }
  world:squad { members = world:find() }
end)
case("a group's members", 8, function(world)
  world:spawner("s", { at = { 1, 1 }, groups = list(9, function() return 1 end) })
end)
case("foci", 64, function(world) world:focus(1, 1, 65) end)
case("threads", 64, function() throng.world({ size = { 9, 9 } }, { threads = 65 }) end)

-- ---- Snapshots and recordings ----

case(
  "a snapshot",
  2000000000,
  function(world) raise_from_c(world, lib.throng_world_restore(world._handle, world:save(), 2000000001)) end
)
case(
  "a recording",
  2000000000,
  function(_, folder) assert(throng.recording(write(folder .. "/a.rec", "", 2000000001))) end
)
case("playbacks", 127, function(world)
  for _ = 1, 128 do
    assert(world:play "tests/recordings/version-1.rec")
  end
end)

-- ---- Maps ----

local function map(what, limit, name, make)
  case(
    what,
    limit,
    function(world, folder) assert(world:apply { map = write(folder .. "/" .. name, make(folder)) }) end
  )
end

local function tmx(body)
  return '<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8">' .. body .. "</map>"
end

map("a map's file", 67108864, "a.wkt", function() return "", 2 ^ 32 end)
map("a map's files", 4096, "a.tmx", function(folder)
  return tmx(table.concat(list(4096, function(i)
    write(("%s/%d.tsx"):format(folder, i), '<tileset tilewidth="8" tileheight="8"/>')
    return ('<tileset firstgid="%d" source="%d.tsx"/>'):format(i, i)
  end)) .. '<layer width="1" height="1"><data encoding="csv">1</data></layer>')
end)
map("nesting in XML", 100, "a.tmx", function() return tmx(("<group>"):rep(1e6)) end)
map("nesting in JSON", 100, "a.tmj", function() return ("["):rep(1e6) end)
map("nesting in Lua", 100, "a.lua", function() return "return " .. ("{"):rep(1e6) end)
map("nesting in WKT", 100, "a.wkt", function() return ("GEOMETRYCOLLECTION("):rep(1e5) end)
map("values in JSON", 2000000, "a.tmj", function() return "[" .. ("{},"):rep(1e7) .. "1]" end)
map(
  "a layer's tiles",
  16777216,
  "a.tmx",
  function()
    return tmx '<layer width="4097" height="4096"><data encoding="base64" compression="zlib">AAAA</data></layer>'
  end
)
map("collision shapes of tile objects", 1000000, "a.tmx", function()
  local shapes = ('<object width="1" height="1"/>'):rep(100)
  local tileset = '<tileset firstgid="1"><tile id="0"><objectgroup>' .. shapes .. "</objectgroup></tile></tileset>"
  return tmx(tileset .. "<objectgroup>" .. ('<object gid="1"/>'):rep(10001) .. "</objectgroup>")
end)
map("shapes of a Tiled map", 1000000, "a.tmx", function()
  local rows = (("1,0,"):rep(710) .. ("0,1,"):rep(710)):rep(710):sub(1, -2)
  return tmx('<layer class="obstacle" width="1420" height="1420"><data encoding="csv">' .. rows .. "</data></layer>")
end)
map(
  "a map's objects",
  200000,
  "a.tmx",
  function() return tmx("<objectgroup>" .. ("<object/>"):rep(200001) .. "</objectgroup>") end
)
map("a name in a map", 1000, "a.tmx", function() return tmx(('<objectgroup name="%s"/>'):format(("x"):rep(1001))) end)
map("points of WKT", 1000000, "a.wkt", function() return "POLYGON ((" .. ("0 0, 1 0, "):rep(500001) .. "1 1))" end)
map("a Moving AI map's side", 4096, "a.map", function() return "width 4097\nheight 1\nmap\n" end)

--- Prints the refusal, if the world is still as it was.
function over_limits.try(index, folder)
  local world = throng.world({ size = { 40, 40 } }, { threads = 1 })
  local before = world:hash()
  local accepted, message = pcall(over_limits[index].try, world, folder)
  assert(not accepted, "it was accepted")
  assert(world:hash() == before, "the refusal changed the world")
  world:step()
  print(message)
end

return over_limits
