-- Random levels of 1 m tiles: rooms, corridors one tile wide with their junctions and dead ends, and doors.
jit.off(true, true) -- as in trial.lua

local tiles = {}

local WIDTH, HEIGHT = 40, 30
local STEPS = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

local function key(x, y) return y * WIDTH + x end
local function point(tile) return tile % WIDTH, math.floor(tile / WIDTH) end

--- `draw(low, high)` gives a whole number between the two, inclusive.
function tiles.draws(seed)
  local state = seed * 7919 % 2147483647
  local function draw(low, high)
    state = state * 48271 % 2147483647
    return low + math.floor(state / 2147483647 * (high - low + 1))
  end
  for _ = 1, 3 do
    draw(0, 1)
  end
  return draw
end

local function overlaps(rooms, room)
  for _, other in ipairs(rooms) do
    local apart_x = room.x > other.x + other.w + 1 or other.x > room.x + room.w + 1
    local apart_y = room.y > other.y + other.h + 1 or other.y > room.y + room.h + 1
    if not (apart_x or apart_y) then return true end
  end
  return false
end

local function dig(level, x, y, to_x, to_y, width)
  for dug_x = math.min(x, to_x), math.max(x, to_x) + width - 1 do
    for dug_y = math.min(y, to_y), math.max(y, to_y) + width - 1 do
      level.floor[key(dug_x, dug_y)] = true
    end
  end
end

local function tile_in(room, draw) return draw(room.x, room.x + room.w - 2), draw(room.y, room.y + room.h - 2) end

local function is_narrow(level, tile)
  local floor = level.floor
  return not (floor[tile - 1] or floor[tile + 1]) or not (floor[tile - WIDTH] or floor[tile + WIDTH])
end

function tiles.generate(draw)
  local level = { width = WIDTH, height = HEIGHT, floor = {}, rooms = {}, doors = {}, list = {} }
  local wanted = draw(4, 8)
  while #level.rooms < wanted do
    local w, h = draw(4, 8), draw(4, 7)
    local room = { x = draw(1, WIDTH - w - 1), y = draw(1, HEIGHT - h - 1), w = w, h = h }
    if not overlaps(level.rooms, room) then
      table.insert(level.rooms, room)
      dig(level, room.x, room.y, room.x + w - 1, room.y + h - 1, 1)
    end
  end
  -- Each room is joined to an earlier one, and then come a few loops and dead ends.
  for i = 2, wanted + draw(1, 4) do
    local x, y = tile_in(level.rooms[i <= wanted and i or draw(1, wanted)], draw)
    local to_x, to_y = tile_in(level.rooms[draw(1, math.min(i - 1, wanted))], draw)
    if i > wanted and draw(0, 1) == 0 then
      to_x, to_y = draw(1, WIDTH - 3), draw(1, HEIGHT - 3)
    end
    local width = draw(1, 6) == 1 and 2 or 1
    dig(level, x, y, to_x, y, width)
    dig(level, to_x, y, to_x, to_y, width)
  end

  local narrow, taken = {}, {}
  for tile = 0, WIDTH * HEIGHT - 1 do
    if level.floor[tile] and is_narrow(level, tile) then table.insert(narrow, tile) end
  end
  for _ = 1, #narrow > 0 and draw(0, 3) or 0 do
    local tile = narrow[draw(1, #narrow)]
    local x, y = point(tile)
    if not taken[tile] then table.insert(level.doors, { name = "door" .. tile, tile = tile, x = x, y = y }) end
    taken[tile] = true
  end
  for tile = 0, WIDTH * HEIGHT - 1 do
    local x, y = point(tile)
    if level.floor[tile] and not taken[tile] then table.insert(level.list, { x + 0.5, y + 0.5 }) end
  end
  return level
end

--- The solid tiles, as `{ x, y, w }` for each run along a row.
function tiles.walls(level)
  local runs = {}
  for y = 0, HEIGHT - 1 do
    for x = 0, WIDTH - 1 do
      local run = runs[#runs]
      if not level.floor[key(x, y)] then
        if run and run[2] == y and run[1] + run[3] == x then
          run[3] = run[3] + 1
        else
          table.insert(runs, { x, y, 1 })
        end
      end
    end
  end
  return runs
end

--- The steps between tiles on the shortest way, and how many of them are in a corridor, or nil if there is none.
--- `size` is 1 for a body that fits a tile, and 2 for one that needs two by two. `shut` has the tiles of shut doors.
function tiles.way(level, shut, size, from, to)
  local function is_free(tile) return level.floor[tile] and not shut[tile] end
  local function fits(tile)
    return is_free(tile) and (size == 1 or is_free(tile + 1) and is_free(tile + WIDTH) and is_free(tile + WIDTH + 1))
  end
  local function tile_at(at) return key(math.floor(at[1] - (size - 1) / 2), math.floor(at[2] - (size - 1) / 2)) end
  local queue, last = { tile_at(from) }, tile_at(to)
  local steps, in_corridors = { [queue[1]] = 0 }, { [queue[1]] = 0 }
  for _, tile in ipairs(queue) do
    if tile == last then return steps[tile], in_corridors[tile] end
    for _, step in ipairs(STEPS) do
      local next_tile = tile + key(step[1], step[2])
      if fits(next_tile) and not steps[next_tile] then
        steps[next_tile] = steps[tile] + 1
        in_corridors[next_tile] = in_corridors[tile] + ((size == 2 or is_narrow(level, next_tile)) and 1 or 0)
        table.insert(queue, next_tile)
      end
    end
  end
end

return tiles
