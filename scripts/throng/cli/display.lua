-- What `run` and `play` share: the options for the window and the picture, and the window itself.
local host = require "throng.player.host"
local options = require "throng.cli.options"

local display = {}

local USUAL_SIZE = { 1440, 990 }

---@param command any an argparse command
function display.declare(command)
  local function option(name, value, help, convert) command:option(name, help):argname(value):convert(convert) end
  option("--screenshot", "F.png", "Write the last frame to this file.", tostring)
  option("--size", "WxH", ("Size of the window or picture (%dx%d)."):format(unpack(USUAL_SIZE)), options.size)
  option("--view", "X,Y,WIDTH", "Look at this point, with this much of the level across.", options.view)
  option("--floor", "NAME", "Show this floor, with those below it dimmed.", tostring)
  command:flag("--angled", "Show all floors, from an angle.")
  command:flag("--json", "Print the closing figures as JSON.")
end

--- Gives nil when headless, and when there is no display; then it sees to it that the user gets a picture.
---@param session throng.player.Session
---@param arguments table
---@return throng.player.Screen?
function display.open_window(session, arguments)
  if arguments.headless then return nil end
  local screen, reason = host.window(session.title .. " - throng", unpack(arguments.size or USUAL_SIZE))
  if screen then return screen end
  arguments.screenshot = arguments.screenshot or session.name .. "-screenshot.png"
  io.stderr:write(
    ("throng: no display (%s), so running headless and writing %s\n"):format(reason, arguments.screenshot)
  )
end

---@param arguments table
---@return throng.player.Screen
function display.offscreen(arguments) return host.offscreen(unpack(arguments.size or USUAL_SIZE)) end

return display
