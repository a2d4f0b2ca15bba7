-- A restored run goes on bit for bit. THRONG_SNAPSHOT_TICKS=100 saves the market at that many ticks.
local support = require "tests.lua.support"

local MARKET, VILLAGE = "content/harbor.lua", "tests/snapshots/village.lua"

local function with_player(world)
  local player = world:scene().player
  if player then
    world:body { at = player.at }
    world:focus(player.at)
  end
  return world
end

local function scaled_down(path)
  local scene = dofile(path)
  for _, spawner in pairs(scene.spawners or {}) do
    spawner.count = spawner.count and math.min(spawner.count, 120)
    spawner.burst = spawner.burst and math.min(spawner.burst, 120)
  end
  return scene
end

describe("a restored run", function()
  after_each(support.clean)

  it("of the market has the uninterrupted hash 600 ticks on, in a new process on other threads #threads", function()
    local LAST, AHEAD = 4000, 600
    local count = tonumber(os.getenv "THRONG_SNAPSHOT_TICKS") or 3
    local rng, saves = support.world { size = { 1, 1 }, seed = 6 }, {}
    while count > 0 do
      local tick = rng:integer(0, LAST)
      if not saves[tick] then
        saves[tick], count = true, count - 1
      end
    end
    -- The one that saves is not the one that is compared with, so saving is shown to change nothing too.
    local saver, plain = with_player(support.world(MARKET)), with_player(support.world(MARKET))
    local folder = support.folder {}
    for tick = 0, LAST do
      if saves[tick] then
        saver:step(tick - saver:tick())
        plain:step(tick + AHEAD - plain:tick())
        support.write(folder .. "/save", saver:save())
        local command = "luajit tests/snapshots/resume.lua %s '%s/save' %d %d"
        local pipe = assert(io.popen(command:format(MARKET, folder, 2 + tick % 3, AHEAD)))
        local hash = pipe:read("*l")
        pipe:close()
        assert.equal(plain:hash(), hash, "saved at tick " .. tick)
      end
    end
  end)

  it("of the village keeps in step on every tick, and saves to the same bytes #threads", function()
    local world = support.world(VILLAGE)
    for round = 1, 16 do
      local bytes = world:save()
      local twin =
        support.world(VILLAGE, { threads = 1 + round % 2, simd = round % 4 == 0 and "scalar" or nil, seed = 5 })
      assert(twin:restore(bytes))
      assert.is_true(twin:save() == bytes, "at tick " .. world:tick())
      for _ = 1, 24 do
        world:step()
        twin:step()
        assert.equal(world:hash(), twin:hash())
      end
      assert.is_true(twin:save() == world:save(), "at tick " .. world:tick())
      twin:close()
    end
  end)

  it("of the village is the same when it is rolled back after every tick", function()
    local world, plain = support.world(VILLAGE), support.world(VILLAGE)
    for _ = 1, 150 do
      local bytes = world:save()
      world:step(3)
      assert(world:restore(bytes))
      world:step()
      plain:step()
      assert.equal(plain:hash(), world:hash())
    end
  end)

  it("takes up a search for a route that the level has changed under", function()
    local rect, obstacles = require("throng").rect, {}
    for i = 1, 9 do
      obstacles[i] = rect(20 * i, i % 2 * 6, 1, 114)
    end
    local scene = {
      size = { 200, 120 },
      obstacles = obstacles,
      update = function(world) world:obstacle("cart", rect(5 + world:tick() * 3 % 180, 50, 9, 2)) end,
    }
    local world, twin = support.world(scene), support.world(scene)
    world:step()
    local runner = world:spawn { at = { 3, 60 }, goal = { 195, 60 } }
    local waited = 0
    for _ = 1, 12 do
      world:step(3)
      waited = waited + world:stats().routes_pending
      assert(twin:restore(world:save()))
      world:step(2)
      twin:step(2)
      assert.is_true(twin:save() == world:save())
    end
    assert.is_true(waited >= 2)
    assert.equal("moving", runner:status())
  end)

  for _, name in ipairs { "boids", "city", "gallery", "harbor_tiled", "squad", "starter" } do
    it("of content/" .. name .. ".lua goes on as it would have #threads", function()
      local path = "content/" .. name .. ".lua"
      local scene = (name == "boids" or name == "city") and scaled_down(path) or path
      local world, twin = with_player(support.world(scene)), support.world(scene, { threads = 2 })
      world:step(50)
      assert(twin:restore(world:save()))
      assert.is_true(twin:count() > 0)
      world:step(40)
      twin:step(40)
      assert.equal(world:hash(), twin:hash())
    end)
  end
end)

describe("the kept snapshot of version 1", function()
  after_each(support.clean)

  it("opens with everybody where they were, and goes on", function()
    local world = support.world(VILLAGE)
    local file = assert(io.open("tests/snapshots/version-1.snapshot", "rb"))
    assert(world:restore(file:read("*a")))
    file:close()
    local data = world.data
    assert.equal(345, world:tick())
    assert.is_true(#data.census > 150)
    assert.equal(#data.census, world:count())
    for _, entry in ipairs(data.census) do
      local agent = entry.agent
      support.near(entry.x, entry.y, 1e-3, agent:position())
      assert.same({ entry.kind, entry.tier, entry.status }, { agent:kind(), agent:tier(), agent:status() })
    end
    assert.equal(data.mayor, world:pinned("mayor"))
    assert.equal(data.ledger, data.mayor.data.ledger.itself)
    assert.equal("keep\0going", data.ledger.motto)
    assert.same({ "watch", 5 }, { data.watch.data.name, #data.watch:members() })
    assert.is_false(world:walkable(35, 21.5), "the gate is shut")
    assert.is_false(world:walkable(30.5, 15.5), "the cart is there")

    local served, bells, entries = support.record(world, "used"), support.record(world, "bell"), data.entries
    world:step(300)
    assert.equal(2, #bells)
    assert.is_true(#served > 0 and data.entries > entries)
  end)
end)
