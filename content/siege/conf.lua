---@diagnostic disable: duplicate-set-field -- each game defines the same callbacks
function love.conf(t)
  t.identity = "throng-siege"
  t.window.title = "The siege"
  t.window.width, t.window.height, t.window.resizable = 1280, 760, true
  t.modules.audio, t.modules.sound, t.modules.physics = false, false, false
end
