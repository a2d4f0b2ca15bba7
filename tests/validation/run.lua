-- Replays the recorded runs and plays RiMEA's tests, prints the tables, and puts them and the pictures into the manual.
-- Without THRONG_TEST_DATA it only plays the tests.
local experiments = require "tests.validation.experiments"
local figures = require "tests.validation.figures"
local plot = require "tests.validation.plot"
local replay = require "tests.validation.replay"
local rimea = require "tests.validation.rimea"
local throng = require "throng"
local track_picture = require "tests.validation.track_picture"

local PAGE, PLOT = "docs/validation.md", "docs/speed-density.svg"
local PICTURES = {
  ["docs/tracks-corridors.png"] = { "door 0.7 m", "door 2 m", "two ways, 3.6 m" },
  ["docs/tracks-open.png"] = { "corner 2.4 m, busy", "street 1" },
}
local SEEDS, LEAST_HELD = 3, 0.8

local function write(file, text)
  assert(file:write(text))
  assert(file:close())
end

local function play(experiment)
  local recorded, replays = experiments.read(experiment), {}
  for seed = 1, SEEDS do
    replays[seed] = replay(experiment.floor, recorded, seed)
  end
  local results = figures.compare(experiment, recorded, replays)
  return { experiment = experiment, recorded = recorded, played = replays[1], results = results }
end

local function replay_table(runs)
  local rows, held, total = { "| run | real / throng |", "|---|---|" }, 0, 0
  for _, run in ipairs(runs) do
    local cells = {}
    for i, result in ipairs(run.results) do
      local ours = result.ours == result.ours and ("%.2f"):format(result.ours) or "none"
      cells[i] = ("%s %.2f / %s%s"):format(result.label, result.real, ours, result.holds and "" or " **miss**")
      held, total = held + (result.holds and 1 or 0), total + 1
    end
    rows[#rows + 1] = ("| %s | %s |"):format(run.experiment.name, table.concat(cells, "; "))
  end
  rows[#rows + 1] = ("\n%d of the %d figures are within tolerance."):format(held, total)
  return table.concat(rows, "\n"), held >= LEAST_HELD * total
end

local function rimea_table()
  local rows, sweep, all_pass = { "| test | asks | throng | |", "|---|---|---|---|" }, nil, true
  for _, test in ipairs(rimea) do
    local passes, words, measured = test.run(throng.people.pedestrian, 1)
    rows[#rows + 1] = ("| %s | %s | %s | %s |"):format(test.name, test.asks, words, passes and "passes" or "**fails**")
    if test.name == "4" then sweep = measured end
    all_pass = all_pass and passes
  end
  return table.concat(rows, "\n"), all_pass, sweep
end

local function publish(name, text)
  print(text .. "\n")
  local page = assert(require("throng.scene_files").host.read(PAGE))
  local before, after = page:match("^(.-<!%-%- " .. name .. " %-%->\n).-(<!%-%- end %-%->.*)$")
  assert(before, PAGE .. " has no place for the " .. name)
  write(assert(io.open(PAGE, "wb")), before .. "\n" .. text .. "\n\n" .. after)
end

local function draw(runs, sweep)
  local twins, by_name = {}, {}
  local function point(all, floor)
    local speed, density = figures.speed.measure(all, floor)
    return speed and { speed = speed, density = density }
  end
  for _, run in ipairs(runs) do
    local floor = run.experiment.floor
    by_name[run.experiment.name] = run
    if floor.area then
      twins[#twins + 1] = { measured = point(run.recorded, floor), ours = point(run.played, floor) }
    end
  end
  write(assert(io.open(PLOT, "wb")), plot.svg(twins, sweep))
  for path, names in pairs(PICTURES) do
    local shown = {}
    for i, name in ipairs(names) do
      shown[i] = by_name[name]
    end
    write(assert(io.popen("rsvg-convert --background-color white --output " .. path, "w")), track_picture(shown))
  end
end

local tested, passes, sweep = rimea_table()
publish("tests", tested)
if not os.getenv "THRONG_TEST_DATA" then
  print "THRONG_TEST_DATA is not set, so no recorded run is replayed."
  os.exit(passes)
end
local runs = {}
for i, experiment in ipairs(experiments) do
  runs[i] = play(experiment)
end
local compared, holds = replay_table(runs)
publish("experiments", compared)
draw(runs, sweep)
os.exit(passes and holds)
