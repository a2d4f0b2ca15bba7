-- Reads well-known text. Its polygons are the ground that can be walked, and all else within their box is wall.
local limits = require "throng.maps.limits"
local outlines = require "throng.maps.outlines"
local refusal = require "throng.maps.refusal"
local sweep = require "throng.maps.sweep"

local wkt = {}

local FARTHEST = 1e12
local MOST_NUMBERS = 4 -- x, y, z and m
local UNKNOWN = { nan = true, inf = true, infinity = true, null = true }
local DEGREES = { ["4326"] = true, ["4258"] = true, ["4269"] = true, ["4979"] = true } -- the usual SRIDs that have them

---@class throng.maps.WktParser
---@field text string
---@field at integer the next byte that is not blank
---@field job throng.maps.Job
---@field polygons throng.maps.Polygon[]
local Parser = {}
Parser.__index = Parser

---@param wanted string
function Parser:expected(wanted) return refusal.unexpected(self.job.path, self.text, self.at, wanted) end

---@param cause string
function Parser:refuse(cause) refusal.raise(refusal.place(self.job.path, self.text, self.at), "%s", cause) end

--- Takes what the pattern matches, if it is next.
---@param pattern string anchored
---@return string?
function Parser:take(pattern)
  local found = self.text:match(pattern, self.at)
  if found then self.at = self.text:match("^%s*()", self.at + #found) end
  return found
end

--- Reads EMPTY, or items in brackets.
---@param read_item fun()
function Parser:list(read_item)
  self.job.budget:spend("values", 1, self.job.path)
  if self:take("^[Ee][Mm][Pp][Tt][Yy]") then return end
  if not self:take("^%(") then self:expected("'(' or EMPTY") end
  repeat
    read_item()
  until not self:take("^,")
  if not self:take("^%)") then self:expected("',' or ')'") end
end

---@return number in the scene's units
function Parser:number()
  local word = self.text:match("^[%d.eE+-]*", self.at)
  local number = tonumber(word)
  if not number or math.abs(number) > FARTHEST then self:expected(("a number within %g of 0"):format(FARTHEST)) end
  self.at = self.text:match("^%s*()", self.at + #word)
  return number * self.job.tile
end

--- Passes over a Z or an M, if one is next. Tools write those that they do not know as NaN or as a vast number.
---@return boolean
function Parser:skip_measure()
  local word = self.text:match("^[%w.+-]*", self.at)
  return (UNKNOWN[word:lower():match("^[+-]?(.*)")] or tonumber(word)) and self:take("^[%w.+-]*") and true or false
end

--- A ring need not repeat its first point.
---@return number[]
function Parser:ring()
  local points, width = {}, nil
  self:list(function()
    self.job.budget:spend("wkt_points", 1, self.job.path)
    local x, y, count = self:number(), self:number(), 2
    while count < MOST_NUMBERS and self:skip_measure() do
      count = count + 1
    end
    if count ~= (width or count) then
      self:refuse(("this point has %d numbers, but its ring's first has %d"):format(count, width))
    end
    points[#points + 1], points[#points + 2], width = x, y, count
  end)
  local closes = points[1] == points[#points - 1] and points[2] == points[#points]
  if #points > 0 and #points < (closes and 8 or 6) then self:refuse("a ring needs at least 3 corners") end
  return points
end

function Parser:polygon()
  local rings = {}
  self:list(function() rings[#rings + 1] = self:ring() end)
  if rings[1] and rings[1][1] then self.polygons[#self.polygons + 1] = rings end
end

---@param depth integer
function Parser:geometry(depth)
  if depth > limits.NESTING then self:refuse("the collection " .. limits.TOO_DEEP) end
  local word = self.text:match("^%a*", self.at):upper():gsub("Z?M?$", "")
  local items = {
    MULTIPOLYGON = function() self:polygon() end,
    GEOMETRYCOLLECTION = function() self:geometry(depth + 1) end,
  }
  if word ~= "POLYGON" and not items[word] then self:expected("POLYGON, MULTIPOLYGON or GEOMETRYCOLLECTION") end
  self:take("^%a*")
  self:take("^[Zz]?[Mm]?")
  if word == "POLYGON" then return self:polygon() end
  self:list(items[word])
end

--- In degrees, a town is a speck. An SRID alone is not believed, since databases put 4326 on plans of any kind.
---@param box number[] left, top, right and bottom, in the scene's units
---@param srid? string
---@param job throng.maps.Job
---@return boolean
local function is_in_degrees(box, srid, job)
  local farthest = math.max(-box[1], -box[2], box[3], box[4]) / job.tile
  local is_speck = math.max(box[3] - box[1], box[4] - box[2]) < job.meter
  local is_off_origin = box[1] * box[3] > 0 or box[2] * box[4] > 0
  return farthest <= 360 and (is_speck or DEGREES[srid] and is_off_origin and job.tile == job.meter) or false
end

---@param text string
---@param job throng.maps.Job
---@return throng.maps.Level
function wkt.read(text, job)
  local parser = setmetatable({ text = text, at = text:match("^%s*()"), job = job, polygons = {} }, Parser)
  local srid
  repeat -- some tools write a geometry on each line
    srid = (parser:take("^[Ss][Rr][Ii][Dd]%s*=%s*%-?%d+%s*;") or ""):match("%d+") or srid
    parser:geometry(1)
    parser:take("^;")
  until parser.at > #text

  local box
  for _, polygon in ipairs(parser.polygons) do
    box = outlines.box(polygon[1], box)
  end
  if not box or box[1] == box[3] or box[2] == box[4] then refusal.raise(job.path, "it has no ground to walk on") end
  local w, h, walls = box[3] - box[1], box[4] - box[2], {}
  if is_in_degrees(box, srid, job) then
    local message = "it seems to be in degrees of longitude and latitude, since it spans %.3g by %.3g from %.6g, %.6g;"
      .. " project it to metres, as in UTM, or give the metres in its unit as 'tile'"
    refusal.raise(job.path, message, w / job.tile, h / job.tile, box[1] / job.tile, box[2] / job.tile)
  end
  for _, points in ipairs(sweep.outside(parser.polygons, box, job.budget, job.path)) do
    local shape, has_width = outlines.shape(points, job.meter, math.max(w, h))
    if shape and has_width then walls[#walls + 1] = { shape = shape, place = job.path } end
  end
  return { bounds = { box[1], box[2], w, h }, walls = walls }
end

return wkt
