-- A million people in a city of 2 by 2 km: a frame's cost, the pipelined frame's worst, memory and the time to start.
-- Limits of time scale with the probe's cost in the same run. ARGS may give other people and another pitch.
local city = require "tests.bench.scenes.city"
local clock = require "tests.trials.clock"
local ffi = require "ffi"
local limits = require "tests.bench.scenes.limits"

ffi.cdef "int usleep(unsigned microseconds);"

local FRAME, VIEWED = 1 / 60, 20000
local plan = city.plan { people = tonumber(arg[1]), pitch = tonumber(arg[2]) }
local view, seconds = {}, 0

local function play(world)
  seconds = seconds + FRAME
  world:focus(city.focus(plan, seconds))
  world:update(FRAME)
end

local function draw(world) return world:instances(city.view(plan, seconds, VIEWED, view)) end

local function peak_megabytes()
  local status = assert(io.open "/proc/self/status")
  local kilobytes = status:read("*a"):match "VmHWM:%s*(%d+)"
  status:close()
  return kilobytes * 1024 / 1e6
end

local function start(options)
  local started = clock.wall()
  local world = city.open(plan, options)
  world:step()
  draw(world)
  return world, clock.wall() - started
end

local function steady_frames(world, figures)
  local FRAMES = 600
  for _ = 1, FRAMES / 2 do
    play(world)
  end
  local allocations, started = world:stats().allocations, clock.processor()
  for _ = 1, FRAMES do
    play(world)
  end
  figures.frame = (clock.processor() - started) * 1000 / FRAMES
  figures.allocations = world:stats().allocations - allocations
end

--- The focus is given first: like any call but those that draw, it waits for the tick in flight.
local function paced_frames(world, figures)
  local times, due = {}, clock.wall()
  for frame = 1, 720 do
    due = math.max(due + FRAME, clock.wall())
    ffi.C.usleep(math.max(0, due - clock.wall()) * 1e6)
    if frame == 300 then world:shut "gate" end
    local started = clock.wall()
    play(world)
    draw(world)
    if frame > 120 then table.insert(times, (clock.wall() - started) * 1000) end
  end
  table.sort(times)
  figures.worst, figures.median = times[0.99 * #times], times[#times / 2]
end

local figures, world = {}, nil
world, figures.start = start()
steady_frames(world, figures)
figures.memory = peak_megabytes()
world:close()
world = start { pipelined = true }
paced_frames(world, figures)
world:close()

local scale = limits.probe(10000) / 180
limits.at_most(("%d people, processor time a frame"):format(plan.people), figures.frame, 2 * scale, "ms")
limits.at_most(
  ("pipelined and drawn: 99%% of frames (half under %.2f)"):format(figures.median),
  figures.worst,
  2 * scale,
  "ms"
)
limits.at_most("the process at its largest", figures.memory, 400, "MB")
limits.at_most("from the start to the first frame", figures.start, 3 * scale, "s")
limits.at_most("allocations in ten seconds", figures.allocations, 0, "")
limits.exit()
