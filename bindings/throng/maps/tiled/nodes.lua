-- Opens any of Tiled's files as a tree of nodes. A node checks each field that is asked of it, and knows its place.
local errors = require "throng.checks.errors"
local files = require "throng.maps.files"
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local nodes = {}

local LARGEST = 2 ^ 32
local NEWEST_FORMAT = 1 -- its major version

--- A number, or text that spells one.
---@param value any
---@return number?
function nodes.to_number(value)
  return not (type(value) == "string" and #value > limits.WORD_BYTES) and tonumber(value) or nil
end

---@class throng.maps.Node
---@field raw table
---@field path string
---@field label? string such as "layer 'Walls'"; those below it inherit it
---@field private lines table<table, integer>
---@field private line? integer
local Node = {}
Node.__index = Node

--- As in "town.tmx:12: object 5".
---@return string
function Node:place()
  return self.path .. (self.line and ":" .. self.line or "") .. (self.label and ": " .. self.label or "")
end

---@param format string
---@return any never
function Node:refuse(format, ...) return refusal.raise(self:place(), format, ...) end

---@param key string
---@param wanted string
---@param value any
---@return any never
function Node:expected(key, wanted, value)
  if value == nil then self:refuse("'%s' is missing", key) end
  return self:refuse("'%s' must be %s, not %s", key, wanted, errors.describe(value))
end

---@param key string
---@param default? number without one, the key must be there
---@return number
function Node:number(key, default)
  local value = self.raw[key]
  if value == nil and default then return default end
  local number = nodes.to_number(value)
  return number and math.abs(number) <= LARGEST and number or self:expected(key, "a number within 2^32 of 0", value)
end

---@param key string
---@param low number
---@param high number
---@param default? integer
---@return integer
function Node:integer(key, low, high, default)
  local number = self:number(key, default)
  if number % 1 == 0 and number >= low and number <= high then return number end
  return self:expected(key, ("a whole number from %.0f to %.0f"):format(low, high), number)
end

--- Nil if it is missing or empty.
---@param key string
---@return string?
function Node:text(key)
  local value = self.raw[key]
  if value ~= nil and type(value) ~= "string" then self:expected(key, "text", value) end
  if value and #value > limits.WORD_BYTES then
    self:expected(key, ("%d bytes at most"):format(limits.WORD_BYTES), value)
  end
  return value ~= "" and value or nil
end

---@param raw any
---@param key string under which it stands
---@return throng.maps.Node
function Node:wrap(raw, key)
  if type(raw) ~= "table" then self:expected(key, "made of tables", raw) end
  local line = self.lines[raw] or self.line
  return setmetatable({ raw = raw, path = self.path, lines = self.lines, line = line, label = self.label }, Node)
end

--- An empty node if it is missing.
---@param key string
---@return throng.maps.Node
function Node:child(key) return self:wrap(self.raw[key] or {}, key) end

---@param key string
---@return throng.maps.Node[]
function Node:list(key)
  local list, raw = {}, self:child(key).raw
  if raw[1] == nil and next(raw) ~= nil then self:expected(key, "a list", raw) end
  for i, item in ipairs(raw) do
    list[i] = self:wrap(item, key)
  end
  return list
end

---@param path string
---@param text string
---@param budget throng.maps.Budget
---@return any tree
---@return table<table, integer>? lines
local function parse(path, text, budget)
  local ending = files.ending(path)
  if ending == "lua" then return require("throng.maps.lua_data").parse(text, path, budget) end
  if ending:find("j") then return require("throng.maps.json").parse(text, path, budget) end -- "project" has one too
  return require("throng.maps.tiled.tmx").parse(text, path, budget)
end

---@param path string
---@param text string
---@param sort string such as "map"
---@param budget throng.maps.Budget
---@return throng.maps.Node
function nodes.open(path, text, sort, budget)
  local tree, lines = parse(path, text, budget)
  if type(tree) ~= "table" then refusal.raise(path, "it holds %s, not a Tiled %s", errors.describe(tree), sort) end
  local root = setmetatable({ raw = tree, path = path, lines = lines or {} }, Node)
  if (tree.type or sort) ~= sort then root:refuse("it is a %s, not a Tiled %s", errors.describe(tree.type), sort) end
  if (tonumber(tostring(tree.version):match("^%d+")) or 0) > NEWEST_FORMAT then
    root:refuse("its format, %s, is newer than the %d.x that can be read", errors.describe(tree.version), NEWEST_FORMAT)
  end
  return root
end

--- No other file is opened, so a map cannot make its host read a device or a pipe.
local ENDINGS = { tsx = true, tsj = true, tx = true, tj = true, json = true, xml = true, lua = true }

--- Opens a file that this node refers to.
---@param name string
---@param sort "tileset"|"template"|"objecttypes"
---@param budget throng.maps.Budget
---@return throng.maps.Node? root
---@return string? reason if there is no such file
function Node:follow(name, sort, budget)
  if not ENDINGS[files.ending(name)] or name:find("%c") then
    self:refuse(
      "%s is no %s: its name must end in .tsx, .tsj, .tx, .tj, .json, .xml or .lua",
      errors.describe(name),
      sort
    )
  end
  local path = files.beside(self.path, name)
  local text, reason = files.read(path, budget)
  return text and nodes.open(path, text, sort, budget), reason
end

return nodes
