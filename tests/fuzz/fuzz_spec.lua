-- The first cases of every fuzz target. `make fuzz` runs them at length.
local cases = require "tests.fuzz.cases"
local seeds = require "tests.lua.support.seeds"

local SEED = seeds.vary(1)

describe("a short run of the fuzzer", function()
  for _, target in ipairs(cases.TARGETS) do
    it("finds nothing in " .. target.name, function()
      local accepted = 0
      for number = 1, target.quick do
        local outcome, finding = cases.run(target, SEED, number)
        assert(outcome, ("make fuzz ONLY=%s SEED=%d CASE=%d: %s"):format(target.name, SEED, number, finding))
        if outcome == "accepted" then accepted = accepted + 1 end
      end
      assert(accepted > target.quick / 30, "too few inputs get past the reader")
    end)
  end
end)
