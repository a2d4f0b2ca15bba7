-- The tiers, and the spawners' work, must not show to a player.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function distance(person, x, y) return math.sqrt((person.x - x) ^ 2 + (person.y - y) ^ 2) end

after_each(support.clean)

describe("the default tiers", function()
  it("leave a small crowd no background, however far off it is", function()
    local world = support.world { size = { 500, 100 } }
    world:focus(0, 0)
    world:spawn { at = rect(0, 0, 500, 100), count = 2000 }
    world:step(12)
    assert.equal(2000, world:stats().mid)
  end)

  it("give the mid tier to the nearest 2,000 of a large one, wherever the foci go", function()
    local world = support.world { size = { 400, 100 } }
    world:focus(0, 0)
    world:spawn { at = rect(0, 0, 300, 100), count = 6000 }
    for _, foci in ipairs { { 0, 0 }, { 2, 2 }, { 150, 152 }, { 400, 400 }, { 0, 300 } } do
      world:focus(foci[1], 50, 1)
      world:focus(foci[2], 50, 2)
      world:step(12)
      local people = {}
      for person in world:visible() do
        local range = math.min(distance(person, foci[1], 50), distance(person, foci[2], 50))
        table.insert(people, { range = range, mid = person.tier == 2 })
      end
      table.sort(people, function(a, b) return a.range < b.range end)
      for rank, person in ipairs(people) do
        if rank <= 1990 or rank > 2500 then assert.equal(rank <= 1990, person.mid) end
      end
    end
  end)

  it("give way to a scene's own distance, and come back without it", function()
    local scene = { size = { 200, 20 }, tiers = { promote = 12 } }
    local world = support.world(scene)
    world:focus(0, 0)
    world:spawn { at = rect(100, 0, 100, 20), count = 50 }
    world:step()
    assert.equal(0, world:stats().mid)
    scene.tiers = nil
    world:apply(scene)
    world:step()
    assert.equal(50, world:stats().mid)
  end)
end)

describe("the background", function()
  for _, rate in ipairs { 2, 7.5 } do
    it(("turns smoothly at %g renewals a second, in groups and from tier to tier"):format(rate), function()
      local world = support.world {
        size = { 40, 20 },
        obstacles = { rect(15, 6, 10, 8) },
        goals = { a = rect(2, 8, 4, 4), b = rect(34, 8, 4, 4) },
        kinds = { walker = { routine = { visit = { "a", "b" }, linger = { 0, 1 } } } },
        spawners = { crowd = { kind = "walker", at = rect(1, 1, 38, 18), count = 40, groups = { 2, 2, 1 } } },
        tiers = { promote = 5, rates = { background = rate } },
      }
      world:focus(8, 10)
      local last, sharpest = {}, 0
      for _ = 1, 1200 do
        world:step()
        for person in world:visible { alpha = 1 } do
          local turn = person.heading - (last[person.id] or person.heading)
          sharpest = math.max(sharpest, math.abs((turn + math.pi) % (2 * math.pi) - math.pi))
          last[person.id] = person.heading
        end
      end
      assert.is_true(math.deg(sharpest) <= 30, math.deg(sharpest) .. " degrees in a tick")
    end)
  end
end)

describe("replacements", function()
  local function nearest_newcomer(side, add_player)
    local world = support.world {
      size = { side, side },
      spawners = { square = { at = rect(0, 0, side, side), count = 100, prefill = true } },
    }
    world:step()
    for person in world:visible() do
      world:agent(person.id):remove()
    end
    add_player(world, side / 2)
    local nearest, count = math.huge, 0
    world:on("spawned", function(_, agent)
      nearest, count = math.min(nearest, support.distance(agent, side / 2, side / 2)), count + 1
    end)
    world:step(90)
    assert.equal(100, count)
    return nearest
  end

  it("appear away from a focus", function()
    assert.is_true(nearest_newcomer(80, function(world, at) world:focus(at, at) end) >= 24.9)
  end)

  it("appear as far from a body as a small place allows", function()
    assert.is_true(nearest_newcomer(30, function(world, at) world:body { at = { at, at } } end) >= 11)
  end)
end)
