-- Writes small glTF and GLB files.
local ffi = require "ffi"
local json = require "dkjson"

local writer = {}

local COMPONENTS = { uint8_t = 5121, int16_t = 5122, uint16_t = 5123, uint32_t = 5125, float = 5126 }
local TYPES = { "SCALAR", "VEC2", "VEC3", "VEC4" }
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local Document = {}
Document.__index = Document

local function packed(type, values)
  return ffi.string(ffi.new(type .. "[?]", #values, values), #values * ffi.sizeof(type))
end

local function padded(bytes, filler) return bytes .. filler:rep(-#bytes % 4) end

local function base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local a, b, c = group:byte(1, 3)
      local number, digits = (a * 256 + (b or 0)) * 256 + (c or 0), ""
      for place = 3, 3 - #group, -1 do
        local digit = math.floor(number / 64 ^ place) % 64 + 1
        digits = digits .. DIGITS:sub(digit, digit)
      end
      return padded(digits, "=")
    end)
  )
end

--- `root` is the JSON, and `data` the one buffer. Each method that adds something returns its index.
function writer.new()
  local root = { asset = { version = "2.0" }, scenes = { { nodes = {} } }, scene = 0 }
  root.nodes, root.meshes, root.accessors, root.bufferViews = {}, {}, {}, {}
  return setmetatable({ root = root, data = "" }, Document)
end

function Document:add(list, item)
  table.insert(self.root[list], item)
  return #self.root[list] - 1
end

function Document:view(type, values)
  local bytes, offset = packed(type, values), #self.data
  self.data = padded(self.data .. bytes, "\0")
  return self:add("bufferViews", { buffer = 0, byteOffset = offset, byteLength = #bytes })
end

function Document:accessor(type, width, values)
  local accessor = { componentType = COMPONENTS[type], type = TYPES[width], count = #values / width }
  accessor.bufferView = self:view(type, values)
  return self:add("accessors", accessor)
end

--- Of a model whose faces are convex.
function Document:mesh(model)
  local points, indices = {}, {}
  for _, face in ipairs(model.faces) do
    local first = #points / 3
    for i, point in ipairs(face) do
      points[#points + 1], points[#points + 2], points[#points + 3] = point[1], point[3], point[2]
      if i > 2 then
        indices[#indices + 1], indices[#indices + 2], indices[#indices + 3] = first, first + i - 1, first + i - 2
      end
    end
  end
  local attributes = { POSITION = self:accessor("float", 3, points) }
  return self:add(
    "meshes",
    { primitives = { { attributes = attributes, indices = self:accessor("uint16_t", 1, indices) } } }
  )
end

--- A node of the scene.
function Document:place(node)
  table.insert(self.root.scenes[1].nodes, self:add("nodes", node))
  return self
end

--- In the same order on every run.
local function encode(root)
  local keys, met = {}, {}
  local function gather(value)
    for key, item in pairs(type(value) == "table" and value or {}) do
      if type(key) == "string" and not met[key] then
        keys[#keys + 1], met[key] = key, true
      end
      gather(item)
    end
  end
  gather(root)
  table.sort(keys)
  return json.encode(root, { keyorder = keys, indent = true })
end

--- With its buffer in the file of that name, or else embedded.
function Document:gltf(uri)
  self.root.buffers =
    { { byteLength = #self.data, uri = uri or "data:application/octet-stream;base64," .. base64(self.data) } }
  return encode(self.root)
end

function writer.glb(text, data)
  text, data = padded(text, " "), padded(data, "\0")
  local chunks = packed("uint32_t", { #text }) .. "JSON" .. text .. packed("uint32_t", { #data }) .. "BIN\0" .. data
  return "glTF" .. packed("uint32_t", { 2, 12 + #chunks }) .. chunks
end

--- The JSON of its GLB.
function Document:json()
  self.root.buffers = { { byteLength = #self.data } }
  return encode(self.root)
end

function Document:glb() return writer.glb(self:json(), self.data) end

return writer
