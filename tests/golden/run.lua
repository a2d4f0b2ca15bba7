-- Checks the golden scenes on one thread. Run it from the repository's root, with the paths that the Makefile sets.
local USAGE = [[
usage: luajit tests/golden/run.lua [SCENE]       compare with the digests
       luajit tests/golden/run.lua --dump SCENE  print all that is digested, to diff two builds
       luajit tests/golden/run.lua --write       rewrite the digests
]]

local digest = require "tests.golden.digest"

local OPTIONS = { threads = 1 }

local function fail(message)
  io.stderr:write(message)
  os.exit(2)
end

local function scene_named(name)
  for _, scene in ipairs(digest.SCENES) do
    if scene.name == name then return scene end
  end
  fail(USAGE)
end

local function write()
  local texts = {}
  for i, scene in ipairs(digest.SCENES) do
    texts[i] = table.concat(digest.rows(scene, OPTIONS), "\n") .. "\n"
  end
  local file = assert(io.open(digest.FILE, "w"))
  assert(file:write(table.concat(texts)))
  assert(file:close())
  print("wrote " .. digest.FILE)
end

local function dump(scene)
  digest.play(scene, OPTIONS, function(tick, seen)
    for _, part in ipairs { "events", "motion", "statuses", "orders" } do
      for _, line in ipairs(seen[part]) do
        print(tick, part, line)
      end
    end
  end)
end

local function check(scenes)
  local same = true
  for _, scene in ipairs(scenes) do
    local difference = digest.difference(scene, OPTIONS)
    print(difference or scene.name .. " is the same")
    same = same and not difference
  end
  os.exit(same and 0 or 1)
end

if arg[1] == "--write" then
  write()
elseif arg[1] == "--dump" then
  dump(scene_named(arg[2]))
else
  check(arg[1] and { scene_named(arg[1]) } or digest.SCENES)
end
