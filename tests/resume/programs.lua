-- Writes random behaviours as scene files. Each effect that one makes is added to `world.data.log`, with the values of
-- the variables round it, so a run that repeats, skips or garbles one differs from the run that was never saved.
local programs = {}

local HEAD = [[
local throng = require "throng"
local ROUTE = { { 4, 4 }, { 6, 4 }, { 6, 6 } }
local Purse = {}
Purse.__index = Purse
function Purse:add(agent, amount)
  agent:wait(0)
  self.total = self.total + amount
  return self.total
end
local function note(world, ...)
  local words = { ... }
  for i = 1, select("#", ...) do
    local word = words[i]
    words[i] = type(word) == "table" and (word.id or "table") or tostring(word):gsub("^function.*", "function")
  end
  table.insert(world.data.log, world:tick() .. " " .. table.concat(words, " "))
end
local function range(last)
  local at = 0
  return function()
    at = at + 1
    if at <= last then return at end
  end
end
local function slowly(agent, at)
  agent:wait(0)
  if at < 2 then return at + 1, "slow" end
end
local function both(agent, ...)
  agent:wait(0.1)
  return select("#", ...), ...
end
local function countdown(agent, from)
  if from == 0 then return 0 end
  agent:wait(0)
  return from + countdown(agent, from - 1)
end
function global_helper(agent, text)
  agent:wait(0)
  return text .. "!"
end
local helpers = {}
]]

-- `N` is a new name, `V` a variable in scope, `BLOCK` more statements, and `HELPER` a function that was written before.
local SIMPLE = {
  "agent:wait(0)",
  "agent:wait { 0, 0.1 }",
  "coroutine.yield()",
  "note(world, V, V)",
  "agent:wait(0) note(world, 'one line', V) agent:wait(0) note(world, 'the same line')",
  "note(world, agent:walk(ROUTE[world:integer(3)], { timeout = 0.1 }), V)",
  "note(world, V, agent:await('bell', { timeout = 0.2 }))",
  "note(world, V, both(agent, V, nil, V))",
  "note(world, #{ 1, 2, both(agent, 3) }, 1 + countdown(agent, 2) * 2, 'a' .. global_helper(agent, 'b'))",
  "note(world, agent:await('bell', { timeout = 0.1 }) and V or V)",
  "note(world, HELPER(agent, world, V, V))",
  "note(world, pcall(HELPER, agent, world, V))",
  "note(world, ...)",
  "count = count + 1 note(world, count, peek())",
  "note(world, purse:add(agent, 5), getmetatable(purse) == Purse)",
  "data.visits = (data.visits or 0) + 1 note(world, agent.data.visits)",
  "world:emit('shout', agent, V)",
}
local DECLARATIONS = {
  "local N = world:random()",
  "local N = -0.0",
  "local N = 0 / 0",
  "local N = 2 ^ 60",
  "local N = nil",
  "local N = false",
  "local N = 'text\\0' .. count",
  "local N = agent",
  "local N = world:squads()[1]",
  "local N = ROUTE[2] agent:wait(0) note(world, N == ROUTE[2])",
  "local N = { 1, key = {} } N.key.back = N agent:wait(0) note(world, N.key.back == N)",
  "local N = math.floor agent:wait(0) note(world, N(2.5))",
  "local N = coroutine.create(both) coroutine.resume(N, { wait = coroutine.yield }, 1) agent:wait(0) "
    .. "note(world, coroutine.resume(N)) agent:wait(0) N = coroutine.status(N)",
  "local N = range(3) N() agent:wait(0) note(world, N())",
  "local N = 1 local function raise() N = N + 1 end agent:wait(0) raise() agent:wait(0) note(world, N)",
  "local N = 0 local cancel = world:on('bell', function() N = N + 1 end) agent:wait(0.2) cancel() note(world, N)",
}
local COMPOUND = {
  "for N = 1, 2 do BLOCK end",
  "for N = 1, 0, -0.5 do BLOCK if N < 1 then break end end",
  "for _, N in ipairs { 'a', 'b' } do BLOCK end",
  "for N in pairs { 'a', 'b' } do BLOCK end",
  "for N in range(2) do BLOCK end",
  "for N in coroutine.wrap(function() for i = 1, 2 do coroutine.yield(i + count) end end) do BLOCK end",
  "for N in slowly, agent, 0 do BLOCK end",
  "for N in ('x y'):gmatch('%a') do BLOCK end",
  "do local seen = {} for key, value in pairs { a = 1, b = 2, c = 4 } do agent:wait(0) "
    .. "seen[key] = (seen[key] or 0) + value end note(world, seen.a, seen.b, seen.c) end",
  "do local N = 0 while N < 2 do N = N + 1 BLOCK end end",
  "do local N = 0 repeat local again = N < 1 N = N + 1 BLOCK until not again end",
  "if world:random() < 0.5 then BLOCK else BLOCK end",
  "note(world, pcall(function(...) BLOCK error('thrown', 0) end, V))",
  "note(world, xpcall(function(...) BLOCK error('thrown', 0) end, function(message) return message .. count end, V))",
  "note(world, (function(...) BLOCK return both(agent, ...) end)(V, V))",
  "do local keep = {} for N = 1, 2 do keep[N] = function() return N end BLOCK end "
    .. "note(world, keep[1](), keep[2]()) end",
}

local PRELUDE = "local count, purse, data = 0, setmetatable({ total = 0 }, Purse), agent.data "
  .. "local function peek() return count end\n"

--- The text of a scene file with three behaviours. `rng` returns a number from 0 up to 1.
function programs.write(rng)
  local names, helper_count = 0, 0
  local function pick(list) return list[1 + math.floor(#list * rng())] end

  local function block(outer, depth)
    local scope, lines = { unpack(outer) }, {}
    for i = 1, 2 + math.floor(2 * rng()) do
      local sort = pick { SIMPLE, SIMPLE, DECLARATIONS, depth > 0 and COMPOUND or SIMPLE }
      local template, name = pick(sort), "v" .. names
      names = names + 1
      local inner = template:find("%f[%w]N%f[%W]") and { name, unpack(scope) } or scope
      lines[i] = template:gsub("%f[%w]%u+%f[%W]", function(word)
        if word == "N" then return name end
        if word == "V" then return pick(scope) end
        if word == "BLOCK" then return block(inner, depth - 1) end
        if word == "HELPER" then
          return helper_count > 0 and ("helpers[%d]"):format(1 + helper_count * rng()) or "both"
        end
      end)
      scope = sort == DECLARATIONS and inner or scope
    end
    return "\n" .. table.concat(lines, rng() < 0.3 and "; " or ";\n") .. ";\n"
  end

  local text = { HEAD }
  for i = 1, 2 do
    text[#text + 1] = ("helpers[%d] = function(agent, world, first, ...) %s%s return first, ... end\n"):format(
      i,
      PRELUDE,
      block({ "count", "first" }, 1)
    )
    helper_count = i
  end
  text[#text + 1] = "local behaviors = {}\n"
  for _, name in ipairs { "a", "b", "c" } do
    local body = block({ "count" }, 3)
    text[#text + 1] = ("function behaviors.%s(agent, world, ...) %s for round = 1, 3 do %s end end\n"):format(
      name,
      PRELUDE,
      body
    )
  end
  text[#text + 1] = [[
return {
  size = { 12, 12 },
  behaviors = behaviors,
  timers = { bell = { every = 0.15 } },
  on = { shout = function(world, agent, value) note(world, "shout", agent, value) end },
  start = function(world)
    world.data.log = {}
    for i, name in ipairs { "a", "b", "c", "a" } do
      world:spawn { at = { 2 * i, 2 }, behavior = name }
    end
    world:squad { members = { world:spawn { at = { 10, 10 } } } }
  end,
}
]]
  return table.concat(text)
end

return programs
