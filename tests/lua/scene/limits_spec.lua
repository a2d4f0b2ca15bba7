-- Past each limit comes a refusal that names it, in a process that has little memory and little time.
local over_limits = require "tests.lua.scene.over_limits"
local scene_files = require "throng.scene_files"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

-- A sanitizer reserves terabytes of addresses, and wine gigabytes.
local CAPS = (os.getenv "THRONG_SANITIZE" or jit.os == "Windows") and "" or "ulimit -v 300000 && ulimit -t 10 && "

local function with_commas(number)
  local backwards = tostring(number):reverse():gsub("%d%d%d", "%0,")
  return (backwards:reverse():gsub("^,", ""))
end

describe("past the limit", function()
  local page = assert(scene_files.host.read "docs/limits.md")
  after_each(shell.clean)

  for index, case in ipairs(over_limits) do
    it(("of %s comes a refusal that names it"):format(case.what), function()
      local code = ("require('tests.lua.scene.over_limits').try(%d, %q)"):format(index, shell.folder())
      local message = shell.run(CAPS .. "luajit -e %s", code)
      assert.matches("%f[%d]" .. case.limit .. "%f[%D]", message)
      assert.matches("%f[%d]" .. with_commas(case.limit) .. "%f[%D]", page)
    end)
  end
end)

describe("at the limit", function()
  after_each(support.clean)

  it("of points, an outline can be saved and recorded", function()
    local points = { 39, 30, 1, 30 }
    for i = 1, 100000 - 2 do
      points[2 * i + 3], points[2 * i + 4] = 1 + 38e-5 * i, 20 + i % 2 / 100
    end
    local world = support.world { size = { 40, 40 }, areas = { shore = throng.polygon(points) } }
    local recorder = world:record()
    assert(world:restore(world:save()))
    assert(throng.recording((recorder:finish())))
  end)

  it("of members, a squad keeps its leader on the anchor and its tanks in front, through a loss", function()
    local world = support.world { size = { 120, 120 } }
    world:spawn { at = throng.circle(60, 60, 30), count = 900 }
    world:spawn { at = throng.circle(60, 60, 30), count = 99, role = "tank", tags = "tank" }
    local leader = world:spawn { at = { 60, 60 } }
    local formation = { pattern = "box", front = "tank" }
    local squad = world:squad { members = world:find(), leader = leader, formation = formation }
    for _ = 1, 2 do
      local last_tank, first_other, taken = math.huge, -math.huge, {}
      for _, member in ipairs(squad:members()) do
        local _, _, forward, right = squad:slot(member)
        local post = ("%.2f %.2f"):format(forward, right)
        assert.is_nil(taken[post])
        taken[post] = true
        if member == leader then
          support.near(0, 0, 1e-3, forward, right)
        elseif member:get "role" == "tank" then
          last_tank = math.min(last_tank, forward)
        else
          first_other = math.max(first_other, forward)
        end
      end
      assert.is_true(last_tank >= first_other - 1e-3)
      world:find({ tag = "tank" })[1]:remove()
      world:step()
    end
  end)
end)

describe("a level with hundreds of walls in one cell", function()
  it(
    "is played within the same caps",
    function() assert.matches("accepted\n$", shell.run(CAPS .. "luajit tests/fuzz/run.lua geometry 2 --case 162")) end
  )
end)

describe("a snapshot whose tree has a forged state", function()
  after_each(support.clean)

  --- `save` would refuse a tree that is too large, so its limits are lifted meanwhile.
  local function save_without_limits(world)
    local put_state, limits = require("throng.save.saved_trees").put_state, {}
    for i = 1, debug.getinfo(put_state, "u").nups do
      local name, value = debug.getupvalue(put_state, i)
      if name:find "^MOST_" then
        limits[i] = value
        debug.setupvalue(put_state, i, math.huge)
      end
    end
    local bytes = world:save()
    for i, value in pairs(limits) do
      debug.setupvalue(put_state, i, value)
    end
    return bytes
  end

  it("is refused", function()
    local bt = require "throng.tree"
    local world = support.world(support.square { behaviors = { rest = bt.loop { bt.wait(9) } } })
    local agent = world:spawn { at = { 5, 5 }, behavior = "rest" }
    world:step(2)
    local good = world:save()
    for _, forge in ipairs {
      function(state) state.at = 0.5 end,
      function(state) state.over = { [70000] = "success" } end,
      function(state)
        for _ = 1, 2000 do
          state.child = { child = state.child }
        end
      end,
    } do
      assert(world:restore(good))
      forge(world._assignments[agent.id].script.state)
      support.contains(select(2, world:restore(save_without_limits(world))), "a tree makes no sense")
    end
  end)
end)

describe("a refusal", function()
  it("quotes only the start of a very long key", function()
    local _, message = pcall(throng.world, { size = { 9, 9 }, [("k"):rep(5000)] = 1 })
    support.contains(message, "kkk...: unknown key")
    assert.is_true(#message < 1000)
  end)
end)
