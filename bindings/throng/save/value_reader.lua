-- Reads what value_writer.lua wrote, and believes none of it. It does not recurse, so nesting has no limit.
local ffi = require "ffi"
local saved_values = require "throng.save.saved_values"

local value_reader = {}

local CONSTANT, COUNT, NUMBER, STRING, KNOWN, TABLE, OBJECT = unpack(saved_values.PLAIN_TAGS)
local NIL, _, TRUE, NOT_A_NUMBER, WORLD, OWNER = unpack(saved_values.CONSTANTS)
local HEADER_BYTES = saved_values.HEADER_BYTES

local expect = saved_values.expect

--- It changes no object, and makes tables before their contents are read.
---@class throng.Decoded
---@field queue any[] the tables and objects, in the order in which they were met
---@field data table<table, any> for each object that is mentioned; it has not been given it yet

---@class throng.Decoder: throng.Decoded
---@field world throng.World
---@field word_at integer
---@field word_count integer
---@field double_at integer
---@field double_count integer
---@field text any
---@field text_left integer bytes
---@field nodes table<integer, any> by number
---@field node_count integer
---@field drained integer
---@field owner? throng.Agent
---@field get_code? fun(reader: throng.Decoder, tag: integer, count: integer): any
---@field get_code_contents? fun(reader: throng.Decoder, node: any): boolean
---@field on_known? fun(reader: throng.Decoder, number: integer)
local Reader = {}
Reader.__index = Reader

local halves_type = ffi.typeof("const int32_t *")
local word_array, double_array = ffi.typeof("int32_t[?]"), ffi.typeof("double[?]")

--- All readers share these aligned copies, since no script runs while one is at work.
local counts, words, doubles = word_array(2), word_array(1024), double_array(1024)

---@param world throng.World
---@param bytes any a pointer
---@param size integer
---@return throng.Decoder
function value_reader.new(world, bytes, size)
  expect(size >= HEADER_BYTES, "its length")
  ffi.copy(counts, bytes, HEADER_BYTES)
  local word_count, double_count = counts[0], counts[1]
  local text_at = HEADER_BYTES + 4 * word_count + 8 * double_count
  expect(word_count >= 0 and double_count >= 0 and text_at <= size, "its length")
  if 4 * word_count > ffi.sizeof(words) then words = word_array(2 * word_count) end
  if 8 * double_count > ffi.sizeof(doubles) then doubles = double_array(2 * double_count) end
  ffi.copy(words, bytes + HEADER_BYTES, 4 * word_count)
  ffi.copy(doubles, bytes + HEADER_BYTES + 4 * word_count, 8 * double_count)
  -- LuaJIT takes some NaNs for pointers, so none is loaded.
  local halves = ffi.cast(halves_type, doubles)
  for i = 0, double_count - 1 do
    local high = halves[2 * i + 1] % 2 ^ 31
    expect(high < 0x7ff00000 or (high == 0x7ff00000 and halves[2 * i] == 0), "a number")
  end
  local reader = { world = world, word_at = 0, word_count = word_count, double_at = 0, double_count = double_count }
  reader.text, reader.text_left, reader.drained, reader.node_count = bytes + text_at, size - text_at, 0, 0
  reader.nodes, reader.queue, reader.data = {}, {}, {}
  return setmetatable(reader, Reader)
end

---@return integer tag
---@return integer count
function Reader:word()
  local at = self.word_at
  expect(at < self.word_count and words[at] >= 0, "a value past the end")
  self.word_at = at + 1
  local tag = words[at] % 16
  return tag, (words[at] - tag) / 16
end

---@generic T
---@param node T
---@param contents? any what `drain` is to fill
---@return T
function Reader:remember(node, contents)
  self.node_count = self.node_count + 1
  self.nodes[self.node_count], self.queue[#self.queue + 1] = node, contents
  return node
end

--- A whole number from 0.
---@param what string
---@return integer
function Reader:count(what)
  local tag, count = self:word()
  if tag == COUNT then return count end
  count = tag == NUMBER and self:value(tag, count)
  expect(count and count >= 0 and count < 2 ^ 53 and count % 1 == 0, what)
  return count
end

--- The value that begins with this word.
---@param tag integer
---@param count integer
---@return any
function Reader:value(tag, count)
  if tag == COUNT then return count end
  if tag == KNOWN then
    expect(self.nodes[count], "a reference")
    if self.on_known then self:on_known(count) end
    return self.nodes[count]
  elseif tag == CONSTANT then
    if count == NIL then return nil end
    if count <= TRUE then return count == TRUE end
    if count == NOT_A_NUMBER then return 0 / 0 end
    expect(self.get_code and (count == WORLD or (count == OWNER and self.owner)), "a constant")
    return count == WORLD and self.world or self.owner
  elseif tag == NUMBER then
    expect(self.double_at < self.double_count, "a number past the end")
    self.double_at = self.double_at + 1
    return doubles[self.double_at - 1]
  elseif tag == STRING then
    expect(count <= self.text_left, "a string past the end")
    self.text, self.text_left = self.text + count, self.text_left - count
    return self:remember(ffi.string(self.text - count, count))
  elseif tag == TABLE then
    local items = {}
    return self:remember(items, items)
  elseif tag == OBJECT then
    local sort, id = saved_values.objects[count], self:count("an id")
    expect(sort and id >= 1 and id < sort.most_id, "an id")
    local object = sort.get(self.world, id)
    return self:remember(object, object)
  end
  expect(self.get_code, "a type of value")
  return self:get_code(tag, count)
end

---@return any
function Reader:get() return self:value(self:word()) end

---@param items table
function Reader:get_items(items)
  local key = self:get()
  while key ~= nil do
    expect(key == key, "a key")
    items[key] = self:get()
    key = self:get()
  end
end

--- Reads the contents of all that has been met.
function Reader:drain()
  while self.drained < #self.queue do
    self.drained = self.drained + 1
    local node = self.queue[self.drained]
    if getmetatable(node) == nil then
      self:get_items(node)
    elseif not (self.get_code_contents and self:get_code_contents(node)) then
      self.data[node] = self:get()
    end
  end
end

return value_reader
