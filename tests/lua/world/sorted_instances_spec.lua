-- A large crowd is written, and sorted, strip by strip.
local ffi = require "ffi"
local support = require "tests.lua.support"
local throng = require "throng"

local function large_crowd(options)
  local everywhere = throng.rect(-100, -100, 200, 200)
  local world = support.world({ bounds = everywhere, kinds = { dove = { flying = { 5, 9 } } } }, options)
  world:spawn { at = everywhere, count = 14000, tier = "background", goal = { 0, 90 } }
  world:spawn { at = everywhere, count = 5000, tier = "mid" }
  world:spawn { at = everywhere, count = 50, kind = "dove" }
  world:step(20)
  world:spawn { at = everywhere, count = 50, tier = "mid" }
  return world
end

local function views() return { {}, { x = -100, y = -70, w = 180, h = 150 }, { x = 0, y = 0, w = 5, h = 5 } } end

local function assert_sorts(world, view)
  local records, count = world:instances(view)
  local left = {}
  for i = 0, count - 1 do
    left[records[i].id] = records[i].y
  end
  view.sort = "y"
  local sorted, sorted_count = world:instances(view)
  assert.equal(count, sorted_count)
  for i = 0, count - 1 do
    if left[sorted[i].id] ~= sorted[i].y or (i > 0 and sorted[i - 1].y > sorted[i].y) then error("at " .. i) end
    left[sorted[i].id] = nil
  end
end

describe("instances that are sorted", function()
  after_each(support.clean)

  it("are the same as those that are not, from top to bottom, whatever store each is in", function()
    local world = large_crowd()
    for _, view in ipairs(views()) do
      assert_sorts(world, view)
    end
  end)

  it("are in order where many stand nearly level, and one far off", function()
    local world = support.world { size = { 400, 2000 } }
    for i = 1, 390 do
      world:spawn { at = { i, 1 + i * 37 % 100 * 1e-5 } }
    end
    world:spawn { at = { 5, 1990 } }
    assert_sorts(world, {})
  end)
end)

describe("the instances of a large crowd", function()
  after_each(support.clean)

  it("are the same bytes on any number of threads, also beside a tick in flight #threads", function()
    local alone, helped = large_crowd { threads = 1, pipelined = true }, large_crowd { threads = 3, pipelined = true }
    local function bytes_of(world, view)
      local records, count = world:instances(view)
      return ffi.string(records, count * ffi.sizeof "ThrongInstance")
    end
    for _, sort in ipairs { false, "y" } do
      for _, view in ipairs(views()) do
        view.sort, view.alpha = sort or nil, 0.5
        alone:update(1 / throng.ticks_per_second)
        helped:update(1 / throng.ticks_per_second)
        local beside_tick = bytes_of(helped, view)
        assert.is_true(beside_tick == bytes_of(alone, view))
        assert.equal(alone:tick(), helped:tick()) -- which finishes the tick
        assert.is_true(bytes_of(helped, view) == bytes_of(alone, view))
      end
    end
  end)

  it("have each agent's kind, however many kinds there are", function()
    local kinds = {}
    for i = 1, 40 do
      kinds["kind" .. i] = {}
    end
    local world = support.world(support.square { kinds = kinds })
    for i = 1, 80 do
      world:spawn {
        at = throng.rect(2, 2, 9, 9),
        kind = "kind" .. math.ceil(i / 2),
        tier = i % 2 == 0 and "mid" or "background",
      }
    end
    world:step()
    local records, count = world:instances()
    assert.equal(80, count)
    for i = 0, count - 1 do
      assert.equal(world:agent(records[i].id):kind(), world:kind_name(records[i].kind))
    end
  end)
end)
