-- Mutates the values of a snapshot behind a good checksum: with its cache, without it, and of format 1. A world that
-- accepts it then ticks, and takes calls.
local cases = require "tests.fuzz.cases"
local kept = require "tests.snapshots.kept"
local tampering = require "tests.snapshots.tampering"
local throng = require "throng"

local pick = cases.pick
local SCENE, SAVED_AT, TICKS, MOST_AGENTS = "tests/snapshots/village.lua", { 3, 235, 345, 530 }, 8, 5000
local CASES_IN_A_ROW = 20 -- of one snapshot, whose fields need then not be solved again

-- Scripts may fail on a world that has been tampered with.
local function ignore() end

-- One world serves every case, since a rollback keeps its fields and is much quicker than a new world.
local world, saves = throng.world(SCENE, { threads = 1, watchdog = false, on_error = ignore }), {}
for i, tick in ipairs(SAVED_AT) do
  world:step(tick - world:tick())
  saves[i] = { bytes = world:save(), hash = world:hash() }
end

local function add_without_cache(bytes)
  assert(world:restore(bytes))
  table.insert(saves, 1, { bytes = bytes, hash = world:hash() })
end
add_without_cache(tampering.without_cache(saves[3].bytes))
add_without_cache(kept.read("tests/snapshots/version-1.snapshot"))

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
  local save = saves[#saves - math.floor(number / CASES_IN_A_ROW) % #saves]
  assert(world:restore(save.bytes))
  assert(world:hash() == save.hash, "a good snapshot no longer restores as it should")
  local bytes = tampering.mutated(save.bytes, math.random(2 ^ 31))
  cases.keep("village.snapshot", bytes)
  if not cases.accepts(world, world.restore, world, bytes) then return "refused" end
  play()
  for _ = 1, 3 do
    pcall(pick(CALLS))
  end
  play()
  world:save()
  return "accepted"
end
