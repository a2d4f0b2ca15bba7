-- Mutates sample maps, and has a world apply each from memory.
local scene_files = require "throng.scene_files"
local throng = require "throng"

local fuzzer = {}

local SLOW = 3 -- seconds of CPU time
local MOST_FINDINGS = 20

--- Under tests/maps. Each is a map, and then the files that it refers to.
fuzzer.SAMPLES = {
  wkt = { { "hall.wkt" }, { "islands.wkt" } },
  movingai = { { "yard.map" } },
  tiled = {
    { "turned.tmx", "props.tsx", "crate.tx" },
    { "diamond.tmx" },
    { "shop.tmx" },
    { "shop.tmj" },
    { "shop.lua" },
    { "endless.tmx" },
  },
}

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

local function pick(list) return list[math.random(#list)] end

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

local function load_samples(reader)
  local samples = {}
  for i, names in ipairs(fuzzer.SAMPLES[reader]) do
    samples[i] = { names = names }
    for _, name in ipairs(names) do
      samples[i][name] = assert(scene_files.host.read("tests/maps/" .. name))
    end
  end
  return samples
end

--- What is wrong with how the world took the map, if anything.
local function judge(world, file, files, tally)
  local layers = files[file]:find('"Objects"') and "Objects" or nil
  local before, started = world:hash(), os.clock()
  local ran, applied, message = pcall(world.apply, world, { map = { file = file, obstacles = layers } })
  local seconds = os.clock() - started
  tally.slowest = math.max(tally.slowest, seconds)
  if not ran then return "raised " .. tostring(applied) end
  if seconds > SLOW then return ("took %.1f s"):format(seconds) end
  if applied then
    tally.levels = tally.levels + 1
    return nil
  end
  tally.refusals = tally.refusals + 1
  if world:hash() ~= before then return "changed the world, though refused: " .. message end
  if message:find("bindings/throng/") or #message > 20000 then return message:sub(1, 500) end
  for name in pairs(files) do
    if message:find(name, 1, true) then return nil end
  end
  return "names no file: " .. message
end

--- The same seed gives the same cases.
function fuzzer.run(reader, seed, goes_on)
  local samples, host_read = load_samples(reader), scene_files.host.read
  local tally, case = { levels = 0, refusals = 0, slowest = 0, findings = {} }, 0
  local world = throng.world({ size = { 10, 10 } }, { threads = 1 })
  math.randomseed(seed)
  while goes_on(case) and #tally.findings < MOST_FINDINGS do
    case = case + 1
    local sample, files = pick(samples), {}
    for _, name in ipairs(sample.names) do
      files[name] = sample[name]
    end
    for _ = 1, pick { 1, 1, 2, 3, 6 } do
      local name = pick(sample.names)
      files[name] = pick(MUTATIONS)(files[name])
    end
    scene_files.host.read = function(path) return files[path], "there is no such file" end
    local message = judge(world, sample.names[1], files, tally)
    if message then
      table.insert(tally.findings, { case = case, file = sample.names[1], files = files, message = message })
    end
  end
  scene_files.host.read = host_read
  world:close()
  return tally
end

return fuzzer
