-- What the scenes of the validation share.
local throng = require "throng"

local stage = {}

--- A world whose one kind is "person".
function stage.world(scene, kind, seed)
  scene.kinds = { person = kind }
  return throng.world(scene, { threads = 1, seed = seed })
end

--- Spreads people over a place. They are removed at that goal.
function stage.crowd(world, place, count, exit)
  world:spawn { kind = "person", at = place, count = count, routine = { leave = exit } }
end

--- Seconds until everybody has left, or infinity if they have not within the limit. `watch` runs after each tick.
function stage.run_out(world, limit, watch)
  repeat
    world:step()
    if watch then watch() end
  until world:count() == 0 or world:time() >= limit
  return world:count() == 0 and world:time() or math.huge
end

--- The rectangle as a wall, with a gap of that width halfway along the axis, "x" or "y".
function stage.gapped(x, y, w, h, gap, axis)
  if axis == "x" then
    return { throng.rect(x, y, (w - gap) / 2, h), throng.rect(x + (w + gap) / 2, y, (w - gap) / 2, h) }
  end
  return { throng.rect(x, y, w, (h - gap) / 2), throng.rect(x, y + (h + gap) / 2, w, (h - gap) / 2) }
end

return stage
