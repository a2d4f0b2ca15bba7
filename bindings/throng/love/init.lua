-- Draws worlds in LÖVE; docs/embedding.md is the reference. Loading it needs neither LÖVE nor a window.
local own_name = ...
if own_name ~= "throng.love" then
  require((own_name:gsub("[./]init$", ""):gsub("[./]love$", "")))
  return require "throng.love"
end

if package.loaded["love.filesystem"] then require "throng.love.files" end

---@class throng.love
local helper = {
  crowd = require("throng.love.crowd").new,
  draw_level = require("throng.love.level").draw,
  draw_overlays = require("throng.love.overlays").draw,
  set_origin = require("throng.love.screen").set_origin,
}

return helper
