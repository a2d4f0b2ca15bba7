-- Reads a Lua file that returns plain data. It is parsed and never run, so it can call nothing and cannot loop.
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local lua_data = {}

local ESCAPES = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
local A_VALUE = "a number, a string, true, false or a table (a map is data, and holds no code)"

---@class throng.maps.LuaParser
---@field text string
---@field path string
---@field budget throng.maps.Budget
---@field at integer the next byte
---@field lines table<table, integer> on which each table opens
---@field line integer
---@field line_end number the byte that ends `line`
local Parser = {}
Parser.__index = Parser

---@param wanted string
function Parser:expected(wanted) return refusal.unexpected(self.path, self.text, self.at, wanted) end

--- Takes a string in long brackets, if one is next.
---@return string?
function Parser:long_string()
  local level, first = self.text:match("^%[(=*)%[\r?\n?()", self.at)
  if not level then return nil end
  if #level > limits.NESTING then self:expected("a shorter bracket") end
  local last, close = self.text:find("]" .. level .. "]", first, true)
  if not last then self:expected("a long string or comment that ends") end
  self.at = close + 1
  return self.text:sub(first, last - 1)
end

--- Moves past blanks and comments.
function Parser:skip()
  self.at = self.text:match("^%s*()", self.at)
  while self.text:find("^%-%-", self.at) do
    self.at = self.at + 2
    self.budget:spend("values", 1, self.path)
    self.at = self.text:match(self:long_string() and "^%s*()" or "^[^\r\n]*%s*()", self.at)
  end
end

--- Takes what the pattern matches, if it is next.
---@param pattern string anchored
---@return string? capture its first, or else ""
function Parser:take(pattern)
  local _, last, capture = self.text:find(pattern, self.at)
  if not last then return nil end
  self.at = last + 1
  self:skip()
  return capture or ""
end

---@param quote string
---@return string
function Parser:quoted_string(quote)
  local parts, at, plain = {}, self.at + 1, "^([^\\\n" .. quote .. "]*)(.?)()"
  while true do
    local part, stop, after = self.text:match(plain, at)
    parts[#parts + 1] = part
    if stop == quote then
      self.at = after
      return table.concat(parts)
    end
    local escape = stop == "\\" and (self.text:match("^%d%d?%d?", after) or self.text:match("^[%a%p\n]", after))
    local code = escape and tonumber(escape)
    if not escape or (code and code > 255) then self:expected("a well-formed string") end
    self.budget:spend("values", 1, self.path)
    parts[#parts + 1], at = code and string.char(code) or ESCAPES[escape] or escape, after + #escape
  end
end

---@param depth integer
---@param is_property? boolean it is, or lies within, a table of properties
---@return table
function Parser:table(depth, is_property)
  if depth > limits.NESTING then
    refusal.raise(refusal.place(self.path, self.text, self.at), "the table %s", limits.TOO_DEEP)
  end
  while self.line_end < self.at do
    self.line, self.line_end = self.line + 1, self.text:find("\n", self.line_end + 1, true) or math.huge
  end
  local result, count = {}, 0
  self.lines[result] = self.line
  self:take("^{")
  while not self:take("^}") do
    local key = self:take("^([%a_][%w_]*)%s*=") ---@type any
    if not key and not self.text:find("^%[[%[=]", self.at) and self:take("^%[") then
      key = self:value(depth + 1)
      if key == nil or not (self:take("^%]") and self:take("^=")) then self:expected("a key and '] ='") end
    elseif not key then
      key, count = count + 1, count + 1
    end
    -- Tiled quotes the members of a class, so a bare `id` is a reference to an object.
    result[key] = is_property and tonumber(self:take("^{%s*id%s*=%s*(%d+)%s*}") or "")
      or not is_property and key == "data" and self:take("^{([%d,%s]*)}")
      or self:value(depth + 1, is_property or key == "properties")
    if not (self:take("^[,;]") or self.text:find("^}", self.at)) then self:expected("',' or '}'") end
  end
  return result
end

---@param depth integer
---@param is_property? boolean
---@return any
function Parser:value(depth, is_property)
  self.budget:spend("values", 1, self.path)
  local first = self.text:sub(self.at, self.at)
  if first == "{" then return self:table(depth, is_property) end
  local text = (first == '"' or first == "'") and self:quoted_string(first) or self:long_string()
  if text then
    self:skip()
    return text
  end
  local word = self.text:match("^%-?[%d.]+[eE][+-]%d+", self.at) or self.text:match("^%-?[%w._]*", self.at)
  local number = word:find("^%-?[%d.]") and tonumber(word)
  if not (number or word == "true" or word == "false" or word == "nil") then self:expected(A_VALUE) end
  self.at = self.at + #word
  self:skip()
  if word == "nil" then return nil end
  return number or word == "true"
end

--- A layer's `data` comes back as its text, which is many times quicker to read, and a reference as its object's id.
---@param text string
---@param path string
---@param budget throng.maps.Budget
---@return any value
---@return table<table, integer> lines
function lua_data.parse(text, path, budget)
  if text:find("^\27") then refusal.raise(path, "the file is bytecode, but a map must be text") end
  local fields = { text = text, path = path, budget = budget, at = 1, lines = {}, line = 0, line_end = 0 }
  local parser = setmetatable(fields, Parser)
  parser:skip()
  if not parser:take("^return%f[^%w_]") then parser:expected("'return' (a map is data, and holds no code)") end
  local value = parser:value(1)
  parser:take("^;")
  if parser.at <= #text then parser:expected("the end of the file") end
  return value, parser.lines
end

return lua_data
