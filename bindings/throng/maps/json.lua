-- Turns JSON into tables, through dkjson.
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local json = {}

local QUOTE, BACKSLASH, COMMA, SLASH, BRACE, LINE_END = ('"\\,/{\n'):byte(1, 6)
local LINE_KEY = "\1line" -- dkjson keeps no positions, so each object is given its line as a member
local CSV_KEY = "\1data" -- stands for "data", where its list of whole numbers has been made text
local QUOTED_BYTES = 1000 -- enough for a quotation once those are taken out
local DEPTH_CHANGE = { [("["):byte()] = 1, [("{"):byte()] = 1, [("]"):byte()] = -1, [("}"):byte()] = -1 }

---@param path string
---@return table
local function library(path)
  for _, name in ipairs { "throng.dkjson", "dkjson" } do
    local found, module = pcall(require, name)
    if found then return module end
  end
  return refusal.raise(path, "reading it needs the Lua module dkjson: install the package lua-dkjson, or the rock")
end

--- dkjson has no limits of its own. It also takes comments, behind which brackets could hide from this count.
---@param text string
---@param path string
---@param budget throng.maps.Budget
---@return string numbered the text, with a LINE_KEY in each object
local function measure(text, path, budget)
  local depth, values, quoted, escaped = 0, 0, false, false
  local pieces, from, line = {}, 1, 1
  for at = 1, #text do
    local byte = text:byte(at)
    if byte == LINE_END then line = line + 1 end
    if quoted then
      quoted, escaped = escaped or byte ~= QUOTE, not escaped and byte == BACKSLASH
    elseif byte == SLASH then
      refusal.unexpected(path, text, at, "JSON")
    elseif byte == QUOTE or byte == COMMA or DEPTH_CHANGE[byte] then
      quoted, depth, values = byte == QUOTE, depth + (DEPTH_CHANGE[byte] or 0), values + 0.5
      if depth > limits.NESTING then refusal.raise(refusal.place(path, text, at), "the JSON %s", limits.TOO_DEEP) end
      if byte == BRACE then
        budget:spend("values", values, path)
        pieces[#pieces + 1], from, values = ('%s"%s":%d,'):format(text:sub(from, at), LINE_KEY, line), at + 1, 0
      end
    elseif byte > 32 and (text:byte(at - 1) or 0) <= 32 then
      values = values + 0.5
    end
  end
  budget:spend("values", values, path)
  return table.concat(pieces) .. text:sub(from)
end

---@param value any
---@param lines table<table, integer>
---@param budget throng.maps.Budget
---@param path string
---@param is_property? boolean it is, or lies within, a list of properties
---@return table<table, integer> lines
local function take_lines(value, lines, budget, path, is_property)
  if type(value) ~= "table" then return lines end
  lines[value], value[LINE_KEY] = tonumber(value[LINE_KEY]), nil
  local csv = value[CSV_KEY]
  if type(csv) == "string" then
    local list = {}
    value.data, value[CSV_KEY] = is_property and list or csv, nil
    for word in (is_property and csv or ""):gmatch("%d+") do
      budget:spend("values", 1, path)
      list[#list + 1] = tonumber(word)
    end
  end
  for key, item in pairs(value) do
    take_lines(item, lines, budget, path, is_property or key == "properties" or key == "members")
  end
  return lines
end

---@param text string numbered
---@param at integer
---@return string
local function quote_at(text, at)
  local rest = text:sub(at, at + QUOTED_BYTES):match("^[^\r\n]*"):gsub('"' .. LINE_KEY .. '":%d+,', "")
  rest = rest:gsub(CSV_KEY, "data")
  return rest == "" and "" or ", at " .. refusal.quote(rest)
end

--- A layer's `data` comes back as its text, which is many times quicker to read.
---@param text string
---@param path string
---@param budget throng.maps.Budget
---@return any value
---@return table<table, integer> lines on which each object opens
function json.parse(text, path, budget)
  local dkjson = library(path)
  text = text:gsub('"data"(%s*:%s*)%[([%d,%s]*)%]', '"' .. CSV_KEY .. '"%1"%2"')
  text = measure(text, path, budget)
  local value, at, reason = dkjson.decode(text, 1, nil, nil, nil)
  if reason then
    local cause = reason:gsub(" at line %d+, column %d+", "")
    refusal.raise(refusal.place(path, text, at), "the JSON is broken: %s%s", cause, quote_at(text, at))
  end
  local rest = text:find("%S", at)
  if rest then
    refusal.raise(refusal.place(path, text, rest), "expected the end of the file%s", quote_at(text, rest))
  end
  return value, take_lines(value, {}, budget, path)
end

return json
