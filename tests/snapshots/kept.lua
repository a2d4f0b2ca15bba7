-- Kept snapshots and recordings are files that a release wrote. Beside each lies its `.census`: what that release
-- found in it.
local census = require "tests.snapshots.census"
local milestones = require "tests.snapshots.milestones"
local throng = require "throng"

local kept = {}

local SECONDS, METRES, NUDGED_RUNS = 45, 6, 4

kept.OPTIONS = { threads = 1, watchdog = 600 }

function kept.read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

function kept.list(pattern)
  local paths, listing = {}, assert(io.popen("ls " .. pattern))
  for path in listing:lines() do
    paths[#paths + 1] = path
  end
  listing:close()
  return paths
end

function kept.census_path(path) return (path:gsub("%.%a+$", ".census")) end

function kept.census_of(path) return census.decode(kept.read(kept.census_path(path))) end

-- ---- Snapshots ----

--- The scene's `update` is left out, so that all that follows comes from the snapshot. Also gives the events that
--- were waiting in it.
function kept.restore(scene_path, bytes)
  local scene = dofile(scene_path)
  scene.start, scene.update = nil, nil
  local world, events = throng.world(scene, kept.OPTIONS), {}
  local cancels = {}
  for i, event in ipairs { "spawned", "removed" } do
    cancels[i] = world:on(event, function(_, agent) events[#events + 1] = ("%s#%d"):format(event, agent.id) end)
  end
  assert(world:restore(bytes))
  for _, cancel in ipairs(cancels) do
    cancel()
  end
  return world, census.facts { events = events }
end

--- The milestones that are reached however the crowd is nudged.
local function sure_milestones(scene_path, bytes)
  local sure
  for seed = 0, NUDGED_RUNS do
    local world = kept.restore(scene_path, bytes)
    if seed > 0 then milestones.nudge(world, seed) end
    local reached = milestones.watch(world, SECONDS, METRES)
    world:close()
    sure = sure or reached
    for subject, facts in pairs(sure) do
      for name in pairs(facts) do
        if not (reached[subject] and reached[subject][name]) then facts[name] = nil end
      end
      if not next(facts) then sure[subject] = nil end
    end
  end
  return sure
end

--- The sections of a snapshot's census.
function kept.describe_snapshot(scene_path, bytes)
  local world, waiting = kept.restore(scene_path, bytes)
  local state = census.take(world)
  world:close()
  return {
    about = { scene = { path = scene_path }, waiting = waiting },
    state = state,
    milestones = sure_milestones(scene_path, bytes),
  }
end

-- ---- Recordings ----

local function add_people(taken, stage, prefix, version)
  for one in stage:visible { alpha = 1 } do
    taken[("%s#%d"):format(prefix, tonumber(one.id) % 2 ^ 46)] = census.facts {
      at = { one.x, one.y, one.z, one.heading, one.bank, one.speed, one.phase },
      is = { one.kind < 0 and "body" or stage:kind_name(one.kind) or "plain", one.tier, one.radius },
      look = { one.tint, one.variant, one.accessory },
      does = version > 1 and { one.activity, one.animation } or nil,
      on = version > 1 and { one.floor, one.flying } or nil,
    }
  end
end

local function crowd_facts(stage)
  local count, x, y = 0, 0, 0
  for one in stage:visible { alpha = 1 } do
    count, x, y = count + 1, x + one.x, y + one.y
  end
  return census.facts { count = count, middle = { x / count, y / count } }
end

--- A recording's census: the size and middle of its crowd at every second, its level at both ends, and everybody in
--- its last frame, which builds on those before it.
function kept.describe_recording(recording)
  local header = {}
  for key in ("seconds frames rate people kinds bounds meter notes version"):gmatch("%S+") do
    header[key] = recording[key]
  end
  local taken = { recording = census.facts(header) }
  for prefix, time in pairs { ["first:"] = 0, ["last:"] = recording.seconds } do
    local level = throng.world(recording:scene(time), kept.OPTIONS)
    census.add_level(taken, level, prefix)
    level:close()
  end
  local stage = throng.world(recording:scene(recording.seconds), kept.OPTIONS)
  local playback = assert(stage:play(recording, { paused = true }))
  for second = 0, recording.seconds do
    playback:seek(second)
    taken[("second:%02d"):format(second)] = crowd_facts(stage)
  end
  playback:seek(recording.seconds)
  add_people(taken, stage, "last:agent", recording.version)
  stage:close()
  return taken
end

return kept
