-- What the seeded targets share. A target is a function that plays one case from `math.random`, and returns "accepted"
-- or "refused"; whatever it raises is a finding.
local throng = require "throng"

local cases = {}

cases.TARGETS = { scene = "scene", geometry = "geometry", ["snapshot-lua"] = "saved_scripts" }

local SLIPS = { "attempt to", "bad argument", "stack overflow", "cannot convert", "table index is", "out of memory" }

local worlds = {}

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

--- Raises if it is one of Lua's own messages, where one of ours should be.
function cases.require_clear(message)
  assert(type(message) == "string" and #message < 2000, "the message is no short string")
  local first_line = message:match "[^\n]*"
  for _, slip in ipairs(SLIPS) do
    assert(not first_line:find(slip, 1, true), message)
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
function cases.run(name, seed, number)
  local target = require("tests.fuzz.targets." .. cases.TARGETS[name])
  math.randomseed(seed * 2 ^ 24 + number)
  local ran, outcome = xpcall(target, cases.verbose and debug.traceback or tostring)
  while worlds[1] do
    table.remove(worlds):close()
  end
  if ran then return outcome end
  return nil, outcome
end

return cases
