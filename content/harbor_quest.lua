-- The market's quest: the watch picks a passer-by, escorts them through a gate and down an alley to its yard, questions
-- them, and lets them go. It is a tree, and all that it remembers is in the sergeant's data, so it saves exactly.
local bt = require "throng.tree"
local throng = require "throng"
local rect, line = throng.rect, throng.line

local quest = {}

local GATE, YARD = rect(37.8, 5.35, 1.55, 0.2), rect(32.3, 0.3, 7, 2.9)
local STREET, HEARING = { 38.4, 8 }, { 34.6, 1.7 }
local PASSERS_BY = { kind = "stroller", pinned = false, within = rect(26, 9, 20, 8) }

local function witness(sergeant) return sergeant.data.witness end

local function has_witness(sergeant) return witness(sergeant) ~= nil and witness(sergeant):alive() end

local function pick_witness(sergeant, world)
  local chosen = world:nearest(STREET, PASSERS_BY)
  if not chosen then return false end
  sergeant.data.witness = chosen
  chosen:pin("witness")
  chosen:stop()
end

local function form_up(sergeant, world)
  sergeant.data.escort = world:squad { formation = "escort", members = world:find { tag = "watch" } }
end

--- A leaf that marches the escort to a place, or to the one that a function gives.
local function march(place, options)
  return bt.timeout(60, function(sergeant)
    local target = type(place) == "function" and place(sergeant) or place
    return sergeant.data.escort:walk(target, options)
  end)
end

--- Heroes stand still, and the market goes on around them.
local cutscene = bt.sequence {
  function(sergeant, world)
    sergeant.data.in_cutscene = true
    world:freeze()
    world:emit("questioned", witness(sergeant))
  end,
  bt.wait(4),
}

--- Undoes whatever a quest that ended, failed, or was restarted by a reload has left behind.
local function dismiss(sergeant, world)
  local data = sergeant.data
  if data.in_cutscene then world:thaw() end
  if data.escort then data.escort:disband() end
  if has_witness(sergeant) then data.witness:release() end
  data.in_cutscene, data.escort, data.witness = nil, nil, nil
end

local function send_watch_home(_, world)
  for i, guard in ipairs(world:find { tag = "watch" }) do
    guard:go(32.2 + 0.8 * i, 0.9)
  end
end

--- Shuts the gate once the watch is in and everyone else is out.
local lock_up = bt.sequence {
  bt.loop {
    bt.wait(1),
    bt.condition(function(_, world)
      local behind_gate = { YARD, rect(37.8, 3, 1.6, 3) }
      local home = world:count { tag = "watch", within = YARD }
      return home < world:count { tag = "watch" } or world:count { within = behind_gate } > home
    end),
    until_failure = true,
  },
  function(_, world) world:shut("gate") end,
}

local escort = bt.sequence {
  pick_witness,
  function(_, world) world:open("gate") end,
  form_up,
  march(witness, { within = 1.5 }),
  bt.condition(has_witness),
  function(sergeant) sergeant.data.escort:add(witness(sergeant)) end,
  march(STREET),
  march(HEARING),
  bt.condition(has_witness),
  cutscene,
}

local tree = bt.sequence {
  dismiss,
  bt.loop { bt.wait(20), bt.try(escort), dismiss, send_watch_home, bt.timeout(90, lock_up), bt.wait(40) },
}

--- The guardhouse, with its yard behind it and the alley to one side, from the market's building blocks.
function quest.build_guardhouse(build, show, roof_color)
  show("surface", { YARD, rect(37.8, 3, 1.6, 2.6) }, { material = "gravel" })
  build("wall", line { 32.15, 3.2, 32.15, 0.15, 39.4, 0.15, width = 0.3 })
  build("roof", rect(32, 3.2, 5.8, 2.5), { color = roof_color })
  show("sign", rect(33.9, 5.2, 2, 0.8), { text = "Watch", color = 0x27415f })
end

--- Adds the gate, the four of the watch and their quest to the market's scene.
function quest.add_to(scene)
  scene.obstacles.gate = { shape = GATE, debounce = 0 }
  scene.behaviors = { quest = tree }
  scene.formations = {
    escort = {
      slots = {
        { 1, 0, role = "tank" },
        { 0, 0 },
        { 0, 0.8, role = "medic" },
        { -0.9, -0.5, role = "ranged" },
        { -0.9, 0.5, role = "ranged" },
      },
    },
  }
  for kind, guard in pairs {
    sergeant = { role = "tank", count = 1, behavior = "quest", color = 0xb3262b },
    surgeon = { role = "medic", count = 1, color = 0xf1ead8 },
    archer = { role = "ranged", count = 2, color = 0x1f3a66 },
  } do
    scene.kinds[kind] =
      { role = guard.role, behavior = guard.behavior, tags = "watch", speed = 1.5, priority = 0.9, courage = 1 }
    scene.spawners[kind] = { kind = kind, count = guard.count, at = YARD, tier = "hero", prefill = true }
    scene.look.kinds[kind] = { color = guard.color, hat = "cap", carries = "none" }
  end
  return scene
end

return quest
