-- luajit tests/stuck/movingai.lua [MAP...]: sends 500 of the mid tier along the rows of each Moving AI scenario in
-- THRONG_TEST_DATA/movingai. They stay where they arrive, in the way of the rest.
local throng = require "throng"

local DATA = assert(os.getenv "THRONG_TEST_DATA", "THRONG_TEST_DATA is not set") .. "/movingai/"
local AGENTS, SPEED = 500, 1.4 -- m/s
local GRACE = 600 -- s beyond twice the longest walk
-- stylua: ignore
local MAPS = {
  "arena", "den312d", "mapf/maze-32-32-2", "mapf/room-64-64-8", "32room_000", "AR0011SR", "Berlin_0_256", "IceFloes",
  "brc202d", "maze512-32-1",
}

local function read_rows(name)
  local rows = {}
  for line in io.lines(DATA .. name .. (name:find "/" and "-even-1.scen" or ".map.scen")) do
    local x, y, to_x, to_y, length = line:match "(%d+)%s+(%d+)%s+(%d+)%s+(%d+)%s+([%d.]+)%s*$"
    if x then
      table.insert(rows, { from = { x + 0.5, y + 0.5 }, to = { to_x + 0.5, to_y + 0.5 }, length = 0 + length })
    end
  end
  return rows
end

--- Returns whether all arrived. The rows are spread evenly, and repeat where there are too few.
local function play(name)
  local world = throng.world({ map = DATA .. name .. ".map" }, { threads = 1 })
  local rows, walking, left, longest = read_rows(name), {}, AGENTS, 0
  world:on("arrived", function(_, agent)
    left, walking[agent] = left - (walking[agent] and 1 or 0), nil
  end)
  for i = 1, AGENTS do
    local row = rows[math.ceil(i * #rows / AGENTS)]
    walking[world:spawn { at = row.from, goal = row.to, radius = 0.25, speed = SPEED, tier = "mid" }] = row
    longest = math.max(longest, row.length / SPEED)
  end
  while left > 0 and world:time() < 2 * longest + GRACE do
    world:step(throng.ticks_per_second)
  end
  print(
    ("%-20s %3d of %d arrived in %4d s; the longest walk takes %4d"):format(
      name,
      AGENTS - left,
      AGENTS,
      world:time(),
      longest
    )
  )
  for agent, row in pairs(left <= 5 and walking or {}) do
    local x, y = agent:position()
    print(("  agent %d is %s at %.2f, %.2f, bound for %g, %g"):format(agent.id, agent:status(), x, y, unpack(row.to)))
  end
  world:close()
  return left == 0
end

io.stdout:setvbuf "line"
local all_arrived = true
for _, name in ipairs(#arg > 0 and arg or MAPS) do
  all_arrived = play(name) and all_arrived
end
os.exit(all_arrived and 0 or 1)
