-- Paints marks into square tiles at one scale, and keeps those that are in view.
local font = require "throng.player.graphics.font"
local host = require "throng.player.host"
local svg = require "throng.player.graphics.svg"

local SIDE = 256 -- pixels
local KEPT_AROUND = 4 -- tiles beyond the view
local SMALLEST_PATTERN = 30 -- pixels along its side; a smaller one is noise
local SMALLEST_TEXT, LARGEST_TEXT = 6, 600 -- pixels

---@class throng.player.Tile
---@field column integer
---@field row integer
---@field source? throng.player.Mark[] the drawing that it was last checked against
---@field marks throng.player.Mark[]
---@field texture? throng.player.Texture none when it is empty

---@class throng.player.Tiles
---@field scale number pixels a metre
---@field private screen throng.player.Screen
---@field private opaque boolean
---@field private kept table<string, throng.player.Tile>
---@field private patterns table<throng.player.Paving, throng.player.Image>
local Tiles = {}
Tiles.__index = Tiles

---@param screen throng.player.Screen
---@param scale number
---@param opaque boolean whether the marks cover everything
---@return throng.player.Tiles
function Tiles.new(screen, scale, opaque)
  return setmetatable({ screen = screen, scale = scale, opaque = opaque, kept = {}, patterns = {} }, Tiles)
end

---@private
---@param paving throng.player.Paving
---@return throng.player.Image
function Tiles:pattern(paving)
  if not self.patterns[paving] then
    local side = math.floor(paving.side * self.scale + 0.5)
    self.patterns[paving] = host.svg(svg.document(side, side, svg.group(paving.marks, side / paving.side, 0, 0)))
  end
  return self.patterns[paving]
end

--- Splits marks into runs that can be painted at one go.
---@param marks throng.player.Mark[]
---@return throng.player.Mark[][]
local function runs_of(marks)
  local runs = { {} }
  for i, mark in ipairs(marks) do
    local before = marks[i - 1] or mark
    if mark.text or before.text or mark.paving ~= before.paving then runs[#runs + 1] = {} end
    table.insert(runs[#runs], mark)
  end
  return runs
end

--- Gives an image, and where on the tile it goes.
---@private
---@param run throng.player.Mark[]
---@param left integer the tile's corner, in pixels
---@param top integer
---@return throng.player.Image?, number, number
function Tiles:paint_run(run, left, top)
  local text, paving = run[1] and run[1].text, run[1] and run[1].paving
  if text then
    local pixels = text.height * self.scale
    local image = pixels >= SMALLEST_TEXT and pixels <= LARGEST_TEXT and font.render(text.words, pixels, text.color)
    if not image then return nil, 0, 0 end
    local width, height = image:size()
    return image, math.floor(text.x * self.scale - width / 2) - left, math.floor(text.y * self.scale - height / 2) - top
  end
  local image = host.svg(svg.document(SIDE, SIDE, svg.group(run, self.scale, -left, -top)))
  if paving and paving.side * self.scale >= SMALLEST_PATTERN then image:fill_with(self:pattern(paving), left, top) end
  return image, 0, 0
end

---@private
---@param tile throng.player.Tile
---@return throng.player.Texture
function Tiles:paint(tile)
  local runs, left, top = runs_of(tile.marks), tile.column * SIDE, tile.row * SIDE
  local image = assert(self:paint_run(runs[1], left, top))
  for i = 2, #runs do
    local layer, x, y = self:paint_run(runs[i], left, top)
    if layer then
      image:draw(layer, x, y)
      layer:release()
    end
  end
  local texture = self.screen:texture(image, self.opaque)
  image:release()
  return texture
end

local function are_alike(marks, others)
  for i, mark in ipairs(marks) do
    local other = others[i]
    if not other or mark.path ~= other.path or mark.style ~= other.style or mark.paving ~= other.paving then
      return false
    end
  end
  return #marks == #others
end

--- Repaints only if the marks that touch the tile have changed, so that a door costs a tile or two.
---@private
---@param tile throng.player.Tile
---@param source throng.player.Mark[]
---@return boolean changed
function Tiles:refresh(tile, source)
  local span, marks = SIDE / self.scale, {}
  local left, top = tile.column * span, tile.row * span
  for _, mark in ipairs(source) do
    if mark.right >= left and mark.left <= left + span and mark.bottom >= top and mark.top <= top + span then
      marks[#marks + 1] = mark
    end
  end
  tile.source = source
  if are_alike(marks, tile.marks) then return false end
  if tile.texture then tile.texture:release() end
  tile.marks = marks
  tile.texture = marks[1] and self:paint(tile)
  return true
end

--- Iterates over the key, column and row of each tile that a part of the drawing touches.
---@private
---@param part throng.player.Box metres
---@return fun(): string, integer, integer
function Tiles:over(part)
  local span, slack = SIDE / self.scale, 1e-6
  return coroutine.wrap(function()
    for row = math.floor(part.top / span + slack), math.ceil(part.bottom / span - slack) - 1 do
      for column = math.floor(part.left / span + slack), math.ceil(part.right / span - slack) - 1 do
        coroutine.yield(column .. " " .. row, column, row)
      end
    end
  end)
end

--- Brings the tiles over a part of the drawing up to date, and lets go of those far from it.
---@param source throng.player.Mark[]
---@param part throng.player.Box
---@param deadline number by `host.now`; one tile is painted even if it has passed
---@return boolean finished
function Tiles:prepare(source, part, deadline)
  local span, late = SIDE / self.scale, false
  for key, tile in pairs(self.kept) do
    local x, y = tile.column * span, tile.row * span
    if math.max(part.left - x, x - part.right, part.top - y, y - part.bottom) > KEPT_AROUND * span then
      if tile.texture then tile.texture:release() end
      self.kept[key] = nil
    end
  end
  for key, column, row in self:over(part) do
    local tile = self.kept[key] or { column = column, row = row, marks = {} }
    if tile.source ~= source then
      if late then return false end
      self.kept[key], late = tile, self:refresh(tile, source) and host.now() > deadline
    end
  end
  return true
end

--- Where in that part nothing has been painted yet.
---@param part throng.player.Box
---@return throng.player.Box[]
function Tiles:gaps(part)
  local span, gaps = SIDE / self.scale, {}
  for key, column, row in self:over(part) do
    if not self.kept[key] then
      gaps[#gaps + 1] = {
        left = math.max(column * span, part.left),
        top = math.max(row * span, part.top),
        right = math.min((column + 1) * span, part.right),
        bottom = math.min((row + 1) * span, part.bottom),
      }
    end
  end
  return gaps
end

--- Stretches the tiles if the camera's scale is not theirs.
---@param camera throng.player.Camera
---@param part throng.player.Box
function Tiles:draw(camera, part)
  local span = SIDE / self.scale
  for key, column, row in self:over(part) do
    local texture = self.kept[key] and self.kept[key].texture
    local box = { left = column * span, top = row * span, right = (column + 1) * span, bottom = (row + 1) * span }
    if texture then self.screen:draw(texture, camera:pixels(box)) end
  end
end

function Tiles:release()
  for _, tile in pairs(self.kept) do
    if tile.texture then tile.texture:release() end
  end
  for _, pattern in pairs(self.patterns) do
    pattern:release()
  end
  self.kept, self.patterns = {}, {}
end

return Tiles
