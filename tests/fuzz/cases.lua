-- What the seeded targets share. A target is a function that plays one case from `math.random`, given its own name
-- and the case's number. It returns "accepted" or "refused"; whatever it raises is a finding.
local ffi = require "ffi"
local throng = require "throng"

local cases = {}

--- A case that takes more than `seconds` of processor time counts as a hang. `quick` cases are part of `make test`.
cases.TARGETS = {
  { name = "snapshot", module = "snapshot", seconds = 20, quick = 40 },
  { name = "saved-scripts", module = "saved_scripts", seconds = 20, quick = 30 },
  { name = "recording", module = "recording", seconds = 2, quick = 2000 },
  { name = "scene", module = "scene", seconds = 30, quick = 60 },
  { name = "geometry", module = "geometry", seconds = 30, quick = 15 },
  { name = "wkt", module = "map", seconds = 3, quick = 300 },
  { name = "movingai", module = "map", seconds = 3, quick = 300 },
  { name = "tiled", module = "map", seconds = 3, quick = 300 },
  { name = "obj", module = "mesh", seconds = 30, quick = 60 },
  { name = "gltf", module = "mesh", seconds = 30, quick = 100 },
  { name = "level", module = "mesh", seconds = 20, quick = 60 },
}

local LUA_ERRORS =
  { "attempt to", "bad argument", "stack overflow", "cannot convert", "table index is", "out of memory" }

local worlds, helpers = {}, nil

function cases.pick(list) return list[math.random(#list)] end

--- Prints only when a single case is played again.
function cases.note(...)
  if not cases.verbose then return end
  local parts = {}
  for i = 1, select("#", ...) do
    parts[i] = require("pl.pretty").write((select(i, ...)), "")
  end
  print(table.concat(parts, " "))
end

--- Likewise, writes an input to the build's folder.
function cases.keep(name, bytes)
  if not cases.verbose then return end
  local path = ("%s/case-%s"):format(os.getenv "THRONG_BUILD", name)
  require("tests.lua.support").write(path, bytes)
  print("wrote " .. path)
end

--- The C that the targets share with the Check suites and with libFuzzer.
function cases.helpers()
  if not helpers then
    ffi.cdef [[
    bool recording_try(const char *bytes, size_t size);
    void use_late_tasks(ThrongWorldDef *def);
    ]]
    helpers = ffi.load(assert(package.searchpath("libfuzzing", package.cpath)))
  end
  return helpers
end

--- Raises if it is one of Lua's own messages, where one of ours should be.
function cases.require_clear(message)
  assert(type(message) == "string" and #message < 2000, "the message is no short string")
  local first_line = message:match "[^\n]*"
  for _, lua_error in ipairs(LUA_ERRORS) do
    assert(not first_line:find(lua_error, 1, true), message)
  end
end

--- Closed after the case. Returns nil and the message if the scene is refused.
function cases.world(scene, on_error)
  local made, world = pcall(throng.world, scene, { threads = 1, watchdog = false, on_error = on_error })
  if not made then return nil, world end
  worlds[#worlds + 1] = world
  return world
end

--- For a call that returns true, or nil and a message. A refusal must be clear, and leave the world as it was.
function cases.accepts(world, call, ...)
  local before = world:hash()
  local accepted, message = call(...)
  if accepted then return true end
  cases.note(message)
  cases.require_clear(message)
  assert(world:hash() == before, "changed the world, though refused: " .. message)
  return false
end

function cases.require_finite(world)
  for person in world:visible() do
    local sum = person.x + person.y + person.z + person.heading + person.speed + person.phase
    assert(sum - sum == 0, "somebody is drawn at no finite place")
  end
end

--- Whatever state a world has got into, it can be saved and taken up again.
function cases.require_restorable(world)
  local before = world:hash()
  assert(world:restore(world:save()))
  assert(world:hash() == before, "a restore changed the hash")
end

--- Returns the outcome, or nil and a finding. The same seed and number give the same case.
function cases.run(target, seed, number)
  local play = require("tests.fuzz.targets." .. target.module)
  math.randomseed(seed * 2 ^ 24 + number)
  local ran, outcome = xpcall(play, cases.verbose and debug.traceback or tostring, target.name, number)
  while worlds[1] do
    table.remove(worlds):close()
  end
  if ran then return outcome end
  return nil, outcome
end

return cases
