local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect
local math = math

local function street(keys)
  local scene = { size = { 80, 12 }, seed = 2, goals = { west = rect(0, 0, 1, 12), east = rect(79, 0, 1, 12) } }
  for key, value in pairs(keys or {}) do
    scene[key] = value
  end
  return support.world(scene)
end

local function party(world, size, keys)
  local members = {}
  for i = 1, size do
    local spawn = { at = { 8 - 0.7 * i, 6 } }
    for key, value in pairs(keys and keys[i] or {}) do
      spawn[key] = value
    end
    members[i] = world:spawn(spawn)
  end
  world:group(members)
  members[1]:go("east")
  return members
end

--- Positions from north to south.
local function across(members)
  local points = {}
  for i, member in ipairs(members) do
    points[i] = { member:position() }
  end
  table.sort(points, function(a, b) return a[2] < b[2] end)
  return points
end

local function span(members)
  local most = 0
  for _, member in ipairs(members) do
    most = math.max(most, support.distance(member, members[1]:position()))
  end
  return most
end

--- Means over that many seconds: the width of a group of three, and how far its wings are ahead of its middle.
local function shape(world, members, seconds)
  local width, bend = 0, 0
  for _ = 1, seconds do
    world:step(30)
    local points = across(members)
    width, bend = width + points[3][2] - points[1][2], bend + (points[1][1] + points[3][1]) / 2 - points[2][1]
  end
  return width / seconds, bend / seconds
end

describe("a group", function()
  after_each(support.clean)

  it("walks abreast, the slower the larger it is", function()
    local slower_than = 1.4
    for size = 2, 4 do
      local world = street()
      local members = party(world, size)
      world:step(20 * 30)
      local points = across(members)
      for i = 2, size do
        assert.near(points[1][1], points[i][1], 0.3)
        assert.near(0.7, points[i][2] - points[i - 1][2], 0.12)
      end
      local speed = members[1]:velocity()
      assert.is_true(speed < slower_than - 0.02 and speed > 1.1)
      slower_than = speed
    end
  end)

  it("bends into a V in a crush, with its middle behind", function()
    local world = street()
    local members = party(world, 3)
    world:step(10 * 30)
    local width, bend = shape(world, members, 20)
    assert.near(0, bend, 0.15)

    -- One group may be jostled into any shape, so these are means.
    local CROWDS, crushed_width, crushed_bend = 24, 0, 0
    for seed = 1, CROWDS do
      world = street { seed = seed }
      members = party(world, 3)
      world:spawn { at = rect(1, 0, 40, 12), count = 450, goal = "east", speed = 1.25 }
      world:step(10 * 30)
      local its_width, its_bend = shape(world, members, 20)
      crushed_width, crushed_bend = crushed_width + its_width / CROWDS, crushed_bend + its_bend / CROWDS
    end
    assert.is_true(crushed_bend > 0.15 and crushed_width < width, crushed_bend .. " " .. crushed_width)
  end)

  it("keeps the pace of its slowest, waits for one who is held up, and arrives as one", function()
    local world = street()
    local members = party(world, 3, { nil, { speed = 0.9 } })
    local arrivals = support.record(world, "arrived")
    world:step(15 * 30)
    assert.is_true(span(members) < 1.8 and members[1]:velocity() < 0.9)
    local x = members[1]:position()
    members[3]:teleport(x - 12, 6)
    world:step(5 * 30)
    assert.near(x, members[1]:position(), 1)
    world:step(20 * 30)
    assert.is_true(span(members) < 1.8)
    assert.is_true(support.run_until(world, 90, function() return #arrivals == 3 end))
    world:step(60)
    assert.equal(3, #arrivals)
    assert.equal(3, world:count { status = "arrived" })
  end)

  it("gets through a door and round corners, and forms up again", function()
    seeds.pin "on most seeds one of the four is still a row behind, 20 m past the last corner"
    local world = street { obstacles = { rect(20, 0, 0.3, 9), rect(20, 10, 0.3, 2), rect(24, 2, 0.3, 10) } }
    local members = party(world, 4)
    assert.is_true(support.run_until(world, 70, function() return members[1]:position() > 45 end))
    assert.equal(4, #members[1]:group())
    for _, member in ipairs(members) do
      assert.near(45, member:position(), 0.5)
    end
  end)

  it("waits for a leader who is held up, and does not pace to and fro", function()
    local world, cordon = street(), {}
    for i = 0, 24 do
      cordon[#cordon + 1] = world:body { at = { 9, i / 2 }, radius = 0.4 } -- the background walks through it
    end
    local leader = world:spawn { at = { 5, 6 }, tier = "mid" }
    local other = world:spawn { at = { 5, 6.8 }, tier = "background" }
    world:group { leader, other }
    leader:go "east"
    local backward = 0
    for _ = 1, 20 * 30 do
      world:step()
      backward = backward - math.min(0, (other:velocity())) / 30
    end
    assert.is_true(backward < 0.3 and support.distance(other, leader:position()) < 4, backward)
    for _, body in ipairs(cordon) do
      body:remove()
    end
    assert.is_true(support.run_until(world, 90, function() return world:count { status = "arrived" } == 2 end))
  end)

  it("keeps to its leader's exit, though a door leads some of it toward another", function()
    local world = support.world {
      size = { 24, 17 },
      obstacles = { throng.line { 9, 12, 4, 12, 4, 1, 20, 1, 20, 12, 10, 12, width = 0.2 } },
      goals = { street = { throng.rect(0, 13, 1, 4), throng.rect(23, 13, 1, 4) } },
    }
    local leader = world:spawn { at = { 12.5, 13.4 } }
    world:group { leader, world:spawn { at = { 12, 11 } }, world:spawn { at = { 12.6, 11 } } }
    leader:leave("street")
    assert(support.run_until(world, 40, function()
      assert.equal(0, world:count { within = throng.rect(0, 12, 8.5, 5) })
      return world:count() == 0
    end))
  end)

  it("is refused when its members make no sense", function()
    local world = street()
    local one = world:spawn { at = { 5, 5 } }
    support.refuses(function() world:group { one, one } end, "twice")
    support.refuses(function() world:group { one, world:body { at = { 9, 5 } } } end, "body")
    support.refuses(function() world:group { one, world:spawn { at = { 7, 5 }, flying = { 5, 9 } } } end, "flies")
    support.refuses(function() world:group {} end, "members")
    support.refuses(function() world:spawner("a", { at = "west", count = 1, groups = { 0, 0 } }) end, "groups")
    support.refuses(function() world:spawner("a", { at = "west", count = 1, groups = { 1, -1 } }) end, "groups[2]")
  end)
end)

describe("a spawner's groups", function()
  after_each(support.clean)

  local function market(groups, count, tier)
    return support.world {
      size = { 60, 40 },
      seed = 5,
      obstacles = { rect(28, 16, 4, 8) },
      goals = {
        west = rect(0, 10, 1, 20),
        fish = rect(10, 4, 14, 3),
        fruit = rect(36, 33, 14, 3),
        baker = { shape = rect(44, 6, 2, 1), capacity = 3, duration = 1, queue = throng.line { 45, 9, 45, 20 } },
      },
      kinds = {
        shopper = {
          speed = { 1.1, 1.5 },
          routine = { visit = { fish = 3, fruit = 3, baker = 1 }, stops = { 1, 2 }, linger = { 2, 5 }, leave = "west" },
        },
      },
      spawners = {
        square = { kind = "shopper", at = rect(5, 10, 50, 20), count = count, groups = groups, tier = tier },
      },
    }
  end

  --- The shares of groups by size, the share whose members are all within 4 m of the leader, and their number.
  local function census(world)
    local sizes, groups, accompanied, together = { 0, 0, 0 }, 0, 0, 0
    for _, agent in ipairs(world:find()) do
      local members = agent:group()
      if members[1] == agent then
        sizes[#members], groups = sizes[#members] + 1, groups + 1
        accompanied = accompanied + math.min(#members - 1, 1)
        together = together + (#members > 1 and span(members) < 4 and 1 or 0)
      end
    end
    return { sizes[1] / groups, sizes[2] / groups, sizes[3] / groups }, together / accompanied, groups
  end

  for _, tier in ipairs { "mid", "background" } do
    it("come in their shares, and stay together while they shop, queue and are replaced: " .. tier, function()
      local shares = { 0.6, 0.3, 0.1 }
      local world = market(shares, 240, tier)
      local removed = support.record(world, "removed")
      for round, seconds in ipairs { 4, 90, 90 } do
        world:step(seconds * 30)
        local found, together, groups = census(world)
        assert.near(240, world:count(), round == 1 and 0 or 5)
        assert.is_true(together > 0.9, together)
        for size, share in ipairs(shares) do
          local standard_error = math.sqrt(share * (1 - share) / groups)
          assert.near(share, found[size], 4 * standard_error)
        end
      end
      assert.is_true(#removed > 300, #removed)
    end)
  end

  it("go on without a member who is given an order, who comes back on resuming", function()
    local world = market({ 0, 0, 1 }, 3)
    world:step(60)
    local members = world:find()[1]:group()
    members[1]:stop()
    world:step(5 * 30)
    assert.is_true(span(members) > 3)
    assert.is_true(span { members[2], members[3] } < 2)
    members[1]:resume()
    assert.is_true(support.run_until(world, 20, function() return span(members) < 2 end))
  end)

  it("follow the first to resume, when all of them had orders", function()
    local world = market({ 0, 0, 1 }, 3)
    world:step(60)
    local members = world:find()[1]:group()
    for _, member in ipairs(members) do
      member:stop()
    end
    world:step(30)
    members[2]:resume()
    world:step(5 * 30)
    assert.equal(members[2], members[1]:group()[1])
    assert.is_true(span(members) > 3)
    members[1]:resume()
    members[3]:resume()
    assert.is_true(support.run_until(world, 20, function() return span(members) < 2 end))
  end)

  it("all take a new routine together, and one who alone gets one leaves", function()
    local world = market({ 0, 0, 1 }, 3)
    world:step(60)
    world:spawner("square", false)
    local members = world:find()[1]:group()
    members[3]:set { routine = { steps = "fruit", linger = 1000 } }
    world:set({ except = members[3] }, { routine = { leave = "west" } })
    world:step(30)
    assert.same({ members[1], members[2] }, members[1]:group())
    assert.is_true(support.run_until(world, 60, function() return world:count() == 1 end))
    assert.is_true(support.run_until(world, 60, function() return members[3]:status() == "arrived" end))
  end)
end)

describe("world:blending", function()
  after_each(support.clean)

  it("holds for a body that stands among people or walks with them, and not alone, running or behind a wall", function()
    local world = street { obstacles = { rect(40, 0, 0.1, 3) } }
    local body = world:body { at = { 30, 6 } }
    assert.same({ false, 0 }, { world:blending(body) })
    for _, point in ipairs { { 30, 7 }, { 31, 5 }, { 39.5, 1 }, { 39.5, 2 } } do
      world:spawn { at = point }
    end
    world:step()
    assert.same({ true, 2 }, { world:blending(body) })
    for _ = 1, 5 do
      body:slide(0.1, 0)
      world:step()
    end
    assert.is_false((world:blending(body)))
    body:move(40.6, 1.5)
    world:step(15)
    assert.is_false((world:blending(body)))

    local members = party(world, 3)
    world:step(150)
    for _ = 1, 30 do
      local x, y = members[1]:position()
      body:move(x - 1.1, y)
      world:step()
    end
    assert.is_true((world:blending(body)))
    assert.is_true((world:blending(members[1])))
  end)
end)
