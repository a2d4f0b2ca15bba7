-- The folder that `make windows-player` lays out, unpacked where a designer would put it, with nothing else to help it.
local json = require "dkjson"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

local LAID_OUT = os.getenv "THRONG_WINDOWS_PLAYER"

describe("the Windows player", function()
  local home

  local function throng_exe(words, ...)
    local alone = "env -u THRONG_HOME -u LUA_PATH -u LUA_CPATH -u WINEPATH -u SDL_RENDER_DRIVER $EXE_RUNNER"
    local output, code =
      shell.try("cd %s && xvfb-run -a -s '' " .. alone .. " ../throng/throng.exe " .. words, home .. "/work", ...)
    assert.equal(0, code, output)
    return output
  end

  local function read(name) return assert(throng.read_file(home .. "/work/" .. name)) end

  setup(function()
    home = shell.folder() .. "/José 群衆"
    shell.run("mkdir -p %s/work && cp -R %s %s/throng", home, assert(LAID_OUT), home)
  end)
  teardown(shell.clean)
  after_each(support.clean)

  it("plays the harbour, and draws it", function()
    local report = json.decode(throng_exe "run harbor --headless --seconds 20 --json --screenshot 港.png")
    assert.is_true(report.agents > 100)
    assert.equal("港.png", report.screenshot)
    assert.equal("\137PNG\r\n\26\n", read("港.png"):sub(1, 8))
    assert(throng.write_file(os.getenv "THRONG_BUILD" .. "/harbor.png", read "港.png")) -- to be looked at
  end)

  it(
    "reads a Tiled map",
    function() support.contains(throng_exe "run harbor_tiled --headless --seconds 1", "from Tiled") end
  )

  it("bakes a mesh", function()
    support.contains(throng_exe("bake ../throng/content/maps/keep.obj -o %s", "château.level"), "floor1")
    assert.equal("THRONGLV", read("château.level"):sub(1, 8))
  end)

  it("writes a starter scene, and checks it", function()
    support.contains(throng_exe("new %s", [[jeux\le café]]), 'throng run "jeux/le café/scene.lua"')
    local library = json.decode(read "jeux/le café/.luarc.json")["workspace.library"][1]
    support.contains(assert(throng.read_file(library .. "/world/worlds.lua")), "---@class throng.World")
    throng_exe("check %s --seconds 5", [[jeux\le café\scene.lua]])
  end)

  it("records twice to one name, and plays the second", function()
    for _, seconds in ipairs { 1, 3 } do
      throng_exe("run starter --headless --seconds %s --record %s", seconds, [[.\défilé.rec]])
      assert.near(seconds, assert(throng.recording(read "défilé.rec")).seconds, 0.2)
    end
    throng_exe "play défilé.rec --headless --size 200x160 --screenshot replay.png"
  end)

  it("opens a window, and reloads when a module of the scene is saved", function()
    assert(throng.write_file(home .. "/work/réglage.lua", 'return "first"'))
    assert(throng.write_file(
      home .. "/work/scène.lua",
      [[local word = require "réglage"
      return { size = { 9, 9 }, update = function(world)
        if world:tick() == 5 then require("throng").write_file("réglage.lua", 'return "second"') end
        if word == "second" then print "rechargé" os.exit(0) end
      end }]]
    ))
    support.contains(throng_exe "run scène.lua --size 320x200 --seconds 20", "rechargé")
  end)

  it("needs only DLLs that Windows has, or that lie beside it", function()
    local SYSTEM = "advapi32 gdi32 imm32 kernel32 msvcrt ole32 oleaut32 setupapi shell32 user32 version winmm"
    local imports = shell.run("cd %s/throng && objdump -p *.exe *.dll | grep 'DLL Name'", home):lower()
    support.contains(imports, "kernel32.dll")
    for name in imports:gmatch "dll name: (%S+)%.dll" do
      assert(SYSTEM:find(name, 1, true) or throng.read_file(("%s/throng/%s.dll"):format(home, name)), name)
    end
  end)
end)
