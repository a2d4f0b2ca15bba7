-- The panel about one agent, and what can be done to that agent.
local Tuning = require "throng.player.ui.tuning"
local color = require "throng.player.graphics.color"
local details = require "throng.player.ui.details"
local errors = require "throng.checks.errors"

---@class throng.player.Inspector
---@field following boolean
---@field alone boolean the overlays are about this agent only
---@field sending boolean the next click says where to
---@field private session throng.player.Session
---@field private hud throng.player.Hud
---@field private selected? throng.Agent
---@field private tuning throng.player.Tuning
---@field private kind? string that the tuning is for
---@field private scroll number pixels
---@field private height number of all its rows, in pixels
---@field private left number where rows begin,
---@field private right number where they end,
---@field private y number and the top of the next
local Inspector = {}
Inspector.__index = Inspector

local WIDTH, MARGIN, PADDING, ROW, GAP = 350, 10, 12, 20, 9 -- points
local DETAIL_COLUMN, BAR_COLUMN, VALUE_COLUMN, BUTTON_ROW, KNOB = 58, 124, 66, 26, 6
local ALARM, TRACK, CODE = 0xff7b6b, 0x39414f, 0xa5d6a7

---@param session throng.player.Session
---@param hud throng.player.Hud
---@return throng.player.Inspector
function Inspector.new(session, hud)
  local inspector = { session = session, hud = hud, following = false, alone = false, sending = false }
  inspector.scroll, inspector.height = 0, 0
  return setmetatable(inspector, Inspector)
end

---@param agent? throng.Agent
function Inspector:select(agent)
  self.selected, self.sending, self.scroll, self.tuning = agent, false, 0, nil
  self.following = self.following and agent ~= nil
end

--- Whoever is inspected, while they live.
---@return throng.Agent?
function Inspector:agent()
  if self.selected and not self.selected:alive() then
    self.hud:notify(("%s is gone"):format(self.selected))
    self:select(nil)
  end
  return self.selected
end

--- Pixels that it takes from the right of the screen.
---@return number
function Inspector:width() return self:agent() and (WIDTH + MARGIN) * self.hud:density() or 0 end

--- What the world refuses is shown, and ends nothing.
---@private
---@param action fun(agent: throng.Agent)
function Inspector:try(action)
  local agent = self:agent()
  if not agent then return self.hud:notify("Click somebody first") end
  local ok, message = pcall(action, agent)
  if not ok then self.hud:notify(errors.cause(message)) end
end

--- The same, for what changes the world.
---@private
---@param action fun(agent: throng.Agent)
function Inspector:act(action)
  self:try(function(agent)
    self.session:act(function() action(agent) end, true)
  end)
end

--- After a rewind, which may have undone the tuning.
function Inspector:read_tuning_again() self.tuning = nil end

function Inspector:toggle_following()
  self:try(function() self.following = not self.following end)
end

function Inspector:toggle_alone()
  self:try(function() self.alone = not self.alone end)
end

function Inspector:toggle_pin()
  self:act(function(agent) return (agent:pinned() and agent.release or agent.pin)(agent) end)
end

function Inspector:resume()
  self:act(function(agent) agent:resume() end)
end

--- One of a squad takes the squad along.
---@param point throng.Point
function Inspector:send(point)
  self.sending = false
  self:act(function(agent) (agent:squad() or agent):go(point) end)
end

--- Starts a row, and returns the pixel that is halfway down it.
---@private
---@param points? number its height
---@return number
function Inspector:row(points)
  local height = (points or ROW) * self.hud:density()
  self.y = self.y + height
  return self.y - height / 2
end

---@private
---@param words string
function Inspector:heading(words)
  self.hud.screen:fill(self.left, self:row(GAP), self.right - self.left, math.ceil(self.hud:density()), TRACK)
  self.hud:write(words, self.left, self:row(), color.ACCENT, self.right - self.left)
end

---@private
---@param buttons { label: string, on?: boolean, act: fun(inspector: throng.player.Inspector) }[]
function Inspector:buttons(buttons)
  local gap, y = 4 * self.hud:density(), self:row(BUTTON_ROW + 4)
  local width, height = (self.right - self.left + gap) / #buttons, (BUTTON_ROW - 3) * self.hud:density()
  for i, button in ipairs(buttons) do
    local box = { x = self.left + (i - 1) * width, y = y - height / 2, w = width - gap, h = height }
    self.hud:button(button.label, box, button.on, function() button.act(self) end)
  end
end

--- A row with a name, a bar and a figure. Returns the bar's left end, its length, and its height on the screen.
---@private
---@param label string
---@param share number
---@param rgb integer
---@param value_text string
---@return number, number, number
function Inspector:gauge(label, share, rgb, value_text)
  local hud, y, density = self.hud, self:row(), self.hud:density()
  local left = self.left + BAR_COLUMN * density
  local length = self.right - (VALUE_COLUMN + KNOB) * density - left
  hud:write(label, self.left, y, color.BRIGHT, (BAR_COLUMN - KNOB - 2) * density)
  hud.screen:fill(left, y - 2 * density, length, 4 * density, TRACK)
  if length * share >= 1 then hud.screen:fill(left, y - 2 * density, length * math.min(share, 1), 4 * density, rgb) end
  hud:write(value_text, self.right - hud:measure(value_text, color.DIM), y, color.DIM)
  return left, length, y
end

---@private
---@param agent throng.Agent
function Inspector:draw_details(agent)
  local hud, order, column = self.hud, agent:order(), DETAIL_COLUMN * self.hud:density()
  local y, id = self:row(ROW + 4), tostring(agent)
  local id_left = self.right - hud:measure(id, color.DIM)
  hud:write(agent:kind() or "no kind", self.left, y, color.ACCENT, id_left - self.left - PADDING)
  hud:write(id, id_left, y, color.DIM)
  self:buttons {
    { label = "Follow", on = self.following, act = self.toggle_following },
    { label = "Pin", on = agent:pinned(), act = self.toggle_pin },
    { label = "Send", on = self.sending, act = function() self.sending = not self.sending end },
    { label = "Resume", act = self.resume },
    { label = "Alone", on = self.alone, act = self.toggle_alone },
  }
  for _, detail in ipairs(details.of(agent, order, self.session.world)) do
    y = self:row()
    hud:write(detail.label, self.left, y, color.DIM)
    hud:write(
      detail.words,
      self.left + column,
      y,
      detail.alarming and ALARM or color.BRIGHT,
      self.right - self.left - column
    )
  end
  self:heading("Forces")
  for _, force in ipairs(details.forces(agent, order)) do
    self:gauge(force.label, force.share, force.color, ("%.2f"):format(force.size))
  end
end

--- To the terminal, from where it can be pasted.
---@private
function Inspector:print_lua()
  local lines = self:agent() and self.tuning and self.tuning:lines() or {}
  if not lines[1] then return end
  print(table.concat(lines, "\n"))
  io.stdout:flush()
end

---@private
---@param agent throng.Agent
function Inspector:draw_tuning(agent)
  if not self.tuning or self.kind ~= agent:kind() then
    self.tuning, self.kind = Tuning.new(self.session.world, agent), agent:kind()
  end
  local hud, tuning, knob = self.hud, self.tuning, KNOB * self.hud:density()
  self:heading(tuning.title)
  for _, row in ipairs(tuning:sliders()) do
    local left, length, y = self:gauge(row.slider.label, row.share, color.ACCENT, row.words)
    hud:disc(left + length * row.share, y, knob, color.BRIGHT)
    hud:hotspot({ x = left - knob, y = y - ROW / KNOB * knob / 2, w = length + 2 * knob, h = ROW / KNOB * knob }, {
      drag = function(x)
        self:try(function()
          local change = tuning:slide(row.slider, math.min(math.max((x - left) / length, 0), 1))
          if change then self.session:act(change) end
        end)
      end,
      release = function() self:print_lua() end,
    })
  end
  local lines = tuning:lines()
  if not lines[1] then return end
  self:heading("To paste into the scene")
  for _, line in ipairs(lines) do
    hud:write(line, self.left, self:row(ROW - 2), CODE, self.right - self.left)
  end
  local function copy()
    local copied, reason = hud.screen:copy(table.concat(lines, "\n") .. "\n")
    hud:notify(copied and "Copied" or "Cannot copy: " .. reason)
  end
  self:buttons { { label = "Copy", act = copy } }
end

--- Between those two heights on the screen. What does not fit is reached with the wheel.
---@param top number
---@param bottom number
function Inspector:draw(top, bottom)
  local agent, hud, density = self:agent(), self.hud, self.hud:density()
  if not agent then return end
  local margin, padding = MARGIN * density, PADDING * density
  local left, space = hud.screen:size() - self:width(), math.max(bottom - top - 2 * margin, 1)
  local function lay_out()
    self.left, self.right, self.y = left + padding, left + WIDTH * density - padding, top + margin + padding / 2
    local first = self.y
    self.y = first - self.scroll
    self:draw_details(agent)
    self:draw_tuning(agent)
    self.height = self.y + self.scroll - first + 1.2 * padding
  end
  if not self.tuning then hud:within({ x = 0, y = -2, w = 1, h = 1 }, lay_out) end -- only to learn its height
  local box = { x = left, y = top + margin, w = WIDTH * density, h = math.min(self.height, space) }
  self.scroll = math.max(math.min(self.scroll, self.height - space), 0)
  hud:plate(box.x, box.y, box.w, box.h)
  hud:hotspot(box, { wheel = function(steps) self.scroll = self.scroll - steps * 2 * ROW * density end })
  hud:within(box, lay_out)
  if self.height <= space then return end
  local thumb = space / self.height
  hud.screen:fill(box.x + box.w - 4 * density, box.y + self.scroll * thumb, 3 * density, space * thumb, color.DIM)
end

return Inspector
