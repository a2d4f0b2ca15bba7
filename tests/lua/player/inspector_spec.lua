-- The overlays and the inspector, in the real window.
local driver = require "tests.lua.player.driver"
local source = require "throng.player.ui.source"
local support = require "tests.lua.support"
local throng = require "throng"

local Tuning = require "throng.player.ui.tuning"

-- In a window of 800 by 430 a metre is 40 pixels, and the inspector has these places.
local SIZE = "800x430"
local FOLLOW, PIN, SEND, RESUME = "click 483 55", "click 549 55", "click 615 55", "click 681 55"
local SPEED_Y, SLIDER_LEFT, SLIDER_LENGTH = 278, 576, 130

local GUARD = [[kinds = { guard = { speed = { 1, 1.2 } } },
  start = function(world) world.data.guard = world:spawn { kind = "guard", at = { 3, 3 } } end]]
local PICK_GUARD = "click 120 120; ticks 9\n"

local CLOSING_A_PANEL = "ticks 9; xdotool key Escape Escape"

--- The lines of the log, with those that repeat the one before left out.
local function changes()
  local list = {}
  for line in driver.read("ticks"):gmatch("([^\n]*)\n") do
    if line ~= list[#list] then list[#list + 1] = line end
  end
  return list
end

local function is_panel(red, green, blue) return red < 50 and green < 50 and blue < 60 end

--- How many pixels of the box have about that colour.
local function count_pixels(pixel, rgb, left, top, right, bottom)
  local count = 0
  for y = top, bottom do
    for x = left, right do
      local red, green, blue = pixel(x, y)
      local gap = math.abs(red - bit.rshift(rgb, 16))
        + math.abs(green - bit.rshift(rgb, 8) % 256)
        + math.abs(blue - rgb % 256)
      if gap < 70 then count = count + 1 end
    end
  end
  return count
end

describe("the player's", function()
  before_each(driver.open)
  after_each(driver.close)
  after_each(support.clean)

  describe("overlays", function()
    it("each have a key, and can be clicked on the help page", function()
      local keys = "xdotool key m g f k c n l v r o u j x t y e b; ticks 9; xdotool key t h; ticks 9; click 600 44"
      local report = driver.play(GUARD, keys, { size = SIZE, ending = CLOSING_A_PANEL })
      local expected = { tiers = false, whiskers = false } -- by its key, and by the click
      for _, name in ipairs(report.overlays) do
        assert.is_nil(expected[name], name)
      end
      assert.equal(#throng.overlays.names - 2, #report.overlays)
    end)

    it("are drawn with a legend, at twice the size on a display that asks for it", function()
      local script = "xdotool key m g f BackSpace t"
      local body = GUARD:gsub("3, 3", "17, 8")
      local report = driver.play(body, script, { size = SIZE, settings = "THRONG_SCALE=2" })
      local pixel = driver.picture("shot.png")
      assert.same({ "tiers" }, report.overlays)
      assert.is_true(count_pixels(pixel, 0x3FE06A, 650, 280, 680, 310) > 200, "the guard has a green dot")
      assert.near(math.pi * 9 ^ 2, count_pixels(pixel, 0x3FE06A, 20, 20, 520, 140), 60, "and so has the legend")
      assert.is_true(is_panel(pixel(400, 372)) and is_panel(pixel(510, 24)))
    end)

    it("can be asked for on the command line, and leave the run as it was", function()
      driver.scene [[size = { 20, 10 }, start = function(world) world:spawn { at = { 2, 9 }, goal = { 19, 9 } } end]]
      local function run(more)
        return driver.shell(driver.PROGRAM .. " run scene.lua --headless --seconds 9 --size 400x230 --json " .. more)
      end
      local report = driver.report_of(run("--screenshot shot.png --overlay trails,tiers"))
      assert.equal(driver.report_of(run("")).hash, report.hash)
      assert.is_true(count_pixels(driver.picture("shot.png"), 0x70C0D0, 200, 176, 280, 184) > 5, "a trail")
      local refused = run("--overlay trails,tyres")
      assert.equal(2, refused.code)
      support.contains(refused.err, "'tyres'", "tiers")
    end)
  end)

  describe("inspector", function()
    it("opens on a click, and pins, sends and resumes by its keys", function()
      local log = [[world.data.guard:tier() .. " " .. table.concat(world.data.guard:order().place or {}, ",")]]
      local script = PICK_GUARD
        .. "xdotool key p; ticks 9; click 200 320 3; ticks 9; xdotool key Return; ticks 9; xdotool key p F12"
      driver.play(GUARD, script, { size = SIZE, log = log, ending = CLOSING_A_PANEL })
      assert.same({ "mid ", "hero ", "hero 5,8", "hero ", "mid " }, changes())
      local pixel = driver.picture("scene-1.png")
      assert.is_true(is_panel(pixel(445, 200)) and not is_panel(pixel(435, 200)))
    end)

    it("does the same by its buttons, and keeps whoever it follows in the middle of what is left", function()
      local log = [[world.data.guard:tier() .. " " .. world.data.guard:status()]]
      local script = PICK_GUARD
        .. table.concat({ PIN, SEND, "click 160 120; ticks 75", RESUME, FOLLOW, "ticks 45" }, "; ticks 9; ")
      local report = driver.play(GUARD, script, { size = SIZE, log = log, ending = CLOSING_A_PANEL })
      assert.same({ "mid idle", "hero idle", "hero moving", "hero arrived", "hero idle" }, changes())
      support.near(4 + 180 / 40, 3, 0.3, report.view.x, report.view.y)
    end)

    it("tunes a kind by a slider, and prints Lua that gives the same", function()
      local drag = "xdotool mousemove --window $window %d %d mousedown 1 mousemove_relative %d 30 mouseup 1"
      local script = PICK_GUARD .. drag:format(SLIDER_LEFT + 10, SPEED_Y, SLIDER_LENGTH * 0.5 - 10)
      local report =
        driver.play(GUARD, script, { size = SIZE, log = "world.data.guard:get('speed')", ending = CLOSING_A_PANEL })
      assert.near(2, tonumber(table.remove(changes())), 0.1)
      assert.matches("-- in kinds.guard\nspeed = { 1.9, 2.1 },\n", driver.read("err"), 1, true)
      assert.equal(10, report.view.x, "the drag did not reach the level")
    end)

    it("opens clear of whoever is clicked, and under the error of a script that has failed", function()
      local body = GUARD:gsub("at = { 3, 3 }", 'at = { 15, 5 }, behavior = function() error("lost my halberd") end')
      local report =
        driver.play(body, "click 600 200; ticks 9; xdotool key F12", { size = SIZE, ending = CLOSING_A_PANEL })
      local pixel = driver.picture("scene-1.png")
      assert.near(10 + (600 - 380) / 40, report.view.x, 0.05)
      assert.equal(400, count_pixels(pixel, 0xa51d1d, 700, 2, 719, 21))
      assert.is_true(is_panel(pixel(445, 50)) and not is_panel(pixel(445, 39)))
      assert.is_true(count_pixels(pixel, 0xff7b6b, 500, 200, 790, 230) > 50, "the script's row is in alarm")
      assert.matches("scene.lua:4: lost my halberd", driver.read("err"), 1, true)
    end)

    it("opens and shuts a door, and closes when its agent is gone", function()
      local body = GUARD .. [[, obstacles = { gate = t.rect(6, 6, 0.1, 3) }]]
      local log =
        [[tostring(world:obstacles()[1].open) .. (world:obstacles()[1].open and world.data.guard:remove() or "")]]
      local script = PICK_GUARD .. "click 245 300; ticks 9; click 241 300"
      driver.play(body, script, { size = SIZE, log = log })
      assert.same({ "false", "true", "false" }, changes())
    end)
  end)

  describe("clock", function()
    local function count_lines(pattern) return select(2, driver.read("ticks"):gsub(pattern, "")) end

    it("pauses, and steps a tick at a time", function()
      local script = PICK_GUARD .. "xdotool key space; click 400 300 3; xdotool key period period period; sleep 0.5"
      driver.play(
        GUARD,
        script,
        { size = SIZE, log = "world.data.guard:status()", ending = "xdotool key Escape Escape" }
      )
      assert.equal(3, count_lines("moving"))
    end)

    it("runs slowly, and fast", function()
      local timed = "ticks 3; before=$(date +%%s%%N); ticks %d; echo $((($(date +%%s%%N) - before) / 1000000)) >%s\n"
      local script = "xdotool key bracketleft bracketleft; "
        .. timed:format(8, "slow")
        .. "xdotool key --repeat 5 bracketright; "
        .. timed:format(300, "fast")
      driver.play(GUARD, script, { size = "240x160" })
      assert.is_true(tonumber(driver.read("slow")) > 2 * 8 * 1000 / 30)
      assert.is_true(tonumber(driver.read("fast")) < 300 * 1000 / 30 - 500)
    end)
  end)

  describe("sliders", function()
    local function turn(tuning, label, share)
      for _, row in ipairs(tuning:sliders()) do
        if row.slider.label == label then return tuning:slide(row.slider, share)(tuning.world) end
      end
      error("no slider for " .. label)
    end

    local function pasted(tuning)
      local code = "return {\n" .. table.concat(tuning:lines(), "\n") .. "\n}"
      return assert(load(code, code, "t", { throng = throng }))()
    end

    it("write a whole steering that can be pasted, whatever the names in it", function()
      local name, goal = 'a "b"\nerror()', "end\r]]"
      local steering = { separation = 2, seek = goal, contain = throng.rect(1, 1, 9, 9), mixer = "priority" }
      steering.follow_path = { target = throng.line { 1, 1, 5, 5, width = 1 }, loop = true }
      local function scene(kind)
        return { size = { 20, 20 }, goals = { [goal] = throng.rect(2, 2, 1, 1) }, kinds = { [name] = kind } }
      end
      local world = support.world(scene { steering = steering })
      local agent = world:spawn { at = { 5, 5 }, kind = name }
      local tuning = Tuning.new(world, agent)
      assert.same({}, tuning:lines())
      turn(tuning, "seek", 0.5)
      turn(tuning, "    its radius", 1)
      turn(tuning, "priority", 1)
      assert.same({ weight = 3, target = goal }, agent:get("steering").seek)
      assert.same({ weight = 2, radius = 8 }, agent:get("steering").separation)
      local other = support.world(scene(pasted(tuning))):spawn { at = { 5, 5 }, kind = name }
      assert.same({ agent:get("steering"), 1 }, { other:get("steering"), other:get("priority") })
      assert(world:apply(scene(pasted(tuning))))
      assert.same({}, tuning:lines())
    end)

    it("tune all who were spawned with one steering, and an agent without a kind alone", function()
      local world = support.world { size = { 640, 640 }, meter = 32, kinds = { bird = {} } }
      local function bird(weight)
        return world:spawn { at = throng.rect(0, 0, 640, 640), kind = "bird", steering = { cohesion = weight } }
      end
      local one, alike, unlike, loner = bird(1), bird(1), bird(2), world:spawn { at = { 50, 50 } }
      local tuning = Tuning.new(world, one)
      turn(tuning, "cohesion", 1)
      assert.same({ 6, 2 }, { alike:get("steering").cohesion.weight, unlike:get("steering").cohesion.weight })
      assert.same({ steering = { cohesion = 6 } }, pasted(tuning))
      tuning = Tuning.new(world, loner)
      turn(tuning, "speed", 0.5)
      assert.same({ 64, { speed = 64 } }, { loner:get("speed"), pasted(tuning) })
      assert.equal('{ ["end"] = 1, ["two words"] = 2 }', source.value { ["end"] = 1, ["two words"] = 2 })
    end)
  end)
end)
