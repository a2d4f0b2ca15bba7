-- The tables of the reference pages are what bindings/generate_reference.lua makes of the annotations and the header.
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local GENERATE = "cd %s && luajit bindings/generate_reference.lua %s"

--- A copy of what the generator reads, with some text added to one file.
local function project_with(path, text)
  local folder = shell.folder()
  shell.run("tar c bindings docs/lua-api.md docs/scenes.md docs/c-api.md runtime/include | tar x -C %s", folder)
  shell.run("printf %%s %s >>%s", text, folder .. "/" .. path)
  return folder
end

--- The page is found stale, and is returned as it has been made again.
local function remade(folder, page)
  local output, status = shell.try(GENERATE, folder, "--check")
  assert.same({ page .. " is stale: run `make reference`\n", 1 }, { output, status })
  shell.run(GENERATE, folder, "")
  shell.run(GENERATE, folder, "--check")
  return shell.run("cat %s", folder .. "/" .. page)
end

describe("the reference pages", function()
  after_each(shell.clean)

  it("are up to date", function() assert.same({ "", 0 }, { shell.try(GENERATE, ".", "--check") }) end)

  it("take a call's arguments, results and first paragraph", function()
    local folder = project_with(
      "bindings/throng/agents/orders.lua",
      [[
--- Hops "left"
--- or a|b.
---
--- A detail.
---@param on_landing fun(x: number, y: number): boolean
---@param options? throng.GoOptions
---@return table<string, number> heights by name
---@return number? seconds
function Agent:hop(on_landing, options, third) end
]]
    )
    local row = '\n| `agent:hop(on_landing, { within, partial }) → heights, seconds` | Hops `"left"` or a\\|b. |\n'
    support.contains(remade(folder, "docs/lua-api.md"), row)
  end)

  it("take the keys that any module adds to a class", function()
    local fields = [[
---@class throng.Area
---@field wet? fun(x: number): boolean
---@field mud? { depth: number } of the ground
---@field snow? number of the ground
---@field _ice number of the ground

]]
    local page = remade(project_with("bindings/throng/mount.lua", fields), "docs/scenes.md")
    support.contains(page, "\n| `mud`, `snow` | of the ground |\n")
    assert.is_nil(page:find "`wet`")
  end)

  it("take the header's sections and functions", function()
    local section = "/* ---- Weather: it rains ---- */\nTHRONG_API const char *throng_rain(int32_t drops,\n);\n"
    local page = remade(project_with("runtime/include/throng.h", section), "docs/c-api.md")
    support.contains(page, "\n| Weather | `throng_rain` |\n")
  end)

  it("refuse a call that has no comment, or no place", function()
    for path, comment in pairs { ["agents/orders.lua"] = "", ["mount.lua"] = "--- Hops.\n" } do
      local folder = project_with("bindings/throng/" .. path, comment .. "function Agent:hop() end\n")
      local output, status = shell.try(GENERATE, folder, "")
      support.contains(output, "agent:hop needs a comment")
      assert.equal(1, status)
    end
  end)
end)
