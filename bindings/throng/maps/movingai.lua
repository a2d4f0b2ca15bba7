-- Reads the Moving AI benchmarks' `.map` format: a header, then a row of letters for each row of tiles.
local quote = require("throng.maps.refusal").quote
local rects = require "throng.maps.rects"

local movingai = {}

local MAX_TILES = 4096 -- along each side
local MAX_OBSTACLES = 1000000

-- Ground (. and G) and swamp (S) are open; out of bounds (@ and O), trees (T) and water (W) are not.
local BLOCKED_RUN = "()[@OTW]+()"
local NOT_TERRAIN = "[^.GS@OTW]"

---@class throng.MovingAiMap
---@field size number[] width and height
---@field obstacles number[][] rects as x, y, w, h, which do not overlap

--- Each call gives the next line without the blanks around it, or nil at the end, and its number.
---@param text string
---@return fun(): string?, integer
local function line_reader(text)
  local next_line = text:gsub("\r\n?", "\n"):gmatch("([^\n]*)\n?")
  local number = 0
  return function()
    local line = next_line()
    number = number + 1
    return line and (line:match("%S.*") or ""):match(".*%S") or line and "", number
  end
end

--- The next line that is not blank.
---@param next_line fun(): string?, integer
---@return string? line
---@return integer number
local function next_filled(next_line)
  local line, number = next_line()
  while line == "" do
    line, number = next_line()
  end
  return line, number
end

---@param next_line fun(): string?, integer
---@return { width: integer, height: integer }? header
---@return string? message
local function read_header(next_line)
  local header = {}
  for line, number in next_filled, next_line do
    local key, value = line:lower():match("^(%S+)%s*(.*)")
    if key == "map" and value == "" then
      if header.width and header.height then return header end
      return nil, ("line %d: the header gives no %s"):format(number, header.width and "height" or "width")
    elseif key == "width" or key == "height" then
      local tiles = value:find("^%d+$") and tonumber(value) or 0
      if header[key] then return nil, ("line %d: the %s is given twice"):format(number, key) end
      if tiles < 1 or tiles > MAX_TILES then
        local rule = "line %d: the %s must be a whole number from 1 to %d, not %s"
        return nil, rule:format(number, key, MAX_TILES, quote(value))
      end
      header[key] = tiles
    elseif key ~= "type" then
      return nil, ("line %d: expected 'type', 'height', 'width' or 'map', not %s"):format(number, quote(line))
    end
  end
  return nil, "the file ends before its 'map' line"
end

---@param row string
---@param number integer
---@param width integer
---@return string? message
local function check_row(row, number, width)
  local column = row:find(NOT_TERRAIN)
  if column then
    local letter = quote(row:sub(column, column))
    return ("line %d, column %d: %s is not a terrain letter (. G S @ O T W)"):format(number, column, letter)
  end
  if #row ~= width then return ("line %d: the row has %d tiles, but the width is %d"):format(number, #row, width) end
end

---@param next_line fun(): string?, integer
---@param header { width: integer, height: integer }
---@return number[][]? rects in tiles
---@return string? message
local function read_rows(next_line, header)
  local merged, y = rects.new(), 0
  for row, number in next_filled, next_line do
    if y == header.height then return nil, ("line %d: more rows than the height of %d"):format(number, y) end
    local message = check_row(row, number, header.width)
    if message then return nil, message end
    for first, beyond in row:gmatch(BLOCKED_RUN) do
      merged:add(first - 1, y, beyond - first)
    end
    y = y + 1
    if #merged.list > MAX_OBSTACLES then
      return nil, ("line %d: the map needs more than %d obstacles"):format(number, MAX_OBSTACLES)
    end
  end
  if y < header.height then return nil, ("the file ends after %d of its %d rows"):format(y, header.height) end
  return merged.list
end

--- The map's top left is (0, 0).
---@param text string the whole file
---@param tile? number the length of a tile's side; 1
---@return throng.MovingAiMap? map
---@return string? message what is wrong, and on which line
function movingai.read(text, tile)
  tile = tile or 1
  local next_line = line_reader(text)
  local header, header_message = read_header(next_line)
  if not header then return nil, header_message end
  local obstacles, message = read_rows(next_line, header)
  if not obstacles then return nil, message end
  for _, rect in ipairs(obstacles) do
    rect[1], rect[2], rect[3], rect[4] = rect[1] * tile, rect[2] * tile, rect[3] * tile, rect[4] * tile
  end
  return { size = { header.width * tile, header.height * tile }, obstacles = obstacles }
end

return movingai
