-- The picture of `throng check`: numbered findings on a heat map with trails, and a legend.
local Level = require "throng.player.graphics.level"
local Pen = require "throng.player.graphics.pen"
local color = require "throng.player.graphics.color"
local ffi = require "ffi"
local font = require "throng.player.graphics.font"
local host = require "throng.player.host"
local outline = require "throng.player.graphics.outline"
local report = require "throng.cli.report"
local svg = require "throng.player.graphics.svg"

---@class throng.cli.Picture
---@field private world throng.World
---@field private level throng.player.Level
---@field private cell number metres
---@field private columns integer
---@field private rows integer
---@field private visits any by cell, summed over the records
---@field private records integer
---@field private trails table<number, number[]> by id; pixels
---@field private trail_list number[][]
---@field private scale number pixels a metre
local Picture = {}
Picture.__index = Picture

local MAP_WIDTH, MAP_HEIGHT, MARGIN, TOP, LEGEND_WIDTH = 1100, 820, 24, 60, 440 -- pixels
local LINE, LETTERS, LINE_LENGTH = 19, 14, 50 -- pixels, pixels and characters
local MOST_CELLS, SMALLEST_CELL = 160, 0.5 -- along a side; metres
local MOST_TRAILS, LONGEST_TRAIL = 120, 1800 -- points
local MOST_LISTED = 12
local PAPER, FLOOR, WALL, GOAL, TRAIL, MARK, FAINT =
  0xffffff, 0xf3f1ec, 0x4a4f5a, 0x2e8b57, 0x1f4f8f, 0x6a1fb0, 0x62666e
local HEAT = { FLOOR, 0xfbe6a2, 0xf7b955, 0xea6f35, 0xb81f2d }
local HOTTEST, HEAT_STEPS = 3, 24 -- people a square metre

---@param world throng.World
---@return throng.cli.Picture
function Picture.new(world)
  local level = Level.new(world)
  local cell = math.max(math.max(level.width, level.height) / MOST_CELLS, SMALLEST_CELL)
  local columns, rows = math.ceil(level.width / cell), math.ceil(level.height / cell)
  return setmetatable({
    world = world,
    level = level,
    cell = cell,
    columns = columns,
    rows = rows,
    visits = ffi.new("double[?]", columns * rows),
    records = 0,
    trails = {},
    trail_list = {},
    scale = math.min(MAP_WIDTH / level.width, MAP_HEIGHT / level.height),
  }, Picture)
end

---@private
---@param instance throng.Instance
---@param x number metres
---@param y number
function Picture:extend_trail(instance, x, y)
  local trail = self.trails[instance.id]
  local jumped = #trail > 0
    and math.abs(x - trail[#trail - 1]) + math.abs(y - trail[#trail]) > 2 + 2 * instance.speed / self.level.meter
  if jumped and #self.trail_list < 2 * MOST_TRAILS then
    trail = {}
    self.trails[instance.id], self.trail_list[#self.trail_list + 1] = trail, trail
  elseif jumped or #trail >= 2 * LONGEST_TRAIL then
    return
  end
  trail[#trail + 1], trail[#trail + 2] = x, y
end

--- Adds everybody to the heat map, and an even sample of them to the trails.
function Picture:record()
  local people, count = self.world:instances()
  local stride = math.ceil(count / MOST_TRAILS * 2)
  for i = 0, count - 1 do
    local instance = people[i]
    local x, y = self.level:from_scene(instance.x, instance.y)
    local column, row = math.floor(x / self.cell), math.floor(y / self.cell)
    if column >= 0 and column < self.columns and row >= 0 and row < self.rows then
      self.visits[row * self.columns + column] = self.visits[row * self.columns + column] + 1
    end
    if instance.id % stride == 0 and #self.trail_list < MOST_TRAILS and not self.trails[instance.id] then
      self.trails[instance.id] = {}
      table.insert(self.trail_list, self.trails[instance.id])
    end
    if self.trails[instance.id] then self:extend_trail(instance, x, y) end
  end
  self.records = self.records + 1
end

--- The scale goes by the square root of density, which spreads the low figures that most of a level has.
---@param share number of the scale, 0 to 1
---@return integer
local function heat_color(share)
  local along = math.floor(share * HEAT_STEPS + 0.5) / HEAT_STEPS * (#HEAT - 1)
  local low = math.min(math.floor(along), #HEAT - 2)
  return color.mix(HEAT[low + 1], HEAT[low + 2], along - low)
end

--- People a square metre, on average, smoothed over the cells around.
---@private
---@param column integer
---@param row integer
---@return number
function Picture:density(column, row)
  local sum, weights = 0, 0
  for y = math.max(row - 1, 0), math.min(row + 1, self.rows - 1) do
    for x = math.max(column - 1, 0), math.min(column + 1, self.columns - 1) do
      local weight = (x == column and 2 or 1) * (y == row and 2 or 1)
      sum, weights = sum + weight * self.visits[y * self.columns + x], weights + weight
    end
  end
  return sum / weights / math.max(self.records, 1) / self.cell ^ 2
end

---@private
---@param screen throng.player.Screen
function Picture:paint_heat(screen)
  local function edge(index) return math.floor(index * self.cell * self.scale + 0.5) end
  for row = 0, self.rows - 1 do
    for column = 0, self.columns - 1 do
      local rgb = heat_color(math.sqrt(math.min(self:density(column, row) / HOTTEST, 1)))
      screen:fill(
        MARGIN + edge(column),
        TOP + edge(row),
        edge(column + 1) - edge(column),
        edge(row + 1) - edge(row),
        rgb
      )
    end
  end
end

---@param screen throng.player.Screen
---@param image? throng.player.Image
---@param x number
---@param y number
---@param centred? boolean
local function paste(screen, image, x, y, centred)
  if not image then return end
  local texture, width, height = screen:texture(image), image:size()
  if centred then
    x, y = x - width / 2, y - height / 2
  end
  screen:draw(texture, math.floor(x + 0.5), math.floor(y + 0.5), width, height)
  texture:release()
  image:release()
end

---@param screen throng.player.Screen
---@param pen throng.player.Pen
---@param scale number
---@param x number
---@param y number
local function paint(screen, pen, scale, x, y)
  local width, height = screen:size()
  paste(screen, host.svg(svg.document(width, height, svg.group(pen.drawing.floor, scale, x, y))), 0, 0)
end

---@private
---@param screen throng.player.Screen
function Picture:paint_level(screen)
  local pen, level, pixel = Pen.new(), self.level, 1 / self.scale
  for _, trail in ipairs(self.trail_list) do
    if #trail >= 4 then pen:line(trail, TRAIL, pixel, 0.45) end
  end
  for _, obstacle in ipairs(self.world:obstacles()) do
    for _, piece in ipairs(level:outlines(obstacle.shapes)) do
      pen:fill(piece, WALL, obstacle.open and 0.25 or 1)
    end
  end
  for _, goal in ipairs(self.world:goals()) do
    for _, piece in ipairs(level:outlines(goal.shapes)) do
      pen:edge(piece, GOAL, 1.5 * pixel, 0.9)
    end
  end
  pen:edge(outline.rect(0, 0, level.width, level.height), WALL, 3 * pixel)
  paint(screen, pen, self.scale, MARGIN, TOP)
end

---@param text string
---@return string[]
local function wrapped(text)
  local lines = {}
  for word in report.plain(text):gmatch("[^ ]+") do
    local fits = #lines > 0 and #lines[#lines] + 1 + #word <= LINE_LENGTH
    lines[fits and #lines or #lines + 1] = fits and lines[#lines] .. " " .. word or word
  end
  return lines
end

--- Words and numbered discs, in pixels, gathered before the picture's size is known.
---@alias throng.cli.Lettering { words: string, x: number, y: number, rgb: integer, disc: boolean? }[]

--- A ring at each finding, with its number beside it where no other is.
---@private
---@param pen throng.player.Pen
---@param lettering throng.cli.Lettering
---@param findings throng.checker.Finding[]
function Picture:mark(pen, lettering, findings)
  local discs = {}
  local function is_free(x, y)
    for _, disc in ipairs(discs) do
      if (disc.x - x) ^ 2 + (disc.y - y) ^ 2 < 26 ^ 2 then return false end
    end
    return x > MARGIN
      and y > TOP
      and x < MARGIN + self.level.width * self.scale
      and y < TOP + self.level.height * self.scale
  end
  for number, finding in ipairs(findings) do
    local x, y = self.level:from_scene(finding.x, finding.y)
    x, y = MARGIN + x * self.scale, TOP + y * self.scale
    local disc = { words = tostring(number), x = x, y = y, rgb = PAPER, disc = true }
    for try = 0, 7 do
      disc.x, disc.y = x + 34 * math.cos((try - 1) * math.pi / 4), y + 34 * math.sin((try - 1) * math.pi / 4)
      if is_free(disc.x, disc.y) then break end
    end
    pen:edge(outline.oval(x, y, 22, 22), PAPER, 6)
    pen:edge(outline.oval(x, y, 22, 22), MARK, 3)
    discs[#discs + 1], lettering[#lettering + 1] = disc, disc
  end
end

--- What the colours and lines mean.
---@param pen throng.player.Pen
---@param lettering throng.cli.Lettering
---@param left number
---@return number bottom
local function add_key(pen, lettering, left)
  local width = LEGEND_WIDTH - 2 * MARGIN
  local function say(words, x, y) table.insert(lettering, { words = words, x = x, y = y, rgb = FAINT }) end
  say("People a square metre, on average", left, TOP)
  for step = 0, HEAT_STEPS do
    local piece = width / (HEAT_STEPS + 1)
    pen:fill(outline.rect(left + step * piece, TOP + 24, piece + 1, 14), heat_color(step / HEAT_STEPS))
  end
  for _, density in ipairs { 0, 0.1, 0.5, 1, 2, HOTTEST } do
    say(tostring(density), left + (width - 10) * math.sqrt(density / HOTTEST), TOP + 41)
  end
  for i, entry in ipairs { { "trails", TRAIL, 1 }, { "goals", GOAL, 2 }, { "walls", WALL, 9 } } do
    local x = left + (i - 1) * 120
    pen:line({ x, TOP + 79, x + 28, TOP + 79 }, entry[2], entry[3])
    say(entry[1], x + 36, TOP + 70)
  end
  return TOP + 112
end

---@param lettering throng.cli.Lettering
---@param findings throng.checker.Finding[]
---@param describe fun(finding: throng.checker.Finding): string[]
---@param left number
---@param y number
---@return number bottom
local function add_list(lettering, findings, describe, left, y)
  for number = 1, math.min(#findings, MOST_LISTED) do
    table.insert(lettering, { words = tostring(number), x = left + 12, y = y + 9, rgb = PAPER, disc = true })
    for part, text in ipairs(describe(findings[number])) do
      for _, words in ipairs(wrapped(text)) do
        table.insert(lettering, { words = words, x = left + 34, y = y, rgb = part == 1 and MARK or color.INK })
        y = y + LINE
      end
    end
    y = y + LINE * 0.7
  end
  if #findings <= MOST_LISTED then return y end
  table.insert(
    lettering,
    { words = ("and %d more, in the report"):format(#findings - MOST_LISTED), x = left, y = y, rgb = FAINT }
  )
  return y + LINE
end

---@param title string
---@param findings throng.checker.Finding[]
---@param describe fun(finding: throng.checker.Finding): string[]
---@return string bytes
function Picture:png(title, findings, describe)
  local map_width, map_height = math.ceil(self.level.width * self.scale), math.ceil(self.level.height * self.scale)
  local pen, lettering, left = Pen.new(), {}, 2 * MARGIN + math.max(map_width, LEGEND_WIDTH)
  self:mark(pen, lettering, findings)
  local bottom = add_list(lettering, findings, describe, left, add_key(pen, lettering, left))
  local width, height = left + LEGEND_WIDTH, math.ceil(math.max(TOP + map_height, bottom)) + MARGIN
  local screen = host.offscreen(width, height)
  screen:fill(0, 0, width, height, PAPER)
  screen:clip(MARGIN, TOP, map_width, map_height)
  self:paint_heat(screen)
  self:paint_level(screen)
  screen:clip()
  for _, item in ipairs(lettering) do
    if item.disc then pen:fill(outline.oval(item.x, item.y, 12, 12), MARK) end
  end
  paint(screen, pen, 1, 0, 0)
  paste(screen, font.render(report.plain(title), 20, color.INK), MARGIN, 18)
  for _, item in ipairs(lettering) do
    paste(screen, font.render(item.words, LETTERS, item.rgb), item.x, item.y, item.disc)
  end
  local bytes = screen:png()
  screen:release()
  return bytes
end

return Picture
