-- `throng bake`, and a game that has no baker.
local meshes = require "tests.lua.meshes.meshes"
local modelling = require "tests.lua.meshes.modelling"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

local describe_baked = meshes.describer(describe, it, pending)
local PLAYER = os.getenv "THRONG_PLAYER"

local WITHOUT_BAKER = [[
local native = require "throng.ffi.native"
local throng = require "throng"
native.find, native.find_in_tree = function() end, function() end
print(#throng.world({ map = arg[1] .. "/a.level" }):floors(), pcall(throng.world, { map = arg[1] .. "/a.obj" }))
]]

describe_baked("throng bake", function()
  after_each(support.clean)

  it("writes what the mesh gives, which opens without the baker", function()
    local folder = support.folder { ["a.obj"] = modelling.gallery():obj "z", ["game.lua"] = WITHOUT_BAKER }
    support.contains(
      shell.run("%s bake %s --up z --step 0.3", PLAYER, folder .. "/a.obj"),
      "a.level",
      "floor1",
      "z = 4"
    )
    assert.is_true(
      throng.bake { file = folder .. "/a.obj", up = "z", step = 0.3 } == throng.read_file(folder .. "/a.level")
    )
    support.contains(
      shell.run("luajit %s %s", folder .. "/game.lua", folder),
      "2\tfalse",
      "needs libmeshbaker",
      "`throng bake`"
    )
  end)

  it("writes nothing for a broken mesh, and never over one", function()
    local folder = support.folder { ["a.obj"] = "v 1\n", ["b.obj"] = modelling.gallery():obj() }
    support.contains(shell.try("%s bake %s", PLAYER, folder .. "/a.obj"), "a.obj:1:")
    assert.is_nil(throng.read_file(folder .. "/a.level"))
    support.contains(
      shell.try("%s bake %s -o %s", PLAYER, folder .. "/b.obj", folder .. "/b.obj"),
      "must end in .level"
    )
  end)
end)
