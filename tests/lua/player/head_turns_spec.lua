local HeadTurns = require "throng.player.people.head_turns"
local support = require "tests.lua.support"

describe("people's heads", function()
  after_each(support.clean)

  it("turn smoothly toward a body that comes near, and back when it has gone", function()
    local world, head_turns, time = support.world { size = { 40, 20 } }, HeadTurns.new(1), 0
    local person, body = world:spawn { at = { 10, 10 }, heading = 0 }, world:body { at = { 30, 10 } }
    local function turn_after(frames)
      local instances, count = world:instances()
      local turns
      for _ = 1, frames do
        time = time + 1 / 60
        turns = head_turns:follow(instances, count, time)
      end
      return turns[instances[0].id == person.id and 0 or 1]
    end
    assert.equal(0, turn_after(1))
    body:move(12, 12)
    assert.near(0.2, turn_after(6), 0.15)
    assert.near(math.pi / 4, turn_after(60), 1e-3)
    body:move(8, 10) -- behind them
    assert.equal(0, turn_after(60))
  end)
end)
