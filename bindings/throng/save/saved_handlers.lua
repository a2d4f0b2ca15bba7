-- The handlers that scripts have set, in a snapshot, and which of the scene's have been stopped by an error. Those of
-- the host are its own, and stay.
local code_reader = require "throng.save.code_reader"
local errors = require "throng.checks.errors"
local faults = require "throng.scripting.faults"
local fingerprints = require "throng.scripting.fingerprints"
local listeners = require "throng.scripting.listeners"
local objects = require "throng.ffi.objects"
local roots = require "throng.scripting.roots"
local saved_roots = require "throng.save.saved_roots"
local saved_scripts = require "throng.save.saved_scripts"
local saved_values = require "throng.save.saved_values"

local saved_handlers = {}

local expect, is_table = saved_values.expect, saved_values.is_table
local UPDATE = true -- beside the names of events

---@param world throng.World
---@return string|false
local function start_digest(world)
  local start = world._roots[roots.SCENE].fingerprint.parts.start
  return start and fingerprints.digest(start) or false
end

---@param world throng.World
---@return table<string|true, throng.Listener>
local function scene_listeners(world)
  local all = { [UPDATE] = world._update }
  for name, listener in pairs(world._scene_listeners) do
    all[name] = listener
  end
  return all
end

--- Where each that a script has set stands among its event's.
---@param world throng.World
---@return table<throng.Listener, integer>
local function places(world)
  local place_of = {}
  for _, list in pairs(next(world._script_listeners) and world._listeners or place_of) do
    for place, listener in ipairs(listeners.living(list)) do
      place_of[listener] = place
    end
  end
  return place_of
end

---@param writer throng.Encoder
function saved_handlers.put(writer)
  local world, stopped = writer.world, {}
  for name, listener in pairs(scene_listeners(world)) do
    stopped[name] = world._stopped[listener]
  end
  local serials, place_of = saved_values.sorted_numbers(world._script_listeners), places(world)
  local has_stopped = next(stopped) ~= nil
  for _, serial in ipairs(serials) do
    has_stopped = has_stopped or world._stopped[world._script_listeners[serial]]
  end
  writer:put {
    serial = world._listener_serial,
    count = #serials,
    stopped = stopped,
    scene = not writer.hashing and has_stopped and saved_scripts.scene_digest(world),
    start = not writer.hashing and start_digest(world),
  }
  writer:drain()
  for _, serial in ipairs(serials) do
    local listener = world._script_listeners[serial]
    writer.root = listener.root
    if not writer.hashing then saved_roots.put(writer, listener.root) end
    writer:put(listener.handler)
    writer:put {
      event = listener.event,
      serial = serial,
      place = not writer.hashing and place_of[listener],
      stopped = world._stopped[listener],
      agent = listener.agent,
      script = listener.script,
      kinds = listener.kinds,
      tags = listener.tags,
      kind_or_tag = listener.kind_or_tag,
    }
    writer:drain()
    if writer.refusal and not writer.hashing then
      local info = debug.getinfo(listener.handler, "S")
      local message = "the handler of %s at %s:%d, which a script has set, cannot come back: it holds %s"
      local event = errors.describe(listener.event)
      errors.raise("world:save:", message, event, info.short_src, info.linedefined, writer.refusal.what)
    end
  end
  writer.root, writer.refusal = nil, nil
end

---@class throng.SavedListener: throng.Listener
---@field place integer
---@field stopped? boolean

---@class throng.SavedHandlers
---@field [integer] throng.SavedListener without a handler where the scene no longer has it
---@field serial integer
---@field stopped table<string|true, true>
---@field scene string|false
---@field start string|false

---@param reader throng.Decoder
---@param seen table<integer, true> serials
---@return throng.SavedListener
local function get_listener(reader, seen)
  local first = reader.node_count + 1
  local root, handler, saved = saved_roots.get(reader).root, reader:get(), reader:get()
  local is_whole = code_reader.finish(reader, first) and root
  expect(type(handler) == "function" and is_table(saved) and type(saved.event) == "string", "a handler")
  expect(type(saved.serial) == "number" and saved.serial % 1 == 0 and not seen[saved.serial], "a handler")
  expect(type(saved.place) == "number" and saved.place >= 1 and saved.place % 1 == 0, "a handler")
  expect(saved.agent == nil or objects.is_agent(saved.agent), "a handler's agent")
  expect(is_table(saved.kinds or {}) and is_table(saved.tags or {}), "a handler's filter")
  seen[saved.serial] = true
  return {
    handler = is_whole and handler or nil,
    root = root and (root.giver or root),
    event = saved.event,
    serial = saved.serial,
    place = saved.place,
    stopped = saved.stopped,
    agent = saved.agent,
    script = saved.script,
    kinds = saved.kinds,
    tags = saved.tags,
    kind_or_tag = saved.kind_or_tag,
  }
end

--- Raises unless `restore` can take it.
---@param reader throng.Decoder
---@param awaited string[] gets their events
---@return throng.SavedHandlers
function saved_handlers.get(reader, awaited)
  local header, seen = reader:get(), {}
  reader:drain()
  expect(is_table(header) and is_table(header.stopped) and type(header.count) == "number", "the list of handlers")
  expect(type(header.serial) == "number" and header.serial % 1 == 0, "the count of handlers")
  local plan = { serial = header.serial, stopped = header.stopped, scene = header.scene, start = header.start }
  for i = 1, header.count do
    plan[i] = get_listener(reader, seen)
    awaited[#awaited + 1] = plan[i].event
  end
  table.sort(plan, function(a, b) return a.place < b.place or (a.place == b.place and a.serial < b.serial) end)
  return plan
end

--- The serials of the scripts that start again, and so will set their handlers again.
---@param world throng.World
---@return table<integer, true>
local function restarted_scripts(world)
  local serials = {}
  for _, script in ipairs(world._restarted or {}) do
    serials[script.serial] = true
  end
  return serials
end

--- After the scripts have been restored. A scene whose `start` has changed keeps the handlers that its own has set.
---@param world throng.World
---@param plan? throng.SavedHandlers none in a snapshot of format 1
---@param same_scene boolean
function saved_handlers.restore(world, plan, same_scene)
  local restarted, own_start, before = restarted_scripts(world), not plan or plan.start ~= start_digest(world), {}
  for serial, listener in pairs(world._script_listeners) do
    before[serial] = { event = listener.event, handler = listener.handler, root = listener.root }
    local goes_on = listener.script == nil or (world._scripts[listener.script] and not restarted[listener.script])
    if not (own_start and serial < 0 or not plan and goes_on) then listeners.remove(world, listener) end
  end
  local stays_stopped = same_scene and plan and plan.scene and plan.scene == saved_scripts.scene_digest(world) or nil
  for name, listener in pairs(scene_listeners(world)) do
    world._stopped[listener] = plan and plan.stopped[name] and stays_stopped
  end
  if not plan then return end
  world._listener_serial = plan.serial
  for _, listener in ipairs(plan) do
    local old = before[listener.serial]
    if not listener.handler and old and old.event == listener.event then
      listener.handler, listener.root = old.handler, old.root
    end
    if restarted[listener.script] or (own_start and listener.serial < 0) then
      listener.handler = nil
    elseif listener.handler then
      listeners.add(world, listener, listener.place)
      world._stopped[listener] = listener.stopped and stays_stopped
    elseif not world._reported[listener.event] then
      world._reported[listener.event] = true
      local message = "world:restore: a script had set a handler of %s, whose code this world does not have"
      faults.warn(world, message:format(errors.describe(listener.event)))
    end
  end
end

return saved_handlers
