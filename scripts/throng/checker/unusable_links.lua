-- Links that nobody can take to another floor, whether or not there is another way.
local Track = require "throng.checker.track"
local gaps = require "throng.checker.gaps"
local geometry = require "throng.checker.geometry"
local probes = require "throng.checker.probes"

local unusable_links = {}

local FAULT = { name = "unusable links", weight = 4, of_place = true }
local CAUSES = {
  level = {
    problem = "get nowhere by the {type} '{name}', since both of its ends are on '{own}'",
    setting = "links.{name}.{key}.floor",
    advice = 'set it to "{floor}"',
  },
  narrow = { problem = "are too wide for {gap}", setting = "{setting}", advice = "{widen}" },
  walled = {
    problem = "cannot take the {type} '{name}', since this end of it lies against a wall",
    setting = "links.{name}.{key}",
    advice = "move it, or clear 1 m of ground before it",
  },
}
local LANDING = 0.4 -- m before an edge
local SPARE = 0.07 -- m by which a way must be wider than a body
local CLIMBS = { stairs = true, ramp = true, ladder = true }
local OTHER_END = { from = "to", to = "from" }

--- Whether there is ground before an end of a link, on that floor.
---@param world throng.World
---@param link throng.ListedLink
---@param key "from"|"to"
---@param floor string
---@return boolean
local function has_landing(world, link, key, floor)
  local edge, here, there = link[key], geometry.link_end(link, key), geometry.link_end(link, OTHER_END[key])
  if not edge[3] then return world:walkable { edge[1], edge[2], floor = floor } end
  local dx, dy = here[1] - there[1], here[2] - there[2]
  for _, landing in ipairs { LANDING, 1.5 * LANDING } do -- an edge may end 0.5 m short of its floor
    local out = landing * world:meter() / Track.length(dx, dy)
    for share = 0.05, 1, 0.1 do
      local x, y = edge[1] + share * (edge[3] - edge[1]), edge[2] + share * (edge[4] - edge[2])
      if world:walkable { x + out * dx, y + out * dy, floor = floor } then return true end
    end
  end
  return false
end

--- If a link stays level on one floor, the ends of it that seem to lack their `floor`, with the likeliest first.
---@param world throng.World
---@param link throng.ListedLink
---@return { name: string, type: string, own: string, key: "from"|"to", floor: string }[]
function unusable_links.ends_without_floor(world, link)
  local ends, sure = {}, 0
  if not link.from or link.from.floor ~= link.to.floor then return ends end
  local _, from_z = world:surface(geometry.link_end(link, "from"))
  local _, to_z = world:surface(geometry.link_end(link, "to"))
  for _, floor in ipairs(math.abs(from_z - to_z) < 0.1 * world:meter() and world:floors() or {}) do
    local is_other = floor.name ~= link.from.floor
    local from, to = has_landing(world, link, "from", floor.name), has_landing(world, link, "to", floor.name)
    if is_other and (from ~= to or to and CLIMBS[link.type]) then
      local key = to and "to" or "from"
      sure = sure + (from ~= to and 1 or 0)
      local details = { name = link.name, type = link.type, own = link.from.floor, key = key, floor = floor.name }
      table.insert(ends, from ~= to and sure or #ends + 1, details)
    end
  end
  return ends
end

---@param world throng.World
---@param link throng.ListedLink
---@param details { key: "from"|"to" }
---@return throng.checker.Subject
function unusable_links.subject_at(world, link, details)
  local at, meter = geometry.link_end(link, details.key), world:meter()
  return { x = at[1] / meter, y = at[2] / meter, floor = at.floor, culprit = "links." .. link.name, details = details }
end

---@param copy throng.World of the level, with the doors open that scripts open
---@param link throng.ListedLink
---@param radius number the least of anybody
---@param is_used boolean
---@return throng.checker.Cause?
---@return throng.checker.Subject?
local function judge(copy, link, radius, is_used)
  local misplaced = CLIMBS[link.type] and unusable_links.ends_without_floor(copy, link)[1]
  if misplaced then return CAUSES.level, unusable_links.subject_at(copy, link, misplaced) end
  if is_used or not geometry.is_flight(link) then return nil end
  if geometry.width(link) < 2 * radius + SPARE * copy:meter() then
    return CAUSES.narrow, gaps.blame({}, copy, gaps.of_flight(link), radius)
  end
  for _, key in ipairs { "from", "to" } do
    if not has_landing(copy, link, key, link[key].floor) then
      return CAUSES.walled, unusable_links.subject_at(copy, link, { name = link.name, type = link.type, key = key })
    end
  end
end

--- After the run.
---@param world throng.World
---@param findings throng.checker.Findings
---@param doors throng.checker.Doors
---@param monitor throng.checker.Monitor
---@return table<string, string> by the floor that one should lead to, its culprit
function unusable_links.conclude(world, findings, doors, monitor)
  local links, by_floor = world:links(), {}
  if not links[1] or monitor.most_agents == 0 then return by_floor end
  local copy = probes.copy(world, doors:excused {})
  for _, link in ipairs(links) do
    local cause, subject = judge(copy, link, monitor.least_radius * world:meter(), monitor.visited[link.name])
    if cause and subject then
      subject.count, subject.time = monitor.most_agents, 0
      findings:observe(FAULT, cause, subject, link.name)
      local upper = link.to.floor ~= "ground" and link.to.floor or link.from.floor
      by_floor[subject.details.floor or upper] = subject.culprit
    end
  end
  copy:close()
  return by_floor
end

return unusable_links
