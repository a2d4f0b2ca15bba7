-- Draws the library's overlays.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local screen = require "throng.love.screen"

local overlays = {}

local CIRCLE_SIDES = 24

--- By a mark's shape. `x` and `y` are the mark's, counted from the anchor, and `pixel` is in the scene's units.
---@type table<string, fun(graphics: table, mark: throng.Mark, x: number, y: number, pixel: number, words?: string)>
local painters = {}

function painters.line(graphics, mark, x, y, pixel)
  graphics.setLineWidth(mark.width * pixel)
  graphics.line(x, y, x + mark.x2 - mark.x, y + mark.y2 - mark.y)
end

function painters.triangle(graphics, mark, x, y)
  local dx, dy = x - mark.x, y - mark.y
  graphics.polygon("fill", x, y, mark.x2 + dx, mark.y2 + dy, mark.x3 + dx, mark.y3 + dy)
end

function painters.box(graphics, mark, x, y) graphics.rectangle("fill", x, y, mark.x2 - mark.x, mark.y2 - mark.y) end

function painters.ring(graphics, mark, x, y, pixel)
  graphics.setLineWidth(mark.width * pixel)
  graphics.circle("line", x, y, mark.radius, CIRCLE_SIDES)
end

function painters.disc(graphics, mark, x, y) graphics.circle("fill", x, y, mark.radius, CIRCLE_SIDES) end

function painters.text(graphics, _, x, y, pixel, words)
  -- LÖVE raises at a name that is not UTF-8.
  local font = graphics.getFont()
  local is_text, width = pcall(font.getWidth, font, words)
  if is_text then graphics.print(words, x, y, 0, pixel, pixel, width / 2, font:getHeight() / 2) end
end

--- Draws overlays over what the current transform shows, in the current font. It waits for a pipelined tick.
---@param world throng.World
---@param names string|string[] of `throng.overlays.names`
---@param options? throng.OverlayOptions as for `world:overlays`; the view, `pixel` and `floor` have defaults
function overlays.draw(world, names, options)
  local path = "throng.love.draw_overlays:"
  core.peek(world, path)
  local graphics, request = screen.graphics(path), {}
  if not screen.view(graphics, world, 0, request) then return end
  screen.push(graphics, world, "transform")
  local x1, y1 = graphics.inverseTransformPoint(0, 0)
  local x2, y2 = graphics.inverseTransformPoint(100, 0)
  graphics.pop()
  request.pixel = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2) / 100
  for key, value in pairs(check.table(options or request, path)) do
    request[key] = value
  end
  if request.floor == nil and not select(2, screen.floor(world, nil, path)) then request.floor = "ground" end
  local marks = world:marks(names, request)
  local anchor_x, anchor_y = screen.push(graphics, world, "all")
  graphics.setShader()
  graphics.setLineStyle("rough")
  graphics.setLineJoin("none")
  for shape, mark, words in marks do
    local color = mark.color
    graphics.setColor(
      math.floor(color / 65536) / 255,
      math.floor(color / 256) % 256 / 255,
      color % 256 / 255,
      mark.opacity
    )
    painters[shape](graphics, mark, mark.x - anchor_x, mark.y - anchor_y, request.pixel, words)
  end
  graphics.pop()
end

return overlays
