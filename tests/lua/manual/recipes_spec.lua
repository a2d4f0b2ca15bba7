-- The manual's recipes for games: selecting units, and hiding in a group.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function recipe(path, opening)
  local file = assert(io.open(path))
  local page = file:read("*a")
  file:close()
  for code in page:gmatch("```lua\n(.-)```") do
    if code:find(opening, 1, true) then return assert(load(code, "=" .. path))() end
  end
  error(path .. " has no example with " .. opening)
end

describe("the manual's recipe", function()
  after_each(support.clean)

  it("for selecting takes a box drawn any way round or a click, and leaves no empty squad", function()
    local pick, send = recipe("docs/formations.md", "function pick")
    local world = support.world { size = { 60, 30 }, kinds = { red = {}, blue = {} } }
    local scout = world:spawn { kind = "red", at = { 20, 20 } }
    world:spawn { kind = "red", at = rect(2, 2, 8, 8), count = 12 }
    world:spawn { kind = "blue", at = rect(2, 2, 8, 8), count = 3 }
    assert.same({ 12, 12 }, { #pick(world, "red", 1, 1, 11, 11), #pick(world, "red", 11, 11, 1, 1) })
    assert.equal(scout, pick(world, "red", 20.5, 20, 20.5, 20)[1])
    assert.same({}, pick(world, "red", 25, 20, 25, 20))
    send(world, pick(world, "red", 1, 1, 11, 11), { 50, 5 })
    send(world, pick(world, "red", 0, 0, 30, 30), { 50, 15 })
    send(world, {}, { 5, 5 })
    assert.equal(1, #world:squads())
    assert.is_true(
      support.run_until(world, 60, function() return world:count { within = { 50, 15 }, radius = 4 } == 13 end)
    )
  end)

  it("for hiding lets a guard see the player only in range, in the open and alone", function()
    local seen_by = recipe("docs/people.md", "function seen_by")
    local world = support.world { size = { 30, 20 }, obstacles = { rect(8, 0, 1, 5) }, kinds = { guard = {} } }
    local guard, player = world:spawn { kind = "guard", at = { 5, 3 } }, world:body { at = { 6, 9 } }
    assert.equal(guard, seen_by(world, player, 8))
    assert.is_nil(seen_by(world, player, 5))
    world:spawn { at = { 5, 9 } }
    world:spawn { at = { 7, 9 } }
    assert.is_nil(seen_by(world, player, 8))
    player:move(11, 3)
    assert.is_nil(seen_by(world, player, 8))
  end)
end)
