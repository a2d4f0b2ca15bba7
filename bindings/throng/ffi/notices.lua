-- Takes C's notices about watched agents. They are handled as soon as the call that caused them returns, even inside a
-- handler, so `world._script` is always the behaviour that made the call. Their handlers run no script.
local core = require "throng.ffi.core"
local ffi = require "ffi"
local lib = require "throng.ffi.library"

local notices = {}

local notice = ffi.new("ThrongNotice") --[[@as any]]

--- One function for each type, which calls those before it; a loop here would keep `drain` from being compiled.
---@type table<integer, fun(world: throng.World, id: number, behavior: any)>
local handlers = {}

--- `handler` gets the agent's id, and its behaviour as a C string.
---@param name string a ThrongNoticeType, named alike
---@param handler fun(world: throng.World, id: number, behavior: any)
function notices.on(name, handler)
  local notice_type = lib["THRONG_NOTICE_" .. name:upper()]
  local before = handlers[notice_type]
  handlers[notice_type] = not before and handler
    or function(world, id, behavior)
      before(world, id, behavior)
      handler(world, id, behavior)
    end
end

---@param world throng.World
function notices.drain(world)
  while lib.throng_world_take_notice(world._handle, notice) do
    local handler, id, behavior = handlers[notice.type], tonumber(notice.agent), notice.behavior
    core.fence()
    handler(world, id --[[@as number]], behavior)
  end
end

--- Stops an agent, or hands it back to its routine, without that counting as anybody's order.
---@param world throng.World
---@param id number
---@param order fun(handle: any, id: number): integer
function notices.quietly(world, id, order)
  local handle = world._handle
  if not handle or lib.throng_agent_watch(handle, id, false) ~= 0 then return end
  order(handle, id)
  lib.throng_agent_watch(handle, id, true)
end

return notices
