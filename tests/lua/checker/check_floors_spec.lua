-- The checker on levels with floors. Each piece of advice is followed, and must cure its finding.
local checker = require "throng.checker"
local seeds = require "tests.lua.support.seeds"
local throng = require "throng"
local rect = throng.rect

local function findings_of(scene, seconds)
  return checker.run(scene, { seconds = seconds, seed = seeds.vary(1), threads = 1 }).findings
end

local function flight(type, width, y)
  local top, bottom = (y or 10) - width / 2, (y or 10) + width / 2
  return { type = type, from = { 12, top, 12, bottom }, to = { 18, top, 18, bottom, floor = "gallery" } }
end

local function reversed(link) return { type = link.type, from = link.to, to = link.from } end

--- A gallery over the east of a yard. With a burst, so many people set out for it.
local function house(link, burst)
  return {
    size = { 30, 20 },
    floors = { gallery = { z = 3, shape = rect(18, 0, 12, 20) } },
    links = { way = link },
    goals = { cafe = { shape = rect(27, 0, 3, 20), floor = "gallery", crowd_aware = true } },
    kinds = { folk = { routine = burst and { leave = "cafe" } } },
    spawners = { crowd = { kind = "folk", at = rect(1, 3, 9, 14), burst = burst or 2 } },
  }
end

local function with(link, key, value)
  link[key] = value
  return link
end

describe("the checker, with floors,", function()
  local stairs = flight("stairs", 3)
  local function drop() return { type = "jump", from = { 19, 5, floor = "gallery" }, to = { 17, 5 } } end
  for how, case in pairs {
    ["no link leads there"] = { nil, "links", stairs },
    ["its stairs are shut"] = { with(flight("stairs", 3), "open", false), "links.way.open", stairs },
    ["its stairs are for others"] = { with(flight("stairs", 3), "by", "staff"), "links.way.by", stairs },
    ["its escalator runs down"] = { reversed(flight("escalator", 1.2)), "links", flight("escalator", 1.2) },
    ["a jump leads only from it"] = { drop(), "links.way.both_ways", with(drop(), "both_ways", true) },
  } do
    it("finds a floor that cannot be reached since " .. how, function()
      local findings = findings_of(house(case[1]), 1)
      assert.same({ 1, "unreachable floors", "gallery" }, { #findings, findings[1].type, findings[1].floor })
      assert.equal(case[2], findings[1].setting)
      local goal = findings_of(house(case[1], 2), 2)[2]
      assert.same({ "unreachable goals", "gallery", case[2] }, { goal.type, goal.floor, goal.setting })
      assert.same({}, findings_of(house(case[3]), 1))
    end)
  end

  it("blames the wall, the door or the one-way area before the stairs, on its own floor", function()
    local scene, across = house(stairs), rect(10.5, 0, 1, 20)
    scene.obstacles = { across }
    assert.equal("obstacles", findings_of(scene, 1)[1].setting)
    scene.obstacles = { gate = across }
    assert.equal("obstacles.gate.open", findings_of(scene, 1)[1].setting)
    scene.obstacles, scene.areas = nil, { gates = { shape = across, direction = { -1, 0 } } }
    assert.equal("areas.gates.direction", findings_of(scene, 1)[1].setting)
    scene.obstacles, scene.areas = { rect(18.5, 0, 11, 20) }, nil
    assert.same({}, findings_of(scene, 1))
  end)

  it("excuses stairs that a script opens, and gates that it turns", function()
    local scene = house(with(flight("stairs", 3), "open", false), 2)
    scene.on = { cue = function(world) world:open("way") end }
    assert.same({}, findings_of(scene, 2))
    scene = house(stairs, 2)
    scene.areas, scene.timers =
      { gates = { shape = rect(10.5, 0, 1, 20), direction = { 1, 0 } } }, { cue = { after = 1 } }
    scene.on = { cue = function(world) world:area("gates", { direction = { -1, 0 } }) end }
    assert.same({}, findings_of(scene, 2))
  end)

  it("finds stairs that choke, and nothing once they are wider or have others beside them", function()
    local findings = findings_of(house(flight("stairs", 1.4), 50), 60)
    assert.same({ "chokepoints", "links.way" }, { findings[1].type, findings[1].setting })
    assert.same({ "ground", true }, { findings[1].floor, math.abs(findings[1].x - 12) < 3 })
    assert.matches("the stairs 'way', 1.4 m wide", findings[1].problem)
    assert.same({}, findings_of(house(flight("stairs", 6), 50), 60))
    local scene = house(flight("stairs", 1.4), 50)
    scene.links.north, scene.links.south = flight("stairs", 3, 5), flight("stairs", 3, 15)
    assert.same({}, findings_of(scene, 60))
  end)

  it("finds a lift that is too small, and blames nobody for riding it", function()
    local lift = { type = "lift", shape = rect(20, 8, 4, 4), capacity = 2, speed = 0.25 }
    local findings = findings_of(house(lift, 12), 70)
    assert.same({ 1, "links.way.capacity" }, { #findings, findings[1].setting })
    assert.same({}, findings_of(house(with(lift, "capacity", 20), 12), 70))
  end)

  it("keeps the people of two floors apart, and takes a winding stair for no circle", function()
    local scene =
      { size = { 12, 8 }, floors = {}, links = {}, goals = { top = { shape = rect(0, 0, 2, 2), floor = "f8" } } }
    for n = 1, 8 do
      local x, x2, y = n % 2 == 1 and 3 or 9, n % 2 == 1 and 9 or 3, n % 2 == 1 and 2 or 4.2
      local from = { x, y, x, y + 1.8, floor = n > 1 and "f" .. n - 1 or nil }
      scene.floors["f" .. n] = { z = 2 * n }
      scene.links["s" .. n] = { type = "stairs", from = from, to = { x2, y, x2, y + 1.8, floor = "f" .. n } }
    end
    function scene.start(world)
      for _, floor in ipairs(world:names("floor")) do
        world:spawn { at = { 1, 7, floor = floor }, goal = "top" }
      end
    end
    assert.same({}, findings_of(scene, 130))
  end)
end)
