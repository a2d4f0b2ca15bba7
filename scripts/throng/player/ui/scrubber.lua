-- The strip along the top of the status line that shows the last minute, and is dragged to go through it.
local Timeline = require "throng.player.timeline"
local color = require "throng.player.graphics.color"

---@class throng.player.Scrubber
---@field held? boolean by the mouse, which stops time
---@field private session throng.player.Session
---@field private hud throng.player.Hud
local Scrubber = {}
Scrubber.__index = Scrubber

local HEIGHT, ABOVE, BELOW, KNOB, MARGIN = 4, 4, 12, 6, 12 -- points
local EMPTY, TO_COME, INPUT = 0x262c37, 0x6b7486, 0xff7b6b

---@param session throng.player.Session
---@param hud throng.player.Hud
---@return throng.player.Scrubber
function Scrubber.new(session, hud) return setmetatable({ session = session, hud = hud }, Scrubber) end

function Scrubber:draw()
  local hud, timeline = self.hud, self.session.timeline
  if not timeline then return end
  local screen, width, height, density = hud.screen, hud.screen:size()
  local top, left, thickness = height - hud:bar_height(), MARGIN * density, HEIGHT * density
  local start, pixels = math.max(timeline.last - Timeline.LENGTH, 0), (width - 2 * left) / Timeline.LENGTH
  local function at(tick) return left + (tick - start) * pixels end
  local function stretch(from, to, rgb)
    if at(to) - at(from) >= 1 then screen:fill(at(from), top, at(to) - at(from), thickness, rgb) end
  end
  local now = timeline:tick()
  stretch(start, start + Timeline.LENGTH, EMPTY)
  stretch(timeline:first() or now, now, color.ACCENT)
  stretch(now, timeline.last, TO_COME)
  for tick, inputs in pairs(timeline.inputs) do
    if inputs.marked and tick >= start then hud:disc(at(tick), top + thickness / 2, thickness, INPUT) end
  end
  if now < timeline.last or self.held then hud:disc(at(now), top + thickness / 2, KNOB * density, color.BRIGHT) end
  hud:hotspot({ x = 0, y = top - ABOVE * density, w = width, h = (ABOVE + BELOW) * density }, {
    drag = function(x)
      self.held = true
      self.session:seek(start + (x - left) / pixels)
    end,
    release = function() self.held = false end,
  })
end

return Scrubber
