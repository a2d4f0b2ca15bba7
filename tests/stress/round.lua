-- Gives one random sequence of calls to three worlds, which must agree:
--   the original    has one thread and the scalar back end, and is checked after every tick and call
--   the pipelined   has three threads and the best back end, and most calls find it with a tick in flight
--   the restored    runs on a host's job system, is replaced now and then by a restored snapshot, and is spared the
--                   calls that should change nothing
local Twin = require "tests.stress.twin"
local calls = require "tests.stress.calls"
local cases = require "tests.fuzz.cases"
local ffi = require "ffi"
local grammar = require "tests.stress.grammar"
local invariants = require "tests.stress.invariants"
local lib = require "throng.ffi.library"
local stimuli = require "tests.stress.stimuli"
local throng = require "throng"

local round = {}

local expect = invariants.expect
local RESTORED_SIMD = ffi.arch == "x64" and "sse2" or nil
local OPENING = {
  "world:body({ at = { 9, 9 } })",
  "world:step(1)",
  "world:save()",
  "world:record()",
  "world:record()",
  "recorder(1):finish()",
  "throng.recording(film(1))",
  "world:play(film(1))",
}
local MAKES = { ["world:record"] = "recorder", ["world:play"] = "playback", ["throng:recording"] = "recording" }
local LUA_ERRORS = { "attempt to", "bad argument", "cannot convert", "overflow", "invalid option", "has no member" }

local HOST_DEF = ffi.new "ThrongWorldDef"
lib.throng_world_def_init(HOST_DEF, ffi.sizeof(HOST_DEF))
cases.helpers().use_late_tasks(HOST_DEF)

local function shuffled_deck(rng)
  local deck = {}
  for _, call in ipairs(calls) do
    for _ = 1, call.weight do
      table.insert(deck, 1 + math.floor((#deck + 1) * rng()), call)
    end
  end
  return deck
end

--- A scene and so many steps. Some seeds wait long between calls, so that the crowd falls asleep.
function round.write(seed, length)
  local rng, deck = grammar.rng(seed), {}
  local plan = { seed = seed, coroutines = seed % 4 == 0 }
  local longest_wait = grammar.pick(rng, { 3, 12, 40 })
  repeat
    plan.scene = grammar.write(rng, "$scene", 0)
    local twin = Twin.new(plan.scene, { threads = 1 }, {})
  until twin and not twin.world:close()
  for i, text in ipairs(OPENING) do
    plan[i] = { text = text, call = { name = text:gsub("%(1%)", ""):gsub("%.", ":"):match "^[%l:]+", aside = i > 2 } }
  end
  while #plan < length do
    local luck, step = rng(), { seed = math.floor(2 ^ 30 * rng()) }
    if luck < 0.2 then
      step.ticks = math.ceil(longest_wait * rng())
    elseif luck < 0.23 then
      step.inherit = true
    else
      deck = #deck > 0 and deck or shuffled_deck(rng)
      step.call = table.remove(deck)
      step.text = grammar.write(rng, step.call.template, rng() < 0.3 and 0.2 or 0)
    end
    plan[#plan + 1] = step
  end
  return plan
end

function round.describe(plan)
  local lines = { ("-- seed %d\nworld = throng.world %s"):format(plan.seed, plan.scene) }
  for _, step in ipairs(plan) do
    lines[#lines + 1] = step.text
      or step.ticks and ("world:step(%d)"):format(step.ticks)
      or "-- save, restore, stimulus"
  end
  return table.concat(lines, "\n")
end

local function describe(value)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) ~= "table" then
    return (type(value) == "cdata" or type(value) == "function") and "" or tostring(value)
  end
  if getmetatable(value) and getmetatable(value).__tostring then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = tostring(key) .. " = " .. describe(item)
  end
  table.sort(parts)
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local Run = {}
Run.__index = Run

--- A refusal is worded for the user; an error of Lua's own, from inside the binding, is a fault.
function Run:judge(message)
  for _, words in ipairs(LUA_ERRORS) do
    local line = message:match "[^\n]*"
    if line:find(words, 1, true) and not line:find "^call:%d+: attempt" then self.fault = self.fault or message end
  end
end

function Run:twin(options) return (assert(Twin.new(self.scene, options, self.shared), "the scene is refused")) end

function Run:compare()
  local hash = self.twins[1].world:hash()
  expect(self.twins[2].world:hash() == hash, "the pipelined twin has gone another way")
  expect(self.twins[3].world:hash() == hash, "the restored twin has gone another way")
end

function Run:tick(step)
  local original, rng = self.twins[1].world, grammar.rng(step.seed)
  for _ = 1, step.ticks do
    original:step()
    invariants.check(original, self.seen, rng)
    self.twins[2].world:update(1 / throng.ticks_per_second)
  end
  self.twins[3].world:step(step.ticks)
  expect(self.twins[3].world:hash() == original:hash(), "the restored twin has gone another way")
end

function Run:restored(options, bytes)
  local twin = self:twin(options)
  twin.busy = true
  -- A snapshot holds no code, so a game gives again the scripts that its calls have given.
  for _, goal in ipairs { "west", "east", "stall", "well" } do
    local def = "{ shape = throng.rect(1, 1, 1, 1), floor = 'ground', script = serving }"
    assert(twin:run(("world:goal('%s', %s)"):format(goal, def)).accepted)
  end
  for _, link in ipairs(self.twins[1].world._hears.link and { "steps", "lift", "drop" } or {}) do
    twin:run(("world:link('%s', { type = 'portal', from = { 1, 1 }, to = { 3, 3 }, script = serving })"):format(link))
  end
  assert(twin.world:restore(bytes))
  return twin
end

--- Nil while a call has left something in `data` that a snapshot rightly refuses.
function Run:save()
  local saved, bytes = pcall(self.twins[1].world.save, self.twins[1].world)
  if not saved and not bytes:find "cannot be saved, only plain values" then error(bytes, 0) end
  return saved and bytes or nil
end

function Run:inherit(step)
  self:compare()
  local bytes = self:save()
  if not bytes then return end
  local copy = self:restored({ threads = 1 }, bytes)
  local stimulus = stimuli.try(copy.world, grammar.rng(step.seed))
  self.tally[stimulus and "stimulus " .. stimulus or "no stimulus"] = true
  copy.world:close()

  self.twins[3].world:close()
  self.twins[3] = self:restored(self.twins[3].options, bytes)
  self.twins[3].busy = false
  for _, twin in ipairs(self.twins) do
    twin.roster.people, twin.roster.gone = {}, {}
    twin:list_agents()
  end
  self:compare()
end

--- Keeps what a call has made, for later ones.
function Run:keep(twin, step, result)
  local name, is_original = step.call.name, twin == self.twins[1]
  local made = MAKES[name]
  if made then table.insert(twin.made[made], 1, result) end
  if name == "throng:world" then result:close() end
  if name == "world:body" then
    twin.world.data.bodies = twin.world.data.bodies or {}
    table.insert(twin.world.data.bodies, 1, result)
  end
  if name == "world:scare" or name == "world:spectacle" then
    twin.world.data.incidents = twin.world.data.incidents or {}
    table.insert(twin.world.data.incidents, 1, result)
  end
  if not is_original then return end
  if name == "world:save" then table.insert(self.shared.saves, 1, result) end
  if name == "recorder:finish" then table.insert(self.shared.films, 1, result) end
  if name == "world:apply" then self.scene = step.text:match "^world:apply%((.*)%)$" end
  if name == "world:restore" then self.seen = {} end
end

--- Closes a copy with a tick in flight. It then refuses the next calls, as it does any other.
function Run:close_a_copy()
  local bytes = self:save()
  if not bytes then return end
  local copy = self:restored({ threads = 2, pipelined = true }, bytes)
  copy:list_agents()
  copy.world:update(0.1)
  copy.world:close()
  self.closed = copy
end

function Run:call(step)
  local call, original = step.call, self.twins[1]
  if call.name == "world:close" then
    self.tally[call.name] = true
    return self:close_a_copy()
  end
  if self.closed then self:judge(self.closed:run(step.text).message or "") end
  local before, first = original.world:hash(), nil
  for index, twin in ipairs(self.twins) do
    if index == 3 and (call.aside or not first.accepted) then break end
    -- The twins' clocks differ, so the original's `update` says how many ticks the others run.
    local ticks = index > 1
      and call.name == "world:update"
      and first.accepted
      and original.world:tick() - twin.world:tick()
    local results = twin:run(ticks and ("world:step(%d)"):format(ticks) or step.text)
    first = first or results
    self:judge(results.message or "")
    if results.accepted then self:keep(twin, step, results[1]) end
    if not call.aside then
      expect(
        describe(results) == describe(first),
        "twin %d gives %s, not %s",
        index,
        describe(results),
        describe(first)
      )
    end
  end
  if first.accepted or (call.script and first.message ~= Twin.NOBODY) then self.tally[call.name] = true end
  if self.listener then self.listener(step, first) end
  if call.aside or not first.accepted then
    expect(original.world:hash() == before, "the hash has changed: %s", first.message or "the call should only read")
  end
  -- Calls that never wait leave the pipelined tick in flight, for the next to meet.
  if call.aside then return end
  self:compare()
  invariants.check(original.world, self.seen, grammar.rng(step.seed or 1))
  for _, twin in ipairs(self.twins) do
    twin:list_agents()
  end
end

--- Returns nil, or what went wrong and at which step. `tally` gains the name of each call that was accepted.
function round.play(plan, tally, listener)
  local run = setmetatable({ scene = plan.scene, seen = {}, tally = tally or {}, listener = listener }, Run)
  run.shared = { saves = {}, films = {}, coroutines = plan.coroutines, judge = function(text) run:judge(text) end }
  run.twins = {
    run:twin { threads = 1, simd = "scalar" },
    run:twin { threads = 3, pipelined = true },
    run:twin { threads = 2, simd = RESTORED_SIMD, host_def = HOST_DEF },
  }
  local failed_at
  for index, step in ipairs(plan) do
    local ok, message = pcall(step.ticks and run.tick or step.inherit and run.inherit or run.call, run, step)
    run.fault = run.fault or not ok and message or nil
    failed_at = run.fault and index
    if failed_at then break end
  end
  for _, twin in ipairs(run.twins) do
    twin.world:close()
  end
  return run.fault, failed_at
end

local function without(plan, first, last)
  local shorter = { seed = plan.seed, scene = plan.scene, coroutines = plan.coroutines }
  for index, step in ipairs(plan) do
    if index < first or index > last then shorter[#shorter + 1] = step end
  end
  return shorter
end

--- Leaves out steps for so many seconds of processor time, while a fault of the same sort stays. Returns a report.
function round.explain(plan, fault, failed_at, seconds)
  local function sort_of(text) return text:gsub("[%d.e-]+", ""):sub(1, 40) end
  local deadline, size = os.clock() + seconds, math.ceil(failed_at / 2)
  plan = without(plan, failed_at + 1, #plan)
  while size >= 1 and os.clock() < deadline do
    local last = #plan - 1
    while last >= 1 and os.clock() < deadline do
      local shorter = without(plan, last - size + 1, last)
      local other, at = round.play(shorter)
      if other and sort_of(other) == sort_of(fault) then
        plan, fault = without(shorter, at + 1, #shorter), other
      end
      last = math.min(last - size, #plan - 1)
    end
    size = math.floor(size / 2)
  end
  return ("%s\n-- %s\n-- Again: make stress SEED=%d SEEDS=1"):format(round.describe(plan), fault, plan.seed)
end

return round
