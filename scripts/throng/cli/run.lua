-- `throng run SCENE`: plays a scene in a window, or without one.
local Session = require "throng.player.session"
local Viewer = require "throng.player.viewer"
local host = require "throng.player.host"
local options = require "throng.cli.options"
local report = require "throng.cli.report"
local throng = require "throng"
local window = require "throng.player.window"

local run = {}

local MAX_THREADS = 64
local HEADLESS_SECONDS = 10
local USUAL_SIZE = { 1440, 990 }

---@param command any an argparse command
function run.declare(command)
  command:summary("Play a scene in a window, or headless.")
  command:description(
    "Plays a scene in a window; press H there for the keys. With no display it runs headless and writes a picture."
  )
  command:argument("scene", "A Lua file that returns a scene."):argname("SCENE")
  command:flag("--headless", "Open no window, and run as fast as possible.")
  local function option(name, value, help, convert) command:option(name, help):argname(value):convert(convert) end
  option(
    "--seconds",
    "N",
    ("Stop after N seconds of the scene's time (%d if headless)."):format(HEADLESS_SECONDS),
    options.seconds
  )
  option("--threads", "N", "Use N threads (one per core, up to 8).", options.whole("--threads", 1, MAX_THREADS))
  option("--seed", "N", "Use this seed instead of the scene's.", options.whole("--seed", 0, 2 ^ 53 - 1))
  option("--screenshot", "F.png", "Write the last frame to this file.", tostring)
  option("--size", "WxH", ("Size of the window or picture (%dx%d)."):format(unpack(USUAL_SIZE)), options.size)
  option("--view", "X,Y,WIDTH", "Look at this point, with this much of the level across.", options.view)
  command:flag("--json", "Print the closing figures as JSON.")
end

---@param seconds number
---@return integer
local function ticks_in(seconds) return math.floor(seconds * throng.ticks_per_second + 0.5) end

--- Gives nil when there is no display, and then sees to it that the user gets a picture.
---@param session throng.player.Session
---@param arguments table
---@return throng.player.Viewer?
local function play_in_window(session, arguments)
  local screen, reason = host.window(session.title .. " - throng", unpack(arguments.size))
  if not screen then
    arguments.screenshot = arguments.screenshot or session.name .. "-screenshot.png"
    io.stderr:write(
      ("throng: no display (%s), so running headless and writing %s\n"):format(reason, arguments.screenshot)
    )
    return nil
  end
  local viewer = Viewer.new(screen, session, arguments.view)
  if not arguments.view then window.find_player(session, viewer) end
  window.play(session, viewer, arguments.seconds and ticks_in(arguments.seconds) or math.huge)
  return viewer
end

---@param session throng.player.Session
---@param seconds number
local function play_headless(session, seconds)
  for _ = 1, ticks_in(seconds) do
    session:walk(0, 0)
    session.world:step()
  end
end

---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@param path string
local function save_screenshot(session, viewer, path)
  viewer:draw(math.huge, 1)
  viewer.hud:bar(session.title, session:figures())
  viewer.hud:faults(session.world:faults())
  report.write_file(path, viewer.screen:png())
end

---@param session throng.player.Session
---@param viewer? throng.player.Viewer
---@return table
local function closing_figures(session, viewer)
  local figures, player = {}, session:player()
  for key, value in pairs(session.world:stats()) do
    figures[key] = value
  end
  figures.scene, figures.title, figures.hash = session.file, session.title, session.world:hash()
  if player then
    local x, y = player:position()
    figures.player = { x = x, y = y }
  end
  if viewer then
    local camera = viewer.camera
    local x, y = viewer.level:to_scene(camera.x, camera.y)
    figures.view = { x = x, y = y, width = camera.width / camera.scale * viewer.level.meter }
  end
  return figures
end

---@param arguments table
function run.perform(arguments)
  if arguments.json then report.reserve_output() end
  arguments.size = arguments.size or USUAL_SIZE
  local session = Session.open(arguments.scene, arguments)
  local viewer = not arguments.headless and play_in_window(session, arguments) or nil
  local headless = viewer == nil
  if headless then play_headless(session, arguments.seconds or HEADLESS_SECONDS) end
  if arguments.screenshot then
    viewer = viewer or Viewer.new(host.offscreen(unpack(arguments.size)), session, arguments.view)
    save_screenshot(session, viewer, arguments.screenshot)
  end

  local figures = closing_figures(session, viewer)
  figures.headless, figures.screenshot = headless, arguments.screenshot
  if arguments.json then
    report.json(figures)
  else
    print(("%s: %s  ·  hash %s"):format(session.title, session:figures(), figures.hash))
    if arguments.screenshot then print("Wrote " .. arguments.screenshot) end
  end
  session.world:close()
end

return run
