-- Plays a scene without a window, and reports what would look wrong. docs/check.md describes each finding.
local Budget = require "throng.checker.budget"
local Doors = require "throng.checker.doors"
local Findings = require "throng.checker.findings"
local Links = require "throng.checker.links"
local Monitor = require "throng.checker.monitor"
local Queues = require "throng.checker.queues"
local Reach = require "throng.checker.reach"
local Spawners = require "throng.checker.spawners"
local check = require "throng.checks.check"
local floors = require "throng.checker.floors"
local schema = require "throng.checks.schema"
local throng = require "throng"
local unreachable = require "throng.checker.unreachable"
local unusable_links = require "throng.checker.unusable_links"

require("throng.checks.errors").blame_callers()

local checker = {}

---@class throng.checker.Options
---@field load? number times the scene's crowd; 2
---@field seconds? number to play; 60, or longer for a spawner or timer that starts late
---@field seed? integer
---@field threads? integer
---@field on_start? fun(world: throng.World) before the first tick
---@field on_second? fun(world: throng.World, share: number) after each second of the scene, with the share played
---@field on_end? fun(world: throng.World, report: throng.checker.Report) before the world is closed

---@class throng.checker.Report
---@field findings throng.checker.Finding[] the worst first
---@field load number
---@field seconds number
---@field agents integer the most at one time
---@field watched integer the most of them that were followed closely

local USUAL_LOAD = 2
local USUAL_SECONDS, LATEST_START, AFTER_START = 60, 270, 30

local option_keys = schema
  .new()
  :field("load", check.positive)
  :field("seconds", check.not_negative)
  :field("seed", check.number)
  :field("threads", check.integer)
  :field("on_start", check.callback)
  :field("on_second", check.callback)
  :field("on_end", check.callback)

---@param scene throng.Scene
---@return number
local function seconds_for(scene)
  local seconds = USUAL_SECONDS
  for _, things in ipairs { scene.spawners or {}, scene.timers or {} } do
    for _, thing in pairs(things) do
      local start = thing and thing.after or 0
      if start <= LATEST_START then seconds = math.max(seconds, start + AFTER_START) end
    end
  end
  return seconds
end

--- Puts the scene's player where it starts, as `throng run` does.
---@param world throng.World
---@param file? string
---@return throng.Agent?
local function add_player(world, file)
  local player = world:scene().player
  if not player then return nil end
  local ok, body = pcall(world.body, world, { at = player.at })
  if not ok then
    error(("%s: player: %s"):format(file or "scene", tostring(body):match("world:body: (.*)") or body), 0)
  end
  return body
end

---@param world throng.World
---@param options throng.checker.Options
---@param file? string
---@return throng.checker.Report
local function play(world, options, file)
  local player = add_player(world, file)
  if options.on_start then options.on_start(world) end
  local rate = throng.ticks_per_second
  local ticks = math.floor((options.seconds or seconds_for(world:scene())) * rate + 0.5)
  local findings = Findings.new(world)
  local doors, spawners, budget = Doors.new(world), Spawners.new(world, findings), Budget.new(world, findings)
  local links, queues = Links.new(world), Queues.new(world, findings)
  local monitor, reach = Monitor.new(world, findings, doors, links), Reach.new(world, doors)
  for tick = 1, ticks do
    if player and player:alive() then world:focus(player) end
    budget:step()
    doors:look()
    links:look()
    queues:look()
    monitor:look()
    spawners:look()
    if options.on_second and tick % rate == 0 then options.on_second(world, tick / ticks) end
  end
  local refusals, unexplained = reach:refusals()
  for _, refusal in ipairs(floors.refusals(world, doors, monitor.starts, monitor.visited)) do
    refusals[#refusals + 1] = refusal
  end
  unreachable.conclude(world, findings, doors, refusals, unexplained)
  queues:conclude(unusable_links.conclude(world, findings, doors, monitor))
  spawners:conclude()
  budget:conclude(monitor:busiest())
  local report = {
    findings = findings:list(links),
    load = options.load,
    seconds = ticks / rate,
    agents = monitor.most_agents,
    watched = monitor.most_watched,
  }
  if options.on_end then options.on_end(world, report) end
  return report
end

--- Raises if the scene is not valid, or if one of its scripts fails.
---@param scene_or_path throng.Scene|string
---@param options? throng.checker.Options
---@return throng.checker.Report
function checker.run(scene_or_path, options)
  local settings = { load = USUAL_LOAD }
  if options ~= nil then option_keys:read(settings, options, "checker.run: options") end
  local world = throng.world(
    scene_or_path,
    { load = settings.load, seed = settings.seed, threads = settings.threads, shedding = false }
  )
  local ok, result = pcall(play, world, settings, type(scene_or_path) == "string" and scene_or_path or nil)
  world:close()
  if not ok then error(result, 0) end
  return result
end

return checker
