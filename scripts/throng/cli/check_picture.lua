-- The picture of `throng check`: numbered findings on a heat map with trails for each floor, and a legend.
local Building = require "throng.player.building"
local Level = require "throng.player.graphics.level"
local Pen = require "throng.player.graphics.pen"
local color = require "throng.player.graphics.color"
local ffi = require "ffi"
local font = require "throng.player.graphics.font"
local host = require "throng.player.host"
local outline = require "throng.player.graphics.outline"
local report = require "throng.cli.report"
local svg = require "throng.player.graphics.svg"
local ways = require "throng.player.scenery.ways"

--- The map of one floor.
---@class throng.cli.Plan
---@field name string
---@field visits any by cell, summed over the records
---@field total number of those
---@field trails number[][]
---@field x? number the pixel of its corner, if it has a place in the picture
---@field y? number

---@class throng.cli.Picture
---@field private world throng.World
---@field private level throng.player.Level
---@field private cell number metres
---@field private columns integer
---@field private rows integer
---@field private plans throng.cli.Plan[] by the number of the floor, from 0
---@field private records integer
---@field private trails table<number, { floor: integer, [integer]: number }> by id
---@field private trail_count integer
---@field private scale number pixels a metre
local Picture = {}
Picture.__index = Picture

local MAP_WIDTH, MAP_HEIGHT, MARGIN, TOP, LEGEND_WIDTH = 1100, 820, 24, 60, 440 -- pixels
local LINE, LETTERS, LINE_LENGTH = 19, 14, 50 -- pixels, pixels and characters
local MOST_CELLS, SMALLEST_CELL = 160, 0.5 -- along a side; metres
local MOST_TRAILS, LONGEST_TRAIL = 120, 1800 -- points
local MOST_LISTED, MOST_PLANS = 12, 9
local CAPTION = 30 -- pixels above the plan of each of several floors
local PAPER, FLOOR, WALL, GOAL, TRAIL, MARK, FAINT =
  0xffffff, 0xf3f1ec, 0x4a4f5a, 0x2e8b57, 0x1f4f8f, 0x6a1fb0, 0x62666e
local VOID = 0xc5c9d1 -- where a floor has no ground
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
    plans = {},
    records = 0,
    trails = {},
    trail_count = 0,
    scale = 1,
  }, Picture)
end

---@private
---@param number integer of a floor
---@return throng.cli.Plan
function Picture:plan(number)
  self.plans[number] = self.plans[number]
    or { visits = ffi.new("double[?]", self.columns * self.rows), total = 0, trails = {} }
  return self.plans[number]
end

---@private
---@param instance throng.Instance
function Picture:start_trail(instance)
  self.trails[instance.id], self.trail_count = { floor = instance.floor }, self.trail_count + 1
  table.insert(self:plan(instance.floor).trails, self.trails[instance.id])
end

---@private
---@param instance throng.Instance
---@param x number metres
---@param y number
function Picture:extend_trail(instance, x, y)
  local trail = self.trails[instance.id]
  local jumped = #trail > 0
    and math.abs(x - trail[#trail - 1]) + math.abs(y - trail[#trail]) > 2 + 2 * instance.speed / self.level.meter
  jumped = jumped or trail.floor ~= instance.floor
  if jumped and self.trail_count < 3 * MOST_TRAILS then
    self:start_trail(instance)
    trail = self.trails[instance.id]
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
      local plan, cell = self:plan(instance.floor), row * self.columns + column
      plan.visits[cell], plan.total = plan.visits[cell] + 1, plan.total + 1
    end
    if instance.id % stride == 0 and self.trail_count < MOST_TRAILS and not self.trails[instance.id] then
      self:start_trail(instance)
    end
    if self.trails[instance.id] then self:extend_trail(instance, x, y) end
  end
  self.records = self.records + 1
end

--- The scale goes by the square root of density, which spreads the low figures that most of a level has.
---@param share number of the scale, 0 to 1
---@return integer
local function heat_color(share) return color.gradient(HEAT, share, HEAT_STEPS) end

--- People a square metre, on average, smoothed over the cells around.
---@private
---@param plan throng.cli.Plan
---@param column integer
---@param row integer
---@return number
function Picture:density(plan, column, row)
  local sum, weights = 0, 0
  for y = math.max(row - 1, 0), math.min(row + 1, self.rows - 1) do
    for x = math.max(column - 1, 0), math.min(column + 1, self.columns - 1) do
      local weight = (x == column and 2 or 1) * (y == row and 2 or 1)
      sum, weights = sum + weight * plan.visits[y * self.columns + x], weights + weight
    end
  end
  return sum / weights / math.max(self.records, 1) / self.cell ^ 2
end

---@private
---@param screen throng.player.Screen
---@param plan throng.cli.Plan
function Picture:paint_heat(screen, plan)
  local function edge(index) return math.floor(index * self.cell * self.scale + 0.5) end
  for row = 0, self.rows - 1 do
    for column = 0, self.columns - 1 do
      local rgb = heat_color(math.sqrt(self:density(plan, column, row) / HOTTEST))
      screen:fill(
        plan.x + edge(column),
        plan.y + edge(row),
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
  local groups = svg.group(pen.drawing.floor, scale, x, y) .. svg.group(pen.drawing.solid, scale, x, y)
  paste(screen, host.svg(svg.document(width, height, groups)), 0, 0)
end

---@private
---@param screen throng.player.Screen
---@param plan throng.cli.Plan
---@param building throng.player.Building
function Picture:paint_level(screen, plan, building)
  local pen, level, pixel, floor = Pen.new(), self.level, 1 / self.scale, building:floor(plan.name)
  ---@cast floor throng.player.Floor
  local whole = outline.rect(0, 0, level.width, level.height)
  local beyond = { whole }
  for i, ring in ipairs(floor.rings) do
    beyond[i + 1] = outline.reversed(ring)
  end
  if not building.is_flat then pen:region(beyond, VOID) end
  for _, link in ipairs(building.links) do
    if link:ends_on(floor) then ways.draw_link(pen, link, floor, building.projection) end
  end
  pen = pen:on("solid")
  for _, trail in ipairs(plan.trails) do
    if #trail >= 4 then pen:line(trail, TRAIL, pixel, 0.45) end
  end
  for _, obstacle in ipairs(self.world:obstacles()) do
    for _, piece in ipairs(obstacle.floor == plan.name and level:outlines(obstacle.shapes) or {}) do
      pen:fill(piece, WALL, obstacle.open and 0.25 or 1)
    end
  end
  for _, goal in ipairs(self.world:goals()) do
    for _, piece in ipairs(goal.floor == plan.name and level:outlines(goal.shapes) or {}) do
      pen:edge(piece, GOAL, 1.5 * pixel, 0.9)
    end
  end
  pen:edge(whole, WALL, 3 * pixel)
  paint(screen, pen, self.scale, plan.x, plan.y)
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
---@param plan throng.cli.Plan
function Picture:mark(pen, lettering, findings, plan)
  local discs = {}
  local function is_free(x, y)
    for _, disc in ipairs(discs) do
      if (disc.x - x) ^ 2 + (disc.y - y) ^ 2 < 26 ^ 2 then return false end
    end
    return x > plan.x
      and y > plan.y
      and x < plan.x + self.level.width * self.scale
      and y < plan.y + self.level.height * self.scale
  end
  local function ring(number, finding)
    local x, y = self.level:from_scene(finding.x, finding.y)
    x, y = plan.x + x * self.scale, plan.y + y * self.scale
    local disc = { words = tostring(number), x = x, y = y, rgb = PAPER, disc = true }
    for try = 0, 7 do
      disc.x, disc.y = x + 34 * math.cos((try - 1) * math.pi / 4), y + 34 * math.sin((try - 1) * math.pi / 4)
      if is_free(disc.x, disc.y) then break end
    end
    pen:edge(outline.oval(x, y, 22, 22), PAPER, 6)
    pen:edge(outline.oval(x, y, 22, 22), MARK, 3)
    discs[#discs + 1], lettering[#lettering + 1] = disc, disc
  end
  for number, finding in ipairs(findings) do
    if (finding.floor or "ground") == plan.name then ring(number, finding) end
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

--- The floors with findings, and then the busiest, as far as there is room; from the highest.
---@private
---@param building throng.player.Building
---@param findings throng.checker.Finding[]
---@return throng.cli.Plan[]
function Picture:choose_plans(building, findings)
  local plans, ranks = {}, {}
  for number = #findings, 1, -1 do
    ranks[findings[number].floor or "ground"] = number
  end
  for i, floor in ipairs(self.world:floors()) do
    plans[i] = self:plan(i - 1)
    plans[i].name = floor.name
  end
  table.sort(plans, function(a, b)
    if ranks[a.name] ~= ranks[b.name] then return (ranks[a.name] or math.huge) < (ranks[b.name] or math.huge) end
    return a.total > b.total or a.total == b.total and a.name < b.name
  end)
  plans = { unpack(plans, 1, math.min(#plans, MOST_PLANS)) }
  table.sort(plans, function(a, b)
    local z, other = building:floor(a.name).z, building:floor(b.name).z
    return z > other or z == other and a.name < b.name
  end)
  return plans
end

--- In as many columns as makes them largest.
---@private
---@param plans throng.cli.Plan[]
---@return integer width of them all
---@return integer height
function Picture:lay_out(plans)
  local level, caption, across = self.level, plans[2] and CAPTION or 0, 1
  self.scale = 0
  for columns = 1, #plans do
    local width = (MAP_WIDTH + MARGIN) / columns - MARGIN
    local height = (plans[2] and 1.5 or 1) * MAP_HEIGHT / math.ceil(#plans / columns) - caption
    local scale = math.min(width / level.width, height / level.height)
    if scale > self.scale then
      self.scale, across = scale, columns
    end
  end
  local width, height = math.ceil(level.width * self.scale) + MARGIN, math.ceil(level.height * self.scale) + caption
  for i, plan in ipairs(plans) do
    plan.x, plan.y = MARGIN + (i - 1) % across * width, TOP + caption + math.floor((i - 1) / across) * height
  end
  return across * width - MARGIN, math.ceil(#plans / across) * height
end

---@param title string
---@param findings throng.checker.Finding[]
---@param describe fun(finding: throng.checker.Finding): string[]
---@return string bytes
function Picture:png(title, findings, describe)
  local building = Building.new(self.world, self.level)
  local plans = self:choose_plans(building, findings)
  local map_width, map_height = self:lay_out(plans)
  local pen, lettering, left = Pen.new(), {}, 2 * MARGIN + math.max(map_width, LEGEND_WIDTH)
  for _, plan in ipairs(plans) do
    self:mark(pen, lettering, findings, plan)
    local caption = { words = report.plain(plan.name), x = plan.x, y = plan.y - LINE - 2, rgb = color.INK }
    lettering[#lettering + 1] = plans[2] and caption or nil
  end
  local bottom = add_list(lettering, findings, describe, left, add_key(pen, lettering, left))
  local width, height = left + LEGEND_WIDTH, math.ceil(math.max(TOP + map_height, bottom)) + MARGIN
  local screen = host.offscreen(width, height)
  screen:fill(0, 0, width, height, PAPER)
  for _, plan in ipairs(plans) do
    screen:clip(plan.x, plan.y, math.ceil(self.level.width * self.scale), math.ceil(self.level.height * self.scale))
    self:paint_heat(screen, plan)
    self:paint_level(screen, plan, building)
  end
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
