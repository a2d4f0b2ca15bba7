-- Starts busted on Windows. It gives the specs the POSIX shell in which their commands are written: this machine's
-- under wine, and MSYS2's on Windows itself. The programs that those commands test are still the Windows ones.
local ffi = require "ffi"

-- busted's two modules in C serve only its colours and its stopwatch.
package.loaded.term = { isatty = function() return false end }
package.loaded.system = { gettime = os.clock, monotime = os.clock }

ffi.cdef [[
  int __wine_unix_spawnvp(const char *const *words, int wait);
  int MoveFileExA(const char *from, const char *to, unsigned long flags);
  unsigned long GetCurrentProcessId(void);
]]
local ntdll = ffi.load "ntdll"
local is_wine = pcall(function() return ntdll.__wine_unix_spawnvp end)
local execute, names = os.execute, 0

--- Under TMPDIR, which both sides can reach, and which whoever runs the specs removes.
local function tmpname()
  names = names + 1
  local path = ("%s/lua_%d_%d_%d"):format(os.getenv "TMPDIR", os.time(), ffi.C.GetCurrentProcessId(), names)
  assert(io.open(path, "wb")):close()
  return path
end

local function shell(command)
  local path = tmpname()
  local script = assert(io.open(path, "wb"))
  script:write(command, "\n")
  script:close()
  if not is_wine then return execute(('sh "%s"'):format(path)) end
  return ntdll.__wine_unix_spawnvp(ffi.new("const char *[3]", "/bin/sh", path, nil), 1)
end

local function popen(command)
  local output = tmpname()
  shell(("(%s\n) >'%s'"):format(command, output))
  return io.open(output, "r") -- as text, like a real pipe
end

--- As POSIX's does, and as editors do, it replaces a file that is there.
local function rename(from, to) return ffi.C.MoveFileExA(from, to, 1) ~= 0 or nil end

rawset(os, "rename", rename)
rawset(os, "tmpname", tmpname)
rawset(os, "execute", shell)
rawset(io, "popen", popen)

-- The single tests that excluded.txt lists for this spec.
local spec = arg[#arg]:match "[^/]*$"
for line in io.lines "tests/windows/excluded.txt" do
  local file, words = line:match '^(%S+)%s+"(.-)"'
  if file == spec then table.insert(arg, 1, "--filter-out=" .. words:gsub("%p", "%%%0")) end
end

require "busted.runner" { standalone = false }
