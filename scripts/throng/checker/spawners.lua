-- Spawners with nowhere to spawn: they owe agents, may place them, and place next to none.
local Track = require "throng.checker.track"

---@class throng.checker.Wait
---@field since number seconds
---@field lately integer agents placed since then
---@field info throng.SpawnerInfo at the last look
---@field placed? boolean anybody, ever
---@field found? boolean

---@class throng.checker.Spawners
---@field private world throng.World
---@field private findings throng.checker.Findings
---@field private waits table<string, throng.checker.Wait>
local Spawners = {}
Spawners.__index = Spawners

local FAULT = { name = "spawners with nowhere to spawn", weight = 5 }
local CAUSES = {
  barred = {
    problem = "never come from the spawner '{name}', whose place has no free ground for them",
    setting = "spawners.{name}.{key}",
    advice = "move it out of the walls, onto ground where the kind may walk",
  },
  full = {
    problem = "cannot come from the spawner '{name}', whose place is full",
    setting = "spawners.{name}.{key}",
    advice = "enlarge it, or give those who fill it somewhere to go",
  },
}
local PATIENCE = 10 -- seconds
local TRICKLE = 4 -- agents in that time; a full place still takes one now and then
local FIRST_PATIENCE = 1 -- for one that has never placed anybody, when the run ends
local LARGEST_GROUP = 8 -- which a spawner saves up for

---@param world throng.World
---@param findings throng.checker.Findings
---@return throng.checker.Spawners
function Spawners.new(world, findings)
  local spawners = { world = world, findings = findings, waits = {} }
  return setmetatable(spawners, Spawners)
end

---@private
---@param name string
function Spawners:report(name)
  local world, wait = self.world, self.waits[name]
  local info, meter = wait.info, world:meter()
  local open = wait.placed and world:walkable({ info.x, info.y, floor = info.floor }, info.kind)
  wait.found = true
  self.findings:observe(FAULT, open and CAUSES.full or CAUSES.barred, {
    x = info.x / meter,
    y = info.y / meter,
    floor = info.floor,
    kind = info.kind,
    count = info.missing,
    time = wait.since,
    details = { name = name, key = info.replacing and "enter" or "at" },
  }, name)
end

--- After every tick.
function Spawners:look()
  local world = self.world
  if world:tick() % Track.SAMPLE_TICKS ~= 1 then return end
  for _, name in ipairs(world:names("spawner")) do
    local info, now = world:spawner_info(name), world:time()
    local wait = self.waits[name] or { since = now, lately = 0, info = info }
    local placed = math.max(wait.info.missing - info.missing, info.population - wait.info.population, 0)
    wait.lately, wait.placed = wait.lately + placed, wait.placed or placed > 0 or info.population > 0
    if wait.lately >= math.min(info.rate, TRICKLE) or info.missing == 0 or not info.running then
      wait.since, wait.lately = now, 0
    end
    self.waits[name], wait.info = wait, info
    if not wait.found and now - wait.since > PATIENCE + LARGEST_GROUP / info.rate then self:report(name) end
  end
end

function Spawners:conclude()
  for _, name in ipairs(self.world:names("spawner")) do
    local wait = self.waits[name]
    local never = wait and not wait.found and not wait.placed
    if never and self.world:time() - wait.since > FIRST_PATIENCE + 1 / wait.info.rate then self:report(name) end
  end
end

return Spawners
