-- One random level with random people and orders. Its doors swing for a while, and then stay as they are. From then on,
-- everyone whose target can be reached must arrive in time, and everyone else must be told that it cannot.
local throng = require "throng"
local tiles = require "tests.stuck.tiles"

-- Older LuaJITs now and then compile a loop over `pairs` into a crash; see docs/faults.md.
jit.off(true, true)

local trial = {}

local SWINGING = 20 -- s
--- The deadline is a multiple of taking turns: the longest walk, plus everybody's time in corridors, one at a time.
trial.MULTIPLE, trial.GRACE = 2, 15 -- times, and s
local RADII = { 0.2, 0.25, 0.25, 0.3, 0.35, 0.45 }
local LARGE = 0.75 -- m: fits no corridor of one tile, nor between two corners a diagonal apart
local TIERS = { "mid", "mid", "hero", "background", "mixed" }
local SHORT = 0.3 -- m by which an arrival may miss

--- What a level may be played with besides. A passable door costs so much that any detour is shorter.
trial.VARIANTS = {
  plain = {},
  passable = { passable = { cost = 1000 }, cut_off = "waiting", resting = 30 },
  -- Those who are cut off may gather where another is bound, which then arrives at the rim of their crowd.
  partial = { partial = true, short = 2 },
  carts = { turn_rate = { 1.5, 4 } },
}

local function middle_of(room) return { room.x + room.w / 2, room.y + room.h / 2 } end

local function scene_of(level, variant)
  local scene = { size = { level.width, level.height }, obstacles = {}, goals = {} }
  for i, run in ipairs(tiles.walls(level)) do
    scene.obstacles[i] = throng.rect(run[1], run[2], run[3], 1)
  end
  for _, door in ipairs(level.doors) do
    scene.obstacles[door.name] = { shape = throng.rect(door.x, door.y, 1, 1), open = true, passable = variant.passable }
  end
  for i, room in ipairs(level.rooms) do
    scene.goals["room" .. i] = throng.rect(room.x + 1, room.y + 1, room.w - 2, room.h - 2)
  end
  return scene
end

--- Takes a tile that nobody else has, from a copy of the level's list.
local function dealer(level, draw)
  local left = { unpack(level.list) }
  return function() return table.remove(left, draw(1, #left)) end
end

local function give_order(walker, level, draw, deal_target)
  local sort, room = draw(1, 4), draw(1, #level.rooms)
  walker.goal, walker.within, walker.done = nil, 0, false
  if sort <= 2 or walker.size == 2 then
    walker.goal, walker.to = "room" .. room, middle_of(level.rooms[room])
    walker.room = level.rooms[room]
  else
    -- Under half a tile, so that being within reach is being on the tile.
    walker.to, walker.within = deal_target(), sort == 3 and 0 or 0.45
  end
  walker.agent:go(walker.goal or walker.to, { within = walker.within, partial = walker.variant.partial })
end

local function populate(world, level, draw, variant)
  local deal_start, tier, walkers = dealer(level, draw), TIERS[draw(1, #TIERS)], {}
  for i = 1, draw(8, 48) do
    local large = i == 1 and draw(0, 1) == 0
    local walker =
      { size = large and 2 or 1, radius = large and LARGE or RADII[draw(1, #RADII)], speed = draw(10, 20) / 10 }
    walker.variant = variant
    walker.agent = world:spawn {
      at = large and middle_of(level.rooms[1]) or deal_start(),
      radius = walker.radius,
      speed = walker.speed,
      turn_rate = i % 3 == 1 and variant.turn_rate or nil,
      tier = tier == "mixed" and TIERS[draw(1, 4)] or tier,
    }
    walkers[i], walkers[walker.agent] = walker, walker
  end
  return walkers
end

local function describe(walker)
  local x, y = walker.agent:position()
  local format = "agent %d (radius %g, %s) bound for %s %g, %g is %s at %.2f, %.2f"
  local agent, to = walker.agent, walker.to
  return format:format(
    agent.id,
    walker.radius,
    agent:tier(),
    walker.goal or "point",
    to[1],
    to[2],
    agent:status(),
    x,
    y
  )
end

local function is_at_target(walker)
  local x, y = walker.agent:position()
  local reach = walker.within + (walker.variant.short or SHORT)
  if not walker.goal then return math.sqrt((x - walker.to[1]) ^ 2 + (y - walker.to[2]) ^ 2) <= reach end
  -- A goal may be full, and then the rest stand round it, in its room.
  local room = walker.room
  return x >= room.x - SHORT and x <= room.x + room.w + SHORT and y >= room.y - SHORT and y <= room.y + room.h + SHORT
end

local function swing_doors(world, level, draw, each_second)
  local shut = {}
  for _ = 1, SWINGING do
    for _, door in ipairs(level.doors) do
      if draw(1, 6) == 1 then
        shut[door.tile] = not shut[door.tile]
        world[shut[door.tile] and "shut" or "open"](world, door.name)
      end
    end
    each_second()
    world:step(throng.ticks_per_second)
  end
  return shut
end

--- Notes who can reach their target, and returns the seconds that taking turns would need.
local function survey(level, shut, walkers)
  local longest, in_turn = 0, 0
  for _, walker in ipairs(walkers) do
    local steps, in_corridors = tiles.way(level, shut, walker.size, { walker.agent:position() }, walker.to)
    walker.reachable = steps ~= nil
    if steps and not walker.done then
      longest, in_turn = math.max(longest, steps / walker.speed), in_turn + in_corridors / walker.speed
    end
  end
  return longest + in_turn
end

local function first_unfinished(walkers)
  for _, walker in ipairs(walkers) do
    local status = walker.agent:status()
    local knows = status == "unreachable" or status == walker.variant.cut_off
    if not walker.done and (walker.reachable or not knows) then return walker end
  end
end

--- Returns what went wrong or nil, and the time taken as a share of the deadline. `watch(world, walkers)` is called
--- every second.
function trial.play(seed, variant_name, watch)
  local variant = assert(trial.VARIANTS[variant_name or "plain"], "there is no such variant")
  local draw = tiles.draws(seed)
  local level = tiles.generate(draw)
  local world = throng.world(scene_of(level, variant), { seed = seed, threads = 1 })
  local walkers, deal_target, fault = populate(world, level, draw, variant), dealer(level, draw), nil
  world:on("arrived", function(_, agent)
    walkers[agent].done = true
    if not is_at_target(walkers[agent]) then fault = fault or describe(walkers[agent]) .. ", which is not there" end
  end)
  for _, walker in ipairs(walkers) do
    give_order(walker, level, draw, deal_target)
  end
  local shut = swing_doors(world, level, draw, function()
    if draw(0, 1) == 0 then give_order(walkers[draw(1, #walkers)], level, draw, deal_target) end
    if watch then watch(world, walkers) end
  end)

  local deadline, seconds = trial.MULTIPLE * survey(level, shut, walkers) + trial.GRACE + (variant.resting or 0), 0
  while not fault and first_unfinished(walkers) do
    world:step(throng.ticks_per_second)
    seconds = seconds + 1
    if watch then watch(world, walkers) end
    local late = seconds > deadline and first_unfinished(walkers)
    if late then
      fault = ("%s after %d s, and %s"):format(describe(late), seconds, late.reachable and "has a way" or "has none")
    end
  end
  world:close()
  return fault, seconds / deadline
end

return trial
