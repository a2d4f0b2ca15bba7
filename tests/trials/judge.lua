-- Scores a run from positions alone, sampled every 0.1 s, so every engine is measured the same way.
--
--   arrived    share of agents that came into their goal (within 0.5 m of a point goal)
--   last       second at which the last of them did
--   overlap    deepest overlap of two bodies, as a share of their summed radii
--   wall       deepest reach of a body into a wall, in metres
--   crossings  moves that passed through a wall, or ended at a position that is no number
--   overspeed  highest speed, as a multiple of that agent's own
--   reversals  turns of over 90° between samples at over 0.15 m/s, per agent and minute
--   shake      mean acceleration from one step of the engine to the next, in m/s²
--   strayed    farthest anyone got from the goal again after being nearer, in metres
--   progress   mean speed toward the goal, in m/s
--   restless   mean speed in the last two seconds, in m/s
--   spread     farthest final distance from a point goal; displaced is the same figure
--   flow       people per metre and second through the trial's gate, from the 10th to the 90th percentile
--   pace       mean speed along x in the trial's window
local ffi = require "ffi"

local SAMPLE = 0.1
local CELL = 2 -- at least the widest pair of bodies

local Judge = {}
Judge.__index = Judge

local function distance_to_goal(goal, x, y)
  local dx = math.max(goal[1] - x, x - goal[1] - goal[3], 0)
  local dy = math.max(goal[2] - y, y - goal[2] - goal[4], 0)
  return math.sqrt(dx * dx + dy * dy)
end

local function distance_to_wall(wall, x, y)
  local ex, ey = wall[3] - wall[1], wall[4] - wall[2]
  local along = math.min(1, math.max(0, ((x - wall[1]) * ex + (y - wall[2]) * ey) / (ex * ex + ey * ey)))
  return math.sqrt((x - wall[1] - along * ex) ^ 2 + (y - wall[2] - along * ey) ^ 2)
end

local function left_of(ax, ay, bx, by, x, y) return (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 0 end

local function crosses(wall, x0, y0, x1, y1)
  local ax, ay, bx, by = wall[1], wall[2], wall[3], wall[4]
  return left_of(ax, ay, bx, by, x0, y0) ~= left_of(ax, ay, bx, by, x1, y1)
    and left_of(x0, y0, x1, y1, ax, ay) ~= left_of(x0, y0, x1, y1, bx, by)
end

function Judge:cell_of(x, y)
  local column = math.min(math.max(math.floor(x / CELL), 0), self.columns - 3)
  local row = math.min(math.max(math.floor(y / CELL), 0), self.rows - 3)
  return (row + 1) * self.columns + column + 1
end

function Judge:index_walls(outline)
  for k = 1, #outline, 2 do
    local wall = { outline[k], outline[k + 1], outline[(k + 1) % #outline + 1], outline[(k + 2) % #outline + 1] }
    local low = self:cell_of(math.min(wall[1], wall[3]) - CELL, math.min(wall[2], wall[4]) - CELL)
    local high = self:cell_of(math.max(wall[1], wall[3]) + CELL, math.max(wall[2], wall[4]) + CELL)
    for row = math.floor(low / self.columns), math.floor(high / self.columns) do
      for column = low % self.columns, high % self.columns do
        local cell = row * self.columns + column
        self.walls[cell] = self.walls[cell] or {}
        table.insert(self.walls[cell], wall)
      end
    end
  end
end

local function new(trial)
  local self = setmetatable({ trial = trial, time = 0, walls = {}, tracks = {}, passages = {} }, Judge)
  self.columns, self.rows = math.ceil(trial.width / CELL) + 3, math.ceil(trial.height / CELL) + 3
  self.first = ffi.new("int32_t[?]", self.columns * self.rows)
  self.next = ffi.new("int32_t[?]", #trial.agents + 1)
  self.worst = { overlap = 0, wall = 0, crossings = 0, overspeed = 0, last = 0, strayed = 0 }
  self.sum = { arrived = 0, reversals = 0, samples = 0, progress = 0, rest = 0, rest_n = 0, pace = 0, pace_n = 0 }
  self.shake = 0
  self:index_walls { 0, 0, trial.width, 0, trial.width, trial.height, 0, trial.height }
  for _, outline in ipairs(trial.obstacles) do
    self:index_walls(outline)
  end
  for i, agent in ipairs(trial.agents) do
    self.tracks[i] = { x = agent.x, y = agent.y, vx = 0, vy = 0, nearest = math.huge, gone = false }
  end
  return self
end

function Judge:follow(agent, track, x, y)
  local trial, worst, sum = self.trial, self.worst, self.sum
  local vx, vy = (x - track.x) / SAMPLE, (y - track.y) / SAMPLE
  local speed = math.sqrt(vx * vx + vy * vy)
  for _, wall in ipairs(self.walls[self:cell_of(track.x, track.y)] or {}) do
    worst.wall = math.max(worst.wall, agent.radius - distance_to_wall(wall, x, y))
    worst.crossings = worst.crossings + (crosses(wall, track.x, track.y, x, y) and 1 or 0)
  end
  worst.overspeed = math.max(worst.overspeed, speed / agent.speed)
  local turned = speed > 0.15 and track.vx ^ 2 + track.vy ^ 2 > 0.15 ^ 2 and vx * track.vx + vy * track.vy < 0
  if turned and self.time > (trial.grace or 0) then sum.reversals = sum.reversals + 1 end
  sum.samples = sum.samples + 1
  local away = distance_to_goal(agent.goal, x, y)
  track.nearest = math.min(track.nearest, away)
  worst.strayed = math.max(worst.strayed, away - track.nearest)
  sum.progress = sum.progress + distance_to_goal(agent.goal, track.x, track.y) - away
  if self.time > trial.seconds - 2 then
    sum.rest, sum.rest_n = sum.rest + speed, sum.rest_n + 1
  end
  if trial.window and self.time > trial.window.from and x > trial.window.x0 and x < trial.window.x1 then
    sum.pace, sum.pace_n = sum.pace + vx, sum.pace_n + 1
  end
  if trial.gate and not track.passed and x > trial.gate.x then
    track.passed = true
    table.insert(self.passages, self.time)
  end
  track.x, track.y, track.vx, track.vy = x, y, vx, vy
end

function Judge:measure_overlap()
  local agents, tracks, first, next = self.trial.agents, self.tracks, self.first, self.next
  local deepest = self.worst.overlap
  ffi.fill(first, ffi.sizeof(first))
  for i, track in ipairs(tracks) do
    if not track.gone then
      local home = self:cell_of(track.x, track.y)
      for around = 0, 8 do
        local j = first[home + (math.floor(around / 3) - 1) * self.columns + around % 3 - 1]
        while j > 0 do
          local apart = math.sqrt((track.x - tracks[j].x) ^ 2 + (track.y - tracks[j].y) ^ 2)
          deepest = math.max(deepest, 1 - apart / (agents[i].radius + agents[j].radius))
          j = next[j]
        end
      end
      next[i], first[home] = first[home], i
    end
  end
  self.worst.overlap = deepest
end

--- Takes the next sample. Calls `leave(i)` for each agent that has walked into a goal with an area.
--- Returns true when nothing is left to watch.
function Judge:sample(xy, leave)
  self.time = self.time + SAMPLE
  for i, track in ipairs(self.tracks) do
    local agent, x, y = self.trial.agents[i], xy[2 * i - 2], xy[2 * i - 1]
    local finite = math.abs(x + y) < math.huge
    if not track.gone and not finite then
      self.worst.crossings = self.worst.crossings + 1
    elseif not track.gone then
      self:follow(agent, track, x, y)
      local is_point = agent.goal[3] == 0
      if not track.arrived and distance_to_goal(agent.goal, x, y) <= (is_point and 0.5 or 0.3) then
        track.arrived, track.gone = true, not is_point
        self.sum.arrived, self.worst.last = self.sum.arrived + 1, self.time
        if track.gone then leave(i) end
      end
    end
  end
  if self.time > (self.trial.grace or 0) then self:measure_overlap() end
  local all_there = self.sum.arrived == #self.tracks and not self.trial.limits.restless
  return all_there or self.time > self.trial.seconds - SAMPLE / 2
end

--- Looks at one step of the engine, for shaking too fast for the samples to show.
function Judge:sample_motion(xy, dt)
  for i, track in ipairs(self.tracks) do
    if not track.gone then
      local x, y = xy[2 * i - 2], xy[2 * i - 1]
      local last = track.step or { x = x, y = y, vx = 0, vy = 0 }
      local vx, vy = (x - last.x) / dt, (y - last.y) / dt
      self.shake = self.shake + math.sqrt((vx - last.vx) ^ 2 + (vy - last.vy) ^ 2)
      track.step, last.x, last.y, last.vx, last.vy = last, x, y, vx, vy
    end
  end
end

function Judge:figures()
  local sum, figures = self.sum, { spread = 0 }
  for name, value in pairs(self.worst) do
    figures[name] = value
  end
  figures.arrived = sum.arrived / #self.tracks
  figures.last = figures.arrived == 1 and figures.last or math.huge
  figures.reversals = sum.reversals / (sum.samples * SAMPLE / 60)
  figures.progress = sum.progress / (sum.samples * SAMPLE)
  figures.shake = self.shake / (sum.samples * SAMPLE)
  figures.present = sum.samples * SAMPLE / self.time -- mean head count
  figures.restless = sum.rest / sum.rest_n
  figures.pace = sum.pace / sum.pace_n
  for i, track in ipairs(self.tracks) do
    local goal = self.trial.agents[i].goal
    if goal[3] == 0 then figures.spread = math.max(figures.spread, distance_to_goal(goal, track.x, track.y)) end
  end
  figures.displaced = figures.spread
  local early, late = math.ceil(0.1 * #self.passages), math.floor(0.9 * #self.passages)
  figures.flow = late > early and (late - early) / (self.passages[late] - self.passages[early]) / self.trial.gate.width
    or 0
  return figures
end

--- The names of the figures that lie outside the trial's limits, sorted.
local function shortfalls(trial, figures)
  local names = {}
  for name, range in pairs(trial.limits) do
    if range and not (figures[name] >= range[1] and figures[name] <= range[2]) then table.insert(names, name) end
  end
  table.sort(names)
  return names
end

return { new = new, shortfalls = shortfalls }
