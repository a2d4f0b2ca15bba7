-- The railway station, in content/station.lua.
local support = require "tests.lua.support"

local PASSENGERS = { tag = "passenger" }

describe("the station", function()
  after_each(support.clean)

  it("runs its trains on time, serves every queue in order, and reopens after its drill", function()
    local world, times, loads, lines, served = support.world("content/station.lua"), {}, {}, {}, {}
    local function note(event) times[#times + 1] = ("%s %g"):format(event, world:tick() / 30) end
    local riders = {}
    world:on("linked", function(_, _, link) riders[link] = (riders[link] or 0) + 1 end)
    world:on("train_arrived", function(_, platform) return platform == 1 and note("in") end)
    world:on("train_left", function(_, platform, load)
      if platform == 1 then note("out") end
      loads[#loads + 1] = load
    end)
    world:on("removed", function(_, agent, reason) assert(agent:kind() ~= "arrival" or reason == "left") end)
    world:on("queued", function(_, agent, goal)
      lines[goal] = lines[goal] or {}
      table.insert(lines[goal], agent)
    end)
    world:on("using", function(_, agent, goal)
      served[goal] = (served[goal] or 0) + 1
      local line = goal:find("window") and lines[goal] or {}
      for place = 2, #line do
        assert(line[place] ~= agent, "someone jumped the queue at " .. goal)
      end
      if line[1] == agent then table.remove(line, 1) end
    end)
    local gave_up = support.record(world, "gave_up", "traveller")

    world:step(190 * 30)
    for _, goal in ipairs { "window1", "window2", "window3", "machines", "coffee" } do
      assert.is_true(served[goal] >= 12, goal)
    end
    for _, link in ipairs { "stairs1", "stairs2", "up1", "up2", "down1", "down2", "lift1" } do
      assert.is_true((riders[link] or 0) >= 5, link)
    end
    assert.is_true(lines.window1 ~= nil and #gave_up == 0)
    world:on("alarm", function() lines = {} end)
    world:step(110 * 30)
    assert.same({ "in 20", "out 53", "in 80", "out 113", "in 140", "out 173", "in 260", "out 293" }, times)
    assert.is_true(math.min(unpack(loads, 1, 5)) >= 15 and loads[#loads] > 0, table.concat(loads, " "))
  end)

  -- With no train; with its doors yet to open; as people board; and shut in, about to leave.
  for _, moment in ipairs { 70, 81, 95, 111 } do
    it(("empties within 45 s of an alarm at %d s, with everyone leaving by an exit"):format(moment), function()
      local world = support.world("content/station.lua")
      world:step(moment * 30)
      local present, removals = world:count(PASSENGERS), support.record(world, "removed")
      world:emit("alarm")
      assert.is_true(support.run_until(world, 45, function() return world:count(PASSENGERS) == 0 end))
      assert.is_true(present > 80 and #removals == present)
      for _, removal in ipairs(removals) do
        assert.equal("left", removal[2])
      end
    end)
  end

  it("starts a drill when the player walks into the alarm point", function()
    local world = support.world("content/station.lua")
    local player = world:body { at = world:scene().player.at }
    world:step(30)
    assert.is_false(world:is_open("fire_doors"))
    local alarm_point = world:shape("alarm_point")
    player:move { alarm_point.x, alarm_point.y, floor = "concourse" }
    world:step()
    assert.is_true(world:is_open("fire_doors"))
  end)
end)
