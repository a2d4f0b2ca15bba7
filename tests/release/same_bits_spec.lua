-- The released libraries give the same bits on every system. `make test-arm` has the golden digests on arm64.
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local systems = require "tests.release.systems"

local SYSTEMS = { "linux", "arm64", "windows" }

local function run(system, ...) return systems.luajit(system, ".", systems.RELEASE, ...) end

describe("the release", function()
  setup(systems.start_wine)
  teardown(shell.clean)
  after_each(support.clean)

  for _, system in ipairs { "linux", "windows" } do
    it(
      "has the golden digests on " .. system,
      function() assert.matches("is the same", run(system, "tests/golden/run.lua")) end
    )
  end

  it("makes the same level of a map with turned objects and ellipses on each system", function()
    local program = [[
      local cos_sin = require "throng.maps.cos_sin"
      for degrees = -400, 400, 0.37 do print(("%a %a"):format(cos_sin(degrees))) end
      local world = require("throng").world { map = { file = "tests/maps/turned.tmx", obstacles = { "Objects" } } }
      for _, obstacle in ipairs(world:obstacles()) do
        for _, shape in ipairs(obstacle.shapes) do
          for _, number in ipairs(shape.points or {}) do print(("point %a"):format(number)) end
        end
      end]]
    local script = support.folder { ["turned.lua"] = program } .. "/turned.lua"
    local expected = run("linux", script)
    assert.is_true(select(2, expected:gsub("point", "")) > 100)
    assert.is_true(run("arm64", script) == expected, "arm64 differs")
    assert.is_true(run("windows", script) == expected, "Windows differs")
  end)

  it("has a script's compiled arithmetic round on arm64 as it does elsewhere", function()
    local program = 'require "throng" local t, sum = { 0.1, 10, -1 }, 0 '
      .. "for i = 1, 1000 do sum = sum + math.abs(t[1] * t[2] + t[3]) end print(sum, (jit.status()))"
    assert.equal("0\ttrue\n", run("arm64", "-e", program))
  end)

  it("goes on from a save of each system on each of the others, bit for bit", function()
    local saves, saved = {}, nil
    for _, system in ipairs(SYSTEMS) do
      saves[system] = shell.folder()
      local hashes = run(system, "tests/release/exchange.lua", "save", saves[system])
      saved = saved or hashes
      assert.equal(saved, hashes, system)
    end
    -- The native build, on its own save, says what the others must come to.
    local native = shell.folder()
    assert.equal(saved, shell.run("luajit tests/release/exchange.lua save %s", native))
    local resumed = shell.run("luajit tests/release/exchange.lua resume %s", native)
    assert.matches("town\t260\t%x+\n", resumed)
    for _, writer in ipairs(SYSTEMS) do
      for _, reader in ipairs(SYSTEMS) do
        if reader ~= writer then
          local hashes = run(reader, "tests/release/exchange.lua", "resume", saves[writer])
          assert.equal(resumed, hashes, ("from %s on %s"):format(writer, reader))
        end
      end
    end
  end)
end)
