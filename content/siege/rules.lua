-- The game itself. All of its state is in the world, so it runs the same without a window and survives a reload.
-- The horde is only ever handled through filters, so Lua runs for an attacker when it comes, strikes or falls.
local throng = require "throng"

local rules = { SECONDS = 300, HEALTH = 100, WALL = 2, WALL_HEALTH = 200, MOST_STONES = 30 }
rules.BOMB_SECONDS, rules.BOMB_FLIGHT, rules.BOMB_RADIUS = 2.5, 0.6, 6

local RUNNING, HEALING = 6, 1.5 -- a second
local SHOT_TICKS, RANGE, KILLS_A_PELLET = 3, 30, 4000
local THROW, REACH = 22, 14 -- m that a bomb flies, and within which walls are built
local STONES_A_KILL = 1 / 90
local BLOWS = { grunt = 4, runner = 3, brute = 14, slain = 0 }

local function distance(x, y, to_x, to_y) return math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2) end

--- A low, square wall. Shots pass over it, and the horde breaks it when the way round is long.
local function build(world, x, y)
  local name = ("wall %d %d"):format(x, y)
  world:obstacle(
    name,
    { shape = throng.rect(x, y, rules.WALL, rules.WALL), transparent = true, passable = { cost = 15 }, debounce = 0.3 }
  )
  table.insert(world.data.walls, { name = name, x = x, y = y, health = rules.WALL_HEALTH })
end

---@param world throng.World
function rules.start(world)
  local game = world.data
  game.hero = world:body { at = { 80, 80 }, radius = 0.4 }
  game.left, game.kills, game.stones, game.reload = rules.SECONDS, 0, 14, 0
  game.walls, game.bombs, game.input = {}, {}, { dx = 0, dy = 0, x = 80, y = 70 }
  for i = 0, 2, rules.WALL do
    build(world, 78 + i, 68)
    build(world, 78 + i, 90)
    build(world, 62, 78 + i)
    build(world, 96, 78 + i)
  end
end

---@param world throng.World
---@return boolean
function rules.is_over(world) return world.data.left == 0 or world.data.hero:get "health" <= 0 end

function rules.enlist(world, attacker) attacker:go(world.data.hero) end

--- The hero throws the attacker off, so that it has to come again for each blow.
function rules.strike(world, attacker, hero)
  local blow = BLOWS[attacker:kind()]
  if blow == 0 or rules.is_over(world) then return end
  hero:add { health = -blow }
  local x, y = hero:position()
  local at_x, at_y = attacker:position()
  local shove = 3 * attacker:get "mass" / math.max(distance(x, y, at_x, at_y), 0.1)
  attacker:impulse((at_x - x) * shove, (at_y - y) * shove)
  world:emit("hurt")
end

--- Each minute opens another way in. The grunts grow tougher and quicker too, those on their way included.
function rules.harden(world)
  local hour = math.floor((rules.SECONDS - world.data.left) / 60 + 0.5)
  if rules.is_over(world) or hour > #world:scene().look.fords then return end
  world:kind("grunt", { health = { 15 + 9 * hour, 30 + 16 * hour }, speed = { 1.3 + 0.3 * hour, 1.9 + 0.4 * hour } })
  world:open("ford " .. hour)
  world:emit("announced", "They have filled in the moat!")
end

function rules.batter(world)
  local walls = world.data.walls
  for i = #walls, 1, -1 do
    local wall = walls[i]
    local shape = world:shape(wall.name)
    local hands = world:count { tag = "foe", status = "waiting", within = shape, radius = 0.7 }
    local clubs = world:count { kind = "brute", status = "waiting", within = shape, radius = 1 }
    wall.health = wall.health - 2 * hands - 12 * clubs
    if wall.health <= 0 then
      world:obstacle(wall.name, false)
      table.remove(walls, i)
      world:emit("breached", wall.x + rules.WALL / 2, wall.y + rules.WALL / 2)
    end
  end
end

--- The gun gains a pellet with every so many kills.
local function shoot(world, hero, aim)
  local x, y = hero:position()
  for _ = 1, 2 + world.data.kills / KILLS_A_PELLET do
    local angle = aim + world:random(-0.07, 0.07)
    local dx, dy = math.cos(angle), math.sin(angle)
    local to_x, to_y = x + RANGE * dx, y + RANGE * dy
    local hit_x, hit_y, victim = world:cast(hero, { to_x, to_y }, { tag = "foe", radius = 0.1 })
    if victim then
      victim:add { health = -20 }
      victim:impulse(5 * dx, 5 * dy)
    end
    world:emit("shot", x + 0.8 * dx, y + 0.8 * dy, hit_x or to_x, hit_y or to_y)
  end
end

local function explode(world, point)
  world:blast(point, { radius = rules.BOMB_RADIUS, speed = 24 })
  world:add({ sees = point, radius = 0.6 * rules.BOMB_RADIUS }, { health = -35 })
  world:add({ sees = point, radius = 0.3 * rules.BOMB_RADIUS }, { health = -120 })
  world:emit("exploded", unpack(point))
end

--- The square under the pointer, and whether a wall can go there.
---@param world throng.World
---@return integer x
---@return integer y
---@return boolean
function rules.site(world)
  local game = world.data
  local x, y = game.input.x - game.input.x % rules.WALL, game.input.y - game.input.y % rules.WALL
  local middle = { x + rules.WALL / 2, y + rules.WALL / 2 }
  local away = distance(middle[1], middle[2], game.hero:position())
  local free = world:walkable(middle) and world:count { within = middle, radius = rules.WALL / 2 } == 0
  return x, y, free and game.stones >= 1 and away > rules.WALL and away < REACH
end

--- Once a frame, and not once a tick, so that the camera moves smoothly.
---@param world throng.World
---@param dt number
function rules.run(world, dt)
  local input = world.data.input
  if (input.dx == 0 and input.dy == 0) or rules.is_over(world) then return end
  local step = RUNNING * math.min(dt, 0.1) / distance(0, 0, input.dx, input.dy)
  world.data.hero:slide(input.dx * step, input.dy * step)
end

local function obey(world, game, input)
  local x, y = game.hero:position()
  if input.shoot and world:tick() % SHOT_TICKS == 0 then
    shoot(world, game.hero, math.atan2(input.y - y, input.x - x))
  end
  if input.bomb and game.reload == 0 then
    local share = math.min(THROW / math.max(distance(x, y, input.x, input.y), 0.1), 1)
    local to = { x + share * (input.x - x), y + share * (input.y - y) }
    table.insert(game.bombs, { from = { x, y }, to = to, thrown = world:time() })
    game.reload = rules.BOMB_SECONDS
  end
  local site_x, site_y, allowed = rules.site(world)
  if input.build and allowed then
    build(world, site_x, site_y)
    game.stones = game.stones - 1
  end
end

--- The slain fly on for a moment before they are taken away.
local function bury(world, game, dt)
  local slain = world:set({ tag = "foe", below = { health = 0.01 } }, { kind = "slain" })
  game.kills, game.stones = game.kills + slain, math.min(game.stones + slain * STONES_A_KILL, rules.MOST_STONES)
  if world:add({ kind = "slain" }, { falling = -dt }) == 0 then return end
  for _, corpse in ipairs(world:find { kind = "slain", below = { falling = 0 } }) do
    world:emit("fell", corpse:position())
    corpse:remove()
  end
end

---@param world throng.World
---@param dt number
function rules.update(world, dt)
  local game = world.data
  if game.bombs[1] and world:time() >= game.bombs[1].thrown + rules.BOMB_FLIGHT then
    explode(world, table.remove(game.bombs, 1).to)
  end
  bury(world, game, dt)
  if rules.is_over(world) then return end
  obey(world, game, game.input)
  game.hero:set { health = math.min(game.hero:get "health" + HEALING * dt, rules.HEALTH) }
  game.left, game.reload = math.max(game.left - dt, 0), math.max(game.reload - dt, 0)
  if game.left == 0 then world:scare(game.hero, { radius = 80, duration = 60 }) end -- dawn
end

return rules
