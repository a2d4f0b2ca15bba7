-- Six laboratory experiments as scenes, in the coordinates of their data. The dimensions and measured figures come from
-- the Pedestrian Dynamics Data Archive of Forschungszentrum Jülich, with the University of Wuppertal
-- (doi:10.34735/ped.da), by way of PedPy's copies. docs/validation.md says what is assumed.
local measure = require "tests.validation.measure"
local stage = require "tests.validation.stage"
local throng = require "throng"

local rect = throng.rect

local LIMIT = 400 -- seconds
local WAITING_DENSITY = 3 -- people per m², before the entrance of a corridor

--- HERMES 2009. They walk toward -y: through the entrance at y = 8, then the corridor from 4 to -4.
local function one_way(entrance, exit, people)
  local depth = people / WAITING_DENSITY / 7
  return function(kind, seed)
    local obstacles = { stage.gapped(-2.6, 8, 7, 0.2, entrance, "x"), stage.gapped(-2.6, -4, 7, 8, 1.8, "x") }
    if exit < 1.8 then obstacles[3] = stage.gapped(0, -4.2, 1.8, 0.2, exit, "x") end
    local scene =
      { bounds = rect(-2.6, -9, 7, 17.2 + depth), obstacles = obstacles, goals = { out = rect(-2.6, -9, 7, 1) } }
    local world = stage.world(scene, kind, seed)
    stage.crowd(world, rect(-2.6, 8.2, 7, depth), people, "out")
    return world
  end
end

--- BaSiGo 2013. What metered the two streams is not in the data, so they enter at the rates that were measured.
local function two_way(kind, seed)
  local function stream(x, people) return { at = rect(x, 0.3, 2, 3.5), burst = people, rate = people / 118 } end
  local scene = {
    bounds = rect(-10, -2, 20, 8),
    obstacles = { rect(-5, -1, 10, 1), rect(-5, 4.1, 10, 0.9), rect(-5, -2, 10, 1), rect(-5, 5, 10, 1) },
    goals = { east = rect(6, -2, 1, 8), west = rect(-7, -2, 1, 8) },
    kinds = {},
    spawners = { east = stream(-9.5, 231), west = stream(7.5, 249) },
  }
  for way, spawner in pairs(scene.spawners) do
    scene.kinds[way], spawner.kind = kind { routine = { leave = way } }, way
  end
  return throng.world(scene, { threads = 1, seed = seed })
end

--- Wuppertal 2018: a crowd in a corridor 5.6 m wide presses toward a gate of 0.5 m.
local function bottleneck(kind, seed)
  local function side(sign)
    local points = { 0.25, -1.1, 0.7, -1.1, 0.7, -0.3, 3.05, -0.3, 3.05, 6.7, 2.8, 6.7, 2.8, 0, 0.4, 0, 0.25, -0.15 }
    for i = 1, #points, 2 do
      points[i] = sign * points[i]
    end
    return throng.polygon(points)
  end
  local scene =
    { bounds = rect(-3.05, -4, 6.1, 10.7), obstacles = { side(1), side(-1) }, goals = { out = rect(-3, -4, 6, 1) } }
  local world = stage.world(scene, kind, seed)
  stage.crowd(world, rect(-2.6, 0, 4.8, 6), 75, "out")
  return world
end

local CORRIDOR = rect(0, -2, 1.8, 2)

--- `steady` is the first and the last crossing of the line that count. `fed` marks a flow that the scene sets.
local experiments = {
  {
    name = "one way, entrance 0.5 m",
    data = { "uo-050-180-180.txt", rate = 16, scale = 0.01 },
    build = one_way(0.5, 1.8, 61),
    axis = "y",
    area = CORRIDOR,
    steady = { 7, 51 },
    measured = { flow = 1.25, density = 0.5, speed = 1.34 },
  },
  {
    name = "one way, entrance 1 m",
    data = { "uo-100-180-180.txt", rate = 16, scale = 0.01 },
    build = one_way(1, 1.8, 121),
    axis = "y",
    area = CORRIDOR,
    steady = { 17, 107 },
    measured = { flow = 2.47, density = 1.14, speed = 1.2 },
  },
  {
    name = "one way, entrance 1.8 m",
    data = { "uo-180-180-180.txt.gz", rate = 16, scale = 0.01 },
    build = one_way(1.8, 1.8, 220),
    axis = "y",
    area = CORRIDOR,
    steady = { 48, 206 },
    measured = { flow = 2.88, density = 1.68, speed = 0.96 },
  },
  {
    name = "one way, exit 0.7 m",
    data = { "uo-180-180-070.txt.gz", rate = 16, scale = 0.01 },
    build = one_way(1.8, 0.7, 148),
    axis = "y",
    area = CORRIDOR,
    steady = { 41, 135 },
    measured = { flow = 1.69, density = 3.06, speed = 0.34 },
  },
  {
    name = "two ways",
    data = { "bi_corr_400_b_03.txt.gz", rate = 25, scale = 0.01 },
    build = two_way,
    axis = "x",
    area = rect(-1, 0, 2, 4),
    steady = { 96, 384 },
    measured = { flow = 4.03, density = 0.98, speed = 1.03 },
    fed = true,
  },
  {
    name = "bottleneck 0.5 m",
    data = { "040_c_56_h-.txt.gz", rate = 25, scale = 1 },
    build = bottleneck,
    axis = "y",
    area = rect(-0.4, 0.5, 0.8, 0.8),
    steady = { 15, 60 },
    measured = { flow = 1.16, density = 7.84, speed = 0.11 },
  },
}

--- Flow, density and speed; or nil if the crowd locks.
function experiments.play(experiment, kind, seed)
  local world = experiment.build(kind, seed)
  local recorder = world:record { format = "trajectories", rate = 10 }
  world:step(2 * throng.ticks_per_second)
  stage.run_out(world, LIMIT)
  local text = recorder:finish()
  world:close()
  return measure.figures(measure.read(text, 1), 10, experiment)
end

return experiments
