-- Mutates the values of a snapshot behind a good checksum: with its cache, without it, and of format 1. A world that
-- accepts it then ticks, and takes calls.
local cases = require "tests.fuzz.cases"
local kept = require "tests.snapshots.kept"
local tampering = require "tests.snapshots.tampering"
local throng = require "throng"

local pick = cases.pick
local TICKS, MOST_AGENTS = 8, 5000
local CASES_IN_A_ROW = 10 -- of one snapshot, whose fields need then not be solved again

-- Scripts may fail on a world that has been tampered with.
local function ignore() end

--- One world serves every case of a scene, since a rollback keeps its fields and is much quicker than a new world.
local function saves_of(scene, ticks, old_file)
  local world, saves = throng.world(scene, { threads = 1, watchdog = false, on_error = ignore }), {}
  local function add(bytes) table.insert(saves, 1, { world = world, bytes = bytes, hash = world:hash() }) end
  for _, tick in ipairs(ticks) do
    world:step(tick - world:tick())
    add(world:save())
  end
  for _, bytes in ipairs { tampering.without_cache(saves[2].bytes), old_file and kept.read(old_file) } do
    assert(world:restore(bytes))
    add(bytes)
  end
  return saves
end

local SAVES = {
  saves_of("tests/snapshots/village.lua", { 3, 235, 345, 530 }, "tests/snapshots/version-1.snapshot"),
  saves_of("tests/fuzz/tower.lua", { 30, 68, 130 }),
}

local world -- of the case that is being played

local TIERS = { "hero", "mid", "background" }

local function anyone() return pick(world:find()) end

-- A call may be refused, as the thing that it names may be gone.
local CALLS = {
  function() world:overlays(throng.overlays.names) end,
  function() world:set({ kind = pick { "shopper", "guard", "rook" } }, { tier = pick(TIERS) }) end,
  function() world:focus(70 * math.random(), 50 * math.random()) end,
  function() world:goal(pick { "baker", "well", "east" }, throng.rect(20, 5, 1, 1)) end,
  function() world[pick { "load", "unload" }](world, "yards") end,
  function() world[pick { "open", "shut" }](world, "gate") end,
  function() world:spawn { kind = "shopper", at = "green", count = 20 } end,
  function() world:path({ 2, 2 }, { 60, 45 }) end,
  function() world:nearest { 35, 25 } end,
  function() pick(world:squads()):go { 50, 22 } end,
  function() pick(world:squads()):disband() end,
  function() anyone():go { 50, 22 } end,
  function() anyone():go({ 27, 6, z = pick { 4, 8 } }, { partial = true }) end,
  function() anyone():teleport { 15, 2, z = pick { -3, 0, 4 } } end,
  function() world[pick { "open", "shut" }](world, pick(world:links()).name) end,
  function() world:link(pick(world:links()).name, false) end,
  function() world:blast(anyone(), { radius = 6, speed = 9 }) end,
  function() world:reload() end,
  function()
    for _, agent in ipairs(world:find()) do
      if math.random(3) == 1 then agent[pick { "remove", "stop", "resume" }](agent) end
    end
  end,
}

local function play()
  for _ = 1, TICKS do
    if world:count() > MOST_AGENTS then return end
    world:step()
  end
  cases.require_finite(world)
end

return function(_, number)
  local row = math.floor(number / CASES_IN_A_ROW)
  local saves = SAVES[row % #SAVES + 1]
  local save = saves[math.floor(row / #SAVES) % #saves + 1]
  world = save.world
  assert(world:restore(save.bytes))
  assert(world:hash() == save.hash, "a good snapshot no longer restores as it should")
  local bytes = tampering.mutated(save.bytes, math.random(2 ^ 31))
  cases.keep("mutant.snapshot", bytes)
  if not cases.accepts(world, world.restore, world, bytes) then return "refused" end
  play()
  for _ = 1, 3 do
    local call = math.random(#CALLS)
    cases.note("call", call, pcall(CALLS[call]))
  end
  play()
  world:save()
  return "accepted"
end
