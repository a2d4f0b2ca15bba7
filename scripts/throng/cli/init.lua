-- The command line. A verb is a module with `declare(command)` and `perform(arguments)`, which may return
-- an exit code. An error that it raises is printed, and ends in code 1.
require("throng.compiler").exclude_in_all_modules()

local argparse = require "argparse"
local samples = require "throng.samples"
local throng = require "throng"

local cli = {}

local VERBS = {
  "run",
  "check",
  "play",
  "new",
  "bake",
}
local DONE, FAULT, WRONG_USAGE = 0, 1, 2

--- argparse calls this on the command that was misused.
local function refuse(command, message)
  io.stderr:write(("throng: %s\n\n%s\n"):format(message, command:get_usage()))
  os.exit(WRONG_USAGE)
end

local function make_parser()
  local parser = argparse("throng", "Plays crowd scenes."):command_target("verb"):help_max_width(100)
  parser.error = refuse
  parser:epilog("Exit codes: 0 done, 1 a fault in the scene or a finding, 2 wrong usage.")
  parser:flag("--version", "Show the version and exit."):action(function()
    print("throng " .. throng.version)
    os.exit(DONE)
  end)
  for _, verb in ipairs(VERBS) do
    require("throng.cli." .. verb).declare(parser:command(verb))
  end
  return parser
end

---@param words string[] the command line, without the program's name
---@return integer exit_code
function cli.main(words)
  local arguments = make_parser():parse(words)
  arguments.scene = arguments.scene and samples.resolve(arguments.scene)
  local ok, result = pcall(require("throng.cli." .. arguments.verb).perform, arguments)
  if ok then return result or DONE end
  io.stderr:write("throng: ", tostring(result), "\n")
  return FAULT
end

return cli
