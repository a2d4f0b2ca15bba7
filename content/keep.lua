-- A keep that was made as a 3D mesh. Visitors come over the common, and take the ramp or the stairs to the ramparts.
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

local WALK = 4 -- a thing on a mesh says its height, and is then on the nearest surface

---@type throng.Scene
local scene = {
  title = "The keep",
  seed = 1,

  -- `throng bake maps/keep.obj` wrote this. While you model, name the mesh itself, and each export reloads the scene.
  map = "maps/keep.level",

  goals = {
    road = rect(0, 13, 1, 7),
    knoll = circle(6, 7, 2.5),
    well = circle(26, 19, 2),
    feast = rect(48, 8, 3, 16),
    lookout = { shape = rect(16.3, 8, 1.2, 16), z = WALK },
    bridge = { shape = rect(30.2, 13, 1, 6), z = WALK },
    roof = { shape = rect(46, 10, 5, 12), z = WALK },
  },

  kinds = {
    visitor = {
      speed = { 1.1, 1.5 },
      routine = {
        visit = { knoll = 1, well = 1, feast = 2, lookout = 2, bridge = 1, roof = 2 },
        stops = { 2, 4 },
        linger = { 4, 10 },
        leave = "road",
      },
    },
  },

  spawners = {
    visitors = { kind = "visitor", at = rect(2, 8, 38, 17), enter = "road", count = 140, groups = { 0.6, 0.3, 0.1 } },
  },

  player = { at = { 13, 16 } },
}

return scene
