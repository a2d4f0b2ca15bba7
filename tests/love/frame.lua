-- The game of tests/bench/love.lua. It runs in real time at 60 frames a second, and times by the wall clock, so that
-- waiting for a worker counts. Only a case's last frame is rasterised, which without a GPU takes many frames' time.
local city = require "city"
local ffi = require "ffi"
local throng = require "throng"

local graphics, now = love.graphics, love.timer.getTime
local PEOPLE, FRAMES, FRAME_SECONDS, LIMIT_MS = 50000, 180, 1 / 60, 1

local plan = city.plan { people = PEOPLE }
local draw_instanced, reached_draw = graphics.drawInstanced, nil

local function note_draw() reached_draw = now() end

--- Milliseconds a frame in `update`, from there to LÖVE's upload, and in that upload.
local function measure(world, look)
  local crowd, gathered = throng.love.crowd(world, look), nil
  function crowd.submit(...)
    gathered = now()
    return getmetatable(crowd).submit(...)
  end
  local update, gather, upload, ours = 0, 0, 0, {}
  for frame = -20, FRAMES do
    graphics.drawInstanced = frame == FRAMES and draw_instanced or note_draw
    graphics.origin()
    graphics.scale(graphics.getHeight() / plan.side)
    local began = now()
    world:update(FRAME_SECONDS)
    local updated = now()
    assert(crowd:draw() == PEOPLE)
    if frame >= 0 and frame < FRAMES then
      update, gather, upload = update + updated - began, gather + gathered - updated, upload + reached_draw - gathered
      ours[#ours + 1] = 1000 * (gathered - began)
    end
    love.timer.sleep(math.max(began + FRAME_SECONDS - now(), 0))
  end
  table.sort(ours)
  local scale = 1000 / FRAMES
  return update * scale, gather * scale, upload * scale, ours[math.ceil(FRAMES * 0.95)]
end

--- The peer: no frame can cost less than writing its records once.
local function copy_ms(world)
  local records, count = world:instances()
  local copy, total = ffi.new("ThrongInstance[?]", count), 0
  for _ = 1, 20 do
    love.timer.sleep(FRAME_SECONDS)
    local began = now()
    ffi.copy(copy, records, ffi.sizeof(copy))
    total = total + now() - began
  end
  return 1000 * total / 20
end

function love.run()
  local within = true
  print("ms a frame           update  records  ours  95th pct  x a copy  LÖVE's upload")
  for _, case in ipairs { { "pipelined", true }, { "pipelined, sorted", true, true }, { "one thread", false } } do
    local world = city.open(plan, { pipelined = case[2], threads = not case[2] and 1 or nil })
    world:step(90)
    local update, gather, upload, high = measure(world, { sort = case[3] })
    local ours, format = update + gather, "%-20s %6.2f %8.2f %5.2f %9.2f %9.1f %14.2f%s"
    local limit = case[2] and ("   (ours under %d)"):format(LIMIT_MS) or ""
    print(format:format(case[1], update, gather, ours, high, ours / copy_ms(world), upload, limit))
    within = within and (limit == "" or ours < LIMIT_MS)
    world:close()
  end
  return function() return within and 0 or 1 end
end
