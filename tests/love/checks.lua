-- A game that checks throng.love by its pixels. Its argument is the name under which it requires throng.
local graphics, filesystem = love.graphics, love.filesystem
local globals = {}
for name in pairs(_G) do
  globals[name] = true
end

local NAME = arg[#arg]
local helper = require(NAME .. ".love")
local throng = require(NAME)

local checks = {}
local function check(name, body) checks[#checks + 1] = { name, body } end

check("a function goes on where it was saved", function()
  local function earn(agent, world, ...)
    for _, wage in pairs { ... } do
      world.data.gold = world.data.gold + wage
      assert(pcall(agent.wait, agent, 0.1))
    end
  end
  local scene = { size = { 5, 5 }, behaviors = { work = function(agent, world) earn(agent, world, 1, 10, 100) end } }
  local world = throng.world(scene, { threads = 1 })
  world.data.gold = 0
  world:spawn { at = { 2, 2 }, behavior = "work" }
  for _ = 1, 12 do
    local bytes = world:save()
    world = throng.world(scene, { threads = 1 })
    assert(world:restore(bytes))
    world:step()
  end
  assert(world.data.gold == 111, world.data.gold)
end)

check("a saved game goes to the save directory", function()
  assert(throng.write_file("quick.sav", "gold"))
  assert(filesystem.read "quick.sav" == "gold" and throng.read_file "quick.sav" == "gold")
  assert(throng.write_file(filesystem.getSaveDirectory() .. "/quick.sav", "lead"))
  assert(throng.read_file "quick.sav" == "lead")
end)

local RED, GREEN, BLUE, NOTHING = "1 0 0 1", "0 1 0 1", "0 0 1 1", "0 0 0 0"
local canvas = graphics.newCanvas(200, 200)

local function same(expected, actual)
  if expected ~= actual then error(("expected %s, got %s"):format(expected, actual), 2) end
end

local function picture(draw)
  graphics.push("all")
  graphics.setCanvas(canvas)
  graphics.clear()
  draw()
  graphics.pop()
  return canvas:newImageData()
end

local function color_at(pixels, x, y) return ("%.2g %.2g %.2g %.2g"):format(pixels:getPixel(x, y)) end

--- In pixels, with people 40 across.
local function yard(kinds)
  kinds = kinds or { guard = {}, cook = {} }
  return throng.world({ meter = 80, size = { 2000, 2000 }, kinds = kinds }, { threads = 1 })
end

--- An atlas of one pixel a cell, whose red counts frames and whose green counts rows, in tenths.
local function atlas(frames, rows, keys)
  local pixels = love.image.newImageData(frames, rows)
  pixels:mapPixel(function(x, y) return x / 10, y / 10, 1, 1 end)
  keys.image, keys.cell = graphics.newImage(pixels), { 1, 1 }
  keys.image:setFilter("nearest")
  return keys
end

local function cell_at(pixels, x, y)
  local red, green = pixels:getPixel(x, y)
  return math.floor(red * 10 + 0.5), math.floor(green * 10 + 0.5)
end

check("is one set of modules under either name", function()
  same(helper, throng.love)
  same(throng, require "throng")
  same(throng.tree, require(NAME .. ".tree"))
  same(require("ffi").sizeof("ThrongInstance"), 56) -- what the mesh's format adds up to
end)

check("runs the library that it ships, not the system's", function()
  local mapped = 0
  for line in io.lines("/proc/self/maps") do
    local folder = line:match("(/.*)/libthrong")
    assert(not folder or folder:find(os.getenv("HOME"), 1, true) == 1, line)
    mapped = mapped + (folder and 1 or 0)
  end
  assert(mapped >= 1)
  local world = throng.world { size = { 20, 20 }, obstacles = { throng.rect(8, 5, 4, 10) } }
  assert(#world:path({ 2, 10 }, { 18, 10 }) > 4)
end)

check("draws people in their kind's colour, shoulders across their heading", function()
  local world = yard()
  world:spawn { kind = "guard", at = { 50, 50 }, heading = 0 }
  world:spawn { kind = "cook", at = { 150, 150 }, heading = math.pi / 2 }
  world:body { at = { 50, 150 } }
  local look = { kinds = { guard = { color = { 1, 0, 0 } }, cook = { color = { 0, 1, 0 } } }, body = { scale = 0 } }
  local crowd = helper.crowd(world, look)
  local pixels = picture(function() same(3, crowd:draw()) end)
  same(RED, color_at(pixels, 50, 63))
  same(GREEN, color_at(pixels, 163, 150))
  same(NOTHING, color_at(pixels, 24, 50))
  same(NOTHING, color_at(pixels, 50, 150))
end)

check("moves their legs as they walk", function()
  local world = yard()
  local walker, lengths = world:spawn { at = { 100, 100 }, goal = { 1900, 100 }, heading = 0 }, {}
  local crowd = helper.crowd(world)
  world:step(30)
  for i = 1, 15 do
    world:step()
    local pixels = picture(function()
      graphics.translate(100 - walker:position(), 0)
      crowd:draw(nil, 1)
    end)
    lengths[i] = 0
    for x = 0, 199 do
      local solid = select(4, pixels:getPixel(x, 106)) > 0.9 or select(4, pixels:getPixel(x, 93)) > 0.9
      lengths[i] = lengths[i] + (solid and 1 or 0)
    end
  end
  assert(math.max(unpack(lengths)) > 1.3 * math.min(unpack(lengths)), table.concat(lengths, " "))
end)

check("takes an atlas's row from the heading and kind, and its frame from the stride", function()
  local world = yard()
  local sheet = atlas(4, 8, { facing = { "down", "left", "right", "up" }, width = 20 })
  local crowd =
    helper.crowd(world, { atlas = sheet, kinds = { guard = { characters = 1 }, cook = { characters = 2 } } })
  world:spawn { kind = "guard", at = { 30, 50 }, heading = math.pi }
  world:spawn { kind = "cook", at = { 90, 50 }, heading = -1.4 }
  local walker, frames = world:spawn { kind = "cook", at = { 30, 150 }, goal = { 1900, 150 }, heading = 0 }, {}
  local pixels = picture(function() crowd:draw() end)
  same("0 1", ("%d %d"):format(cell_at(pixels, 30, 40)))
  same("0 7", ("%d %d"):format(cell_at(pixels, 90, 40)))
  same(NOTHING, color_at(pixels, 30, 52))
  for _ = 1, 15 do
    world:step(3)
    local frame, row = cell_at(picture(function() crowd:draw(nil, 1) end), walker:position(), 140)
    same(6, row)
    frames[frame + 1] = frame
  end
  same("0 1 2 3", table.concat(frames, " "))
end)

--- Somebody who sits at (100, 100) and faces right.
local function seated(world)
  world:goal(
    "bench",
    { shape = throng.rect(80, 80, 40, 40), spots = { { 100, 100, 0 } }, activity = "sit", duration = 99 }
  )
  local sitter = world:spawn { kind = "guard", at = { 100, 100 }, heading = 0, routine = { steps = "bench" } }
  world:step(60)
  same("sit", sitter:activity())
  return sitter
end

check("plays the row of an activity, or of the game's own animation", function()
  local world = yard()
  local sitter = seated(world)
  local rows = { walk = 2, run = 1, sit = { row = 3, frames = 3 }, [7] = { row = 4, frames = 1 } }
  local sheet = atlas(4, 10, { animations = rows, characters = 2, width = 20 })
  local crowd = helper.crowd(world, { atlas = sheet, kinds = { guard = { characters = 2 } } })
  local function played(agent)
    local cells, list = {}, {}
    for _ = 1, 20 do
      world:step(2)
      local x, y = agent:position()
      local frame, row = cell_at(
        picture(function()
          graphics.translate(100 - x, 100 - y)
          crowd:draw(nil, 1)
        end),
        100,
        100
      )
      cells[row .. ":" .. frame] = true
    end
    for cell in pairs(cells) do
      list[#list + 1] = cell
    end
    table.sort(list)
    return table.concat(list, " ")
  end
  same("7:0 7:1 7:2", played(sitter))
  sitter:set { animation = 7 }
  same("8:0", played(sitter))
  sitter:set { animation = 8 }
  same("7:0 7:1 7:2", played(sitter))
  local other = world:spawn { kind = "guard", at = { 100, 500 }, speed = 100 }
  same("6:0", played(other))
  other:go { 1900, 500 }
  world:step(20)
  same("6:0 6:1 6:2 6:3", played(other))
  other:set { speed = 250 }
  world:step(30)
  same("5:0 5:1 5:2 5:3", played(other))
end)

check("counts an animation's rows in sets, where there are directions", function()
  local world = yard()
  world:spawn { at = { 100, 100 }, heading = math.pi, animation = 1 }
  local sheet = atlas(1, 6, { facing = { "right", "left" }, animations = { [1] = 3 }, width = 20 })
  same(5, select(2, cell_at(picture(function() helper.crowd(world, { atlas = sheet }):draw() end), 100, 90)))
end)

check("draws a sitter's legs ahead, and the arms of someone who is knocked out wide", function()
  local world = yard()
  local agent, crowd = seated(world), helper.crowd(world)
  local function cover(ahead, aside)
    local x, y = agent:position()
    return select(4, picture(function() crowd:draw(nil, 1) end):getPixel(x + ahead, y + aside))
  end
  assert(cover(26, 7) == 1 and cover(0, 24) < 0.5)
  agent:stop()
  world:step(10)
  assert(cover(26, 7) < 0.5 and cover(0, 24) < 0.5)
  agent:impulse(-100, 0)
  world:step()
  assert(cover(0, 21) > 0.5 and cover(0, -21) > 0.5)
end)

check("draws streaks behind a runner, a mark over someone who flees, and a bird's wings", function()
  local world = yard()
  local agent, crowd = world:spawn { at = { 300, 300 }, goal = { 1900, 300 }, speed = 250 }, helper.crowd(world)
  local function seen(who, dx, dy)
    local x, y = who:position()
    return picture(function()
      graphics.translate(100 - x, 100 - y)
      crowd:draw(nil, 1)
    end):getPixel(100 + dx, 100 + dy)
  end
  same(0, select(4, seen(agent, -48, 14)))
  world:step(30)
  assert(select(4, seen(agent, -48, 14)) > 0.5 and select(4, seen(agent, 21, -35)) == 0)
  world:scare { agent:position() }
  world:step(30)
  local red, green = seen(agent, 21, -35)
  assert(red > 0.8 and green < 0.3, agent:activity())
  local bird = world:spawn { at = { 1000, 1500 }, flying = { 200, 300 }, heading = 0, radius = 20 }
  assert(
    select(4, seen(bird, 7, 15)) == 1 and select(4, seen(bird, 7, -15)) == 1 and select(4, seen(bird, -20, 15)) == 0
  )
end)

check("puts a tint that is set before the style's colour", function()
  local world = yard()
  local agent = world:spawn { kind = "guard", at = { 50, 50 }, heading = 0, tint = 0x0000ff }
  local crowd = helper.crowd(world, { kinds = { guard = { color = { 1, 0, 0 } } } })
  same(BLUE, color_at(picture(function() crowd:draw() end), 50, 63))
  agent:unset("tint")
  same(RED, color_at(picture(function() crowd:draw() end), 50, 63))
end)

check("sorts the game's sprites among the crowd", function()
  local world = yard()
  world:spawn { kind = "cook", at = { 100, 140 } }
  world:spawn { kind = "guard", at = { 100, 80 } }
  local white = love.image.newImageData(1, 1)
  white:setPixel(0, 0, 1, 1, 1, 1)
  local crowd = helper.crowd(world, {
    atlas = { image = graphics.newImage(white), cell = { 1, 1 }, facing = { "down" }, width = 100 },
    kinds = { guard = { color = { 1, 0, 0 } }, cook = { color = { 0, 1, 0 } } },
  })
  local function draw_post(post)
    world:instances { x = 1000, y = 1000, w = 1, h = 1 }
    graphics.setColor(0, 0, 1)
    graphics.rectangle("fill", post.x, 0, 10, 200)
    graphics.setColor(1, 1, 1)
  end
  local posts = {}
  for i, y in ipairs { 170, 20, 110 } do
    posts[i] = { x = 40 + 20 * i, y = y, draw = draw_post }
  end
  local function seen()
    local pixels, colors = picture(function() crowd:draw(posts) end), {}
    for i, post in ipairs(posts) do
      colors[i] = color_at(pixels, post.x + 5, 10) .. "/" .. color_at(pixels, post.x + 5, 60)
    end
    return table.concat(colors, ", ")
  end
  local FRONT, BACK, BETWEEN = BLUE .. "/" .. BLUE, RED .. "/" .. GREEN, BLUE .. "/" .. GREEN
  same(table.concat({ FRONT, BACK, BETWEEN }, ", "), seen())
  posts[1].y, posts[2].y = 0, 500
  same(table.concat({ BACK, FRONT, BETWEEN }, ", "), seen())
  posts[3] = nil
  same(table.concat({ BACK, FRONT }, ", "), seen())
end)

check("draws only what the transform shows, however many", function()
  local world = yard()
  local crowd = helper.crowd(world)
  same(0, crowd:draw())
  world:spawn { at = throng.rect(500, 500, 1400, 1400), count = 400 }
  for _, case in ipairs { { 1, 0, 0 }, { 0.1, 0, 400 }, { 0.1, 1e9, 0 }, { 0, 0, 0 }, { 1e-9, 0, 400 } } do
    picture(function()
      graphics.translate(case[2], 0)
      graphics.scale(case[1])
      same(case[3], crowd:draw())
    end)
  end
end)

check("leaves the graphics state as it was, and makes no garbage", function()
  local world = yard()
  world:obstacle("ell", throng.polygon { 100, 0, 200, 0, 200, 100, 180, 100, 180, 20, 100, 20 })
  world:spawn { at = { 50, 50 } }
  local crowd, sprites = helper.crowd(world), { { y = 1, draw = function() end } }
  local shader = graphics.newShader "vec4 effect(vec4 c, Image t, vec2 u, vec2 s) { return c; }"
  local function frame()
    helper.draw_level(world)
    crowd:draw()
    crowd:draw(sprites)
  end
  local pixels = picture(function()
    graphics.setShader(shader)
    graphics.setColor(1, 0.5, 0.25)
    graphics.setLineWidth(7)
    frame()
    same(shader, graphics.getShader())
    same("1 0.5 0.25 1", table.concat({ graphics.getColor() }, " "))
    same(1, graphics.getStackDepth())
    same(7, graphics.getLineWidth())
  end)
  assert(color_at(pixels, 190, 10) ~= color_at(pixels, 170, 40))
  same(color_at(pixels, 10, 190), color_at(pixels, 170, 40))
  local least = math.huge
  collectgarbage("stop")
  for _ = 1, 200 do -- the compiler allocates until it has settled, and how long that takes is partly chance
    local before = collectgarbage("count")
    for _ = 1, 50 do
      crowd:draw()
    end
    least = math.min(least, collectgarbage("count") - before)
    if least == 0 then break end
  end
  collectgarbage("restart")
  assert(least * 1024 / 50 < 8, least) -- bytes a frame; no object is that small
end)

check("draws a plan in projected coordinates as it does one at the origin", function()
  local function frame(x, y, is_translated)
    local world = throng.world({
      bounds = throng.rect(x, y, 5, 5),
      obstacles = { throng.polygon { x + 0.2, y + 0.2, x + 1.3, y + 0.3, x + 0.7, y + 1.1 } },
    }, { threads = 1 })
    for i = 1, 4 do
      world:spawn { at = { x + 0.83 * i, y + 2 + 0.17 * i }, goal = { x + 4, y + 4 }, speed = 1, radius = 0.25 }
    end
    world:step(5)
    local crowd = helper.crowd(world)
    return picture(function()
      graphics.scale(32)
      if is_translated then graphics.translate(-x, -y) end
      if not is_translated then helper.set_origin(world, x + 0.1, y + 0.1) end
      helper.draw_level(world)
      same(4, crowd:draw())
      helper.draw_overlays(world, "forces")
    end)
  end
  for _, is_translated in ipairs { true, false } do
    local near, far, differing = frame(0, 0, is_translated), frame(500000, 5600000, is_translated), 0
    for i = 0, 200 * 200 - 1 do
      local x, y = i % 200, math.floor(i / 200)
      if math.abs(near:getPixel(x, y) - far:getPixel(x, y)) > 0.1 then differing = differing + 1 end
    end
    assert(differing < 10, differing)
  end
end)

check("draws a floor at a time, and takes nobody upstairs for a bird", function()
  local deck = { z = 240, shape = { throng.rect(100, 0, 100, 200), throng.rect(160, 160, 20, 20) }, even_odd = true }
  local world = throng.world({ meter = 80, size = { 200, 200 }, floors = { deck = deck } }, { threads = 1 })
  world:spawn { at = { 50, 100 }, heading = 0 }
  world:spawn { at = { 150, 100, floor = "deck" }, heading = 0 }
  local level = picture(function() helper.draw_level(world, "deck") end)
  same(NOTHING .. NOTHING, color_at(level, 50, 100) .. color_at(level, 170, 170))
  same(color_at(picture(function() helper.draw_level(world) end), 50, 100), color_at(level, 150, 100))
  local sheet = atlas(1, 4, { facing = { "down", "left", "right", "up" }, width = 20 })
  for _, crowd in ipairs { helper.crowd(world), helper.crowd(world, { atlas = sheet }) } do
    local below = picture(function() same(1, crowd:draw()) end)
    local above = picture(function() same(1, crowd:draw(nil, nil, "deck")) end)
    same(NOTHING .. NOTHING, color_at(below, 150, 95) .. color_at(above, 50, 95))
    assert(color_at(above, 150, 95) ~= NOTHING)
    same(NOTHING, color_at(above, 155, 140)) -- where a wing would be
  end
  assert(select(2, pcall(helper.draw_level, world, "dek")):find("'deck'"))
end)

check("draws overlays where their marks are", function()
  local world = yard()
  world:spawn { at = { 100, 100 }, goal = { 1900, 100 }, steering = { wander = 0.1 } }
  helper.draw_overlays(world, throng.overlays.names)
  world:step(10)
  helper.draw_overlays(world, throng.overlays.names)
  same("1 1 1 1", table.concat({ graphics.getColor() }, " "))
  local pixels = picture(function()
    graphics.scale(0.5)
    helper.draw_overlays(world, "forces")
  end)
  local lines = 0
  for shape, mark in world:marks("forces", { pixel = 2 }) do
    if shape == "line" then
      local x, y, cover = (mark.x + mark.x2) / 4, (mark.y + mark.y2) / 4, 0
      for dy = -1, 1 do
        cover = cover + select(4, pixels:getPixel(x, y + dy))
      end
      assert(cover > 0)
      lines = lines + 1
    end
  end
  assert(lines > 0)
  same(NOTHING, color_at(pixels, 190, 190))
end)

check("reads and watches a scene, its modules and its map through love.filesystem", function()
  local world = throng.world("levels/town.lua", { watch = true, threads = 1 })
  local crowd = helper.crowd(world, { kinds = { late = { color = { 0, 0, 1 } } } })
  same(false, world:walkable(120, 40))
  same(80, world:spawn({ kind = "early", at = { 40, 200 } }):get("speed"))
  local function save(path, text)
    assert(filesystem.createDirectory(path:match("^.*/")) and filesystem.write(path, text))
    world:step(10)
    filesystem.remove(path)
  end
  save("maps/town.map", "type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n")
  same(true, world:walkable(120, 40))
  save("common/pace.lua", "return 120")
  same(120, world:find()[1]:get("speed"))
  save("levels/kinds.lua", "return { early = {}, late = {} }")
  world:spawn { kind = "late", at = { 120, 120 }, heading = 0 }
  same(BLUE, color_at(picture(function() crowd:draw() end), 120, 133))
end)

check("reads Tiled maps with the JSON parser that it ships", function()
  local cells = love.data.encode("string", "base64", love.data.compress("string", "zlib", "\0\0\0\0\1\0\0\0"))
  local maps = {
    ["two.tmx"] = [[<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
      <layer name="walls" class="obstacle" width="2" height="1">
      <data encoding="base64" compression="zlib">]] .. cells .. "</data></layer></map>",
    ["two.tmj"] = [[{ "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
      "tilesets": [{ "firstgid": 1, "name": "set", "tilewidth": 8, "tileheight": 8, "tilecount": 1, "columns": 1 }],
      "layers": [{ "type": "tilelayer", "name": "walls", "class": "obstacle", "width": 2, "height": 1,
        "data": [0, 1] }] }]],
  }
  for name, text in pairs(maps) do
    assert(filesystem.write(name, text))
    local world = throng.world { map = name }
    assert(world:walkable(0.5, 0.5) and not world:walkable(1.5, 0.5), name)
  end
  same(nil, package.loaded.dkjson)
end)

check("refuses a file that is over a reader's limit", function()
  local read = require("throng.scene_files").read
  same("return 80", read("common/pace.lua", nil, 9))
  same("common/pace.lua: it is too large: 9 bytes, and the limit is 8", select(2, read("common/pace.lua", nil, 8)))
  same("/dev/zero: it is too large: the limit is 70000 bytes", select(2, read("/dev/zero", nil, 70000)))
  assert(select(2, read("/bin/sh", nil, 8)):find("too large: %d+ bytes"))
end)

check("names a mistake, at the game's line", function()
  local world = yard()
  for wanted, mistake in pairs {
    ["did you mean 'color'"] = function() helper.crowd(world, { kinds = { guard = { colour = { 1, 1, 1 } } } }) end,
    ["does not divide"] = function() helper.crowd(world, { atlas = atlas(2, 3, { facing = { "up", "down" } }) }) end,
    ["from 1 to 3"] = function() helper.crowd(world, { atlas = atlas(2, 3, {}), body = { characters = 4 } }) end,
    ["mean 'walk'"] = function() helper.crowd(world, { atlas = atlas(2, 3, { animations = { wlak = 1 } }) }) end,
    ["of 4 rows"] = function() helper.crowd(world, { atlas = atlas(2, 3, { animations = { sit = 4 } }) }) end,
    ["animations.sit.frames"] = function()
      helper.crowd(world, { atlas = atlas(2, 3, { animations = { sit = { row = 1, frames = 3 } } }) })
    end,
    ["expected a world"] = function() helper.crowd {} end,
    ["sprites[1]"] = function() helper.crowd(world):draw { { y = 1 } } end,
    ["cannot read the scene"] = function() throng.world "levels/none.lua" end,
  } do
    local _, message = pcall(mistake)
    assert(message:find("^main%.lua:%d+: ") and message:find(wanted, 1, true), message)
  end
end)

check("sets no global", function()
  for name in pairs(_G) do
    assert(globals[name], name)
  end
end)

function love.run()
  local failed = 0
  for _, entry in ipairs(checks) do
    local ok, message = xpcall(entry[2], debug.traceback)
    if not ok then print(entry[1] .. ": " .. message) end
    failed = failed + (ok and 0 or 1)
    graphics.reset()
  end
  print(("%d checks, %d failed"):format(#checks, failed))
  return function() return math.min(failed, 1) end
end
