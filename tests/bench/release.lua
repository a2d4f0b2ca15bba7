-- The released libraries on the plaza, against this machine's own build. The Windows one runs under wine.
local limits = require "tests.bench.scenes.limits"
local shell = require "tests.lua.support.shell"
local systems = require "tests.release.systems"

local PLAZA = { "tests/release/plaza.lua", 50000, 150 } -- long enough for the coarse clock of Windows

local function against_native(system)
  return limits.median(5, function()
    local native = tonumber(shell.run("luajit %s %s %s", unpack(PLAZA)))
    return tonumber(systems.luajit(system, ".", systems.RELEASE, unpack(PLAZA))) / native
  end)
end

limits.at_most("the released Linux library, against the native build", against_native "linux", 1.1, "times as long")
systems.start_wine()
limits.at_most("the released Windows library, against the native build", against_native "windows", 1.1, "times as long")
systems.stop_wine()
limits.exit()
