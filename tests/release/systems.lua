-- Runs programs as each system that this machine can stand in for: itself, arm64 under qemu, and Windows under wine.
local shell = require "tests.lua.support.shell"

local systems = {}

local TOOLS = assert(os.getenv "THRONG_TOOLS", "make sets THRONG_TOOLS")
local BARE = "env -i PATH=/usr/bin:/bin LC_ALL=C.UTF-8 "
local WINE = ("%sWINEPREFIX=%s WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe= /usr/lib/wine/"):format(
  BARE,
  shell.quoted(TOOLS .. "/wine")
)

systems.RELEASE = os.getenv "THRONG_BUILD" .. "/release"

--- What starts a program of each system, with nothing from this process's environment.
systems.LAUNCHERS = {
  linux = BARE,
  arm64 = BARE .. "qemu-aarch64 -L /usr/aarch64-linux-gnu ",
  windows = WINE .. "wine64 ",
}

systems.LUAJITS = {
  linux = "luajit",
  arm64 = ("-E LD_LIBRARY_PATH=%s %s"):format(
    shell.quoted(TOOLS .. "/luajit-arm64/lib/aarch64-linux-gnu"),
    shell.quoted(TOOLS .. "/luajit-arm64/usr/bin/luajit")
  ),
  windows = shell.quoted(TOOLS .. "/mingw/bin/luajit.exe"),
}

--- Wine's own processes start now, or they would hold the first program's output open for as long as they live.
function systems.start_wine()
  shell.run("mkdir -p %s", TOOLS .. "/wine")
  shell.try("sh -c %s", WINE .. "wineserver64 --persistent=120 >/dev/null 2>&1")
  shell.run("sh -c %s", WINE .. "wine64 wineboot >/dev/null 2>&1")
end

function systems.stop_wine() shell.try("sh -c %s", WINE .. "wineserver64 -k") end

--- Runs a program of that system in a folder, and returns what it printed. It raises unless the program succeeds.
function systems.run(system, folder, program, ...)
  local words = { ... }
  for i, word in ipairs(words) do
    words[i] = shell.quoted(tostring(word))
  end
  local command = ("%s%s %s"):format(systems.LAUNCHERS[system], program, table.concat(words, " "))
  return (shell.run("cd %s && sh -c %s", folder, command):gsub("\r\n", "\n"))
end

--- Runs LuaJIT in a folder. It finds modules there, and throng in `library_folder`, and nowhere else.
function systems.luajit(system, folder, library_folder, ...)
  local paths = ("package.path, package.cpath = ('@/?.lua;@/?/init.lua;./?.lua'):gsub('@', %q), ''"):format(
    library_folder
  )
  return systems.run(system, folder, systems.LUAJITS[system], "-e", paths, ...)
end

return systems
