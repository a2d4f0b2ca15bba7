local support = require "tests.lua.support"
local throng = require "throng"

local math, rect = math, throng.rect

local WALL_X, NEAR_DOOR, FAR_DOOR = 20, 7.6, 18.6

--- A room whose east wall has two doors of 1.2 m, with a screen that hides each from the other. The exit is behind
--- the northern one.
local function two_doors(crowd_aware)
  return {
    size = { 40, 30 },
    seed = 1,
    obstacles = {
      rect(WALL_X, 0, 0.3, NEAR_DOOR - 0.6),
      rect(WALL_X, NEAR_DOOR + 0.6, 0.3, FAR_DOOR - NEAR_DOOR - 1.2),
      rect(WALL_X, FAR_DOOR + 0.6, 0.3, 30),
      rect(WALL_X - 3, 13.5, 3, 0.3),
    },
    goals = { out = { shape = rect(30, 5, 2, 5), crowd_aware = crowd_aware }, cellar = rect(38, 28, 1, 1) },
  }
end

--- Counts a change of mind whenever someone who was gaining on one door has gained 2 m on the other.
local function track(mind, x, y)
  local function to(door) return math.sqrt((WALL_X - x) ^ 2 + (door - y) ^ 2) end
  local lead = to(NEAR_DOOR) - to(FAR_DOOR)
  mind.best = mind.best or lead
  local gain = lead - mind.best
  if mind.sign and gain * mind.sign > 0 then
    mind.best = lead
  elseif math.abs(gain) > 2 then
    mind.changes = (mind.changes or -1) + 1
    mind.sign, mind.best = gain > 0 and 1 or -1, lead
  end
end

local function empty_room(crowd_aware)
  local world = support.world(two_doors(crowd_aware))
  world:spawn { at = rect(4, 1, 13, 12), count = 200, routine = { leave = { "out", "cellar" } } }
  local inside, minds, result = world:find(), {}, { far = 0, waverers = 0 }
  while #inside > 0 and world:time() < 200 do
    world:step(15)
    local still_inside = {}
    for _, agent in ipairs(inside) do
      local x, y = agent:position()
      minds[agent] = minds[agent] or {}
      if x < WALL_X then
        track(minds[agent], x, y)
        still_inside[#still_inside + 1] = agent
      else
        if y > 13 then result.far = result.far + 1 end
        if (minds[agent].changes or 0) >= 2 then result.waverers = result.waverers + 1 end
      end
    end
    inside = still_inside
  end
  result.seconds = world:time()
  return result
end

describe("a crowd-aware goal", function()
  after_each(support.clean)

  it("sends people to the second door when the first jams, and few waver", function()
    local blind, aware = empty_room(false), empty_room(true)
    assert.is_true(blind.far < 10, blind.far)
    assert.is_true(aware.far > 50, aware.far)
    assert.is_true(aware.seconds < 0.8 * blind.seconds, aware.seconds .. " against " .. blind.seconds)
    assert.is_true(aware.waverers <= 20, aware.waverers)
  end)

  --- Whether a walker bound east takes the long street, when a stream of that tier fills the short one.
  local function takes_long_street(from, to, tier)
    local world = support.world {
      size = { 60, 14 },
      obstacles = { rect(15, 2, 30, 8) },
      goals = { east = { shape = rect(55, 0, 1, 2), crowd_aware = true }, left = rect(8, 0, 1, 2) },
      kinds = { marcher = { routine = { leave = to } } },
      areas = { right = rect(50, 0, 1, 2), west = rect(10, 0, 4, 2), yard = rect(45, 0, 4, 2) },
      spawners = { march = { kind = "marcher", at = from, count = 1000, rate = 3, tier = tier } },
    }
    local walker = world:spawn { at = { 2, 1 }, goal = "east", speed = 0 }
    world:step(40 * 30)
    walker:set { speed = 1.4 }
    assert.is_true(support.run_until(world, 40, function() return walker:position() > 18 end))
    return select(2, walker:position()) > 7
  end

  it("shuns a stream that comes the other way, of any tier, but joins one that goes its way", function()
    assert.is_true(takes_long_street("yard", "left", "mid"))
    assert.is_true(takes_long_street("yard", "left", "background"))
    assert.is_false(takes_long_street("west", "right", "mid"))
  end)

  it("can be switched on for those under way, and checks its weight", function()
    local world = support.world(two_doors(false))
    world:spawn { at = rect(4, 1, 13, 12), count = 200, goal = "out" }
    world:step(15 * 30)
    local by_far_door = { within = rect(12, 15, 12, 8) }
    assert.equal(0, world:count(by_far_door))
    world:goal("out", { crowd_aware = 2 })
    world:step(20 * 30)
    assert.is_true(world:count(by_far_door) > 10)
    support.refuses(function() world:goal("out", { crowd_aware = 11 }) end, "crowd_aware", "11")
    support.refuses(function() world:goal("out", { crowd_aware = "yes" }) end, "true, false or a weight")
  end)
end)
