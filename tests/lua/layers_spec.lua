-- Who may depend on whom, as docs/architecture.md has it.
local shell = require "tests.lua.support.shell"

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

--- Calls `judge(path, ...)` for each match in the files of a folder, and lists those that it finds fault with.
local function offences(folder, pattern, judge)
  local found, matches = {}, 0
  for path in shell.run("find %s -type f", folder):gmatch "[^\n]+" do
    local file = assert(io.open(path))
    for match in file:read("*a"):gmatch(pattern) do
      matches = matches + 1
      if judge(path, match) then found[#found + 1] = ("%s: %s"):format(path, match) end
    end
    file:close()
  end
  assert(matches > 0, "nothing in " .. folder .. " matches " .. pattern)
  return found
end

describe("the runtime", function()
  -- Each may also include its own headers, and throng.h.
  local BELOW = {
    base = set_of "",
    level = set_of "base nav",
    nav = set_of "base level",
    crowd = set_of "base level nav motion behavior",
    motion = set_of "base level nav crowd behavior",
    behavior = set_of "base level nav crowd motion world",
    world = set_of "base level nav crowd motion behavior",
    player = set_of "",
    include = set_of "",
  }

  local function layer_of(path) return path:match "^runtime/([^/]+)/" end

  it("has includes that point one way", function()
    local found = offences("runtime", '#%s*include%s*["<]([^">]+)', function(path, header)
      local layer, target = layer_of(path), header:match "^([^/]+)/"
      assert(BELOW[layer], path .. " is in no layer")
      return target == ".." or (BELOW[target] and target ~= layer and not BELOW[layer][target])
    end)
    assert.same({}, found)
  end)

  it("keeps Lua and SDL to the player, and Recast and Detour to one file", function()
    local found = offences("runtime", '#%s*include%s*["<]([^">]+)', function(path, header)
      if header:find "^Recast" or header:find "^Detour" then return path ~= "runtime/nav/graph/detour.cpp" end
      return (header:find "^SDL" or header:find "^lua" or header:find "^lauxlib") and layer_of(path) ~= "player"
    end)
    assert.same({}, found)
  end)
end)
