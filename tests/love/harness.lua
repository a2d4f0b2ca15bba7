-- The conf.lua of every game that a test runs: no sound, and an error ends the program where LÖVE would wait.
io.stdout:setvbuf("no")

function love.errorhandler(message)
  print(debug.traceback(tostring(message), 2))
  return function() return 1 end
end

function love.conf(t)
  t.identity = "throng-test"
  t.window.width, t.window.height, t.window.vsync = 320, 240, 0
  t.modules.audio, t.modules.sound = false, false
end
