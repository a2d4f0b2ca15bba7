-- How the level lies in the picture: as a plan, or from an angle, with what is higher further up. Both are in metres.

---@class throng.player.Projection
---@field level throng.player.Level
---@field angled boolean
---@field width number of the picture
---@field height number
---@field shear number to the right, for each metre to the south
---@field squash number down, likewise
---@field rise number up, for each metre of height
---@field private left number where the level's corner is, at a height of 0
---@field private top number
local Projection = {}
Projection.__index = Projection

local SHEARS, SQUASH = { -0.4, 0.4, -0.15, 0.15 }, 0.6
local MARGIN = 0.025 -- of the picture's width
local LEAST_RISE, MOST_RISE = 1, 8
local CLEARED = 1.08 -- times the depth that two floors share, which leaves a gap between them
local LEAST_STOREY = 2 -- metres

---@param level throng.player.Level
---@return throng.player.Projection
function Projection.plan(level)
  local plan = { level = level, angled = false, width = level.width, height = level.height, left = 0, top = 0 }
  plan.shear, plan.squash, plan.rise = 0, 1, 0
  return setmetatable(plan, Projection)
end

--- Level floors are drawn so far apart that they do not hide each other. Uneven ground keeps its true shape.
---@param floors throng.player.Floor[] from the lowest
---@return number
local function rise_for(floors)
  local rise = LEAST_RISE
  for i, upper in ipairs(floors) do
    if upper.heights then return LEAST_RISE end
    for j = 1, i - 1 do
      local box, lower = upper.box, floors[j]
      local across = math.min(box.right, lower.box.right) - math.max(box.left, lower.box.left)
      local depth = math.min(box.bottom, lower.box.bottom) - math.max(box.top, lower.box.top)
      if across > 0 and upper.z - lower.z >= LEAST_STOREY then
        rise = math.max(rise, CLEARED * SQUASH * depth / (upper.z - lower.z))
      end
    end
  end
  return math.min(rise, MOST_RISE)
end

--- How well the flights show, of which one that is seen edge on does not at all.
---@param view throng.player.Projection
---@param links throng.player.Link[]
---@return number
local function clarity(view, links)
  local sum = 0
  for _, link in ipairs(links) do
    if link.is_flight then
      local x, y = view:place(link:point(0, 0))
      local along_x, along_y = view:place(link:point(1, 0))
      local across_x, across_y = view:place(link:point(0, 1))
      sum = sum
        + math.abs(math.sin(math.atan2(along_y - y, along_x - x) - math.atan2(across_y - y, across_x - x))) ^ 0.5
    end
  end
  return sum
end

--- From the south, and from whichever side shows the flights best.
---@param level throng.player.Level
---@param floors throng.player.Floor[] from the lowest
---@param links throng.player.Link[]
---@return throng.player.Projection
function Projection.oblique(level, floors, links)
  local view = { level = level, angled = true, squash = SQUASH, rise = rise_for(floors) }
  view.left, view.top = 0, 0
  setmetatable(view, Projection)
  local best, clearest = 0, -1
  for _, shear in ipairs(SHEARS) do
    view.shear = shear
    if clarity(view, links) > clearest then
      best, clearest = shear, clarity(view, links)
    end
  end
  view.shear = best
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, floor in ipairs(floors) do
    for _, ring in ipairs(floor.rings) do
      for i = 1, #ring, 2 do
        local x, y = math.min(math.max(ring[i], 0), level.width), math.min(math.max(ring[i + 1], 0), level.height)
        x, y = view:place(x, y, floor:height(x, y))
        left, top, right, bottom = math.min(left, x), math.min(top, y), math.max(right, x), math.max(bottom, y)
      end
    end
  end
  local margin = MARGIN * (right - left) + 1
  view.left, view.top = margin - left, margin - top
  view.width, view.height = right - left + 2 * margin, bottom - top + 2 * margin
  return view
end

--- From the level to the picture.
---@param x number
---@param y number
---@param z number
---@return number, number
function Projection:place(x, y, z) return self.left + x + self.shear * y, self.top + self.squash * y - self.rise * z end

--- And back, to the point at that height.
---@param x number
---@param y number
---@param z number
---@return number, number
function Projection:unplace(x, y, z)
  y = (y - self.top + self.rise * z) / self.squash
  return x - self.left - self.shear * y, y
end

--- From the scene's units to the picture.
---@param x number
---@param y number
---@param z? number
---@return number, number
function Projection:from_scene(x, y, z)
  x, y = self.level:from_scene(x, y)
  return self:place(x, y, (z or 0) / self.level.meter)
end

---@param x number
---@param y number
---@param z? number
---@return number, number
function Projection:to_scene(x, y, z) return self.level:to_scene(self:unplace(x, y, (z or 0) / self.level.meter)) end

--- What lays an outline on a floor, for a pen. A plan needs nothing.
---@param floor throng.player.Floor
---@return throng.player.Laying?
function Projection:onto(floor)
  if not self.angled then return nil end
  return function(points, closed)
    local laid, corners = {}, floor:traced(points, closed)
    for i = 1, #corners, 2 do
      laid[i], laid[i + 1] = self:place(corners[i], corners[i + 1], floor:height(corners[i], corners[i + 1]))
    end
    return laid
  end
end

return Projection
