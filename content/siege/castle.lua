-- A castle in a moat, in metres. Save this file or rules.lua while the game runs, and the siege takes up the change.
local rules = require "rules"
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

local SIDE = 160
local yard = rect(62, 68, 36, 24)
local bridges = { rect(78, 65, 4, 3), rect(78, 92, 4, 3), rect(59, 78, 3, 4), rect(98, 78, 3, 4) }
local fords = { rect(66, 65, 5, 3), rect(89, 92, 5, 3), rect(89, 65, 5, 3), rect(66, 92, 5, 3) }
local moat = { rect(59, 68, 3, 10), rect(59, 82, 3, 10), rect(98, 68, 3, 10), rect(98, 82, 3, 10) }
for _, x in ipairs { 59, 71, 82, 94 } do
  table.insert(moat, rect(x, 65, 7, 3))
  table.insert(moat, rect(x, 92, 7, 3))
end
local towers = { circle(70, 74, 1.5), circle(90, 74, 1.5), circle(70, 86, 1.5), circle(90, 86, 1.5) }

local obstacles = { { shape = moat, transparent = true }, unpack(towers) }
for hour, ford in ipairs(fords) do
  obstacles["ford " .. hour] = { shape = ford, transparent = true } -- water, until the horde fills it in
end

local fields = { rect(1, 1, 158, 55), rect(1, 104, 158, 55), rect(1, 56, 47, 48), rect(112, 56, 47, 48) }
local edges = { rect(1, 1, 158, 4), rect(1, 155, 158, 4), rect(1, 5, 4, 150), rect(155, 5, 4, 150) }

local function horde(kind, count) return { kind = kind, at = fields, enter = edges, count = count, prefill = true } end

return {
  size = { SIDE, SIDE },
  look = { yard = yard, bridges = bridges, fords = fords, moat = moat, towers = towers },
  obstacles = obstacles,
  columns = { health = 100, falling = 0.5 }, -- seconds from a deadly hit until it lies still
  kinds = {
    grunt = { tags = "foe", radius = 0.28, speed = { 1.3, 1.9 }, health = { 15, 30 } },
    runner = { tags = "foe", radius = 0.24, speed = { 2.6, 3.2 }, health = 12, mass = 0.7, priority = 0.7 },
    brute = { tags = "foe", radius = 0.45, speed = 1.3, health = 220, mass = 5, priority = 0.9 },
    slain = { speed = 0, contacts = false },
  },
  spawners = { grunts = horde("grunt", 17600), runners = horde("runner", 2000), brutes = horde("brute", 400) },
  timers = { hour = { every = 60, after = 60 }, battering = { every = 0.5 } },
  start = rules.start,
  update = rules.update,
  on = { spawned = rules.enlist, touched = rules.strike, hour = rules.harden, battering = rules.batter },
}
