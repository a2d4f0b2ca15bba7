-- Mutates a mesh or a baked level, and has a world apply it from memory.
local cases = require "tests.fuzz.cases"
local gltf_writer = require "tests.lua.meshes.gltf_writer"
local map_mutations = require "tests.fuzz.map_mutations"
local modelling = require "tests.lua.meshes.modelling"
local throng = require "throng"

local pick = cases.pick

--- A ramp up to a deck over a yard.
local function model()
  local yard = modelling.new():plane(0, 0, 9, 5, 0)
  return yard:box(6, 0, 3, 5, 2.3, 2.5):plane(1, 1, 5, 2, 0, 2.5)
end

--- What exporters write besides the geometry. tinygltf parses it all.
local TRIMMINGS = [[{
  "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 1], "baseColorTexture": { "index": 0 } },
    "normalTexture": { "index": 0, "scale": 1 }, "emissiveFactor": [0, 0, 0], "extras": { "a": [1, "b", null] } }],
  "textures": [{ "source": 0, "sampler": 0 }], "samplers": [{ "wrapS": 10497 }],
  "images": [{ "bufferView": 1, "mimeType": "image/png" }, { "uri": "a.png" }, { "uri": "data:image/png;base64,AAAA" }],
  "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.7, "znear": 0.1 } }],
  "skins": [{ "joints": [0], "inverseBindMatrices": 0 }],
  "animations": [{ "channels": [{ "sampler": 0, "target": { "node": 0, "path": "scale" } }],
    "samplers": [{ "input": 0, "output": 0 }] }],
  "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "spot", "spot": { "outerConeAngle": 1 } }] } }
}]]

local function document()
  local made = gltf_writer.new()
  local mesh = made:mesh(model())
  local indices = { bufferView = made:view("uint8_t", { 1 }), componentType = 5121 }
  made.root.accessors[1].sparse =
    { count = 1, indices = indices, values = { bufferView = made:view("float", { 10, 0, 0 }) } }
  local instancing = { attributes = { TRANSLATION = made:accessor("float", 3, { 0, 0, 0, 0, 0, 5 }) } }
  local child =
    made:add("nodes", { mesh = mesh, scale = { -1, 1, 1 }, extensions = { EXT_mesh_gpu_instancing = instancing } })
  for key, value in pairs((require("dkjson").decode(TRIMMINGS))) do
    made.root[key] = value
  end
  return made:place { children = { child }, rotation = { 0, 0.6, 0, 0.8 }, translation = { 1, 2, 3 } }
end

local function with_bytes_changed(bytes)
  for _ = 1, pick { 1, 1, 2, 5 } do
    local at = math.random(#bytes)
    local new = pick { string.char(math.random(0, 255)), string.char(math.random(0, 8)), "\255\255\255\127", "" }
    bytes = bytes:sub(1, at - 1) .. new .. bytes:sub(at + math.max(1, #new))
  end
  return bytes
end

local function with_checksum(bytes)
  local low, high = 1, 0
  for at = 1, #bytes do
    low = (low + bytes:byte(at)) % 65521
    high = (high + low) % 65521
  end
  local rest = 2 * (high * 65536 + low)
  while rest >= 128 do
    bytes, rest = bytes .. string.char(128 + rest % 128), math.floor(rest / 128)
  end
  return bytes .. string.char(rest)
end

local function mutated(text)
  for _ = 1, pick { 1, 1, 2, 3 } do
    text = map_mutations.mutate(text)
  end
  return text
end

--- Each gives the map's name, and the files.
local FORMATS = {}

function FORMATS.obj() return "a.obj", { ["a.obj"] = mutated(model():obj()) } end

function FORMATS.gltf()
  local made, way = document(), math.random(5)
  if way == 1 then return "a.glb", { ["a.glb"] = with_bytes_changed(made:glb()) } end
  if way == 2 then return "a.gltf", { ["a.gltf"] = made:gltf "a.bin", ["a.bin"] = with_bytes_changed(made.data) } end
  if way == 3 then return "a.gltf", { ["a.gltf"] = mutated(made:gltf()) } end
  return "a.glb", { ["a.glb"] = gltf_writer.glb(mutated(made:json()), made.data) }
end

function FORMATS.level()
  local body = assert(throng.read_file "tests/maps/gallery.level"):match "^(.*[%z\1-\127])[\128-\255]*.$"
  -- Most of the file is heights, and its counts and outlines come first.
  local split = pick { 80, #body - 20, #body }
  local head, tail = body:sub(1, split), body:sub(split + 1)
  body = split == #body - 20 and head .. with_bytes_changed(tail) or with_bytes_changed(head) .. tail
  return "a.level", { ["a.level"] = with_checksum(body) }
end

return function(format) return map_mutations.play(FORMATS[format]()) end
