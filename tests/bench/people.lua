-- What groups, strangers and a scare add to a tick of a crowd on a pillared square, in CPU time on one thread.
local throng = require "throng"
local rect = throng.rect

local CASES = {
  { name = "alone" },
  { name = "groups 0.6, 0.3, 0.1", groups = { 0.6, 0.3, 0.1 } },
  { name = "strangers", familiarity = 0 },
  { name = "a scare of 60 m", scare = true },
}

local function measure(case, count, tier)
  local side, pillars = math.floor(math.sqrt(count * 5)), {}
  for x = 20, side - 20, 20 do
    for y = 20, side - 20, 20 do
      pillars[#pillars + 1] = rect(x, y, 4, 4)
    end
  end
  local world = throng.world({
    size = { side, side },
    obstacles = pillars,
    goals = { east = rect(side - 1, 0, 1, side) },
    kinds = { walker = { familiarity = case.familiarity, routine = { leave = "east" } } },
    spawners = {
      all = {
        kind = "walker",
        at = rect(0, 0, side, side),
        count = count,
        groups = case.groups,
        tier = tier,
        prefill = true,
      },
    },
  }, { threads = 1 })
  world:step(90)
  if case.scare then world:scare(side / 2, side / 2, { radius = 60 }) end
  local started = os.clock()
  world:step(150)
  local ms = (os.clock() - started) / 150 * 1000
  world:close()
  return ms
end

print(("%-22s %18s %26s"):format("ms a tick", "10,000 mid", "100,000 background"))
for _, case in ipairs(CASES) do
  print(("%-22s %18.2f %26.2f"):format(case.name, measure(case, 10000, "mid"), measure(case, 100000, "background")))
end
