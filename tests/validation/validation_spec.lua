-- The quick part of `make validate`.
local experiments = require "tests.validation.experiments"
local manual = require "tests.lua.support.manual"
local measure = require "tests.validation.measure"
local rimea = require "tests.validation.rimea"
local throng = require "throng"

local DATA = os.getenv "THRONG_TEST_DATA"

describe("RiMEA", function()
  for _, test in ipairs(rimea) do
    it(test.name .. ": " .. test.asks, function()
      local passes, words = test.run(throng.people.pedestrian, 1, true)
      if test.known_miss and not passes then return pending("the model misses this: " .. words) end
      assert(passes, words)
    end)
  end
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
