-- Lua values as bytes: plain values, tables with cycles and shared references, and a world's objects. Keys are sorted,
-- so equal values give equal bytes. It does not recurse, so nesting has no limit.
local buffer = require "string.buffer"
local ffi = require "ffi"
local saved_values = require "throng.save.saved_values"

local value_writer = {}

local CONSTANT, COUNT, NUMBER, STRING, KNOWN, TABLE, OBJECT = unpack(saved_values.PLAIN_TAGS)
local NIL, FALSE, TRUE, NOT_A_NUMBER, WORLD, OWNER = unpack(saved_values.CONSTANTS)
local MOST_COUNT = 2 ^ 27 - 1

local object_sort = saved_values.object_sort

--- Strings, tables and objects are numbered as they are first met. The contents of the last two follow at `drain`.
---@class throng.Encoder
---@field world throng.World
---@field hashing boolean it leaves out what may differ between equal runs
---@field word_count integer
---@field double_count integer
---@field texts string[]
---@field numbers table<any, integer>
---@field nodes any[] by number
---@field queue any[] those with contents
---@field parents integer[] with `keys`, how each of those was first reached
---@field keys any[]
---@field drained integer
---@field key any that is being written
---@field owner? throng.Agent of the script that is being written
---@field refusal? { what: string, parent: integer, key: any } the first value that could not be written
---@field put_code? fun(writer: throng.Encoder, value: any): boolean writes one that is no plain data, or says false
---@field put_code_contents? fun(writer: throng.Encoder, node: any): boolean
local Writer = {}
Writer.__index = Writer

local word_array, double_array = ffi.typeof("int32_t[?]"), ffi.typeof("double[?]")

--- All writers share these, since no script runs while one is at work.
local words, word_capacity, doubles, double_capacity = word_array(1024), 1024, double_array(1024), 1024

--- A copy with twice the room.
---@param array any
---@param array_type any
---@param capacity integer
---@return any array
---@return integer capacity
local function doubled(array, array_type, capacity)
  local larger = array_type(2 * capacity)
  ffi.copy(larger, array, ffi.sizeof(array) --[[@as integer]])
  return larger, 2 * capacity
end

---@param world throng.World
---@param hashing boolean
---@return throng.Encoder
function value_writer.new(world, hashing)
  local writer = { world = world, hashing = hashing, word_count = 0, double_count = 0, drained = 0, key = false }
  writer.texts, writer.numbers, writer.nodes, writer.queue, writer.parents, writer.keys = {}, {}, {}, {}, {}, {}
  return setmetatable(writer, Writer)
end

---@param tag integer
---@param count integer
function Writer:word(tag, count)
  local at = self.word_count
  if at == word_capacity then
    words, word_capacity = doubled(words, word_array, at)
  end
  words[at], self.word_count = 16 * count + tag, at + 1
end

---@param number number
function Writer:number(number)
  if number >= 0 and number <= MOST_COUNT and number % 1 == 0 and 1 / number > 0 then
    return self:word(COUNT, number)
  end
  if number ~= number then return self:word(CONSTANT, NOT_A_NUMBER) end
  local at = self.double_count
  if at == double_capacity then
    doubles, double_capacity = doubled(doubles, double_array, at)
  end
  doubles[at], self.double_count = number, at + 1
  return self:word(NUMBER, 0)
end

---@param key any by which `numbers` has it from now on
---@param contents? any what `drain` is to write
function Writer:remember(key, contents)
  self.nodes[#self.nodes + 1] = key
  self.numbers[key] = #self.nodes
  if contents == nil then return end
  local at = #self.queue + 1
  self.queue[at], self.parents[at], self.keys[at] = contents, self.drained, self.key
end

---@param what string as in "a thread"
function Writer:refuse(what)
  self.refusal = self.refusal or { what = what, parent = self.drained, key = self.key }
  self:word(CONSTANT, NIL)
end

---@param writer throng.Encoder
---@param value any
local function put_new(writer, value)
  local sort = type(value) == "table" and object_sort(value)
  if type(value) == "string" and #value <= MOST_COUNT then
    writer:word(STRING, #value)
    writer.texts[#writer.texts + 1] = value
    writer:remember(value)
  elseif sort and value._world ~= writer.world then
    writer:refuse(tostring(value) .. " of another world")
  elseif sort then
    writer:word(OBJECT, sort)
    writer:number(value.id)
    writer:remember(value, value)
  elseif writer.put_code and writer:put_code(value) then
    return
  elseif type(value) == "table" and getmetatable(value) == nil then
    writer:word(TABLE, 0)
    writer:remember(value, value)
  else
    writer:refuse(type(value) == "table" and "a table with a metatable" or "a " .. type(value))
  end
end

---@param value any
function Writer:put(value)
  if type(value) == "number" then return self:number(value) end
  if type(value) == "boolean" or type(value) == "nil" then
    return self:word(CONSTANT, value and TRUE or value == false and FALSE or NIL)
  end
  if rawequal(value, self.owner) then return self:word(CONSTANT, OWNER) end
  local number = self.numbers[value]
  if number then return self:word(KNOWN, number) end
  if self.put_code and rawequal(value, self.world) then return self:word(CONSTANT, WORLD) end
  return put_new(self, value)
end

local RANKS = { boolean = 1, number = 2, string = 3 }
local OBJECT_RANK, KNOWN_RANK, LAST_RANK = 3, 100, 101

--- Tables that are first met as keys have no order but that of `pairs`.
---@param writer throng.Encoder
---@param key any
---@return integer rank
---@return any order among those of its rank
local function place_of(writer, key)
  local rank = RANKS[type(key)]
  if rank then return rank, key == true and 1 or key or 0 end
  local sort = type(key) == "table" and object_sort(key)
  if sort then return OBJECT_RANK + sort, key.id end
  return writer.numbers[key] and KNOWN_RANK or LAST_RANK, writer.numbers[key] or 0
end

---@param writer throng.Encoder
---@param items table
---@return any[]
local function sorted_keys(writer, items)
  local keys, count, in_order, first_type, mixed = {}, 0, true, nil, false
  for key in next, items do
    count, first_type = count + 1, first_type or type(key)
    keys[count], in_order, mixed = key, in_order and key == count, mixed or type(key) ~= first_type
  end
  if in_order or count == 1 then return keys end
  local is_plain = not mixed and (first_type == "string" or first_type == "number")
  table.sort(keys, not is_plain and function(a, b)
    local a_rank, a_order = place_of(writer, a)
    local b_rank, b_order = place_of(writer, b)
    if a_rank ~= b_rank then return a_rank < b_rank end
    return a_order < b_order
  end or nil)
  return keys
end
require("jit").off(sorted_keys, true)

--- Its keys and values, up to a nil.
---@param items table
function Writer:put_items(items)
  local keys = sorted_keys(self, items)
  local count = #keys
  while self.hashing and count > 0 and place_of(self, keys[count]) == LAST_RANK do
    count = count - 1
  end
  for i = 1, count do
    local key = keys[i]
    self.key = key
    self:put(key)
    self:put(rawget(items, key))
  end
  self:word(CONSTANT, NIL)
  if count < #keys then self:number(#keys - count) end
end

--- Whether an object has `data` to speak of. Reading it makes an empty table, which must not change the hash.
---@param object table
---@return boolean
function Writer:has_data(object)
  local data = rawget(object, "data")
  return data ~= nil and not (self.hashing and type(data) == "table" and next(data) == nil)
end

--- Writes the contents of all that has been met.
function Writer:drain()
  while self.drained < #self.queue do
    self.drained = self.drained + 1
    local node = self.queue[self.drained]
    if type(node) == "table" and getmetatable(node) == nil then
      self:put_items(node)
    elseif not (self.put_code_contents and self:put_code_contents(node)) then
      self.key = "data"
      if self:has_data(node) then
        self:put(node.data)
      else
        self:put(nil)
      end
    end
  end
  self.key = false
end

--- Says how the first value that was refused is reached.
---@param labels table<table, string> where paths begin
---@return string
function Writer:refused_path(labels)
  local steps, at, key = {}, self.refusal.parent, self.refusal.key
  while true do
    local plain = type(key) == "string" and key:find("^[%a_][%w_]*$")
    local shown = type(key) == "string" and ("%q"):format(key) or tostring(key)
    table.insert(steps, 1, plain and "." .. key or "[" .. shown .. "]")
    local node = self.queue[at]
    local label = labels[node] or (getmetatable(node) and tostring(node))
    if label or self.parents[at] == 0 then return (label or "") .. table.concat(steps) end
    at, key = self.parents[at], self.keys[at]
  end
end

--- Writes something, and takes it back if any of it was refused. Nothing may be left to drain before.
---@param put fun(writer: throng.Encoder, ...: any)
---@return boolean written
function Writer:try(put, ...)
  local word_count, double_count, texts, nodes, queued =
    self.word_count, self.double_count, #self.texts, #self.nodes, #self.queue
  put(self, ...)
  self:drain()
  if not self.refusal then return true end
  for i = #self.nodes, nodes + 1, -1 do
    self.numbers[self.nodes[i]], self.nodes[i] = nil, nil
  end
  for i = #self.queue, queued + 1, -1 do
    self.queue[i] = nil
  end
  for i = #self.texts, texts + 1, -1 do
    self.texts[i] = nil
  end
  self.word_count, self.double_count, self.drained, self.refusal = word_count, double_count, queued, nil
  return false
end

local counts, out = word_array(2), buffer.new()

--- What has been written. It lasts until the next call.
---@param signature string which comes first
---@return any bytes
---@return integer size
function Writer:finish(signature)
  counts[0], counts[1] = self.word_count, self.double_count
  out:reset():put(signature):putcdata(counts, saved_values.HEADER_BYTES)
  out:putcdata(words, 4 * self.word_count):putcdata(doubles, 8 * self.double_count):put(table.concat(self.texts))
  return out:ref()
end

return value_writer
