-- Reading glTF, GLB and OBJ. Files that hold the same mesh must bake to the same bytes.
local gltf_writer = require "tests.lua.meshes.gltf_writer"
local meshes = require "tests.lua.meshes.meshes"
local modelling = require "tests.lua.meshes.modelling"
local samples = require "tests.lua.maps.map_samples"
local support = require "tests.lua.support"
local throng = require "throng"

local describe_baked = meshes.describer(describe, it, pending)

local function bake(name, text, map, others)
  local scene = samples.scene(name, text, { map = map }, others)
  return (throng.bake(scene.map))
end

local function assert_as(model, ...) assert.is_true(bake("clean.obj", model:obj()) == bake(...), "they differ") end

local function refused(name, text, ...) samples.assert_refused(samples.scene(name, text), name, ...) end

local function slab(x, y, w, h) return modelling.new():plane(x, y, w, h, 0) end

local function document_of(model, node)
  local document = gltf_writer.new()
  node = node or {}
  node.mesh = document:mesh(model)
  return document:place(node)
end

local SQUARE = "v 0 0 0\nv 0 0 6\nv 8 0 6\nv 8 0 0\n"

describe_baked("an OBJ", function()
  after_each(support.clean)

  for name, text in pairs {
    ["negative indices"] = SQUARE .. "f -4 -3 -2 -1\nv 90 0 90\n",
    ["triangles"] = SQUARE .. "f 1 2 3\nf 1 3 4",
    ["texture and normal indices"] = SQUARE .. "vt 0 0\nvn 0 1 0\nf 1/1/1 2/1 3//1 4/1/1\n",
    ["a missing .mtl, groups and lines"] = "mtllib gone.mtl\no A\n"
      .. SQUARE
      .. "g b\nusemtl c\ns off\nl 1 3\nf 1 2 3 4\n",
    ["comments after statements"] = "# a\n" .. SQUARE:gsub("\n", " # b\n") .. "f 1 2 3 4 # 5\n",
    ["continued lines"] = SQUARE .. "f 1 2 \\\r\n 3 4\n",
    ["a byte order mark, tabs and CR LF"] = "\239\187\191"
      .. (SQUARE .. "f 1 2 3 4\n"):gsub("\n", "\r\n"):gsub(" ", "\t"),
    ["lone CRs"] = (SQUARE .. "f 1 2 3 4\n"):gsub("\n", "\r"),
    ["colours and exponents"] = "v 0 0 0 1 0 0\nv -0.0 .0 6. 1 0 0\nv 0.8E+1 0 60e-1 1 0 0\nv +8 0 0 1 0 0\nf 1 2 3 4",
    ["faces before vertices"] = "f 1 2 3 4\n" .. SQUARE,
    ["its faces turned down"] = SQUARE .. "f 4 3 2 1",
  } do
    it("may have " .. name, function() assert_as(slab(0, 0, 8, 6), "a.OBJ", text) end)
  end

  it("may have concave faces, from whichever corner they start", function()
    local corners = { { 0, 0 }, { 9, 0 }, { 9, 8 }, { 6, 8 }, { 6, 2 }, { 3, 2 }, { 3, 8 }, { 0, 8 }, { 0, 4 } }
    for first = 0, #corners - 1 do
      local face = {}
      for i = 1, #corners do
        face[i] = { corners[(first + i) % #corners + 1][1], corners[(first + i) % #corners + 1][2], 0 }
      end
      assert_as(
        slab(0, 0, 9, 2):plane(0, 2, 3, 6, 0):plane(6, 2, 3, 6, 0),
        "a.obj",
        modelling.new():face(unpack(face)):obj()
      )
    end
  end)

  it("may have Z up, or be in other units", function()
    assert_as(modelling.gallery(), "a.obj", modelling.gallery():obj "z", { up = "z" })
    assert_as(slab(0, 0, 8, 6), "a.obj", slab(0, 0, 800, 600):obj(), { tile = 0.01 })
  end)

  it("is refused with the line and the cause", function()
    refused("a.obj", "v 0 0 0\nv 1,5 0 0\n", ":2:", "expected a number", "'1,5'")
    refused("a.obj", "v nan 0 0\n", ":1:", "'nan'")
    refused("a.obj", "\nv 1e99 0 0\n", ":2:", "from the origin")
    refused("a.obj", "v 1 2\n", ":1:", "needs 3 numbers")
    refused("a.obj", SQUARE .. "f 1 2 5\n", ":5:", "no vertex 5")
    refused("a.obj", SQUARE .. "f 0 1 2\n", ":5:", "no vertex 0")
    refused("a.obj", SQUARE .. "f 1 2 -5\n", ":5:", "no vertex -5")
    refused("a.obj", SQUARE .. "f 1 2 3\nf 1 3", ":6:", "needs 3 vertices")
    refused("a.obj", SQUARE .. "f 1 2 4294967299\n", ":5:", "the number of a vertex")
    refused("a.obj", SQUARE, "no faces")
    refused("a.obj", "", "no faces")
    refused("a.obj", SQUARE:gsub(".", "%0\0"), "UTF-16")
  end)

  it("is refused when it is too large, or has no ground, with the key that would help", function()
    refused("a.obj", slab(0, 0, 8000, 6000):obj(), "too large", "8000 by 6000", "'tile'")
    refused("a.obj", slab(0, 0, 8, 6):plane(0, 0, 8, 6, 900):obj(), "too tall")
    refused("a.obj", slab(0, 0, 8, 6):obj "z", "no ground", "'up'")
  end)
end)

describe_baked("a glTF", function()
  after_each(support.clean)

  it("may be a GLB, embed its buffer, or keep it beside it", function()
    local model = modelling.new():box(0, 0, 8, 6, -1, 0):box(2, 2, 1, 1, 0, 3)
    local document = document_of(model)
    document.root.images =
      { { uri = "gone.png" }, { uri = "data:image/png;base64,AAAA" }, { bufferView = 0, mimeType = "image/png" } }
    assert_as(model, "a.glb", document:glb())
    assert_as(model, "a.gltf", "\239\187\191" .. document:gltf())
    assert_as(
      model,
      "a.gltf",
      document:gltf "./caf%C3%A9%20a+b.bin",
      nil,
      { ["café a+b.bin"] = document.data .. "more" }
    )
  end)

  it("places meshes by their nodes, and leaves out those of other scenes", function()
    local document = gltf_writer.new()
    local mesh = document:mesh(slab(0, 0, 2, 1))
    local child = document:add("nodes", { mesh = mesh, scale = { 4, 1, 3 }, translation = { 1, 0, 0 } })
    document:place {
      children = { child },
      rotation = { 0, math.sqrt(0.5), 0, math.sqrt(0.5) },
      translation = { 0, 2, 20 },
    }
    document:place { mesh = mesh, matrix = { 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 5, 0, 30, 1, 0, 1 } }
    document:add("scenes", { nodes = { document:add("nodes", { mesh = mesh }) } })
    assert_as(modelling.new():plane(0, 11, 3, 8, 2):plane(30, 0, 4, 5, 1), "a.glb", document:glb())
  end)

  it("keeps the outside of a mirrored solid outside", function()
    local document = document_of(modelling.new():box(0, 0, 8, 6, -3, 0), { scale = { -1, 1, 1 } })
    assert_as(slab(-8, 0, 8, 6), "a.glb", document:glb())
  end)

  it("may have strips, fans, lines, strides, sparse and quantized points, and instances", function()
    local function of_primitive(make, node)
      local document = gltf_writer.new()
      local position, mode = make(document)
      node = node or {}
      node.mesh = document:add("meshes", { primitives = { { attributes = { POSITION = position }, mode = mode } } })
      return document:place(node)
    end
    local FAN = { 0, 0, 0, 0, 0, 6, 8, 0, 6, 8, 0, 0 }
    for _, document in ipairs {
      of_primitive(function(d) return d:accessor("float", 3, FAN), 6 end),
      of_primitive(function(d) return d:accessor("float", 3, { 0, 0, 0, 0, 0, 6, 8, 0, 0, 8, 0, 6 }), 5 end),
      of_primitive(function(d)
        d:accessor("int16_t", 4, { 0, 0, 0, 9, 0, 0, 32767, 9, 32767, 0, 32767, 9, 32767, 0, 0, 9 })
        d.root.accessors[1].type, d.root.accessors[1].normalized, d.root.bufferViews[1].byteStride = "VEC3", true, 8
        return 0, 6
      end, { scale = { 8, 1, 6 } }),
      of_primitive(function(d)
        local indices = { bufferView = d:view("uint8_t", { 1, 2, 3 }), componentType = 5121 }
        local sparse = { count = 3, indices = indices, values = { bufferView = d:view("float", { unpack(FAN, 4) }) } }
        return d:add("accessors", { componentType = 5126, type = "VEC3", count = 4, sparse = sparse }), 6
      end),
    } do
      table.insert(
        document.root.meshes[1].primitives,
        { attributes = { POSITION = document:accessor("float", 3, { 0, 0, 0, 9, 1, 9, 9, 1, 0 }) }, mode = 3 }
      )
      assert_as(slab(0, 0, 8, 6), "a.glb", document:glb())
    end
    local document = document_of(slab(0, 0, 4, 6))
    local attributes = { TRANSLATION = document:accessor("float", 3, { 0, 0, 0, 4, 0, 0 }) }
    document.root.nodes[1].extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } }
    assert_as(slab(0, 0, 8, 6), "a.glb", document:glb())
  end)

  it("is refused with the cause", function()
    for cause, change in pairs {
      ["compressed with Draco"] = function(root) root.extensionsRequired = { "KHR_draco_mesh_compression" } end,
      ["not glTF 2"] = function(root) root.asset.version = "1.0" end,
      ["lies within itself"] = function(root) root.nodes[1].children = { 0 } end,
      ["no mesh 7"] = function(root) root.nodes[1].mesh = 7 end,
      ["past the end of bufferView 0"] = function(root) root.accessors[1].count = 5 end,
      ["past the end of its buffer"] = function(root) root.bufferViews[1].byteOffset = 2 ^ 40 end,
      ["accessor 0 is too large"] = function(root) root.accessors[1].count = 2 ^ 40 end,
      ["has no vertex 3"] = function(root) root.accessors[1].count = 3 end,
      ["nests more than"] = function(root)
        for _ = 1, 200 do
          root.extras = { root.extras }
        end
      end,
    } do
      local document = document_of(slab(0, 0, 8, 6))
      change(document.root)
      refused("a.glb", document:glb(), cause)
    end
    local document = document_of(slab(0, 0, 8, 6))
    refused("a.glb", document:glb():sub(1, -2), "cut short")
    refused("a.glb", "version https://git-lfs", "expected glTF or GLB")
    refused("a.gltf", document:gltf "gone.bin", "cannot read its buffer", "gone.bin")
    refused("a.gltf", document:gltf "file:///a.bin", "a file beside it")
    refused("a.gltf", document:gltf "a.gltf":gsub('"buffers":.-%d+', '"buffers":[{"byteLength":1e9'), "too large")
  end)
end)
