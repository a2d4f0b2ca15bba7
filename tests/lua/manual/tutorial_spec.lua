-- Follows docs/tutorial.md as its reader does, saving each step into a running world.
local manual = require "tests.lua.support.manual"
local support = require "tests.lua.support"

describe("the manual", function()
  after_each(support.clean)

  it("builds a quest in its tutorial", function()
    local steps = manual.examples("docs/tutorial.md", "lua")
    local text = table.remove(steps, 1).code
    local path = support.folder { ["square.lua"] = text } .. "/square.lua"
    local world = support.world(path, { watch = true })
    local player = world:body { at = world:scene().player.at }
    local bells = support.record(world, "bell")
    local function soon(done) assert.is_true(support.run_until(world, 90, done)) end
    local function save_next_step()
      text = text:gsub("return scene\n$", function(last) return table.remove(steps, 1).code .. last end)
      support.write(path, text)
      world:step(30)
      assert.same({}, world:faults())
    end
    local function ring()
      player:move(10, 17)
      world:step()
      player:move(5, 17)
      world:step()
    end
    local function is_home(guard) return guard:goal() == "guardhouse" and guard:status() == "arrived" end

    world:step(30)
    assert.equal(30, world:count { kind = "shopper", status = { "moving", "arrived" } })

    save_next_step()
    local guard = world:find({ kind = "guard" })[1]
    soon(function() return guard:goal() == "fish" and guard:status() == "arrived" end)

    save_next_step()
    ring()
    assert.same({ { player } }, bells)

    for arrests = 1, 2 do
      save_next_step()
      soon(function() return is_home(guard) end)
      ring()
      local suspect = world:pinned("suspect")
      soon(function() return world.data.arrests == arrests end)
      assert.equal(suspect, world:nearest(suspect, { within = "guardhouse", radius = 0.5 }))
      assert.same({ 0, "moving" }, { world:count { pinned = true }, suspect:status() })
    end

    soon(function() return is_home(guard) end)
    ring()
    assert.equal(1, world:count { pinned = true })
    ring()
    assert.same({ 0, 2, {} }, { world:count { pinned = true }, world.data.arrests, steps })
  end)

  it("opens its page on scripts with a scene that works", function()
    local world = support.world(assert(load(manual.opening "docs/scripting.md"))())
    local deliveries = support.record(world, "delivered")
    assert.is_true(support.run_until(world, 60, function() return deliveries[1] end))
    world:emit("alarm")
    assert.equal("gate", world:find({ kind = "guard" })[1]:goal())
  end)
end)
