-- Installs a copy of the working tree in every way that the manual gives, deletes the copy, and uses what is installed.
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local ROCKS = { "made", "packed", "cloned" }

local home, prefix, staged

--- Without optimising, which would take most of the time and changes nothing that is checked here.
local function build(command, ...)
  local environment = "unset LUA_PATH LUA_CPATH THRONG_HOME THRONG_BUILD THRONG_PLAYER; "
    .. 'export PATH="/usr/lib/ccache:$PATH" MAKEFLAGS="-j${JOBS:-$(nproc)} WHOLE_PROGRAM= WIDE_FLAGS=-Wno-psabi" '
    .. 'CFLAGS="-O0 -fPIC" CCACHE_DIR="${CCACHE_DIR:-$THRONG_TOOLS/ccache}"; cd %s && '
  return shell.run(environment .. command, home .. "/source", ...)
end

--- In an empty folder, with nothing from this process's environment.
local function as_user(command, ...)
  local words = { ... }
  for i, word in ipairs(words) do
    words[i] = shell.quoted(word)
  end
  local line = command:format(unpack(words))
  return shell.try("cd %s && env -i PATH=/usr/bin:/bin HOME=. sh -c %s", shell.folder(), line)
end

local function succeeds(command, ...)
  local output, code = as_user(command, ...)
  assert.equal(0, code, output)
  return output
end

local function install_everywhere()
  home = shell.folder()
  prefix = home .. "/a prefix"
  local copy = "mkdir %s && git ls-files -z --cached --others --exclude-standard | "
    .. "tar -c --null --ignore-failed-read -T - | tar -x -C %s"
  shell.run(copy, home .. "/source", home .. "/source")
  build "git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm copy"

  build("make install PREFIX=%s", prefix)
  build("make install PREFIX=/opt/crowds DESTDIR=%s", home .. "/stage")
  build("cp -a %s %s", home .. "/stage/opt/crowds", home .. "/moved")
  staged = build("cd %s && find . ! -type d", home .. "/stage")
  build("touch %s", home .. "/stage/opt/crowds/share/lua/5.1/throng/theirs.lua")
  build("make uninstall PREFIX=/opt/crowds DESTDIR=%s", home .. "/stage")

  local luarocks = 'luarocks --lua-version 5.1 --tree %s CFLAGS="$CFLAGS" ' -- it reads none from the environment
  build(luarocks .. "make", home .. "/made")
  build "make rock"
  build(luarocks .. "install build/rock/throng-scm-1.rockspec", home .. "/cloned")
  build("cp build/rock/throng-scm-1.src.rock %s", home)
  shell.run("mv %s %s && mkdir %s", home .. "/source", home .. "/gone", home .. "/source")
  shell.run("rm -rf %s", home .. "/gone")
  build(luarocks .. "install ../throng-scm-1.src.rock", home .. "/packed")
end

local function runs_the_market(tree)
  local output =
    succeeds("%s run harbor --headless --seconds 2 --screenshot m.png && test -s m.png", tree .. "/bin/throng")
  assert.matches("Harbour market: %d%d%d people", output)
  local square = "v 0 0 0\nv 0 0 6\nv 8 0 6\nv 8 0 0\nf 1 2 3 4"
  assert.matches("ground", succeeds("echo %s >a.obj && %s bake a.obj", square, tree .. "/bin/throng"))
  local program = 'local world = require("throng").world(require("throng.samples").path "harbor") '
    .. "world:step(60) print(world:count() > 300)"
  local path = ("%s/share/lua/5.1/?.lua;%s/share/lua/5.1/?/init.lua"):format(tree, tree)
  assert.equal("true\n", succeeds("LUA_PATH=%s luajit -e %s", path, program))
end

describe("installed", function()
  setup(install_everywhere)
  teardown(shell.clean)

  for _, name in ipairs(ROCKS) do
    it("as a rock that is " .. name .. ", it runs the market", function() runs_the_market(home .. "/" .. name) end)
  end

  it("by make, it runs the market", function() runs_the_market(prefix) end)

  it("by make and then moved, it runs the market", function() runs_the_market(home .. "/moved") end)

  it("under DESTDIR, it keeps to its prefix and names only that", function()
    assert.equal("", (staged:gsub("%./opt/crowds/[^\n]*\n", "")))
    local flags = succeeds("PKG_CONFIG_PATH=%s pkg-config --cflags --libs throng", home .. "/moved/lib/pkgconfig")
    support.contains(flags, "-I/opt/crowds/include", "-L/opt/crowds/lib -lthrong")
    support.contains(succeeds("readelf -d %s", prefix .. "/lib/libthrong.so"), "soname: [libthrong.so.1]")
  end)

  it("and uninstalled, it leaves only what was not its own", function()
    local left = shell.run("cd %s && find . ! -type d", home .. "/stage")
    assert.equal("./opt/crowds/share/lua/5.1/throng/theirs.lua\n", left)
  end)

  local function with_host(compiler, source, packages, arguments)
    local command = "export PKG_CONFIG_PATH=%s LD_LIBRARY_PATH=%s source=%s && "
      .. ('eval "%s -Wall -Wextra -pedantic -Werror \\"\\$source\\" '):format(compiler)
      .. ('$(pkg-config --cflags --libs %s) -o host && ./host %s"'):format(packages, arguments or "")
    return succeeds(command, prefix .. "/lib/pkgconfig", prefix .. "/lib", source)
  end

  it("it serves a host of throng.h alone, on that host's allocator", function()
    local output = with_host("cc -std=c11", prefix .. "/share/throng/content/hosts/crossing.c", "throng")
    support.contains(output, "150 arrived", " 0 bytes still held")
    assert.is_true(tonumber(output:match "(%d+) kB") > 10)
  end)

  it("it serves a host with floors", function()
    local output = with_host("cc -std=c11", prefix .. "/share/throng/content/hosts/floors.c", "throng")
    assert.equal("21 on the gallery\n", output)
  end)

  it("it serves a host with its own thread pool", function()
    local output = with_host("cc -std=c11 -pthread", prefix .. "/share/throng/content/hosts/jobs.c", "throng")
    local alone, pooled = output:match "^alone: (%x+)\non 3 workers: (%x+), in [1-9]%d* tasks\n$"
    assert.equal(assert(alone, output), pooled)
  end)

  it("it serves a host with its own lua_State", function()
    local arguments = "$(pkg-config --variable=luadir throng) $(pkg-config --variable=contentdir throng)/harbor.lua"
    local output =
      with_host("cc -std=c11", prefix .. "/share/throng/content/hosts/scripted.c", "throng luajit", arguments)
    assert.matches("%d%d%d in the scene, %d%d+ on the move\n$", output)
  end)

  it("and moved, it serves a host that CMake builds", function()
    local moved = home .. "/moved"
    local commands = "cmake -S %s -B build -DCMAKE_PREFIX_PATH=%s && cmake --build build && build/crossing"
    support.contains(succeeds(commands, moved .. "/share/throng/content/hosts", moved), "150 arrived")
  end)

  it("it serves a C++ host", function()
    local source = home .. "/host.cpp"
    support.write(source, "#include <throng.h>\nint main() { return throng_abi_version() != THRONG_ABI_VERSION; }\n")
    with_host("c++ -std=c++11", source, "throng")
  end)

  for _, place in ipairs { "in a tree", "in the checkout" } do
    it("`throng new` " .. place .. " gives an editor what it needs to flag mistakes", function()
      local project = shell.folder() .. "/game"
      local player = place == "in a tree" and home .. "/made/bin/throng" or os.getenv "THRONG_PLAYER"
      succeeds("%s new %s", player, project)
      local function findings()
        local server = os.getenv "THRONG_TOOLS" .. "/bin/lua-language-server"
        return as_user("%s --check %s --checklevel=Warning --logpath=$PWD/log --metapath=$PWD/meta", server, project)
      end
      local output, code = findings()
      assert.equal(0, code, output)
      support.write(
        project .. "/main.lua",
        [[
        local throng = require "throng"
        local world = throng.world("scene.lua", { threads = "many" })
        world:spawn({ at = { 1, 1 } }):teleprot(2, 2)
        print(world:scene().spawnres, require("throng.tree").wiat, throng.love.crowd(world).drwa)
        ]]
      )
      output, code = findings()
      assert.equal(1, code, output)
      support.contains(output, "Cannot assign `string` to `integer", "`teleprot`", "`spawnres`", "`wiat`", "`drwa`")
    end)
  end
end)
