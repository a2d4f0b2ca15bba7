-- `throng bake MESH`: writes the level of a mesh to a file that a game opens without libmeshbaker.
local report = require "throng.cli.report"
local throng = require "throng"

local bake = {}

local NUMBERS = {
  { "height", "Metres of headroom that people need (1.8)." },
  { "step", "Metres that they can step up (0.4)." },
  { "slope", "The steepest ground, in degrees (45)." },
  { "tile", "Metres in a unit of the mesh (1)." },
  { "cell", "Metres across a voxel (0.1, or up to 0.25 for a large mesh)." },
}

---@param path string
---@return string? path
---@return string? reason
local function level_name(path)
  if path:lower():find("%.level$") then return path end
  return nil, ("the output's name must end in .level, and '%s' does not"):format(path)
end

---@param command any an argparse command
function bake.declare(command)
  command:summary("Bake a mesh into a level.")
  command:description("Finds the floors of a glTF, GLB or OBJ file, and writes them for a scene's `map`.")
  command:argument("mesh", "The mesh."):argname("MESH")
  command
    :option("-o --output", "The file to write; MESH with .level for its ending.")
    :argname("FILE")
    :convert(level_name)
  command:option("--up", "The mesh's axis that points up (y)."):choices { "y", "z" }
  for _, number in ipairs(NUMBERS) do
    command:option("--" .. number[1], number[2]):argname("N"):convert(tonumber)
  end
end

---@param arguments table
function bake.perform(arguments)
  local map = { file = arguments.mesh, up = arguments.up }
  for _, number in ipairs(NUMBERS) do
    map[number[1]] = arguments[number[1]]
  end
  local baked, bytes, floors = pcall(throng.bake, map)
  -- The caller's line, which is one of this file, would tell the user nothing.
  if not baked then error(bytes:match "throng%.bake: (.*)" or bytes, 0) end
  local path = arguments.output or arguments.mesh:gsub("%.%w+$", ".level")
  report.write_file(path, bytes)
  print(("Wrote %s, of %d bytes, with these floors:"):format(path, #bytes))
  for _, floor in ipairs(floors) do
    print(("  %-8s z = %g"):format(floor.name, floor.z))
  end
end

return bake
