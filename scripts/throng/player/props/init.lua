-- The things that a scene's `look` can be dressed with.
local ground = require "throng.player.props.ground"
local outline = require "throng.player.graphics.outline"

local props = { wall = ground.wall }

--- Has one of the three ways to draw.
---@class throng.player.PropType
---@field keys string[] beside `type` and `shape`
---@field cover? fun(pen: throng.player.Pen, pieces: throng.player.Outline[], prop: throng.player.Prop) all its shapes
---@field along? fun(pen: throng.player.Pen, length: number, prop: throng.player.Prop) each edge, laid along +x
--- Each shape's bounding box, with the origin in its middle and its front toward +y.
---@field fit? fun(pen: throng.player.Pen, w: number, h: number, prop: throng.player.Prop)

---@type table<string, throng.player.PropType>
props.by_name = {}
for _, family in ipairs { "ground", "buildings", "market", "garden", "quay", "railway" } do
  for name, prop_type in pairs(require("throng.player.props." .. family).types) do
    props.by_name[name] = prop_type
  end
end

local function draw_fitted(pen, shape, prop, draw)
  local turn = (prop.facing or math.pi / 2) - math.pi / 2
  local turned = {}
  for _, piece in ipairs(outline.of_shape(shape)) do
    for _, number in ipairs(outline.turned(piece, -turn)) do
      turned[#turned + 1] = number
    end
  end
  local left, top, right, bottom = outline.bounds(turned)
  if right == left or bottom == top then return end
  draw(pen:at(0, 0, turn):at((left + right) / 2, (top + bottom) / 2), right - left, bottom - top, prop)
end

local function draw_along(pen, shape, prop, draw)
  local closed = shape.type ~= "line"
  for x1, y1, x2, y2 in outline.edges(shape.points or outline.of_shape(shape)[1], closed) do
    draw(pen:at(x1, y1, math.atan2(y2 - y1, x2 - x1)), math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2), prop)
  end
end

---@param pen throng.player.Pen
---@param prop throng.player.Prop
---@param level throng.player.Level
function props.draw(pen, prop, level)
  local prop_type = props.by_name[prop.type]
  if prop_type.cover then return prop_type.cover(pen, level:outlines(prop.shapes), prop) end
  for _, shape in ipairs(prop.shapes) do
    if prop_type.fit then
      draw_fitted(pen:on("solid"), level:shape(shape), prop, prop_type.fit)
    else
      draw_along(pen:on("solid"), level:shape(shape), prop, prop_type.along)
    end
  end
end

return props
