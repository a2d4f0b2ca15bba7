-- Whoever stands in the open, however long asleep, acts on an order, a gaze, a push or a shove. Each stimulus spoils
-- the world, so it is tried on a copy.
local expect = require("tests.stress.invariants").expect
local pick = require("tests.stress.grammar").pick

local stimuli = {}

local ROOM = 2 -- m that are free around the one who is nudged

local function distance(agent, x, y)
  local own_x, own_y = agent:position()
  return math.sqrt((own_x - x) ^ 2 + (own_y - y) ^ 2)
end

local function beside(agent, x, y) return { x, y, floor = agent:floor() } end

local function stands_in_the_open(world, agent)
  if agent:floor() ~= "ground" and agent:floor() ~= "gallery" then return false end
  local vx, vy = agent:velocity()
  if vx ~= 0 or vy ~= 0 or agent:status() == "moving" or agent:order().routine or agent:squad() then return false end
  for _, key in ipairs { "flying", "behavior" } do
    if agent:get(key) then return false end
  end
  for _, key in ipairs { "steering", "areas", "avoid_areas" } do
    if next(agent:get(key) or {}) then return false end
  end
  local plain = agent:get "speed" > 0.5
    and agent:get "radius" < 0.5
    and agent:get "mass" == 1
    and not agent:forces().push
  if not plain or #agent:group() > 1 or agent:using() or agent:mood() ~= "calm" then return false end
  local x, y = agent:position()
  local around = 0
  for _ in world:visible { x = x - ROOM, y = y - ROOM, w = 2 * ROOM, h = 2 * ROOM } do
    around = around + 1
  end
  return around == 1 and world:survey { agent.id }[0].wall > 0.5 - (agent:tier() == "background" and 1 or 0)
end

local function faces(agent, x, y)
  local own_x, own_y = agent:position()
  return math.cos(agent:heading() - math.atan2(y - own_y, x - own_x)) > 0.9
end

local function has_moved(agent, x, y)
  return function() return distance(agent, x, y) > 0.05 end
end

local function is_solid(agent) return agent:tier() ~= "background" and agent:get "contacts" end

--- Each is given a free point nearby, and returns what must come to hold, or nothing if it does not apply.
local STIMULI = {
  order = function(_, agent, x, y)
    agent:go(x, y)
    return function() return distance(agent, x, y) < ROOM - 0.8 end
  end,
  gaze = function(_, agent, x, y)
    agent:face(x, y)
    return function() return faces(agent, x, y) end
  end,
  watch = function(world, agent, x, y)
    local body = world:body { at = { 20, 15 } }
    agent:face(body)
    world:step(12)
    body:move(beside(agent, x, y))
    return function() return faces(agent, x, y) end
  end,
  push = function(_, agent, x, y)
    local own_x, own_y = agent:position()
    agent:push(x - own_x, y - own_y)
    return agent:tier() ~= "background" and has_moved(agent, own_x, own_y)
  end,
  steering = function(_, agent, x, y)
    agent:steer { seek = { x, y } }
    return agent:tier() ~= "background" and agent:status() == "idle" and has_moved(agent, agent:position())
  end,
  body = function(world, agent)
    local x, y = agent:position()
    world:body({ at = { 20, 15 } }):move(beside(agent, x + 0.1, y))
    return is_solid(agent) and has_moved(agent, x, y)
  end,
  newcomer = function(world, agent, x, y)
    local own_x, own_y = agent:position()
    local other = world:spawn { at = beside(agent, x, y), tier = "mid" }
    world:step(20)
    if not agent:alive() then return end -- a scare has sent it out
    other:teleport(own_x + 0.05, own_y)
    return is_solid(agent) and function() return distance(agent, other:position()) > agent:get "radius" + 0.15 end
  end,
}
local NAMES = { "order", "gaze", "watch", "push", "steering", "body", "newcomer" }

local function free_point(world, agent, rng)
  local angle, x, y = 2 * math.pi * rng(), agent:position()
  for turn = 0, 11 do
    if world:raycast(agent, x + ROOM * math.cos(angle + turn / 2), y + ROOM * math.sin(angle + turn / 2)) then
      return
    end
  end
  return x + (ROOM - 0.5) * math.cos(angle), y + (ROOM - 0.5) * math.sin(angle)
end

--- Returns the name of the stimulus that it tried, if any.
function stimuli.try(world, rng)
  local name, standers = pick(rng, NAMES), {}
  for _, tier in ipairs { "hero", "mid", "background" } do
    world:thaw(tier)
  end
  for _, agent in ipairs(world:find()) do
    if stands_in_the_open(world, agent) then table.insert(standers, agent) end
  end
  local agent = pick(rng, standers)
  if not agent then return end
  local x, y = free_point(world, agent, rng)
  local tier = agent:tier()
  local done = x and STIMULI[name](world, agent, x, y)
  if not done then return end
  -- Sooner than the shortest nap would end by itself.
  for _ = 1, tier == "background" and 150 or 45 do
    if not agent:alive() or agent:tier() ~= tier or agent:mood() ~= "calm" then return end
    if done() then return name end
    world:step()
  end
  expect(false, "%s of the %s tier does not act on the stimulus '%s' from %g, %g", agent, tier, name, x, y)
end

return stimuli
