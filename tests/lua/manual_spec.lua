-- The examples that open the README, docs/scenes.md and docs/lua-api.md.
local support = require "tests.lua.support"

local function first_example(path, globals)
  local file = assert(io.open(path))
  local code = file:read("*a"):match("```lua\n(.-)```")
  file:close()
  return assert(load(code, "=" .. path, "t", setmetatable(globals, { __index = _G })))
end

describe("the manual's example", function()
  after_each(support.clean)

  it("of a scene fills up, and empties at closing time", function()
    local world = support.world(first_example("docs/scenes.md", {})())
    world:step(30 * 10)
    assert.equal(100, world:count { kind = "shopper" })
    world:emit("closing")
    assert.is_true(support.run_until(world, 120, function() return world:count() == 0 end))
  end)

  it("in the README keeps a square full", function()
    local world = support.world(first_example("README.md", {})())
    local departures = support.record(world, "removed")
    world:step(30 * 120)
    assert.is_true(#departures > 50 and world:count() > 140)
  end)

  it("of a game loop draws people until they have all crossed", function()
    local drawn, farthest = 0, 0
    local function draw(x)
      drawn, farthest = drawn + 1, math.max(farthest, x)
      assert(drawn < 50 * 60 * 60, "some are still there after a minute")
    end
    first_example("docs/lua-api.md", { draw = draw })()
    assert.is_true(farthest > 29)
  end)
end)
