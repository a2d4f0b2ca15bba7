-- Every `entered` gets its `left`, however the stay ends.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function scene(areas)
  return {
    size = { 40, 30 },
    areas = areas or { hall = rect(0, 0, 10, 10), mat = rect(0, 0, 6, 6) },
    goals = { door = rect(0, 0, 1, 5) },
    districts = { town = rect(0, 0, 20, 20) },
  }
end

local ENDINGS = {
  ["an exit"] = function(_, agent) agent:leave("door") end,
  ["a removal"] = function(_, agent) agent:remove() end,
  ["a teleport"] = function(_, agent) agent:teleport(30, 20) end,
  ["an unloading"] = function(world) world:unload("town") end,
  ["a reload"] = function(world) assert(world:apply(scene {})) end,
  ["the removal or reshaping of the area"] = function(world)
    world:area("hall", false)
    world:area("mat", rect(20, 20, 2, 2))
  end,
  ["the removal of the area and then of the agent"] = function(world, agent)
    world:area("hall", false)
    agent:remove()
  end,
  ["a removal after a restore"] = function(world, agent)
    assert(world:restore(world:save()))
    agent:remove()
  end,
}

describe("a stay in an area", function()
  local world, log

  before_each(function()
    world, log = support.world(scene()), {}
    for _, event in ipairs { "entered", "left" } do
      world:on(event, function(_, agent, area)
        agent:set { speed = 1.5 }
        log[#log + 1] = ("%s %s %s"):format(agent.data.name, event, area)
      end)
    end
  end)
  after_each(support.clean)

  local PAIRS = { "Ann entered hall", "Ann entered mat", "Ann left hall", "Ann left mat" }

  for ending, finish in pairs(ENDINGS) do
    for _, tier in ipairs { "mid", "background" } do
      it(("ends with `left` after %s, in the %s tier"):format(ending, tier), function()
        local agent = world:spawn { at = { 3, 3 }, tier = tier, data = { name = "Ann" } }
        world:step()
        finish(world, agent)
        world:step(120)
        assert.same(PAIRS, log)
      end)
    end
  end

  it("ends with `left` for a body that is removed, and not again for who takes its slot", function()
    local body = world:body { at = { 3, 3 }, data = { name = "Ann" } }
    world:step()
    body:remove()
    world:spawn({ at = { 30, 3 } }):remove()
    world:step()
    assert.same(PAIRS, log)
  end)

  it("ends with `left` for a body that a handler removes, which then is in no save", function()
    world:body { at = { 3, 3 }, data = { name = "Ann" } }
    local id
    world:on("entered", function(_, body) id = body.id end)
    world:on("spawned", function()
      world:agent(id):remove()
      collectgarbage()
    end)
    world:step()
    world:spawn { at = { 30, 3 } }
    assert.same(PAIRS, log)
    assert.is_nil(world:save():find("Ann", 1, true))
  end)

  it("is heard whole or not at all when a handler removes the agent", function()
    assert(world:apply { size = { 40, 30 }, areas = scene().areas, on = { entered = function(_, a) a:remove() end } })
    world:spawn { at = { 3, 3 }, data = { name = "Ann" } }
    world:step(2)
    assert.same({ "Ann entered hall", "Ann left hall" }, log)
  end)
end)
