-- What one map may cost, so that no file can hang its host or eat its memory. docs/limits.md lists them.
local refusal = require "throng.maps.refusal"

local limits = {}

limits.FILE_BYTES = 64 * 2 ^ 20
limits.MESH_BYTES = 256 * 2 ^ 20 -- a GLB holds its textures too
limits.NESTING = 100
limits.WORD_BYTES = 1000 -- of a name, a class, a path or a number, which each of many objects may inherit
limits.LAYER_TILES = 4096 * 4096
limits.COORDINATE = 2 ^ 24 -- tiles from the origin

--- Sums over a map and the files that it refers to, with the words for each.
local TOTALS = {
  files = { 4096, "files" },
  bytes = { 256 * 2 ^ 20, "bytes in its files" },
  buffer_bytes = { 256 * 2 ^ 20, "bytes in its buffers" },
  values = { 2e6, "elements and values" },
  members = { 2e6, "values in its properties, with the defaults of their classes" },
  objects = { 2e5, "objects and layers" },
  floors = { 256, "floors" },
  tiles = { 2 ^ 27, "tiles in all its layers" },
  looks = { 5e5, "different tiles, counted for each layer" },
  runs = { 2e6, "runs of tiles" },
  pieces = { 1e6, "collision shapes, counted for each tile object" },
  shapes = { 1e6, "shapes" },
  points = { 4e6, "points in its shapes" },
  wkt_points = { 1e6, "points" }, -- each also makes an edge, and corners of walls
  steps = { 3e7, "steps to untangle its outlines" },
}

---@class throng.maps.Budget
---@field private spent table<string, number>
local Budget = {}
Budget.__index = Budget

---@param total string a key of TOTALS
---@param amount number
---@param place string
function Budget:spend(total, amount, place)
  local spent = (self.spent[total] or 0) + amount
  self.spent[total] = spent
  if spent > TOTALS[total][1] then
    refusal.raise(place, "the map is too large: the limit is %d %s", TOTALS[total][1], TOTALS[total][2])
  end
end

---@return throng.maps.Budget
function limits.budget() return setmetatable({ spent = {} }, Budget) end

--- The end of a message about a file that nests too deeply.
limits.TOO_DEEP = ("nests more than %d levels deep"):format(limits.NESTING)

return limits
