-- Plays a session in real time, a frame for each refresh of the display.
local Controls = require "throng.player.ui.controls"
local frames = require "throng.player.frames"
local host = require "throng.player.host"
local throng = require "throng"

local window = {}

local STATS_PERIOD = 0.5 -- seconds
local SEEKING_TIME = 0.1 -- seconds of a frame that may go to reaching a tick of the past
local SMALLEST_SCALE, WALKING_SCALE = 8, 24 -- pixels a metre

--- A level too large to make people out in opens on its player.
---@param session throng.player.Session
---@param viewer throng.player.Viewer
function window.find_player(session, viewer)
  local player = session:player()
  if not player or viewer.camera.scale >= SMALLEST_SCALE then return end
  local x, y = viewer:find(player)
  viewer.camera:look_at(x, y, WALKING_SCALE)
end

--- Gives the status line each frame, but changes it slowly enough to read.
---@param session throng.player.Session
---@return fun(now: number): string
local function stats_of(session)
  local text, since, count = session:status_text(), host.now(), 0
  return function(now)
    count = count + 1
    if now - since >= STATS_PERIOD then
      text, since, count = ("%s  ·  %.0f fps"):format(session:status_text(), count / (now - since)), now, 0
    end
    return text
  end
end

---@param speed number
---@param timeline? throng.player.Timeline
---@return string
local function time_words(speed, timeline)
  local behind = timeline and (timeline.last - timeline:tick()) / throng.ticks_per_second or 0
  local pace = speed == 0 and "  ·  paused" or speed ~= 1 and ("  ·  %g× speed"):format(speed) or ""
  if timeline and timeline.target then pace = "  ·  seeking" end
  return behind > 0 and ("%s  ·  %.2f s ago"):format(pace, behind) or pace
end

--- In the working directory, under the first number that is free.
---@param session throng.player.Session
---@param viewer throng.player.Viewer
local function save_picture(session, viewer)
  local number = 0
  local path
  repeat
    number = number + 1
    path = ("%s-%d.png"):format(session.name, number)
    local taken = io.open(path)
    if taken then taken:close() end
  until not taken
  local written, reason = throng.write_file(path, viewer.screen:png())
  viewer.hud:notify(written and "Wrote " .. path or tostring(reason))
end

--- Returns when the user quits, when the session is stopping, or at that tick.
---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@param last_tick number
function window.play(session, viewer, last_tick)
  local screen, controls = viewer.screen, Controls.new(session, viewer)
  session:go_live(function(words) viewer.hud:notify(words) end)
  viewer:draw(math.huge)
  local stats, before = stats_of(session), host.now()
  while not controls.quit and session.world:tick() < last_tick and not (session.stopping and session.stopping()) do
    local now = host.now()
    local seconds = math.min(now - before, frames.LONGEST)
    before = now
    for event in host.poll do
      controls:handle(event)
    end
    controls:advance(seconds)
    local world, timeline = session.world, session.timeline
    if timeline and timeline.target then
      timeline:catch_up(now + SEEKING_TIME)
      viewer.inspector:read_tuning_again()
      before = host.now()
    end
    local left = math.max(last_tick - world:tick(), 0) / throng.ticks_per_second
    session:advance(math.min(seconds * controls:speed(), left))

    viewer:draw(frames.painting_deadline(), controls:speed() == 0 and 1 or nil)
    local hint = viewer.inspector.sending and "Click a place" or "H shows keys"
    viewer.hud:bar(session.title .. time_words(controls:speed(), timeline), stats(now), hint)
    controls.scrubber:draw()
    controls.prompt:draw()
    viewer.hud:faults(world:faults())
    if controls.wants_picture then save_picture(session, viewer) end
    controls.wants_picture = false
    frames.finish(screen, now)
  end
end

return window
