-- In the background a group sleeps while it walks, and its companions go by their leader's segments.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function town(options)
  local blocks = {}
  for i = 0, 8 do
    blocks[i + 1] = rect(i % 3 * 30 + 8, math.floor(i / 3) * 30 + 8, 22, 22)
  end
  local world = support.world({
    size = { 98, 98 },
    obstacles = blocks,
    goals = { a = rect(0, 0, 8, 8), b = rect(90, 90, 8, 8), c = rect(30, 60, 8, 8) },
    kinds = { citizen = { speed = { 1.1, 1.6 }, routine = { visit = { "a", "b", "c" }, linger = { 2, 6 } } } },
    spawners = {
      all = { kind = "citizen", at = rect(0, 0, 98, 98), count = 90, prefill = true, groups = { 0, 1, 1, 1 } },
    },
    tiers = { promote = 12 },
  }, options)
  world:focus(-200, 0)
  return world
end

local function trio()
  local world = support.world { size = { 300, 40 }, goals = { east = rect(290, 0, 10, 40), west = rect(0, 0, 10, 40) } }
  world:spawn { at = { 150, 20 }, count = 3, tier = "background" }
  local members = world:find()
  world:group(members)
  members[1]:go("east")
  world:step(150)
  return world, members
end

local function goes_east(agent) return agent:velocity() > 0.8 end

after_each(support.clean)

describe("groups in the background", function()
  it("keep together round corners, side by side and not inside each other", function()
    local world = town()
    local seen, apart, merged = 0, 0, 0
    for _ = 1, 60 do
      world:step(60)
      for _, agent in ipairs(world:find()) do
        local leader = agent:group()[1]
        local distance = support.distance(agent, leader:position())
        if leader ~= agent then
          seen, apart, merged = seen + 1, apart + (distance > 4 and 1 or 0), merged + (distance < 0.3 and 1 or 0)
        end
      end
    end
    assert.is_true(seen > 3000)
    assert.is_true(apart < 0.02 * seen, apart .. " apart")
    assert.is_true(merged < 0.05 * seen, merged .. " merged")
  end)

  it("turn round with their leader", function()
    local world, members = trio()
    assert.is_true(goes_east(members[3]))
    members[1]:go("west")
    world:step(60)
    assert.equal("west", members[3]:goal())
    assert.is_true(members[3]:velocity() < -0.3)
  end)

  it("go on when their leader is removed, and do not follow whoever gets its slot", function()
    local world, members = trio()
    local x, y = members[1]:position()
    members[1]:remove()
    world:spawn { at = { x, y }, goal = "west", tier = "background" }
    for _ = 1, 60 do
      world:step()
      assert.is_true(members[2]:velocity() >= 0 and members[3]:velocity() >= 0)
    end
    assert.is_true(goes_east(members[2]) and goes_east(members[3]))
  end)

  it("close ranks as soon as a focus comes to them", function()
    local world =
      support.world { size = { 300, 40 }, goals = { east = rect(290, 0, 10, 40) }, tiers = { promote = 12 } }
    world:focus(0, 20)
    local leader, companion = world:spawn { at = { 150, 20 } }, world:spawn { at = { 150, 21 } }
    world:group { leader, companion }
    leader:go("east")
    world:step(60)
    world:focus(leader:position())
    world:step(6)
    assert.equal("mid", companion:tier())
    local x, y = leader:position()
    companion:teleport { x, y + 2.5 }
    world:step(90)
    assert.is_true(support.distance(companion, leader:position()) < 1.2)
  end)

  it("take fright at once", function()
    local world, members = trio()
    local x, y = members[1]:position()
    world:scare({ x + 4, y }, { radius = 15 })
    world:step(75)
    for _, member in ipairs(members) do
      assert.is_true(member:velocity() < 0)
    end
  end)

  it("run alike on any threads and back end, and from a snapshot #threads", function()
    local one, other = town { simd = "scalar" }, town { threads = 3 }
    support.alike_across_a_restore(one, other, 401, 40, 900)
  end)
end)
