-- What the binding is in the middle of, as a stack. A script may save at any depth of it, and a restore then takes
-- every task up where it stood.
local core = require "throng.ffi.core"

local tasks = {}

---@class throng.Task
---@field sort string
---@field depth integer
---@field restore_count integer the world's as it began; a restore ends it
---@field subject any an event's name, a script, or a handler's listener
---@field list any what it works through
---@field at integer how far it has got
---@field last integer
---@field result any for the script whose call began it; of a delivery, whether it outlasts its agent's removal
---@field values any[] of an event
---@field count integer of those
---@field saves table<string, true>|false those made inside it

--- A task as a snapshot holds it. Its sort adds what it needs.
---@class throng.SavedTask
---@field sort string
---@field inner? throng.SavedTask the one that it was in the middle of
---@field [string] any

---@class throng.TaskSort
---@field describe fun(task: throng.Task, world: throng.World): table
---@field is_valid fun(saved: throng.SavedTask): boolean
---@field resume fun(world: throng.World, saved: throng.SavedTask): any finishes it, its inner one first

---@class throng.World
---@field _tasks throng.Task[] kept for the next, so that a tick makes no garbage
---@field _task_count integer
---@field _unfinished? throng.SavedTask what the last restore has yet to take up

---@type table<string, throng.TaskSort>
tasks.sorts = {}

table.insert(core.hooks.created, function(world)
  world._tasks, world._task_count = {}, 0
end)

---@param world throng.World
---@param sort string
---@param subject? any
---@return throng.Task
function tasks.begin(world, sort, subject)
  local depth = world._task_count + 1
  local task = world._tasks[depth]
  if not task then
    ---@diagnostic disable-next-line: missing-fields
    task = { depth = depth, list = false, last = 0, count = 0, result = false, values = {}, saves = false }
    world._tasks[depth] = task
  end
  task.sort, task.subject, task.at, task.restore_count = sort, subject or false, 0, world._restore_count or 0
  world._task_count = depth
  return task
end

--- Also ends those inside it, which an error has left.
---@param world throng.World
---@param task throng.Task
function tasks.finish(world, task)
  task.subject, task.list, task.result, task.saves = false, false, false, false
  world._task_count = task.depth - 1
end

--- Whether neither a restore nor the world's closing has ended it.
---@param world throng.World
---@param task throng.Task
---@return boolean
function tasks.goes_on(world, task) return task.restore_count == world._restore_count and world._handle ~= nil end

--- The items of its list after the one in hand.
---@param task throng.Task
---@return any[]
function tasks.items_left(task)
  local left = {}
  for i = task.at + 1, #task.list do
    left[#left + 1] = task.list[i]
  end
  return left
end

--- For checking what a snapshot holds.
---@param value any
---@return boolean
function tasks.is_count(value) return type(value) == "number" and value >= 0 and value < 2 ^ 53 and value % 1 == 0 end

---@param value any
---@return boolean
function tasks.is_table(value) return type(value) == "table" and getmetatable(value) == nil end

---@param list any
---@param item_type string
---@return boolean
function tasks.is_list(list, item_type)
  if not tasks.is_table(list) then return false end
  for _, item in ipairs(list) do
    if type(item) ~= item_type or item ~= item then return false end
  end
  return true
end

---@param world throng.World
---@param saved? throng.SavedTask
---@return any result of the call that had begun it
function tasks.resume(world, saved)
  if saved then return tasks.sorts[saved.sort].resume(world, saved) end
end

--- Finishes what was in hand when the snapshot that was last restored was made. No task may be running.
---@param world throng.World
function tasks.resume_unfinished(world)
  local saved = world._unfinished
  world._unfinished = nil
  if world._handle then tasks.resume(world, saved) end
end

return tasks
