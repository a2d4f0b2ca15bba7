-- `throng run --record` and `throng play`, from a shell and in a real window.
local chunks = require "tests.lua.save.chunks"
local driver = require "tests.lua.player.driver"
local json = require "dkjson"
local read_file = require("throng.scene_files").host.read
local support = require "tests.lua.support"
local throng = require "throng"

local SCENE = [[local t = require "throng"
return { title = "Crossing", size = { 640, 320 }, meter = 32, kinds = { walker = { speed = 20 } },
  obstacles = { gate = t.rect(300, 10, 60, 60) }, timers = { opening = { after = 5 } },
  look = { ground = "grass", kinds = { walker = { color = 0xff0000 } },
    props = { { type = "tree", shape = t.circle(99, 60, 40) } } },
  on = { opening = function(world) world:open("gate") end },
  start = function(world) world:spawn { kind = "walker", at = { 32, 160 }, goal = { 600, 160 } } end,
  update = function(world)
    if world:tick() == 20 then io.open("running", "w"):close() end
    if world:tick() == 30 and os.getenv("BREAK") then error("broken") end
  end }]]

local folder

local function read(name) return (read_file(folder .. "/" .. name)) end

--- `$throng` is the program.
local function shell(command, wrapper)
  support.write(folder .. "/command.sh", command)
  local line =
    'cd %s && env -u DISPLAY -u WAYLAND_DISPLAY -u LD_PRELOAD throng="$THRONG_PLAYER" %s timeout 100 sh command.sh'
  os.execute(line:format(folder, wrapper or "") .. " >out 2>err; echo $? >code")
  return tonumber(read("code")), read("err")
end

local function report_of(command, wrapper)
  local code, err = shell(command, wrapper)
  assert.equal(0, code, err)
  return (json.decode(read("out")))
end

local function assert_no_partial() assert.not_equal(0, (shell("ls .throng-*"))) end

local XVFB = "SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 " .. driver.XVFB

describe("the player's recordings", function()
  before_each(function() folder = support.folder { ["scene.lua"] = SCENE } end)
  after_each(support.clean)

  local function record()
    return report_of("$throng run scene.lua --headless --seconds 20 --json --record a.rec --trajectories a.txt")
  end

  it("leave the run as it is, and give trajectories in metres", function()
    assert.equal(report_of("$throng run scene.lua --headless --seconds 20 --json").hash, record().hash)
    support.contains(read("a.txt"), "# framerate: 30 fps\n# id frame x/m y/m z/m\n1 0 1.000 5.000 0.000\n")
    assert.near(1 + 20 * 20 / 32, tonumber(read("a.txt"):match("\n1 600 (%S+) %S+ %S+\n$")), 0.3)
  end)

  it("play without the scene, dressed, at the time asked for", function()
    record()
    os.remove(folder .. "/scene.lua")
    local function shot(options)
      local report = report_of("$throng play a.rec --headless --json --size 320x190 --screenshot a.png " .. options)
      assert.same({ "", "Crossing", 1 }, { read("err"), report.title, report.agents })
      return report.time, read("a.png")
    end
    local time, picture = shot("--start 6")
    assert.equal(6, time)
    assert.is_true(picture == select(2, shot("--start 2 --seconds 4")))
    assert.is_true(picture ~= select(2, shot("--seconds 4")))
    assert.same({ 20, 20, 3 }, { shot(""), shot("--start 99"), (shot("--seconds 43 --loop")) })
  end)

  it("refuse a bad path before the run", function()
    for _, options in ipairs {
      "--record no/a.rec",
      "--record a.rec --trajectories .",
      "--record scene.lua",
      "--record ''",
    } do
      local code, err = shell("$throng run scene.lua --headless " .. options)
      assert.same({ 1 }, { code, read("running"), read("a.rec") })
      support.contains(err, "cannot write")
    end
    assert_no_partial()
    assert.equal(2, (shell("$throng run scene.lua --record a.rec --rate 7")))
  end)

  it("keep the older file when the disk fills or a script fails", function()
    support.write(folder .. "/a.rec", "older")
    local code, err = shell("ulimit -f 8; $throng run scene.lua --headless --seconds 1e7 --record a.rec")
    assert.same({ 1, "older" }, { code, read("a.rec") })
    support.contains(err, "cannot write a.rec: File too large")
    assert.same({ 1, "older" }, { shell("BREAK=1 $throng run scene.lua --headless --record a.rec"), read("a.rec") })
    assert_no_partial()
  end)

  for mode, wrapper in pairs { ["--headless"] = "", [""] = XVFB } do
    it("are finished at Ctrl-C " .. mode, function()
      local report = report_of(
        ([[$throng run scene.lua %s --json --size 320x190 --seconds 1e7 --record a.rec --trajectories a.txt &
        while [ ! -e running ]; do kill -0 $! || exit 9; sleep 0.02; done; kill -INT $!; wait $!]]):format(mode),
        wrapper
      )
      assert.equal(report.tick / 30, throng.recording(folder .. "/a.rec").seconds)
      assert.equal(report.tick, tonumber(read("a.txt"):sub(-99):match("\n1 (%d+) [^\n]*\n$")))
      assert_no_partial()
    end)
  end

  it("are refused with the place and the cause, and a bad look is left out", function()
    local key = chunks.key_frame(0)
    local bowtie = "\0\0\0\0"
      .. chunks.f64(0)
      .. "\1\2"
      .. chunks.f64(0)
      .. "\4"
      .. chunks.f64(1, 1, 9, 9, 1e30, 1, 1, 9)
    local forest = '{"look":{"props":[{"type":"tree","shape":{"type":"circle","x":1,"y":1,"radius":9000}}]}}'
    for _, case in ipairs {
      { chunks.file(key, 1):sub(1, 60), 1, "bad.rec: byte 50: it is truncated" },
      { chunks.file(chunks.chunk("THNG", bowtie) .. key, 1), 1, "bad.rec: the level at 0.0 s is corrupt" },
      { chunks.file(key, 1, forest), 0, "drawn plain: its props are too many or too large" },
      { chunks.file(key, 1, '{"look":{"ground":7},"title":[]}'), 0, "drawn plain: its look: look.ground" },
      { chunks.file(key, 1, ("["):rep(1e5)), 0, "" },
    } do
      support.write(folder .. "/bad.rec", case[1])
      local code, err = shell("$throng play bad.rec --headless --size 320x190 --screenshot a.png")
      assert.equal(case[2], code, err)
      support.contains(err, case[3])
    end
  end)

  it("seek by keys and by the timeline in a window", function()
    record()
    -- The player is held still while the input comes, so that one frame takes all of it on any machine.
    local DRIVER_SCRIPT = [[set -e
      $throng play a.rec --json --size 400x230 &
      window=$(xdotool search --sync --onlyvisible --name 'Crossing - throng')
      xdotool windowfocus --sync $window
      kill -STOP $!; xdotool key period %s key Escape Escape; kill -CONT $!; wait $!]]
    local function time_after(input) return report_of(DRIVER_SCRIPT:format(input), XVFB).time end
    assert.near(20 - 5 - 1 / 30, time_after("End Left Left Right comma"), 1e-6)
    assert.near(5, time_after("mousemove --window $window 100 201 click 1"), 0.1)
  end)
end)
