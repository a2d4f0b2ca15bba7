-- A drawing on the screen, sharp at any zoom. Painting is spread over frames, and older tiles stand in meanwhile.
local Tiles = require "throng.player.graphics.tiles"
local host = require "throng.player.host"

---@class throng.player.Sheet
---@field marks throng.player.Mark[] replace the list to change the drawing
---@field private screen throng.player.Screen
---@field private opaque boolean
---@field private whole throng.player.Box the level
---@field private overview throng.player.Tiles of the whole level, coarsely
---@field private settled? throng.player.Tiles the last that filled the view
---@field private current? throng.player.Tiles at the camera's scale
local Sheet = {}
Sheet.__index = Sheet

local OVERVIEW_SIDE = 1024 -- pixels

---@param screen throng.player.Screen
---@param picture { width: number, height: number }
---@param opaque boolean whether the marks cover everything
---@return throng.player.Sheet
function Sheet.new(screen, picture, opaque)
  return setmetatable({
    screen = screen,
    opaque = opaque,
    marks = {},
    whole = { left = 0, top = 0, right = picture.width, bottom = picture.height },
    overview = Tiles.new(screen, OVERVIEW_SIDE / math.max(picture.width, picture.height), opaque),
  }, Sheet)
end

--- Leaves the screen clipped to the part of the level that is in view.
---@param camera throng.player.Camera
---@param deadline number for painting, by `host.now`
function Sheet:draw(camera, deadline)
  local current, visible = self.current, camera:visible()
  if not current or current.scale ~= camera.scale then
    if current and current ~= self.settled then current:release() end
    current = Tiles.new(self.screen, camera.scale, self.opaque)
    self.current = current
  end
  if current:prepare(self.marks, visible, deadline) then
    if self.settled and self.settled ~= current then self.settled:release() end
    self.settled = current
    if deadline < math.huge and host.now() < deadline then self.overview:prepare(self.marks, self.whole, deadline) end
  end
  for _, gap in ipairs(current:gaps(visible)) do
    local stand_in = self.settled and #self.settled:gaps(gap) == 0 and self.settled or self.overview
    self.screen:clip(camera:pixels(gap))
    stand_in:draw(camera, gap)
  end
  self.screen:clip(camera:pixels(visible))
  current:draw(camera, visible)
end

--- Frees its tiles, which are painted again if it is drawn.
function Sheet:release()
  for _, tiles in pairs { self.overview, self.settled, self.current } do
    tiles:release()
  end
  self.settled, self.current = nil, nil
end

return Sheet
