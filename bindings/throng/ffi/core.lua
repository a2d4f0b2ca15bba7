-- What every part of the binding shares: the World class, the hooks, and the way into and out of a C call.
--
-- A method is a function on `core.World` or `objects.Agent`, in any module that init.lua lists:
--   function World:open(name)
--     local handle = core.enter(self, "world:open:")
--     core.check(self, "world:open:", lib.throng_world_set_door(handle, check.name(name, "world:open:"), true))
--   end
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local jit = require "jit"
local lib = require "throng.ffi.library"

local core = {}

--- A crowd and the level that it walks. Fields that begin with an underscore are the binding's own.
---@class throng.World
---@field data table the scripts' own, kept across reloads
---@field _handle any nil once closed
---@field _restore_count integer counts restores, each of which ends the tasks in hand
---@field _weakly? throng.World[]
---@field _join? fun(world: throng.World) set while a pipelined tick is in flight; finishes it and runs its scripts
local World = {}
World.__index = World
core.World = World

---@param world throng.World
function World.__tostring(world) return world._handle and "throng world" or "throng world (closed)" end

--- Functions that modules append, and that run in that order.
core.hooks = {
  --- The world exists, and has no scene yet.
  ---@type fun(world: throng.World, options: throng.Options)[]
  created = {},
  --- C has accepted a scene. These must not fail, and run no script.
  ---@type fun(world: throng.World, plan: throng.Plan)[]
  applied = {},
}

local fence = ffi.new("int32_t[1]")

--- Goes between reading what C wrote and the next call that writes there. LuaJIT's x64 back end puts a load off until
--- its use, even across a C call, but never across a store.
function core.fence() fence[0] = 0 end

--- Goes round a closure over a world. Compiled code keeps the closures that it has met, and so would keep the world.
---@generic F: function
---@param closure F
---@return F
function core.uncompiled(closure)
  jit.off(closure)
  return closure
end

local WEAK_VALUES = { __mode = "v" }

--- For an iterator, which must be compiled, to close over in place of its world. The loop holds the world as its state.
---@param world throng.World
---@return throng.World[] reference
function core.weakly(world)
  world._weakly = world._weakly or setmetatable({ world }, WEAK_VALUES)
  return world._weakly
end

--- The world behind `core.weakly`, which is open.
---@param reference throng.World[]
---@param path string
---@return throng.World
function core.strongly(reference, path)
  local world = reference[1] or errors.raise(path, "the world is closed")
  core.peek(world, path)
  return world
end

--- The handle, for the calls that never wait for a pipelined tick.
---@param world throng.World
---@param path string
---@return any
function core.peek(world, path)
  if getmetatable(world) ~= World then errors.expected(path, "a world before a colon", world) end
  local handle = world._handle
  if not handle then errors.raise(path, "the world is closed") end
  core.fence()
  return handle
end

--- The handle of a world that stands still, with the scratch memory free for this call's defs.
---@param world throng.World
---@param path string
---@return any
function core.enter(world, path)
  core.peek(world, path)
  if world._join then
    world._join(world)
    core.peek(world, path)
  end
  defs.reset()
  return world._handle
end

local thing_info = defs.output("ThrongThingInfo")

--- Sorted.
---@param world throng.World
---@param thing integer a ThrongThing
---@return string[]
function core.names(world, thing)
  local names = {}
  for index = 0, lib.throng_world_thing_count(world._handle, thing) - 1 do
    core.check(world, "", lib.throng_world_thing_at(world._handle, thing, index, thing_info))
    names[#names + 1] = defs.read_name(thing_info.name)
  end
  table.sort(names)
  return names
end

--- Looks up a thing that must exist. The struct lasts until the next look-up.
---@param world throng.World
---@param thing integer a ThrongThing
---@param name string
---@param path string
---@return any info a ThrongThingInfo
function core.thing(world, thing, name, path)
  core.check(world, path, lib.throng_world_thing_named(world._handle, thing, name, thing_info))
  return thing_info
end

--- The same, or nil if there is none.
---@param world throng.World
---@param thing integer
---@param name string
---@return any? info
function core.find_thing(world, thing, name)
  return lib.throng_world_thing_named(world._handle, thing, name, thing_info) == 0 and thing_info or nil
end

--- The function that gives a world's names of that sort, sorted. Floors and links add theirs.
---@type table<string, fun(world: throng.World): string[]>
core.names_by_sort = {}
for thing, sort in pairs(enums.thing.names) do
  core.names_by_sort[sort] = function(world) return core.names(world, thing) end
end

--- For a message like "no goal or area is named 'fsh'", the nearest name among the sorts that it mentions.
---@param world throng.World
---@param message string
---@param declared? table<string, table<string, any>>
---@return string
local function name_suggestion(world, message, declared)
  local sorts, name = message:match("no ([%a ,]+) is named '(.*)'")
  if not sorts then return "" end
  local choices, mentioned = {}, sorts:gsub("door", "obstacle, link")
  for sort, names_in in pairs(core.names_by_sort) do
    if mentioned:find(sort, 1, true) then
      for _, known in ipairs(declared and {} or names_in(world)) do
        choices[#choices + 1] = known
      end
      for known in pairs(declared and declared[sort] or {}) do
        choices[#choices + 1] = known
      end
    end
  end
  table.sort(choices)
  return errors.suggestion(name, choices)
end

--- Raises C's reason if it refused a call.
---@param world throng.World
---@param path string
---@param status integer
---@param declared? table<string, table<string, any>> the things of a scene on its way in, to suggest names from
function core.check(world, path, status, declared)
  if status == 0 then return end
  local message = ffi.string(lib.throng_world_error(world._handle))
  if status == lib.THRONG_ERROR_UNKNOWN_NAME then message = message .. name_suggestion(world, message, declared) end
  errors.raise(path, "%s", message)
end

return core
