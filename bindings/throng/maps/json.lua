-- Turns JSON into tables, through dkjson.
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local json = {}

local QUOTE, BACKSLASH, COMMA, SLASH = ('"\\,/'):byte(1, 4)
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
local function measure(text, path, budget)
  local depth, values, quoted, escaped = 0, 0, false, false
  for at = 1, #text do
    local byte = text:byte(at)
    if quoted then
      quoted, escaped = escaped or byte ~= QUOTE, not escaped and byte == BACKSLASH
    elseif byte == SLASH then
      refusal.unexpected(path, text, at, "JSON")
    elseif byte == QUOTE or byte == COMMA or DEPTH_CHANGE[byte] then
      quoted, depth, values = byte == QUOTE, depth + (DEPTH_CHANGE[byte] or 0), values + 0.5
      if depth > limits.NESTING then refusal.raise(refusal.place(path, text, at), "the JSON %s", limits.TOO_DEEP) end
    elseif byte > 32 and (text:byte(at - 1) or 0) <= 32 then
      values = values + 0.5
    end
  end
  budget:spend("values", values, path)
end

--- A list of whole numbers under the key "data" comes back as their text, which is many times quicker to read.
---@param text string
---@param path string
---@param budget throng.maps.Budget
---@return any
function json.parse(text, path, budget)
  local dkjson = library(path)
  text = text:gsub('("data"%s*:%s*)%[([%d,%s]*)%]', '%1"%2"')
  measure(text, path, budget)
  local value, at, reason = dkjson.decode(text, 1, nil, nil, nil)
  if reason then refusal.raise(refusal.place(path, text, at), "the JSON is broken: %s", reason) end
  local rest = text:find("%S", at)
  if rest then refusal.unexpected(path, text, rest, "the end of the file") end
  return value
end

return json
