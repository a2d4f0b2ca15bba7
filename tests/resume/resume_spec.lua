-- Random behaviours make each effect exactly once, wherever they are saved.
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local trial = require "tests.resume.trial"

describe("a random behaviour", function()
  after_each(support.clean)

  for index = 1, 12 do
    it("goes on as if it had never been saved, " .. index, function()
      local fault, effects = trial.play(seeds.vary(index), support.folder {} .. "/scene.lua")
      assert.is_nil(fault)
      assert.is_true(effects > 0)
    end)
  end
end)
