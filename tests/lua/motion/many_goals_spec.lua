-- A town with a goal in every house, where goals have tables and not whole fields.
local throng = require "throng"
local town = require "tests.bench.scenes.town"

local HOUSES = 64

local function send_everybody(tier, options)
  local scene = town.scene(HOUSES)
  scene.size = { 900, 900 }
  local world = throng.world(scene, options or { threads = 1 })
  local people = {}
  for i = 1, HOUSES do
    people[i] = world:spawn { at = town.middle(HOUSES, i), tier = tier }
  end
  world:step(3)
  for i, agent in ipairs(people) do
    agent:go(town.goal((i + 18) % HOUSES + 1))
  end
  return world, people
end

describe("in a town with a goal in every house", function()
  for _, tier in ipairs { "hero", "mid", "background" } do
    it("everybody in the " .. tier .. " tier sets out at once, and arrives", function()
      local world, people = send_everybody(tier)
      world:step(40)
      for i, agent in ipairs(people) do
        assert.is_true(select(2, agent:position()) > town.middle(HOUSES, i)[2] + 0.4)
      end
      world:step(140 * 30)
      assert.equal(HOUSES, world:count { status = "arrived" })
      assert.is_true(world:stats().bytes < 12e6)
      world:close()
    end)
  end

  it("ways that are sought while the host draws are the same, and their memory is counted #threads", function()
    local world = send_everybody("mid", { threads = 2 })
    local twin = send_everybody("mid", { threads = 2, pipelined = true })
    for _ = 1, 20 do
      for _, each in ipairs { world, twin } do
        each:update(1 / 30)
        each:instances()
      end
    end
    assert.equal(world:hash(), twin:hash())
    assert.near(world:stats().bytes, twin:stats().bytes, 1000)
    world:close()
    twin:close()
  end)

  it("a run goes on the same from a save, while ways are sought and doors shut", function()
    local world = send_everybody "mid"
    local twin = send_everybody("mid", { threads = 2 })
    for round = 1, 6 do
      local middle = town.middle(HOUSES, 7 * round)
      world:obstacle("cart", throng.rect(middle[1], middle[2] + 4, 1, 4))
      twin:restore(world:save())
      world:step(round * round * 2)
      twin:step(round * round * 2)
      assert.equal(world:hash(), twin:hash())
    end
    world:close()
    twin:close()
  end)
end)
