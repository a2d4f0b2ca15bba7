-- The buttons that choose a floor, in the bottom left corner, with the highest on top.
local font = require "throng.player.graphics.font"

local floor_list = {}

local WIDTH, ROW, GAP, MARGIN = 120, 24, 3, 14 -- points
local MOST_ROWS, LONGEST_NAME = 8, 14

---@param viewer throng.player.Viewer
function floor_list.draw(viewer)
  local hud, building = viewer.hud, viewer.building
  if building.is_flat then return end
  local floors, density, shown = building.floors, hud:density(), 1
  for i, floor in ipairs(floors) do
    if floor == building.shown then shown = i end
  end
  local count = math.min(#floors, MOST_ROWS)
  local first = math.min(math.max(shown - MOST_ROWS / 2, 1), #floors - count + 1)
  local function row(number)
    local y = viewer.camera.height - (MARGIN + number * (ROW + GAP)) * density
    return { x = MARGIN * density, y = y, w = WIDTH * density, h = ROW * density }
  end
  local top, gap = row(count + 1), GAP * density
  hud:plate(top.x - gap, top.y - gap, top.w + 2 * gap, (count + 1) * (top.h + gap) + gap)
  hud:button("All floors", top, building.angled, function() viewer:set_angled(not building.angled) end)
  for number = 1, count do
    local floor = floors[first + number - 1]
    local on = floor == building.shown and not building.angled
    hud:button(font.cut(floor.name, LONGEST_NAME), row(number), on, function() viewer:show_floor(floor) end)
  end
end

return floor_list
