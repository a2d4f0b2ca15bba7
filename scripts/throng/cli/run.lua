-- `throng run SCENE`: plays a scene in a window, or without one.
local Autopilot = require "throng.cli.autopilot"
local Session = require "throng.player.session"
local Viewer = require "throng.player.viewer"
local display = require "throng.cli.display"
local options = require "throng.cli.options"
local recording = require "throng.cli.recording"
local report = require "throng.cli.report"
local throng = require "throng"
local window = require "throng.player.window"

local run = {}

local HEADLESS_SECONDS = 10

---@param text string
---@return string[]?
---@return string? complaint
local function read_overlays(text)
  local names, known = {}, "," .. table.concat(Viewer.showable, ",") .. ","
  for name in (text .. ","):gmatch("([^,]*),") do
    if not known:find("," .. name .. ",", 1, true) then
      return nil, ("--overlay knows no '%s'; it takes %s"):format(name, table.concat(Viewer.showable, ", "))
    end
    names[#names + 1] = name
  end
  return names
end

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
  option("--threads", "N", "Use N threads (one per core, up to 8).", options.threads)
  option("--seed", "N", "Use this seed instead of the scene's.", options.seed)
  local names = table.concat(Viewer.showable, ", ")
  option("--overlay", "A,B", ("Start with these overlays on: %s."):format(names), read_overlays)
  Autopilot.declare(command)
  recording.declare(command)
  display.declare(command)
end

---@param seconds number
---@return integer
local function ticks_in(seconds) return math.floor(seconds * throng.ticks_per_second + 0.5) end

---@param session throng.player.Session
---@param screen throng.player.Screen
---@param arguments table
---@return throng.player.Viewer
local function open_viewer(session, screen, arguments)
  local viewer = Viewer.new(screen, session, arguments)
  for _, name in ipairs(arguments.overlay or {}) do
    viewer:show(name, true)
  end
  return viewer
end

---@param session throng.player.Session
---@param screen throng.player.Screen
---@param arguments table
---@return throng.player.Viewer
local function play_in_window(session, screen, arguments)
  local viewer = open_viewer(session, screen, arguments)
  if not (arguments.view or arguments.floor) then window.find_player(session, viewer) end
  window.play(session, viewer, arguments.seconds and ticks_in(arguments.seconds) or math.huge)
  return viewer
end

---@param session throng.player.Session
---@param arguments table
---@return throng.player.Viewer? viewer for the screenshot, if there is to be one
local function play_headless(session, arguments)
  local viewer = arguments.screenshot and open_viewer(session, display.offscreen(arguments), arguments)
  local autopilot = Autopilot.new(session, arguments)
  for tick = 0, ticks_in(arguments.seconds or HEADLESS_SECONDS) - 1 do
    if session.stopping() then break end
    if viewer and tick % throng.ticks_per_second == 0 then viewer:record() end
    autopilot:act()
    session:step()
  end
  autopilot:finish()
  return viewer
end

--- A run that ends in a fault leaves no files, so that it replaces no good ones.
---@param session throng.player.Session
---@param arguments table
---@return throng.player.Viewer? viewer
local function play_and_record(session, arguments)
  local recorders = recording.start(session, arguments)
  session.records = recorders[1] ~= nil
  function session.stopping() return recorders:should_stop() end
  local ok, result = pcall(function()
    local screen = display.open_window(session, arguments)
    if screen then return play_in_window(session, screen, arguments) end
    arguments.headless = true
    return play_headless(session, arguments)
  end)
  if not ok then
    recorders:discard()
    error(result, 0)
  end
  recorders:finish()
  return result
end

---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@param path string
local function save_screenshot(session, viewer, path)
  viewer:draw(math.huge, 1)
  viewer.hud:bar(session.title, session:status_text())
  viewer.hud:faults(session.world:faults())
  report.write_file(path, viewer.screen:png())
end

---@param session throng.player.Session
---@param viewer? throng.player.Viewer
---@return table
local function closing_stats(session, viewer)
  local stats, player = {}, session:player()
  for key, value in pairs(session.world:stats()) do
    stats[key] = value
  end
  stats.scene, stats.title, stats.hash = session.file, session.title, session.world:hash()
  if player then
    local x, y = player:position()
    stats.player = { x = x, y = y, floor = session.world:names("floor")[2] and player:floor() }
  end
  if viewer then
    local camera, building = viewer.camera, viewer.building
    local x, y = camera.projection:to_scene(camera.x, camera.y, building.shown.z * viewer.level.meter)
    stats.view = { x = x, y = y, width = camera.width / camera.scale * viewer.level.meter }
    if not building.is_flat then
      stats.view.floor, stats.view.angled = building.shown.name, building.angled
    end
    stats.overlays = viewer:shown()
  end
  return stats
end

---@param arguments table
function run.perform(arguments)
  if arguments.json then report.reserve_output() end
  if arguments.walk[1] or arguments.emit[1] then arguments.headless = true end
  local session = Session.open(arguments.scene, arguments)
  local viewer = play_and_record(session, arguments)
  if viewer and arguments.screenshot then save_screenshot(session, viewer, arguments.screenshot) end

  local stats = closing_stats(session, viewer)
  stats.headless, stats.screenshot = arguments.headless == true, arguments.screenshot
  stats.record, stats.trajectories = arguments.record, arguments.trajectories
  if arguments.json then
    report.json(stats)
  else
    print(("%s: %s  ·  hash %s"):format(session.title, session:status_text(), stats.hash))
    for _, key in ipairs { "record", "trajectories", "screenshot" } do
      if arguments[key] then print("Wrote " .. arguments[key]) end
    end
  end
  session.world:close()
end

return run
