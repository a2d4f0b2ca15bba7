-- Unpacks each archive of the release far from the checkout, and uses it as the manual says.
local games = require "tests.love.games"
local lfs = require "lfs"
local manual = require "tests.lua.support.manual"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local systems = require "tests.release.systems"

local ODD_NAME = "José's 游戏"

local READ_MAPS = [[
  local throng = require "throng"
  local xml, json = throng.world { map = "maps/endless.tmx" }, throng.world { map = "maps/shop.tmj" }
  print(#xml:obstacles(), json:map().data.music)
  for line in jit.os == "Linux" and io.lines "/proc/self/maps" or function() end do
    assert(not (line:find "/libexpat" or line:find "/libz"), line)
  end]]

--- Returns the folder that it is unpacked in.
local function unpack_archive(ending, name)
  local folder = shell.folder() .. "/" .. (name or ODD_NAME)
  local archive = ("%s/throng-%s-%s"):format(systems.RELEASE, require("throng").version, ending)
  shell.run("mkdir %s", folder)
  shell.run(ending:find "%.zip$" and "unzip -q %s -d %s" or "tar -xf %s -C %s", archive, folder)
  return folder
end

local function windows_path(path) return "Z:" .. path:gsub("/", "\\") end

setup(systems.start_wine)
teardown(shell.clean)

describe("the game's folder", function()
  for _, system in ipairs { "linux", "arm64", "windows" } do
    it("reads Tiled maps of every form with nothing else installed, on " .. system, function()
      local folder = unpack_archive "lua.zip"
      shell.run("cp -r tests/maps %s", folder)
      support.write(folder .. "/main.lua", READ_MAPS)
      assert.equal("12\twaltz\n", systems.luajit(system, folder, ".", "main.lua"))
    end)
  end

  it("loads on Windows from a path with backslashes, in the ANSI code page", function()
    local folder = unpack_archive("lua.zip", "José's game")
    local program = 'print(require("throng").world { size = { 5, 5 } })'
    assert.equal("throng world\n", systems.luajit("windows", "/", windows_path(folder), "-e", program))
  end)

  it("carries a licence for all that is in it", function()
    for name in ("throng xxhash expat zlib zstd dkjson zig mingw-w64"):gmatch "%S+" do
      local text = shell.run("cat %s", ("%s/throng/licenses/%s.txt"):format(systems.RELEASE, name)):lower()
      assert.is_truthy(text:find "copyright" and (text:find "permission" or text:find "permitted"), name)
    end
  end)

  it("runs the example game under LÖVE, zipped and fused", function()
    local folder, outputs = unpack_archive "lua.zip", {}
    for _, form in ipairs { "zipped", "fused" } do
      local home = games.example("piper", folder .. "/throng")
      games.ship(home, form)
      local output, code = games.play(home, form)
      assert.equal(0, code, output)
      assert.matches("score [1-9]%d*, caught %d+, left 0, faults 0", output)
      assert.equal("libthrong.so\n", shell.run("find %s -path '*throng-libraries/*' -printf '%%f\n'", home))
      outputs[form] = output:match "hash %x+"
    end
    assert.equal(outputs.zipped, outputs.fused)
  end)

  it("reads maps under LÖVE, which has its own zlib loaded", function()
    local home = games.new("tests/love/checks.lua", nil, systems.RELEASE .. "/throng")
    shell.run("cp -r tests/maps %s", home .. "/game")
    support.write(home .. "/game/main.lua", READ_MAPS:match "^.-music%)" .. " love.event.quit()")
    games.ship(home, "zipped")
    support.contains(games.play(home, "zipped"), "12\twaltz\n")
  end)

  it("is copied out of a zipped game on Windows once, and again when it changes while the old one runs", function()
    local folder, saves = unpack_archive("lua.zip", "game"), shell.folder() .. "/" .. ODD_NAME
    shell.run("mkdir %s && cp tests/maps/endless.tmx tests/release/zipped_game.lua %s", saves, folder)
    support.write(folder .. "/saves.txt", windows_path(saves))
    local arguments = { windows_path(folder .. "/zipped_game.lua"), windows_path(folder), folder .. "/saves.txt" }
    local function play() return systems.luajit("windows", "/", "nowhere", unpack(arguments)) end
    local function copies() return shell.run("ls %s", saves .. "/throng-libraries") end

    assert.equal("writes libthrong.dll\nwrites libmapreaders.dll\n12 obstacles\n", play())
    assert.equal("12 obstacles\n", play())

    local command = ("cd %s && %s%s zipped_game.lua . saves.txt stay >running.txt"):format(
      shell.quoted(folder),
      systems.LAUNCHERS.windows,
      systems.LUAJITS.windows
    )
    local running = assert(io.popen(command, "w"))
    shell.run("timeout 60 sh -c 'until grep -qs obstacles \"$0\"; do sleep 0.1; done' %s", folder .. "/running.txt")
    shell.run("echo >>%s", folder .. "/throng/libthrong.dll")
    local ok, output = pcall(play)
    running:close()
    assert.same({ true, "writes libthrong.dll\n12 obstacles\n" }, { ok, output })
    assert.equal("12 obstacles\n", play())
    assert.equal("libmapreaders.dll\nlibthrong.dll\n", copies())
  end)
end)

describe("the folder of `make dist`", function()
  it("reads Tiled maps with nothing else installed", function()
    local folder = shell.folder()
    shell.run("cp -r tests/maps %s %s", os.getenv "THRONG_BUILD" .. "/dist/throng", folder)
    support.write(folder .. "/main.lua", READ_MAPS)
    assert.equal("12\twaltz\n", systems.luajit("linux", folder, ".", "main.lua"))
  end)
end)

describe("the C SDK", function()
  local TOOLCHAINS = {
    linux = "",
    windows = "-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix",
  }
  for _, system in ipairs { "linux", "windows" } do
    it("builds a host with CMake that runs on " .. system, function()
      local sdk = ("%s/throng-%s-sdk"):format(unpack_archive("sdk.zip", "an sdk"), require("throng").version)
      local configure = "cmake -S examples -B build -DCMAKE_PREFIX_PATH=%s " .. TOOLCHAINS[system]
      shell.run("cd %s && unset MAKEFLAGS CC CFLAGS && " .. configure .. " && cmake --build build", sdk, sdk)
      local output = systems.run(system, sdk, system == "windows" and "build/crossing.exe" or "build/crossing")
      support.contains(output, "150 arrived", " 0 bytes still held")
    end)
  end
end)

describe("the manual", function()
  for ending, folder in pairs {
    ["sdk.zip"] = ("throng-%s-sdk/manual"):format(require("throng").version),
    ["player-linux-x64.tar.gz"] = "throng",
    ["player-windows-x64.zip"] = "throng",
  } do
    it("has all its pages, and all that they link to, in " .. ending, function()
      local root, missing = ("%s/%s/"):format(unpack_archive(ending), folder), {}
      for _, page in ipairs(manual.with_notes) do
        for _, link in ipairs { page, unpack(manual.links(page)) } do
          if not lfs.attributes(root .. link.path) then table.insert(missing, page.path .. ": " .. link.path) end
        end
      end
      assert.same({}, missing)
    end)
  end
end)

describe("the player", function()
  local ARCHIVES = { linux = "player-linux-x64.tar.gz", windows = "player-windows-x64.zip" }
  for _, system in ipairs { "linux", "windows" } do
    it("runs the market from its Tiled map on " .. system, function()
      local folder = unpack_archive(ARCHIVES[system])
      local player = system == "windows" and "throng/throng.exe" or "throng/throng"
      local output = systems.run(system, folder, player, "run", "harbor_tiled", "--headless", "--seconds", 2)
      assert.matches("%d%d%d people", output)
    end)

    it("bakes a mesh on " .. system, function()
      local player = system == "windows" and "throng/throng.exe" or "throng/throng"
      assert.matches(
        "floor1",
        systems.run(system, unpack_archive(ARCHIVES[system]), player, "bake", "throng/content/maps/keep.obj")
      )
    end)
  end
end)
