-- Fills the tables of the reference pages from the binding's annotations and from throng.h. From the project's root:
--   luajit bindings/generate_reference.lua [--check]
-- With --check it writes nothing, and fails if a page is stale. A page asks for a table by one of these markers, and
-- `<!-- end -->` follows it:
--   <!-- calls world/clock scene/links -->  the calls of those modules, with the first paragraph of each one's comment
--   <!-- index agents/squads -->            their signatures alone, where another page describes them
--   <!-- keys Filter -->                    the fields of that class that have a comment
--   <!-- values Event -->                   the values of that alias
--   <!-- conventions -->                    the comment that opens throng.h
--   <!-- functions -->                      the functions of throng.h, by section
-- Names that have the same comment share a row.
local lfs = require "lfs"

local PAGES = { "docs/lua-api.md", "docs/scenes.md", "docs/c-api.md" }
local BINDING, HEADER = "bindings/throng", "runtime/include/throng.h"
local OWNERS = { World = "world:", Agent = "agent:", Squad = "squad:" }
local MADE_BY_CALLS = { World = true, Agent = true, Squad = true, Shape = true } -- nobody writes their keys
local MOST_KEYS_IN_BRIEF = 20 -- more need a page of their own

---@class reference.Entry
---@field name string
---@field type string
---@field text string

---@class reference.Block a run of `---` lines
---@field text string its first paragraph
---@field code string the line after it
---@field class? string
---@field parent? string
---@field alias? string
---@field field reference.Entry[]
---@field param reference.Entry[]
---@field returns string[] the word after each type
---@field values reference.Entry[]
---@field order integer among all blocks
---@field listed? boolean

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return (text:gsub("\r\n", "\n"))
end

--- A type ends at the first space that is outside brackets and does not follow a colon or a comma.
---@param text string
---@return string type
---@return string rest
local function split_type(text)
  local masked = text
  for _, brackets in ipairs { "%b()", "%b{}", "%b<>" } do
    masked = masked:gsub(brackets, function(inside) return ("_"):rep(#inside) end)
  end
  local last = masked:find "[^:,] " or #text
  return text:sub(1, last), text:sub(last + 2)
end

---@param comment string
---@param code string
---@return reference.Block
local function read_block(comment, code)
  comment = comment:gsub("\n%-%-%- ", " ") -- a line without a tag goes on from the one before
  local block = { text = comment:match "^%-%-%- ([^\n]*)" or "", code = code }
  block.field, block.param, block.returns, block.values = {}, {}, {}, {}
  block.class, block.parent = comment:match "@class throng%.([%w.]+)", comment:match "@class %S+: throng%.(%w+)"
  block.alias = comment:match "@alias throng%.(%w+)"
  for tag, name, rest in comment:gmatch "@(%a+) ([%a.][%w_.]*)%?? ([^\n]+)" do
    if tag == "field" or tag == "param" then
      local type, text = split_type(rest)
      table.insert(block[tag], { name = name, type = type, text = text })
    end
  end
  for rest in comment:gmatch "@return ([^\n]+)" do
    table.insert(block.returns, select(2, split_type(rest)):match "^%S*")
  end
  for name, text in comment:gmatch '%-%-%-| "([%w_]+)" # ([^\n]+)' do
    table.insert(block.values, { name = name, text = text })
  end
  return block
end

---@type reference.Block[], table<string, reference.Block[]>
local blocks, modules = {}, {}

---@param folder string
local function read_folder(folder)
  local paths = {}
  for name in lfs.dir(folder) do
    if name:sub(1, 1) ~= "." then paths[#paths + 1] = folder .. "/" .. name end
  end
  table.sort(paths)
  for _, path in ipairs(paths) do
    if path:find "%.lua$" then
      local module, comment = {}, {}
      modules[path:sub(#BINDING + 2, -5)] = module
      for line in read(path):gmatch "(.-)\n" do
        if line:find "^%-%-%-" then
          comment[#comment + 1] = line
        elseif #comment > 0 or line:find "^function " then
          local block = read_block(table.concat(comment, "\n"), line)
          block.order, comment = #blocks + 1, {}
          blocks[block.order], module[#module + 1] = block, block
        end
      end
    elseif lfs.attributes(path, "mode") == "directory" then
      read_folder(path)
    end
  end
end
read_folder(BINDING)

--- As in `exported["shapes.rect"] = "throng.rect"`.
local exported = {}
for name, module, field in read(BINDING .. "/init.lua"):gmatch '\n  ([%w_]+) = [^\n]-([%w_]+)"?%)?%.([%w_]+),' do
  exported[module .. "." .. field] = "throng." .. name
end

local header, pages, has_table = read(HEADER), {}, {}
for _, path in ipairs(PAGES) do
  pages[path] = read(path)
  for class in pages[path]:gmatch "<!%-%- keys (%w+) %-%->" do
    has_table[class] = true
  end
end

--- Many modules may add to a class. The one that adds most comes first.
---@param class string
---@return reference.Entry[] fields
---@return boolean inherits
local function fields_of(class)
  local parts, fields, inherits = {}, {}, false
  for _, block in ipairs(blocks) do
    if block.class == class then parts[#parts + 1] = block end
  end
  table.sort(parts, function(a, b) return #a.field > #b.field or #a.field == #b.field and a.order < b.order end)
  for _, part in ipairs(parts) do
    inherits = inherits or part.parent ~= nil
    for _, field in ipairs(part.field) do
      fields[#fields + 1] = field
    end
  end
  return fields, inherits
end

--- The keys of a class that has no table of its own, as in "{ within, partial }".
---@param class? string
---@return string?
local function keys_in_brief(class)
  if not class or has_table[class] or MADE_BY_CALLS[class] then return nil end
  local names, fields, inherits = {}, fields_of(class)
  for i, field in ipairs(fields) do
    names[i] = field.name
  end
  if #names == 0 or #names > MOST_KEYS_IN_BRIEF then return nil end
  return "{ " .. table.concat(names, ", ") .. (inherits and ", ... }" or " }")
end

---@param block reference.Block
---@return string? name if it is of a public call
local function call_name(block)
  local owner, method = block.code:match "^function (%w+):([%a][%w_]*)"
  return OWNERS[owner] and OWNERS[owner] .. method or exported[block.code:match "^function ([%w_.]+)%("]
end

---@param block reference.Block
---@return string
local function signature(block)
  local params = {}
  for i, param in ipairs(block.param) do
    local inline = param.type:find "^{ %a.*}$" and param.type:gsub("%??: [^ ,]+", "")
    params[i] = inline or keys_in_brief(param.type:match "^throng%.(%w+)$") or param.name
  end
  local returns = #block.returns > 1 and block.returns[1] ~= "" and " → " .. table.concat(block.returns, ", ") or ""
  return ("%s(%s)%s"):format(call_name(block), table.concat(params, ", "), returns)
end

---@param heading string
---@param entries { name: string, text: string }[]
---@return string
local function markdown_table(heading, entries)
  assert(#entries > 0, "a marker finds no " .. heading)
  local texts, names = {}, {}
  for _, entry in ipairs(entries) do
    if not names[entry.text] then
      texts[#texts + 1], names[entry.text] = entry.text, {}
    end
    table.insert(names[entry.text], "`" .. entry.name .. "`")
  end
  local lines = { ("| %s | meaning |\n|---|---|"):format(heading) }
  for i, text in ipairs(texts) do
    local cell = text:gsub("|", "\\|"):gsub('"[%w_]+"%f[^"`]', "`%0`")
    lines[i + 1] = ("| %s | %s |"):format(table.concat(names[text], ", "), cell)
  end
  return table.concat(lines, "\n")
end

--- Marks them as listed.
---@param module_names string
---@return { name: string, text: string }[]
local function calls_of(module_names)
  local entries = {}
  for name in module_names:gmatch "%S+" do
    for _, block in ipairs(modules[name] or error("there is no module " .. name)) do
      if call_name(block) and block.text ~= "" then
        entries[#entries + 1], block.listed = { name = signature(block), text = block.text }, true
      end
    end
  end
  return entries
end

---@type table<string, fun(words: string): string>
local markers = {}

function markers.calls(module_names) return markdown_table("call", calls_of(module_names)) end

function markers.index(module_names)
  local names = {}
  for i, entry in ipairs(calls_of(module_names)) do
    names[i] = "`" .. entry.name .. "`"
  end
  return table.concat(names, ", ")
end

function markers.keys(class)
  local entries = {}
  for _, field in ipairs((fields_of(class))) do
    local keys
    for inner in field.type:gmatch "throng%.(%w+)" do
      keys = keys or keys_in_brief(inner)
    end
    local text = keys and ("%s: `%s`"):format(field.text, keys) or field.text
    if field.text ~= "" then entries[#entries + 1] = { name = field.name, text = text } end
  end
  return markdown_table("key", entries)
end

function markers.values(alias)
  for _, block in ipairs(blocks) do
    if block.alias == alias then return markdown_table(alias:lower(), block.values) end
  end
  error("there is no alias " .. alias)
end

function markers.conventions()
  local comment = header:match "^/%*.-\n %*\n %* (.-) %*/"
  local text = comment:gsub("\n %*\n %* ", "\n- "):gsub("\n %* ", " ")
  return "- " .. text:gsub("%f[%w_][Tt][Hh][Rr][Oo][Nn][Gg][%w_.]*%w", "`%0`")
end

function markers.functions()
  local sections = {}
  for line in header:gmatch "[^\n]+" do
    local title = line:match "^/%* %-%-%-%- (.-) %-%-%-%- %*/$"
    local name = line:match "^THRONG_API .-(throng_[%w_]+)%("
    if title then sections[#sections + 1] = { title = title:match "^[^:]+" } end
    if name then table.insert(sections[#sections], "`" .. name .. "`") end
  end
  local lines = { "| section | functions |\n|---|---|" }
  for i, section in ipairs(sections) do
    lines[i + 1] = ("| %s | %s |"):format(section.title, table.concat(section, " "))
  end
  return table.concat(lines, "\n")
end

local problems = {}
for _, path in ipairs(PAGES) do
  local page = pages[path]:gsub("(<!%-%- (%a+) ?([^\n]-) %-%->\n).-<!%-%- end %-%->", function(marker, sort, words)
    local fill = markers[sort] or error(path .. " has the unknown marker " .. marker)
    return marker .. "\n" .. fill(words) .. "\n\n<!-- end -->"
  end)
  if page ~= pages[path] and arg[1] == "--check" then
    problems[#problems + 1] = path .. " is stale: run `make reference`\n"
  elseif page ~= pages[path] then
    local file = assert(io.open(path, "wb"))
    assert(file:write(page))
    assert(file:close())
  end
end
for _, block in ipairs(blocks) do
  if call_name(block) and not block.listed then
    problems[#problems + 1] = call_name(block) .. " needs a comment, and its module a place in a marker\n"
  end
end
io.stderr:write(table.concat(problems))
os.exit(#problems == 0)
