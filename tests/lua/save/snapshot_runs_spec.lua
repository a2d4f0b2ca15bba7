-- A restored run goes on bit for bit. THRONG_SNAPSHOT_TICKS=100 saves each bundled scene at that many ticks.
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

local MARKET, VILLAGE = "content/harbor.lua", "tests/snapshots/village.lua"

local function with_player(world)
  local player = world:scene().player
  if player then
    world:body { at = player.at }
    world:focus(player.at)
  end
  return world
end

describe("a restored run", function()
  after_each(support.clean)

  for path in shell.run("ls content/*.lua"):gmatch "[^\n]+" do
    local is_market, is_large = path == MARKET, path:find "city" or path:find "boids"
    local last, ahead, load =
      is_market and 4000 or is_large and 150 or 1500, is_market and 600 or 90, is_large and 0.01 or 1
    if not path:find "harbor_" or path:find "tiled" then -- the rest are modules of the market
      local tag = is_market and " #threads" or ""
      it(("of %s has the uninterrupted hash, in a new process on other threads%s"):format(path, tag), function()
        local rng, ticks = support.world { size = { 1, 1 }, seed = #path }, {}
        for i = 1, tonumber(os.getenv "THRONG_SNAPSHOT_TICKS") or is_market and 3 or 1 do
          ticks[i] = rng:integer(0, last)
        end
        table.sort(ticks)
        -- The one that saves is not the one that is compared with, so saving is shown to change nothing too.
        local saver, plain =
          with_player(support.world(path, { load = load })), with_player(support.world(path, { load = load }))
        local folder = support.folder {}
        for _, tick in ipairs(ticks) do
          saver:step(tick - saver:tick())
          plain:step(tick + ahead - plain:tick())
          support.write(folder .. "/save", saver:save())
          local command = "luajit tests/snapshots/resume.lua %s %s %s %s %s"
          local printed = shell.run(command, path, folder .. "/save", 2 + tick % 3, ahead, load)
          assert.equal(plain:hash(), printed:match "%x+", "saved at tick " .. tick)
        end
      end)
    end
  end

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

describe("restores across changes of the level", function()
  after_each(support.clean)

  it("go on as the first run did, in any order and however many there are", function()
    local world = support.world {
      size = { 40, 30 },
      goals = { east = { shape = throng.rect(39, 0, 1, 30), crowd_aware = true }, north = throng.rect(0, 0, 40, 1) },
      spawners = { all = { at = throng.rect(0, 0, 10, 30), count = 300, prefill = true, goal = "east" } },
    }
    local function go_on()
      world:step(5)
      world:spawn { at = throng.rect(0, 20, 10, 10), count = 20, goal = "north" }
      world:step(25)
      return world:hash()
    end
    local saves, hashes = {}, {}
    for i = 1, 7 do
      world:obstacle("fence", throng.rect(12 + i, i, 0.5, 20))
      world:step(20)
      saves[i], hashes[i] = world:save(), go_on()
    end
    for _, i in ipairs { 6, 7, 1, 6, 3, 3, 7, 2, 4, 5, 1 } do
      assert(world:restore(saves[i]))
      assert.equal(hashes[i], go_on())
    end
  end)
end)
