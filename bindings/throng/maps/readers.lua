-- Reads a map's file, of any format, into plain tables. Each reader is loaded when such a file is first opened.
local files = require "throng.maps.files"
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local readers = {}

--- What a reader is asked for.
---@class throng.maps.Job
---@field path string
---@field map throng.Map the scene's keys
---@field tile number the scene's units in a tile
---@field meter number the same in a metre
---@field obstacles string[] layers that block
---@field project? string|false the path of a Tiled project; nil to look for one
---@field keys table<string, table<string, boolean>> the properties that are ours, by sort of thing
---@field budget throng.maps.Budget

---@alias throng.maps.WallKeys { height: number?, transparent: boolean?, floor: string? }

---@class throng.maps.Wall
---@field shape throng.Shape
---@field keys? throng.maps.WallKeys
---@field place string where it comes from, for messages

---@class throng.maps.Thing
---@field sort string
---@field name string
---@field entry table as a scene would declare it
---@field place string
---@field places table<string, string> where each key is first given

---@class throng.maps.Level
---@field path? string
---@field bounds number[] x, y, w, h
---@field walls throng.maps.Wall[]
---@field things? throng.maps.Thing[]
---@field contents? throng.MapContents
---@field baked? string the bytes of a .level, if it was made from a mesh

---@param text string
---@param job throng.maps.Job
---@return throng.maps.Level
local function read_movingai(text, job)
  local map, message = require("throng.maps.movingai").read(text, job.tile)
  if not map then return refusal.raise(job.path, "%s", message) end
  local walls = {}
  for i, rect in ipairs(map.obstacles) do
    walls[i] = { shape = { type = "rect", x = rect[1], y = rect[2], w = rect[3], h = rect[4] }, place = job.path }
  end
  return { bounds = { 0, 0, map.size[1], map.size[2] }, walls = walls }
end

local function read_wkt(text, job) return require("throng.maps.wkt").read(text, job) end

local function read_tiled(text, job) return require("throng.maps.tiled.map").read(text, job) end

local function read_baked(bytes, job) return require("throng.maps.meshes.baked").read(bytes, job) end

local function read_mesh(bytes, job)
  local baked = require("throng.maps.meshes.baker").bake(bytes, job)
  local level = read_baked(baked, job)
  level.baked = baked
  return level
end

local READERS = {
  map = read_movingai,
  wkt = read_wkt,
  tmx = read_tiled,
  tmj = read_tiled,
  json = read_tiled,
  lua = read_tiled,
  gltf = read_mesh,
  glb = read_mesh,
  obj = read_mesh,
  level = read_baked,
}
local ENDINGS = ".tmx, .tmj, .json, .lua, .map, .wkt, .gltf, .glb, .obj or .level"
local MESH_KEYS = { "up", "height", "step", "slope", "cell" }

---@param job throng.maps.Job
---@param reader function
local function check_mesh_keys(job, reader)
  local baked_in = "a baked level takes no '%s'; give that to `throng bake`"
  if job.map.tile and reader == read_baked then refusal.raise(job.path, baked_in, "tile") end
  for _, key in ipairs(reader == read_mesh and {} or MESH_KEYS) do
    if job.map[key] then refusal.raise(job.path, reader == read_baked and baked_in or "only a mesh has '%s'", key) end
  end
end

---@param job throng.maps.Job
---@return throng.maps.Level
local function read(job)
  local reader = READERS[files.ending(job.path)]
  if not reader then refusal.raise(job.path, "a map's name must end in %s", ENDINGS) end
  check_mesh_keys(job, reader)
  if job.obstacles[1] and reader ~= read_tiled then
    refusal.raise(job.path, "only a Tiled map has layers to list in 'obstacles'")
  end
  if job.project and reader ~= read_tiled then refusal.raise(job.path, "only a Tiled map has a 'project'") end
  if job.project and files.ending(job.project) ~= "project" then
    refusal.raise(job.project, "a project's name must end in .tiled-project")
  end
  local is_text = reader ~= read_mesh and reader ~= read_baked
  local bytes, reason = files.read_bytes(job.path, job.budget, is_text and limits.FILE_BYTES or limits.MESH_BYTES)
  if not bytes then return refusal.raise("cannot read the map", "%s", reason) end
  local level = reader(is_text and files.as_text(bytes, job.path) or bytes, job)
  level.path = job.path
  return level
end

---@param folder string "" or ending in a slash
---@param map throng.Map
---@param meter number
---@param keys table<string, table<string, boolean>>
---@return throng.maps.Level? level
---@return string? message the file, the place and the cause
function readers.read(folder, map, meter, keys)
  return refusal.catch(read, {
    path = files.beside(folder, map.file),
    map = map,
    tile = (map.tile or 1) * meter,
    meter = meter,
    obstacles = map.obstacles or {},
    project = map.project and files.beside(folder, map.project),
    keys = keys,
    budget = limits.budget(),
  })
end

return readers
