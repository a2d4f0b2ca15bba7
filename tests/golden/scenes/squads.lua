-- Squads that march, squeeze through an alley, tangle at a gate, escort a leader, lose members and stand among walls.
local bt = require "throng.tree"
local throng = require "throng"
local rect, circle, line, formations = throng.rect, throng.circle, throng.line, throng.formations

local function recruit(world, place, count, kind)
  world:spawn { kind = kind or "soldier", at = place, count = count }
  return world:find { within = place, radius = 0.5, squad = false, tag = "army" }
end

local function start(world)
  local data = world.data
  data.box = world:squad { members = recruit(world, rect(4, 15, 8, 8), 20), data = { name = "box" } }
  data.box:go({ 62, 20 }, { facing = 0 })
  data.column =
    world:squad { formation = formations.column { width = 2 }, members = recruit(world, rect(48, 16, 6, 6), 12) }
  data.column:go("camp")

  recruit(world, rect(4, 32, 5, 5), 2, "knight")
  recruit(world, rect(4, 32, 5, 5), 1, "healer")
  local party = recruit(world, rect(4, 32, 5, 5), 3)
  data.party = world:squad { formation = "escort", members = party, leader = party[4] }
  data.party:go(circle(56, 44, 4))

  data.king = world:spawn { at = { 12, 50 }, speed = 1.1, goal = { 50, 54 } }
  data.king:pin("king")
  data.guard = world:squad { formation = "circle", members = recruit(world, rect(6, 52, 5, 5), 6), leader = data.king }
  data.player = world:body { at = { 46, 6 } }
  data.friends =
    world:squad { formation = "wedge", members = recruit(world, rect(42, 1, 3, 4), 4), leader = data.player }

  data.line = world:squad { formation = "line", members = recruit(world, rect(14, 2, 8, 3), 7), facing = 1.5 }
  data.raiders =
    world:squad { formation = formations.wedge(9), members = recruit(world, rect(62, 30, 5, 5), 7, "scout") }
  data.raiders:go("keep")
  data.watch = world:squad { formation = "column", members = recruit(world, rect(16, 42, 4, 4), 4) }
  data.sergeant = world:spawn { at = { 2, 58 }, behavior = "drill" }
  world:spawn { at = rect(20, 26, 6, 6), count = 14 }
end

local drill = bt.loop {
  bt.try(function(_, world) return world.data.watch:walk({ 24, 46 }, { facing = { 30, 60 }, timeout = 9 }) end),
  bt.wait(1),
  bt.try(bt.timeout(5, function(_, world) return world.data.watch:walk { 12, 44 } end)),
  function(agent) agent.data.rounds = (agent.data.rounds or 0) + 1 end,
}

-- By tick.
local CUES = {
  [60] = function(_, data) data.line:go(rect(20, 27, 6, 4)) end,
  [120] = function(_, data) data.party:leader():remove() end,
  [200] = function(_, data) data.box:members()[2]:remove() end,
  [240] = function(world) world:open("portcullis") end,
  [300] = function(_, data)
    data.deserter = data.box:members()[5]
    data.deserter:go { 4, 4 }
    data.party:members()[2]:teleport(10, 56)
  end,
  [360] = function(world) world:shut("gate") end,
  [420] = function(world) world:freeze("mid") end,
  [440] = function(world) world:thaw("mid") end,
  [500] = function(world, data)
    world:open("gate")
    data.line:add(data.deserter)
    data.guard:formation("box")
  end,
  [620] = function(_, data) data.friends:go(data.king, { within = 5 }) end,
  [700] = function(_, data)
    data.line:go({ 28.5, 8 }, { facing = 0 })
    data.raiders:stop()
    data.raiders:leader(data.raiders:members()[1])
  end,
  [800] = function(_, data)
    data.guard:go { 40, 46 }
    data.raiders:go { 44, 34 }
    data.raiders:remove(data.raiders:members()[3])
  end,
  [950] = function(world, data)
    data.king:go { 60, 56 }
    world:set({ squad = data.box }, { speed = 2 })
    world:obstacle("cart", rect(43, 33, 2, 2))
  end,
  [1100] = function(_, data)
    data.party:disband()
    data.king:remove()
    data.line:formation(formations.box { width = 3, spacing = 0.9 })
  end,
  [1200] = function(_, data)
    data.column:go(throng.polygon { 2, 22, 16, 22, 16, 26, 6, 26, 6, 36, 2, 36 })
    data.friends:leader(false)
    data.friends:go { 48, 4 }
  end,
  [1260] = function(_, data)
    for i, member in ipairs(data.friends:members()) do
      member:teleport(8 + i, 50)
    end
    data.raiders:members()[2]:teleport(65, 4)
  end,
  [1500] = function(world, data)
    world:shut("portcullis")
    world:obstacle("tent", circle(62, 20, 1))
    data.box:members()[7]:teleport(68, 2)
    data.line:members()[1]:teleport(26, 3)
    for _, member in ipairs(data.guard:members()) do
      member:remove()
    end
  end,
  [1560] = function(_, data) data.box:go { 56, 26 } end,
}

local function update(world)
  local tick, data = world:tick(), world.data
  if tick < 560 then data.player:slide(tick < 300 and 0.045 or -0.03, tick < 150 and 0 or 0.012) end
  if tick % 60 == 0 then
    for _, squad in ipairs(world:squads()) do
      world:emit("note", squad.id, squad:status(), squad:shape(), squad:heading(), squad:position())
    end
  end
  if CUES[tick] then CUES[tick](world, data) end
end

return {
  size = { 70, 60 },
  seed = 303,
  obstacles = {
    rect(30, 0, 6, 18.2),
    rect(30, 20, 6, 18),
    rect(32, 41, 1, 11),
    rect(32, 56, 1, 4),
    circle(20, 36, 1),
    circle(44, 42, 1.5),
    line { 60, 0, 60, 10, 63, 10, width = 0.4 },
    line { 66, 10, 70, 10, width = 0.4 },
    portcullis = { shape = rect(63, 9.8, 3, 0.4), debounce = 0.2 },
    gate = { shape = rect(32, 38, 1, 3), open = true, debounce = 0.2 },
  },
  areas = { marsh = rect(56, 14, 5, 4) },
  goals = { camp = rect(6, 6, 10, 8), keep = rect(62, 1, 7, 6) },
  formations = {
    escort = { slots = { { 2, 0, role = "tank" }, { -1, 0, role = "medic" }, { -1.5, -1.2 }, { -1.5, 1.2 } } },
  },
  kinds = {
    soldier = { tags = "army", speed = { 1.6, 1.9 } },
    knight = { tags = "army", role = "tank", radius = 0.35, speed = 1.7 },
    healer = { tags = "army", role = "medic", speed = 1.8 },
    scout = { tags = "army", role = "ranged", speed = 2.2, avoid_areas = "marsh" },
  },
  behaviors = { drill = drill },
  start = start,
  update = update,
}
