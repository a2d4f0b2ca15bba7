-- Has libmeshbaker turn a glTF, GLB or OBJ file into the bytes of a baked level.
local ffi = require "ffi"
local files = require "throng.maps.files"
local native = require "throng.ffi.native"
local refusal = require "throng.maps.refusal"

local baker = {}

-- As in runtime/baker/baker.h. The types have no names, since those cannot be declared twice in a Lua state.
ffi.cdef [[
void throng_baker_bake(const void *job, void *result);
void throng_baker_free(void *result);
]]
local Bytes = ffi.typeof "struct { const char *bytes; size_t size; }"
local BytesArray = ffi.typeof("$[?]", Bytes)
local Job = ffi.typeof(
  [[struct {
    $ file; const $ *buffers; int32_t buffer_count; bool is_obj, z_up; double unit, height, step, cell, slope;
  }]],
  Bytes,
  Bytes
)
local Result = ffi.typeof "struct { char *level; size_t size; int32_t line; char message[400]; }"

local LIBRARY = "libmeshbaker" .. native.EXTENSION
local HEIGHT, STEP, SLOPE = 1.8, 0.4, 45

--- Saving a scene reads its map again, and most saves leave the mesh alone.
---@type { inputs: string[], level: string }
local last = { inputs = {}, level = "" }

---@param path string
---@return any namespace
local function library(path)
  local namespace, reason = native.open(LIBRARY, true)
  local message = "reading a mesh needs %s, %s. Open the .level that `throng bake` makes of it instead"
  return namespace
    or refusal.raise(path, message, LIBRARY, reason and "which cannot be loaded: " .. reason or "which is not here")
end

---@param inputs string[]
---@return boolean
local function is_as_last(inputs)
  for i, input in ipairs(inputs) do
    if input ~= last.inputs[i] then return false end
  end
  return #inputs == #last.inputs
end

---@param path string
---@param result any
---@return any never
local function refuse(path, result)
  local message = ffi.string(result.message):gsub("[^ -~]", "?")
  refusal.raise(result.line > 0 and ("%s:%d"):format(path, result.line) or path, "%s", message)
end

---@param text string the file's bytes
---@param job throng.maps.Job
---@return string level
function baker.bake(text, job)
  local namespace, map, is_obj = library(job.path), job.map, files.ending(job.path) == "obj"
  local buffers = {}
  if is_obj then
    text = files.as_text(text, job.path)
  else
    text, buffers = require("throng.maps.meshes.gltf").prepare(text, job)
  end
  local request = Job() --[[@as any]]
  request.is_obj, request.z_up, request.unit, request.cell = is_obj, map.up == "z", map.tile or 1, map.cell or 0
  request.height, request.step, request.slope = map.height or HEIGHT, map.step or STEP, map.slope or SLOPE
  if request.step >= request.height then
    refusal.raise(job.path, "the 'step' of %g m must be less than the 'height' of %g m", request.step, request.height)
  end
  local inputs = { ffi.string(request, ffi.sizeof(Job)), text, unpack(buffers) }
  if is_as_last(inputs) then return last.level end

  local array, result = BytesArray(#buffers), Result() --[[@as any]]
  for i, bytes in ipairs(buffers) do
    array[i - 1].bytes, array[i - 1].size = bytes, #bytes
  end
  request.file.bytes, request.file.size, request.buffers, request.buffer_count = text, #text, array, #buffers
  last = { inputs = {}, level = "", array = array } -- a pointer would not keep it
  namespace.throng_baker_bake(request, result)
  if result.level == nil then refuse(job.path, result) end
  last = { inputs = inputs, level = ffi.string(result.level, result.size) }
  namespace.throng_baker_free(result)
  return last.level
end

return baker
