-- The floors, walls, seams and heights that a mesh gives, as people walk them.
local meshes = require "tests.lua.meshes.meshes"
local modelling = require "tests.lua.meshes.modelling"
local samples = require "tests.lua.maps.map_samples"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"

local describe_baked = meshes.describer(describe, it, pending)
local turn, way = modelling.turn, meshes.way

local function yard() return modelling.new():plane(0, 0, 20, 10, 0) end

local function storeys(world)
  local list = {}
  for i, floor in ipairs(world:floors()) do
    list[i] = ("%s %g"):format(floor.name, math.floor(floor.z * 100 + 0.5) / 100)
  end
  return list
end

local function angles()
  math.randomseed(seeds.vary(1))
  return { 0, math.random() * math.pi, (1 + math.random()) * math.pi }
end

describe_baked("a level from a mesh", function()
  after_each(support.clean)

  it("has a floor for each storey, and true heights on the ramp between them", function()
    for _, angle in ipairs(angles()) do
      local world = meshes.world(modelling.gallery():turned(angle))
      assert.same({ "ground 0", "floor1 4" }, storeys(world))
      meshes.walk(world, turn({ 25, 3, 0 }, angle), turn({ 25, 3, 4 }, angle), function(x, y, z)
        local at = turn({ x, y }, -angle)
        local is_on_ramp = at[1] > 11.5 and at[1] < 20 and at[2] > 8 and at[2] < 11
        if is_on_ramp then assert.near(0.4 * (at[1] - 10), z, 0.12) end
        assert.is_true(at[1] < 11.5 or is_on_ramp or math.min(math.abs(z), math.abs(z - 4)) < 0.1)
      end)
    end
  end)

  for name, case in pairs {
    ["stairs above one another"] = { modelling.tower(4), { 2, 2, 0 }, { 2, 2, 9 } },
    ["a tight stairwell"] = { modelling.stairwell(), { 15, 6, 0 }, { 2, 6, 3 } },
    ["a winding ramp"] = {
      modelling.new():plane(-9, -9, 18, 18, 0):helix(0, 0, 3, 6, 0, 3, 2.25),
      { 8, 8, 0 },
      { 4.5, 0, 6 },
    },
    ["a spiral stair"] = {
      modelling.new():plane(-5, -5, 10, 10, 0):helix(0, 0, 0.5, 1.8, 0, 2.8, 2.25),
      { 4, 4, 0 },
      { 1.1, 0, 5.6 },
    },
  } do
    it("is climbed and descended without a jump, by " .. name, function()
      for _, angle in ipairs(angles()) do
        local world, low, high = meshes.world(case[1]:turned(angle)), turn(case[2], angle), turn(case[3], angle)
        for _, ends in ipairs { { low, high }, { high, low } } do
          local before = ends[1]
          meshes.walk(world, ends[1], ends[2], function(x, y, z)
            support.near(before[1], before[2], 0.1, x, y)
            assert.near(before[3], z, 0.25)
            before = { x, y, z }
          end)
        end
      end
    end)
  end

  it("keeps a door as wide as it is, and a slanted wall straight", function()
    local model = yard():box(10, 0, 0.2, 4.5, 0, 3):box(10, 5.5, 0.2, 4.5, 0, 3)
    local world = meshes.world(model)
    assert.is_number(way(world, { 2, 2, 0 }, { 18, 2, 0 }, { radius = 0.46 }))
    assert.is_nil(way(world, { 2, 2, 0 }, { 18, 2, 0 }, { radius = 0.54 }))
    local shapes = meshes.world(yard():turned(0.4)):floors()[1].shapes
    assert.same({ 1, 8 }, { #shapes, #shapes[1].points })
  end)

  it("minds the step, the slope and the headroom", function()
    for key, case in pairs {
      step = { yard():box(10, 0, 10, 10, 0, 0.5), 0.5, 0.55 },
      slope = { yard():box(9, 0, 2, 10, 0, 0, 2.6):box(11, 0, 9, 10, 0, 2.6), 2.6, 55 },
      height = { yard():box(9, 0, 0.5, 10, 1.5, 3), 0, 1.4 },
    } do
      assert.is_nil(way(meshes.world(case[1]), { 2, 5, 0 }, { 18, 5, case[2] }), key)
      assert.near(16, way(meshes.world(case[1], { [key] = case[3] }), { 2, 5, 0 }, { 18, 5, case[2] }), 0.1)
    end
  end)

  it("has a gap at a ledge, across which no height bleeds", function()
    local world = meshes.world(yard():box(5, 0, 5, 4, 0, 0, 1.5):box(10, 0, 10, 4, 0, 1.5))
    assert.same({ "ground 0" }, storeys(world))
    assert.near(1.5, select(2, world:surface { 15, 3.8 }), 0.02)
    assert.near(0, select(2, world:surface { 15, 4.2 }), 0.02)
    assert.is_true(way(world, { 15, 5, 0 }, { 15, 3, 1.5 }) > 15)
  end)

  it("has no ground within a solid, on a thin wall or on the back of a ceiling", function()
    local model = yard():box(2, 2, 4, 4, 0, 3):box(10, 1, 0.3, 8, 0, 2)
    local world = meshes.world(model:face({ 0, 0, 6 }, { 0, 10, 6 }, { 20, 10, 6 }, { 20, 0, 6 }))
    assert.same({ "ground 0", "floor1 3" }, storeys(world))
    assert.is_false(world:walkable(4, 4))
  end)

  it("follows the scene's meter, and takes things by their height", function()
    local goals = { top = { shape = { type = "circle", x = 250, y = 30, radius = 5 }, z = 40 } }
    local world = meshes.world(modelling.gallery(), nil, { meter = 10, goals = goals })
    assert.same({ "ground 0", "floor1 40" }, storeys(world))
    local walker = world:spawn { at = { 80, 95 }, goal = "top" }
    support.run_until(world, 40, function() return walker:status() == "arrived" end)
    assert.equal("floor1", walker:floor())
  end)

  it("is saved and restored with those who are on its ramp", function()
    local world = meshes.world(modelling.gallery())
    for i = 1, 10 do
      world:spawn({ at = { i, 9.5 } }):go { 25, 3, z = 4 }
    end
    world:step(150)
    local saved = world:save()
    world:step(150)
    local hash = world:hash()
    assert(world:restore(saved))
    world:step(150)
    assert.equal(hash, world:hash())
  end)

  it("follows its files when they change", function()
    local document = require("tests.lua.meshes.gltf_writer").new()
    document:place { mesh = document:mesh(yard()) }
    local folder = support.folder {
      ["scene.lua"] = "return { map = 'a.gltf' }",
      ["a.gltf"] = document:gltf "a.bin",
      ["a.bin"] = document.data,
    }
    local world = support.world(folder .. "/scene.lua")
    document.data = ""
    document:mesh(modelling.new():plane(0, 0, 20, 10, 2))
    support.write(folder .. "/a.bin", document.data)
    assert(world:reload())
    assert.same({ "ground 2" }, storeys(world))
  end)

  it("is watched, and less often when its file is large", function()
    local padding = ("#"):rep(5e6) .. "\n"
    local folder = support.folder { ["scene.lua"] = "return { map = 'a.obj' }", ["a.obj"] = padding .. yard():obj() }
    local world = support.world(folder .. "/scene.lua", { watch = true })
    support.write(folder .. "/a.obj", padding .. modelling.new():plane(0, 0, 20, 10, 2):obj())
    for frame = 1, 8 do
      world:update(0.1)
      if frame == 3 then assert.same({ "ground 0" }, storeys(world)) end
    end
    assert.same({ "ground 2" }, storeys(world))
  end)

  it("refuses keys that make no sense", function()
    local text = yard():obj()
    local function refused(map, ...) samples.assert_refused(samples.scene("a.obj", text, { map = map }), ...) end
    refused({ up = "x" }, "map.up", '"y" or "z"')
    refused({ slope = 90 }, "map.slope", "degrees")
    refused({ step = 2 }, "'step'", "'height'")
    samples.assert_refused(samples.scene("a.wkt", "", { map = { step = 1 } }), "only a mesh has 'step'")
  end)
end)
