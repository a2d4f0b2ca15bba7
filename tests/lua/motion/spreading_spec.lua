local support = require "tests.lua.support"
local throng = require "throng"

local rect = throng.rect

--- Where along y each first steps into the strip, in order.
local function crossings_of(world, strip, count)
  local crossings, counted = {}, {}
  while #crossings < count and world:time() < 150 do
    world:step(5)
    for _, agent in ipairs(world:find { within = strip }) do
      if not counted[agent.id] then
        counted[agent.id], crossings[#crossings + 1] = true, select(2, agent:position())
      end
    end
  end
  assert.equal(count, #crossings)
  table.sort(crossings)
  return crossings
end

local function stream(scene, from, count)
  scene.kinds = { walker = { routine = { leave = "out" } } }
  scene.spawners = { stream = { kind = "walker", at = from, burst = count, rate = 1 } }
  return support.world(scene)
end

describe("those who share a goal", function()
  it("cross a hall between two narrow doors as a band", function()
    local world = stream({
      size = { 50, 20 },
      obstacles = { rect(4, 0, 0.4, 9.5), rect(4, 10.5, 0.4, 9.5), rect(44, 0, 0.4, 9.5), rect(44, 10.5, 0.4, 9.5) },
      goals = { out = rect(48, 9.5, 1, 1) },
    }, rect(1, 9, 2, 2), 60)
    local crossings = crossings_of(world, rect(24, 0, 1, 20), 60)
    assert.is_true(crossings[54] - crossings[7] > 1.5)
  end)

  local function hairpin(count, areas)
    local scene = { size = { 20, 12 }, obstacles = { rect(10, 0, 0.2, 7) }, goals = { out = rect(11, 0, 9, 1) } }
    scene.areas = areas
    return crossings_of(stream(scene, rect(5, 0, 4, 2), count), rect(9.9, 7, 0.5, 5), count)
  end

  it("use the width of a bend, even in light traffic", function()
    local crossings = hairpin(40)
    assert.is_true(crossings[4] < 8.1 and crossings[36] > 8.4)
  end)

  it(
    "keep off dear ground beside the bend",
    function() assert.is_true(hairpin(40, { lawn = { shape = rect(0, 8.5, 20, 3.5), cost = 5 } })[38] < 8.5) end
  )

  it("leave one who is alone on the shortest way", function() assert.is_true(hairpin(1)[1] < 7.9) end)
end)

describe("a queue at a door", function()
  local function own_place(i) return 12 + i % 10 * 0.8, 30 + math.floor(i / 10) * 0.8 end
  local ways = {
    ["a field"] = { size = 36, place = function() return rect(12, 30, 8, 5) end },
    ["tables"] = { size = 600, place = function(i) return rect(own_place(i), select(2, own_place(i)), 0.5, 0.5) end },
    ["routes"] = { size = 36, place = function(i) return { own_place(i) } end },
  }

  --- How many of 70 take the second door, which is 7 m from the one that they are all nearer to.
  local function second_door_users(way, count)
    local world = support.world {
      size = { way.size, way.size },
      obstacles = { rect(0, 20, 15.5, 0.3), rect(16.5, 20, 6, 0.3), rect(23.5, 20, way.size - 23.5, 0.3) },
    }
    world:spawn { count = count, at = rect(10, 9, 8, 7) }
    for i, agent in ipairs(world:find()) do
      agent:go(way.place(i))
    end
    local users, seen = 0, {}
    while world:count { within = rect(0, 0, 36, 20) } > 0 do
      assert.is_true(world:time() < 90)
      world:step(5)
      for _, agent in ipairs(world:find { within = rect(22.5, 19.8, 1, 0.8) }) do
        users, seen[agent.id] = users + (seen[agent.id] and 0 or 1), true
      end
    end
    return users
  end

  for name, way in pairs(ways) do
    it("sends some to the next door, who walk by " .. name, function()
      local users = second_door_users(way, 70)
      assert.is_true(users >= 12 and users <= 40, users .. " took it")
    end)
  end

  it("is not worth avoiding when it is short", function() assert.equal(0, second_door_users(ways["a field"], 4)) end)
end)
