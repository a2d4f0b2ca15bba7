-- Mutates the scripts' part of a snapshot, has C seal it with a good checksum, restores it, and lets the world tick.
local cases = require "tests.fuzz.cases"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local throng = require "throng"

local pick = cases.pick
local SCENE, SAVED_AT, TICKS = "tests/fuzz/quests.lua", 45, 12
local SIGNATURE = "throng.lua 2\n"
local NUMBERS = { 0, -1, 0.5, SAVED_AT, 2 ^ 31, 2 ^ 40, 2 ^ 53 - 1, 1e308, 1 / 0, -1 / 0, 0 / 0 }
local COUNT, KNOWN = 1, 4 -- tags, as in runtime/world/save/README.md

local source = throng.world(SCENE, { threads = 1, watchdog = false })
source:step(SAVED_AT)
local good, info = source:scene().look.checkpoint, ffi.new("ThrongSnapshotInfo", ffi.sizeof "ThrongSnapshotInfo")
assert(lib.throng_world_inspect_snapshot(source._handle, good, #good, info) == 0)
local EXTRA = ffi.string(info.extra, info.extra_size):sub(#SIGNATURE + 1)
local bytes = ffi.new("uint8_t[?]", #EXTRA)
ffi.copy(bytes, EXTRA, #EXTRA)
local counts = ffi.cast("int32_t *", bytes)
local WORDS, DOUBLES = counts[0], counts[1]
local words, doubles = counts + 2, ffi.cast("double *", counts + 2 + WORDS)

local function sealed(extra)
  local sealed_bytes, size = ffi.new "const void *[1]", ffi.new "size_t[1]"
  assert(lib.throng_world_save(source._handle, extra, #extra, sealed_bytes, size) == 0)
  return ffi.string(sealed_bytes[0], size[0])
end

local function word_of(tag)
  local word
  repeat
    word = words[math.random(0, WORDS - 1)]
  until word % 16 == tag
  return word
end

-- Most keep the nodes and their numbers as they are, so that they reach what lies behind the decoder.
local function mutate()
  local at, sort = math.random(0, WORDS - 1), math.random(12)
  local old = words[at]
  if sort == 1 then
    bytes[math.random(0, #EXTRA - 1)] = math.random(0, 255)
  elseif sort == 2 then
    doubles[math.random(0, DOUBLES - 1)] = pick(NUMBERS)
  elseif sort <= 6 then
    words[at] = old + 16 * math.random(-2, 2)
  elseif old % 16 <= COUNT or old % 16 == KNOWN then
    words[at] = pick { 16 * math.random(0, 5), word_of(COUNT), word_of(KNOWN), word_of(KNOWN) }
  end
  cases.note(at, old, words[at])
end

-- Scripts may fail on data that has been tampered with; their errors must reach `on_error`, and nothing else.
local world = throng.world(SCENE, { threads = 1, watchdog = 0.05, on_error = function() end })

return function()
  ffi.copy(bytes, EXTRA, #EXTRA)
  for _ = 1, pick { 1, 1, 2, 3, 6 } do
    mutate()
  end
  local mutant = sealed(SIGNATURE .. ffi.string(bytes, #EXTRA))
  if not cases.accepts(world, world.restore, world, mutant) then return "refused" end
  for _ = 1, TICKS do
    world:step()
    if math.random(6) == 1 then world:emit(pick { "bell", "entered" }) end
  end
  for _, agent in ipairs(world:find { kind = "courier" }) do
    agent:script()
    agent[pick { "remove", "stop", "resume" }](agent)
  end
  assert(world:reload())
  world:step(2)
  local could_save, again = pcall(world.save, world) -- a script may have put anything in its data
  assert(not could_save or world:restore(again))
  assert(world:restore(good))
  assert(world:hash() == source:hash(), "a good snapshot no longer restores as it should")
  return "accepted"
end
