-- Restarting, rewinding, events and incidents by their keys, in the real window.
local driver = require "tests.lua.player.driver"

local SIZE = "800x430" -- a metre is 40 pixels, and the timeline's minute runs from 12 to 788 along row 402
local GUARD = "start = function(world) world.data.guard = world:spawn { at = { 3, 3 }, curiosity = 1 } end"
local TICK = "world:tick()"

--- Waits for a picture, and so for every key before it, also while no tick runs.
local PICTURE = [[picture() { xdotool key F12; until [ -s scene-$1.png ]; do kill -0 $player; sleep 0.03; done; }
]]

local function play(body, script, log, ending)
  return driver.play(body, PICTURE .. script, { size = SIZE, log = log, ending = ending })
end

local function lines()
  local list = {}
  for line in driver.read("ticks"):gmatch("([^\n]*)\n") do
    list[#list + 1] = line
  end
  return list
end

--- The log, without the lines that repeat the one before.
local function changes()
  local list = {}
  for _, line in ipairs(lines()) do
    if line ~= list[#list] then list[#list + 1] = line end
  end
  return list
end

local function is_accent(red, green, blue) return red > 220 and green > 180 and blue < 140 end

describe("the player", function()
  before_each(driver.open)
  after_each(driver.close)

  it("restarts and plays, and keeps its view and its overlays", function()
    local script = "click 120 120; xdotool key t equal; ticks 9; xdotool key space F5"
    local report = play(GUARD, script, TICK)
    assert.equal(2, select(2, ("\n" .. driver.read("ticks")):gsub("\n1\n", "")))
    assert.same({ "tiers", "areas", "goals" }, report.overlays)
    assert.near(16, report.view.width, 0.01)
  end)

  it("goes back by ticks and by seconds, and returns to the present", function()
    local script = "ticks 20; xdotool key space; picture 1; tail -1 ticks >present; xdotool key "
    local function ticks_behind(keys)
      local report = play(GUARD, script .. keys .. "; picture 2", TICK, "xdotool key Escape")
      os.remove(driver.folder .. "/scene-1.png")
      os.remove(driver.folder .. "/scene-2.png")
      return tonumber(driver.read("present")) - report.tick
    end
    assert.equal(2, ticks_behind("F6 End comma comma comma period"))
    assert.equal(1, ticks_behind("comma Delete F7"))
  end)

  it("is scrubbed by dragging its timeline, which shows how far back it is", function()
    local drag = "xdotool mousemove --window $window 14 403 mousedown 1 mousemove --window $window 25 300; picture 1"
    local report = play(GUARD, "ticks 90;" .. drag, TICK, "xdotool key space mouseup 1 key Escape")
    assert.equal(30, report.tick)
    local pixel = driver.picture("scene-1.png")
    assert.is_true(is_accent(pixel(15, 402)) and not is_accent(pixel(45, 402)))
    assert.not_same({ pixel(45, 402) }, { pixel(700, 402) })
    assert.equal(10, report.view.x, "the drag did not reach the level")
  end)

  it("shuts a door again when it rewinds, and opens it again when it plays on", function()
    local body = "obstacles = { gate = t.rect(6, 6, 2, 3) }"
    local back = "xdotool key space mousemove --window $window 12 403 click 1; picture 2; xdotool key space"
    local script = "picture 1; click 280 300; ticks 9; wc -l <ticks >played;" .. back .. "; ticks $(cat played)"
    play(body, script, "tostring(world:is_open('gate'))")
    assert.same({ "false", "true", "false", "true" }, changes())
    assert.same({ driver.picture("scene-1.png")(270, 340) }, { driver.picture("scene-2.png")(270, 340) })
    assert.not_same({ driver.picture("scene-1.png")(270, 340) }, { driver.picture("shot.png")(270, 340) })
  end)

  it("fires an event that is typed, completed, chosen or clicked, and takes none of it for keys", function()
    local body = GUARD
      .. [[, player = { at = { 15, 8 } }, on = (function()
        local on = {}
        for _, name in ipairs { "alarm", "Wide gate", "closing", "dusk" } do
          on[name] = function(world, agent) world.data.heard = name .. (agent == world.data.guard and "!" or "") end
        end
        return on
      end)()]]
    local script = table.concat({
      "xdotool type '/Wide gatx'; xdotool key BackSpace e Return",
      "xdotool type /LOS; xdotool key Tab Return",
      "xdotool key F2 Down Down Return",
      "xdotool type /dusk; xdotool key Escape",
      "xdotool type /us; ticks 9; click 300 101",
      "click 120 120; ticks 9; xdotool type /alarm; xdotool key shift+Return; ticks 9; xdotool key Escape",
    }, "; ticks 9\n")
    local report = play(body, script, "world.data.heard or ''")
    assert.same({ "", "Wide gate", "closing", "alarm", "dusk", "alarm!" }, changes())
    assert.same({ { x = 15, y = 8 }, { "areas", "goals" } }, { report.player, report.overlays })
  end)

  it("drops a spectacle and a scare at the pointer, and ends them", function()
    local script = [[
      until_line() { until tail -1 ticks | grep -q "$1"; do ticks 1; [ $(wc -l <ticks) -lt 900 ]; done; }
      xdotool mousemove --window $window 320 120 key 2; until_line "^watching watch"; tail -1 ticks >watched
      xdotool key 3; until_line calm
      xdotool key 1; until_line "scared flee [0-3]$"]]
    local log =
      [[("%s %s %d"):format(world.data.guard:mood(), world.data.guard:activity(), world.data.guard:position())]]
    play(GUARD, script, log)
    assert.near(5, tonumber(driver.read("watched"):match("%d+")), 1)
  end)

  it("sends whoever is inspected to the pointer", function()
    local script = "xdotool key 4; click 120 120; ticks 9; xdotool mousemove --window $window 200 320 key 4"
    play(GUARD, script, "table.concat(world.data.guard:order().place or {}, ',')", "ticks 9; xdotool key Escape Escape")
    assert.same({ "", "5,8" }, changes())
  end)

  it("says once that a scene cannot be rewound, and plays on", function()
    local report = play("start = function(world) world.data.pen = io.stdout end", "ticks 70")
    assert.equal(1, select(2, driver.read("err"):gsub("Cannot rewind[^\n]*data%.pen", "")))
    assert.is_true(report.tick > 70)
  end)
end)
