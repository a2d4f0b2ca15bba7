-- The facts of the `throng` program: its verbs and their options, from its help, and the keys of its JSON.
local json = require "dkjson"
local shell = require "tests.lua.support.shell"

local command_line = {}

local PLAYER = os.getenv "THRONG_PLAYER"

-- Nobody can reach the goal, so that `check` has a finding.
local SCENE = [[
local rect = require("throng").rect
return {
  title = "A yard", size = { 12, 8 }, player = { at = { 1, 1 } },
  obstacles = { rect(6, 0, 1, 8) }, goals = { far = rect(10, 2, 1, 4) }, kinds = { walker = {} },
  spawners = { few = { kind = "walker", at = rect(1, 2, 4, 4), count = 3, goal = "far" } },
}
]]

local PICTURE = " --size 160x160 --screenshot shot.png"
local REPORTS = {
  "run --json scene.lua --headless --seconds 1 --overlay flow --record a.rec --trajectories a.txt" .. PICTURE,
  "play --json a.rec --headless" .. PICTURE,
  "check --json scene.lua --seconds 3 --picture found.png",
  "check --json broken.lua",
}

--- The first word of each entry under a heading of the help, and what follows it.
local function entries(help, heading)
  local section = (help .. "\n"):match(heading .. ":(\n.-\n)\n") or ""
  return section:gsub("%-%a, ", ""):gmatch "\n   (%S+)( ?%S?)"
end

local function add_options(facts, command, help)
  for flag, value in entries(help, "Options") do
    facts[("%s %s%s"):format(command, flag, value:find "%S" and " VALUE" or "")] = true
  end
end

local function add_keys(facts, prefix, value)
  for key, item in pairs(value) do
    local path = prefix .. (type(key) == "number" and "[]" or "." .. key)
    facts[path .. ": " .. type(item)] = true
    if type(item) == "table" then add_keys(facts, path, item) end
  end
end

--- All that the program prints, by the words that it was given.
function command_line.outputs()
  local folder, outputs = shell.folder(), {}
  shell.run("cd %s && printf %%s %s >scene.lua && echo 'return { sise = 1 }' >broken.lua", folder, SCENE)
  local function run(words) outputs[words] = shell.try("cd %s && %s " .. words .. " 2>/dev/null", folder, PLAYER) end
  run "--help"
  for verb in entries(outputs["--help"], "Commands") do
    run(verb .. " --help")
  end
  for _, words in ipairs(REPORTS) do
    run(words)
  end
  shell.run("rm -r %s", folder)
  return outputs
end

function command_line.facts(outputs)
  outputs = outputs or command_line.outputs()
  local found = {}
  add_options(found, "throng", outputs["--help"])
  for verb in entries(outputs["--help"], "Commands") do
    local help, usage = outputs[verb .. " --help"], "throng " .. verb
    for _ in entries(help, "Arguments") do
      usage = usage .. " ARGUMENT"
    end
    found[usage] = true
    add_options(found, "throng " .. verb, help)
  end
  for _, words in ipairs(REPORTS) do
    add_keys(found, "JSON of " .. words:match "%a+", json.decode(outputs[words]) or {})
  end

  local facts = {}
  for fact in pairs(found) do
    facts[#facts + 1] = fact
  end
  table.sort(facts)
  return facts
end

return command_line
