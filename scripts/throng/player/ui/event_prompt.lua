-- The box in which the name of an event is typed, or picked from those that the scene has.
local color = require "throng.player.graphics.color"
local font = require "throng.player.graphics.font"

---@class throng.player.EventPrompt
---@field is_open? boolean
---@field private session throng.player.Session
---@field private viewer throng.player.Viewer
---@field private typed string
---@field private chosen integer of the matches; 0 is what was typed
---@field private known table<string, true> the scene's own, as it opened
local EventPrompt = {}
EventPrompt.__index = EventPrompt

local WIDTH, TOP, PADDING, ROW = 380, 40, 12, 22 -- points
local MOST_ROWS, LONGEST_NAME = 12, 200
local FIELD, CHOSEN = 0x2c3340, 0x414b5d

---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@return throng.player.EventPrompt
function EventPrompt.new(session, viewer)
  return setmetatable({ session = session, viewer = viewer, typed = "", chosen = 0, known = {} }, EventPrompt)
end

function EventPrompt:open()
  self.is_open, self.typed, self.chosen, self.viewer.help = true, "", 0, nil
  self.known = {}
  for _, name in ipairs(self.session.world:event_names()) do
    self.known[name] = true
  end
end

--- The known names that hold what is typed, in any case; first those that begin with it.
---@private
---@return string[]
function EventPrompt:matches()
  local names, places = {}, {}
  for name in pairs(self.known) do
    local place = name:lower():find(self.typed:lower(), 1, true)
    names[#names + 1], places[name] = place and name, place and math.min(place, 2)
  end
  table.sort(names, function(a, b) return places[a] < places[b] or places[a] == places[b] and a < b end)
  return names
end

---@private
---@param name string
---@param agent? throng.Agent its first value
function EventPrompt:fire(name, agent)
  self.is_open = false
  if name == "" then return end
  local fired = self.session:try(function(world)
    if agent then return world:emit(name, agent) end
    world:emit(name)
  end)
  local words = ("Fired '%s'%s"):format(name, agent and " for " .. tostring(agent) or "")
  if fired then self.viewer.hud:notify(self.known[name] and words or words .. ", which is none of the scene's own") end
end

---@param event throng.player.Event of the keyboard
---@param shift boolean
function EventPrompt:handle(event, shift)
  local key, matches = event.type ~= "release" and event.key, self:matches()
  -- The key that opens it types a slash, too.
  if event.text and not (self.typed == "" and event.text == "/") then
    self.typed, self.chosen = font.cut(self.typed .. event.text, LONGEST_NAME), 0
  elseif key == "Backspace" then
    self.typed, self.chosen = font.cut(self.typed, math.max(#self.typed - 1, 0)), 0
  elseif key == "Tab" then
    self.typed, self.chosen = matches[math.max(self.chosen, 1)] or self.typed, 0
  elseif key == "Down" or key == "Up" then
    self.chosen = (self.chosen + (key == "Down" and 1 or -1)) % (#matches + 1)
  elseif key == "Return" or key == "Keypad Enter" then
    local name = matches[self.chosen] or self.known[self.typed] and self.typed or self.typed:match("^%s*(.-)%s*$")
    self:fire(name, shift and self.viewer.inspector:agent() or nil)
  elseif key == "Escape" then
    self.is_open = false
  end
end

function EventPrompt:draw()
  if not self.is_open then return end
  local hud, matches, agent = self.viewer.hud, self:matches(), self.viewer.inspector:agent()
  local screen_width, screen_height, density = hud.screen:size()
  local width, padding, row = math.min(WIDTH * density, screen_width), PADDING * density, ROW * density
  local top = TOP * density + hud:faults_height(self.session.world:faults())
  local room = math.floor((screen_height - hud:bar_height() - top - padding) / row) - 3
  local shown = math.min(#matches, MOST_ROWS, math.max(room, 1))
  local left, space = math.max((screen_width - self.viewer.inspector:width() - width) / 2, 0), width - 3 * padding
  local function box(line)
    return { x = left + padding, y = top + padding / 2 + line * row, w = space + padding, h = row }
  end
  local function write(words, line, rgb)
    return hud:write(words, left + 1.5 * padding, box(line).y + row / 2, rgb, space)
  end
  local function light(line, rgb) hud.screen:fill(box(line).x, box(line).y, box(line).w, row, rgb) end

  hud:plate(left, top, width, (shown + 3) * row + padding)
  write(shown < #matches and ("Fire one of %d events"):format(#matches) or "Fire an event", 0, color.ACCENT)
  light(1, FIELD)
  hud.screen:fill(write(self.typed, 1, color.BRIGHT) + density, box(1).y + row / 6, density, row * 2 / 3, color.ACCENT)
  for line = 2, shown + 1 do
    local index = line - 1 + math.max(self.chosen - shown, 0)
    if index == self.chosen then light(line, CHOSEN) end
    hud:clickable(box(line), function() self:fire(matches[index]) end)
    write(matches[index], line, index == self.chosen and color.ACCENT or color.BRIGHT)
  end
  local hint = agent and "Shift+Return fires it for " .. tostring(agent) or "Tab completes, and Return fires"
  write(next(self.known) == nil and "The scene has no events of its own" or hint, shown + 2, color.DIM)
end

return EventPrompt
