-- Lua values as bytes: plain values, tables with cycles and shared references, and a world's objects. Keys are sorted,
-- so equal values give equal bytes. Neither direction recurses, so nesting has no limit.
-- runtime/world/save/README.md has the format.
local buffer = require "string.buffer"
local ffi = require "ffi"
local incidents = require "throng.agents.incidents"
local objects = require "throng.ffi.objects"
local squads = require "throng.agents.squads"
local tasks = require "throng.scripting.tasks"

local saved_values = {}

--- A word is one of these in its low four bits, and a count above them. CODE_TAGS has the rest.
local CONSTANT, COUNT, NUMBER, STRING, KNOWN, TABLE, OBJECT = 0, 1, 2, 3, 4, 5, 6
local NIL, FALSE, TRUE, NOT_A_NUMBER, WORLD, OWNER = 0, 1, 2, 3, 4, 5 -- constants
local MOST_COUNT = 2 ^ 27 - 1
local HEADER_BYTES = 8

saved_values.CODE_TAGS = { 7, 8, 9, 10, 11, 12, 13, 14 } -- code_writer.lua names them
saved_values.BUILT_INS = { 0, 1, 2 } -- what `world:on`, `string.gmatch` and `coroutine.wrap` return

--- A sort of object that is saved as its `id` and its `data`.
---@class throng.SavedObject
---@field is fun(value: any): boolean
---@field get fun(world: throng.World, id: number): table whether or not it is alive
---@field most_id number

---@class throng.World
---@field _saved_squads table<integer, throng.Squad> weak: so that one that is disbanded comes back as the same object

---@type throng.SavedObject[] snapshots hold their places
local OBJECTS = {
  { is = objects.is_agent, get = objects.get, most_id = 2 ^ 46 },
  {
    is = squads.is_squad,
    get = function(world, id) return world._squads[id] or world._saved_squads[id] or squads.new_object(world, id) end,
    most_id = 2 ^ 31,
  },
  { is = incidents.is_incident, get = incidents.get, most_id = 2 ^ 32 },
}
saved_values.objects = OBJECTS

---@param value table
---@return integer?
local function object_sort(value)
  if not rawget(value, "_world") then return nil end
  for sort, object in ipairs(OBJECTS) do
    if object.is(value) then return sort end
  end
end

-- ---- Writing ----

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

--- All writers and readers share these, since no script runs while one is at work.
local words, word_capacity, doubles, double_capacity = word_array(1024), 1024, double_array(1024), 1024

---@param word_count integer
---@param double_count integer
local function reserve(word_count, double_count)
  if word_count > word_capacity then
    local old = words
    words = word_array(2 * word_count)
    ffi.copy(words, old, 4 * word_capacity)
    word_capacity = 2 * word_count
  end
  if double_count > double_capacity then
    local old = doubles
    doubles = double_array(2 * double_count)
    ffi.copy(doubles, old, 8 * double_capacity)
    double_capacity = 2 * double_count
  end
end

---@param world throng.World
---@param hashing boolean
---@return throng.Encoder
function saved_values.writer(world, hashing)
  local writer = { world = world, hashing = hashing, word_count = 0, double_count = 0, drained = 0, key = false }
  writer.texts, writer.numbers, writer.nodes, writer.queue, writer.parents, writer.keys = {}, {}, {}, {}, {}, {}
  return setmetatable(writer, Writer)
end

---@param tag integer
---@param count integer
function Writer:word(tag, count)
  local at = self.word_count
  if at == word_capacity then reserve(at + 1, 0) end
  words[at], self.word_count = 16 * count + tag, at + 1
end

---@param number number
function Writer:number(number)
  if number >= 0 and number <= MOST_COUNT and number % 1 == 0 and 1 / number > 0 then
    return self:word(COUNT, number)
  end
  if number ~= number then return self:word(CONSTANT, NOT_A_NUMBER) end
  local at = self.double_count
  if at == double_capacity then reserve(0, at + 1) end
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

--- The keys of a table by agent id or by serial, in order.
---@param items table<number, any>
---@return number[]
function saved_values.sorted_numbers(items)
  local keys, count = {}, 0
  for key in next, items do
    count = count + 1
    keys[count] = key
  end
  table.sort(keys)
  return keys
end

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
  out:reset():put(signature):putcdata(counts, HEADER_BYTES)
  out:putcdata(words, 4 * self.word_count):putcdata(doubles, 8 * self.double_count):put(table.concat(self.texts))
  return out:ref()
end

-- ---- Reading ----

--- For checking what was read.
---@param condition any
---@param what string
local function expect(condition, what)
  if not condition then error(("the snapshot is corrupt: scripts' data: %s makes no sense"):format(what), 0) end
end
saved_values.expect = expect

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

---@param world throng.World
---@param bytes any a pointer
---@param size integer
---@return throng.Decoder
function saved_values.reader(world, bytes, size)
  expect(size >= HEADER_BYTES, "its length")
  ffi.copy(counts, bytes, HEADER_BYTES)
  local word_count, double_count = counts[0], counts[1]
  local text_at = HEADER_BYTES + 4 * word_count + 8 * double_count
  expect(word_count >= 0 and double_count >= 0 and text_at <= size, "its length")
  reserve(word_count, double_count)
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
    local sort, id = OBJECTS[count], self:count("an id")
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

--- Fills tables that scripts may be holding with what was read, and has the rest refer to them.
---@param decoded throng.Decoded
---@param count integer how many of its queue are plain data
---@param kept table<table, table> by the table that each stands in for
function saved_values.move_into(decoded, count, kept)
  for i = 1, count do
    local node, moved = decoded.queue[i], nil
    for key, value in next, getmetatable(node) == nil and node or {} do
      if kept[value] then node[key] = kept[value] end
      if kept[key] then moved = { key, moved } end
    end
    while moved do
      node[kept[moved[1]]], node[moved[1]], moved = node[moved[1]], nil, moved[2]
    end
  end
  for fresh, old in next, kept do
    for key in next, old do
      old[key] = nil
    end
    for key, value in next, fresh do
      old[key] = value
    end
  end
  for owner, data in next, decoded.data do
    decoded.data[owner] = kept[data] or data
  end
end

saved_values.is_table = tasks.is_table

return saved_values
