local cases = require "tests.trials.cases"
local engines = require "tests.trials.engines"
local play = require "tests.trials.play"
local report = require "tests.trials.report"
local seeds = require "tests.lua.support.seeds"

-- A sanitizer changes no result, so one seed is enough for it to see the code.
local SEEDS = os.getenv "THRONG_SANITIZE" and 1 or 3

local function assert_holds(trial)
  local text, holds = report.describe(trial, play(engines.open "throng", trial, { tier = "mid", threads = 1 }))
  assert(holds, text)
end

describe("the trial", function()
  for _, case in ipairs(cases.all) do
    for seed = seeds.vary(1), seeds.vary(SEEDS) do
      it(("%s holds at seed %d"):format(case.name, seed), function() assert_holds(case.build(seed)) end)
    end
  end

  it("plaza holds", function() assert_holds(cases.plaza(2000, seeds.vary(1))) end)
end)
