-- The pace of a window's frames, for scenes and recordings alike.
local host = require "throng.player.host"

local frames = {}

local PAINTING_TIME = 0.006 -- seconds of a frame that go to painting the level

frames.LONGEST = 0.2 -- seconds that one counts for; after a stall, time slows down instead of leaping

---@return number
function frames.painting_deadline() return host.now() + PAINTING_TIME end

--- Shows the frame and waits out the rest of it. Without vertical sync, as in a hidden window, nothing else would.
---@param screen throng.player.Screen
---@param began number
function frames.finish(screen, began)
  screen:present()
  host.sleep(began + 1 / screen:refresh_rate() - host.now())
end

return frames
