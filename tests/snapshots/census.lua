-- A census is what public calls say of a world: by subject, a table of facts as text. In its file a line is a subject
-- and its `key=value` facts.
local census = {}

local TOLERANCE = 0.002 -- numbers are written to a thousandth

local NUMBERS = "radius speed acceleration priority age assertiveness personal_space patience familiarity curiosity "
  .. "mass max_force"
local TRAITS = "tier tags areas avoid_areas avoidance contacts role flying steering routine behavior"
local COUNTERS = "tick agents hero mid background bodies flyers"
local PINS = "courier guide king mayor warden witness" -- those of the kept scenes, since no call lists them

local function sorted_keys(t)
  local keys = {}
  for key in pairs(t) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function is_object(value) return type(value) == "table" and getmetatable(value) and value.id end

local function word(value)
  if is_object(value) then return "#" .. ("%d"):format(value.id) end
  if type(value) == "number" then return (("%.3f"):format(value):gsub("%.?0+$", "")) end
  return (tostring(value):gsub("[%c%s,=%%]", function(c) return ("%%%02X"):format(c:byte()) end))
end

--- Adds a value to the facts: a list of plain values as one fact, and any other table as a fact for each key.
local function add(facts, key, value, seen)
  if type(value) ~= "table" or is_object(value) then
    facts[key] = value ~= nil and word(value) or nil
    return
  end
  seen = seen or {}
  if seen[value] then
    facts[key] = "same:" .. seen[value]
    return
  end
  seen[value] = key
  local list = {}
  for i, item in ipairs(value) do
    if type(item) == "table" and not is_object(item) then break end
    list[i] = word(item)
  end
  facts[key] = list[1] and table.concat(list, ",")
  for _, inner in ipairs(sorted_keys(value)) do
    if not list[inner] then add(facts, key .. "." .. word(inner), value[inner], seen) end
  end
end

--- A table as facts.
function census.facts(values)
  local facts = {}
  for key, value in pairs(values) do
    add(facts, key, value)
  end
  return facts
end

--- Facts as they stand in the file.
function census.text(facts)
  local words = {}
  for i, key in ipairs(sorted_keys(facts)) do
    words[i] = key .. "=" .. facts[key]
  end
  return table.concat(words, " ")
end

-- ---- Taking one ----

--- Format 1 does not hold a coroutine's place, so that is left out.
local function script_of(agent)
  local script = agent:script()
  if not script then return nil end
  local nodes = {}
  for i, node in ipairs(script.nodes or {}) do
    nodes[i] = node.name
  end
  if #nodes == 0 then return { finished = script.state == "finished" } end
  return { state = script.state, nodes = nodes, waits = script.waits, event = script.event, timeout = script.timeout }
end

--- How it finds its way is left out, since a release may plan that anew.
local function agent_values(agent)
  local order, group, push = agent:order(), agent:group(), agent:forces().push
  local x, y = agent:position()
  local numbers = {}
  for key in NUMBERS:gmatch("%S+") do
    numbers[#numbers + 1] = agent:get(key)
  end
  return {
    at = { x, y, agent:heading(), agent:velocity() },
    altitude = agent:get("flying") and { agent:altitude() } or nil,
    is = { agent:kind() or "plain", agent:tier(), agent:status(), agent:mood() },
    numbers = numbers,
    order = { order.type, order.routine, order.lingers },
    to = order.place,
    using = { agent:using() },
    group = #group > 1 and group or nil,
    squad = agent:squad(),
    pin = agent:pinned() or nil,
    push = push and { push.x, push.y },
    script = script_of(agent),
    data = agent.data,
  }
end

--- Traits that many share are a subject of their own, named after the first who has them.
local function add_agents(taken, world)
  local sharers = {}
  for _, agent in ipairs(world:find {}) do
    local values, traits = agent_values(agent), {}
    for key in TRAITS:gmatch("%S+") do
      traits[key] = agent:get(key)
    end
    local facts = census.facts(traits)
    local text = census.text(facts)
    sharers[text] = sharers[text] or agent
    values.traits = sharers[text]
    taken["traits" .. word(values.traits)] = facts
    taken["agent" .. word(agent)] = census.facts(values)
  end
  for one in world:visible { alpha = 1 } do
    local agent = world:agent(tonumber(one.id))
    if one.kind < 0 then
      taken["body" .. word(agent)] = census.facts { at = { agent:position() }, radius = one.radius, data = agent.data }
    else
      add(taken["agent" .. word(agent)], "look", { one.tint, one.variant, one.accessory, one.level })
    end
  end
end

local function squad_values(squad)
  local posts = {}
  for i, member in ipairs(squad:members()) do
    posts[i] = { select(3, squad:slot(member)) }
  end
  return {
    members = squad:members(),
    posts = posts,
    leader = squad:leader(),
    formation = squad:formation(),
    status = squad:status(),
    at = { squad:position() },
    heading = squad:heading(),
    data = squad.data,
  }
end

--- Adds a world's obstacles, areas and goals. Those without a name are only counted, since they have no fixed order.
function census.add_level(taken, world, prefix)
  for sort, things in pairs { obstacle = world:obstacles(), area = world:areas(), goal = world:goals() } do
    local nameless = 0
    for _, thing in ipairs(things) do
      if thing.name then
        taken[("%s%s:%s"):format(prefix, sort, word(thing.name))] = census.facts(thing)
      else
        nameless = nameless + #thing.shapes
      end
    end
    taken[prefix .. sort .. "s"] = census.facts { nameless = nameless }
  end
end

function census.take(world)
  local taken, counters, stats = {}, { meter = world:meter(), data = world.data }, world:stats()
  for key in COUNTERS:gmatch("%S+") do
    counters[key] = stats[key]
  end
  for name in PINS:gmatch("%S+") do
    counters["pin:" .. name] = world:pinned(name)
  end
  taken.world = census.facts(counters)
  add_agents(taken, world)
  census.add_level(taken, world, "")
  for _, squad in ipairs(world:squads()) do
    taken["squad" .. word(squad)] = census.facts(squad_values(squad))
  end
  for _, name in ipairs(world:names("goal")) do
    local waiting, served = world:queue(name)
    if #waiting + #served > 0 then taken["queue:" .. name] = census.facts { waiting = waiting, served = served } end
  end
  for _, name in ipairs(world:names("spawner")) do
    taken["spawner:" .. name] = census.facts(world:spawner_info(name))
  end
  for _, name in ipairs(world:names("district")) do
    taken["district:" .. name] = census.facts { loaded = world:is_loaded(name) }
  end
  return taken
end

-- ---- Comparing ----

local function is_same(kept, found)
  if kept == found then return true end
  local next_found = (found or ""):gmatch("[^,]+")
  for item in kept:gmatch("[^,]+") do
    local other = next_found()
    local a, b = tonumber(item), other and tonumber(other)
    if item ~= other and not (a and b and math.abs(a - b) <= TOLERANCE) then return false end
  end
  return next_found() == nil
end

--- A heading of -π is that of π.
local function with_one_west(at) return (at:gsub("^([^,]+,[^,]+,)%-3%.142,", "%13.142,")) end

--- Lists what is not as it was kept. A later release may know more facts of a subject, but no more subjects.
function census.differences(kept, found)
  local differences = {}
  for _, subject in ipairs(sorted_keys(kept)) do
    for _, key in ipairs(sorted_keys(kept[subject])) do
      local expected, value = kept[subject][key], found[subject] and found[subject][key]
      if key == "at" and value then
        expected, value = with_one_west(expected), with_one_west(value)
      end
      if not is_same(expected, value) then
        differences[#differences + 1] = ("%s: %s was %s, and is %s"):format(subject, key, expected, value or "gone")
      end
    end
  end
  for _, subject in ipairs(sorted_keys(found)) do
    if not kept[subject] then differences[#differences + 1] = subject .. " is new" end
  end
  return differences
end

-- ---- Files ----

--- A file holds several of them, each under its `[name]`.
function census.encode(sections)
  local lines = {}
  for _, name in ipairs(sorted_keys(sections)) do
    lines[#lines + 1] = "[" .. name .. "]"
    for _, subject in ipairs(sorted_keys(sections[name])) do
      lines[#lines + 1] = subject .. " " .. census.text(sections[name][subject])
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

function census.decode(text)
  local sections, current = {}, nil
  for line in text:gmatch("[^\n]+") do
    local name = line:match("^%[(.*)%]$")
    if name then
      current, sections[name] = name, {}
    else
      local facts = {}
      for key, value in line:gmatch("(%S+)=(%S*)") do
        facts[key] = value
      end
      sections[current][line:match("^%S+")] = facts
    end
  end
  return sections
end

return census
