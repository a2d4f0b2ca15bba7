local follower = require "throng.follower"
local support = require "tests.lua.support"

--- Calls back with the value after each frame.
local function play(eased, seconds, rate, watch)
  for _ = 1, seconds * rate do
    local x, y = eased:update(1 / rate)
    if watch then watch(x, y) end
  end
  return eased:value()
end

describe("a follower", function()
  after_each(support.clean)

  it("arrives along the critically damped curve, at any frame rate", function()
    for _, rate in ipairs { 4, 30, 144 } do
      local eased = follower.number(0, { time = 2 })
      eased:arrive(10)
      assert.near(10 * (1 - (1 + 1.95) * math.exp(-1.95)), play(eased, 1, rate), 0.15)
      assert.near(9, play(eased, 1, rate), 0.1)
    end
  end)

  it("keeps within its limits, never passes the target, and comes to rest on it", function()
    local eased, last, last_speed = follower.number(0, { speed = 3, acceleration = 2 }), 0, 0
    eased:arrive(20)
    play(eased, 12, 60, function(value)
      local speed = eased:velocity()
      assert.is_true(value >= last and value <= 20 and speed <= 3)
      assert.is_true(math.abs(speed - last_speed) <= 2 / 60 + 1e-9)
      last, last_speed = value, speed
    end)
    assert.same({ 20, true }, { eased:value(), eased:settled() })
  end)

  it("seeks at full speed to the end", function()
    local fade = follower.number(1, { speed = 0.5, time = 0.05 })
    fade:seek(0)
    assert.near(0.05, play(fade, 1.9, 10), 0.01)
    assert.near(-0.5, fade:velocity(), 1e-6)
    assert.equal(0, fade:update(0.2))
  end)

  it("turns an angle the shorter way", function()
    local gaze = follower.angle(3)
    gaze:arrive(-3)
    assert.near(-3, play(gaze, 3, 60, function(angle) assert.is_true(math.abs(angle) > 3 - 1e-9) end), 1e-9)
  end)

  it("takes a point in a straight line to numbers, tables and agents", function()
    local camera = follower.point({ 0, 0 }, { speed = 5 })
    camera:arrive(30, 40)
    support.near(2.8, 3.75, 0.1, play(camera, 1, 60, function(x, y) assert.near(x * 4, y * 3, 1e-9) end))
    camera:arrive(support.world({ size = { 9, 9 } }):spawn { at = { 2, 7 } })
    assert.same({ 2, 7 }, { camera:update(1e6) })
    camera:jump { x = 1, y = 2 }
    assert.same({ 1, 2 }, { camera:update(0) })
  end)

  it("refuses bad input, and stays as it was", function()
    local eased = follower.point { 1, 2 }
    support.refuses(function() follower.number(0, { sped = 1 }) end, "sped", "speed")
    support.refuses(function() follower.number("1") end, "follower.number")
    support.refuses(function() follower.angle(0, { time = 0 }) end, "time")
    support.refuses(function() eased:arrive(3, 0 / 0) end, "y")
    support.refuses(function() eased:seek(3, 4) end, "speed")
    support.refuses(function() eased:update(-1) end, "update")
    assert.same({ 1, 2 }, { eased:update(1) })
  end)
end)
