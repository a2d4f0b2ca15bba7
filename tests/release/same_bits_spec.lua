-- The released libraries give the same bits on every system. `make test-arm` has the golden digests on arm64.
local shell = require "tests.lua.support.shell"
local systems = require "tests.release.systems"

local SYSTEMS = { "linux", "arm64", "windows" }

local function run(system, ...) return systems.luajit(system, ".", systems.RELEASE, ...) end

describe("the release", function()
  setup(systems.start_wine)
  teardown(shell.clean)

  for _, system in ipairs { "linux", "windows" } do
    it(
      "has the golden digests on " .. system,
      function() assert.matches("is the same", run(system, "tests/golden/run.lua")) end
    )
  end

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
