local Churn = require "tests.soak.churn"
local support = require "tests.lua.support"

local function play(churn, rounds)
  for _ = 1, rounds do
    churn:advance()
    churn.world:step()
  end
end

describe("a game that makes and removes named things", function()
  after_each(support.clean)

  it("does not grow, in C, in Lua or in its saves", function()
    local world = support.world { size = { 12, 12 }, on = { left = function() end } }
    local churn = Churn.new(world, 2, 2)
    play(churn, 500)
    local early = churn:sizes()
    play(churn, 700)
    local late = churn:sizes()
    -- One name that stays from each round would be some 200 bytes a round in C.
    for key, most in pairs { c = 100000, lua = 30000, save = 0.1 * early.save } do
      assert.is_true(late[key] - early[key] < most, ("%s: from %d to %d"):format(key, early[key], late[key]))
    end
  end)

  it("runs as a peer does that frees its names at other times", function()
    local function run(queries)
      local world = support.world { size = { 12, 12 } }
      local churn, recorder = Churn.new(world, 2, 2), world:record()
      for round = 1, 90 do
        for i = 1, queries do
          world:count { tag = ("%d_%d"):format(round, i) }
        end
        play(churn, 1)
      end
      return { world:hash(), (recorder:finish()) }
    end
    assert.same(run(0), run(100))
  end)
end)
