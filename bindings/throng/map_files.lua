-- The scene's `map`: a file that gives the level's size and walls.
local check = require "throng.check"
local defs = require "throng.defs"
local errors = require "throng.errors"
local ffi = require "ffi"
local scene_files = require "throng.scene_files"
local scenes = require "throng.scenes"
local schema = require "throng.schema"
local shapes = require "throng.shapes"

---@class throng.Map
---@field file string relative to the scene
---@field tile? number metres per tile; 1

---@class throng.Scene
---@field map? string|throng.Map

--- By file name ending. Each is loaded when such a file is first opened.
local READERS = { map = "throng.maps.movingai" }

local map_keys = schema.new():field("file", check.name):field("tile", check.positive):require("file")
local new_obstacles = defs.maker("obstacle")

---@param map throng.Map
---@param meter number
---@param path string
---@return throng.MovingAiMap
local function read_file(map, meter, path)
  local reader = READERS[(map.file:match("%.(%w+)$") or ""):lower()]
  if not reader then errors.raise(path, "cannot read '%s': a map's name must end in .map", map.file) end
  local file = map.file:find("^/") and map.file or scene_files.folder() .. map.file
  local text, reason = scene_files.read(file)
  if not text then errors.raise(path, "%s", reason) end
  local level, message = require(reader).read(text, (map.tile or 1) * meter)
  if not level then errors.raise(path, "%s: %s", file, message) end
  return level
end

-- It is read after `obstacles`, and adds to them.
scenes.keys:add("map", function(plan, value, path)
  local map, def = {}, plan.def
  map_keys:read(map, type(value) == "string" and { file = value } or value, path)
  local level = read_file(map, def.meter, path)
  plan.bounds = plan.bounds or { 0, 0, level.size[1], level.size[2] }

  local own = def.obstacle_count
  local all = new_obstacles(own + #level.obstacles)
  if own > 0 then ffi.copy(all, def.obstacles, own * ffi.sizeof("ThrongObstacleDef")) end
  for i, rect in ipairs(level.obstacles) do
    shapes.write(all[own + i - 1], { type = "rect", x = rect[1], y = rect[2], w = rect[3], h = rect[4] }, path)
  end
  def.obstacles, def.obstacle_count = all, own + #level.obstacles
end)
