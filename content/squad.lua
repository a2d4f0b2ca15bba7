-- A patrol of nine in a walled town, scripted with coroutines. It marches out in a wedge, files through an alley,
-- fights at the ruins, where it loses its point man, and comes home by the gate with a wounded scout in its midst.
local formations = require "throng.formations"
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local EAST, WEST = 0, math.pi
local RECRUITS = { "knight", "soldier", "soldier", "soldier", "medic", "archer", "archer", "archer" }

local BUILDINGS = {
  { type = "roof", shape = rect(22, 0, 8, 8.25), color = 0xa2503a }, -- the alley between these two is 1.5 m wide
  { type = "roof", shape = rect(22, 9.75, 8, 8.25), color = 0x6d7480 },
  { type = "wall", shape = rect(27.5, 18, 1, 7.5) },
  { type = "wall", shape = rect(27.5, 29, 1, 5) },
  { type = "fountain", shape = circle(12, 25, 1.6) },
  { type = "wall", shape = line { 50, 2, 54, 2, 54, 7, width = 0.6 } },
  { type = "wall", shape = line { 54, 11, 54, 14, 52, 14, width = 0.6 } },
}

local obstacles = { gate = rect(27.7, 25.5, 0.6, 3.5) }
local props = {
  { type = "surface", shape = rect(0, 0, 30, 34), material = "cobbles" },
  { type = "surface", shape = rect(2, 4, 12, 12), material = "gravel", trim = 0x7d7466 },
  { type = "surface", shape = line { 30, 27.25, 40, 27.25, 46, 22, width = 3.5 }, material = "gravel" },
}
for _, building in ipairs(BUILDINGS) do
  table.insert(obstacles, building.shape)
  table.insert(props, building)
end
for _, at in ipairs { { 35, 19 }, { 33, 2.5 }, { 52, 30 }, { 37, 32 } } do
  table.insert(obstacles, circle(at[1], at[2], 0.4))
  table.insert(props, { type = "tree", shape = circle(at[1], at[2], 1.7) })
end

--- Brings the patrol up to strength. The squad lives in `world.data`, so that it outlasts a reload.
local function muster(captain, world)
  local patrol = world.data.patrol or world:squad { formation = "wedge", members = { captain } }
  world.data.patrol = patrol
  local present = {}
  for _, member in ipairs(patrol:members()) do
    present[member:kind()] = (present[member:kind()] or 0) + 1
  end
  for _, kind in ipairs(RECRUITS) do
    present[kind] = (present[kind] or 0) - 1
    if present[kind] < 0 then patrol:add(world:spawn { kind = kind, at = "barracks" }) end
  end
  patrol:leader(false)
  patrol:formation("wedge")
  patrol:walk("barracks", { facing = EAST })
  return patrol
end

--- Whoever is farthest forward, other than the captain, falls.
local function fight(captain, patrol)
  captain:wait(3)
  local fallen, foremost = nil, -math.huge
  for _, member in ipairs(patrol:members()) do
    local _, _, forward = patrol:slot(member)
    if member ~= captain and forward > foremost then
      fallen, foremost = member, forward
    end
  end
  if fallen then fallen:remove() end
  captain:wait(4)
end

local function rescue(captain, world, patrol)
  local scout = world.data.scout or world:spawn { kind = "scout", at = "grove" }
  world.data.scout = scout
  patrol:formation("box")
  patrol:walk(scout)
  patrol:formation("escort")
  patrol:leader(scout)
  captain:wait(3)
  world:open("gate")
  patrol:walk("square", { facing = WEST })
  world:shut("gate")
  patrol:leader(false)
  scout:leave("infirmary")
  world.data.scout = nil
end

local function command(captain, world)
  while true do
    local patrol = muster(captain, world)
    captain:wait(2)
    if patrol:walk("ruins", { facing = EAST, timeout = 120 }) == "arrived" then
      fight(captain, patrol)
      rescue(captain, world, patrol)
      world:emit("patrolled", patrol)
      captain:wait(3)
    end
  end
end

local function uniform(color, hat) return { color = color, hat = hat, carries = "none" } end

return {
  title = "Patrol",
  size = { 56, 34 },
  seed = 3,
  obstacles = obstacles,
  areas = { streets = rect(1, 18, 24, 15) },
  goals = {
    barracks = rect(4, 6, 8, 8),
    ruins = rect(44, 5, 8, 8),
    grove = rect(47, 22, 2, 2),
    square = rect(16, 22, 6, 6),
    infirmary = rect(0, 30, 1, 3),
    well = circle(12, 25, 2.8),
    corner = rect(1, 18, 4, 4),
    wall = rect(18, 31, 8, 2),
  },
  formations = {
    wedge = formations.wedge { spacing = 1.3, center = { "medic", "officer" } },
    escort = { -- the scout, as the leader, stands at 0, 0
      slots = {
        { 1.8, 0, role = "officer" },
        { 1, -1.2 },
        { 1, 1.2 },
        { -0.3, -1.4 },
        { -0.3, 1.4 },
        { -1.2, 0, role = "medic" },
        { -2, -0.9, role = "ranged" },
        { -2, 0.9, role = "ranged" },
      },
    },
  },
  kinds = {
    captain = { role = "officer", priority = 0.7, behavior = "command" },
    knight = { role = "tank", radius = 0.3, speed = 1.4, priority = 0.8 },
    soldier = { speed = { 1.4, 1.6 }, priority = 0.7 },
    medic = { role = "medic", priority = 0.7 },
    archer = { role = "ranged", speed = 1.6, priority = 0.7 },
    scout = { speed = 1.1, priority = 0.7 },
    townsman = { speed = { 0.9, 1.3 }, routine = { visit = { well = 2, corner = 1, wall = 1 }, linger = { 3, 12 } } },
  },
  spawners = { town = { kind = "townsman", at = "streets", count = 24, prefill = true } },
  behaviors = { command = command },
  player = { at = { 17, 15 } },
  start = function(world) world:spawn { kind = "captain", at = "barracks" } end,
  look = {
    ground = "grass",
    props = props,
    kinds = {
      captain = uniform(0xf3c13a, "cap"),
      knight = uniform(0xc8362b, "cap"),
      soldier = uniform(0x3d5f8f, "cap"),
      medic = uniform(0xf6f1e6, "scarf"),
      archer = uniform(0x7a3f9a, "none"),
      scout = uniform(0xee7d35, "none"),
    },
  },
}
