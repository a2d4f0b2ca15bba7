-- Mutates the bytes of a kept recording. C mends its checksums, opens it and plays it, and aborts on a finding.
local cases = require "tests.fuzz.cases"
local scene_files = require "throng.scene_files"

local pick, random = cases.pick, math.random
local GOOD = {
  (assert(scene_files.host.read "tests/recordings/version-1.rec")),
  (assert(scene_files.host.read "tests/recordings/version-2-floors.rec")),
}
local WORDS = { "\0", "\1", "\127", "\128", "\255", "\255\255\255\255\15", "\0\0\0\0\0\0\240\127", ("\255"):rep(8) }

--- Most keep the length, so that the chunks stay whole.
local function mutate(bytes)
  local at, sort, from = random(#bytes), random(12), random(#bytes)
  local piece = sort <= 3 and string.char((bytes:byte(at) + pick { 1, -1, 128 }) % 256)
    or sort <= 6 and string.char(random(0, 255))
    or sort <= 9 and pick(WORDS)
    or bytes:sub(from, from + random(0, 40))
  return bytes:sub(1, at - 1) .. piece .. bytes:sub(at + (sort == 12 and random(0, 40) or #piece))
end

return function()
  local bytes = pick(GOOD)
  for _ = 1, pick { 1, 1, 2, 4 } do
    bytes = mutate(bytes)
  end
  cases.keep("unsealed.rec", bytes)
  return cases.helpers().recording_try(bytes, #bytes) and "accepted" or "refused"
end
