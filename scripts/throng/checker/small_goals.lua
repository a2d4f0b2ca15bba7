-- Goals that are too small for the crowd that comes to them.
local geometry = require "throng.checker.geometry"

local small_goals = {}

local PERSON_AREA, AT_EASE = 0.4, 2 -- m² of a goal for each, and how many times that lets them come and go
local OVERFULL, FAR_TOO_SMALL = 2, 10 -- times its area that they need
local NEAR_TIERS = { "hero", "mid" } -- the background is slow to count, and nobody sees it
local DENSE = 1 -- people a square metre
local RIM, ROUND, COMING = 1, 6, 40 -- m from it

small_goals.CAUSE = { problem = "{problem}", setting = "{setting}", advice = "{widen}" }

---@param world throng.World
---@param goal { shapes: throng.Shape[] }
---@return number m²
local function area_of(world, goal) return geometry.area(goal.shapes) / world:meter() ^ 2 end

--- How many stand round a goal to which routines bring far more than it holds. Orders may mass a horde on purpose.
---@param world throng.World
---@param goal { name: string, shapes: throng.Shape[], floor: string }
---@param least integer fewer count as none
---@return integer
function small_goals.throng_at(world, goal, least)
  if world:density(geometry.middle(goal.shapes, goal.floor)) < DENSE then return 0 end -- which is quicker than a count
  local name, round = goal.name, { within = goal.name, radius = ROUND * world:meter(), tier = NEAR_TIERS }
  local count, visitors = world:count(round), 0
  if count < least or count * PERSON_AREA < FAR_TOO_SMALL * area_of(world, goal) then return 0 end
  for _, agent in ipairs(world:find(round)) do
    visitors = visitors + (agent:goal() == name and not agent:using() and agent:order().routine and 1 or 0)
  end
  return 3 * visitors > count and count or 0
end

--- A subject at the goal, if more press round it than it has room for.
---@param world throng.World
---@param name? string
---@return throng.checker.Subject?
function small_goals.blame(world, name)
  local goal, meter = geometry.named(world, name), world:meter()
  if not goal then return nil end
  local area, needed, kind = area_of(world, goal), 0, nil
  if world:count { within = name, radius = RIM * meter } * PERSON_AREA < OVERFULL * area then return nil end
  for _, agent in ipairs(world:find { within = name, radius = COMING * meter }) do
    if agent:goal() == name then
      needed, kind = needed + PERSON_AREA, agent:kind()
    end
  end
  if needed < OVERFULL * area then return nil end
  local middle = geometry.middle(goal.shapes)
  local setting = ((world:scene().areas or {})[name] and "areas." or "goals.") .. name
  local details = { setting = setting }
  details.problem = ("press round '%s', which at %g m² is too small for them"):format(name, math.ceil(10 * area) / 10)
  function details.widen(count)
    local enough = math.ceil(AT_EASE * math.max(needed, count * PERSON_AREA))
    return ("enlarge its shape to %d m², or share them out among more goals"):format(enough)
  end
  return {
    x = middle[1] / meter,
    y = middle[2] / meter,
    floor = goal.floor,
    kind = kind,
    rank = 0,
    culprit = setting,
    details = details,
  }
end

return small_goals
