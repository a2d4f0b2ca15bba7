-- Plays the experiments and RiMEA's tests, prints the tables, and puts them and the plot into the manual.
local experiments = require "tests.validation.experiments"
local plot = require "tests.validation.plot"
local rimea = require "tests.validation.rimea"
local throng = require "throng"
local verdict = require "tests.validation.verdict"

local PAGE, PICTURE = "docs/validation.md", "docs/speed-density.svg"
local SEEDS, AIM = 5, 0.15
local KIND = throng.people.pedestrian

local function write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

--- Nil if the crowd locks at any seed.
local function mean_figures(experiment)
  local mean = { flow = 0, density = 0, speed = 0 }
  for seed = 1, SEEDS do
    local figures = experiments.play(experiment, KIND, seed)
    if not figures then return nil end
    for key, value in pairs(figures) do
      mean[key] = mean[key] + value / SEEDS
    end
  end
  return mean
end

local function experiment_table()
  local rows = { "| | experiment | flow (1/s) | speed (m/s) | density (1/m²) |", "|---|---|---|---|---|" }
  local twins, hits, judged = {}, 0, 0
  for i, experiment in ipairs(experiments) do
    local ours, cells = mean_figures(experiment), { string.char(64 + i), experiment.name }
    for _, key in ipairs { "flow", "speed", "density" } do
      local measured, fed = experiment.measured[key], key == "flow" and experiment.fed
      local off = ours and ours[key] / measured - 1 or math.huge
      local cell = ours and ("%.2f / %.2f, %+.0f%%"):format(ours[key], measured, 100 * off) or "locks"
      if key ~= "density" and not fed then
        judged, hits = judged + 1, hits + (math.abs(off) <= AIM and 1 or 0)
        if math.abs(off) > AIM then cell = cell .. " **miss**" end
      end
      cells[#cells + 1] = fed and cell .. " (fed)" or cell
    end
    rows[#rows + 1] = "| " .. table.concat(cells, " | ") .. " |"
    twins[i] = { measured = experiment.measured, ours = ours }
  end
  local summary = "\n\nEach cell is ours / measured. %d of the %d flows and speeds are within %.0f%%."
  return table.concat(rows, "\n") .. summary:format(hits, judged, 100 * AIM), twins
end

local function rimea_table()
  local rows, sweep, all_pass = { "| test | asks | throng | |", "|---|---|---|---|" }, nil, true
  for _, test in ipairs(rimea) do
    local passes, words, measured = test.run(KIND, 1)
    rows[#rows + 1] = ("| %s | %s | %s | %s |"):format(test.name, test.asks, words, passes and "passes" or "**fails**")
    if test.name == "4" then sweep = measured end
    local as_expected, complaint = verdict(test, passes, words, measured)
    if not as_expected then io.stderr:write(("RiMEA %s: %s\n"):format(test.name, complaint)) end
    all_pass = all_pass and as_expected
  end
  return table.concat(rows, "\n"), sweep, all_pass
end

local function replace(page, name, text)
  local before, after = page:match("^(.-<!%-%- " .. name .. " %-%->\n).-(<!%-%- end %-%->.*)$")
  return assert(before, PAGE .. " has no place for the " .. name) .. "\n" .. text .. "\n\n" .. after
end

local measured, twins = experiment_table()
print(measured .. "\n")
local tested, sweep, all_pass = rimea_table()
print(tested)
local page = assert(require("throng.scene_files").host.read(PAGE))
write(PAGE, replace(replace(page, "experiments", measured), "tests", tested))
write(PICTURE, plot.svg(twins, sweep))
os.exit(all_pass)
