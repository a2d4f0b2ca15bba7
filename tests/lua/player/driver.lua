-- Drives the `throng` program as a user would: from a shell, and in a real window under Xvfb. Each test has a folder of
-- its own: call `desk.open` before it, and `desk.close` after.
local assert = require "luassert"
local ffi = require "ffi"
local json = require "dkjson"
local shell = require "tests.lua.support.shell"

local desk = { HOME = os.getenv("THRONG_HOME") or os.getenv("PWD") }
desk.BUILD = os.getenv("THRONG_BUILD") or desk.HOME .. "/build"
desk.PROGRAM = shell.quoted(desk.BUILD .. "/throng")
-- Without -noreset the server restarts whenever its last client leaves, and drops whoever is connecting just then.
desk.XVFB = "xvfb-run -a -s '-screen 0 800x600x24 -noreset'"

function desk.open() desk.folder = shell.folder() end
desk.close = shell.clean

function desk.read(name)
  local file = io.open(desk.folder .. "/" .. name, "rb")
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return text
end

function desk.write(name, text) require("tests.lua.support").write(desk.folder .. "/" .. name, text) end

--- Runs in the test's own folder, with no display and no search paths.
function desk.shell(command)
  desk.write("command.sh", command)
  local clean = "env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER -u LUA_PATH -u LUA_CPATH -u LD_PRELOAD"
  local line = "cd %s && %s THRONG_HOME=%s timeout 90 sh command.sh >out 2>err; echo $? >code"
  os.execute(line:format(shell.quoted(desk.folder), clean, shell.quoted(desk.HOME)))
  return { code = tonumber(desk.read("code")), out = desk.read("out"), err = desk.read("err") }
end

function desk.report_of(result)
  assert.equal(0, result.code, result.err)
  local report, rest = json.decode(result.out)
  assert.equal("\n", result.out:sub(rest))
  return report
end

function desk.scene(body) desk.write("scene.lua", 'local t = require "throng"\nreturn {\n' .. body .. "\n}") end

ffi.cdef [[
  typedef struct { uint32_t flags; void *format; int w, h, pitch; uint8_t *pixels; } DeskSurface;
  DeskSurface *IMG_Load(const char *path);
  void SDL_FreeSurface(DeskSurface *surface);
]]
local sdl_image = ffi.load("SDL2_image")

--- Gives a function from a pixel to its red, green and blue, then the width and height.
function desk.picture(name)
  local surface = sdl_image.IMG_Load(desk.folder .. "/" .. name)
  assert(surface ~= nil, name .. " is not a picture")
  local bytes, pitch, width, height =
    ffi.string(surface.pixels, surface.pitch * surface.h), surface.pitch, surface.w, surface.h
  sdl_image.SDL_FreeSurface(surface)
  return function(x, y) return bytes:byte(y * pitch + x * 3 + 1, y * pitch + x * 3 + 3) end, width, height
end

local DRIVER = [[
  set -e
  : >ticks
  %s run scene.lua --json --size %s --screenshot shot.png &
  player=$!
  trap 'kill $player 2>/dev/null || true' EXIT
  ticks() {
    last=$(($(wc -l <ticks) + $1))
    while [ "$(wc -l <ticks)" -lt $last ]; do kill -0 $player; sleep 0.03; done
  }
  hold() { xdotool keydown "$1"; ticks "$2"; xdotool keyup "$1"; }
  click() { xdotool mousemove --window $window "$1" "$2" click "${3:-1}"; }
  ticks 1
  window=$(xdotool search --sync --name 'scene - throng')
  xdotool windowfocus --sync $window mousemove --window $window 100 50
  ticks 9
  %s
  %s
  wait $player
]]

--- Plays a scene of 20 by 10 m while a shell script works its window, and returns the closing figures. The script keeps
--- time by the scene's ticks, so a slow machine changes nothing. Each tick adds a line to the file "ticks", which holds
--- what the Lua expression `options.log` gives. The other options are the window's `size`, `settings` for the
--- environment, and the `ending` of the script.
function desk.play(body, script, options)
  options = options or {}
  local update = [[update = function(world) local f = io.open("ticks", "a") f:write(%s, "\n") f:close() end]]
  desk.scene(("%s, size = { 20, 10 }, %s"):format(body, update:format(options.log or "''")))
  local ending = options.ending or "ticks 9; xdotool key Escape"
  desk.write("driver.sh", DRIVER:format(desk.PROGRAM, options.size or "400x230", script, ending))
  -- The graphics driver leaks and races by the sanitizers' lights, and is not ours to mend.
  local settings = options.settings or ""
  if os.getenv("THRONG_SANITIZE") or options.size then
    settings = settings .. " SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0"
  end
  return desk.report_of(desk.shell(("%s %s sh driver.sh"):format(settings, desk.XVFB)))
end

return desk
