-- The game itself. All of its state is in world.data, so it runs the same without a window and survives a reload.
local rules = {}

local M = 28 -- pixels in a metre
rules.METER, rules.SECONDS, rules.TUNE_REACH = M, 60, 2.6 * M

local RUNNING, PIPING = 4.2 * M, 1.9 * M -- a second
local SIGHT, CHASE, ARM = 8 * M, 2.9 * M, 0.95 * M -- a constable's
local NOTICED_FROM = 6 -- followers
local CHARM_TICKS, DAZED_SECONDS = 4, 2

--- Each guest is worth more than the last, so a long train is worth the risk.
---@param guests integer
---@return integer
function rules.takings(guests) return guests + math.floor(guests * guests / 10) end

---@param world throng.World
function rules.start(world)
  local game = world.data
  game.piper = world:body { at = { 20 * M, 22 * M }, radius = 0.34 * M }
  game.score, game.left, game.dazed, game.fans = 0, rules.SECONDS, 0, 0
  game.dx, game.dy, game.piping = 0, 0, false
end

local function announce(world, text) world:emit("announced", text, world.data.piper:position()) end

local function charm(world, piper)
  local listener = world:nearest(piper, { kind = "stroller", within = piper, radius = rules.TUNE_REACH })
  if not listener then return end
  listener:set { kind = "fan" }
  listener:go(piper, { within = 1.3 * M })
end

local function admit(world, game)
  for _, fan in ipairs(world:find { kind = "fan" }) do
    fan:set { kind = "guest" }
    fan:leave("curtain")
  end
  game.score = game.score + rules.takings(game.fans)
  announce(world, "+" .. rules.takings(game.fans))
end

local function scatter(world, game)
  for _, fan in ipairs(world:find { kind = "fan" }) do
    fan:set { kind = "stroller" }
    fan:resume()
  end
  world:scare(game.piper, { radius = 5 * M, duration = 1 })
  game.dazed = DAZED_SECONDS
  announce(world, "Move along!")
end

--- Says whether one of them has caught the piper.
local function police(world, game)
  local x, y = game.piper:position()
  local caught = false
  for _, constable in ipairs(world:find { kind = "constable" }) do
    local at_x, at_y = constable:position()
    local distance = math.sqrt((at_x - x) ^ 2 + (at_y - y) ^ 2)
    local chasing = game.fans >= NOTICED_FROM and distance < SIGHT
    if chasing and not constable.data.chasing then
      constable:set { speed = CHASE }
      constable:go(game.piper)
    elseif constable.data.chasing and not chasing then
      constable:set { speed = 1.3 * M }
      constable:resume()
    end
    constable.data.chasing = chasing
    caught = caught or (chasing and distance < ARM)
  end
  return caught
end

---@param world throng.World
---@param dt number
function rules.update(world, dt)
  local game = world.data
  game.left, game.dazed = math.max(game.left - dt, 0), math.max(game.dazed - dt, 0)
  local free = game.left > 0 and game.dazed == 0
  game.piping = game.piping and free
  local length = math.sqrt(game.dx ^ 2 + game.dy ^ 2)
  if free and length > 0 then
    -- He pushes through the crowd, which `slide` would not let him do, and only walls stop him.
    local step, x, y = (game.piping and PIPING or RUNNING) * dt / length, game.piper:position()
    local ahead = 0.35 * M / length
    if world:walkable(x + game.dx * ahead, y) then x = x + game.dx * step end
    if world:walkable(x, y + game.dy * ahead) then y = y + game.dy * step end
    game.piper:move(x, y)
  end
  if game.piping and world:tick() % CHARM_TICKS == 0 then charm(world, game.piper) end

  game.fans = world:count { kind = "fan" }
  local x, y = game.piper:position()
  local show = world:shape("show") --[[@as throng.Shape]]
  if police(world, game) and free then
    scatter(world, game)
  elseif free and game.fans > 0 and x > show.x and x < show.x + show.w and y < show.y + show.h then
    admit(world, game)
  end
end

return rules
