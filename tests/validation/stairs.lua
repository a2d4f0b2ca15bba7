-- RiMEA's tests on stairs, and the flow that crowded stairs carry. They are listed and run as those of rimea.lua.
local stage = require "tests.validation.stage"
local throng = require "throng"

local rect = throng.rect

local RUN, RISE = 10, 5.5 -- m
local SPEED = 1.34 -- m/s
-- Seen from above: as docs/floors.md gives the paces, and as IMO's MSC.1/Circ.1238 gives the flows per metre and
-- second.
local PACES, FLOWS = { up = 0.52, down = 0.65 }, { up = 0.88, down = 1.1 }

--- A hall, a flight that goes "up" or "down" from it, and a hall with a way out.
local function two_halls(way, width, hall)
  local top, bottom = (hall - width) / 2, (hall + width) / 2
  return {
    size = { 2 * hall + RUN, hall },
    floors = {
      ground = { shape = rect(0, 0, hall, hall) },
      other = { z = way == "up" and RISE or -RISE, shape = rect(hall + RUN, 0, hall, hall) },
    },
    links = {
      stairs = {
        type = "stairs",
        from = { hall, top, hall, bottom },
        to = { hall + RUN, top, hall + RUN, bottom, floor = "other" },
      },
    },
    goals = { out = { shape = rect(2 * hall + RUN - 1, 0, 1, hall), floor = "other" } },
  }
end

--- The times at which people step on and off.
local function watch(world)
  local on, off = {}, {}
  world:on("linking", function() table.insert(on, world:time()) end)
  world:on("linked", function() table.insert(off, world:time()) end)
  return on, off
end

local function alone(way)
  return function(kind, seed)
    local world = stage.world(two_halls(way, 2, 4), kind { speed = SPEED }, seed)
    local on, off = watch(world)
    world:spawn { kind = "person", at = { 1, 2 }, routine = { leave = "out" } }
    stage.run_out(world, 60)
    local seconds, expected = (off[1] or math.huge) - on[1], RUN / (PACES[way] * SPEED)
    return math.abs(seconds / expected - 1) < 0.08, ("%.1f s, against %.1f"):format(seconds, expected)
  end
end

--- People a metre and second, from when a fifth have got off until four fifths have; and their speed on the flight.
local function crowded(way, width, kind, seed)
  local world = stage.world(two_halls(way, width, 12), kind(), seed)
  local on, off = watch(world)
  local count = 60 * width
  stage.crowd(world, rect(0, 0, 12, 12), count, "out")
  if stage.run_out(world, 300) == math.huge then return 0, 0 end
  local first, last, seconds = math.floor(0.2 * count), math.floor(0.8 * count), 0
  for i = first + 1, last do
    seconds = seconds + off[i] - on[i]
  end
  return (last - first) / (off[last] - off[first]) / width, RUN * (last - first) / seconds
end

local function down_is_faster(kind, seed)
  local _, up = crowded("up", 2, kind, seed)
  local _, down = crowded("down", 2, kind, seed)
  return up > 0 and down > up, ("%.2f m/s down, %.2f up"):format(down, up)
end

local function capacity(way)
  return function(kind, seed, quick)
    local passes, words = true, {}
    for i, width in ipairs(quick and { 2 } or { 1.5, 2, 3 }) do
      local flow = crowded(way, width, kind, seed)
      passes, words[i] = passes and math.abs(flow / FLOWS[way] - 1) <= 0.2, ("%.2f at %g m"):format(flow, width)
    end
    return passes, table.concat(words, ", ")
  end
end

--- A wall parts the start from the goal. A bridge crosses it, and the way round on the level is that long.
local function way_taken(length, kind, seed)
  local scene = {
    size = { 30, length / 2 + 6 },
    floors = { bridge = { z = 3, shape = rect(13, 1, 4, 2) } },
    obstacles = { rect(14.5, 0, 1, length / 2 + 2) },
    links = {
      west = { type = "stairs", from = { 8, 1, 8, 3 }, to = { 13, 1, 13, 3, floor = "bridge" } },
      east = { type = "stairs", from = { 22, 1, 22, 3 }, to = { 17, 1, 17, 3, floor = "bridge" } },
    },
    goals = { out = rect(28, 0, 2, 4) },
  }
  local world = stage.world(scene, kind(), seed)
  local on = watch(world)
  stage.crowd(world, rect(0, 0, 4, 4), 10, "out")
  return stage.run_out(world, 200) < math.huge and (#on == 20 and "stairs" or #on == 0 and "level") or "both"
end

local function route_choice(kind, seed)
  local long, short = way_taken(60, kind, seed), way_taken(10, kind, seed)
  return long == "stairs" and short == "level", ("%s against a long detour, %s against a short one"):format(long, short)
end

return {
  { name = "2", run = alone "up", asks = "one person climbs 10 m of stairs at the speed for that" },
  { name = "3", run = alone "down", asks = "the same, going down" },
  { name = "13", run = down_is_faster, asks = "a crowd is faster going down than going up" },
  { name = "13", run = capacity "down", asks = "crowded stairs carry 1.1 a metre and second down, within 20%" },
  { name = "13", run = capacity "up", asks = "and 0.88 up" },
  { name = "14", run = route_choice, asks = "stairs or a way on the level, whichever is quicker" },
}
