-- Random buildings: floors of nine bays, joined by links of every type at any angle. Each floor has a way up and down.
local throng = require "throng"

jit.off(true, true) -- as in trial.lua

local buildings = {}

local BAY, STOREY = 10, 3.5 -- m
local BOTH_WAYS = { "stairs", "stairs", "stairs", "ramp", "lift", "ladder" }
local ANY = { "stairs", "escalator", "escalator", "lift", "jump", "portal" }

local function floor_name(storey) return storey == 1 and "ground" or "floor" .. storey end
local function middle_of(bay) return ((bay - 1) % 3 + 0.5) * BAY, (math.floor((bay - 1) / 3) + 0.5) * BAY end

local function make_link(sort, bay, low, draw)
  local x, y = middle_of(bay)
  local floors = { floor_name(low), floor_name(low + 1) }
  if sort == "lift" then
    return { type = sort, shape = throng.rect(x - 1, y - 1, 2, draw(2, 3)), floors = floors, capacity = draw(3, 8) }
  end
  if draw(0, 1) == 0 then floors = { floors[2], floors[1] } end
  local angle = draw(0, 1) == 0 and draw(0, 3) * math.pi / 2 or draw(0, 628) / 100
  local dx, dy, run, half = math.cos(angle), math.sin(angle), draw(15, 30) / 10, draw(50, 150) / 100
  local ends = {}
  for i, way in ipairs { -run, run } do
    local at_x, at_y = x + way * dx, y + way * dy
    local is_edge = sort == "stairs" or sort == "ramp" or sort == "escalator"
    ends[i] = is_edge and { at_x - half * dy, at_y + half * dx, at_x + half * dy, at_y - half * dx } or { at_x, at_y }
    ends[i].floor = floors[i]
  end
  if sort == "ladder" then return { type = sort, from = ends[1], to = ends[2], duration = 1.5, both_ways = true } end
  return { type = sort, from = ends[1], to = ends[2] }
end

local function furnish(scene, floor, bay, draw)
  local x, y = middle_of(bay)
  local sort = draw(1, 4)
  local shape = sort == 1 and throng.circle(x, y, draw(1, 3)) or sort == 2 and throng.rect(x - 4, y - 0.2, 8, 0.4)
  if shape then table.insert(scene.obstacles, { shape = shape, floor = floor }) end
  if sort == 3 then
    local direction = ({ { 1, 0 }, { 0, -1 }, { 1, 1 } })[draw(1, 3)]
    scene.areas[floor .. bay] = { shape = throng.rect(x - 3, y - 3, 6, 6), floor = floor, direction = direction }
  end
  return sort == 4
end

--- Returns the scene; `places`, each a free point; and the names of the links that nobody needs.
function buildings.generate(draw)
  local scene = { size = { 3 * BAY, 3 * BAY }, floors = {}, links = {}, obstacles = {}, areas = {}, goals = {} }
  local storeys, taken, places, spare = draw(2, 5), {}, {}, {}
  for storey = 1, storeys do
    taken[storey] = {}
    -- An upper floor may lack a corner.
    if storey > 1 and draw(0, 1) == 0 then taken[storey][9] = "void" end
    local parts = { throng.rect(0, 0, 3 * BAY, 2 * BAY), throng.rect(0, 0, 2 * BAY, 3 * BAY) }
    if storey > 1 then
      scene.floors[floor_name(storey)] = { z = (storey - 1) * STOREY, shape = taken[storey][9] and parts or nil }
    end
  end
  for low = 1, storeys - 1 do
    for i = 1, draw(1, 3) do
      local bay, sorts = draw(1, 8), i == 1 and BOTH_WAYS or ANY
      while taken[low][bay] or taken[low + 1][bay] do
        bay = bay % 8 + 1
      end
      taken[low][bay], taken[low + 1][bay] = "link", "link"
      local name = ("link%d_%d"):format(low, i)
      scene.links[name] = make_link(sorts[draw(1, #sorts)], bay, low, draw)
      if i > 1 then table.insert(spare, name) end
    end
  end
  for storey = 1, storeys do
    local floor, has_goal = floor_name(storey), false
    for bay = 1, 9 do
      local x, y = middle_of(bay)
      if not taken[storey][bay] and (not has_goal or furnish(scene, floor, bay, draw)) then
        if not has_goal then
          scene.goals[floor .. "_goal"] = { shape = throng.rect(x - 3, y - 3, 6, 6), floor = floor }
        end
        has_goal = true
        for i = 0, 15 do
          table.insert(places, { x + i % 4 * 2 - 3, y + math.floor(i / 4) * 2 - 3, floor = floor })
        end
      end
    end
  end
  return scene, places, spare
end

return buildings
