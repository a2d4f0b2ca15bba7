-- Mutates the scripts' part of a snapshot, has C seal it with a good checksum, restores it, and lets the world tick.
local cases = require "tests.fuzz.cases"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local throng = require "throng"

local pick = cases.pick
local SCENE, SAVED_AT, TICKS = "tests/snapshots/village.lua", 345, 12
local SIGNATURE = "throng.lua\n"
local END, NUMBER, STRING, KNOWN, TABLE, AGENT, SQUAD = 0, 3, 4, 5, 6, 7, 8 -- as in docs/formats.md
local NUMBERS = { 0, 1, 2, 3, -1, 0.5, SAVED_AT, SAVED_AT + 1, 2 ^ 31, 2 ^ 40, 2 ^ 53 - 1, 1e308, 1 / 0, -1 / 0, 0 / 0 }

local function with_number(tag, number) return string.char(tag) .. ffi.string(ffi.new("double[1]", number), 8) end

local function number_of(token) return #token >= 9 and ffi.cast("const double *", token:sub(2, 9))[0] or 0 end

local function split(extra)
  local tokens, at = {}, #SIGNATURE + 1
  while at <= #extra do
    local tag = extra:byte(at)
    local size = (tag < NUMBER or tag == TABLE) and 1 or 9 + (tag == STRING and number_of(extra:sub(at, at + 8)) or 0)
    tokens[#tokens + 1], at = extra:sub(at, at + size - 1), at + size
  end
  return tokens
end

local source = throng.world(SCENE, { threads = 1, watchdog = false })
source:step(SAVED_AT)
local good, info = source:save(), ffi.new("ThrongSnapshotInfo", ffi.sizeof "ThrongSnapshotInfo")
assert(lib.throng_world_inspect_snapshot(source._handle, good, #good, info) == 0)
local TOKENS = split(ffi.string(info.extra, info.extra_size))

local function sealed(extra)
  local bytes, size = ffi.new "const void *[1]", ffi.new "size_t[1]"
  assert(lib.throng_world_save(source._handle, extra, #extra, bytes, size) == 0)
  return ffi.string(bytes[0], size[0])
end

local function of_tag(tag)
  local token
  repeat
    token = pick(TOKENS)
  until token:byte() == tag
  return token
end

local function opens_node(tag) return tag == TABLE or tag == AGENT or tag == SQUAD end

-- Most keep the nodes and their numbers as they are, so that they reach what lies behind the decoder.
local function leaf()
  local known = with_number(KNOWN, math.random(number_of(of_tag(KNOWN))))
  return pick { "\1", "\2", with_number(NUMBER, pick(NUMBERS)), of_tag(NUMBER), of_tag(STRING), known }
end

local function mutate(tokens)
  local at, sort = math.random(#tokens), math.random(12)
  local old = tokens[at]
  local tag = old:byte() or END
  if sort == 1 then
    tokens[at] = pick { "", old .. old, pick(TOKENS), old:sub(1, -2), string.char(math.random(0, 255)) .. old:sub(2) }
  elseif tag == END then
    tokens[at] = of_tag(STRING) .. leaf() .. old
  elseif tag == TABLE then
    return mutate(tokens)
  elseif opens_node(tag) then
    tokens[at] = pick { of_tag(tag), with_number(tag, number_of(old) + pick { 1, -1, 2 ^ 24, 2 ^ 20 }) }
  elseif sort <= 5 then
    tokens[at] = of_tag(tag >= NUMBER and tag <= KNOWN and tag or NUMBER)
  else
    tokens[at] = tag == NUMBER and sort <= 8 and with_number(NUMBER, number_of(old) + math.random(-2, 2)) or leaf()
  end
  cases.note(at, tokens[at - 1], old, tokens[at], tokens[at + 1])
end

-- Scripts may fail on data that has been tampered with; their errors must reach `on_error`, and nothing else.
local world = throng.world(SCENE, { threads = 1, watchdog = false, on_error = function() end })

return function()
  local tokens = { unpack(TOKENS) }
  for _ = 1, pick { 1, 1, 2, 3, 6 } do
    mutate(tokens)
  end
  if not cases.accepts(world, world.restore, world, sealed(SIGNATURE .. table.concat(tokens))) then return "refused" end
  for _ = 1, TICKS do
    world:step()
    if math.random(6) == 1 then world:emit(pick { "bell", "entered" }) end
  end
  for _, agent in ipairs(world:find { kind = "courier" }) do
    agent:script()
    agent[pick { "remove", "stop", "resume" }](agent)
  end
  assert(world:reload())
  world:step(2)
  assert(world:restore(world:save()))
  assert(world:restore(good))
  assert(world:hash() == source:hash(), "a good snapshot no longer restores as it should")
  return "accepted"
end
