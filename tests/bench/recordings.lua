-- What recording and playing back cost, against simulating and drawing the same crowd, in CPU time on one thread.
local throng = require "throng"

local COUNT, SIDE, TICKS = 10000, 200, 150

local function ms_a_tick(world, draws)
  local started = os.clock()
  for _ = 1, TICKS do
    world:step()
    if draws then world:instances() end
  end
  return (os.clock() - started) / TICKS * 1000
end

local function crowd()
  local world = throng.world(
    { size = { SIDE, SIDE }, goals = { east = throng.rect(SIDE - 1, 0, 1, SIDE) } },
    { threads = 1 }
  )
  world:spawn { at = throng.rect(0, 0, SIDE - 30, SIDE), count = COUNT, goal = "east", speed = { 1, 1.6 } }
  world:step(30)
  return world
end

local living, drawn, recorded = ms_a_tick(crowd()), ms_a_tick(crowd(), true), crowd()
local recorder = recorded:record()
local recording_ms = ms_a_tick(recorded)
local bytes = recorder:finish()
local started = os.clock()
local recording = assert(throng.recording(bytes))
local opening = os.clock() - started
local stage = throng.world({ size = { SIDE, SIDE } }, { threads = 1 })
stage:play(recording, { loop = true })

print(("%d people; ms a tick, and against the living crowd"):format(COUNT))
for _, row in ipairs {
  { "living", living, living },
  { "living, recorded", recording_ms, living },
  { "played back", ms_a_tick(stage), living },
  { "living, drawn", drawn, drawn },
  { "played back, drawn", ms_a_tick(stage, true), drawn },
} do
  print(("%-20s %7.3f %6.2f"):format(row[1], row[2], row[2] / row[3]))
end
print(
  ("%.0f bytes a person a second; opens at %.0f MB/s"):format(
    #bytes / COUNT / recording.seconds,
    #bytes / 1e6 / opening
  )
)
