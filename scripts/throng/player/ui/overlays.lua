-- Draws the library's overlays, and their legend.
local address_of = require "throng.player.graphics.address_of"
local color = require "throng.player.graphics.color"
local throng = require "throng"

---@class throng.player.Overlay
---@field name string the library's
---@field key string
---@field title string
---@field lacking string what the legend says while there is nothing to show

--- What has come of an overlay since it was turned on. Entries stay, so that the legend holds still.
---@alias throng.player.Showing { used: table<integer, true>, cut_short?: boolean, legend: throng.LegendEntry[] }

---@class throng.player.Overlays
---@field floor? string that they are drawn for
---@field private world throng.World
---@field private hud throng.player.Hud
---@field private shown table<string, throng.player.Showing>
local Overlays = {}
Overlays.__index = Overlays

-- stylua: ignore
---@type throng.player.Overlay[]
Overlays.list = {
  { name = "forces", key = "F", title = "Forces", lacking = "nobody in view is moving" },
  { name = "whiskers", key = "K", title = "Whiskers", lacking = "nobody in view has avoid_obstacles" },
  { name = "context", key = "C", title = "Context rings", lacking = "nobody in view has the context mixer" },
  { name = "neighbors", key = "N", title = "Radii and fields of view", lacking = "nobody is in view" },
  { name = "flow", key = "L", title = "Flow field", lacking = "nobody in view follows a field" },
  { name = "navmesh", key = "V", title = "Navmesh", lacking = "no open ground is in view" },
  { name = "routes", key = "R", title = "Routes and corridors", lacking = "nobody in view is on the way" },
  { name = "slots", key = "O", title = "Formation slots", lacking = "no squad is in view" },
  { name = "queues", key = "U", title = "Queues", lacking = "no goal in view is used in turn" },
  { name = "incidents", key = "J", title = "Spectacles and scares", lacking = "none is in view" },
  { name = "masks", key = "X", title = "Area masks", lacking = "no ground in view is barred" },
  { name = "tiers", key = "T", title = "Tiers", lacking = "nobody is in view" },
  { name = "trails", key = "Y", title = "Trails", lacking = "nobody in view has moved yet" },
  { name = "density", key = "E", title = "Density", lacking = "too few are in view" },
  { name = "timing", key = "B", title = "Time per pass", lacking = "no tick has run yet" },
}

local LEGEND_WIDTH, MARGIN, PADDING, ROW, SWATCH = 250, 10, 10, 19, 4.5 -- points
local SELECTED = { "routes", "forces" } -- are always drawn for whoever is inspected
local TEXT = 5 -- a ThrongMarkShape
assert(throng.overlays.shapes[TEXT] == "text")

---@param world throng.World
---@param hud throng.player.Hud
---@return throng.player.Overlays
function Overlays.new(world, hud) return setmetatable({ world = world, hud = hud, shown = {} }, Overlays) end

---@param name string
---@return boolean
function Overlays:is_shown(name) return self.shown[name] ~= nil end

---@param name string
---@param shown boolean
function Overlays:show(name, shown)
  self.shown[name] = shown and (self.shown[name] or { used = {}, legend = throng.overlays.legend(name) }) or nil
end

--- Whether any is shown that lies on the level.
---@return boolean
function Overlays:cover_level()
  for name in pairs(self.shown) do
    if name ~= "timing" then return true end
  end
  return false
end

---@private
---@param camera throng.player.Camera
---@return throng.OverlayOptions
function Overlays:view(camera)
  local unit, x, y = camera:unit(), camera:to_scene(0, 0)
  local pixel = self.hud:density() / unit
  return { x = x, y = y, w = camera.width / unit, h = camera.height / unit, pixel = pixel, floor = self.floor }
end

--- Starts the recording of trails and timings, for a run whose frames are not drawn.
---@param camera throng.player.Camera
function Overlays:record(camera)
  for _, name in ipairs { "trails", "timing" } do
    if self.shown[name] then self.world:overlays(name, self:view(camera)) end
  end
end

---@private
---@param names string|string[]
---@param view throng.OverlayOptions
---@param unit number pixels in one of the view's units
---@param labels table[] gets the marks that are text
---@param showing? throng.player.Showing
function Overlays:draw_marks(names, view, unit, labels, showing)
  local marks, count, cut_short = self.world:overlays(names, view)
  self.hud.screen:marks(address_of(marks), count, view.x, view.y, unit)
  if not showing then return end
  showing.cut_short = cut_short
  for i = 0, count - 1 do
    local mark = marks[i]
    showing.used[mark.entry + 1] = true
    if mark.shape == TEXT then
      local x, y = (mark.x - view.x) * unit, (mark.y - view.y) * unit
      labels[#labels + 1] = { throng.overlays.text(mark), x, y, color.tone(mark.color, -0.68) }
    end
  end
end

---@param agent? throng.Agent
---@return boolean
local function follows_field(agent)
  return agent ~= nil and (agent:order().guidance == "field" or agent:get("steering").follow_flow ~= nil)
end

--- The one that may lie under the people.
---@param camera throng.player.Camera
function Overlays:draw_density(camera)
  if self.shown.density then self:draw_marks("density", self:view(camera), camera:unit(), {}, self.shown.density) end
end

--- Where spectacles and scares are, without the rest of their overlay.
---@param camera throng.player.Camera
function Overlays:draw_incidents(camera)
  local view = self:view(camera)
  view.max_agents = 0
  if not self.shown.incidents then self:draw_marks("incidents", view, camera:unit(), {}) end
end

---@param camera throng.player.Camera
---@param alpha? number
---@param selected? throng.Agent
---@param alone? boolean the overlays are about the selected agent only
function Overlays:draw(camera, alpha, selected, alone)
  local view, labels = self:view(camera), {}
  view.alpha = alpha
  for _, name in ipairs(throng.overlays.names) do
    -- There is only room for one field and one mesh, so they are those of whoever is inspected.
    view.agent = (alone or name == "navmesh" or (name == "flow" and follows_field(selected))) and selected or nil
    if self.shown[name] and name ~= "timing" and name ~= "density" then
      self:draw_marks(name, view, camera:unit(), labels, self.shown[name])
    end
  end
  view.agent = selected
  if selected then self:draw_marks(SELECTED, view, camera:unit(), labels) end
  for _, label in ipairs(labels) do
    self.hud:label(unpack(label))
  end
end

--- In the bottom right corner of so many pixels.
---@param width number
---@param height number
function Overlays:draw_timing(width, height)
  if not self.shown.timing then return end
  local view, labels = { x = 0, y = 0, w = math.max(width, 0), h = height, pixel = self.hud:density() }, {}
  self:draw_marks("timing", view, 1, labels, self.shown.timing)
  for _, label in ipairs(labels) do
    self.hud:label(label[1], label[2], label[3], label[4], true)
  end
end

--- Lays the legend out in rows of items.
---@private
---@return { words: string, x: number, ink: integer, swatch?: integer }[][]
function Overlays:legend_rows()
  local hud, rows = self.hud, {}
  local density = hud:density()
  local space = (LEGEND_WIDTH - 2 * PADDING) * density
  for _, overlay in ipairs(Overlays.list) do
    local showing, x = self.shown[overlay.name], math.huge
    if showing then
      local key = { words = overlay.key, x = space - hud:measure(overlay.key, color.DIM), ink = color.DIM }
      rows[#rows + 1] = { { words = overlay.title, x = 0, ink = color.ACCENT }, key }
      for entry, meaning in ipairs(showing.legend) do
        if meaning.label ~= "" and (showing.used[entry] or overlay.name == "density") then
          local width = 3 * SWATCH * density + hud:measure(meaning.label, color.BRIGHT)
          if x + width > space then
            rows[#rows + 1], x = {}, 0
          end
          table.insert(rows[#rows], { words = meaning.label, x = x, ink = color.BRIGHT, swatch = meaning.color })
          x = x + width + PADDING * density
        end
      end
      local note = showing.cut_short and "capped: zoom in to see all" or x == math.huge and overlay.lacking
      if note then rows[#rows + 1] = { { words = note, x = 0, ink = color.DIM } } end
    end
  end
  return rows
end

---@param top number pixels
function Overlays:draw_legend(top)
  local hud, rows = self.hud, self:legend_rows()
  if not rows[1] then return end
  local density = hud:density()
  local left, widest = (MARGIN + PADDING) * density, LEGEND_WIDTH * density
  for _, row in ipairs(rows) do
    widest = math.max(widest, hud:measure(row[1].words, row[1].ink) + 2 * PADDING * density)
  end
  hud:plate(MARGIN * density, top + MARGIN * density, widest, (#rows * ROW + 1.4 * PADDING) * density)
  for i, row in ipairs(rows) do
    local y = top + (MARGIN + 0.7 * PADDING + (i - 0.5) * ROW) * density
    for _, item in ipairs(row) do
      if item.swatch then hud:disc(left + item.x + SWATCH * density, y, SWATCH * density, item.swatch) end
      hud:write(item.words, left + item.x + (item.swatch and 3 * SWATCH * density or 0), y, item.ink)
    end
  end
end

return Overlays
