-- Runs the cases of each target whose name has ONLY in it:  luajit tests/fuzz/run.lua ONLY SEED SECONDS
-- or a single case, with its inputs shown:  luajit tests/fuzz/run.lua ONLY SEED --case NUMBER
-- The cases run in a child process, so that a crash or a hang is one finding and the run goes on.
require("throng.compiler").exclude_in_all_modules() -- a crash must be throng's; see docs/faults.md
local cases = require "tests.fuzz.cases"
local clock = require "tests.trials.clock"
local ffi = require "ffi"

ffi.cdef [[
int fork(void);
int waitpid(int child, int *status, int options);
void _exit(int status);
void *mmap(void *address, size_t size, int protection, int flags, int file, long offset);
int setitimer(int timer, const long *interval_and_value, long *old);
typedef struct { double next, accepted, refused, findings, seconds, slowest; } FuzzTally;
]]

local MOST_FINDINGS = 40
local READ_WRITE, SHARED_ANONYMOUS, ITIMER_PROF, SIGPROF = 3, 0x21, 2, 27

local seed, seconds, single = tonumber(arg[2]), tonumber(arg[3]), arg[3] == "--case" and tonumber(arg[4])
local targets, names = {}, {}
for i, target in ipairs(cases.TARGETS) do
  names[i] = target.name
  if target.name:find(arg[1] or "", 1, true) then table.insert(targets, target) end
end
if not (targets[1] and seed and (seconds or single)) then
  io.stderr:write(("usage: luajit tests/fuzz/run.lua %s SEED SECONDS|--case NUMBER\n"):format(table.concat(names, "|")))
  os.exit(2)
end
io.stdout:setvbuf "line"

if single then
  cases.verbose = true
  local outcome, finding = cases.run(targets[1], seed, single)
  print(outcome or finding)
  os.exit(outcome ~= nil)
end

local function fuzz(target)
  local began = clock.wall()
  local tally = ffi.cast("FuzzTally *", ffi.C.mmap(nil, ffi.sizeof "FuzzTally", READ_WRITE, SHARED_ANONYMOUS, -1, 0))

  local function goes_on() return clock.wall() < began + seconds and tally.findings < MOST_FINDINGS end

  local function report(finding)
    tally.findings = tally.findings + 1
    print(("ONLY=%s SEED=%d CASE=%d: %s"):format(target.name, seed, tally.next, finding))
  end

  local function work()
    while goes_on() do
      tally.next = tally.next + 1
      ffi.C.setitimer(ITIMER_PROF, ffi.new("long[4]", 0, 0, target.seconds, 0), nil)
      local started = clock.processor()
      local outcome, finding = cases.run(target, seed, tally.next)
      local took = clock.processor() - started
      tally.seconds, tally.slowest = tally.seconds + took, math.max(tally.slowest, took)
      if outcome then
        tally[outcome] = tally[outcome] + 1
      else
        report(finding)
      end
    end
    ffi.C._exit(0)
  end

  local status = ffi.new "int[1]"
  while goes_on() do
    local child = ffi.C.fork()
    assert(child >= 0, "cannot start a process")
    if child == 0 then work() end
    ffi.C.waitpid(child, status, 0)
    if status[0] == SIGPROF then
      report(("took over %d s"):format(target.seconds))
    elseif status[0] ~= 0 then
      report(("crashed, with wait status %d"):format(status[0]))
    end
  end
  local counts = ("%d accepted, %d refused, %d findings"):format(tally.accepted, tally.refused, tally.findings)
  local times = ("%.0f s, %.0f s of processor time"):format(clock.wall() - began, tally.seconds)
  print(
    ("%s: %d cases in %s: %s; the slowest took %.2f s"):format(target.name, tally.next, times, counts, tally.slowest)
  )
  return tally.findings == 0
end

local clean = true
for _, target in ipairs(targets) do
  clean = fuzz(target) and clean
end
os.exit(clean)
