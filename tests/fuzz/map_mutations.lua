-- What the targets of map readers share: changes to a text, and a world that applies files from memory.
local cases = require "tests.fuzz.cases"
local scene_files = require "throng.scene_files"
local throng = require "throng"

local pick = cases.pick
local TICKS, MOST_FLOORS = 20, 4

local map_mutations = {}

local NUMBERS = [[0 -0 1 -1 2 0.5 1e-7 1e-300 90 4096 65536 16777216 268435456 2147483648 4294967295 4294967296 1e12
1e308 1e999 -1e999 nan inf 0x10 999999999999999999999]]
local WORDS =
  [[true false null nil {} [] "" ( ) , < > & &#0; \ \u0000 " ' = -- EMPTY POLYGON MULTIPOLYGON Z goal door path
spawner area obstacle isometric zstd zlib gzip base64 csv class list object group tile chunk data layers properties
polygon ellipse capsule gid template source turned.tmx crate.tx props.tsx ../ /
floor z to stairs ramp escalator lift jump ladder portal direction carry width north Street Gallery]]

local function words_of(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

local numbers, words = words_of(NUMBERS), words_of(WORDS)

--- Replaces the first match after a random byte.
local function replace(text, pattern, change)
  local first, last = text:find(pattern, math.random(#text + 1))
  return first and text:sub(1, first - 1) .. change(text:sub(first, last)) .. text:sub(last + 1) or text
end

local function borrow(text, pattern) return text:match(pattern, math.random(#text + 1)) or "" end

local NUMBER, WORD, LINE = "%f[%d.-]%-?[%d.]+", "%f[%a]%a+", "\n[^\n]*"

local function mutate_by(pattern, change)
  return function(text)
    return replace(text, pattern, function(old) return change(old, text) end)
  end
end

-- Most keep the syntax whole, so that they reach what lies behind the parser.
local MUTATIONS = {
  mutate_by(NUMBER, function() return pick(numbers) end),
  mutate_by(NUMBER, function(_, text) return borrow(text, NUMBER) end),
  mutate_by(NUMBER, function(old) return ("%.12g"):format((tonumber(old) or 0) + math.random(-3, 3)) end),
  mutate_by(NUMBER, function(old) return ("%.17g"):format((tonumber(old) or 0) + 10 ^ -math.random(12)) end),
  mutate_by(NUMBER, function() return pick(words) end),
  mutate_by(WORD, function() return pick(words) end),
  mutate_by(WORD, function(_, text) return borrow(text, WORD) end),
  mutate_by(
    '"[^"\n]*"',
    function() return pick { "{}", "[]", "7", "true", "[[1]]", "{{1}}", '"' .. pick(words) .. '"' } end
  ),
  mutate_by("%b{}", function(_, text) return pick { "7", '"x"', "{}", "false", borrow(text, "%b{}") } end),
  mutate_by("%b()", function(old, text) return old .. "," .. borrow(text, "%b()") end),
  mutate_by(LINE, function() return "" end),
  mutate_by(LINE, function(old) return old:rep(pick { 2, 2, 3, 200 }) end),
  mutate_by(LINE, function(old, text) return old .. borrow(text, LINE) end),
  mutate_by(".", function() return string.char(math.random(0, 255)) end),
  mutate_by(".", function(_, text) return borrow(text, ".") end),
  mutate_by("..?.?.?", function(old) return old:rep(pick { 0, 2, 5000 }) end),
  function(text) return text:sub(1, math.random(0, #text)) end,
}

function map_mutations.mutate(text) return pick(MUTATIONS)(text) end

local host_read = scene_files.host.read

local function apply(world, file, files)
  scene_files.host.read = function(path) return files[path], "there is no such file" end
  local map = { file = file, obstacles = files[file]:find('"Objects"') and "Objects" or nil }
  local ran, applied, message = pcall(world.apply, world, { map = map })
  scene_files.host.read = host_read
  assert(ran, applied)
  if applied then return true end
  assert(not message:find("bindings/throng/"), message)
  for name in pairs(files) do
    if message:find(name, 1, true) then return nil, message end
  end
  error("names no file: " .. message)
end

--- Sends somebody from each floor to the next, since a level may be accepted and still be unsound.
local function walk_between_floors(world)
  local floors = world:floors()
  if not floors[2] then return end
  local everywhere = throng.rect(world:bounds())
  for i = 1, math.min(#floors, MOST_FLOORS) do
    local from, to = floors[i].name, floors[i % #floors + 1].name
    local spawn = { at = everywhere, floor = from, goal = { shape = everywhere, floor = to }, speed = 9 }
    cases.accepts(world, pcall, world.spawn, world, spawn)
  end
  world:step(TICKS)
  cases.require_finite(world)
  cases.require_restorable(world)
end

--- `files` has each one's bytes, by name.
function map_mutations.play(file, files)
  for name, bytes in pairs(files) do
    cases.keep(name, bytes)
  end
  local world = assert(cases.world { size = { 10, 10 } })
  if not cases.accepts(world, apply, world, file, files) then return "refused" end
  walk_between_floors(world)
  return "accepted"
end

return map_mutations
