-- A bar on standard error, if that is a terminal. It changes none of the terminal's modes, so Ctrl-C needs no tidying.
local host = require "throng.player.host"

---@class throng.cli.Progress
---@field private label string
---@field private wanted boolean
---@field private shown? string
local Progress = {}
Progress.__index = Progress

local WIDTH = 30 -- characters

---@param label string
---@return throng.cli.Progress
function Progress.new(label) return setmetatable({ label = label, wanted = host.errors_go_to_terminal() }, Progress) end

---@param share number 0 to 1
function Progress:show(share)
  local filled = math.floor(share * WIDTH)
  local line = ("%s [%s%s] %3d%% "):format(self.label, ("#"):rep(filled), ("."):rep(WIDTH - filled), share * 100)
  if not self.wanted or line == self.shown then return end
  io.stderr:write("\r", line)
  self.shown = line
end

function Progress:clear()
  if self.shown then io.stderr:write("\r", (" "):rep(#self.shown), "\r") end
  self.shown = nil
end

return Progress
