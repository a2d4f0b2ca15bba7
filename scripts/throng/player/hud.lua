-- The line of figures under the view, and the page of keys.
local font = require "throng.player.font"

---@alias throng.player.HudLine { texture: throng.player.Texture, width: integer, height: integer, used: boolean }

---@class throng.player.Hud
---@field private screen throng.player.Screen
---@field private lines table<string, throng.player.HudLine>
local Hud = {}
Hud.__index = Hud

local BAR_HEIGHT, LETTERS, PADDING, LINE_HEIGHT = 30, 13, 12, 22 -- points
local PANEL, BRIGHT, DIM, FAULT = 0x171b22, 0xe9e4d8, 0x939aa6, 0xa51d1d
local LETTER_WIDTH = 0.56 -- of their size, on average
local MOST_FAULTS, LONGEST_FAULT = 4, 400

---@param screen throng.player.Screen
---@return throng.player.Hud
function Hud.new(screen) return setmetatable({ screen = screen, lines = {} }, Hud) end

--- Pixels that the line of figures takes from the bottom of the screen.
---@return integer
function Hud:bar_height() return math.floor(BAR_HEIGHT * select(3, self.screen:size())) end

---@private
---@param words string
---@param rgb integer
---@return throng.player.HudLine?
function Hud:line(words, rgb)
  local pixels = LETTERS * select(3, self.screen:size())
  local key = ("%d %d %s"):format(pixels, rgb, words)
  if not self.lines[key] then
    local image = font.render(words, pixels, rgb)
    if not image then return nil end
    local width, height = image:size()
    self.lines[key] = { texture = self.screen:texture(image), width = width, height = height, used = true }
    image:release()
  end
  self.lines[key].used = true
  return self.lines[key]
end

--- Writes from a pixel, which is halfway up the letters, and returns where they end.
---@param words string
---@param x number
---@param y number
---@param rgb integer
---@return number
function Hud:write(words, x, y, rgb)
  local line = self:line(words, rgb)
  if not line then return x end
  self.screen:draw(line.texture, math.floor(x), math.floor(y - line.height / 2), line.width, line.height)
  return x + line.width
end

--- Words on a plate, as nearly centred on the pixel as the screen's edges allow.
---@param words string
---@param x number
---@param y number
---@param plate integer its colour
function Hud:label(words, x, y, plate)
  local line, width, height = self:line(words, BRIGHT), self.screen:size()
  if not line then return end
  local plate_width, plate_height = line.width + line.height / 2, line.height * 1.2
  local left = math.max(math.min(x - plate_width / 2, width - plate_width), 0)
  local top = math.max(math.min(y - plate_height / 2, height - self:bar_height() - plate_height), 0)
  self.screen:fill(left, top, plate_width, plate_height, plate, 0.8)
  self:write(words, left + line.height / 4, top + plate_height / 2, BRIGHT)
end

---@param title string
---@param figures string
---@param hint? string
function Hud:bar(title, figures, hint)
  local width, height, density = self.screen:size()
  local bar, padding = self:bar_height(), PADDING * density
  self.screen:fill(0, height - bar, width, bar, PANEL)
  local x = self:write(title, padding, height - bar / 2, 0xf0c674)
  x = self:write(figures, x + 2 * padding, height - bar / 2, BRIGHT)
  if hint then self:write(hint, math.max(x + 2 * padding, width - 100 * density), height - bar / 2, DIM) end
end

--- Two columns in the top left corner.
---@param rows string[][]
function Hud:panel(rows)
  local density = select(3, self.screen:size())
  local padding, line_height = PADDING * density, LINE_HEIGHT * density
  self.screen:fill(padding, padding, 380 * density, #rows * line_height + 2 * padding, PANEL, 0.92)
  for i, row in ipairs(rows) do
    local y = 2 * padding + (i - 0.5) * line_height
    self:write(row[1], 2 * padding, y, BRIGHT)
    self:write(row[2], 160 * density, y, DIM)
  end
end

--- The first line of each, wrapped, on a red band along the top.
---@param messages string[]
function Hud:faults(messages)
  local width, _, density = self.screen:size()
  local padding, line_height, lines = PADDING * density, LINE_HEIGHT * density, {}
  local letters = (width - 2 * padding) / (LETTER_WIDTH * LETTERS * density)
  for i = 1, math.min(#messages, MOST_FAULTS) do
    lines[#lines + 1] = ""
    for word in messages[i]:match("^[^\n]*"):sub(1, LONGEST_FAULT):gmatch("%S+%s*") do
      if lines[#lines] ~= "" and #lines[#lines] + #word > letters then lines[#lines + 1] = "" end
      lines[#lines] = lines[#lines] .. word
    end
  end
  if not lines[1] then return end
  self.screen:fill(0, 0, width, #lines * line_height + padding, FAULT, 0.94)
  for i, line in ipairs(lines) do
    self:write(line, padding, padding / 2 + (i - 0.5) * line_height, BRIGHT)
  end
end

--- Lets go of the text that this frame did not use.
function Hud:sweep()
  for key, line in pairs(self.lines) do
    if not line.used then
      line.texture:release()
      self.lines[key] = nil
    end
    line.used = false
  end
end

return Hud
