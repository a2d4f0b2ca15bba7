-- Mutates a scene's table, makes a world of it or applies it to a running one, and lets that tick.
local cases = require "tests.fuzz.cases"
local ffi = require "ffi"
local tables = require "throng.tables"

local pick = cases.pick
local SCENES = { require "tests.fuzz.fair", (require "tests.fuzz.tower") }
local TICKS, MOST_AGENTS = 15, 1000

local NUMBERS = { 0, 1, 2, 3, 5, 8, 50, 64, 110, 900, 0.05, 0.1, 0.5, 1e-3, 1e-6, 1e-9, 1e-40, 1e-300, 5e-324 }
local FAR = { -0, -1, -900, 20000, 2 ^ 31 - 1, 2 ^ 31, 2 ^ 32, 2 ^ 53, 1e20, 1e38, 1e39, 1e308, 1 / 0, 0 / 0 }
for _, number in ipairs(FAR) do
  table.insert(NUMBERS, number)
end

local function nested(depth) return depth > 0 and { nested(depth - 1) } or {} end

local function odd_value()
  local cycle = {}
  cycle[1], cycle.shape, cycle.data = cycle, cycle, cycle
  local strings = { "", "a\0b", "%s%n", "\255", ("x"):rep(5000), "1" }
  local odd_tables = { {}, { {} }, { 1 }, { 2, 1 }, { 1, nil, 3 }, { x = 1, y = 2 }, { [0.5] = 1 }, { [true] = true } }
  return pick {
    true,
    false,
    os.clock,
    ffi.new "int[1]",
    io.stdout,
    1ULL,
    cycle,
    nested(300),
    pick(strings),
    pick(odd_tables),
  }
end

local function by_text(a, b) return tostring(a) < tostring(b) end

--- Every key of every plain table, in an order that repeats.
local function list_places(node, path, places)
  local keys = {}
  for key in pairs(node) do
    keys[#keys + 1] = key
  end
  table.sort(keys, by_text)
  for _, key in ipairs(keys) do
    local value = node[key]
    places[#places + 1] = { node = node, key = key, value = value, path = path .. "." .. key }
    if type(value) == "table" and not getmetatable(value) then list_places(value, path .. "." .. key, places) end
  end
  return places
end

local function find(places, wanted)
  for _ = 1, 200 do
    local place = pick(places)
    if wanted(place) then return place end
  end
  return pick(places)
end

local function of_type(places, name)
  return find(places, function(place) return type(place.value) == name end)
end

local function set(place, key, value)
  cases.note(place.path, key, value)
  place.node[key] = value
end

local function change_number(change)
  return function(places)
    local place = of_type(places, "number")
    set(place, place.key, change(tonumber(place.value) or 1))
  end
end

local function change_any(change)
  return function(places)
    local place = pick(places)
    set(place, place.key, change(place, places))
  end
end

local function like(place, places)
  return tables.copy(find(places, function(other) return other.key == place.key and other ~= place end).value)
end

-- Most keep the type, so that they reach what lies behind the checks.
local MUTATIONS = {
  change_number(function() return pick(NUMBERS) end),
  change_number(function() return pick(NUMBERS) end),
  change_number(function() return pick(NUMBERS) end),
  change_number(function(old) return old * 10 ^ math.random(-4, 2) end),
  change_number(function(old) return old + math.random(-12, 12) end),
  change_number(function() return { pick { 0, 1e-30, 0.05 }, pick(NUMBERS) } end),
  change_any(function() return nil end),
  change_any(odd_value),
  change_any(like),
  change_any(function(_, places) return tables.copy(pick(places).value) end),
  function(places)
    local place = of_type(places, "string")
    set(place, place.key, pick(places).key)
  end,
  function(places)
    local place = pick(places)
    local depth = select(2, place.path:gsub("%.", ""))
    local other = find(places, function(one) return select(2, one.path:gsub("%.", "")) == depth end)
    set(place, other.key, tables.copy(other.value))
  end,
  function(places)
    local place = pick(places)
    set(place, pick { pick(places).key, 0, -1, 2 ^ 40, "", "a\0b", true, ("k"):rep(5000) }, place.value)
  end,
}

local function mutated(good)
  local scene = tables.copy(good)
  local places = list_places(scene, "", {})
  for _ = 1, pick { 1, 1, 1, 2, 2, 4 } do
    pick(MUTATIONS)(places)
  end
  return scene
end

local function play(world)
  for _ = 1, TICKS do
    if world:count() > MOST_AGENTS then break end
    world:step()
  end
  cases.require_finite(world)
end

local function exercise(world)
  world:focus(5, 8)
  local members = { unpack(world:find(), 1, 3) }
  local formed, squad = pcall(world.squad, world, { formation = pick { "pairs", "block" }, members = members })
  if formed then pcall(squad.go, squad, { 20, 10 }) end
end

return function()
  local good = pick(SCENES)
  local scene, faults = mutated(good), {}
  local function on_error(message) faults[#faults + 1] = message end
  local fresh = math.random(2) == 1
  local world, message = cases.world(fresh and scene or good, on_error)
  if not world then
    cases.require_clear(message)
    return "refused"
  end
  world:step()
  exercise(world)
  local accepted = fresh or cases.accepts(world, world.apply, world, scene)
  if not accepted then return "refused" end
  play(world)
  if pcall(world.save, world) then cases.require_restorable(world) end
  if cases.accepts(world, world.apply, world, pick(SCENES)) then play(world) end
  for _, fault in ipairs(faults) do
    cases.require_clear(fault)
  end
  return "accepted"
end
