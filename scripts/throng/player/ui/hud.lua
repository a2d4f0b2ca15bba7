-- What is drawn over the level, in pixels: lettering, panels, and the spots on them that answer to the mouse.
local address_of = require "throng.player.graphics.address_of"
local color = require "throng.player.graphics.color"
local ffi = require "ffi"
local font = require "throng.player.graphics.font"
local host = require "throng.player.host"
local throng = require "throng"

---@alias throng.player.Rect { x: number, y: number, w: number, h: number }
---@alias throng.player.Hotspot { release?: fun(), drag?: fun(x: number), wheel?: fun(steps: number) }

--- A key and what it does, or a heading alone.
---@alias throng.player.HelpRow { [1]: string, [2]?: string, is_on?: (fun(): boolean), act?: fun() }

---@alias throng.player.HudLine { texture: throng.player.Texture, width: integer, height: integer, used: boolean }

---@class throng.player.Hud
---@field screen throng.player.Screen
---@field private lines table<string, throng.player.HudLine>
---@field private hotspots { box: throng.player.Rect, spot: throng.player.Hotspot }[] of this frame, from the bottom up
---@field private labels throng.player.Rect[] of this frame
---@field private bounds? throng.player.Rect outside which nothing is drawn or answers
---@field private pointer_x number
---@field private pointer_y number
---@field private notice? { words: string, ends: number }
local Hud = {}
Hud.__index = Hud

local BAR_HEIGHT, LETTERS, PADDING, LINE_HEIGHT = 30, 13, 12, 22 -- points
local HELP_COLUMN, HELP_KEYS = 330, 108
local PANEL, BRIGHT, DIM = color.PANEL, color.BRIGHT, color.DIM
local FAULT, BUTTON, POINTED = 0xa51d1d, 0x2c3340, 0x414b5d
local NOTICE_SECONDS, READING_SPEED = 2.5, 20 -- letters a second
local LETTER_WIDTH = 0.56 -- of their size, on average
local MOST_FAULTS, LONGEST_FAULT = 4, 400

local mark = ffi.new("ThrongMark") --[[@as any]]
local shape_numbers = {}
for number, name in pairs(throng.overlays.shapes) do
  shape_numbers[name] = number
end

local function holds(box, x, y) return x >= box.x and x < box.x + box.w and y >= box.y and y < box.y + box.h end

---@param screen throng.player.Screen
---@return throng.player.Hud
function Hud.new(screen)
  return setmetatable({ screen = screen, lines = {}, hotspots = {}, labels = {}, pointer_x = -1, pointer_y = -1 }, Hud)
end

--- Pixels in a point.
---@return number
function Hud:density() return (select(3, self.screen:size())) end

--- Pixels that the status line takes from the bottom of the screen.
---@return integer
function Hud:bar_height() return math.floor(BAR_HEIGHT * self:density()) end

---@private
---@param words string
---@param rgb integer
---@return throng.player.HudLine?
function Hud:line(words, rgb)
  local pixels = LETTERS * self:density()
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

---@param words string
---@param rgb integer that they will be written in, which spares rendering them twice
---@return number pixels
function Hud:measure(words, rgb)
  local line = self:line(words, rgb)
  return line and line.width or 0
end

--- Writes from a pixel, which is halfway up the letters, and returns where they end.
---@param words string
---@param x number
---@param y number
---@param rgb integer
---@param space? number pixels, beyond which the words are cut short
---@return number
function Hud:write(words, x, y, rgb, space)
  local line = self:line(words, rgb)
  while line and line.width > (space or math.huge) and #words > 1 do
    local length = math.min(math.floor(#words * space / line.width), #words - 1, font.LONGEST_LINE - #"…")
    words = font.cut(words, math.max(length, 0))
    line = self:line(words .. "…", rgb)
  end
  if not line then return x end
  self.screen:draw(line.texture, math.floor(x), math.floor(y - line.height / 2), line.width, line.height)
  return x + line.width
end

--- Words on a plate, as nearly centred on the pixel as the screen's edges allow. One that would cover an earlier label
--- moves up a line, or else is left out.
---@param words string
---@param x number
---@param y number
---@param plate integer its colour
---@param regardless? boolean of earlier labels
function Hud:label(words, x, y, plate, regardless)
  local line, width, height = self:line(words, BRIGHT), self.screen:size()
  if not line then return end
  local box = { w = line.width + line.height / 2, h = line.height * 1.2 }
  box.x = math.max(math.min(x - box.w / 2, width - box.w), 0)
  box.y = math.max(math.min(y - box.h / 2, height - self:bar_height() - box.h), 0)
  local function is_covering()
    for _, other in ipairs(regardless and {} or self.labels) do
      local across = box.x < other.x + other.w and other.x < box.x + box.w
      if across and box.y < other.y + other.h and other.y < box.y + box.h then return true end
    end
  end
  if is_covering() then box.y = box.y - box.h - 1 end
  if is_covering() then return end
  self.labels[#self.labels + 1] = box
  self.screen:fill(box.x, box.y, box.w, box.h, plate, 0.8)
  self:write(words, box.x + line.height / 4, box.y + box.h / 2, BRIGHT)
end

--- Or, with a width in points, a ring.
---@param x number
---@param y number
---@param radius number
---@param rgb integer
---@param width? number
function Hud:disc(x, y, radius, rgb, width)
  mark.shape, mark.width = shape_numbers[width and "ring" or "disc"], width or 0
  mark.x, mark.y, mark.radius, mark.color, mark.opacity = x, y, radius, rgb, 1
  self.screen:marks(address_of(mark), 1, 0, 0, 1)
end

--- A convex one.
---@param points number[]
---@param rgb integer
---@param opacity number
function Hud:polygon(points, rgb, opacity)
  mark.shape, mark.color, mark.opacity, mark.x, mark.y = shape_numbers.triangle, rgb, opacity, points[1], points[2]
  for i = 3, #points - 2, 2 do
    mark.x2, mark.y2, mark.x3, mark.y3 = unpack(points, i, i + 3)
    self.screen:marks(address_of(mark), 1, 0, 0, 1)
  end
end

--- A panel's backing, through which the mouse does not reach the level.
---@param x number
---@param y number
---@param width number
---@param height number
function Hud:plate(x, y, width, height)
  self.screen:fill(x, y, width, height, PANEL, 0.94)
  self:hotspot({ x = x, y = y, w = width, h = height }, {})
end

--- Draws, and takes hotspots, only inside the box.
---@param box throng.player.Rect
---@param draw fun()
function Hud:within(box, draw)
  self.bounds = box
  self.screen:clip(box.x, box.y, box.w, box.h)
  draw()
  self.screen:clip()
  self.bounds = nil
end

--- It answers until the next frame begins.
---@param box throng.player.Rect
---@param spot throng.player.Hotspot
function Hud:hotspot(box, spot)
  if self.bounds and not holds(self.bounds, box.x + box.w / 2, box.y + box.h / 2) then return end
  self.hotspots[#self.hotspots + 1] = { box = box, spot = spot }
end

--- The topmost at a pixel.
---@param x number
---@param y number
---@param wanted? string only one that answers to this
---@return throng.player.Hotspot?
function Hud:hotspot_at(x, y, wanted)
  for i = #self.hotspots, 1, -1 do
    local box, spot = self.hotspots[i].box, self.hotspots[i].spot
    if holds(box, x, y) and (not wanted or spot[wanted]) then return spot end
  end
end

--- Where the mouse is now.
---@param x number
---@param y number
function Hud:point_at(x, y)
  self.pointer_x, self.pointer_y = x, y
end

---@return number x
---@return number y both below 0 until the mouse has come into the window
function Hud:pointer() return self.pointer_x, self.pointer_y end

--- Lights a box up under the mouse, and acts when the button is let go there.
---@param box throng.player.Rect
---@param act fun()
function Hud:clickable(box, act)
  if holds(box, self.pointer_x, self.pointer_y) then self.screen:fill(box.x, box.y, box.w, box.h, POINTED) end
  local function release()
    if holds(box, self.pointer_x, self.pointer_y) then act() end
  end
  self:hotspot(box, { release = release })
end

---@param words string
---@param box throng.player.Rect
---@param on? boolean
---@param act fun()
function Hud:button(words, box, on, act)
  local ink = on and PANEL or BRIGHT
  self.screen:fill(box.x, box.y, box.w, box.h, BUTTON)
  self:clickable(box, act)
  if on then self.screen:fill(box.x, box.y, box.w, box.h, color.ACCENT) end
  self:write(words, box.x + (box.w - self:measure(words, ink)) / 2, box.y + box.h / 2, ink)
end

--- Shows a few words for a moment, above the status line.
---@param words string
function Hud:notify(words)
  self.notice = { words = words, ends = host.now() + math.max(NOTICE_SECONDS, #words / READING_SPEED) }
end

---@param title string
---@param stats string
---@param hint? string
function Hud:bar(title, stats, hint)
  local width, height, density = self.screen:size()
  local bar, padding = self:bar_height(), PADDING * density
  self.screen:fill(0, height - bar, width, bar, PANEL)
  local x = self:write(title, padding, height - bar / 2, color.ACCENT)
  x = self:write(stats, x + 2 * padding, height - bar / 2, BRIGHT)
  if hint then self:write(hint, math.max(x + 2 * padding, width - 100 * density), height - bar / 2, DIM) end
  self:hotspot({ x = 0, y = height - bar, w = width, h = bar }, {})
  if not self.notice or host.now() > self.notice.ends then return end
  self:label(self.notice.words, width / 2, height - bar - 2 * padding, PANEL, true)
end

--- Columns of keys, in the middle of the view; the rows draw closer in a small one.
---@param ... throng.player.HelpRow[]
function Hud:panel(...)
  local columns, most, width, height, density = { ... }, 1, self.screen:size()
  for _, rows in ipairs(columns) do
    most = math.max(most, #rows)
  end
  local padding, space = PADDING * density, height - self:bar_height()
  local column_width = math.min(HELP_COLUMN * density, (width - 2 * padding) / #columns)
  local line_height = math.min(LINE_HEIGHT * density, (space - 2 * padding) / most)
  local left, top = (width - #columns * column_width) / 2, (space - most * line_height) / 2
  self:plate(left - padding, top - padding, #columns * column_width + 2 * padding, most * line_height + 2 * padding)
  for column, rows in ipairs(columns) do
    for i, row in ipairs(rows) do
      local x, y = left + (column - 1) * column_width, top + (i - 0.5) * line_height
      if row.act then self:clickable({ x = x, y = y - line_height / 2, w = column_width, h = line_height }, row.act) end
      local on, keys = row.is_on and row.is_on(), HELP_KEYS * density
      if on then self:disc(x + keys, y, 3.5 * density, color.ACCENT) end
      self:write(row[1], x + (row[2] and padding or padding / 2), y, row[2] and BRIGHT or color.ACCENT)
      if row[2] then self:write(row[2], x + keys + padding, y, on and BRIGHT or DIM, column_width - keys - padding) end
    end
  end
end

--- The first line of each, wrapped.
---@private
---@param messages string[]
---@return string[]
function Hud:fault_lines(messages)
  local width, _, density = self.screen:size()
  local letters, lines = math.min((width / density - 2 * PADDING) / (LETTER_WIDTH * LETTERS), font.LONGEST_LINE), {}
  for i = 1, math.min(#messages, MOST_FAULTS) do
    lines[#lines + 1] = ""
    for word in font.cut(messages[i]:match("^[^\n]*"), LONGEST_FAULT):gmatch("%S+%s*") do
      if lines[#lines] ~= "" and #lines[#lines] + #word > letters then lines[#lines + 1] = "" end
      lines[#lines] = lines[#lines] .. word
    end
  end
  if #messages > MOST_FAULTS then
    lines[#lines + 1] = ("and %d more, in the terminal"):format(#messages - MOST_FAULTS)
  end
  return lines
end

--- Pixels that `faults` takes from the top of the screen.
---@param messages string[]
---@return number
function Hud:faults_height(messages)
  return messages[1] and (#self:fault_lines(messages) * LINE_HEIGHT + PADDING) * self:density() or 0
end

--- On a red band along the top.
---@param messages string[]
function Hud:faults(messages)
  if not messages[1] then return end
  local width, _, density = self.screen:size()
  self.screen:fill(0, 0, width, self:faults_height(messages), FAULT, 0.94)
  for i, line in ipairs(self:fault_lines(messages)) do
    self:write(line, PADDING * density, (PADDING / 2 + (i - 0.5) * LINE_HEIGHT) * density, BRIGHT)
  end
end

--- Begins a frame, and lets go of the text that the last did not use.
function Hud:sweep()
  self.hotspots, self.labels = {}, {}
  for key, line in pairs(self.lines) do
    if not line.used then
      line.texture:release()
      self.lines[key] = nil
    end
    line.used = false
  end
end

return Hud
