local compiler = require "throng.compiler"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

-- Prints each place at which the compiler records a step of `next`, in code that is not the tests' own.
local WATCH = [[
  local util, names = require "jit.util", require("jit.vmdef").bcnames
  local last, met = nil, {}
  local function record(_, func, pc)
    local info = util.funcinfo(func, pc)
    last = info.source and info.source .. ":" .. info.currentline or last
    local op = info.source and util.funcbc(func, pc) % 256
    if (func == next or op and names:sub(6 * op + 1, 6 * op + 5) == "ITERN") and not last:find "tests[/\\]" then
      if not met[last] then print(last) end
      met[last] = true
    end
  end
  jit.attach(record, "record")
  jit.opt.start("hotloop=2", "hotexit=1")
]]

local function traversals_compiled_by(script)
  return shell.run("luajit %s", support.folder { ["game.lua"] = WATCH .. script } .. "/game.lua")
end

describe("LuaJIT's compiler", function()
  after_each(support.clean)

  it("still takes a game's own `pairs`, which is how the next tests would see one", function()
    local game = 'require "throng" for _ = 1, 99 do for _ in pairs { 1, 2, 3, 4, a = 1 } do end end'
    support.contains(traversals_compiled_by(game), "game.lua:")
  end)

  it("never takes one of throng's, in random calls or in reading maps", function()
    local game = [[
      local throng, round = require "throng", require "tests.stress.round"
      assert(not round.play(round.write(4, 120)))
      for _, ending in ipairs { "tmx", "tmj", "lua" } do throng.map("tests/maps/shop." .. ending) end
    ]]
    assert.equal("", traversals_compiled_by(game))
  end)

  it("never takes one in the libraries of the command line", function()
    local game = [[
      require "throng.cli"
      for _ = 1, 99 do require("dkjson").encode { a = 1, b = 2, c = 3 } require "argparse"():option "--a" end
    ]]
    assert.equal("", traversals_compiled_by(game))
  end)

  it("runs a loop of throng's that it would miscompile before April 2022", function()
    -- With so many values in registers, the 64 bits that `next` returns are swapped as 32, and the process crashes.
    local game = [=[
      require "throng"
      package.preload["throng.example"] = load [[
        local list = { "a", "b", "c", "d", "e", "f", "g", "h", "i" }
        local record, keys = { x = 1, a = 1 }, { a = "v", b = "w" }
        local function visit(t, o)
          local a, b, c, d, e, f, g, h, i = t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9]
          for key, value in pairs(keys) do
            if o[key] == f then return end
            o.x, a = d, value
            break
          end
        end
        for _ = 1, 200 do visit(list, record) end]]
      require "throng.example"
    ]=]
    assert.equal("", shell.run("luajit %s", support.folder { ["game.lua"] = game } .. "/game.lua"))
  end)

  it("is kept off a module that a game requires before `throng`", function()
    local game = [[
      local off, count = jit.off, 0
      function jit.off(code, ...)
        if type(code) == "proto" and require("jit.util").funcinfo(code).source:find "tree" then count = count + 1 end
        if type(code) ~= "boolean" then off(code, ...) end
      end
      require "throng.tree"
      assert(count > 0)
    ]]
    assert.equal("", traversals_compiled_by(game))
  end)

  it("is kept off just the functions that name `pairs` or `next`", function()
    local off, lines = jit.off, {}
    finally(function() rawset(jit, "off", off) end)
    rawset(jit, "off", function(code) table.insert(lines, require("jit.util").funcinfo(code).linedefined) end)
    compiler.exclude_traversals(assert(load [[local next = rawget(_G, "next")
      local function a(t) for _ in pairs(t) do end end
      local function b(t) return t.next, t.pairs, ipairs(t) end
      local function c(t) return next(t) end]]))
    table.sort(lines)
    assert.same({ 2, 4 }, lines)
  end)
end)
