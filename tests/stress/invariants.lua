-- What holds of a world after every tick and every call. These only read, so the twins that skip them must still agree.
local invariants = {}

local MARGIN = 1e-3 -- m: positions are floats inside

local function expect(holds, format, ...)
  if not holds then error(format:format(...), 0) end
end
invariants.expect = expect

local function is_finite(number) return number - number == 0 end

--- Whoever jumps may be over a wall.
local function is_crossing(world, floor)
  for _, link in ipairs(world:links()) do
    if link.name == floor then return link.duration ~= nil end
  end
end

local function check_agent(world, agent, left, top, width, height)
  local x, y = agent:position()
  local vx, vy = agent:velocity()
  expect(is_finite(x + y + vx + vy + agent:heading() + agent:altitude()), "%s is not finite", agent)
  local on_map = x > left - MARGIN and y > top - MARGIN and x < left + width + MARGIN and y < top + height + MARGIN
  expect(on_map, "%s is off the map, at %g, %g", agent, x, y)
  if not world:walkable(agent) and not agent:get "flying" and not is_crossing(world, agent:floor()) then
    expect(false, "%s of the %s tier is in a wall, at %g, %g", agent, agent:tier(), x, y)
  end
  return { agent = agent, x = x, y = y, z = select(2, world:surface(agent)) }
end

local function check_counts(world, people)
  local stats, by_status = world:stats(), 0
  expect(#people == world:count() and #people == stats.agents, "%d are found, of %d", #people, stats.agents)
  expect(stats.hero + stats.mid + stats.background == #people, "the tiers do not add up")
  for _, tier in ipairs { "hero", "mid", "background" } do
    local counted = world:count { tier = tier }
    expect(counted == stats[tier], "%d are counted in the %s tier, of %d", counted, tier, stats[tier])
  end
  for _, status in ipairs { "idle", "moving", "arrived", "blocked", "unreachable", "waiting" } do
    by_status = by_status + world:count { status = status }
  end
  expect(by_status == #people, "the statuses add up to %d, of %d", by_status, #people)

  local members, drawn = 0, 0
  for _, squad in ipairs(world:squads()) do
    for _, member in ipairs(squad:members()) do
      expect(member:alive() and member:squad() == squad, "%s is listed in %s", member, squad)
      members = members + 1
    end
  end
  expect(members == world:count { squad = true }, "the squads do not add up")
  for record in world:visible() do
    expect(is_finite(record.x + record.y + record.z + record.heading + record.phase), "%d is drawn nowhere", record.id)
    if record.id < 2 ^ 46 then drawn = drawn + 1 end
  end
  expect(drawn == #people + stats.bodies, "%d are drawn, of %d", drawn, #people + stats.bodies)
end

local function check_queues(world)
  for _, goal in ipairs(world:names "goal") do
    for _, list in ipairs { world:queue(goal) } do
      for _, agent in ipairs(list) do
        expect(agent:alive() and agent:using() == goal, "%s is listed at '%s'", agent, goal)
      end
    end
  end
end

--- Compares the queries around a point with a scan of everybody.
local function check_queries(world, spots, x, y, radius)
  local found, drawn, least, _, z = {}, {}, math.huge, world:surface(x, y)
  for _, agent in ipairs(world:find { within = { x, y }, radius = radius }) do
    found[agent] = true
  end
  for record in world:visible { x = x - radius, y = y - radius, w = 2 * radius, h = 2 * radius, alpha = 1 } do
    drawn[record.id] = true
  end
  for _, spot in ipairs(spots) do
    local distance = math.sqrt((spot.x - x) ^ 2 + (spot.y - y) ^ 2)
    least = math.min(least, math.sqrt(distance ^ 2 + (spot.z - z) ^ 2))
    if math.abs(distance - radius) > MARGIN then
      local inside = distance < radius
      expect(inside == (found[spot.agent] or false), "find is wrong about %s, near %g, %g", spot.agent, x, y)
      expect(drawn[spot.agent.id] or not inside, "%s is not drawn, near %g, %g", spot.agent, x, y)
    end
  end
  local nearest = select(2, world:nearest(x, y))
  expect(nearest and math.abs(nearest - least) < MARGIN or #spots == 0, "nearest is wrong about %g, %g", x, y)
end

--- `seen` maps each agent that has been met to whether it was alive; a restore calls for a new one.
function invariants.check(world, seen, rng)
  local people, spots = world:find(), {}
  local left, top, width, height = world:bounds()
  for agent, was_alive in pairs(seen) do
    seen[agent] = agent:alive()
    expect(was_alive or not (seen[agent] or world:agent(agent.id)), "%s has come back", agent)
  end
  for i, agent in ipairs(people) do
    expect(i == 1 or agent.id > people[i - 1].id, "%s is out of order", agent)
    seen[agent], spots[i] = true, check_agent(world, agent, left, top, width, height)
  end
  check_counts(world, people)
  check_queues(world)
  check_queries(world, spots, 40 * rng(), 30 * rng(), 8 * rng() + 0.1)
  for _, spot in ipairs(spots) do
    local around = { within = spot.agent, radius = 0.01 }
    expect(rng() > 0.2 or world:count(around) > 0, "%s is not found where it stands", spot.agent)
  end
end

return invariants
