-- Who, or which door, is under the pointer.
local outline = require "throng.player.graphics.outline"

local picking = {}

local FIRST_RECORDED_ID = 2 ^ 46 -- from here on, an instance is played back and has no agent

--- The nearest whose body comes within `slack` of the point, all in the scene's units.
---@param world throng.World
---@param x number
---@param y number
---@param slack number
---@return throng.Agent?
function picking.agent(world, x, y, slack)
  local best, least = nil, slack
  for instance in world:visible { x = x - slack, y = y - slack, w = 2 * slack, h = 2 * slack } do
    local gap = math.sqrt((instance.x - x) ^ 2 + (instance.y - y) ^ 2) - instance.radius
    if gap <= least and instance.kind >= 0 and instance.id < FIRST_RECORDED_ID then
      best, least = instance.id, gap
    end
  end
  return best and world:agent(best)
end

--- The same, for doors.
---@param world throng.World
---@param level throng.player.Level
---@param x number
---@param y number
---@param slack number
---@return { name: string, open: boolean }?
function picking.door(world, level, x, y, slack)
  local best, least = nil, slack / level.meter
  x, y = level:from_scene(x, y)
  for _, obstacle in ipairs(world:obstacles()) do
    for _, piece in ipairs(obstacle.name and level:outlines(obstacle.shapes) or {}) do
      local gap = outline.distance(piece, x, y)
      if gap <= least then
        best, least = obstacle, gap
      end
    end
  end
  return best
end

return picking
