-- Draws the library's overlays.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local screen = require "throng.love.screen"

local overlays = {}

local CIRCLE_SIDES = 24

--- By a mark's shape. `pixel` is in the scene's units.
---@type table<throng.MarkShape, fun(graphics: table, mark: throng.Mark, pixel: number, words?: string)>
local painters = {}

function painters.line(graphics, mark, pixel)
  graphics.setLineWidth(mark.width * pixel)
  graphics.line(mark.x, mark.y, mark.x2, mark.y2)
end

function painters.triangle(graphics, mark)
  local x, y = mark.x, mark.y
  graphics.polygon("fill", x, y, mark.x2, mark.y2, mark.x3, mark.y3)
end

function painters.box(graphics, mark) graphics.rectangle("fill", mark.x, mark.y, mark.x2 - mark.x, mark.y2 - mark.y) end

function painters.ring(graphics, mark, pixel)
  graphics.setLineWidth(mark.width * pixel)
  graphics.circle("line", mark.x, mark.y, mark.radius, CIRCLE_SIDES)
end

function painters.disc(graphics, mark) graphics.circle("fill", mark.x, mark.y, mark.radius, CIRCLE_SIDES) end

function painters.text(graphics, mark, pixel, words)
  -- LÖVE raises at a name that is not UTF-8.
  local font = graphics.getFont()
  local is_text, width = pcall(font.getWidth, font, words)
  if is_text then graphics.print(words, mark.x, mark.y, 0, pixel, pixel, width / 2, font:getHeight() / 2) end
end

--- Draws overlays over what the current transform shows, in the current font. It waits for a pipelined tick.
---@param world throng.World
---@param names string|string[] of `throng.overlays.names`
---@param options? throng.OverlayOptions as for `world:overlays`; the view and `pixel` are filled in
function overlays.draw(world, names, options)
  local path = "throng.love.draw_overlays:"
  core.peek(world, path)
  local graphics, request = screen.graphics(path), {}
  if not screen.view(graphics, world, 0, request) then return end
  local x1, y1 = graphics.inverseTransformPoint(0, 0)
  local x2, y2 = graphics.inverseTransformPoint(100, 0)
  request.pixel = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2) / 100
  for key, value in pairs(check.table(options or request, path)) do
    request[key] = value
  end
  local marks = world:marks(names, request)
  graphics.push("all")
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
    painters[shape](graphics, mark, request.pixel, words)
  end
  graphics.pop()
end

return overlays
