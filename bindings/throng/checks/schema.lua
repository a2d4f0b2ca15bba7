-- The keys that a table may have, and what each does. Any module may add a key to another's schema.
local check = require "throng.checks.check"
local errors = require "throng.checks.errors"

--- Checks one key's value, and writes what it means into `target`.
---@alias throng.Reader fun(target: any, value: any, path: string, world: throng.World)

---@class throng.Schema
---@field private order string[]
---@field private readers table<string, throng.Reader>
---@field private required string[]
---@field private unrolled? throng.Reader calls the readers, as they were when it was made
---@field private base? throng.Schema
---@field private world_keys? fun(world: throng.World): table<string, any>
local Schema = {}
Schema.__index = Schema

--- Keys are read in the order in which they were added.
---@param key string
---@param reader throng.Reader
---@return throng.Schema self
function Schema:add(key, reader)
  assert(not self.readers[key], "the schema has that key already")
  self.order[#self.order + 1] = key
  self.readers[key] = reader
  self.unrolled = nil
  return self
end

--- A key whose value, once checked, goes into a field of the target.
---@param key string
---@param checker fun(value: any, path: string): any
---@param field? string the key itself by default
---@return throng.Schema self
function Schema:field(key, checker, field)
  field = field or key
  return self:add(key, function(target, value, path) target[field] = checker(value, path) end)
end

--- Says that a key must be given.
---@param key string
---@return throng.Schema self
function Schema:require(key)
  self.required[#self.required + 1] = key
  return self
end

--- Allows more keys, which differ from world to world. The caller reads them, as it does those of a base.
---@param world_keys fun(world: throng.World): table<string, any>
function Schema:allow(world_keys) self.world_keys = world_keys end

local NO_KEYS = {}

---@private
---@param world? throng.World
---@return table<string, any>
function Schema:keys_of_world(world)
  local world_keys = self.world_keys or self.base and self.base.world_keys
  return world and world_keys and world_keys(world) or NO_KEYS
end

--- How many keys it has, without its base's.
---@return integer
function Schema:size() return #self.order end

---@param world? throng.World to include those that it has in that world
---@return string[]
function Schema:keys(world)
  local keys = self.base and self.base:keys() or {}
  for key in pairs(self:keys_of_world(world)) do
    keys[#keys + 1] = key
  end
  for _, key in ipairs(self.order) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

local SOURCE = debug.getinfo(1, "S").source
local OPENING = "local readers, join = ... return function(target, input, path, world) local value"
local STEP = "value = input[%q] if value ~= nil then readers[%q](target, value, join(path, %q), world) end"

--- A loop over the keys would split the compiled code of every call that takes options. In one piece, it makes no
--- garbage, and the paths for its errors are constants.
---@param order string[]
---@param readers table<string, throng.Reader>
---@return throng.Reader
local function unroll(order, readers)
  local lines = { OPENING }
  for i, key in ipairs(order) do
    lines[i + 1] = STEP:format(key, key, key)
  end
  return assert(loadstring(table.concat(lines, " ") .. " end", SOURCE))(readers, errors.join)
end

--- Reads the keys that are its own, and ignores the others.
---@param target any
---@param input table
---@param path string
---@param world? throng.World
function Schema:fill(target, input, path, world)
  if not self.unrolled then self.unrolled = unroll(self.order, self.readers) end
  self.unrolled(target, input, path, world --[[@as throng.World]])
end

--- Names the first by the alphabet, since the order of `pairs` differs from run to run.
---@private
---@param input table
---@param path string
---@param world? throng.World
function Schema:refuse_unknown(input, path, world)
  local first
  for key in pairs(input) do
    local known = self.readers[key] or self.base and self.base.readers[key] or self:keys_of_world(world)[key]
    if not known and (first == nil or errors.join(path, key) < errors.join(path, first)) then first = key end
  end
  errors.raise(errors.join(path, first), "unknown key%s", errors.suggestion(first, self:keys(world)))
end

--- Refuses unknown and missing keys. This is never compiled, and nor is whatever calls it.
---@param input any
---@param path string
---@param world? throng.World
---@return boolean has_base_keys
function Schema:check(input, path, world)
  local readers, base, has_base_keys = self.readers, self.base, false
  for key in pairs(check.table(input, path)) do
    if not readers[key] then
      if not (base and base.readers[key] or self:keys_of_world(world)[key]) then
        self:refuse_unknown(input, path, world)
      end
      has_base_keys = true
    end
  end
  for i = 1, #self.required do
    if input[self.required[i]] == nil then errors.raise(errors.join(path, self.required[i]), "is missing") end
  end
  return has_base_keys
end

--- Checks the keys, then reads its own. Those of its base are left to the caller.
---@param target any
---@param input any
---@param path string
---@param world? throng.World
---@return boolean has_base_keys
function Schema:read(target, input, path, world)
  local has_base_keys = self:check(input, path, world)
  self:fill(target, input, path, world)
  return has_base_keys
end

local schema = {}

---@param base? throng.Schema whose keys are allowed too
---@return throng.Schema
function schema.new(base) return setmetatable({ order = {}, readers = {}, required = {}, base = base }, Schema) end

return schema
