-- Lua values as bytes: plain values, tables with cycles and shared references, agents and squads. Keys are sorted, so
-- equal values give equal bytes. Neither direction recurses, so nesting has no limit. docs/formats.md has the layout.
local buffer = require "string.buffer"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local incidents = require "throng.agents.incidents"
local objects = require "throng.ffi.objects"
local squads = require "throng.agents.squads"

local saved_values = {}

local END, FALSE, TRUE, NUMBER, STRING, KNOWN, TABLE, AGENT, SQUAD = 0, 1, 2, 3, 4, 5, 6, 7, 8
local INCIDENT = 9
local RANKS = { boolean = 1, number = 2, string = 3 }
local AGENT_RANK, SQUAD_RANK, TABLE_RANK = 4, 5, 6
local LARGEST_ID = { [AGENT] = 2 ^ 46, [SQUAD] = 2 ^ 31, [INCIDENT] = 2 ^ 32 }

local double = ffi.new("double[1]")

-- ---- Writing ----

--- Tables, agents and squads are nodes. Each is numbered when it is first met, and its contents follow in that order.
---@class throng.Encoder
---@field world throng.World
---@field out any a string buffer
---@field nodes table[]
---@field numbers table<table, integer>
---@field parents table<table, table> with `keys`, how each was first reached
---@field keys table<table, any>
---@field labels table<table, string> where the paths of messages begin
---@field omitted table<table, table<any, true>> keys that are left out

---@param encoder throng.Encoder
---@param node table
---@param key any
---@return string
local function path_to(encoder, node, key)
  local steps = {}
  while true do
    local plain = type(key) == "string" and key:find("^[%a_][%w_]*$")
    local shown = type(key) == "string" and ("%q"):format(key) or tostring(key)
    table.insert(steps, 1, plain and "." .. key or "[" .. shown .. "]")
    local label = encoder.labels[node] or (getmetatable(node) and tostring(node))
    if label or not encoder.parents[node] then return (label or "") .. table.concat(steps) end
    node, key = encoder.parents[node], encoder.keys[node]
  end
end

---@param out any
---@param tag integer
---@param number number
local function put_number(out, tag, number)
  double[0] = number
  out:put(string.char(tag)):putcdata(double, 8)
end

---@param encoder throng.Encoder
---@param value any
---@return integer? tag
---@return string? what it is, if it cannot be saved
local function node_tag(encoder, value)
  if type(value) ~= "table" then return nil, "a " .. type(value) end
  local tag = objects.is_agent(value) and AGENT
    or squads.is_squad(value) and SQUAD
    or incidents.is_incident(value) and INCIDENT
  if tag and value._world ~= encoder.world then return nil, tostring(value) .. " of another world" end
  if not tag and getmetatable(value) ~= nil then return nil, "a table with a metatable" end
  return tag or TABLE
end

---@param encoder throng.Encoder
---@param value any
---@param parent table
---@param key any
local function put(encoder, value, parent, key)
  local out, sort = encoder.out, type(value)
  if value == nil or sort == "boolean" then
    out:put(string.char(value == nil and END or value and TRUE or FALSE))
  elseif sort == "number" then
    put_number(out, NUMBER, value)
  elseif sort == "string" then
    put_number(out, STRING, #value)
    out:put(value)
  elseif encoder.numbers[value] then
    put_number(out, KNOWN, encoder.numbers[value])
  else
    local tag, what = node_tag(encoder, value)
    if not tag then
      local message = "%s: %s cannot be saved, only plain values, tables, agents and squads"
      return errors.raise("world:save:", message, path_to(encoder, parent, key), what)
    end
    table.insert(encoder.nodes, value)
    encoder.numbers[value], encoder.parents[value], encoder.keys[value] = #encoder.nodes, parent, key
    if tag == TABLE then
      out:put(string.char(TABLE))
    else
      put_number(out, tag, value.id)
    end
  end
end

--- Tables that are first met as keys have no order but that of `pairs`.
---@param encoder throng.Encoder
---@param key any
---@return integer rank
---@return any order among those of its rank
local function place_of(encoder, key)
  local rank = RANKS[type(key)]
  if rank then return rank, key == true and 1 or key or 0 end
  if objects.is_agent(key) then return AGENT_RANK, key.id end
  if squads.is_squad(key) then return SQUAD_RANK, key.id end
  if incidents.is_incident(key) then return SQUAD_RANK + 0.5, key.id end
  return TABLE_RANK, encoder.numbers[key] or math.huge
end

---@param encoder throng.Encoder
---@param node table
---@return any[]
local function sorted_keys(encoder, node)
  local keys, omitted, in_order = {}, encoder.omitted[node], true
  for key in pairs(node) do
    if not (omitted and omitted[key]) then
      keys[#keys + 1] = key
      in_order = in_order and key == #keys
    end
  end
  if in_order then return keys end
  table.sort(keys, function(a, b)
    local a_rank, a_order = place_of(encoder, a)
    local b_rank, b_order = place_of(encoder, b)
    if a_rank ~= b_rank then return a_rank < b_rank end
    return a_order < b_order
  end)
  return keys
end

--- Raises, with its path, at whatever cannot be saved.
---@param world throng.World
---@param root table
---@param labels table<table, string> what messages call some of the tables
---@param omitted table<table, table<any, true>> keys to leave out of some
---@return string
function saved_values.encode(world, root, labels, omitted)
  ---@type throng.Encoder
  local encoder = {
    world = world,
    out = buffer.new(),
    nodes = { root },
    numbers = { [root] = 1 },
    parents = {},
    keys = {},
    labels = labels,
    omitted = omitted,
  }
  for _, node in ipairs(encoder.nodes) do
    if getmetatable(node) then
      put(encoder, rawget(node, "data"), node, "data")
    else
      for _, key in ipairs(sorted_keys(encoder, node)) do
        put(encoder, key, node, key)
        put(encoder, node[key], node, key)
      end
      put(encoder, nil, node)
    end
  end
  return encoder.out:tostring()
end

-- ---- Reading ----

---@class throng.Decoded
---@field root table
---@field nodes table[]
---@field data table<throng.Agent|throng.Squad, any> for each that is mentioned; they have not been given it yet

---@class throng.Decoder: throng.Decoded
---@field bytes any
---@field size integer
---@field at integer
---@field offset integer of the bytes in the snapshot
---@field object fun(is_agent: boolean, id: number, is_incident: boolean): table

---@param decoder throng.Decoder
---@param cause string
local function refuse(decoder, cause)
  error(("the snapshot is corrupt: scripts' data, before byte %d: %s"):format(decoder.offset + decoder.at, cause), 0)
end

---@param decoder throng.Decoder
---@param size number
---@return any pointer
local function take(decoder, size)
  local at = decoder.at
  if not (size >= 0 and size % 1 == 0 and size <= decoder.size - at) then
    refuse(decoder, "a value runs past the end")
  end
  decoder.at = at + size
  return decoder.bytes + at
end

---@param decoder throng.Decoder
---@return any
local function get(decoder)
  local tag = take(decoder, 1)[0]
  if tag == END then return nil end
  if tag == FALSE or tag == TRUE then return tag == TRUE end
  if tag > INCIDENT then refuse(decoder, "there is no type of value " .. tag) end
  local node = tag == TABLE and {}
  if not node then
    -- LuaJIT takes some NaNs for pointers, so none is loaded.
    local bytes = take(decoder, 8)
    local is_special = bytes[7] % 128 == 127 and bytes[6] >= 240
    if is_special and ffi.string(bytes, 7) ~= "\0\0\0\0\0\0\240" then
      if tag == NUMBER then return 0 / 0 end
      refuse(decoder, "a count is no number")
    end
    ffi.copy(double, bytes, 8)
    local number = double[0]
    if tag == NUMBER then return number end
    if tag == STRING then return ffi.string(take(decoder, number), number) end
    if tag == KNOWN then return decoder.nodes[number] or refuse(decoder, "a reference leads nowhere") end
    if not (number >= 1 and number < LARGEST_ID[tag] and number % 1 == 0) then
      refuse(decoder, "an id is out of range")
    end
    node = decoder.object(tag == AGENT, number, tag == INCIDENT)
  end
  decoder.nodes[#decoder.nodes + 1] = node
  return node
end

--- Raises if the bytes make no sense. It changes no agent or squad.
---@param bytes any a pointer
---@param size integer
---@param offset integer for messages
---@param object fun(is_agent: boolean, id: number, is_incident: boolean): table
---@return throng.Decoded
function saved_values.decode(bytes, size, offset, object)
  local root = {}
  ---@type throng.Decoder
  local decoder =
    { root = root, nodes = { root }, data = {}, bytes = bytes, size = size, at = 0, offset = offset, object = object }
  for _, node in ipairs(decoder.nodes) do
    if getmetatable(node) then
      decoder.data[node] = get(decoder)
    else
      local key = get(decoder)
      while key ~= nil do
        if key ~= key then refuse(decoder, "a key is not a number") end
        node[key] = get(decoder)
        key = get(decoder)
      end
    end
  end
  return decoder
end

--- Fills tables that scripts may be holding with what was decoded, and has the rest refer to them.
---@param decoded throng.Decoded
---@param kept table<table, table> by the decoded table that each stands in for
function saved_values.move_into(decoded, kept)
  for _, node in ipairs(decoded.nodes) do
    if not getmetatable(node) then
      local moved = {}
      for key, value in pairs(node) do
        if kept[value] then node[key] = kept[value] end
        if kept[key] then moved[#moved + 1] = key end
      end
      for _, key in ipairs(moved) do
        node[kept[key]], node[key] = node[key], nil
      end
    end
  end
  for fresh, old in pairs(kept) do
    for key in pairs(old) do
      old[key] = nil
    end
    for key, value in pairs(fresh) do
      old[key] = value
    end
  end
  for owner, data in pairs(decoded.data) do
    decoded.data[owner] = kept[data] or data
  end
end

--- For checking what was decoded.
---@param condition any
---@param what string
function saved_values.require(condition, what)
  if not condition then error(("the snapshot is corrupt: scripts' data: %s makes no sense"):format(what), 0) end
end

---@param value any
---@return boolean
function saved_values.is_table(value) return type(value) == "table" and getmetatable(value) == nil end

---@param value any
---@return boolean
function saved_values.is_count(value)
  return type(value) == "number" and value >= 0 and value < 2 ^ 53 and value % 1 == 0
end

return saved_values
