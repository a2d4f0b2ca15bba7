-- Runs the cases of one target for a while:  luajit tests/fuzz/run.lua TARGET SEED SECONDS
-- or a single case, with its inputs printed:  luajit tests/fuzz/run.lua TARGET SEED --case NUMBER
-- The cases run in a child process, so that a crash or a hang is one finding and the run goes on.
local cases = require "tests.fuzz.cases"
local ffi = require "ffi"

ffi.cdef [[
int fork(void);
int waitpid(int child, int *status, int options);
void _exit(int status);
void *mmap(void *address, size_t size, int protection, int flags, int file, long offset);
int setitimer(int timer, const long *interval_and_value, long *old);
typedef struct { double next, accepted, refused, findings; } FuzzTally;
]]

local HANG_SECONDS, MOST_FINDINGS = 30, 40 -- of CPU time in one case; a count
local READ_WRITE, SHARED_ANONYMOUS, ITIMER_PROF = 3, 0x21, 2

local name, seed, seconds, only = arg[1], tonumber(arg[2]), tonumber(arg[3]), arg[3] == "--case" and tonumber(arg[4])
if not (cases.TARGETS[name] and seed and (seconds or only)) then
  io.stderr:write("usage: luajit tests/fuzz/run.lua scene|geometry|snapshot-lua SEED SECONDS|--case NUMBER\n")
  os.exit(2)
end
io.stdout:setvbuf "line"

if only then
  cases.verbose = true
  local outcome, finding = cases.run(name, seed, only)
  print(outcome or finding)
  os.exit(outcome ~= nil)
end

local deadline = os.time() + seconds
local tally = ffi.cast("FuzzTally *", ffi.C.mmap(nil, ffi.sizeof "FuzzTally", READ_WRITE, SHARED_ANONYMOUS, -1, 0))

local function goes_on() return os.time() < deadline and tally.findings < MOST_FINDINGS end

local function report(finding)
  tally.findings = tally.findings + 1
  print(("%s %d --case %d: %s"):format(name, seed, tally.next, finding))
end

local function work()
  while goes_on() do
    tally.next = tally.next + 1
    ffi.C.setitimer(ITIMER_PROF, ffi.new("long[4]", 0, 0, HANG_SECONDS, 0), nil)
    local outcome, finding = cases.run(name, seed, tally.next)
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
  if status[0] ~= 0 then report(("crashed or hung, with wait status %d"):format(status[0])) end
end
local summary = "%s, seed %d: %d cases, %d accepted, %d refused, %d findings"
print(summary:format(name, seed, tally.next, tally.accepted, tally.refused, tally.findings))
os.exit(tally.findings == 0)
