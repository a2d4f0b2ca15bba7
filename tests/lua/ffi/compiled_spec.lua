local support = require "tests.lua.support"

describe("a compiled loop", function()
  after_each(support.clean)

  it("keeps one agent's position while it reads another's", function()
    local world = support.world { size = { 20, 8 } }
    local body, agent = world:body { at = { 6, 4 } }, world:spawn { at = { 1, 4 } }
    local function gap(x, y)
      local own_x, own_y = agent:position()
      return (own_x - x) ^ 2 + (own_y - y) ^ 2
    end
    local wrong = 0
    for _ = 1, 1000 do
      wrong = wrong + (gap(body:position()) == 25 and 0 or 1)
    end
    assert.equal(0, wrong)
  end)

  it("makes little garbage in giving an order by two numbers", function()
    local agent = support.world({ size = { 20, 8 } }):spawn { at = { 1, 4 } }
    finally(function() collectgarbage "restart" end)
    collectgarbage "stop"
    local kilobytes = collectgarbage "count"
    for _ = 1, 5000 do
      agent:go(10, 4)
    end
    assert.is_true(collectgarbage "count" - kilobytes < 2000)
  end)
end)
