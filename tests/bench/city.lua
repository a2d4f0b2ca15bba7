-- A million people in a city of 2 by 2 km: a frame's cost, the pipelined frame's worst, memory and the time to start.
-- Times are scaled by the probe's cost in the same run. ARGS may give other people and another pitch.
local city = require "tests.bench.scenes.city"
local clock = require "tests.trials.clock"
local ffi = require "ffi"
local limits = require "tests.bench.scenes.limits"

ffi.cdef "int usleep(unsigned microseconds);"

local FRAME, VIEWED = 1 / 60, 20000
local REFERENCE_PROBE = 180 -- ns per agent and 0.1 s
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

local world, start_seconds = start()
local figures = { start = start_seconds }
steady_frames(world, figures)
figures.memory = peak_megabytes()
world:close()
world = start { pipelined = true }
paced_frames(world, figures)
world:close()

--- As the speed trial takes it, judge and all, which is how the reference was.
local scale = limits.median(3, limits.trial_probe) / REFERENCE_PROBE

local function scaled_at_most(what, raw, limit, unit)
  limits.at_most(("%s (raw %.2f)"):format(what, raw), raw / scale, limit, unit)
end

print(("%d people; half of the pipelined frames take under %.2f ms, raw"):format(plan.people, figures.median))
scaled_at_most("processor time a frame", figures.frame, 1.5, "ms")
scaled_at_most("99% of pipelined frames, with drawing", figures.worst, 1.5, "ms")
scaled_at_most("from the start to the first frame", figures.start, 3, "s")
limits.at_most("the process at its largest", figures.memory, 250, "MB")
limits.at_most("allocations in ten seconds", figures.allocations, 0, "")
limits.exit()
