-- Reads the options of `throng.love.crowd`, and hands them to its shader.
local animations = require "throng.love.animations"
local check = require "throng.checks.check"
local errors = require "throng.checks.errors"
local schema = require "throng.checks.schema"

local look = {}

---@alias throng.love.Facing "right"|"down-right"|"down"|"down-left"|"left"|"up-left"|"up"|"up-right"

--- A sheet of equal cells: a stride runs across, and characters follow each other down.
---@class throng.love.Atlas
---@field image any a LÖVE Image or Canvas
---@field cell integer[] `{ width, height }` in pixels
---@field facing? throng.love.Facing[] a character's rows; without it each has one, seen from above and facing right
---@field animations? table<string|integer, integer|throng.love.Animation> a row for each activity or `animation`
---@field characters? integer that it holds; by default as many as fit
---@field width? number of a cell in the scene's units; a metre by default
---@field origin? number[] the pixel of a cell that is on the agent's spot; its middle, or with `facing` its foot
---@field tint? boolean multiply by each agent's own colour

---@class throng.love.Style
---@field color? number[] `{ red, green, blue }` from 0 to 1, for its clothes or over its sprite
---@field scale? number 1 by default; 0 hides it
---@field characters? integer|integer[] of the atlas, from 1: one, or `{ first, last }`. By default all

---@class throng.love.Look
---@field atlas? throng.love.Atlas the game's own sprites
---@field kinds? table<string, throng.love.Style>
---@field body? throng.love.Style
---@field scale? number of everybody
---@field sort? boolean draw from top to bottom; by default only for an atlas with `facing`, or among sprites

local FACINGS = { "right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right" }
local PLAIN = {}

---@param count integer
---@param wanted string
---@param check_item fun(value: any, path: string): number
---@return fun(value: any, path: string): number[]
local function numbers(count, wanted, check_item)
  return function(value, path)
    if #check.list(value, path, wanted) ~= count then errors.expected(path, wanted, value) end
    local copy = {}
    for i = 1, count do
      copy[i] = check_item(value[i], errors.join(path, i))
    end
    return copy
  end
end

---@return number[][] directions
local function read_facing(names, path)
  local wanted, directions = "a list of 1 to 8 directions", {}
  if #check.list(names, path, wanted) == 0 or #names > #FACINGS then errors.expected(path, wanted, names) end
  for row, name in ipairs(names) do
    for i, known in ipairs(FACINGS) do
      if name == known then directions[row] = { math.cos((i - 1) * math.pi / 4), math.sin((i - 1) * math.pi / 4) } end
    end
    if not directions[row] then
      errors.raise(errors.join(path, row), "unknown direction%s", errors.suggestion(name, FACINGS))
    end
  end
  return directions
end

local function read_image(image, path)
  if
    not (
      type(image) == "userdata" and image --[[@as any]]:typeOf("Texture")
    )
  then
    errors.expected(path, "an Image or a Canvas", image)
  end
  return image
end

local atlas_keys = schema
  .new()
  :field("image", read_image)
  :field("cell", numbers(2, "{ width, height }", check.positive))
  :field("facing", read_facing)
  :field("animations", check.table)
  :field("characters", function(value, path) return check.integer(value, path, 1, 2 ^ 16) end)
  :field("width", check.positive)
  :field("origin", numbers(2, "{ x, y }", check.number))
  :field("tint", check.boolean)
  :require("image")
  :require("cell")

local function read_atlas(value, path)
  local atlas = {}
  atlas_keys:read(atlas, value, path)
  local width, height = atlas.image:getDimensions()
  local rows
  atlas.cells = { width / atlas.cell[1], height / atlas.cell[2] }
  atlas.animations, rows = animations.read(atlas.animations or {}, errors.join(path, "animations"), atlas.cells[1])
  rows = rows * (atlas.facing and #atlas.facing or 1)
  atlas.characters = atlas.characters or atlas.cells[2] / rows
  atlas.rows = atlas.cells[2] / atlas.characters
  if atlas.cells[1] % 1 ~= 0 or atlas.characters % 1 ~= 0 or atlas.rows % 1 ~= 0 or atlas.rows < rows then
    local format = "an image of %d x %d pixels does not divide into its characters, of %d rows of %g x %g cells"
    errors.raise(path, format, width, height, rows, atlas.cell[1], atlas.cell[2])
  end
  return atlas
end

local style_keys = schema
  .new()
  :field("color", numbers(3, "{ red, green, blue }", check.not_negative))
  :field("scale", check.not_negative)
  :add("characters", function(style, value, path)
    if not style.last then errors.raise(path, "needs an atlas") end
    local first, last = check.range(value, path)
    style.first, style.last = check.integer(first, path, 1, style.last), check.integer(last, path, 1, style.last)
  end)

local function read_style(settings, value, path)
  local style = { last = settings.atlas and settings.atlas.characters }
  style_keys:read(style, value, path)
  settings.largest = math.max(settings.largest, style.scale or 1)
  return style
end

local keys = schema
  .new()
  :field("atlas", read_atlas)
  :field("scale", check.positive)
  :field("sort", check.boolean)
  :add("body", function(settings, value, path) settings.body = read_style(settings, value, path) end)
  :add("kinds", function(settings, kinds, path)
    for _, name in ipairs(check.sorted_names(kinds, path)) do
      settings.kinds[name] = read_style(settings, kinds[name], errors.join(path, name))
    end
  end)

---@param options? throng.love.Look
---@param path string
---@return table settings
function look.read(options, path)
  local settings = { kinds = {}, body = PLAIN, scale = 1, largest = 1 }
  if options ~= nil then keys:read(settings, options, path) end
  return settings
end

---@param graphics table
---@param shader any
---@param atlas table
---@param meter number
---@return number reach how far a sprite may stretch from its agent
function look.send_atlas(graphics, shader, atlas, meter)
  local cell, width = atlas.cell, atlas.width or meter
  local height = width * cell[2] / cell[1]
  local origin = atlas.origin or { cell[1] / 2, atlas.facing and cell[2] or cell[2] / 2 }
  shader:send("cells", atlas.cells)
  shader:send("character_rows", atlas.rows)
  shader:send("animations", animations.image(graphics, atlas.animations))
  shader:send("size", { width, height })
  shader:send("origin", { origin[1] / cell[1], origin[2] / cell[2] })
  shader:send("tinted", atlas.tint and 1 or 0)
  shader:send("facing_count", atlas.facing and #atlas.facing or 0)
  if atlas.facing then shader:send("facings", unpack(atlas.facing)) end
  return width + height
end

--- Sends the table of styles, for the kinds that the world has now.
---@param graphics table
---@param shader any
---@param settings table
---@param world throng.World
---@return string[] kinds their names, by number
function look.send_styles(graphics, shader, settings, world)
  local styles, kinds = { settings.body, PLAIN }, {}
  while world:kind_name(#kinds + 1) do
    kinds[#kinds + 1] = world:kind_name(#kinds + 1)
    styles[#styles + 1] = settings.kinds[kinds[#kinds]] or PLAIN
  end
  local pixels = require("love.image").newImageData(#styles, 2, "rgba32f")
  for i, style in ipairs(styles) do
    local red, green, blue = unpack(style.color or { 1, 1, 1 })
    local first, last = style.first or 1, style.last or (settings.atlas and settings.atlas.characters) or 1
    pixels:setPixel(i - 1, 0, red, green, blue, style.color and 1 or 0)
    pixels:setPixel(i - 1, 1, settings.scale * (style.scale or 1), first - 1, last - first + 1, 0)
  end
  local image = graphics.newImage(pixels, { linear = true })
  image:setFilter("nearest", "nearest")
  shader:send("styles", image)
  shader:send("style_count", #styles)
  return kinds
end

--- Whether the world has gained a kind since `send_styles` gave those, be it under the number of one that is gone.
---@param kinds string[]
---@param world throng.World
---@return boolean
function look.has_other_kinds(kinds, world)
  for number = 1, #kinds + 1 do
    if world:kind_name(number) ~= kinds[number] then return true end
  end
  return false
end

return look
