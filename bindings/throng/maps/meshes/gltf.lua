-- Checks what tinygltf takes on trust, and reads a glTF's other files for it, so that they are watched.
local files = require "throng.maps.files"
local json = require "throng.maps.json"
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"

local gltf = {}

local HEADER, CHUNK_HEADER = 12, 8 -- bytes

local COMPRESSIONS = {
  KHR_draco_mesh_compression = "Draco",
  EXT_meshopt_compression = "meshopt",
  KHR_meshopt_compression = "meshopt",
}

---@param bytes string
---@param offset integer
---@return integer
local function word_at(bytes, offset)
  local a, b, c, d = bytes:byte(offset + 1, offset + 4)
  return a + 256 * (b + 256 * (c + 256 * d))
end

---@param bytes string a GLB
---@param path string
---@return string json
local function first_chunk(bytes, path)
  if #bytes < HEADER + CHUNK_HEADER or #bytes < word_at(bytes, 8) then refusal.raise(path, "the GLB is cut short") end
  if word_at(bytes, 4) ~= 2 then refusal.raise(path, "it is a GLB of version %d; export it as 2", word_at(bytes, 4)) end
  local size, json_end = word_at(bytes, 8), HEADER + CHUNK_HEADER + word_at(bytes, HEADER)
  local data_start = json_end + CHUNK_HEADER
  if json_end ~= size and (data_start > size or data_start + word_at(bytes, json_end) > size) then
    refusal.raise(path, "the GLB is broken: a chunk runs past its end")
  end
  return (bytes:sub(HEADER + CHUNK_HEADER + 1, json_end):match("^%Z*")) -- some tools pad it with zeros
end

---@param value any
---@return table
local function table_of(value) return type(value) == "table" and value or {} end

---@param uri string
---@param size number
---@param job throng.maps.Job
---@return string bytes
local function read_buffer(uri, size, job)
  if uri:find("^%a[%w+.-]+:") or #uri > limits.WORD_BYTES then
    refusal.raise(job.path, "a buffer must be embedded, or be a file beside it, not %s", refusal.quote(uri))
  end
  local name = uri:gsub("%%(%x%x)", function(digits) return string.char(tonumber(digits, 16)) end)
  local path = files.beside(job.path, name)
  local bytes, reason = files.read_bytes(path, job.budget, limits.MESH_BYTES)
  if not bytes then return refusal.raise(job.path, "cannot read its buffer: %s", reason) end
  if #bytes < size then refusal.raise(path, "it has %d bytes, but %s needs %.0f", #bytes, job.path, size) end
  return bytes:sub(1, size)
end

---@param bytes string
---@param job throng.maps.Job
---@return string bytes without a byte order mark
---@return string[] buffers those that are in other files, in order
function gltf.prepare(bytes, job)
  local is_binary = bytes:sub(1, 4) == "glTF"
  if not is_binary then
    bytes = files.as_text(bytes, job.path)
    if not bytes:find("^%s*{") then refusal.unexpected(job.path, bytes, 1, "glTF or GLB") end
  end
  local root = table_of(json.parse(is_binary and first_chunk(bytes, job.path) or bytes, job.path, job.budget))
  local version = table_of(root.asset).version
  if type(version) ~= "string" or not version:find("^2%.") then
    refusal.raise(job.path, 'it is not glTF 2, since its asset.version is not "2.0"')
  end
  for _, name in ipairs(table_of(root.extensionsRequired)) do
    if COMPRESSIONS[name] then
      refusal.raise(job.path, "it is compressed with %s; export it again without compression", COMPRESSIONS[name])
    end
  end
  local buffers = {}
  for i, buffer in ipairs(table_of(root.buffers)) do
    local size, uri = table_of(buffer).byteLength, table_of(buffer).uri
    if type(size) ~= "number" or size < 1 or size % 1 ~= 0 then
      refusal.raise(job.path, "the byteLength of buffer %d must be a whole number from 1 up", i - 1)
    end
    job.budget:spend("buffer_bytes", size, job.path)
    local is_embedded = type(uri) ~= "string"
      or uri == ""
      or uri:find("^data:application/octet%-stream;base64,")
      or uri:find("^data:application/gltf%-buffer;base64,")
    if not is_embedded then table.insert(buffers, read_buffer(uri, size, job)) end
  end
  return bytes, buffers
end

return gltf
