-- Decodes the tile ids of a layer, or of a chunk of one.
local ffi = require "ffi"
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local cells = {}

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local BLANK, PADDING, OTHER = 64, 65, 66
local ZERO, COMMA = ("0,"):byte(1, 2)
local LARGEST_GID = 2 ^ 32 - 1

local Bytes, Gids = ffi.typeof("uint8_t[?]"), ffi.typeof("uint32_t[?]")

--- What each byte is worth in base64.
local worth = Bytes(256, OTHER) --[[@as integer[] ]]
for i = 1, #ALPHABET do
  worth[ALPHABET:byte(i)] = i - 1
end
for _, byte in ipairs { (" \t\r\n"):byte(1, 4) } do
  worth[byte] = BLANK
end
worth[("="):byte()] = PADDING

---@param text string
---@param node throng.maps.Node
---@return any bytes
---@return integer size
local function from_base64(text, node)
  local bytes, size, bits, bit_count = Bytes(#text), 0, 0, 0
  for at = 1, #text do
    local value = worth[text:byte(at)]
    if value < BLANK then
      bits, bit_count = bit.bor(bit.lshift(bits, 6), value), bit_count + 6
      if bit_count >= 8 then
        bit_count = bit_count - 8
        bytes[size], size = bit.band(bit.rshift(bits, bit_count), 255), size + 1
      end
    elseif value == OTHER then
      node:refuse("its data is not base64 at %s", refusal.quote(text:sub(at, at + 40)))
    end
  end
  return bytes, size
end

---@param text string
---@param gids integer[]
---@param capacity integer
---@param node throng.maps.Node
---@return integer count
local function from_csv(text, gids, capacity, node)
  local count, gid, has_digits, has_ended = 0, 0, false, false
  for at = 1, #text + 1 do
    local byte = text:byte(at) or COMMA
    if byte >= ZERO and byte <= ZERO + 9 and not has_ended and gid * 10 + byte - ZERO <= LARGEST_GID then
      gid, has_digits = gid * 10 + byte - ZERO, true
    elseif byte == COMMA and has_digits then
      gids[count], count, gid, has_digits, has_ended = gid, count + 1, 0, false, false
      if count == capacity then break end
    elseif worth[byte] == BLANK then
      has_ended = has_digits
    elseif at <= #text then
      node:refuse("tile %d of its data is no tile id, at %s", count + 1, refusal.quote(text:sub(at, at + 40)))
    end
  end
  return count
end

--- A list of plain whole numbers has come as text, so this one has others in it.
---@param node throng.maps.Node
---@return string
local function as_csv(node)
  local words = {}
  for i, gid in ipairs(node:child("data").raw) do
    if type(gid) ~= "number" or gid % 1 ~= 0 then node:expected("data", "made of tile ids", gid) end
    words[i] = ("%.0f"):format(gid)
  end
  return table.concat(words, ",")
end

---@param node throng.maps.Node the layer or a chunk
---@param layer throng.maps.Node
---@param gids integer[]
---@param capacity integer
---@return number count the capacity, if there are more
local function decode(node, layer, gids, capacity)
  local data, encoding, compression = node.raw.data, layer:text("encoding") or "csv", layer:text("compression")
  if type(data) ~= "string" then return from_csv(as_csv(node), gids, capacity, node) end
  if encoding == "csv" or encoding == "lua" then return from_csv(data, gids, capacity, node) end
  if encoding ~= "base64" then layer:expected("encoding", "csv or base64", encoding) end
  -- The ids are little-endian, as is every processor that throng runs on.
  local bytes, size = from_base64(data, node)
  if compression then
    return require "throng.maps.inflate"(compression, bytes, size, gids, 4 * capacity, node:place()) / 4
  end
  ffi.copy(gids, bytes, math.min(size, 4 * capacity))
  return size / 4
end

---@class throng.maps.Block
---@field x integer tiles
---@field y integer
---@field width integer
---@field height integer
---@field gids integer[] from 0, row by row, until the next block is read

---@param node throng.maps.Node the layer or a chunk
---@param layer throng.maps.Node
---@param reading throng.maps.Reading
---@return throng.maps.Block
function cells.read(node, layer, reading)
  local far, view = limits.COORDINATE, reading.view
  local width, height = node:integer("width", 0, far, view.columns), node:integer("height", 0, far, view.rows)
  local expected = width * height
  if expected > limits.LAYER_TILES then
    node:refuse("it is too large: it has %d x %d tiles, and the limit is %d", width, height, limits.LAYER_TILES)
  end
  reading.job.budget:spend("tiles", expected + height, node.path)
  if not reading.gids or ffi.sizeof(reading.gids) <= 4 * expected then reading.gids = Gids(2 * expected + 1) end
  local count = decode(node, layer, reading.gids, expected + 1)
  if count ~= expected then
    local found = count > expected and "more" or ("only %d"):format(count)
    node:refuse("it should have %d x %d = %d tiles, but its data has %s", width, height, expected, found)
  end
  local x, y = node:integer("x", -far, far, 0), node:integer("y", -far, far, 0)
  return { x = x, y = y, width = width, height = height, gids = reading.gids }
end

return cells
