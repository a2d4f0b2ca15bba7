-- `throng new`, and bundled scenes by name. `make test-packages` tries its settings in lua-language-server.
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local function throng_in(folder, words, ...)
  return shell.try("cd %s && %s " .. words, folder, os.getenv "THRONG_PLAYER", ...)
end

describe("throng new", function()
  after_each(support.clean)
  after_each(shell.clean)

  it("makes the folder, with a scene that fills up and settings that name the annotations", function()
    local home = shell.folder()
    local output, code = throng_in(home, "new %s", "it's/a café/")
    assert.equal(0, code, output)
    local word = jit.os == "Windows" and [["it's/a café/scene.lua"]] or [['it'\''s/a café/scene.lua']]
    support.contains(output, "throng run " .. word)
    local world = support.world(home .. "/it's/a café/scene.lua")
    world:step(30 * 20)
    assert.is_true(world:count() > 70)
    local settings = require("dkjson").decode(shell.run("cat %s", home .. "/it's/a café/.luarc.json"))
    local library = settings["workspace.library"][1]
    assert.matches("^%a?:?/", library)
    support.contains(require("throng").read_file(library .. "/world/worlds.lua"), "---@class throng.World")
  end)

  it("never overwrites", function()
    local home = support.folder { ["scene.lua"] = "mine" }
    local output, code = throng_in(home, "new .")
    assert.equal(1, code)
    support.contains(output, "./scene.lua is there already")
    assert.equal("scene.lua\nmine", shell.run("cd %s && ls -A && cat scene.lua", home))

    home = shell.folder()
    support.write(home .. "/.luarc.json", "mine")
    support.contains(throng_in(home, "new ."), "Wrote ./scene.lua", "Kept ./.luarc.json", "workspace.library")
    assert.equal("mine", shell.run("cat %s/.luarc.json", home))
  end)

  it("says why it cannot write", function()
    local output, code = throng_in(support.folder { plain = "" }, "new plain/game")
    assert.equal(1, code)
    support.contains(
      output,
      "cannot write plain/game/scene.lua: " .. (jit.os == "Windows" and "No such file" or "Not a directory")
    )
  end)
end)

describe("a scene's bare name", function()
  after_each(support.clean)

  it("picks a bundled scene, unless the user has a file of that name", function()
    local run = "run starter.lua --headless --seconds 0"
    support.contains(throng_in(support.folder {}, run), "A small square")
    local own = support.folder { ["starter.lua"] = "return { title = 'Mine', size = { 5, 5 } }" }
    support.contains(throng_in(own, run), "Mine")
  end)
end)
