-- A game that keeps making things with names of their own, uses them for a while, and removes them again.
local things = require "throng.scene.things"
local throng = require "throng"
local rect = throng.rect

local Churn = {}
Churn.__index = Churn

local LIFE = 6 -- rounds
local LINKS = { "stairs", "ramp", "escalator", "lift", "jump", "ladder", "portal" }
local NAME_BYTES = 2000
local RECENT = 70 -- rounds, in which C has freed its unused names at least once

local function errand(agent, world)
  local cancel = world:on("bell_" .. agent.id, function() end)
  agent:await("letter_" .. agent.id, { timeout = 0.1 })
  cancel()
  agent:wait(1000)
end

--- With a loft, links come and go too, which takes several times as long.
function Churn.scene(has_loft)
  local floors = has_loft and { loft = { z = 2, shape = rect(2, 2, 4, 8) } } or nil
  return { size = { 12, 12 }, floors = floors, columns = { health = 100 }, on = { left = function() end } }
end

--- It keeps to the 8 m square whose corner is at 2, 2, in a world of that scene.
function Churn.new(world)
  local loft = world:floors()[2] and "loft"
  return setmetatable({ world = world, loft = loft, x = 2, y = 2, round = 0, made = {}, c_bytes = {} }, Churn)
end

--- Long, so that a name that stays behind soon shows above the ups and downs of the caches.
local function name(sort, round) return ("%s_%07d_%s"):format(sort, round, ("x"):rep(NAME_BYTES)) end

--- Each type in turn. Flights lie side by side, since as many as LIFE links are there at a time.
local function link(round)
  local sort, y = LINKS[round % #LINKS + 1], 2.2 + round % #LINKS * 1.1
  if sort == "lift" then return { type = sort, shape = rect(2.2, y, 1, 1) } end
  if round % #LINKS < 3 then
    return { type = sort, from = { 8, y, 8, y + 0.9 }, to = { 6, y, 6, y + 0.9, floor = "loft" } }
  end
  local function climb(agent) agent:wait(round % 3) end
  return { type = sort, from = { 7, y }, to = { 5, y, floor = "loft" }, script = climb, by = name("tag", round) }
end

function Churn:make(round)
  local world, x, y = self.world, self.x, self.y
  local function named(sort) return name(sort, round) end
  local shift = round % 997 / 997
  world:obstacle(named "obstacle", { shape = rect(x + 4 + shift, y + 4, 0.3, 0.3), passable = { by = named "tag" } })
  world:area(
    named "area",
    { shape = rect(x + shift, y, 3, 3), speed = 0.8, carry = { 0, 0.2 }, data = { round = round } }
  )
  world:goal(named "goal", { shape = rect(x + 6, y + shift, 1, 1), script = function(agent) agent:wait(round) end })
  world:goal(named "seat", { spots = { { x + 1, y + 3 + shift } }, floor = self.loft, activity = "sit", duration = 1 })
  if self.loft then world:link(named "link", link(round)) end
  world:district(named "district", rect(x, y + 7, 1, 1))
  -- Only scenes and C make paths, so this is the call that is behind the others.
  things.set(world, "path", named "path", { points = { x, y + 6, x + 6 + shift, y + 6 } })
  world:kind(
    named "kind",
    { tags = named "tag", role = named "role", routine = { visit = { named "goal", named "seat" } } }
  )
  world:spawner(named "spawner", { kind = named "kind", at = named "area", burst = 1, district = named "district" })

  local function spawn(keys)
    keys.at = rect(x, y, 8, 8)
    return world:spawn(keys)
  end
  local pinned = spawn { kind = named "kind", behavior = errand, data = { round = round } }
  local leaver = spawn { speed = 0.01, tags = { named "tag", "leaver" }, behavior = function(a) a:wait(round) end }
  local follower = spawn { follow = named "path", steering = { flee = { kinds = named "kind", radius = 1 } } }
  local squad = world:squad { members = { spawn {}, spawn { role = named "role" } }, data = { round = round } }
  local body = world:body { at = { x + 7, y + 7 }, data = { name = named "body" } }
  pinned:pin(named "pin")
  leaver:leave { named "goal", named "area" }
  squad:go { x + 1 + shift, y + 5 }
  world:spectacle({ x + 4, y + 2 }, { duration = 0.1 })
  world:scare({ x, y }, { radius = 0.5, duration = 0.1, exits = named "goal" })
  world:blast(body, { radius = 2, speed = 2 })
  world:add({ kind = named "kind" }, { health = -shift })
  world:count { tag = named "unknown" }
  self.made[round] = { squad = squad, agents = { pinned, leaver, follower, body, unpack(squad:members()) } }
end

function Churn:remove(round)
  local world, made = self.world, self.made[round]
  made.squad:disband()
  for _, agents in ipairs { made.agents, world:find { kind = name("kind", round) } } do
    for _, agent in ipairs(agents) do
      agent:remove()
    end
  end
  for _, sort in ipairs { "spawner", "kind", "path", "district", "goal", "area", "obstacle" } do
    things.set(world, sort, name(sort, round), false)
  end
  world:goal(name("seat", round), false)
  if self.loft then world:link(name("link", round), false) end
  self.made[round] = nil
end

--- Makes one more of everything, and removes the oldest.
function Churn:advance()
  self.round = self.round + 1
  self:make(self.round)
  if self.round > LIFE then self:remove(self.round - LIFE) end
  self.c_bytes[self.round % RECENT + 1] = self.world:stats().bytes
end

--- What the world holds, in bytes: in C at its recent least, in Lua, and in a save.
function Churn:sizes()
  local save = #self.world:save()
  jit.flush() -- compiled code counts as Lua's memory, and has a limit of its own
  for _ = 1, 4 do
    collectgarbage()
  end
  return { c = math.min(unpack(self.c_bytes)), lua = 1024 * collectgarbage("count"), save = save }
end

return Churn
