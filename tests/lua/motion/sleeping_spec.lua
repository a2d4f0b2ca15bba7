-- Those who stand still are not looked at, and whole rows of them are not moved. Nobody may be able to tell.
local support = require "tests.lua.support"
local throng = require "throng"

local function closest_gap(world, agent)
  local other, distance = world:nearest(agent, { except = agent })
  return distance - agent:get "radius" - other:get "radius"
end

for _, ticks in ipairs { 150, 151, 152 } do
  describe(("after %d ticks of standing, someone"):format(ticks), function()
    local world, agent

    before_each(function()
      world = support.world {
        size = { 30, 30 },
        obstacles = { gate = { shape = throng.rect(15.1, 14.6, 0.2, 0.8), open = true } },
        goals = { east = throng.rect(29, 0, 1, 30) },
      }
      for y = 9, 21, 1.5 do
        for x = 9, 21, 1.5 do
          world:spawn { at = { x, y } }
        end
      end
      agent = world:nearest { 15, 15 }
      world:step(ticks)
    end)
    after_each(support.clean)

    it("is drawn on the very spot at any time", function()
      for _ = 1, 7 do
        world:update(1 / 70)
        assert.same({ 15, 15 }, { agent:position() })
        support.near(15, 15, 0, agent:drawn())
      end
    end)

    it("obeys an order within a steering step", function()
      agent:go { 15, 15.7 }
      world:step(4)
      assert.is_true(select(2, agent:velocity()) > 0)
      agent:go "east"
      assert.is_true(support.run_until(world, 20, function() return agent:status() == "arrived" end))
    end)

    it("turns when told to", function()
      agent:face { 15, 0 }
      world:step(45)
      assert.near(-1, math.sin(agent:heading()), 0.01)
    end)

    it("takes up steering", function()
      agent:steer { flee = { target = { 15, 14 } } }
      world:step(6)
      assert.is_true(select(2, agent:velocity()) > 0.1)
    end)

    it("is drawn only where a teleport puts them", function()
      agent:teleport { 15.3, 15.2 }
      for _ = 1, 20 do
        world:update(1 / 70)
        support.near(15.3, 15.2, 1e-5, agent:drawn())
      end
    end)

    it("gives way to a body, and steps back", function()
      local body = world:body { at = { 15.1, 13.9 } }
      for step = 1, 30 do
        body:move(15.1, 13.9 + step / 30)
        world:step()
      end
      world:step(15)
      assert.is_true(support.distance(agent, body:position()) > 0.45)
      body:remove()
      world:step(150)
      assert.is_true(support.distance(agent, 15, 15) < 0.16)
    end)

    it("is clear of a door that shuts", function()
      world:shut "gate"
      world:step()
      assert.is_true(agent:position() < 15.1 - 0.24)
    end)

    for name, crowd_in in pairs {
      ["is spawned on them"] = function() world:spawn { at = { 15, 15.1 } } end,
      ["is teleported onto them"] = function() world:nearest({ 15, 13.5 }):teleport { 15, 15.1 } end,
      ["grows into them"] = function() world:nearest({ 15, 13.5 }):set { radius = 1.5 } end,
    } do
      it("parts from one who " .. name, function()
        crowd_in()
        world:step(60)
        assert.is_true(closest_gap(world, agent) > -0.02)
        assert.is_true(support.distance(agent, 15, 15) > 0.02)
      end)
    end

    it("does the same after a restore", function()
      local function walk_through()
        world:spawn { at = { 7, 15 }, goal = "east" }
        world:step(400)
        return world:hash()
      end
      local saved = world:save()
      local hash = walk_through()
      assert(world:restore(saved))
      assert.equal(hash, walk_through())
    end)
  end)
end
