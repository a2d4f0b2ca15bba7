-- The command line behind `make trials`, which sets the paths.
local cases = require "tests.trials.cases"
local engines = require "tests.trials.engines"
local report = require "tests.trials.report"

local USAGE = [[
usage: make trials ARGS="[NAME...] [options]"         believability; fails if the first engine falls short
       make trials ARGS="speed [COUNT...] [options]"  the plaza at each crowd size (10000), engines side by side

  --engines A,B   throng, detour, probe or the path of a library (throng; for speed, throng,detour,probe)
  --seeds 1,2,3   variations to play (1,2,3; speed takes one)
  --tier NAME     throng's tier (mid)
  --avoidance M   throng's model: default, orca, social_force or none (default)
  --threads N     throng's threads, the caller's included (1)
  --peer-hz N     peers' steps a second, a multiple of 10 (30; for speed, 10)]]

local function insist(holds, what, value)
  if holds then return end
  io.stderr:write(("trials: bad %s '%s'\n%s\n"):format(what, value, USAGE))
  os.exit(2)
end

local function to_count(text, what)
  local count = tonumber(text)
  insist(count and count >= 1 and count % 1 == 0, what, text)
  return count
end

local function split(list, what, convert)
  local items = {}
  for item in list:gmatch "[^,]+" do
    table.insert(items, convert(item, what))
  end
  insist(#items > 0, what, list)
  return items
end

local function to_engine(name, what)
  local opened, reason = pcall(engines.open, name)
  insist(opened, what, name .. ": " .. tostring(reason):match "[^\n]*")
  return name
end

local function parse(arguments, flags)
  local words = {}
  flags.avoidance = "default"
  while arguments[1] do
    local argument = table.remove(arguments, 1)
    local flag = argument:match "^%-%-(.+)"
    if flag then
      insist(flags[flag] and arguments[1], "option", argument)
      flags[flag] = table.remove(arguments, 1)
    else
      table.insert(words, argument)
    end
  end
  local peer_hz = to_count(flags["peer-hz"], "--peer-hz")
  insist(peer_hz % 10 == 0, "--peer-hz", peer_hz)
  local options = {
    engines = split(flags.engines, "engine", to_engine),
    seeds = split(flags.seeds, "seed", to_count),
    tier = flags.tier,
    avoidance = flags.avoidance,
    threads = to_count(flags.threads, "--threads"),
    peer_hz = peer_hz,
  }
  return words, options
end

local function quality(arguments)
  local flags = { engines = "throng", seeds = "1,2,3", tier = "mid", threads = "1", ["peer-hz"] = "30" }
  local names, options = parse(arguments, flags)
  local chosen = #names == 0 and cases.all or {}
  for i, name in ipairs(names) do
    insist(cases.all[name], "trial", name)
    chosen[i] = cases.all[name]
  end
  local held = {}
  for i, engine in ipairs(options.engines) do
    held[i] = report.quality(engine, chosen, options)
  end
  return held[1]
end

local function speed(arguments)
  local flags = { engines = "throng,detour,probe", seeds = "1", tier = "mid", threads = "1", ["peer-hz"] = "10" }
  local words, options = parse(arguments, flags)
  local held = true
  for _, count in ipairs(split(#words > 0 and table.concat(words, ",") or "10000", "count", to_count)) do
    held = report.race(options.engines, count, options) and held
  end
  return held
end

if arg[1] == "speed" then os.exit(speed { select(2, ...) }) end
os.exit(quality { ... })
