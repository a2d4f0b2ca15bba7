-- An atlas's `animations`: which of a character's rows each activity, and each of the game's own states, plays.
local activities = require("throng.ffi.enums").activity.names
local check = require "throng.checks.check"
local errors = require "throng.checks.errors"
local schema = require "throng.checks.schema"

local animations = {}

---@class throng.love.Animation
---@field row integer of a character, from 1. With `facing` it counts sets of rows, one for each direction
---@field frames? integer from the left; by default the whole row
---@field fps? number frames a second; 0 follows the stride, and stands on the first frame

local OWN_STATES, MOST_ROWS, USUAL_FPS = 255, 4096, 8
local STRIDES = { walk = true, run = true, flee = true, climb = true }

local function row_number(value, path) return check.integer(value, path, 1, MOST_ROWS) end

local keys = schema
  .new()
  :field("row", row_number)
  :add(
    "frames",
    function(animation, value, path) animation.frames = check.integer(value, path, 1, animation.frames) end
  )
  :field("fps", check.not_negative)
  :require("row")

---@param key any
---@param path string
local function check_key(key, path)
  if type(key) == "number" then
    check.integer(key, path, 1, OWN_STATES)
    return
  end
  for _, name in ipairs(activities) do
    if key == name then return end
  end
  errors.raise(path, "unknown activity%s", errors.suggestion(key, activities))
end

---@param given any
---@param path string
---@param frames integer in a row of the image
---@return table<string|integer, throng.love.Animation>
---@return integer rows the highest that any names
function animations.read(given, path, frames)
  local read, rows = {}, 1
  for key, value in pairs(check.table(given, path)) do
    local its_path, animation = errors.join(path, key), { frames = frames }
    check_key(key, its_path)
    if type(value) == "table" then
      keys:read(animation, value, its_path)
    else
      animation.row = row_number(value, its_path)
    end
    read[key], rows = animation, math.max(rows, animation.row)
  end
  read.walk = read.walk or read.run or { row = read.stand and read.stand.row or 1, frames = frames, fps = 0 }
  read.stand = read.stand or { row = read.walk.row, frames = 1 }
  read.flee = read.flee or read.run
  for key, animation in pairs(read) do
    animation.fps = animation.fps or (STRIDES[key] or animation.row == read.walk.row) and 0 or USUAL_FPS
  end
  return read, rows
end

--- For the shader: a column for each number, with activities in its first row and the game's own in its second. A pixel
--- is the row from 0, the frames, and the frames a second. One without frames is not in the atlas.
---@param graphics table
---@param read table<string|integer, throng.love.Animation>
---@return any image
function animations.image(graphics, read)
  local pixels = require("love.image").newImageData(OWN_STATES + 1, 2, "rgba32f")
  local function put(x, y, animation)
    if animation then pixels:setPixel(x, y, animation.row - 1, animation.frames, animation.fps, 1) end
  end
  for number, name in ipairs(activities) do
    put(number, 0, read[name])
  end
  for number = 1, OWN_STATES do
    put(number, 1, read[number])
  end
  local image = graphics.newImage(pixels, { linear = true })
  image:setFilter("nearest", "nearest")
  return image
end

return animations
