-- The files that `throng run` writes as it goes.
local host = require "throng.player.host"
local notes = require "throng.replay.notes"

---@class throng.cli.Recorders
---@field [integer] { key: string, file: string, recorder: throng.Recorder }
local Recorders = {}
Recorders.__index = Recorders

local recording = {}

local OUTPUTS = { { key = "record", format = "recording" }, { key = "trajectories", format = "trajectories" } }
local RATES = "1, 2, 3, 5, 6, 10, 15 or 30"

local function read_rate(text)
  local rate = tonumber(text:match("^%d+$"))
  if rate and rate > 0 and 30 % rate == 0 then return rate end
  return nil, ("--rate needs %s, not '%s'"):format(RATES, text)
end

---@param command any an argparse command
function recording.declare(command)
  command:option("--record", "Write a recording, for `throng play`."):argname("F")
  command:option("--trajectories", "Write everybody's way in metres, as text that PedPy loads."):argname("F.txt")
  command:option("--rate", "Frames a second in those files (10 and 30)."):argname("N"):convert(read_rate)
end

---@param arguments table
local function refuse_clashes(arguments)
  local taken = {}
  for _, key in ipairs { "scene", "screenshot", "record", "trajectories" } do
    local file = arguments[key] and arguments[key]:gsub("^%./", "")
    if file and taken[file] then error(("cannot write %s: it is the %s too"):format(file, taken[file]), 0) end
    if file then taken[file] = key == "record" and "recording" or key end
  end
end

--- Raises, before anything has run, if a file cannot be written. From now on Ctrl-C asks the run to stop.
---@param session throng.player.Session
---@param arguments table
---@return throng.cli.Recorders
function recording.start(session, arguments)
  local recorders = setmetatable({}, Recorders)
  for _, output in ipairs(OUTPUTS) do
    local file = arguments[output.key]
    if file then
      refuse_clashes(arguments)
      host.catch_interrupts()
      local options = { file = file, format = output.format, rate = arguments.rate, notes = notes.encode(session) }
      local recorder, message = nil, "cannot write a file with no name" ---@type throng.Recorder?, string?
      if file ~= "" then
        recorder, message = session.world:record(options)
      end
      if not recorder then
        recorders:discard()
        error(message, 0)
      end
      recorders[#recorders + 1] = { key = output.key, file = file, recorder = recorder }
    end
  end
  return recorders
end

--- After Ctrl-C, or once a file has failed.
---@return boolean
function Recorders:should_stop()
  for _, output in ipairs(self) do
    if host.interrupted() or not output.recorder:info() then return true end
  end
  return false
end

function Recorders:discard()
  for _, output in ipairs(self) do
    output.recorder:discard()
  end
end

--- Raises if any file failed, once the others are safe.
function Recorders:finish()
  local failures = {}
  for _, output in ipairs(self) do
    local done, info = output.recorder:finish()
    if not done then
      failures[#failures + 1] = info
    elseif info.full or host.interrupted() then
      local cause = info.full and "has reached the limit of its size" or "was interrupted"
      io.stderr:write(("throng: %s %s, and ends at %.1f s\n"):format(output.file, cause, info.seconds))
    end
  end
  if failures[1] then error(table.concat(failures, "\nthrong: "), 0) end
end

return recording
