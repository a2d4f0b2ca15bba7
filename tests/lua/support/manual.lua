-- Reads the README, the pages under docs/, and the notes beside the code.
local shell = require "tests.lua.support.shell"

local manual = {}

local function read_page(path)
  local file = assert(io.open(path))
  local page = { path = path, text = file:read "*a", blocks = {} }
  file:close()
  local prose, block, number = {}, nil, 0
  for line in page.text:gmatch "(.-)\n" do
    number = number + 1
    local language = line:match "^%s*```(%w*)"
    if language and not block then
      block = { language = language, code = "", place = ("%s:%d"):format(path, number + 1), page = path }
      page.blocks[#page.blocks + 1] = block
    elseif language then
      block = nil
    elseif block then
      block.code = block.code .. line .. "\n"
    else
      prose[#prose + 1] = line .. "\n"
    end
  end
  assert(not block, path .. " ends inside an example")
  page.prose = table.concat(prose)
  return page
end

--- In order, and by path. Each has its `path`, `text`, `blocks`, and its `prose` without those.
manual.pages = {}
for path in shell.run("ls README.md docs/*.md docs/recipes/*.md"):gmatch "[^\n]+" do
  manual.pages[path] = read_page(path)
  table.insert(manual.pages, manual.pages[path])
end

--- Those pages and then the READMEs beside the code, in order and by path.
manual.with_notes = {}
for _, page in ipairs(manual.pages) do
  table.insert(manual.with_notes, page)
end
for path in shell.run("find bindings runtime scripts tests -name README.md | sort"):gmatch "[^\n]+" do
  table.insert(manual.with_notes, read_page(path))
end
for _, page in ipairs { unpack(manual.with_notes) } do
  manual.with_notes[page.path] = page
end

--- A page's examples in one language. Each has its `code`, `page`, and `place` as in "docs/tiers.md:34".
function manual.examples(path, language)
  local found = {}
  for _, block in ipairs(manual.pages[path].blocks) do
    if block.language == language then found[#found + 1] = block end
  end
  return found
end

--- The code of a page's first Lua example.
function manual.opening(path) return manual.examples(path, "lua")[1].code end

--- Those that stay in the project: each has its `text`, the `path` from the root, and any `anchor`.
function manual.links(page)
  local links = {}
  for text in page.prose:gsub("`[^`]*`", ""):gmatch "%]%(([^)%s]+)%)" do
    if not text:find "^%a+:" then
      local file, anchor = text:match "^([^#]*)#?(.*)"
      local path = file == "" and page.path or (page.path:match "^.*/" or "") .. file
      repeat
        local before = path
        path = path:gsub("[^/.]+/%.%./", "")
      until path == before
      links[#links + 1] = { text = text, path = path, anchor = anchor ~= "" and anchor or nil }
    end
  end
  return links
end

--- The set of a page's anchors, as GitHub makes them from its headings.
function manual.anchors(page)
  local anchors = {}
  for heading in ("\n" .. page.prose):gmatch "\n#+ ([^\n]+)" do
    local lower = heading
      :lower()
      :gsub("\195([\128-\158])", function(byte) return "\195" .. string.char(byte:byte() + 32) end)
    anchors[lower:gsub("[^%w\128-\255_ -]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

return manual
