-- Writes the kept snapshots and recordings of the present format versions, each with its census. Once a release has
-- been made with them they must stay as they are.
local USAGE = "usage: luajit tests/snapshots/write.lua snapshots|recordings [--overwrite]"

local census = require "tests.snapshots.census"
local kept = require "tests.snapshots.kept"
local lib = require "throng.ffi.library"
local throng = require "throng"

local function golden(name) return ("tests/golden/scenes/%s.lua"):format(name) end

local ALLEYS = "tests/snapshots/alleys.lua"

--- Saves inside a handler, so that the events and the notice which the handler has caused are still waiting.
local function save_amid_events(world)
  local bytes, cancel
  world:on("removed", function() end)
  cancel = world:on("spawned", function(_, agent)
    cancel()
    world:on("spawned", function() end)
    local other = world:spawn { at = { 22, 12 }, goal = "east" }
    agent:remove()
    -- The binding would take the notice at once.
    assert(lib.throng_agent_watch(world._handle, other.id, true) == lib.THRONG_OK)
    assert(lib.throng_agent_stop(world._handle, other.id) == lib.THRONG_OK)
    bytes = world:save()
  end)
  world:spawn { at = { 20, 12 } }
  return bytes
end

-- Between them they have every table of the state, so that tags_spec.lua sees every tag.
local SNAPSHOTS = {
  { name = "spectacle", scene = golden("market"), tick = 286 },
  { name = "posts", scene = golden("squads"), tick = 1817 },
  { name = "steering", scene = golden("steering"), tick = 300 },
  { name = "town", scene = golden("town"), tick = 501 },
  { name = "terrace", scene = "tests/snapshots/terrace.lua", tick = 400 },
  { name = "quests", scene = "tests/snapshots/quests.lua", tick = 50 },
  { name = "skirmish", scene = "tests/snapshots/skirmish.lua", tick = 363 },
  { name = "events", scene = ALLEYS, tick = 206, save = save_amid_events },
}

local RECORDINGS = {
  { name = "market", scene = golden("market"), from = 200, ticks = 120, rate = 10 }, -- long enough for two key frames
  { name = "steering", scene = golden("steering"), from = 150, ticks = 60, rate = 5 },
  { name = "town", scene = golden("town"), from = 410, ticks = 120, rate = 1 },
  { name = "floors", scene = "tests/snapshots/hall.lua", from = 150, ticks = 150, rate = 1 },
}

local function snapshot(entry)
  local world = throng.world(entry.scene, kept.OPTIONS)
  world:step(entry.tick)
  local bytes = (entry.save or world.save)(world)
  local sections = kept.describe_snapshot(entry.scene, bytes)
  local lost = census.differences(census.take(world), sections.state)
  assert(#lost == 0, table.concat(lost, "\n"))
  world:close()
  local version = bytes:byte(9) + 256 * bytes:byte(10)
  return ("tests/snapshots/version-%d-%s.snapshot"):format(version, entry.name), bytes, sections
end

local function recording(entry)
  local world = throng.world(entry.scene, kept.OPTIONS)
  world:step(entry.from)
  local recorder = assert(world:record { rate = entry.rate, notes = "From " .. entry.scene })
  world:step(entry.ticks)
  local bytes = assert(recorder:finish())
  world:close()
  local opened = assert(throng.recording(bytes))
  local path = ("tests/recordings/version-%d-%s.rec"):format(opened.version, entry.name)
  return path, bytes, { state = kept.describe_recording(opened) }
end

local function fail(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end

local function exists(path)
  local file = io.open(path, "rb")
  return file and file:close()
end

local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
  print("wrote " .. path)
end

local sort = ({ snapshots = { SNAPSHOTS, snapshot }, recordings = { RECORDINGS, recording } })[arg[1]]
local overwrite = arg[2] == "--overwrite"
if not sort or #arg > (overwrite and 2 or 1) then fail(USAGE) end

local files = {}
for _, entry in ipairs(sort[1]) do
  local path, bytes, sections = sort[2](entry)
  if not overwrite and (exists(path) or exists(kept.census_path(path))) then
    fail(path .. " is kept. Nothing was written; pass --overwrite only if no release has been made with this version.")
  end
  files[#files + 1] = { path, bytes }
  files[#files + 1] = { kept.census_path(path), census.encode(sections) }
end
for _, file in ipairs(files) do
  write(file[1], file[2])
end
