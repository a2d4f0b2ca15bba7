-- Plays the golden scenes, and digests what a program can see of them through public calls. Kept snapshots open in
-- these scenes too, so they stay as they are: to cover more, add a scene.
local ffi = require "ffi"
local throng = require "throng"

local digest = {}

local INTERVAL = 100 -- ticks between digests

digest.FILE = "tests/golden/digests.txt"

digest.SCENES = {
  { name = "orders", ticks = 2000 },
  { name = "market", ticks = 1500 },
  { name = "squads", ticks = 2000 },
  { name = "steering", ticks = 700 },
  { name = "station", ticks = 1500 },
  { name = "town", ticks = 1500 },
}

local PARTS = { "motion", "statuses", "orders", "events" }

-- The scenes emit `note` with the results of calls, and `bell` is a timer.
local EVENTS = "spawned removed arrived unreachable blocked promoted demoted loaded unloaded entered left "
  .. "queued using used gave_up reloaded note bell"

--- One line of values: numbers to the last bit, and agents by id.
local function line(...)
  local words = {}
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    if type(value) == "table" then value = value.id end
    words[i] = type(value) == "number" and ("%.17g"):format(value) or tostring(value)
  end
  return table.concat(words, " ")
end

--- The upper half of the 64-bit FNV-1a.
local function hash(text)
  local state = 0xcbf29ce484222325ULL
  local bytes = ffi.cast("const uint8_t *", text)
  for i = 0, #text - 1 do
    state = bit.bxor(state, bytes[i]) * 0x100000001b3ULL
  end
  return bit.tohex(state, 16):sub(1, 8)
end

local function observe(world, events)
  local seen = { motion = {}, statuses = {}, orders = {}, events = events }
  for i, agent in ipairs(world:find {}) do
    local x, y = agent:position()
    local vx, vy = agent:velocity()
    local order = agent:order()
    seen.motion[i] = line(agent, x, y, vx, vy, agent:heading(), agent:altitude())
    seen.statuses[i] = line(agent, agent:status(), agent:tier(), agent:mood(), agent:using())
    seen.orders[i] = line(agent, order.type, order.guidance, order.routine, agent:goal(), agent:group()[1])
  end
  return seen
end

--- Calls `visit(tick, seen)` at each interval. `seen` has the lines of each part; its events are those since the last.
function digest.play(scene, options, visit)
  local world = throng.world(
    ("tests/golden/scenes/%s.lua"):format(scene.name),
    { threads = options.threads, simd = options.simd, seed = options.seed, watchdog = 600 }
  )
  local events = {}
  for event in EVENTS:gmatch("%S+") do
    world:on(event, function(_, ...) events[#events + 1] = line(world:tick(), event, ...) end)
  end
  while world:tick() < scene.ticks do
    world:step(INTERVAL)
    visit(world:tick(), observe(world, events))
    events = {}
  end
  world:close()
end

--- The scene's rows of the digests file.
function digest.rows(scene, options)
  local rows = {}
  digest.play(scene, options, function(tick, seen)
    local row = ("%s tick=%d"):format(scene.name, tick)
    for _, part in ipairs(PARTS) do
      row = ("%s %s=%s"):format(row, part, hash(table.concat(seen[part], "\n")))
    end
    rows[#rows + 1] = row
  end)
  return rows
end

--- Says where a run of the scene first differs from the digests file, or gives nil if it never does.
function digest.difference(scene, options)
  local expected = {}
  for row in io.lines(digest.FILE) do
    if row:match("^%S+") == scene.name then expected[#expected + 1] = row end
  end
  local found = digest.rows(scene, options)
  for i = 1, math.max(#expected, #found) do
    if expected[i] ~= found[i] then
      return ("%s first differs by tick %d\n  expected %s\n  found    %s"):format(
        scene.name,
        i * INTERVAL,
        expected[i] or "nothing",
        found[i] or "nothing"
      )
    end
  end
end

return digest
