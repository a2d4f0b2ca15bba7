-- Small maps for the specs of the map readers.
local assert = require "luassert"
local support = require "tests.lua.support"

local samples = {}

samples.TILESET = [[<tileset firstgid="1" tilewidth="10" tileheight="10">%s</tileset>]]
samples.BLOCKS = [[<properties><property name="collidable" type="bool" value="true"/></properties>]]
samples.PASSES = samples.BLOCKS:gsub("true", "false")

--- 10 x 10 tiles of 10 pixels, unless the attributes say otherwise. The body starts on line 2.
function samples.tmx(body, attributes)
  local defaults = { orientation = "orthogonal", width = 10, height = 10, tilewidth = 10, tileheight = 10 }
  local words = { "<map", attributes }
  for name, value in pairs(defaults) do
    if not (" " .. (attributes or "")):find(" " .. name .. "=") then
      table.insert(words, ('%s="%s"'):format(name, value))
    end
  end
  return table.concat(words, " ") .. ">\n" .. body .. "\n</map>"
end

--- Each row is a digit for each tile, or a dot for none.
function samples.layer(attributes, rows, inner)
  local csv = table.concat(rows):gsub("%.", "0"):gsub(".", "%0,"):sub(1, -2)
  local layer = '<layer width="%d" height="%d" %s>%s<data encoding="csv">%s</data></layer>'
  return layer:format(#rows[1], #rows, attributes, inner or "", csv)
end

function samples.objects(body, tag) return ("<objectgroup %s>%s</objectgroup>"):format(tag or "", body) end

--- From names and values in turn, untyped.
function samples.properties(...)
  local list, parts = { ... }, {}
  for i = 1, #list, 2 do
    parts[#parts + 1] = ('<property name="%s" value="%s"/>'):format(list[i], list[i + 1])
  end
  return "<properties>" .. table.concat(parts) .. "</properties>"
end

--- A scene with these keys whose map is the text, in a new folder that also holds the other files.
function samples.scene(name, text, keys, others)
  local scene, files = keys or {}, others or {}
  files[name], scene.map = text, scene.map or {}
  scene.map.file = support.folder(files) .. "/" .. name
  return scene
end

function samples.world(...) return support.world(samples.scene(...)) end

--- Each row has "#" for a tile whose middle is in a wall, and "." for one that is free.
function samples.assert_walls(rows, world)
  local found = {}
  for y, row in ipairs(rows) do
    found[y] = row:gsub("().", function(x) return world:walkable(x - 0.5, y - 0.5) and "." or "#" end)
  end
  assert.same(rows, found)
end

--- Asserts that a running world refuses the scene with these words, and stays as it was.
function samples.assert_refused(scene, ...)
  local world = support.world(support.square())
  world:spawn { at = { 5, 5 }, goal = "fish" }
  local hash, version = world:hash(), world:level_version()
  local applied, message = world:apply(scene)
  assert.is_nil(applied)
  support.contains(message, ...)
  assert.same({ hash, version }, { world:hash(), world:level_version() })
end

return samples
