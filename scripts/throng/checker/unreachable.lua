-- Unreachable goals and floors: one finding for each thing that bars the way, whoever it stops and wherever they go.
local blame = require "throng.checker.blame"

local unreachable = {}

--- A trip with no way, and those whom that stops.
---@class throng.checker.Refusal: throng.checker.Trip
---@field label string what to call its target
---@field place throng.Coordinates of its target
---@field time number
---@field agents table<number, true>

local GOALS = { name = "unreachable goals", weight = 6 }
local FLOORS = { name = "unreachable floors", weight = 7 }
local MOST_LABELS = 5

---@param set table
---@return integer
local function size_of(set)
  local size = 0
  for _ in pairs(set) do
    size = size + 1
  end
  return size
end

--- Such as "'bar', 'cafe' or the floor 'upper'".
---@param refusals throng.checker.Refusal[]
---@return string
local function targets_of(refusals)
  local labels, seen = {}, {}
  for _, refusal in ipairs(refusals) do
    labels[#labels + 1], seen[refusal.label] = not seen[refusal.label] and refusal.label or nil, true
  end
  table.sort(labels) -- which puts names before points, and those before floors
  if #labels > MOST_LABELS then
    return ("%s or %d more"):format(table.concat(labels, ", ", 1, MOST_LABELS - 1), #labels - MOST_LABELS + 1)
  end
  local last = table.remove(labels)
  return labels[1] and table.concat(labels, ", ") .. " or " .. last or last
end

--- Those who are left, so that nobody counts beside the one who replaced them; or all, if all have gone.
---@param world throng.World
---@param ids table<number, true>
---@return integer
local function count_of(world, ids)
  local alive = 0
  for id in pairs(ids) do
    alive = alive + (world:agent(id) and 1 or 0)
  end
  return alive > 0 and alive or size_of(ids)
end

--- A floor counts only if no goal does, since not all who have no way onto it want to go there.
---@param refusals throng.checker.Refusal[]
---@param subject table of the culprit; without a place of its own, it gets that of the commonest target
---@param world throng.World
---@return throng.checker.Fault
local function sum_up(refusals, subject, world)
  local fault, agents, most, chief, meter = FLOORS, {}, -1, refusals[1], world:meter()
  for _, refusal in ipairs(refusals) do
    if not refusal.shapes then fault = GOALS end
  end
  subject.time = math.huge
  for _, refusal in ipairs(refusals) do
    if fault == FLOORS or not refusal.shapes then
      subject.time = math.min(subject.time, refusal.time)
      for id in pairs(refusal.agents) do
        agents[id] = true
      end
      if size_of(refusal.agents) > most then
        chief, most = refusal, size_of(refusal.agents)
      end
    end
  end
  subject.kind, subject.count = chief.kind, math.max(count_of(world, agents), 1)
  if not subject.x then
    subject.x, subject.y, subject.floor = chief.place[1] / meter, chief.place[2] / meter, chief.place.floor
  end
  subject.details.goal, subject.details.mask = targets_of(refusals), chief.areas and "areas" or "avoid_areas"
  return fault
end

---@param world throng.World
---@param findings throng.checker.Findings
---@param doors throng.checker.Doors
---@param refusals throng.checker.Refusal[] that have no way
---@param unexplained throng.checker.Refusal[] that were refused, though a probe finds a way
function unreachable.conclude(world, findings, doors, refusals, unexplained)
  local groups, by_key, judged = {}, {}, {}
  blame.explain(world, doors, refusals, unexplained, function(refusal, verdict)
    -- The first change that lets anybody onto a floor is the one that it needs.
    if refusal.shapes and (judged[refusal.label] or verdict) ~= verdict then return end
    judged[refusal.label] = refusal.shapes and verdict
    local key = ("%p %q"):format(verdict, verdict.cause.setting:find "{kind}" and refusal.kind or "")
    if not by_key[key] then
      by_key[key] = { verdict = verdict, key = key }
      table.insert(groups, by_key[key])
    end
    table.insert(by_key[key], refusal)
  end)
  for _, group in ipairs(groups) do
    local subject = setmetatable({}, { __index = group.verdict.subject })
    subject.details = setmetatable({}, { __index = subject.details })
    local fault, cause = sum_up(group, subject, world), group.verdict.cause
    if fault == FLOORS and not cause.setting:find "{kind}" then subject.kind = nil end -- it is everybody
    findings:observe(fault, cause, subject, group.key)
  end
end

return unreachable
