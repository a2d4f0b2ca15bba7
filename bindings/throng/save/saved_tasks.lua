-- What was in hand when a script saved: the rest of the tick, and the calls that the script was inside.
local code_reader = require "throng.save.code_reader"
local code_writer = require "throng.save.code_writer"
local errors = require "throng.checks.errors"
local frames = require "throng.coroutines.frames"
local saved_roots = require "throng.save.saved_roots"
local saved_values = require "throng.save.saved_values"
local tasks = require "throng.scripting.tasks"

local saved_tasks = {}

local expect = saved_values.expect
local DEEPEST = 200
local LIVE_KEYS = { inner = true, root = true, frames = true, script = true, bytes = true, decoded = true }

--- The innermost task: the call of `save`, which returns the same bytes in a run that was restored from them.
tasks.sorts.save = {
  describe = function() return {} end,
  is_valid = function(saved) return saved.inner == nil end,
  resume = function(_, saved) return saved.bytes end,
}

--- Those that no restore has ended, the outermost first.
---@param world throng.World
---@return throng.Task[]
local function current(world)
  local list = {}
  for depth = 1, world._task_count do
    if tasks.goes_on(world, world._tasks[depth]) then list[#list + 1] = world._tasks[depth] end
  end
  return list
end

--- The function whose coroutine is running, if one is.
---@param world throng.World
---@return throng.Script?
function saved_tasks.running_function(world)
  for _, task in ipairs(current(world)) do
    if task.sort == "script" and task.subject.thread then return task.subject end
  end
end

--- Tasks as a snapshot holds them, with the frames of the behaviour that is running.
---@class throng.TasksInHand
---@field [integer] throng.SavedTask the outermost first
---@field script? throng.Script
---@field frames? throng.Frames

--- How many runs of scripts' frames a task has on the stacks. A tree that is inside an action has that one's too.
---@param task throng.Task
---@return integer
local function count_runs(task)
  if task.sort == "script" then return task.subject.acting and 2 or 1 end
  return task.sort == "call" and 1 or 0
end

--- The runs of all the tasks, the innermost first: those on the running function's coroutine, and then the host's.
---@param list throng.Task[]
---@param thread? thread
---@return throng.Frames[]
local function capture_runs(list, thread)
  local runs, on_coroutine, in_all = {}, 0, 0
  for i = #list, 1, -1 do
    in_all = in_all + count_runs(list[i])
    if list[i].sort == "script" and list[i].subject.thread then on_coroutine = in_all end
  end
  if thread then frames.capture_all(runs, on_coroutine, thread) end
  for i = #runs + 1, on_coroutine do
    runs[i] = "it is inside a coroutine of its own"
  end
  frames.capture_all(runs, in_all)
  return runs
end

--- What the last restore has yet to take up is saved as it was read.
---@param saved? throng.SavedTask
---@return throng.TasksInHand
local function list_unfinished(saved)
  local in_hand = {}
  while saved do
    in_hand[#in_hand + 1], saved = saved, saved.inner
  end
  return in_hand
end

--- On the host's stack.
---@param world throng.World
---@param thread? thread of the function that is running, which has stepped aside
---@return throng.TasksInHand
function saved_tasks.capture(world, thread)
  if world._unfinished then return list_unfinished(world._unfinished) end
  local list, in_hand = current(world), {}
  local runs = capture_runs(list, thread)
  for i, task in ipairs(list) do
    local saved, subject = tasks.sorts[task.sort].describe(task, world), task.subject
    in_hand[i], saved.sort = saved, task.sort
    if task.sort == "call" then
      saved.root, saved.frames = subject.root, table.remove(runs)
    elseif task.sort == "script" and subject.thread then
      in_hand.script, in_hand.frames = subject, table.remove(runs)
    elseif task.sort == "script" then
      table.remove(runs) -- a tree goes on from its state, and needs only its action's frames
      in_hand.script, in_hand.frames = subject, subject.acting and table.remove(runs) or nil
    end
  end
  if list[1] then in_hand[#in_hand + 1] = { sort = "save" } end
  return in_hand
end

--- Notes a save in the handlers that are running. One that restores its own save goes on from the restore alone.
---@param world throng.World
---@param bytes string
function saved_tasks.note_save(world, bytes)
  for _, task in ipairs(current(world)) do
    task.saves = task.saves or {}
    task.saves[bytes] = true
  end
end

---@param writer throng.Encoder
---@param saved throng.SavedTask
local function put_call(writer, saved)
  writer:put(true)
  writer.root = saved.root.giver or saved.root
  saved_roots.put(writer, writer.root)
  code_writer.put_frames(writer, saved.frames)
end

---@param writer throng.Encoder
---@param in_hand throng.TasksInHand
function saved_tasks.put(writer, in_hand)
  writer:number(#in_hand)
  for _, saved in ipairs(in_hand) do
    local plain = {}
    for key, value in pairs(saved) do
      if not LIVE_KEYS[key] then plain[key] = value end
    end
    writer:put(plain)
    writer:drain()
    if writer.refusal then
      local message = "the event %s is still being delivered, and holds %s"
      errors.raise("world:save:", message, errors.describe(saved.event), writer.refusal.what)
    end
    -- A handler that holds what cannot be saved, such as the file that it is saving to, counts as finished.
    if not (saved.root and type(saved.frames) == "table" and writer:try(put_call, saved)) then writer:put(false) end
  end
  writer.root = nil
end

--- How many of the tasks in hand the snapshot was made inside.
---@param world throng.World
---@param bytes string
---@return integer
local function count_shared(world, bytes)
  local count = 0
  for _, task in ipairs(current(world)) do
    if task.saves and task.saves[bytes] then count = count + 1 end
  end
  return count
end

--- Raises unless they can be resumed.
---@param reader throng.Decoder
---@param plan throng.SavedScripts
---@param bytes string
---@return throng.SavedTask? outermost
function saved_tasks.get(reader, plan, bytes)
  local list, count, shared = {}, reader:count("the tasks in hand"), count_shared(reader.world, bytes)
  expect(count < DEEPEST, "the tasks in hand")
  for i = 1, count do
    local first, plain, saved = reader.node_count + 1, reader:get(), {}
    code_reader.finish(reader, first)
    expect(saved_values.is_table(plain) and tasks.sorts[plain.sort], "a task")
    for key, value in pairs(plain) do
      if not LIVE_KEYS[key] then saved[key] = value end
    end
    if reader:get() then
      local root, calls = saved_roots.get(reader).root, code_reader.get_frames(reader)
      if code_reader.finish(reader, first) and root and i > shared then
        saved.root, saved.frames = root, calls
      end
    end
    list[i] = saved
  end
  local script_lists = { plan.assignments, plan.uses, plan.crossings, plan.unlisted }
  for i = count, 1, -1 do
    local saved = list[i]
    saved.inner, saved.bytes = list[i + 1], saved.sort == "save" and bytes or nil
    expect(tasks.sorts[saved.sort].is_valid(saved), "a task")
    for _, scripts in ipairs(saved.sort == "script" and script_lists or {}) do
      for _, entry in ipairs(scripts) do
        if entry.script and entry.script.serial == saved.serial then saved.script = entry.script end
      end
    end
  end
  return list[1]
end

return saved_tasks
