-- The quick part of `make validate`.
local experiments = require "tests.validation.experiments"
local manual = require "tests.lua.support.manual"
local measure = require "tests.validation.measure"
local rimea = require "tests.validation.rimea"
local seeds = require "tests.lua.support.seeds"
local throng = require "throng"
local verdict = require "tests.validation.verdict"

local DATA = os.getenv "THRONG_TEST_DATA"

describe("RiMEA", function()
  for _, test in ipairs(rimea) do
    local name = ("%s: %s%s"):format(test.name, test.asks, test.known_miss and " (a known miss)" or "")
    it(name, function() assert(verdict(test, test.run(throng.people.pedestrian, seeds.vary(1), true))) end)
  end
end)

describe("a known miss", function()
  local test = { known_miss = { flow = 2 } }

  it("is accepted at its bound", function() assert.is_true(verdict(test, false, "", { flow = 2 })) end)

  it("fails beyond its bound, or when it measures nothing", function()
    assert.matches("flow is 1.9, below its bound of 2", select(2, verdict(test, false, "", { flow = 1.9 })))
    assert.is_false((verdict(test, false, "", { flow = 0 / 0 })))
  end)

  it(
    "fails once it passes",
    function() assert.matches("remove its known_miss", select(2, verdict(test, true, "", { flow = 3 }))) end
  )
end)

describe("the manual", function()
  it(
    "gives the preset that is validated",
    function() assert.same(throng.people.pedestrian(), load("return " .. manual.opening "docs/validation.md")()) end
  )
end)

describe("the experiment", function()
  for _, experiment in ipairs(experiments) do
    it(experiment.name .. " is measured as the real one was", function()
      if not DATA then return pending("THRONG_TEST_DATA is not set") end
      local data = experiment.data
      local pipe = assert(io.popen(('gzip -cdf "$THRONG_TEST_DATA/pedestrians/%s"'):format(data[1])))
      local figures = measure.figures(measure.read(pipe:read("*a"), data.scale), data.rate, experiment)
      pipe:close()
      for key, published in pairs(experiment.measured) do
        assert.near(published, figures[key], 0.005 + 0.025 * published, key)
      end
    end)
  end
end)
