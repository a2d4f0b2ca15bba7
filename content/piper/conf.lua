---@diagnostic disable: duplicate-set-field -- each game defines the same callbacks
function love.conf(t)
  t.identity = "throng-piper"
  t.window.title = "The piper"
  t.window.width, t.window.height, t.window.resizable = 1120, 756, true
  t.modules.audio, t.modules.sound, t.modules.physics = false, false, false
end
