-- Drives the `throng` program as a user would: from a shell, and in a real window under Xvfb. Each test has a folder of
-- its own: call `driver.open` before it, and `driver.close` after.
local assert = require "luassert"
local ffi = require "ffi"
local json = require "dkjson"
local seeds = require "tests.lua.support.seeds"
local shell = require "tests.lua.support.shell"

local driver = { HOME = os.getenv("THRONG_HOME") or os.getenv("PWD") }
driver.BUILD = os.getenv("THRONG_BUILD") or driver.HOME .. "/build"
driver.PROGRAM = shell.quoted(driver.BUILD .. "/throng")
-- Without -noreset the server restarts whenever its last client leaves, and drops whoever is connecting just then.
driver.XVFB = "xvfb-run -a -s '-screen 0 800x600x24 -noreset'"

function driver.open() driver.folder = shell.folder() end
driver.close = shell.clean

function driver.read(name)
  local file = io.open(driver.folder .. "/" .. name, "rb")
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return text
end

function driver.write(name, text) require("tests.lua.support").write(driver.folder .. "/" .. name, text) end

--- Runs in the test's own folder, with no display and no search paths.
function driver.shell(command)
  driver.write("command.sh", command)
  local clean = "env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER -u LUA_PATH -u LUA_CPATH -u LD_PRELOAD"
  local line = "cd %s && %s THRONG_HOME=%s timeout 90 sh command.sh >out 2>err; echo $? >code"
  os.execute(line:format(shell.quoted(driver.folder), clean, shell.quoted(driver.HOME)))
  return { code = tonumber(driver.read("code")), out = driver.read("out"), err = driver.read("err") }
end

function driver.report_of(result)
  assert.equal(0, result.code, result.err)
  local report, rest = json.decode(result.out)
  assert.equal("\n", result.out:sub(rest))
  return report
end

function driver.scene(body)
  driver.write("scene.lua", ('local t = require "throng"\nreturn { seed = %d,\n%s\n}'):format(seeds.vary(0), body))
end

ffi.cdef [[
  typedef struct { uint32_t flags; void *format; int w, h, pitch; uint8_t *pixels; } DriverSurface;
  DriverSurface *IMG_Load(const char *path);
  void SDL_FreeSurface(DriverSurface *surface);
]]
local sdl_image = ffi.load("SDL2_image")

--- Gives a function from a pixel to its red, green and blue, then the width and height.
function driver.picture(name)
  local surface = sdl_image.IMG_Load(driver.folder .. "/" .. name)
  assert(surface ~= nil, name .. " is not a picture")
  local bytes, pitch, width, height =
    ffi.string(surface.pixels, surface.pitch * surface.h), surface.pitch, surface.w, surface.h
  sdl_image.SDL_FreeSurface(surface)
  local step = math.floor(pitch / width) -- bytes a pixel; on Windows the picture has an alpha channel
  return function(x, y) return bytes:byte(y * pitch + x * step + 1, y * pitch + x * step + 3) end, width, height
end

local DRIVER_SCRIPT = [[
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
function driver.play(body, script, options)
  options = options or {}
  local update = [[update = function(world) local f = io.open("ticks", "ab") f:write(%s, "\n") f:close() end]]
  driver.scene(("%s, size = { 20, 10 }, %s"):format(body, update:format(options.log or "''")))
  local ending = options.ending or "ticks 9; xdotool key Escape"
  driver.write("driver.sh", DRIVER_SCRIPT:format(driver.PROGRAM, options.size or "400x230", script, ending))
  -- The graphics driver leaks and races by the sanitizers' lights, and is not ours to mend.
  local settings = options.settings or ""
  if os.getenv("THRONG_SANITIZE") or options.size then
    settings = settings .. " SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0"
  end
  return driver.report_of(driver.shell(("%s %s sh driver.sh"):format(settings, driver.XVFB)))
end

return driver
