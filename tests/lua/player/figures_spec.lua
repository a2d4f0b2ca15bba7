-- What the player's figures show of an activity, and of a tint.
local driver = require "tests.lua.player.driver"

local RED = '{ color = "#ff0000", hat = "none", carries = "none" }'
local SEAT = 'goals = { seat = { spots = { { 7, 3, 0 } }, activity = "%s", duration = 99 } }'
local MIDDLE_X, MIDDLE_Y, RADIUS = 150, 135, 30 -- pixels

local function is_red(red, green, blue) return red > 150 and green < 70 and blue < 70 end
local function is_white(red, green, blue) return math.min(red, green, blue) > 245 end
local function is_ground(red, green, blue) return blue > red + 120 and blue > green + 120 end

--- One guard who faces right, on blue ground. Gives the pixel at so many radii from (7, 3).
local function draw(keys, guard, seconds, verb)
  local body = [[size = { 20, 10 }, kinds = { guard = { radius = 0.25, %s } }, %s,
    look = { ground = { material = "plain", color = 0x0000ff }, kinds = { guard = %s },
      props = { { type = "bollard", shape = t.circle(1, 1, 0.2) } } },
    start = function(world) world.data.guard = world:spawn { kind = "guard", at = { 7, 3 }, heading = 0 } end]]
  driver.scene(body:format(guard or "", keys, RED))
  local options = ("--headless --seconds %g --size 300x300 --view 7,3,2.5 --screenshot shot.png --json"):format(seconds)
  local command = ("%s run scene.lua --record take.rec %s"):format(driver.PROGRAM, options)
  if verb == "play" then command = ("%s >run.json && %s play take.rec %s"):format(command, driver.PROGRAM, options) end
  driver.report_of(driver.shell(command))
  local pixel = driver.picture("shot.png")
  return function(x, y) return pixel(MIDDLE_X + math.floor(x * RADIUS), MIDDLE_Y + math.floor(y * RADIUS)) end
end

local function posed(activity, seconds, verb)
  return draw(SEAT:format(activity), 'routine = { steps = "seat" }', seconds or 2, verb)
end

describe("the player's figure", function()
  before_each(driver.open)
  after_each(driver.close)

  it("has its legs out when it sits, in a replay too", function()
    assert.is_true(is_ground(posed("stand")(1.4, -0.4)))
    assert.is_false(is_ground(posed("sit")(1.4, -0.4)))
    assert.is_false(is_ground(posed("sit", 2, "play")(1.4, -0.4)))
  end)

  it("has a speech bubble now and then when it talks, in a replay too", function()
    for _, verb in ipairs { "run", "play" } do
      local bubbles = 0
      for _, seconds in ipairs { 2, 3.25, 4.5, 5.75 } do
        bubbles = bubbles + (is_white(posed("talk", seconds, verb)(0.7, -2.3)) and 1 or 0)
      end
      assert.is_true(bubbles == 1 or bubbles == 2, bubbles)
    end
  end)

  it("leaves streaks when it runs, and has a red mark over it when it flees", function()
    local runner, fleeing = posed("run"), posed("flee")
    assert.is_false(is_ground(runner(-2.5, 0)) or is_red(runner(1.1, -1.9)))
    assert.is_true(is_ground(runner(2.5, 0)) and is_red(fleeing(1.1, -1.9)))
  end)

  it("flings its arms out when it is knocked", function()
    local pixel = draw("update = function(world) world.data.guard:impulse(-0.5, 0) end", "", 0.1)
    local arms = 0
    for x = -1.5, 1, 0.1 do
      arms = arms + (is_red(pixel(x, -1.3)) and 1 or 0)
    end
    assert.is_true(arms >= 2 and not is_ground(pixel(1.2, 0)), arms)
  end)

  it("wears a tint that is set in place of its look's colour, in a replay too", function()
    for _, verb in ipairs { "run", "play" } do
      local red, green = draw("title = 'x'", "tint = 0x00ff00", 1, verb)(0, 0.75)
      assert.is_true(red < 70 and green > 150)
    end
  end)
end)
