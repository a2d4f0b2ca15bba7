-- Paths as people have them, and files that are replaced whole. On Windows this runs in a program whose own paths are
-- not UTF-8, as LÖVE's are not.
local ffi = require "ffi"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

local SCENE = [[
local stalls = require "parts.étal"
return { map = "cartes/place du marché.tmx", meter = 16, title = stalls.title }
]]
local MAP = [[
<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="..\parts\壁.tsx"/>
 <layer name="walls" width="4" height="3"><data encoding="csv">1,0,0,0,0,0,0,0,0,0,0,0</data></layer>
 <objectgroup name="things"><object id="1" template="../parts/modèle.tx" x="32" y="16"/></objectgroup>
</map>
]]
local TILESET = [[
<tileset name="stone" tilewidth="16" tileheight="16" tilecount="1" columns="1">
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
</tileset>
]]
local TEMPLATE = '<template><object name="well" type="goal" width="16" height="16"/></template>'

describe("a folder with spaces and letters beyond ASCII", function()
  local folder

  local function write(name, text) assert(throng.write_file(folder .. "/" .. name, text)) end
  local function names() return shell.run("cd %s && LC_ALL=C ls -A", folder) end

  before_each(function()
    folder = shell.folder() .. "/José's 群衆 game"
    shell.run("mkdir -p %s/parts %s/cartes", folder, folder)
    write("scène.lua", SCENE)
    write("parts/étal.lua", 'return { title = "first" }')
    write("cartes/place du marché.tmx", MAP)
    write("parts/壁.tsx", TILESET)
    write("parts/modèle.tx", TEMPLATE)
  end)
  after_each(support.clean)
  after_each(shell.clean)

  --- With the system's own separator.
  local function path_of(name) return ((folder .. "/" .. name):gsub("/", package.config:sub(1, 1))) end

  it("holds a scene with its modules, its map, a tileset and a template", function()
    local world = support.world(path_of "scène.lua")
    assert.equal("first", world:scene().title)
    assert.same({ "well" }, world:names "goal")
    assert.equal(1, #world:obstacles())
  end)

  it("is watched", function()
    local world = support.world(path_of "scène.lua", { watch = true })
    write("parts/étal.lua", 'return { title = "second" }')
    world:update(0.2)
    assert.equal("second", world:scene().title)
    write("parts/modèle.tx", (TEMPLATE:gsub("well", "pump")))
    world:update(0.2)
    assert.same({ "pump" }, world:names "goal")
  end)

  it("may lie on package.path", function()
    local before = package.path
    finally(function() package.path = before end)
    package.path = path_of "parts/?.lua;" .. before
    local scene = support.folder { ["scene.lua"] = 'return { size = { 5, 5 }, title = require("étal").title }' }
    assert.equal("first", support.world(scene .. "/scene.lua"):scene().title)
  end)

  it("takes a save, and a later one in its place", function()
    local world, other = support.world(support.square()), support.world(support.square())
    world:spawn { at = "west", count = 5, goal = "east" }
    for _ = 1, 2 do
      world:step(10)
      assert.is_true(throng.write_file(path_of "partie sauvée", world:save()))
      assert(other:restore(assert(throng.read_file(path_of "partie sauvée"))))
      assert.equal(world:hash(), other:hash())
    end
    assert.equal("cartes\npartie sauvée\nparts\nscène.lua\n", names())
  end)

  it("takes a recording twice under one name, and keeps the first until the second is whole", function()
    local world, path = support.world(support.square()), path_of "défilé.rec"
    world:spawn { at = "west", count = 5, goal = "east" }
    local function seconds() return assert(throng.recording(path)).seconds end
    local recorder = world:record { file = path }
    world:step(30)
    recorder:finish()
    local first = seconds()
    recorder = world:record { file = path }
    world:step(90)
    assert.equal(first, seconds())
    recorder:finish()
    assert.near(first + 2, seconds(), 1e-6)
    assert.equal("cartes\ndéfilé.rec\nparts\nscène.lua\n", names())
  end)

  it("may be deeper than Windows' old limit of 260 letters", function()
    local deep = ("long name "):rep(12) .. "end"
    shell.run("mkdir -p %s", ("%s/%s/%s"):format(folder, deep, deep))
    local path = path_of(("%s/%s/scene.lua"):format(deep, deep))
    assert.is_true(throng.write_file(path, "return { size = { 7, 5 } }"))
    assert.equal(7, (select(3, support.world(path):bounds())))
  end)
end)

describe("throng.write_file and throng.read_file", function()
  after_each(support.clean)

  it("keep every byte, in files of any length", function()
    local path = support.folder {} .. "/bytes"
    for _, bytes in ipairs { "\0\r\n\n\26\255", "", ("\r\n\26x"):rep(50000) } do
      assert.is_true(throng.write_file(path, bytes))
      assert.equal(bytes, throng.read_file(path))
    end
  end)

  it("say why they cannot", function()
    local folder = support.folder {}
    assert.same({ nil, folder .. "/none: No such file or directory" }, { throng.read_file(folder .. "/none") })
    assert.same({ nil, folder .. ": Is a directory" }, { throng.read_file(folder) })
    assert.same({ nil, ("cannot write %s: Is a directory"):format(folder) }, { throng.write_file(folder, "") })
    support.contains(select(2, throng.write_file(folder .. "/none/file", "")), "No such file or directory")
    support.contains(select(2, throng.write_file(ffi.os == "Windows" and "NUL" or "/dev/null", "")), "not an ordinary")
    support.refuses(function() throng.write_file(folder .. "/a\0b", "") end, "throng.write_file: path", "a path")
    support.refuses(function() throng.write_file(folder .. "/a") end, "throng.write_file: bytes", "a string")
    support.refuses(function() throng.read_file() end, "throng.read_file: path")
  end)

  it("leave the old file whole for a program that has it open", function()
    local folder = support.folder { save = "old" }
    local reader = assert(io.open(folder .. "/save", "rb"))
    local done, message = throng.write_file(folder .. "/save", "new")
    assert.equal("old", reader:read "*a")
    reader:close()
    if ffi.os == "Windows" then support.contains(message, "another program has it open") end
    assert.equal(done and "new" or "old", throng.read_file(folder .. "/save"))
    assert.equal("save\n", shell.run("ls -A %s", folder))
  end)
end)
