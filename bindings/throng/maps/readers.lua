-- Reads a map's file, of any format, into plain tables. Each reader is loaded when such a file is first opened.
local files = require "throng.maps.files"
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local readers = {}

--- What a reader is asked for.
---@class throng.maps.Job
---@field path string
---@field tile number the scene's units in a tile
---@field meter number the same in a metre
---@field obstacles string[] layers that block
---@field project? string|false the path of a Tiled project; nil to look for one
---@field keys table<string, table<string, boolean>> the properties that are ours, by sort of thing
---@field budget throng.maps.Budget

---@alias throng.maps.WallKeys { height: number?, transparent: boolean? }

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

local READERS =
  { map = read_movingai, wkt = read_wkt, tmx = read_tiled, tmj = read_tiled, json = read_tiled, lua = read_tiled }

---@param job throng.maps.Job
---@return throng.maps.Level
local function read(job)
  local reader = READERS[files.ending(job.path)]
  if not reader then refusal.raise(job.path, "a map's name must end in .tmx, .tmj, .json, .lua, .map or .wkt") end
  if job.obstacles[1] and reader ~= read_tiled then
    refusal.raise(job.path, "only a Tiled map has layers to list in 'obstacles'")
  end
  if job.project and reader ~= read_tiled then refusal.raise(job.path, "only a Tiled map has a 'project'") end
  if job.project and files.ending(job.project) ~= "project" then
    refusal.raise(job.project, "a project's name must end in .tiled-project")
  end
  local text, reason = files.read(job.path, job.budget)
  local level = reader(text or refusal.raise("cannot read the map", "%s", reason), job)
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
    tile = (map.tile or 1) * meter,
    meter = meter,
    obstacles = map.obstacles or {},
    project = map.project and files.beside(folder, map.project),
    keys = keys,
    budget = limits.budget(),
  })
end

return readers
