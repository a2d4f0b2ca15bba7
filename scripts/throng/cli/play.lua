-- `throng play FILE`: plays a recording back in a window, or without one.
local Replay = require "throng.replay"
local Viewer = require "throng.player.viewer"
local Window = require "throng.replay.window"
local display = require "throng.cli.display"
local options = require "throng.cli.options"
local report = require "throng.cli.report"

local play = {}

---@param command any an argparse command
function play.declare(command)
  command:summary("Play a recording back.")
  command:description("Plays what `throng run --record` wrote; press H in the window for the keys. It needs no scene.")
  command:argument("file", "A recording."):argname("FILE")
  command:flag("--headless", "Open no window, and go straight to where it would stop.")
  command:option("--start", "Start N seconds in."):argname("N"):convert(options.number("--start", 0, 1e8))
  command
    :option("--seconds", "Stop after N seconds of the recording (if headless, 0 with --start and else all).")
    :argname("N")
    :convert(options.seconds)
  command:option("--speed", "Play N times as fast."):argname("N"):convert(options.number("--speed", 0.01, 1000))
  command:flag("--loop", "Start again at the end.")
  display.declare(command)
end

---@param replay throng.Replay
---@param arguments table
local function skip(replay, arguments)
  local length = replay.recording.seconds
  local time = replay.time + (arguments.seconds or arguments.start and 0 or length)
  replay:seek(arguments.loop and time > length and length > 0 and time % length or time)
end

---@param replay throng.Replay
---@return table
local function closing_stats(replay)
  local recording, agents, flyers = replay.recording, replay:count()
  return {
    recording = replay.session.file,
    title = replay.session.title,
    version = recording.version,
    seconds = recording.seconds,
    frames = recording.frames,
    rate = recording.rate,
    time = replay.time,
    agents = agents,
    flyers = flyers,
  }
end

---@param arguments table
function play.perform(arguments)
  local replay = Replay.open(arguments.file)
  local session = replay.session
  replay:seek(arguments.start or 0)
  local screen = display.open_window(session, arguments)
  local headless = screen == nil
  if headless then skip(replay, arguments) end
  screen = screen or arguments.screenshot and display.offscreen(arguments)
  if screen then
    local window = Window.new(replay, Viewer.new(screen, session, arguments), arguments)
    if not headless then window:play(arguments.seconds) end
    if arguments.screenshot then
      window:draw(math.huge)
      report.write_file(arguments.screenshot, screen:png())
    end
  end

  if arguments.json then
    local stats = closing_stats(replay)
    stats.headless, stats.screenshot = headless, arguments.screenshot
    report.json(stats)
  else
    print(("%s: %s"):format(session.title, replay:status_text()))
    if arguments.screenshot then print("Wrote " .. arguments.screenshot) end
  end
  session.world:close()
end

return play
