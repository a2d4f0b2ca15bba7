-- Mutates a sample map, and has a world apply it from memory.
local cases = require "tests.fuzz.cases"
local map_mutations = require "tests.fuzz.map_mutations"
local throng = require "throng"

local pick = cases.pick

--- Under tests/maps. Each is a map, and then the files that it refers to.
local SAMPLES = {
  wkt = { { "hall.wkt" }, { "islands.wkt" } },
  movingai = { { "yard.map" } },
  tiled = {
    { "turned.tmx", "props.tsx", "crate.tx" },
    { "diamond.tmx" },
    { "shop.tmx" },
    { "shop.tmj" },
    { "shop.lua" },
    { "endless.tmx" },
    { "floors.tmx" },
  },
}

return function(format)
  local names, files = pick(SAMPLES[format]), {}
  for _, name in ipairs(names) do
    files[name] = assert(throng.read_file("tests/maps/" .. name))
  end
  for _ = 1, pick { 1, 1, 2, 3, 6 } do
    local name = pick(names)
    files[name] = map_mutations.mutate(files[name])
  end
  return map_mutations.play(names[1], files)
end
