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
