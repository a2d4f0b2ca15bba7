-- What the people of a restored world go on to do, in terms that do not depend on their exact motion.
local census = require "tests.snapshots.census"
local throng = require "throng"

local milestones = {}

local TICKS_BETWEEN_LOOKS = 10

local function data_text(data) return census.text(census.facts { data = data }) end

--- What an agent is about at the start. Its later goals are drawn at random, so they set no milestone.
local function start_of(agent)
  local order = agent:order()
  local x, y = agent:position()
  return {
    -- A group may go on before a companion is there, and under the other models someone may stay hemmed in for good.
    sure = agent:group()[1] == agent and agent:get("avoidance") == "default",
    x = x,
    y = y,
    goal = agent:using() or type(order.place) == "string" and order.place,
    leaving = order.type == "leave",
    stirred = agent:mood() ~= "calm",
    data = agent:script() and data_text(agent.data),
  }
end

local function listen(world, starts, reach)
  local function on(event, handler)
    world:on(event, function(_, agent, name)
      if starts[agent] and starts[agent].sure then handler(agent, name, starts[agent]) end
    end)
  end
  -- Whether someone's patience lasts depends on the motion of all in the queue, so giving up counts as a turn.
  local function arrive(agent, goal, start) reach(agent, goal == start.goal and "reached:" .. goal or "arrived") end
  local function finish(agent, goal, start)
    if goal == start.goal then reach(agent, "finished:" .. goal) end
  end
  on("arrived", arrive)
  on("gave_up", arrive)
  on("gave_up", finish)
  on("used", finish)
  on("removed", function(agent, reason, start)
    if reason == "left" then reach(agent, start.leaving and "left" or "arrived") end
  end)
  world:on("spawned", function() reach("world", "spawned") end)
  for name in pairs(world:scene().timers or {}) do
    world:on(name, function() reach("world", ("%s@%d"):format(name, world:tick())) end)
  end
end

local function look(starts, distance, reach)
  for agent, start in pairs(starts) do
    if agent:alive() then
      local x, y = agent:position()
      if (x - start.x) ^ 2 + (y - start.y) ^ 2 > distance ^ 2 then reach(agent, "moved") end
      if start.stirred and agent:mood() == "calm" then reach(agent, "calmed") end
      if start.data and start.data ~= data_text(agent.data) then reach(agent, "wrote_data") end
    end
  end
end

--- Lists those of `expected` that are not in `reached`.
function milestones.missed(expected, reached)
  local missed = {}
  for subject, facts in pairs(expected) do
    for name, seconds in pairs(facts) do
      if not (reached[subject] and reached[subject][name]) then
        missed[#missed + 1] = ("%s: %s, which took %s s"):format(subject, name, seconds)
      end
    end
  end
  table.sort(missed)
  return missed
end

--- Runs the world for `seconds`, or until all that is `expected` has happened. Returns, as a census, the second in
--- which each reached each milestone. Someone has moved once they are `metres` from where they were.
function milestones.watch(world, seconds, metres, expected)
  local reached, starts, marching, began = {}, {}, {}, world:time()
  local function reach(who, name)
    local subject = type(who) == "string" and who or ("agent#%d"):format(who.id)
    reached[subject] = reached[subject] or {}
    reached[subject][name] = reached[subject][name] or tostring(math.ceil(world:time() - began))
  end
  for _, agent in ipairs(world:find {}) do
    starts[agent] = start_of(agent)
  end
  for _, squad in ipairs(world:squads()) do
    if squad:status() ~= "arrived" then marching[#marching + 1] = squad end
  end
  listen(world, starts, reach)
  for _ = 1, seconds * throng.ticks_per_second / TICKS_BETWEEN_LOOKS do
    world:step(TICKS_BETWEEN_LOOKS)
    look(starts, metres * world:meter(), reach)
    for _, squad in ipairs(marching) do
      if squad:status() == "arrived" then reach("squad#" .. squad.id, "arrived") end
    end
    if expected and #milestones.missed(expected, reached) == 0 then break end
  end
  return reached
end

--- Moves everybody by a few centimetres, which keeps their orders and changes all that follows.
function milestones.nudge(world, seed)
  local step = 0.04 * world:meter()
  for i, agent in ipairs(world:find {}) do
    local x, y = agent:position()
    x, y = x + step * ((i + seed) % 3 - 1), y + step * ((i * seed) % 5 / 2 - 1)
    if world:walkable(x, y) then agent:teleport(x, y) end
  end
end

return milestones
