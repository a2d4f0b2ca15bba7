-- Who, or which door, is under the pointer.
local outline = require "throng.player.graphics.outline"

local picking = {}

local FIRST_RECORDED_ID = 2 ^ 46 -- from here on, an instance is played back and has no agent

--- The nearest whose body comes within `slack` pixels, of those whom no floor hides there.
---@param world throng.World
---@param viewer throng.player.Viewer
---@param pixel_x number
---@param pixel_y number
---@param slack number
---@return throng.Agent?
function picking.agent(world, viewer, pixel_x, pixel_y, slack)
  local camera, building, best, least = viewer.camera, viewer.building, nil, slack
  local drawn, _, hit = building:drawn(), viewer:point_at(pixel_x, pixel_y)
  local reach, x, y = slack / camera:unit(), camera:to_scene(pixel_x, pixel_y)
  local view = building.angled and {} or { x = x - reach, y = y - reach, w = 2 * reach, h = 2 * reach }
  for i = #drawn, 1, -1 do
    view.floor = drawn[i].name
    for instance in world:visible(view) do
      x, y = camera:from_scene(instance.x, instance.y, instance.z)
      local gap = math.sqrt((x - pixel_x) ^ 2 + (y - pixel_y) ^ 2) - instance.radius * camera:unit()
      if gap <= least and instance.kind >= 0 and instance.id < FIRST_RECORDED_ID then
        best, least = instance.id, gap
      end
    end
    if drawn[i] == hit then break end
  end
  return best and world:agent(best)
end

--- The same, for the doors on a point's floor, and in the scene's units.
---@param world throng.World
---@param level throng.player.Level
---@param point { [1]: number, [2]: number, floor: string }
---@param slack number
---@return { name: string, open: boolean }?
function picking.door(world, level, point, slack)
  local best, least = nil, slack / level.meter
  local x, y = level:from_scene(point[1], point[2])
  for _, obstacle in ipairs(world:obstacles()) do
    for _, piece in ipairs(obstacle.name and obstacle.floor == point.floor and level:outlines(obstacle.shapes) or {}) do
      local gap = outline.distance(piece, x, y)
      if gap <= least then
        best, least = obstacle, gap
      end
    end
  end
  return best
end

return picking
