-- What the mouse does: it works the panels, and on the level it picks, sends, opens doors, pans and zooms.
local picking = require "throng.player.ui.picking"

---@class throng.player.Pointer
---@field private session throng.player.Session
---@field private viewer throng.player.Viewer
---@field private grabbed? throng.player.Hotspot that the button went down on
---@field private travel? number points that the mouse has moved since it went down on the level
---@field private slid? number where a grabbed slider has yet to follow to
local Pointer = {}
Pointer.__index = Pointer

Pointer.ZOOM_STEP = 1.25
local CLICK_TRAVEL, NEAR, FAR, CLEARANCE = 4, 2, 9, 60 -- points

---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@return throng.player.Pointer
function Pointer.new(session, viewer) return setmetatable({ session = session, viewer = viewer }, Pointer) end

--- Moves the view if the panel would open over them.
---@private
---@param agent? throng.Agent
---@param pixel_x number
function Pointer:inspect(agent, pixel_x)
  local camera, inspector = self.viewer.camera, self.viewer.inspector
  inspector:select(agent)
  local last_clear = camera.width - inspector:width() - CLEARANCE * self.viewer.hud:density()
  if agent and last_clear > 0 and pixel_x > last_clear then camera:pan(last_clear - pixel_x, 0) end
end

--- A person who is hit comes first, then a door, and then a person who is nearly hit.
---@private
---@param pixel_x number
---@param pixel_y number
---@param button string
function Pointer:click(pixel_x, pixel_y, button)
  local world, viewer = self.session.world, self.viewer
  local density, point = viewer.hud:density(), viewer:point_at(pixel_x, pixel_y)
  if button == "right" or viewer.inspector.sending then return viewer.inspector:send(point) end
  if button ~= "left" then return end
  local agent = picking.agent(world, viewer, pixel_x, pixel_y, NEAR * density)
  local door = not agent and picking.door(world, viewer.level, point, CLICK_TRAVEL * density / viewer.camera:unit())
  if not door then
    return self:inspect(agent or picking.agent(world, viewer, pixel_x, pixel_y, FAR * density), pixel_x)
  end
  if not self.session:try(function() world[door.open and "shut" or "open"](world, door.name) end) then return end
  viewer.hud:notify(("%s is %s"):format(door.name, door.open and "shut" or "open"))
end

--- The scene's point under the mouse or, until that has come into the window, in the middle of the view.
---@return throng.Point
function Pointer:place()
  local camera, x, y = self.viewer.camera, self.viewer.hud:pointer()
  if x < 0 and y < 0 then return (self.viewer:point_at(camera.width / 2, camera.height / 2)) end
  return (self.viewer:point_at(x, y))
end

--- Once a frame, however many times the mouse has moved, since a slider may be costly to follow.
function Pointer:slide()
  if self.slid and self.grabbed and self.grabbed.drag then self.grabbed.drag(self.slid) end
  self.slid = nil
end

---@private
---@param event throng.player.Event
---@param x number
---@param y number
function Pointer:let_go(event, x, y)
  self:slide()
  local grabbed, travel = self.grabbed, self.travel
  self.grabbed, self.travel = nil, nil
  if grabbed and grabbed.release then grabbed.release() end
  if travel and travel <= CLICK_TRAVEL then self:click(x, y, event.button) end
end

---@param event throng.player.Event
function Pointer:handle(event)
  local viewer, hud = self.viewer, self.viewer.hud
  local density = hud:density()
  local x, y = event.x * density, event.y * density
  hud:point_at(x, y)
  if event.type == "wheel" then
    local spot = hud:hotspot_at(x, y, "wheel")
    if spot then return spot.wheel(event.steps) end
    viewer.camera:zoom(Pointer.ZOOM_STEP ^ event.steps, x, y)
  elseif event.type == "down" and not self.grabbed then
    local spot = hud:hotspot_at(x, y)
    self.grabbed, self.travel, self.slid = event.button == "left" and spot or nil, not spot and 0 or nil, x
  elseif event.type == "up" then
    self:let_go(event, x, y)
  elseif event.type == "drag" and self.travel then
    self.travel = self.travel + math.abs(event.dx) + math.abs(event.dy)
    if self.travel <= CLICK_TRAVEL then return end
    viewer.inspector.following = false
    viewer.camera:pan(event.dx * density, event.dy * density)
  elseif event.type == "drag" then
    self.slid = x
  end
end

return Pointer
