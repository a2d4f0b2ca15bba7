-- Has Tiled's own programs draw and export maps. It shares no code with the readers that it checks.
--
-- A copy of each map gets tilesets whose images show where they block: of every four tiles, one is solid, two have a
-- wedge as their collision shape, and one is clear and not collidable.
local lfs = require "lfs"
local support = require "tests.lua.support"

local pictures = {}

local LONGEST_SIDE = 1000 -- pixels of a picture
local WEDGE_LEFT, WEDGE_RIGHT = 0.875, 0.25 -- how far down a tile the wedge reaches at each side

local function quoted(text) return "'" .. text:gsub("'", "'\\''") .. "'" end

local function run(program, ...)
  local words = { "QT_QPA_PLATFORM=offscreen", program }
  for _, word in ipairs { ... } do
    words[#words + 1] = quoted(tostring(word))
  end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1; echo $?"))
  local output = pipe:read("*a")
  pipe:close()
  assert(output:find("%f[%d]0\n$"), program .. " failed: " .. output)
end

function pictures.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local function number(tag, name) return tonumber(tag:match("%s" .. name .. '="(.-)"')) end

--- The paths of the files under a folder, sorted.
function pictures.files(folder, list)
  list = list or {}
  for name in lfs.dir(folder) do
    local path = folder .. "/" .. name
    if lfs.attributes(path, "mode") == "file" then
      list[#list + 1] = path
    elseif name:sub(1, 1) ~= "." then
      pictures.files(path, list)
    end
  end
  table.sort(list)
  return list
end

function pictures.export(from, to) run("tiled", "--export-map", (to:match("%w+$"):gsub("tmj", "json")), from, to) end

--- An XPM of tiles in rows. On an isometric map a solid tile shows only the diamond of its cell.
local function write_image(path, first_id, columns, rows, w, h, diamond)
  local lines = { "/* XPM */", "static char *image[] = {", ('"%d %d 2 1",'):format(columns * w, rows * h) }
  lines[#lines + 1] = '". c None",\n"# c #ffffff",'
  local strips = {}
  for y = 0, h - 1 do
    local solid, wedge = {}, {}
    for x = 0.5, w do
      local on_cell = not diamond
        or math.abs(x / w - 0.5) + math.abs((y + 0.5 - h + diamond.foot) / diamond.h + 0.5) <= 0.5
      solid[#solid + 1] = on_cell and "#" or "."
      wedge[#wedge + 1] = (y + 0.5) / h <= WEDGE_LEFT + (WEDGE_RIGHT - WEDGE_LEFT) * x / w and "#" or "."
    end
    strips[y] = { [0] = table.concat(solid), table.concat(wedge), table.concat(wedge), ("."):rep(w) }
  end
  for y = 0, rows * h - 1 do
    local line = {}
    for column = 1, columns do
      line[column] = strips[y % h][(first_id + math.floor(y / h) * columns + column - 1) % 4]
    end
    lines[#lines + 1] = '"' .. table.concat(line) .. '",'
  end
  support.write(path, table.concat(lines, "\n") .. "\n};\n")
end

local function describe_tile(id, w, h, image)
  local points = ("0,0 %g,0 %g,%g 0,%g"):format(w, w, h * WEDGE_RIGHT, h * WEDGE_LEFT)
  local shape = ('<objectgroup><object id="1" x="0" y="0"><polygon points="%s"/></object></objectgroup>'):format(points)
  local bodies = {
    [0] = "",
    shape,
    shape,
    '<properties><property name="collidable" type="bool" value="false"/></properties>',
  }
  return ('<tile id="%d">%s%s</tile>\n'):format(id, image or "", bodies[id % 4])
end

local image_count = 0

--- A tileset with the same sizes and offset, and images of our own.
local function dress_tileset(attributes, body, folder, cell_height)
  local offset = body:match("<tileoffset.-/>") or ""
  local diamond = cell_height and { h = cell_height, foot = number(offset, "y") or 0 }
  local function image(first_id, columns, rows, w, h)
    image_count = image_count + 1
    write_image(("%s/%d.xpm"):format(folder, image_count), first_id, columns, rows, w, h, diamond)
    return ('<image source="%d.xpm" width="%d" height="%d"/>'):format(image_count, columns * w, rows * h)
  end
  local parts, sheet = { offset }, body:gsub("<tile%s[^>]*[^/]>.-</tile>", ""):match("<image.->")
  if sheet then
    local w, h, gap =
      number(attributes, "tilewidth"), number(attributes, "tileheight"), number(attributes, "spacing") or 0
    local columns, rows =
      math.floor(number(sheet, "width") / (w + gap)), math.floor(number(sheet, "height") / (h + gap))
    parts[2] = image(0, columns, rows, w, h)
    for id = 0, columns * rows - 1 do
      parts[#parts + 1] = describe_tile(id, w, h)
    end
  end
  for tag, own in body:gmatch(sheet and "$^" or "(<tile%s.->).-(<image.->)") do
    local id, w, h = number(tag, "id"), number(own, "width"), number(own, "height")
    parts[#parts + 1] = describe_tile(id, w, h, image(id, 1, 1, w, h))
  end
  return ("<tileset%s>%s</tileset>"):format(
    attributes:gsub(' spacing=".-"', ""):gsub(' margin=".-"', ""),
    table.concat(parts)
  )
end

--- Takes out what is drawn but is no wall, or would be a wall though it is not drawn.
local function dress(path)
  local text = pictures.read(path):gsub('"collidable"', '"unmarked"')
  for _, attribute in ipairs { "visible", "opacity", "tintcolor", "color" } do
    text = text:gsub(" " .. attribute .. '=".-"', "")
  end
  text = text:gsub("<object [^>]*[^/]>.-</object>", function(object)
    if object:find("<point/>") or object:find("<text") then return "" end
  end)
  local map = text:match("<map.->") or ""
  local cell_height = map:find("isometric") and number(map, "tileheight")
  text = text:gsub(
    "<tileset([^>]*[^/])>(.-)</tileset>",
    function(attributes, body) return dress_tileset(attributes, body, path:match("^(.*)/"), cell_height) end
  )
  support.write(path, text)
end

--- Tiled forgets the size of an image that is missing.
local function make_twin(path, twin)
  for _, tileset in ipairs(require("dkjson").decode(pictures.read(path)).tilesets) do
    for _, tile in ipairs(tileset.tiles) do
      write_image(path:match("^.*/") .. tile.image, 0, 1, 1, tile.imagewidth, tile.imageheight)
    end
  end
  pictures.export(path, twin)
  support.write(twin:gsub("tmx$", "plain.tmx"), pictures.read(twin))
end

--- A dressed copy of a folder. A JSON map with no TMX beside it gains one, and a bare one as `NAME.plain.tmx`.
function pictures.copy(from)
  local folder = os.tmpname()
  os.remove(folder)
  run("cp", "-r", "--no-preserve=mode", from, folder)
  for _, path in ipairs(pictures.files(folder)) do
    local twin = path:gsub("%.json$", ".tmx")
    if not lfs.attributes(twin) and pictures.read(path):find('"layers"') then make_twin(path, twin) end
  end
  for _, path in ipairs(pictures.files(folder)) do
    if path:find("%.t[ms]x$") and not path:find("%.plain%.") then dress(path) end
  end
  return folder
end

function pictures.remove(folder) run("rm", "-r", folder) end

--- What the test needs to know of a TMX file: its layers' names, and where a point in tile widths is in its picture.
function pictures.survey(path)
  local text = pictures.read(path):gsub("<tileset[^>]*[^/]>.-</tileset>", "")
  if text:find("<chunksize") then -- the picture covers chunks of the usual size
    support.write(path .. ".rechunked.tmx", (pictures.read(path):gsub("<chunksize.->", "")))
    pictures.export(path .. ".rechunked.tmx", path .. ".rechunked.tmx")
    return pictures.survey(path .. ".rechunked.tmx")
  end
  local map = text:match("<map.->")
  local w, h, isometric = number(map, "tilewidth"), number(map, "tileheight"), map:find("isometric")
  local survey = { layers = {}, orientation = map:match('orientation="(.-)"') }
  local groups, left, top, first_x, first_y = { { 0, 0 } }, 0, 0, nil, nil
  for tag, name in text:gmatch("(<(/?%a+).->)") do
    local x, y = groups[#groups][1] + (number(tag, "offsetx") or 0), groups[#groups][2] + (number(tag, "offsety") or 0)
    if name == "group" and not tag:find("/>$") then
      groups[#groups + 1] = { x, y }
    elseif name == "/group" then
      groups[#groups] = nil
    elseif name == "chunk" then
      first_x, first_y =
        math.min(first_x or math.huge, number(tag, "x")), math.min(first_y or math.huge, number(tag, "y"))
    elseif name == "layer" or name == "objectgroup" or name == "imagelayer" then
      left, top = math.max(left, math.ceil(-x)), math.max(top, math.ceil(-y)) -- the picture grows to hold offsets
      if name ~= "imagelayer" then table.insert(survey.layers, tag:match(' name="(.-)"')) end
    end
  end
  local columns, rows = number(map, "width"), number(map, "height")
  survey.scale = math.min(1, LONGEST_SIDE / (isometric and (columns + rows) * w / 2 or math.max(columns * w, rows * h)))
  function survey.to_picture(x, y)
    if isometric then return (left + (x - y + rows) * w / 2) * survey.scale, (top + (x + y) * h / 2) * survey.scale end
    return (left + (x - (first_x or 0)) * w) * survey.scale, (top + y * w - (first_y or 0) * h) * survey.scale
  end
  return survey
end

--- Gives the function that says whether a pixel of one layer is painted: nil beyond the picture.
function pictures.draw(path, layer, scale)
  local output, detached = path .. ".ppm", path .. ".detached.tmx"
  if pictures.read(path):find(" template=") then -- tmxrasterizer 1.8 does not follow them
    if not lfs.attributes(detached) then run("tiled", "--detach-templates", "--export-map", "tmx", path, detached) end
    path = detached
  end
  run("tmxrasterizer", "--no-smoothing", "--scale", scale, "--show-layer", layer, path, output)
  local bytes = pictures.read(output)
  local width, height, start = bytes:match("^P6%s(%d+)%s(%d+)%s255%s()")
  width, height = tonumber(width), tonumber(height)
  return function(x, y)
    x, y = math.floor(x), math.floor(y)
    if x < 0 or y < 0 or x >= width or y >= height then return nil end
    return bytes:byte(start + 3 * (y * width + x)) > 0
  end
end

return pictures
