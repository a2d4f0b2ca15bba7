local ffi = require "ffi"
local support = require "tests.lua.support"
local throng = require "throng"

describe("a level in projected coordinates", function()
  after_each(support.clean)

  local function crowd(x, y, meter)
    local world = support.world { meter = meter, bounds = throng.rect(x, y, 20 * meter, 20 * meter) }
    for _, keys in ipairs { { tier = "hero" }, { tier = "mid" }, { tier = "background" }, { flying = { 4, 5 } } } do
      keys.at, keys.count = throng.rect(x, y, 20 * meter, 5 * meter), 5
      keys.goal = { x + 10 * meter, y + 19 * meter }
      world:spawn(keys)
    end
    return world
  end

  for _, place in ipairs { { 500000, 5600000, 1 }, { -8e6, -300, 1 }, { 5e8, 5.6e9, 1000 } } do
    local x, y, meter = unpack(place)

    it(("has its people drawn where they are, and in order, at %g, %g"):format(x, y), function()
      local world = crowd(x, y, meter)
      for _ = 1, 20 do
        world:step()
        local last, count = -math.huge, 0
        for person in world:visible { alpha = 1, sort = "y" } do
          support.near(person.x, person.y, 1e-4 * meter, world:agent(person.id):position())
          assert.is_true(person.y >= last)
          last, count = person.y, count + 1
        end
        assert.equal(20, count)
      end
    end)
  end

  it("gives records that count from the view's origin", function()
    local world = crowd(500000, 5600000, 1)
    for person in world:visible { alpha = 1, origin = { 500010, 5600003 } } do
      support.near(person.x + 500010, person.y + 5600003, 1e-4, world:agent(person.id):position())
    end
    support.refuses(function() world:instances { origin = { 1 } } end, "origin", "{ x, y }")
  end)

  it("gives records that C reads as ever, and plays recordings as finely", function()
    local world = crowd(500000, 5600000, 1)
    local recorder = world:record()
    world:step(2)
    local playback = world:play(throng.recording((recorder:finish())))
    playback:seek(1)
    local records, count = world:instances { alpha = 1 }
    local plain, between_floats = ffi.cast("const ThrongInstance *", records), 0
    assert.equal(40, count)
    for i = 0, count - 1 do
      assert.same({ plain[i].id, plain[i].tint }, { records[i].id, records[i].tint })
      assert.near(plain[i].y, records[i].y, 0.26)
      if plain[i].id >= 2 ^ 46 and plain[i].y ~= records[i].y then between_floats = between_floats + 1 end
    end
    assert.is_true(between_floats > 15)
  end)
end)
