local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, upstairs = throng.rect, building.upstairs

local function records_of(world, view)
  local records = {}
  view.alpha = 1
  for one in world:visible(view) do
    records[one.id % 2 ^ 46] = { one.x, one.y, one.z, floor = one.floor, flying = one.flying, does = one.activity }
  end
  return records
end

local function assert_alike(wanted, found)
  for id, one in pairs(wanted) do
    for axis = 1, 3 do
      assert.near(one[axis], found[id][axis], 2e-3)
    end
    assert.same({ one.floor, one.flying, one.does }, { found[id].floor, found[id].flying, found[id].does })
  end
  for id in pairs(found) do
    assert.is_table(wanted[id])
  end
end

local function busy_world()
  local scene = building.scene {
    obstacles = { rect(5, 2, 1, 1), { shape = rect(30, 2, 1, 1), floor = "gallery" } },
    areas = {
      belt = { shape = rect(24, 16, 6, 2), floor = "gallery", speed = 0.5, direction = { 1, 0 }, carry = { 1, 0 } },
    },
  }
  local heights = { x = 0, y = 0, cell = 20, columns = 2, rows = 1, values = { 0.25, 0.25 } }
  scene.floors.cellar, scene.floors.vault =
    { z = -3, shape = rect(0, 0, 11.5, 4), heights = heights }, { z = -2.75, shape = rect(8.5, 0, 9, 4) }
  scene.seams = { { 10, 0, 10, 4, left = "vault", right = "cellar" } }
  scene.links.lift = building.lift()
  scene.links.drop = { type = "jump", from = upstairs(21, 18), to = { 18, 18 }, by = "thief", both_ways = true }
  local world = support.world(scene)
  world:spawn { at = rect(6, 8, 5, 4), count = 8, goal = "cafe" }
  world:spawn { at = { 3, 2, floor = "cellar" }, goal = { 14, 2, floor = "vault" } }
  world:spawn { at = "cafe", flying = { 1, 2 } }
  return world
end

describe("a recording with floors", function()
  after_each(support.clean)

  it("plays everybody on their floor and at their height", function()
    local world, seen = busy_world(), {}
    local recorder = world:record()
    for second = 1, 16 do
      world:step(30)
      seen[second] = { records_of(world, {}), records_of(world, { floor = "gallery" }) }
    end
    local recording = assert(throng.recording((recorder:finish())))
    local stage = support.world((recording:scene()))
    local playback = stage:play(recording, { paused = true })
    for second, views in ipairs(seen) do
      playback:seek(second)
      assert_alike(views[1], records_of(stage, {}))
      local on_gallery = records_of(stage, { floor = "gallery" })
      for id, one in pairs(views[1]) do
        local is_at_foot = one[3] > 0 and one[3] < 1 -- where the flight is still part of the ground
        assert.is_true(is_at_foot or not on_gallery[id] == not views[2][id])
      end
    end
    assert.same({ world:bounds() }, { stage:bounds() })
  end)

  it("gives its level back, as that changes", function()
    local world = busy_world()
    local function level_of(shown) return { shown:floors(), shown:links(), shown:areas(), shown:obstacles() } end
    local recorder, first = world:record(), level_of(world)
    world:step(30)
    world:shut "lift"
    world:link("drop", false)
    local last = level_of(world)
    world:step(30)
    local recording = assert(throng.recording((recorder:finish())))
    for time, level in pairs { [0] = first, [0.99] = first, [1] = last } do
      local scene, since, till = recording:scene(time)
      assert.same(time < 1 and { 0, 1 } or { 1, math.huge }, { since, till })
      assert.same(level, level_of(support.world(scene)))
      assert.same({ { 10, 0, 10, 4, left = "vault", right = "cellar", depth = 1.5 } }, scene.seams)
    end
  end)

  it("finds a world's floors by name, and puts the rest on the ground", function()
    local recorder = busy_world():record()
    local stage = support.world { size = { 40, 20 }, floors = { gallery = { z = 4 } } }
    stage:play((recorder:finish()))
    local floors = {}
    for one in stage:visible() do
      floors[one.z > 4 and "above" or one.z < 0 and "below" or "level"] = one.floor
    end
    assert.same({ above = 1, level = 0, below = 0 }, floors)
  end)

  it("has heights in its trajectories", function()
    local world = building.world()
    local agent = world:spawn { at = upstairs(30, 5) }
    local text = world:record({ format = "trajectories" }):finish()
    support.contains(text, ("%d 0 30.000 5.000 4.000"):format(agent.id))
  end)

  it("of the first format is on the ground, with its flyers", function()
    local recording = assert(throng.recording "tests/recordings/version-1-steering.rec")
    local stage, flyers = support.world((recording:scene())), 0
    stage:play(recording, { time = 1 })
    for one in stage:visible() do
      assert.same({ 0, one.z > 0 }, { one.floor, one.flying })
      flyers = flyers + (one.flying and 1 or 0)
    end
    assert.same({ 1, true }, { #stage:floors(), flyers > 0 })
  end)
end)

describe("overlays with floors", function()
  after_each(support.clean)

  local function marks_of(world, name, options)
    local marks = {}
    for _, mark in world:marks(name, options) do
      marks[#marks + 1] = ("%d %.1f %.1f"):format(mark.shape, mark.x, mark.y)
    end
    return marks
  end

  --- The same scene on the ground or on an upper floor that is just like it.
  local function world_on(floor)
    local world = support.world {
      size = { 30, 20 },
      floors = floor ~= "ground" and { [floor] = { z = 4 } } or nil,
      obstacles = { { shape = rect(14, 4, 1, 12), floor = floor } },
      areas = { lawn = { shape = rect(2, 14, 6, 4), floor = floor } },
      goals = { till = { shape = rect(26, 9, 1, 1), queue = throng.line { 25, 9, 20, 9 }, floor = floor } },
      kinds = { shy = { avoid_areas = "lawn", steering = { avoid_obstacles = 1, separation = 1, mixer = "context" } } },
    }
    world:spawn { at = rect(2, 4, 6, 6), floor = floor, count = 8, goal = "till", kind = "shy" }
    world:squad { members = { world:spawn { at = { 22, 16 }, floor = floor } } }
    world:spectacle({ 25, 3, floor = floor }, { radius = 2 })
    world:focus { 5, 8, floor = floor }
    world:overlays "trails"
    world:step(45)
    return world
  end

  it("draw every one in the scene's coordinates, and only in a view of its floor", function()
    local world = world_on "loft"
    for _, name in ipairs(throng.overlays.names) do
      local count = 0
      for _, mark in world:marks(name, { floor = "loft" }) do
        assert.is_true(mark.x > -4 and mark.x < 34 and mark.y > -30 and mark.y < 30, name)
        count = count + 1
      end
      assert.is_true(count > 0, name)
      local below = #marks_of(world, name, { floor = "ground" })
      assert.is_true(below == 0 or name == "navmesh" or name == "timing", name)
    end
  end)

  it("draw a queue and an incident as on a flat level", function()
    local flat, tall = world_on "ground", world_on "loft"
    for _, name in ipairs { "queues", "incidents", "slots" } do
      assert.same(marks_of(flat, name), marks_of(tall, name))
    end
  end)

  it("show one agent's way over the stairs", function()
    local world = building.world()
    local agent = world:spawn { at = { 5, 10 }, goal = "cafe" }
    world:step(15)
    local function reach(floor)
      local most = 0
      for _, mark in world:marks("routes", { agent = agent, floor = floor }) do
        most = math.max(most, mark.x)
      end
      return most
    end
    assert.near(19, reach "ground", 1.5)
    assert.near(33, reach "gallery", 1)
    support.refuses(function() world:overlays("routes", { floor = "roof" }) end, "floor", "'roof'")
  end)
end)
