-- Far from every focus the background is renewed half as often, which must not show.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local STREET, LARGE = 400, 600 -- m

local function street(options, length)
  local obstacles =
    { rect(300, 0, 0.2, 5), rect(300, 6.2, 0.2, 5.8), gate = { shape = rect(340, 0, 0.2, 12), open = true } }
  for x = 20, 280, 20 do
    table.insert(obstacles, throng.circle(x, 3 + x % 7, 0.6))
  end
  local world = support.world({
    size = { length or STREET, 12 },
    obstacles = obstacles,
    goals = { east = rect(STREET - 20, 4, 0.3, 4) },
  }, options)
  world:focus(0, 6)
  world:spawn { at = rect(1, 0, 290, 12), count = 300, goal = "east", speed = { 1.1, 1.5 }, tier = "background" }
  return world
end

describe("the background far from a focus", function()
  after_each(support.clean)

  it("changes course about once a second, and twice near one", function()
    local world = street()
    world:step(60)
    local changes, ticks, last = { near = 0, far = 0 }, { near = 0, far = 0 }, {}
    for _ = 1, 120 do
      world:step()
      for now in world:visible { alpha = 1 } do
        local zone = now.x < 80 and "near" or now.x > 130 and "far"
        local _, sideways = world:agent(now.id):velocity()
        if zone and last[now.id] then
          ticks[zone], changes[zone] = ticks[zone] + 1, changes[zone] + (last[now.id] ~= sideways and 1 or 0)
        end
        last[now.id] = sideways
      end
    end
    -- A renewal may leave a course as it is.
    assert.near(1.8, 30 * changes.near / ticks.near, 0.25)
    assert.near(0.9, 30 * changes.far / ticks.far, 0.15)
  end)

  for _, case in ipairs { { "without a focus", nil, 1, 16 }, { "far off in a large level", -300, 2, 31 } } do
    it("keeps its course for longer on open ground " .. case[1] .. ", and obeys as soon", function()
      local goals = { east = rect(590, 0, 10, 12), west = rect(0, 0, 10, 12) }
      local world = support.world { size = { 600, 12 }, goals = goals }
      if case[2] then world:focus(case[2], 6) end
      world:spawn { at = rect(100, 0, 200, 12), count = 200, goal = "east", tier = "background" }
      world:step(180)
      local agents, last, changes = world:find(), {}, 0
      for tick = 0, 240 do
        world:step()
        for i, agent in ipairs(agents) do
          local _, sideways = agent:velocity()
          changes, last[i] = changes + (tick > 0 and last[i] ~= sideways and 1 or 0), sideways
        end
      end
      assert.near(case[3], 8 * #agents / changes, 0.25 * case[3]) -- seconds
      for i = 1, 10 do
        agents[i]:go("west")
        world:step(case[4])
        assert.is_true(agents[i]:velocity() < 0)
      end
    end)
  end

  it("never waits for a renewal or jumps, however the focus moves", function()
    local world, last, worst = street(nil, LARGE), {}, 0
    for tick = 1, 900 do
      world:focus(tick < 450 and tick * 0.7 or tick % 83 < 40 and 0 or STREET, 6)
      world:step()
      for now in world:visible { alpha = 1 } do
        local was = last[now.id]
        local step = was and math.sqrt((now.x - was.x) ^ 2 + (now.y - was.y) ^ 2)
        if step then worst = math.max(worst, math.abs(step - now.speed / 30)) end
        last[now.id] = { x = now.x, y = now.y }
      end
    end
    assert.near(0, worst, 0.001)
  end)

  it("finds a narrow door and a thin goal, and keeps out of walls", function()
    local world = street(nil, LARGE)
    local arrivals = support.record(world, "arrived")
    for _ = 1, 450 * 30 / 7 do
      world:step(7)
      for now in world:visible { alpha = 1 } do
        local in_doorpost = math.abs(now.x - 300.1) < 0.1 and math.abs(now.y - 5.6) > 0.36
        if in_doorpost or not world:walkable(now.x, now.y) then
          error(("%.2f, %.2f is in a wall"):format(now.x, now.y))
        end
      end
    end
    assert.equal(300, #arrivals)
  end)

  it("spreads out round a corner, and does not hug it", function()
    local world =
      support.world { size = { 60, 60 }, obstacles = { rect(0, 0, 44, 44) }, goals = { up = rect(44, 0, 16, 2) } }
    world:focus(-200, 0)
    world:spawn { at = rect(1, 44, 30, 16), count = 150, goal = "up", tier = "background" }
    local nearest = {}
    for _ = 1, 200 do
      world:step(6)
      for now in world:visible() do
        nearest[now.id] = math.min(nearest[now.id] or math.huge, math.sqrt((now.x - 44) ^ 2 + (now.y - 44) ^ 2))
      end
    end
    local distances = {}
    for _, distance in pairs(nearest) do
      table.insert(distances, distance)
    end
    table.sort(distances)
    assert.is_true(distances[15] < 1.5 and distances[75] > 2, distances[15] .. " and " .. distances[75])
  end)

  it("is stopped by a door that shuts", function()
    local world = street(nil, LARGE)
    world:step(90 * 30)
    for _ = 1, 6 do
      world:shut "gate"
      local beyond = world:count { within = rect(340.1, 0, 60, 12) }
      world:step(70)
      assert.equal(beyond, world:count { within = rect(340.1, 0, 60, 12) })
      world:open "gate"
      world:step(131)
    end
  end)

  it("runs alike on any threads and back end, and from a snapshot #threads", function()
    local one, other = street({ simd = "scalar" }, LARGE), street({ threads = 3 }, LARGE)
    support.alike_across_a_restore(one, other, 53, 20, 100)
  end)

  it("goes on alike from a snapshot beside someone of the mid tier, who stands at the edge of a cell", function()
    local world = street()
    for x = 127.5, 290, 32 do
      world:spawn { at = { x, 11 }, tier = "mid" }
    end
    for _ = 1, 30 do
      world:step()
      local saved = world:save()
      world:step(3)
      local hash = world:hash()
      assert(world:restore(saved))
      world:step(3)
      assert.equal(hash, world:hash())
      assert(world:restore(saved))
    end
  end)
end)
