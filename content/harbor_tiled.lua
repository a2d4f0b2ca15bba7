-- The harbour market again, drawn in Tiled: its walls, goals, areas and spawners are all in maps/harbor.tmx.
local throng = require "throng"

local MAP = "maps/harbor.tmx"
local SCENERY = { Floors = true, Walls = true, Trimmings = true } -- layers
local EXITS = { "west", "east", "lane", "ferry" }

--- The player draws an object as the prop that its class names. Tiled saves a colour as "#aarrggbb".
local function prop(object)
  local data = object.data
  return {
    type = object.class,
    shape = object.shapes,
    color = data.color and "#" .. data.color:sub(-6),
    trim = data.trim and "#" .. data.trim:sub(-6),
    wares = data.wares,
    facing = data.facing,
    material = data.material,
    text = data.text,
  }
end

local props, stalls, sights, vendors = {}, {}, {}, {}
for _, object in ipairs(throng.map(MAP).objects) do
  if SCENERY[object.layer] or object.class == "surface" then props[#props + 1] = prop(object) end
  if object.class == "vendor" then vendors[#vendors + 1] = object end
  if object.class == "area" then
    stalls[object.name], sights[object.name] = object.data.sells, object.data.sight
  end
end

local function walker(kind, routine)
  kind.radius, kind.avoid_areas, kind.routine = { 0.22, 0.25 }, { "restricted" }, routine
  return kind
end

--- Stops at any stall or shop window, but far more often where a favourite is sold.
local function shopper(favorite)
  local visit = { pies = 2 }
  for name, wares in pairs(stalls) do
    visit[name] = wares == favorite and 20 or 1
  end
  return walker(throng.people.shopper(), { visit = visit, stops = { 1, 4 }, linger = { 8, 24 }, leave = EXITS })
end

local sightseeing = { visit = sights, stops = { 1, 3 }, linger = { 12, 35 }, leave = EXITS }

return {
  title = "Harbour market, from Tiled",
  map = MAP,
  seed = 7,
  goals = { pies = { capacity = 2 } }, -- its shape, queue and duration are the map's
  kinds = {
    shopper = shopper(),
    cook = shopper("produce"),
    collector = shopper("crafts"),
    fish_buyer = shopper("fish"),
    stroller = walker({ speed = { 0.8, 1.2 } }, sightseeing),
    tourist = walker(throng.people.tourist(), sightseeing),
    commuter = walker(throng.people.commuter(), { steps = "ferry", linger = 1, leave = { "lane" } }),
    vendor = { priority = 1 },
  },
  tiers = { promote = 18, demote = 22 },
  player = { at = { 30, 25.5 } },
  start = function(world)
    for _, post in ipairs(vendors) do
      local vendor = world:spawn { kind = "vendor", at = { post.x, post.y }, tier = "hero" }
      vendor:face { post.x + math.cos(post.data.facing), post.y + math.sin(post.data.facing) }
    end
  end,
  look = { ground = "cobbles", props = props, kinds = { vendor = { color = 0xf6f1e6, carries = "none" } } },
}
