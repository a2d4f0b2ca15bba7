-- Each job at its usual size and at ten times that:  luajit tests/bench/scaling.lua [PART_OF_NAME] [ROUNDS]
-- Every measurement has a process of its own, so that its peak of memory is its own.
local clock = require "tests.trials.clock"
local jobs = require "tests.bench.scenes.jobs"
local shell = require "tests.lua.support.shell"

for _, job in ipairs(require "tests.bench.scenes.growth") do
  jobs[#jobs + 1] = job
end

local FACTOR, ROUNDS = 10, tonumber(arg[2]) or 3
local TIME_LIMIT = 2 * FACTOR -- sorting, and caches that the larger job outgrows
local MEMORY_LIMIT = 1.5 * FACTOR -- arrays grow in steps
local LEAST_BYTES = 2 ^ 20 -- less is lost among pages that are already there

local function status_bytes(key)
  local file = assert(io.open "/proc/self/status")
  local kilobytes = file:read("*a"):match(key .. ":%s*(%d+)")
  file:close()
  return 1024 * kilobytes
end

local function measure_here(job, size)
  local work = job.prepare(size)
  collectgarbage()
  local peaks = assert(io.open("/proc/self/clear_refs", "w"))
  assert(peaks:write "5" and peaks:close())
  local before, began = status_bytes "VmRSS", clock.processor()
  work()
  print(clock.processor() - began, status_bytes "VmHWM" - before)
end

if arg[1] == "--measure" then return measure_here(jobs[tonumber(arg[2])], tonumber(arg[3])) end

--- Keeps the least of each figure.
local function measure(best, index, size)
  local seconds, bytes = shell.run("luajit %s --measure %s %s", arg[0], index, size):match "(%S+)\t(%S+)\n$"
  best.seconds = math.min(best.seconds or math.huge, seconds)
  best.bytes = math.min(best.bytes or math.huge, math.max(bytes, LEAST_BYTES))
end

io.stdout:setvbuf "line"
local LINE = "%-38s %9s %8s %8s %8s   %8s %8s %8s%s"
print(LINE:format("", "usual", "ms", "x 10", "growth", "MB", "x 10", "growth", ""))
local within = true
for index, job in ipairs(jobs) do
  if job.name:find(arg[1] or "", 1, true) then
    local usual, large = {}, {}
    for _ = 1, ROUNDS do
      measure(usual, index, job.usual)
      measure(large, index, FACTOR * job.usual)
    end
    local time, memory = large.seconds / usual.seconds, large.bytes / usual.bytes
    local figures = { 1e3 * usual.seconds, 1e3 * large.seconds, time, usual.bytes / 1e6, large.bytes / 1e6, memory }
    for i, figure in ipairs(figures) do
      figures[i] = ("%.1f"):format(figure)
    end
    local holds = time <= (job.limit or TIME_LIMIT) and memory <= MEMORY_LIMIT
    figures[#figures + 1], within = holds and "" or "  OVER", within and holds
    print(LINE:format(job.name, job.usual, unpack(figures)))
  end
end
print(("limits of growth: %d for processor time, %d for memory"):format(TIME_LIMIT, MEMORY_LIMIT))
os.exit(within)
