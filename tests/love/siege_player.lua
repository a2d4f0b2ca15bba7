-- Plays the siege as a person might: shoots the nearest, bombs the thickest bridge, backs away, and builds a keep.
local siege_player = {}

local BRIDGES = { { 80, 66 }, { 80, 94 }, { 60, 80 }, { 100, 80 } }

local function sign(number) return math.abs(number) < 0.3 and 0 or number > 0 and 1 or -1 end

local function busiest_bridge(world)
  local best, most = nil, 0
  for _, bridge in ipairs(BRIDGES) do
    local count = world:count { within = bridge, radius = 4 }
    if count > most then
      best, most = bridge, count
    end
  end
  return best
end

--- A gap in the square wall that it keeps round the middle.
local function missing_wall(world)
  for i = 0, 8, 2 do
    for _, at in ipairs { { 75 + i, 75 }, { 85, 75 + i }, { 85 - i, 85 }, { 75, 85 - i } } do
      if world:walkable(at) and world:count { within = at, radius = 1 } == 0 then return unpack(at) end
    end
  end
end

--- What to press, in the form of the game's `input`.
function siege_player.decide(world)
  local game = world.data
  local x, y = game.hero:position()
  local foe, distance = world:nearest(game.hero, { tag = "foe" })
  local foe_x, foe_y = foe:position()
  local input = { x = foe_x, y = foe_y, shoot = true, dx = sign(80 - x), dy = sign(80 - y) }
  if distance < 2.5 then
    input.dx, input.dy = sign(x - foe_x), sign(y - foe_y)
  end
  if game.reload == 0 then
    local target = distance < 6 and { foe_x, foe_y } or busiest_bridge(world)
    if target then
      input.x, input.y, input.bomb = target[1], target[2], true
    end
  elseif distance > 3 and game.stones >= 1 and world:tick() % 9 == 1 and missing_wall(world) then
    input.x, input.y = missing_wall(world)
    input.build = true
  end
  return input
end

return siege_player
