-- What the targets of map readers share: changes to a text, and a world that applies files from memory.
local cases = require "tests.fuzz.cases"
local scene_files = require "throng.scene_files"

local pick = cases.pick

local map_mutations = {}

local NUMBERS = [[0 -0 1 -1 2 0.5 1e-7 1e-300 90 4096 65536 16777216 268435456 2147483648 4294967295 4294967296 1e12
1e308 1e999 -1e999 nan inf 0x10 999999999999999999999]]
local WORDS =
  [[true false null nil {} [] "" ( ) , < > & &#0; \ \u0000 " ' = -- EMPTY POLYGON MULTIPOLYGON Z goal door path
spawner area obstacle isometric zstd zlib gzip base64 csv class list object group tile chunk data layers properties
polygon ellipse capsule gid template source turned.tmx crate.tx props.tsx ../ /]]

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

--- `files` has each one's bytes, by name.
function map_mutations.play(file, files)
  for name, bytes in pairs(files) do
    cases.keep(name, bytes)
  end
  local world = assert(cases.world { size = { 10, 10 } })
  return cases.accepts(world, apply, world, file, files) and "accepted" or "refused"
end

return map_mutations
