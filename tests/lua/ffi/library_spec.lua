-- The shared library and its header, as a C or C++ host meets them.
local shell = require "tests.lua.support.shell"

-- `make coverage` names the usual build, since gcov brings code of its own that prints and exits.
local LIBRARY = os.getenv "THRONG_PLAIN_LIBRARY" or assert(package.searchpath("libthrong", package.cpath))
local HEADER = "runtime/include/throng.h"

local quoted = shell.quoted
local function output_of(command) return shell.run("sh -c %s", command) end

local function set_of(text, pattern)
  local set = {}
  for name in text:gmatch(pattern) do
    set[name] = true
  end
  return set
end

local function symbols(which) return set_of(output_of("nm -D " .. which .. " " .. quoted(LIBRARY)), " %a ([^@\n]+)") end

describe("the library", function()
  it("exports what the header declares, and nothing else", function()
    local declared = set_of(output_of("cat " .. HEADER), "\nTHRONG_API [^(]-(throng_[%w_]+)%(")
    assert.is_true(declared.throng_world_create)
    assert.same(declared, symbols "--defined-only")
  end)

  it("never prints, exits or aborts, and uses none of the C library's inexact maths", function()
    local imported = symbols "--undefined-only"
    assert.is_true(imported.pthread_create)
    local banned = "printf fprintf puts fputs fwrite perror exit _exit abort __assert_fail rand "
      .. "sin cos sincos tan asin acos atan atan2 exp exp2 log log2 log10 pow hypot cbrt"
    for name in banned:gmatch "%S+" do
      assert.is_nil(imported[name] or imported[name .. "f"], name)
    end
  end)
end)

describe("the header", function()
  for _, compiler in ipairs { "cc -x c -std=c99", "c++ -x c++ -std=c++11" } do
    it(
      "compiles alone with " .. compiler,
      function() assert.equal("", output_of(compiler .. " -Wall -Wextra -pedantic -fsyntax-only " .. HEADER)) end
    )
  end
end)
