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

local function figure_in(finding) return tonumber(finding.advice:match "^.* to ([%d.]+)") end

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
      findings = findings_of(house(case[1], 2), 2)
      local goal = findings[1]
      assert.same({ 1, "unreachable goals", "gallery", case[2] }, { #findings, goal.type, goal.floor, goal.setting })
      assert.same({ 4, 28.5, 10 }, { goal.count, goal.x, goal.y })
      assert.matches("'cafe' or the floor 'gallery'", goal.problem)
      assert.same({}, findings_of(house(case[3]), 1))
    end)
  end

  local function slow_lift() return { type = "lift", shape = rect(20, 1, 2, 2), speed = 0.25 } end
  local function widened(finding) return flight("stairs", figure_in(finding)) end
  local function level() return with(flight("stairs", 3), "to", { 18, 8.5, 18, 11.5 }) end
  for how, case in pairs {
    ["are too narrow"] = { flight("stairs", 0.4), "links.way", 12, "the stairs 'way', 0.4 m wide", widened },
    ["lack a floor"] = { level(), "links.way.to.floor", 18, "are on 'ground'", function() return stairs end },
  } do
    it(("names stairs that %s, and blames no lift beside them"):format(how), function()
      for type, lift in pairs { ["unreachable goals"] = false, ["unusable links"] = slow_lift() } do
        local scene = house(case[1], 20)
        scene.links.lift = lift or nil
        local findings = findings_of(scene, lift and 65 or 2)
        local found = findings[1]
        assert.same({ 1, type, case[2], case[3], 10 }, { #findings, found.type, found.setting, found.x, found.y })
        assert.matches(case[4], found.problem, nil, true)
        scene.links.way = case[5](found)
        assert.same({}, findings_of(scene, 65))
      end
    end)
  end

  it("finds stairs that end in a wall, and a point that lies off its floor", function()
    local scene = house(stairs)
    scene.links.lift, scene.obstacles = slow_lift(), { { shape = rect(18, 8, 1, 4), floor = "gallery" } }
    local found = findings_of(scene, 1)[1]
    assert.same(
      { "unusable links", "links.way.to", "gallery", 18 },
      { found.type, found.setting, found.floor, found.x }
    )
    scene.obstacles[1].shape.x = 19
    assert.same({}, findings_of(scene, 1))
    local x = 3
    function scene.start(world) world:spawn { at = { 2, 2 }, goal = { x, 3, floor = "gallery" } } end
    assert.matches("lies off the floor 'gallery'", findings_of(scene, 1)[1].problem)
    x = 25
    assert.same({}, findings_of(scene, 1))
  end)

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
    assert.same({ 1, "ground", 12 }, { #findings, findings[1].floor, findings[1].x })
    assert.matches("the stairs 'way', 1.4 m wide", findings[1].problem)
    assert.same({}, findings_of(house(widened(findings[1]), 50), 60))
    local scene = house(flight("stairs", 1.4), 50)
    scene.links.north, scene.links.south = flight("stairs", 3, 5), flight("stairs", 3, 15)
    assert.same({}, findings_of(scene, 60))
  end)

  it("finds a queue at stairs where two cannot pass, and at a ladder", function()
    local scene = house(flight("stairs", 0.7), 30)
    local findings = findings_of(scene, 60)
    assert.same({ 1, "chokepoints", "links.way" }, { #findings, findings[1].type, findings[1].setting })
    scene.links.way = widened(findings[1])
    assert.same({}, findings_of(scene, 60))
    scene = house({ type = "ladder", from = { 17, 2 }, to = { 19, 2, floor = "gallery" } }, 20)
    findings = findings_of(scene, 70)
    assert.same({ 1, "links", 17, 2 }, { #findings, findings[1].setting, findings[1].x, findings[1].y })
    scene.links.stairs = stairs
    assert.same({}, findings_of(scene, 70))
  end)

  it("finds a lift that is too small, and blames nobody for riding it", function()
    local lift = { type = "lift", shape = rect(20, 8, 4, 4), capacity = 2, speed = 0.25 }
    local findings = findings_of(house(lift, 12), 70)
    assert.same({ 1, "links.way.capacity" }, { #findings, findings[1].setting })
    assert.same({}, findings_of(house(with(lift, "capacity", figure_in(findings[1])), 12), 70))
    findings = findings_of(house(slow_lift(), 25), 70)
    assert.same({ 1, "links.way.shape", 21, 2 }, { #findings, findings[1].setting, findings[1].x, findings[1].y })
    local side = math.sqrt(figure_in(findings[1]))
    assert.same({}, findings_of(house(with(slow_lift(), "shape", rect(20, 1, side, side)), 25), 70))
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
