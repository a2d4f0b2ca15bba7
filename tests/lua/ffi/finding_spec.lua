-- Where the binding looks for its library. tests/release has the same on other systems.
local shell = require "tests.lua.support.shell"

local LIBRARY = assert(package.searchpath("libthrong", package.cpath))

--- Prints the folder from which a game, in game/ with a copy of the binding, has loaded the library.
local function loaded_from(places, before)
  local home = shell.folder()
  shell.run("mkdir %s && cp -r bindings/throng scripts/throng %s", home .. "/game", home .. "/game")
  for _, place in ipairs(places) do
    shell.run("install -D %s %s", LIBRARY, home .. "/" .. place)
  end
  local program = [[package.path, package.cpath = "./?.lua;./?/init.lua", "../a cpath/?.so" %s require "throng"
    io.write(io.open("/proc/self/maps"):read("*a"):match "([^/]*/libthrong[^\n]*)")]]
  return (shell.try("cd %s && luajit -e %s", home .. "/game", program:format(before or "")))
end

describe("the binding", function()
  after_each(shell.clean)

  it("takes the library beside it before one along package.cpath", function()
    assert.equal("throng/libthrong.so", loaded_from { "game/throng/libthrong.so", "a cpath/libthrong.so" })
    assert.equal("a cpath/libthrong.so", loaded_from { "a cpath/libthrong.so" })
  end)

  it(
    "takes none from a build folder unless it lies in a checkout, nor from the working directory",
    function() assert.matches("cannot find libthrong.so", loaded_from { "build/libthrong.so", "game/libthrong.so" }) end
  )

  it("takes the library that is named for the processor first", function()
    local places = { "game/throng/libthrong.so", "game/throng/libthrong-mips.so" }
    assert.equal("throng/libthrong-mips.so", loaded_from(places, "require('ffi').arch = 'mips'"))
  end)

  it("takes a .dylib on macOS, where package.cpath names .so files", function()
    local macos = "require('ffi').os = 'OSX'"
    assert.equal(
      "throng/libthrong.dylib",
      loaded_from({ "game/throng/libthrong.so", "game/throng/libthrong.dylib" }, macos)
    )
    assert.equal("a cpath/libthrong.dylib", loaded_from({ "a cpath/libthrong.dylib" }, macos))
  end)
end)
