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
    local world = support.world(Churn.scene())
    local churn = Churn.new(world)
    play(churn, 320) -- until the caches are full
    world:save() -- whose buffer stays
    play(churn, 80)
    local early = churn:sizes()
    play(churn, 300)
    local late = churn:sizes()
    -- One name that stays from each round would be 600 kB.
    for key, most in pairs { c = 300000, lua = 60000, save = 100000 } do
      assert.is_true(late[key] - early[key] < most, ("%s: from %d to %d"):format(key, early[key], late[key]))
    end
  end)

  it("gives the room of a link that has gone to the next", function()
    local world, bytes = support.world(Churn.scene(true)), {}
    for i = 1, 60 do
      world:link("ladder" .. i, { type = "ladder", from = { 7, 5 }, to = { 5, 5, floor = "loft" } })
      if i > 2 then world:link("ladder" .. i - 2, false) end
      world:step()
      bytes[i] = world:stats().bytes
    end
    assert.is_true(bytes[60] < 1.2 * bytes[12], ("from %d to %d"):format(bytes[12], bytes[60]))
  end)

  it("runs as a peer does that frees its names at other times", function()
    local function run(queries)
      local world = support.world(Churn.scene())
      local churn, recorder = Churn.new(world), world:record()
      for round = 1, 50 do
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
