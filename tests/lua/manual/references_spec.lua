-- The manual names all of the public interface, and nothing that does not exist.
local lua_interface = require "tests.promise.lua_interface" -- first, to see throng being loaded

local c_interface = require "tests.promise.c_interface"
local command_line = require "tests.promise.command_line"
local lfs = require "lfs"
local manual = require "tests.lua.support.manual"
local shell = require "tests.lua.support.shell"

local pages, with_notes = manual.pages, manual.with_notes

--- The set of the words that those pages write as code, and of pairs such as "world:spawn".
local function code_words(paths)
  local words = {}
  for _, path in ipairs(paths) do
    for code in pages[path].prose:gmatch "`([^`]+)`" do
      for _, pattern in ipairs { "[%w_]+", "[%w_]+[:.][%w_]+", "[%w-]+" } do
        for word in code:gmatch(pattern) do
          words[word] = true
        end
      end
    end
  end
  return words
end

local function with_links(...)
  local paths = { ... }
  for _, path in ipairs { ... } do
    for _, link in ipairs(manual.links(pages[path])) do
      if pages[link.path] then paths[#paths + 1] = link.path end
    end
  end
  return paths
end

--- Each of the facts that the pattern fits has its capture among the words.
local function all_named(facts, pattern, words)
  local missing, count = {}, 0
  for _, fact in ipairs(facts) do
    local word = fact:match(pattern)
    count = count + (word and 1 or 0)
    if word and not words[word] then missing[#missing + 1] = fact end
  end
  assert.is_true(count > 0, "no fact fits " .. pattern)
  assert.equal("", table.concat(missing, "\n"))
end

--- Whatever the pattern captures on any page exists.
local function all_exist(pattern, exists)
  local stale, count = {}, 0
  for _, page in ipairs(with_notes) do
    for word in page.text:gmatch(pattern) do
      count = count + 1
      if not exists(word) then stale[#stale + 1] = page.path .. ": " .. word end
    end
  end
  assert.is_true(count > 0, "nothing fits " .. pattern)
  assert.equal("", table.concat(stale, "\n"))
end

describe("the manual", function()
  local facts = lua_interface.facts()

  it("has links that all lead somewhere", function()
    local broken = {}
    for _, page in ipairs(with_notes) do
      for _, link in ipairs(manual.links(page)) do
        local found = lfs.attributes(link.path)
          and (not link.anchor or manual.anchors(with_notes[link.path])[link.anchor])
        if not found then broken[#broken + 1] = page.path .. ": " .. link.text end
      end
    end
    assert.equal("", table.concat(broken, "\n"))
  end)

  it("links every note beside the code from another page", function()
    local linked = {}
    for _, page in ipairs(with_notes) do
      for _, link in ipairs(manual.links(page)) do
        linked[link.path] = linked[link.path] or link.path ~= page.path
      end
    end
    for number = #pages + 1, #with_notes do
      assert.is_true(linked[with_notes[number].path] or false, with_notes[number].path)
    end
  end)

  it("has every page in the README's table", function()
    local linked = {}
    for _, link in ipairs(manual.links { path = "README.md", prose = pages["README.md"].prose:match "## Manual.*" }) do
      linked[link.path] = true
    end
    for _, page in ipairs(pages) do
      assert.is_true(page.path == "README.md" or linked[page.path] or false, page.path)
    end
  end)

  it("has every C function in the C reference", function()
    local names = {}
    for name in pairs(c_interface.exported()) do
      names[#names + 1] = name
    end
    all_named(names, ".+", code_words { "docs/c-api.md" })
  end)

  it("has every Lua call and event in the Lua reference, or on a page that it links", function()
    local words = code_words(with_links "docs/lua-api.md")
    words["agent:move"], words["agent:slide"] = words["body:move"], words["body:slide"]
    for _, owner in ipairs { "world", "agent", "squad", "recorder", "recording", "crowd" } do
      all_named(facts, "^method (" .. owner .. ":.*)", words)
    end
    all_named(facts, "^method .*:(.*)", words)
    all_named(facts, "^member .*%.([%w_]+):", words)
    all_named(facts, "^field .*%.([%w_]+):", words)
    all_named(facts, "^event ([%w_]+)", code_words { "docs/lua-api.md" })
  end)

  it("has every key of a scene and of its things in the scene reference", function()
    local words = code_words { "docs/scenes.md" }
    all_named(facts, "^key scene: (.*)", words)
    all_named(facts, "^key scene%.%a+%.%*: (.*)", words)
    all_named(facts, "^key scene%.kinds%.%*%.routine: (.*)", words)
  end)

  it("has every other key and word on a page that the references link", function()
    local words = code_words(with_links("docs/scenes.md", "docs/lua-api.md"))
    all_named(facts, "^key .*: (.*)", words)
    all_named(facts, "^word .*: ([%w_]+)$", words)
  end)

  it("has every verb and flag", function()
    local words =
      code_words { "docs/player.md", "docs/check.md", "docs/recordings.md", "docs/embedding.md", "docs/maps.md" }
    local line_facts = command_line.facts()
    all_named(line_facts, "^throng (%a+)", words)
    all_named(line_facts, "^throng .*(%-%-%a+)", words)
    all_named(line_facts, "^JSON of check.*%.([%w_]+):", words)
  end)

  it("names only C functions, types and constants that exist", function()
    local declared, variables = {}, shell.run "grep -rIohw 'THRONG_[A-Z_]*' Makefile runtime/player scripts tests"
    for word in (c_interface.header() .. variables):gmatch "[%w_]+" do
      declared[word] = true
    end
    for _, pattern in ipairs { "throng_[%w_]+", "Throng%u%w+", "THRONG_[%w_]+" } do
      all_exist(pattern, function(word) return declared[word] end)
    end
  end)

  it("names only methods that exist", function()
    local known = table.concat(facts, "\n") .. "\n"
    for _, owner in ipairs { "world", "agent", "squad", "recorder", "recording", "playback" } do
      all_exist(
        "%f[%w_]" .. owner .. ":[%a_]+",
        function(call) return known:find("method " .. call .. "\n", 1, true) end
      )
    end
  end)

  it("names only make targets and files that exist", function()
    local targets = "\n" .. shell.run "cat Makefile scripts/*.mk tests/*/*.mk"
    local function is_target(name) return targets:find("\n" .. name .. ":", 1, true) end
    all_exist("`make (%a[%w-]*)", is_target)
    for _, page in ipairs(pages) do
      for _, example in ipairs(manual.examples(page.path, "sh")) do
        for names in example.code:gsub("#[^\n]*", ""):gmatch "%f[%w]make ([%l -]+)" do
          for name in names:gmatch "%S+" do
            assert.is_truthy(is_target(name), example.place .. ": " .. name)
          end
        end
      end
    end
    for _, folder in ipairs { "bindings", "content", "runtime", "scripts", "tests" } do
      all_exist("`(" .. folder .. "/[%w_./-]*)`", lfs.attributes)
    end
    all_exist("make bench ONLY=([%w_]+)", function(name) return shell.run("ls tests/bench"):find(name, 1, true) end)
  end)
end)
