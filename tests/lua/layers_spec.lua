-- The shape of runtime/, as docs/architecture.md has it.
local shell = require "tests.lua.support.shell"

local function list_of(words)
  local list = {}
  for word in words:gmatch "%S+" do
    list[#list + 1] = word
  end
  return list
end

local function set_of(words)
  local set = {}
  for place, word in ipairs(list_of(words)) do
    set[word] = place
  end
  return set
end

local function read(path)
  local file = assert(io.open(path))
  local text = file:read "*a"
  file:close()
  return text
end

--- The library's folders, from the lowest. The manual's table is the one list of them.
local function folders_in_manual()
  local words = {}
  for folder in read("docs/architecture.md"):gmatch "\n| `(%l+/%l+)` |" do
    words[#words + 1] = folder
  end
  return set_of(table.concat(words, " "))
end

local RANKS = folders_in_manual()

-- The baker is a library of its own, in C++, and includes nothing of the rest.
local FILES = {}
local paths = shell.run "find runtime -type f -not -path 'runtime/baker/*' -not -name README.md | sort"
for path in paths:gmatch "runtime/([^\n]+)" do
  local code = read("runtime/" .. path):gsub("/%*.-%*/", "")
  local file = { path = path, folder = path:match "^(.*)/", module = path:match "^(.*)%.", code = code, includes = {} }
  for header in code:gmatch '#%s*include%s*"([^"]+)"' do
    if header ~= "throng.h" then table.insert(file.includes, header) end
  end
  FILES[#FILES + 1] = file
end

local function is_in_library(file) return file.folder ~= "player" and file.folder ~= "include" end

--- Lists `path: match` for each match of the pattern that `is_wrong(file, match)` finds fault with.
local function offences(pattern, is_wrong)
  local found, matches = {}, 0
  for _, file in ipairs(FILES) do
    for match in file.code:gmatch(pattern) do
      matches = matches + 1
      if is_wrong(file, match) then found[#found + 1] = ("%s: %s"):format(file.path, match) end
    end
  end
  assert(matches > 0, "nothing matches " .. pattern)
  return found
end

--- One cycle of a graph of lists, as text, or nil.
local function find_cycle(graph)
  local finished, trail = {}, {}
  local function visit(node)
    if finished[node] then return nil end
    if trail[node] then return table.concat(trail, " -> ", trail[node]) .. " -> " .. node end
    table.insert(trail, node)
    trail[node] = #trail
    for _, other in ipairs(graph[node] or {}) do
      local cycle = other ~= node and visit(other)
      if cycle then return cycle end
    end
    trail[table.remove(trail)], finished[node] = nil, true
  end
  for node in pairs(graph) do
    local cycle = visit(node)
    if cycle then return cycle end
  end
end

describe("the runtime", function()
  it("has the folders that the manual lists, none of over 40 files and most of under 20", function()
    local counts, folders, small = {}, 0, 0
    for _, file in ipairs(FILES) do
      assert(RANKS[file.folder] or not is_in_library(file), file.path .. " is in no folder of the manual")
      counts[file.folder] = (counts[file.folder] or 0) + 1
    end
    for folder in pairs(RANKS) do
      assert(counts[folder], "there is no folder " .. folder)
    end
    for folder, count in pairs(counts) do
      assert(count <= 40, ("%s has %d files"):format(folder, count))
      folders, small = folders + 1, small + (count < 20 and 1 or 0)
    end
    assert.is_true(2 * small > folders)
  end)

  it("has folders that include only those below them", function()
    local found = offences('#%s*include%s*"([^"]+)"', function(file, header)
      local folder = header:match "^(.*)/"
      if header == "throng.h" or folder == file.folder then return false end
      return not (RANKS[folder] and RANKS[file.folder] and RANKS[folder] < RANKS[file.folder])
    end)
    assert.same({}, found)
  end)

  it("has no module on an include cycle", function()
    assert.is_string(find_cycle { a = { "b" }, b = { "c" }, c = { "b" } })
    local graph = {}
    for _, file in ipairs(FILES) do
      graph[file.module] = graph[file.module] or {}
      for _, header in ipairs(file.includes) do
        table.insert(graph[file.module], header:match "^(.*)%.")
      end
    end
    assert.is_nil(find_cycle(graph))
  end)

  -- Or a call could go upward with no include to show it.
  it("defines each function in the folder that declares it, and those of throng.h in world/api", function()
    local declared = {}
    for _, file in ipairs(FILES) do
      for name in file.code:gmatch "\n%a[^\n(]-([%w_]+)%b();" do
        declared[name] = file.folder == "include" and "world/api" or file.folder
      end
    end
    local found = offences("\n(%a[^\n(]-[%w_]+)%b()%s*{", function(file, head)
      local folder = declared[head:match "[%w_]+$"]
      return not head:find "^static" and not head:find "^WIDE_INLINE" and folder and folder ~= file.folder
    end)
    assert.same({}, found)
  end)

  it("keeps system headers to base/platform, and each library to its place", function()
    local C11 =
      set_of "float.h limits.h math.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h"
    local PLACES = {
      ["intrin%.h$"] = "^base/simd/",
      ["^arm_neon"] = "^base/simd/",
      ["^xxhash"] = "^base/archive/checksum",
      ["^SDL"] = "^player/",
      ["^lua"] = "^player/",
      ["^lauxlib"] = "^player/",
    }
    local found = offences("#%s*include%s*<([^>]+)>", function(file, header)
      for pattern, place in pairs(PLACES) do
        if header:find(pattern) then return not file.path:find(place) end
      end
      return not (C11[header] or file.folder == "base/platform" or file.path:find "^player/system_%l+%.c$")
    end)
    assert.same({}, found)
  end)

  -- A host that gives an allocator must see every allocation.
  it("calls nothing of the C library that allocates, but in base/core/memory.c", function()
    local ALLOCATING = set_of "malloc calloc realloc aligned_alloc strdup qsort"
    local found = offences(
      "([%w_]+)%(",
      function(file, name) return ALLOCATING[name] and is_in_library(file) and file.path ~= "base/core/memory.c" end
    )
    assert.same({}, found)
  end)

  it("gives no type the name of one in a header of the library", function()
    local homes = {}
    for _, file in ipairs(FILES) do
      for name in file.code:gmatch "\n} (%u%w+);" do
        -- Each back end has its own definition of the vector types.
        if file.path:find "%.h$" and is_in_library(file) and file.folder ~= "base/simd" then homes[name] = file end
      end
    end
    local found = offences(
      "\n} (%u%w+);",
      function(file, name) return is_in_library(file) and homes[name] and homes[name] ~= file end
    )
    assert.same({}, found)
  end)

  it("changes an order's phase in one function, and otherwise only by loading it", function()
    local found = offences(
      "order[.>-]+phase%s*=[^=]",
      function(file) return file.path ~= "crowd/store/order.c" and not file.path:find "save" end
    )
    assert.same({}, found)
  end)
end)
