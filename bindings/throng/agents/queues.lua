-- Goals that are used in turn: their keys, their events, and who is queuing.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local shapes = require "throng.scene.shapes"
local things = require "throng.scene.things"

---@class throng.Goal
---@field capacity? integer|false users at a time; 1 with a queue, and no limit without
---@field duration? throng.Range seconds that a use takes; by default the routine's `linger`
---@field queue? throng.Shape|false a line whose first point is its head
---@field spots? throng.Spot[]|false seats or counters. Each user takes one, and the goal then needs no shape
---@field activity? throng.Activity|false what users are seen to do; "use". With any other, each of a group takes a spot
---@field open? boolean false closes it: routines pass it over, and its users and its queue move on

---@alias throng.Spot number[]|{ x: number, y: number, heading?: number } x, y and, if it has one, a heading

---@param def any a ThrongGoalDef
---@param value any
---@param path string
local function read_spots(def, value, path)
  if value == false then return end
  local spots = check.list(value, path, "a list of spots")
  if #spots == 0 then errors.expected(path, "at least one spot", value) end
  local numbers, floor = defs.doubles(3 * #spots), defs.read_name(def.floor.name) or "ground"
  for i, spot in ipairs(spots) do
    local spot_path = errors.join(path, i)
    if type(spot) ~= "table" or spot[4] ~= nil then errors.expected(spot_path, "{ x, y, heading }", spot) end
    if type(spot.floor) == "string" and not def.floor.by_z and spot.floor ~= floor then
      errors.raise(errors.join(spot_path, "floor"), "a spot is on its goal's floor, which is '%s'", floor)
    end
    local heading = spot[3] or spot.heading
    numbers[3 * i - 3] = check.number(spot[1] or spot.x, errors.join(spot_path, "x"))
    numbers[3 * i - 2] = check.number(spot[2] or spot.y, errors.join(spot_path, "y"))
    numbers[3 * i - 1] = heading == nil and 0 / 0 or check.number(heading, errors.join(spot_path, "heading"))
  end
  def.spots, def.spot_count = numbers, #spots
end

things.keys.goal
  :add("spots", read_spots)
  :add("activity", function(def, value, path)
    if value ~= false then def.activity = enums.activity.value(value, path) end
  end)
  :add("open", function(def, value, path) def.closed = not check.boolean(value, path) end)
  :add("capacity", function(def, value, path)
    if value ~= false then def.capacity = check.integer(value, path, 1) end
  end)
  :add("duration", function(def, value, path)
    def.duration.low, def.duration.high = check.range(value, path)
  end)
  :add("queue", function(def, value, path)
    if value == false then return end
    if not shapes.is_shape(value) or value.type ~= "line" then errors.expected(path, "a line, head first", value) end
    local queue = {}
    shapes.write(queue, value, path)
    def.queue = queue.shapes
  end)

events.add("queued")
events.add("using")
events.add("used")
events.add("gave_up")

---@alias throng.UseStage "approaching"|"queuing"|"called"|"using"
local stages = enums.new("stage", "THRONG_USE_", { "approaching", "queuing", "called", "using" })
local info = defs.output("ThrongUseInfo")
local ids, users, waiting = ffi.new("const ThrongAgentId *[1]"), ffi.new("int32_t[1]"), ffi.new("int32_t[1]")

---@class throng.Agent
local Agent = objects.Agent

--- Where it is taking a turn, how far it has got, and how many are before it.
---@return string? goal
---@return throng.UseStage? stage
---@return integer? ahead
function Agent:using()
  objects.check(self, "agent:using:", lib.throng_agent_use_info(objects.enter(self, "agent:using:"), self.id, info))
  if info.goal == nil then return nil end
  return defs.read_name(info.goal), stages.names[tonumber(info.stage)], info.ahead
end

---@class throng.World
local World = core.World

--- Those who wait for the goal from the head on, those who have their turn, and those on their way.
---@param goal string
---@return throng.Agent[] waiting
---@return throng.Agent[] users
---@return throng.Agent[] approaching
function World:queue(goal)
  local handle = core.enter(self, "world:queue:")
  core.check(
    self,
    "world:queue:",
    lib.throng_world_queue(handle, check.name(goal, "world:queue: goal"), ids, users, waiting)
  )
  local first = users[0]
  local line, served = objects.list(self, ids[0], first, first + waiting[0]), objects.list(self, ids[0], 0, first)
  core.fence()
  core.check(self, "world:queue:", lib.throng_world_approaching(handle, goal, ids, waiting))
  return line, served, objects.list(self, ids[0], 0, waiting[0])
end
