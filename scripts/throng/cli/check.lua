-- `throng check SCENE`: plays a scene without a window, and reports what would look wrong.
local Picture = require "throng.cli.check_picture"
local Progress = require "throng.cli.progress"
local checker = require "throng.checker"
local look = require "throng.player.look"
local options = require "throng.cli.options"
local report = require "throng.cli.report"

local check = {}

local PASSED, FAILED = 0, 1

---@param command any an argparse command
function check.declare(command)
  command:summary("Validate a scene, play it at twice its crowd, and report what would look wrong.")
  command:description(
    "Validates a scene, plays it headless at twice its crowd, and reports what would look wrong and what to try."
  )
  command:argument("scene", "A Lua file that returns a scene."):argname("SCENE")
  command:option("--load", "Play F times the scene's crowd (2)."):argname("F"):convert(options.load)
  command
    :option("--seconds", "Play N seconds of the scene's time (60, or more if something starts late).")
    :argname("N")
    :convert(options.seconds)
  command:option("--threads", "Use N threads (one per core, up to 8)."):argname("N"):convert(options.threads)
  command:option("--seed", "Use this seed instead of the scene's."):argname("N"):convert(options.seed)
  command:option("--picture", "Mark the findings on a heat map with trails."):argname("F.png")
  command:flag("--json", "Print the report as JSON.")
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---@param finding throng.checker.Finding
---@return string[] lines
local function describe(finding)
  local elsewhere = finding.other_places > 0 and " and " .. counted(finding.other_places, "other place") or ""
  local kind = finding.kind and (" (%s)"):format(finding.kind) or ""
  local floor = finding.floor and (" on '%s'"):format(finding.floor) or ""
  return {
    ("%s at %s, %s%s%s, from %s s"):format(finding.type, finding.x, finding.y, floor, elsewhere, finding.time),
    ("%s%s: they %s."):format(counted(finding.count, "agent"), kind, finding.problem),
    ("Try %s: %s."):format(finding.setting, finding.advice),
  }
end

---@param result table
---@return string
local function summary(result)
  local verdict = result.ok and "passed" or counted(#result.findings, "finding")
  local played = ("%g s at %g times its crowd, up to %s"):format(
    result.seconds,
    result.load,
    counted(result.agents, "agent")
  )
  return ("%s: %s (%s)"):format(result.title, verdict, played)
end

---@param result table
local function print_report(result)
  for number, finding in ipairs(result.findings) do
    local label = number .. ". "
    for i, line in ipairs(describe(finding)) do
      print((i == 1 and label or (" "):rep(#label)) .. report.plain(line))
    end
    print()
  end
  print(report.plain(summary(result)))
  if result.picture then print("Wrote " .. report.plain(result.picture)) end
end

--- A game may keep keys of its own there, so this is no failure.
---@param world throng.World
---@param file string
local function warn_of_look(world, file)
  local ok, message = pcall(look.read, world, file)
  if not ok then io.stderr:write("throng: `throng run` would refuse ", report.plain(tostring(message)), "\n") end
end

--- Raises if the scene is at fault.
---@param arguments table
---@param progress throng.cli.Progress
---@return table result
---@return string? png
local function play(arguments, progress)
  local title, picture, png = arguments.scene, nil, nil
  local result = checker.run(arguments.scene, {
    load = arguments.load,
    seconds = arguments.seconds,
    seed = arguments.seed,
    threads = arguments.threads,
    on_start = function(world)
      warn_of_look(world, arguments.scene)
      title, picture = world:scene().title or title, arguments.picture and Picture.new(world)
      progress:show(0)
    end,
    on_second = function(_, share)
      if picture then picture:record() end
      progress:show(share)
    end,
    on_end = function(_, found)
      ---@cast found table
      found.scene, found.title, found.ok = arguments.scene, title, #found.findings == 0
      png = picture and picture:png(summary(found), found.findings, describe)
    end,
  })
  return result, png
end

---@param fault any
---@return { message: string, file: string?, line: integer? }
local function located(fault)
  local message = tostring(fault)
  local file, line = message:match("^([^\n]-):(%d+): ")
  return { message = message, file = file, line = tonumber(line) }
end

---@param arguments table
---@return integer exit_code
function check.perform(arguments)
  if arguments.json then report.reserve_output() end
  local progress = Progress.new("Checking")
  local played, result, png = pcall(play, arguments, progress)
  progress:clear()
  if not played then
    if arguments.json then
      report.json { scene = arguments.scene, ok = false, findings = {}, error = located(result) }
    end
    error(result, 0)
  end
  -- The findings are not lost to a picture that cannot be written.
  local written, reason = true, nil
  if png then
    written, reason = pcall(report.write_file, arguments.picture, png)
  end
  result.picture = written and arguments.picture or nil
  if arguments.json then
    report.json(result)
  else
    print_report(result)
  end
  if not written then error(reason, 0) end
  return result.ok and PASSED or FAILED
end

return check
