-- What `save` and `restore` mean to scripts.
local bt = require "throng.tree"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local support = require "tests.lua.support"
local throng = require "throng"

local function square(keys, options) return support.world(support.square(keys), options) end

--- A sound snapshot of the world, with these bytes in place of its scripts'.
local function with_extra(world, extra)
  local bytes, size = ffi.new("const void *[1]"), ffi.new("size_t[1]")
  assert.equal(0, lib.throng_world_save(world._handle, extra, #extra, bytes, size))
  return ffi.string(bytes[0], size[0])
end

describe("restore", function()
  after_each(support.clean)

  it("keeps agents' objects, brings back the removed and kills those born since", function()
    local world = square()
    local kept, lost = world:spawn { at = { 5, 5 }, data = { gold = 3 } }, world:spawn { at = { 8, 5 }, data = { 1 } }
    local purse, bytes = kept.data, world:save()
    kept.data.gold = 9
    lost:remove()
    world:step(10)
    local late = world:spawn { at = { 9, 9 }, data = { late = true } }
    local restored = support.record(world, "restored")
    assert.is_true(world:restore(bytes))
    assert.same({ 0, 1, 2 }, { world:tick(), #restored, world:count() })
    assert.equal(kept, world:agent(kept.id))
    assert.same({ true, false }, { lost:alive(), late:alive() })
    assert.equal(purse, kept.data)
    assert.same({ { gold = 3 }, { 1 }, {} }, { purse, lost.data, late.data })
  end)

  it("brings back data with cycles, shared tables, agents and squads", function()
    local world, twin = square(), square()
    local agent, gone = world:spawn { at = { 5, 5 } }, world:spawn { at = { 9, 5 }, data = { name = "Ann" } }
    local squad, shared = world:squad { members = { agent }, data = { rank = 2 } }, { 1, nil, 3, [0.5] = -math.huge }
    gone:remove()
    local deep = {}
    for _ = 1, 50000 do
      deep = { deep }
    end
    world.data =
      { shared = shared, by = { [agent] = squad, [shared] = false, [true] = "\0" }, gone = gone, deep = deep }
    world.data.itself, agent.data.shared, shared.nan = world.data, shared, 0 / 0
    assert(twin:restore(world:save()))
    local data, own = twin.data, twin:agent(agent.id)
    assert.equal(data, data.itself)
    assert.equal(data.shared, own.data.shared)
    assert.equal(own:squad(), data.by[own])
    assert.same({ 2, false, "\0" }, { own:squad().data.rank, data.by[data.shared], data.by[true] })
    assert.same({ 3, -math.huge, true }, { data.shared[3], data.shared[0.5], data.shared.nan ~= data.shared.nan })
    assert.same({ false, "Ann" }, { data.gone:alive(), data.gone.data.name })
  end)

  it("gives back a disbanded squad as the same object", function()
    local world = square()
    local agent = world:spawn { at = { 5, 5 } }
    local squad = world:squad { members = { agent } }
    local bytes = world:save()
    squad:disband()
    assert(world:restore(bytes))
    assert.equal(squad, agent:squad())
  end)

  it("goes on with trees, coroutines and timers", function()
    local log = {}
    local function note(text)
      return function(_, world) log[#log + 1] = text .. " " .. world:tick() end
    end
    local world = square {
      behaviors = {
        tree = bt.sequence { note "tree", bt.wait(1), note "tree waited" },
        short = note "short",
        long = function(agent, world)
          note "long"(agent, world)
          agent:wait(1)
          note "long waited"(agent, world)
        end,
      },
      timers = { bell = { after = 0.5 } },
      on = { bell = function(world) note "bell"(nil, world) end },
    }
    for i, behavior in ipairs { "tree", "short", "long", bt.sequence { bt.wait(0.6), note "given" } } do
      world:spawn { at = { 3 * i, 5 }, behavior = behavior }
    end
    world:step(10)
    local bytes = world:save()
    world:step(40)
    assert(world:restore(bytes))
    log = {}
    world:step(40)
    assert.same({ "bell 15", "given 19", "tree waited 31", "long waited 31" }, log)
  end)

  it("undoes calls that changed things, and keeps what they had said", function()
    local world = square()
    world:open("gate")
    world:obstacle("cart", { shape = throng.rect(10, 10, 2, 2), data = { load = "hay" } })
    local bytes = world:save()
    world:shut("gate")
    world:obstacle("cart", false)
    for _, target in ipairs { world, square() } do
      assert(target:restore(bytes))
      assert.same({ true, false }, { target:walkable(30.1, 4), target:walkable(11, 11) })
      target:obstacle("cart", { open = true })
      assert.same({ load = "hay" }, require("throng.scene.things").data(target, "obstacle", "cart"))
    end
  end)

  it("applies the current scene on top, so that a patched game opens an old save", function()
    local old = square { behaviors = { idle = bt.wait(100) }, kinds = { guard = { speed = 1, behavior = "idle" } } }
    local id = old:spawn({ kind = "guard", at = { 5, 5 } }).id
    old:step(5)
    local world = square {
      obstacles = { throng.rect(10, 10, 2, 2) },
      behaviors = { idle = bt.sequence { bt.walk "fish", bt.wait(100) } },
      kinds = { archer = {}, guard = { speed = 3, behavior = "idle" } },
    }
    assert(world:restore(old:save()))
    assert.same({ false, true }, { world:walkable(11, 11), world:walkable(19, 5) })
    assert.equal(3, world:agent(id):get("speed"))
    assert.is_true(support.run_until(world, 12, function() return world:agent(id):status() == "arrived" end))
  end)

  it("holds a kind that a call has given a preset, in the scene's units", function()
    local scene = { size = { 400, 400 }, meter = 10, kinds = { bird = { steering = throng.presets.market } } }
    local world, other = support.world(scene), support.world(scene)
    world:kind("bird", { steering = throng.presets.panic })
    assert(other:restore(world:save()))
    other:kind("bird", { speed = 20 })
    assert.near(5.5, other:spawn({ kind = "bird", at = { 50, 50 } }):get("steering").separation.radius, 1e-6)
  end)

  it("changes nothing when the scene does not fit the snapshot", function()
    local world = square()
    local bytes = world:save()
    world:goal("pump", throng.rect(3, 3, 1, 1))
    assert(world:apply(support.square { spawners = { queue = { at = "pump", count = 3 } } }))
    world:step(20)
    local before = world:save()
    local ok, message = world:restore(bytes)
    assert.is_nil(ok)
    support.contains(message, "does not fit", "pump")
    assert.is_true(before == world:save())
    support.contains(select(2, square({ meter = 2 }):restore(bytes)), "meter")
  end)

  it("joins a tick in flight #threads", function()
    local world = square(
      { spawners = { all = { at = "lawn", count = 30, goal = "east" } } },
      { threads = 2, pipelined = true }
    )
    world:update(0.2)
    local bytes = world:save()
    world:update(0.2)
    local expected = world:hash()
    world:update(0.1)
    assert(world:restore(bytes))
    world:step(6)
    assert.equal(expected, world:hash())
  end)

  for _, from in ipairs { "handler", "behaviour", "timer" } do
    it("from inside a " .. from .. " drops the rest of that tick's scripts", function()
      local bytes, restored_at
      local function go_back(world, where)
        if where ~= from or not bytes or world:tick() < 20 then return end
        local saved = bytes
        bytes = nil
        assert(world:restore(saved))
        restored_at = world:tick()
      end
      local world = square {
        behaviors = {
          loop = bt.loop { function(_, world) go_back(world, "behaviour") end, bt.walk "fish", bt.walk "west" },
        },
        spawners = { all = { kind = "runner", at = "lawn", count = 12, rate = 10 } },
        kinds = { runner = { speed = 3, behavior = "loop" } },
        timers = { beat = { every = 0.3 }, drum = { every = 0.3 } },
        on = {
          spawned = function(world) go_back(world, "handler") end,
          beat = function(world) go_back(world, "timer") end,
          drum = function(world) world:random() end,
        },
        update = function(world) world:random() end,
      }
      world:step(10)
      local saved = world:save()
      world:step(90)
      local expected = world:hash()
      assert(world:restore(saved))
      bytes = saved
      assert.is_true(support.run_until(world, 5, function() return world:tick() == 100 end))
      assert.same({ 10, expected }, { restored_at, world:hash() })
    end)
  end

  it("refuses what is no snapshot, with the world untouched", function()
    local world = square()
    world:spawn { at = { 5, 5 }, data = { gold = 1 } }
    local bytes = world:save()
    for bad, cause in pairs {
      [""] = "truncated",
      [bytes:sub(1, -2)] = "truncated",
      [bytes .. "\n"] = "should end",
      [bytes:sub(1, 99) .. "?" .. bytes:sub(101)] = "checksum",
      [bytes:sub(1, 8) .. "\9" .. bytes:sub(10)] = "newer",
      ["return {}"] = "not a snapshot",
      [12] = "expected the string",
      [with_extra(world, "throng.lua\n\4")] = "past the end",
      [with_extra(world, "throng.lua\n\0")] = "makes no sense",
      [with_extra(world, "throng.lua 2\n\1\0\0\0\0\0\0\0")] = "its length",
    } do
      local ok, message = world:restore(bad)
      assert.is_nil(ok)
      support.contains(message, "world:restore:", cause)
      assert.is_true(bytes == world:save())
    end
    assert.is_true(world:restore(with_extra(world, "a C host's own")))
  end)

  it("refuses scripts' data that has been tampered with, or runs it", function()
    local world = support.world("tests/snapshots/village.lua", { on_error = function() end })
    world:step(40)
    local bytes, refused = world:save(), 0
    local extra, rng = bytes:sub((bytes:find("throng.lua 2\n", 1, true))), square()
    for _ = 1, 150 do
      local at = rng:integer(14, #extra)
      local mutant = extra:sub(1, at - 1)
        .. string.char(rng:integer(0, rng:random() < 0.5 and 8 or 255))
        .. extra:sub(at + 1)
      assert(world:restore(bytes))
      if world:restore(with_extra(world, mutant)) then
        world:step(2)
      else
        refused = refused + 1
        assert.is_true(bytes == world:save())
      end
    end
    assert.is_true(refused > 10 and refused < 150)
  end)
end)

describe("save", function()
  after_each(support.clean)

  it("names the path of what it cannot hold", function()
    local world = square()
    local agent = world:spawn { at = { 5, 5 } }
    world.data.quests = { { ["on done"] = print } }
    support.refuses(function() world:save() end, 'world.data.quests[1]["on done"]: a function cannot be saved')
    world.data.quests, agent.data.bag = nil, setmetatable({}, {})
    support.refuses(function() world:save() end, tostring(agent) .. ".data.bag", "metatable")
    agent.data.bag = square():spawn { at = { 5, 5 } }
    support.refuses(function() world:save() end, ".data.bag", "another world")
    agent.data.bag = nil
    world:goal("fish", { data = { smell = coroutine.create(print) } })
    support.refuses(function() world:save() end, "goals.fish.data.smell", "thread")
  end)

  it("gives equal bytes for equal worlds, whatever the order of their keys #threads", function()
    local first, second = square(), square({}, { threads = 3 })
    for i = 1, 100 do
      first.data["key" .. i], second.data["key" .. 101 - i] = i, 101 - i
    end
    assert.is_true(first:save() == second:save())
  end)
end)

describe("a save of one who has just been sent to an exit that is shut", function()
  after_each(support.clean)

  it("opens, and goes on alike", function()
    local scene = { size = { 40, 30 }, goals = { door = { shape = throng.rect(30, 10, 2, 2), open = false } } }
    local world, twin = support.world(scene), support.world(scene)
    for _, tier in ipairs { "hero", "mid", "background" } do
      world:spawn({ at = { 5, 5 }, tier = tier }):leave("door")
    end
    assert(twin:restore(world:save()))
    world:step(40)
    twin:step(40)
    assert.equal(world:hash(), twin:hash())
  end)
end)
