-- The quick part of `make validate`.
local experiments = require "tests.validation.experiments"
local figures = require "tests.validation.figures"
local manual = require "tests.lua.support.manual"
local replay = require "tests.validation.replay"
local rimea = require "tests.validation.rimea"
local seeds = require "tests.lua.support.seeds"
local throng = require "throng"
local tracks = require "tests.validation.tracks"

describe("RiMEA", function()
  for _, test in ipairs(rimea) do
    it(test.name .. ": " .. test.asks, function() assert(test.run(throng.people.pedestrian, seeds.vary(1), true)) end)
  end
end)

describe("the manual", function()
  it(
    "gives the preset that is validated",
    function() assert.same(throng.people.pedestrian(), load("return " .. manual.opening "docs/validation.md")()) end
  )
end)

describe("the figures", function()
  it("of a file that walks down a corridor are its rate, its speed and its side", function()
    local rows, sparse = { "# id frame x y" }, experiments[1]
    for id = 1, 20 do
      for frame = 0, 160 do -- one comes every 2 s, at 1.2 m/s, and every other keeps to a wall
        rows[#rows + 1] = ("%d %d %d %g"):format(id, 32 * id + frame, id % 2 == 0 and 30 or 100, 600 - 7.5 * frame)
      end
    end
    local all = tracks.parse(table.concat(rows, "\n"), sparse.format)
    assert.near(0.5, figures.flow.measure(all, sparse.floor), 0.01)
    assert.near(1.2, figures.speed.measure(all, sparse.floor), 0.01)
    assert.near(0.5, figures.near_wall.measure(all, sparse.floor), 0.01)
    assert.is_nil(figures.flow.measure({ all[1], tracks.finish(tracks.new(0)) }, sparse.floor))
  end)
end)

describe("the recorded runs", function()
  it("are replayed with four in five figures within tolerance", function()
    if not os.getenv "THRONG_TEST_DATA" then return pending("THRONG_TEST_DATA is not set") end
    local total, missed = 0, {}
    for _, experiment in ipairs(experiments) do
      local recorded = experiments.read(experiment)
      local played = replay(experiment.floor, recorded, seeds.vary(1))
      for _, result in ipairs(figures.compare(experiment, recorded, { played })) do
        total = total + 1
        if not result.holds then missed[#missed + 1] = experiment.name .. ": " .. result.label end
      end
    end
    assert.is_true(#missed <= total / 5, table.concat(missed, "; "))
  end)
end)
