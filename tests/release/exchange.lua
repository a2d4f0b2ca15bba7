-- Saves the golden scenes, or goes on from such saves, and prints their hashes: exchange.lua save|resume FOLDER
local digest = require "tests.golden.digest"
local throng = require "throng"

local TICKS_BEFORE, TICKS_AFTER = 200, 60

for _, scene in ipairs(digest.SCENES) do
  local world = throng.world(("tests/golden/scenes/%s.lua"):format(scene.name), { threads = 1, watchdog = 600 })
  local path = ("%s/%s.snapshot"):format(arg[2], scene.name)
  if arg[1] == "save" then
    world:step(TICKS_BEFORE)
    assert(throng.write_file(path, world:save()))
  else
    assert(world:restore(assert(throng.read_file(path))))
    world:step(TICKS_AFTER)
  end
  print(scene.name, world:tick(), world:hash())
  world:close()
end
