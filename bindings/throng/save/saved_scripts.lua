-- Behaviours, and the scripts of goals and links, in a snapshot. restored_scripts.lua puts them in place.
local bit = require "bit"
local clear_table = require "table.clear"
local code_reader = require "throng.save.code_reader"
local code_writer = require "throng.save.code_writer"
local errors = require "throng.checks.errors"
local fingerprints = require "throng.scripting.fingerprints"
local frames = require "throng.coroutines.frames"
local new_table = require "table.new"
local objects = require "throng.ffi.objects"
local roots = require "throng.scripting.roots"
local saved_roots = require "throng.save.saved_roots"
local saved_trees = require "throng.save.saved_trees"
local saved_values = require "throng.save.saved_values"
local scripts = require "throng.scripting.scripts"
local stacks = require "throng.coroutines.stacks"
local tasks = require "throng.scripting.tasks"
local waits = require "throng.scripting.waits"

local saved_scripts = {}

local band, expect = bit.band, saved_values.expect

local PRESENT, SUSPENDED, READY, OVER, FAILED, STOPPED = 1, 2, 4, 8, 16, 32 -- a script's flags
local HAS_STATE, HAS_FRAMES, HAS_WAIT, RESTARTS = 1, 2, 4, 8 -- those of its place
local LARGEST_ID = 2 ^ 46

--- Tells whether a script that has failed may have been mended.
---@param world throng.World
---@return string
function saved_scripts.scene_digest(world) return fingerprints.digest(world._roots[roots.SCENE].fingerprint, true) end

-- ---- Saving ----

---@class throng.Encoder
---@field running table<throng.Script, throng.Frames> the frames of the one that is running

---@param writer throng.Encoder
---@param script throng.Script
---@return throng.Frames?
local function frames_of(writer, script)
  if script.running then return writer.running[script] end
  if not script.thread then return script.frames end
  script.address = script.address or stacks.address(script.thread)
  local list = frames.capture(script.thread, script.address, script.held_at_call)
  if script.call_to_repeat and type(list) == "table" then table.insert(list, 1, script.call_to_repeat) end
  return list
end

---@param writer throng.Encoder
---@param script throng.Script
---@param list? throng.Frames
local function put_place(writer, script, list)
  local wait = list and script.newest
  if type(list) == "string" then return writer:refuse("") end
  writer:number((script.state and HAS_STATE or 0) + (list and HAS_FRAMES or 0) + (wait and HAS_WAIT or 0))
  if script.state then saved_trees.put_state(writer, script.state, 1, list and script.acting) end
  if list then code_writer.put_frames(writer, list) end
  if wait then saved_trees.put_wait(writer, wait) end
end

---@param writer throng.Encoder
---@param script throng.Script
---@param list? throng.Frames
local function refuse(writer, script, list)
  local cause = type(list) == "string" and list or "it holds " .. writer.refusal.what
  if type(list) == "table" and list[1] then cause = ("%s, where it stands at %s"):format(cause, frames.places(list)) end
  local advice = type(script.behavior) == "function" and "; if it is safe to run twice, mark it with throng.restartable"
  errors.raise(
    "world:save:",
    "the behaviour %s of %s cannot be resumed: %s%s",
    script.name,
    script.agent,
    cause,
    advice or ""
  )
end

---@param writer throng.Encoder
---@param script throng.Script
local function put_running(writer, script)
  local list = frames_of(writer, script)
  if not scripts.restartable[script.behavior] then
    put_place(writer, script, list)
    writer:drain()
    if writer.refusal and not writer.hashing then refuse(writer, script, list) end
  elseif not writer:try(put_place, script, list) then
    writer:number(RESTARTS)
  end
  writer.refusal = nil
end

---@param writer throng.Encoder
---@param agent throng.Agent
---@param name string
---@param script? throng.Script
---@param suspended? boolean
local function put_script(writer, agent, name, script, suspended)
  writer:number(agent.id)
  writer:put(name)
  if not script then return writer:number(suspended and SUSPENDED or 0) end
  local over, root = script.stopped and not script.running, script.root
  local flags = over and OVER + (script.failed and FAILED or 0) or script.ready and READY or 0
  writer:number(PRESENT + flags + (suspended and SUSPENDED or 0) + (script.stopped and script.running and STOPPED or 0))
  writer:number(script.serial)
  writer.owner, writer.root = agent, root.giver or root
  saved_roots.put(writer, root)
  writer:drain()
  if writer.refusal and not writer.hashing then
    local info = type(root.behavior) == "function" and debug.getinfo(root.behavior --[[@as function]], "S")
    local place = info and (" at %s:%d"):format(info.short_src, info.linedefined) or ""
    errors.raise("world:save:", "the behaviour of %s, given in place%s, holds %s", agent, place, writer.refusal.what)
  end
  if not over then return put_running(writer, script) end
  if script.failed and not writer.hashing then writer:put(saved_scripts.scene_digest(writer.world)) end
  writer:number(script.state and script.state.finished == "success" and script.state.at or 0)
end

--- Those of a list of serials that are alive, in order and once each.
---@param world throng.World
---@param serials integer[]
---@return integer[]
local function living(world, serials)
  local set = {}
  for _, serial in ipairs(serials) do
    set[serial] = world._scripts[serial]
  end
  return saved_values.sorted_numbers(set)
end

---@param writer throng.Encoder
---@param by_id table<number, throng.Script>
local function put_thing_scripts(writer, by_id)
  local ids = saved_values.sorted_numbers(by_id)
  writer:number(#ids)
  for i = 1, #ids do
    local script = by_id[ids[i]]
    put_script(writer, script.agent, script.name, script, script.suspended)
  end
end

---@param writer throng.Encoder
---@param unlisted? throng.Script one that is still running, though it has been stopped
function saved_scripts.put(writer, unlisted)
  local world = writer.world
  local has_crossings = next(world._thing_scripts.link) ~= nil
  writer:put {
    serial = world._serial,
    ready = living(world, world._ready),
    woken = world._woken,
    departed = world._departed,
    hears_uses = not writer.hashing and world._hears.goal ~= nil,
    hears_links = not writer.hashing and world._hears.link ~= nil or nil,
    has_crossings = has_crossings or nil,
  }
  writer:drain()
  local ids = saved_values.sorted_numbers(world._assignments)
  writer:number(#ids)
  for i = 1, #ids do
    local assignment = world._assignments[ids[i]]
    put_script(writer, assignment.agent, assignment.name, assignment.script, assignment.suspended)
  end
  put_thing_scripts(writer, world._thing_scripts.goal)
  if has_crossings then put_thing_scripts(writer, world._thing_scripts.link) end
  writer:number(unlisted and 1 or 0)
  if unlisted then put_script(writer, unlisted.agent, unlisted.name, unlisted, false) end
  writer.owner, writer.root = nil, nil
end

-- ---- Reading ----

--- A script as it was read. It is an assignment too, and most have no other keys.
---@class throng.SavedScript: throng.Assignment
---@field serial? integer
---@field root? throng.Root to start, where `script` cannot go on
---@field restarts? boolean it had begun
---@field lost? boolean this world does not have it
---@field edit? throng.Edit
---@field fits? fun(root: throng.Root): boolean of a script that was read without its root
---@field shares? boolean others hold closures that share the variables of its frames

--- What a restore puts in place.
---@class throng.SavedScripts
---@field serial integer
---@field ready integer[]
---@field woken integer[]
---@field departed? throng.Agent[]
---@field hears_uses? boolean
---@field hears_links? boolean
---@field same_scene? boolean as C has it
---@field assignments throng.SavedScript[]
---@field uses throng.SavedScript[] of goals
---@field crossings throng.SavedScript[] of links
---@field unlisted throng.SavedScript[]
---@field waits table<integer, throng.Wait> those that are not over, by serial
---@field wait_serials integer[]
---@field awaited string[] their events

---@class throng.Decoder
---@field serials table<integer, true> of the scripts so far
---@field names table<string, string> as messages have them

---@param reader throng.Decoder
---@param script throng.Script
---@return boolean fits whether it is the place of that sort of behaviour
---@return boolean has_begun
---@return number oldest see `code_reader.get_frames`
local function get_place(reader, script)
  local flags, is_tree, oldest = reader:count("a behaviour"), type(script.behavior) == "table", math.huge
  if band(flags, HAS_STATE) ~= 0 then script.state = saved_trees.get_state(reader, script, 1) end
  if band(flags, HAS_FRAMES) ~= 0 then
    script.frames, oldest = code_reader.get_frames(reader)
  end
  if band(flags, HAS_WAIT) ~= 0 then script.newest = saved_trees.get_wait(reader, script.serial) end
  return flags == 0 or (flags < RESTARTS and is_tree == (script.state ~= nil)), flags ~= 0, oldest
end

--- Takes the waits of a script that goes on.
---@param plan throng.SavedScripts
---@param list throng.Wait[]
function saved_scripts.add_waits(plan, list)
  for i = 1, #list do
    local wait = list[i]
    local is_valid = waits.sort(wait.sort).is_valid
    expect((not is_valid or is_valid(wait)) and not (wait.script and plan.waits[wait.serial]), "a wait")
    if wait.script then
      plan.waits[wait.serial], plan.wait_serials[#plan.wait_serials + 1] = wait, wait.serial
      if wait.event then plan.awaited[#plan.awaited + 1] = wait.event end
    end
  end
end

--- Reads what follows for a script that had ended. One that had failed starts again once anything has changed.
---@param reader throng.Decoder
---@param script throng.Script
---@param failed boolean
---@param changed boolean its code, or the scene as C has it
---@return boolean stays_over
local function get_ending(reader, script, failed, changed)
  local digest, last = failed and reader:get(), reader:count("a tree")
  script.stopped, script.failed = true, failed or nil
  if last > 0 then script.state = { at = last, finished = "success" } end
  return not failed or not (changed or digest ~= saved_scripts.scene_digest(reader.world))
end

--- What this world's own `start` has given that agent at the same point, for a behaviour that has been rewritten.
---@param agent throng.Agent
---@param serial integer
---@return throng.Root?
local function given_anew(agent, serial)
  local assignment = agent._world._assignments[agent.id]
  local script = assignment and assignment.script
  return script and script.serial == serial and script.root.giver and script.root or nil
end

local NO_ROOT = {}

---@param reader throng.Decoder
---@param plan throng.SavedScripts
---@param saved throng.SavedScript
---@param flags integer
---@param name string for messages
local function get_present(reader, plan, saved, flags, name)
  local serial, first = reader:count("a behaviour"), reader.node_count + 1
  expect(serial > 0 and serial <= plan.serial and not reader.serials[serial], "a behaviour")
  reader.owner, reader.serials[serial] = saved.agent, true
  local source = saved_roots.get(reader)
  if not code_reader.finish(reader, first) then source.root = nil end
  local root = source.root and source.root.behavior and source.root
  local script, over = scripts.new(saved.agent, root or NO_ROOT, name, serial), band(flags, OVER) ~= 0
  local goes_on, has_begun, oldest
  if over then
    has_begun = band(flags, FAILED) ~= 0
    goes_on = get_ending(reader, script, has_begun, source.changed or not plan.same_scene)
  else
    goes_on, has_begun, oldest = get_place(reader, script)
    goes_on = code_reader.finish(reader, first)
      and goes_on
      and not (source.changed and script.frames and not script.state)
    if oldest < first then
      saved.shares = true
    elseif oldest < math.huge then
      code_reader.watch_for_sharing(reader, first, saved)
    end
    if flags > PRESENT then
      script.ready, script.suspended, script.stopped = band(flags, READY) ~= 0, saved.suspended, flags >= STOPPED
    end
  end
  if goes_on and root then
    saved_scripts.add_waits(plan, reader.waits)
    saved.script = script
    local edit = script.state and saved_roots.edit(source)
    if edit and not edit.same then saved.edit = edit end
  else
    if not root and source.from_script and (has_begun or not over) then root = given_anew(saved.agent, serial) end
    saved.serial, saved.root, saved.restarts, saved.lost = serial, root, has_begun, not over
  end
  clear_table(reader.waits)
end

---@param reader throng.Decoder
---@param plan throng.SavedScripts
---@param list throng.SavedScript[]
---@param count? integer if that has been read
local function get_list(reader, plan, list, count)
  local last_id = 0
  for i = 1, count or reader:count("the count of behaviours") do
    local id, name, flags = reader:count("an agent"), reader:get(), reader:count("a behaviour")
    expect(id > last_id and id < LARGEST_ID and type(name) == "string", "a behaviour")
    local agent = objects.get(reader.world, id)
    list[i], last_id = { agent = agent, name = name, suspended = band(flags, SUSPENDED) ~= 0, script = nil }, id
    if list == plan.assignments then
      reader.names[name] = reader.names[name] or errors.describe(name)
      name = reader.names[name]
    end
    if band(flags, PRESENT) ~= 0 then get_present(reader, plan, list[i], flags, name) end
  end
end

--- The world adds to its lists, so it must share none with the rest of a snapshot.
---@param list any[]
---@return any[]
local function copy(list)
  local items = {}
  for i, item in ipairs(list) do
    items[i] = item
  end
  return items
end

---@param header any
---@param room integer for so many scripts
---@return throng.SavedScripts
function saved_scripts.new_plan(header, room)
  expect(saved_values.is_table(header) and tasks.is_count(header.serial), "the count of behaviours")
  expect(tasks.is_list(header.ready, "number") and tasks.is_list(header.woken, "number"), "the list of those to run")
  expect(header.departed == nil or tasks.is_list(header.departed, "table"), "the list of removed agents")
  return {
    serial = header.serial,
    ready = copy(header.ready),
    woken = copy(header.woken),
    departed = header.departed and copy(header.departed),
    hears_uses = header.hears_uses,
    hears_links = header.hears_links,
    assignments = new_table(room, 0),
    uses = {},
    crossings = {},
    unlisted = {},
    waits = new_table(0, room),
    wait_serials = new_table(room, 0),
    awaited = {},
  }
end

--- Raises unless it can be put in place.
---@param reader throng.Decoder
---@param same_scene boolean
---@return throng.SavedScripts
function saved_scripts.get(reader, same_scene)
  local header = reader:get()
  reader:drain()
  local room = reader:count("the count of behaviours")
  expect(room <= reader.word_count, "the count of behaviours")
  local plan = saved_scripts.new_plan(header, room)
  plan.same_scene, reader.waits, reader.serials, reader.names = same_scene, {}, new_table(0, room), {}
  get_list(reader, plan, plan.assignments, room)
  get_list(reader, plan, plan.uses)
  if header.has_crossings then get_list(reader, plan, plan.crossings) end
  get_list(reader, plan, plan.unlisted)
  reader.owner = nil
  return plan
end

return saved_scripts
