-- One of the worlds that are given the same calls, with the names that those calls use.
local bt = require "throng.tree"
local throng = require "throng"

local Twin = {}
Twin.__index = Twin

local function pack(...) return { n = select("#", ...), ... } end
local function nth(list, i) return type(i) == "number" and #list > 0 and list[(i - 1) % #list + 1] or nil end
local function anywhere(_, world) return { world:random(1, 39), world:random(1, 29) } end
local function has_well(_, world) return (pcall(world.shape, world, "well", "goal")) end

--- Raised in place of a call that has no receiver yet.
Twin.NOBODY = "there is none to call"

local function from(list_of)
  return function(index) return nth(list_of(), index) or error(Twin.NOBODY, 0) end
end

local serving = bt.sequence { bt.wait(0.3), bt.wait { 0.1, 0.5 } }
local trees = {
  errands = bt.loop {
    bt.timeout(3, bt.walk(anywhere)),
    bt.interrupt("bell", bt.wait(1)),
    bt.await("entered", { timeout = 1 }),
    bt.condition(has_well),
    bt.use("well", { timeout = 3 }),
  },
  drill = bt.loop {
    bt.timeout(4, function(_, world)
      local squad = world:squads()[1]
      return squad and squad:walk(anywhere(nil, world))
    end),
    bt.wait(0.5),
  },
}

local coroutines = {
  drill = trees.drill,
  errands = function(agent, world)
    while true do
      agent:walk(anywhere(nil, world), { timeout = 3 })
      agent:wait(0.5)
      agent:await("bell", { timeout = 1 })
      if has_well(nil, world) then agent:use("well", { timeout = 3 }) end
    end
  end,
}

local function names_for(twin, shared)
  local names = { throng = throng, math = math, next = next, serving = serving }
  names.scratch = os.getenv "THRONG_BUILD" .. "/stress.bytes"
  names.behaviors = shared.coroutines and coroutines or trees
  for name, list in pairs { someone = "people", body = "bodies", gone = "gone", squad = "squads" } do
    names[name] = from(function() return twin.roster[list] end)
  end
  for _, name in ipairs { "recorder", "playback", "recording" } do
    names[name] = from(function() return twin.made[name] end)
  end
  names.incident = from(function() return twin.world.data.incidents or {} end)
  names.saved, names.film = from(function() return shared.saves end), from(function() return shared.films end)

  function names.some(first, count)
    local people = {}
    for i = 1, type(first) == "number" and type(count) == "number" and math.min(count, #twin.roster.people) or 0 do
      people[i] = nth(twin.roster.people, first + i)
    end
    return people
  end

  --- A script of the scene, which makes its call on every so many ticks, and never from inside itself.
  function names.script(period, call)
    return function(world)
      if twin.busy or world ~= twin.world or type(period) ~= "number" or world:tick() % period ~= 0 then return end
      twin.busy = true
      local ok, message = pcall(function() return pack(call()) end)
      twin.busy = false
      if not ok then shared.judge(message) end
    end
  end
  return names
end

--- `shared` has `saves`, `films`, `coroutines`, and `judge`, which is given the errors of calls in scripts.
function Twin.new(scene, options, shared)
  local twin = setmetatable({ options = options, made = { recorder = {}, playback = {}, recording = {} } }, Twin)
  twin.names = names_for(twin, shared)
  twin.roster = { people = {}, bodies = {}, gone = {}, squads = {} }
  options.watchdog = false
  options.on_error = shared.judge
  local built = twin:run(scene)
  local ok, world = pcall(throng.world, built[1], options)
  if not (built.accepted and ok) then return nil end
  twin.world, twin.names.world = world, world
  return twin
end

--- The values of an expression, with `accepted`, or else `message`.
function Twin:run(text)
  local chunk = setfenv(assert(loadstring("return (...)(" .. text .. ")", "=call")), self.names)
  local ok, results = pcall(chunk, pack)
  if not ok then return { n = 0, message = tostring(results) } end
  if results[1] == nil and type(results[2]) == "string" and results[2] ~= "unreachable" then
    return { n = 0, message = results[2] }
  end
  results.accepted = true
  return results
end

--- Finds out who is there now. Between two calls, those who are removed stay on the list.
function Twin:list_agents()
  local world, old = self.world, self.roster
  local roster = { people = world:find(), bodies = {}, gone = { old.gone[1] }, squads = world:squads() }
  for _, agent in ipairs(old.people) do
    if not agent:alive() then roster.gone[1] = agent end
  end
  for _, body in ipairs(world.data.bodies or {}) do
    if body:alive() then table.insert(roster.bodies, body) end
  end
  self.roster = roster
end

return Twin
