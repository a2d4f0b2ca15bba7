-- Queues that stay long: at a lift, a jump, a flight on which two cannot pass, or a goal. A throng counts as one.
local gaps = require "throng.checker.gaps"
local geometry = require "throng.checker.geometry"
local small_goals = require "throng.checker.small_goals"
local throng = require "throng"

---@class throng.checker.Queue
---@field link? throng.ListedLink
---@field goal? string
---@field kind? string of those at a goal
---@field cramped? throng.checker.Subject of a throng round a goal, in place of those three
---@field since number seconds; when it was last short
---@field found? number the same, once it has been long for too long
---@field most integer who waited at one time
---@field capacity integer

---@class throng.checker.Queues
---@field private world throng.World
---@field private findings throng.checker.Findings
---@field private list throng.checker.Queue[]
---@field private by_setting table<string, throng.checker.Queue>
local Queues = {}
Queues.__index = Queues

local LONG_WAIT = 45 -- seconds
local LONG_AT_LINK, LOADS_AT_LINK = 15, 2 -- people, and times its capacity
local LONG_AT_GOAL, LOADS_AT_GOAL = 100, 4 -- the same; a goal's queue is there on purpose
local RIDER_AREA = 0.4 -- m², by which a lift's capacity is worked out
local FAULT = { name = "chokepoints", weight = 3, of_place = true, is_jam = true }
local STAYS_LONG = ", whose queue has not shrunk below {least} in 45 s"
local CAUSES = {
  capacity = {
    problem = "wait for the lift '{name}'" .. STAYS_LONG,
    setting = "links.{name}.capacity",
    advice = "raise it to {riders}, or add stairs",
  },
  car = {
    problem = "wait for the lift '{name}'" .. STAYS_LONG,
    setting = "links.{name}.shape",
    advice = "enlarge it to {area} m² and set no capacity, or add stairs",
  },
  flight = {
    problem = "wait their turn at {gap}, where two cannot pass",
    setting = "links.{name}",
    advice = "{widen}",
  },
  crossing = {
    problem = "wait their turn at the {type} '{name}'" .. STAYS_LONG,
    setting = "links",
    advice = "add stairs or a ramp, since a {type} takes one at a time",
  },
  goal = {
    problem = "wait for '{name}'" .. STAYS_LONG,
    setting = "{kind}patience",
    advice = "set it to 10 s or less, or share them out among {goals} such goals",
  },
}

---@param world throng.World
---@param findings throng.checker.Findings
---@return throng.checker.Queues
function Queues.new(world, findings)
  return setmetatable({ world = world, findings = findings, list = {}, by_setting = {} }, Queues)
end

---@param queue throng.checker.Queue
---@return integer people
local function long_for(queue)
  if not queue.link then return math.max(LONG_AT_GOAL, LOADS_AT_GOAL * queue.capacity) end
  return math.max(LONG_AT_LINK, LOADS_AT_LINK * queue.capacity)
end

---@private
---@param setting string
---@param waiting integer
---@param capacity integer
---@param link? throng.ListedLink
---@return throng.checker.Queue
function Queues:note(setting, waiting, capacity, link)
  local now = self.world:time()
  if not self.by_setting[setting] then
    self.by_setting[setting] = { since = now, most = 0, capacity = 0 }
    table.insert(self.list, self.by_setting[setting])
  end
  local queue = self.by_setting[setting]
  queue.link, queue.most, queue.capacity = link, math.max(queue.most, waiting), math.max(queue.capacity, capacity)
  if waiting < long_for(queue) then queue.since = now end
  if now - queue.since >= LONG_WAIT then queue.found = queue.found or queue.since end
  return queue
end

--- After every tick.
function Queues:look()
  local world = self.world
  if world:tick() % throng.ticks_per_second ~= 0 then return end
  for _, link in ipairs(world:links()) do
    self:note("links." .. link.name, link.open and link.waiting or 0, link.capacity or 1, link)
  end
  for _, listed in ipairs(world:goals()) do
    local goal = assert(listed.name)
    local waiting, users = world:queue(goal)
    local queue = self:note("goals." .. goal, #waiting, #users)
    queue.goal, queue.kind = goal, waiting[1] and waiting[1]:kind() or queue.kind
    local crowd = self:note("round " .. goal, small_goals.throng_at(world, listed, LONG_AT_GOAL), 0)
    if crowd.found and not crowd.cramped then crowd.cramped = small_goals.blame(world, goal) end
  end
end

---@param queue throng.checker.Queue
---@param at throng.Coordinates
---@param meter number
---@param details table
---@return throng.checker.Subject
local function subject_of(queue, at, meter, details)
  details.least = tostring(long_for(queue))
  return {
    x = at[1] / meter,
    y = at[2] / meter,
    floor = at.floor,
    kind = queue.kind,
    count = queue.most,
    time = queue.found,
    rank = 0,
    details = details,
  }
end

---@private
---@param queue throng.checker.Queue
---@param culprit? string of another finding, which would explain this one
function Queues:report_link(queue, culprit)
  local link, meter = assert(queue.link), self.world:meter()
  local riders = math.ceil(queue.most / LOADS_AT_LINK) + 1
  local details = { name = link.name, type = link.type, riders = riders, area = math.ceil(riders * RIDER_AREA) }
  local subject, cause = subject_of(queue, geometry.link_end(link), meter, details), CAUSES.crossing
  if geometry.is_flight(link) then
    subject, cause = gaps.blame(subject, self.world, gaps.of_flight(link)), CAUSES.flight
  elseif link.shape then
    cause = geometry.area(link.shape) / meter ^ 2 >= riders * RIDER_AREA and CAUSES.capacity or CAUSES.car
  end
  subject.culprit = culprit or ("links." .. link.name)
  self.findings:observe(FAULT, cause, subject, link.name)
end

--- After the run.
---@param unusable table<string, string> by floor, a link to it that nobody can take
function Queues:conclude(unusable)
  for _, queue in ipairs(self.list) do
    local link, goal = queue.link, queue.found and geometry.named(self.world, queue.goal)
    if goal then
      local details = { name = queue.goal, goals = math.ceil(2 * queue.most / long_for(queue)) }
      local subject = subject_of(queue, geometry.middle(goal.shapes, goal.floor), self.world:meter(), details)
      subject.culprit = "goals." .. queue.goal
      self.findings:observe(FAULT, CAUSES.goal, subject, subject.culprit)
    elseif queue.cramped then
      queue.cramped.count, queue.cramped.time = queue.most, queue.found
      self.findings:observe(FAULT, small_goals.CAUSE, queue.cramped, queue.cramped.culprit)
    elseif link and queue.found then
      local culprit
      for _, floor in ipairs(link.floors or { link.from.floor, link.to.floor }) do
        culprit = culprit or unusable[floor]
      end
      self:report_link(queue, culprit)
    end
  end
end

return Queues
