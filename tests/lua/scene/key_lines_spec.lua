-- An error in a scene names the file and the line at which the bad key was written. Each case marks that line "-- !".
local support = require "tests.lua.support"
local throng = require "throng"

local WITH_KINDS = 'return { size = { 20, 20 }, kinds = require "part" }'

-- stylua: ignore
local CASES = {
  ["in a module"] = { WITH_KINDS, "return {\n  shopper = {\n    radius = 0.25,\n    sped = 1.2, -- !\n  },\n}" },
  ["that C refuses"] = { WITH_KINDS,
    "return {\n  a = { speed = 1 },\n  b = { speed = 900 }, -- !\n  c = { speed = 2 },\n}" },
  ["set by a statement"] = { WITH_KINDS, [[
    local kinds = { a = { speed = 1 }, b = {} }
    kinds.a.radius = 0.2
    kinds["b"].radius = 3 * 30 -- !
    return kinds]] },
  ["in a helper"] = { [[
    local make = require "part"
    return { size = { 20, 20 }, kinds = { guard = make(2), cook = { speed = 1 } } }]], [[
    return function(speed)
      if speed > 1 then speed = 1 end
      return {
        speed = speed,
        raduis = speed / 4, -- !
      }
    end]] },
  ["given to a helper that copies it"] = { [[
    local people = require "throng.people"
    return { size = { 20, 20 }, kinds = {
      a = people.shopper { radius = 0.1 * 2 },
      b = people.shopper { radius = 9 * 2 }, -- !
    } }]] },
  ["in a local, beside a good one"] = { [[
    local slow = { tags = "slow", speed = tonumber "1" }
    local fast = { tags = "fast", speed = tonumber "900" } -- !
    return { size = { 20, 20 }, kinds = { a = slow, b = fast } }]] },
  ["among strings and comments"] = { WITH_KINDS, [==[
    local notes = { "{ sped = 1 } \" --", [[
      a = { sped = 1 }, ]] } --[[ a = {
      sped = 1 } ]]
    return { a = { tags = notes[1], -- sped = 1
      sped = 1 } } -- !]==] },
  ["under a name with dots"] = { WITH_KINDS,
    'return {\n  a = { speed = 1 },\n  ["a.b"] = {\n    speed = -1, -- !\n  },\n}' },
  ["in an item of a list"] = { [[
    local rect = require("throng").rect
    return { size = { 20, 20 }, obstacles = {
      rect(1, 1, 1, 1),
      rect(3, 1, -1, 1), -- !
      rect(5, 1, 1, 1),
    } }]] },
  ["in one of several shapes"] = { 'return { size = { 20, 20 }, obstacles = require "part" }', [[
    local rect = require("throng").rect
    return {
      { shape = rect(1, 1, 1, 1), height = 2 },
      { shape = rect(3, 1, 1, 1), height = "tall" }, -- !
    }]] },
  ["in a shape that a helper returns"] = { 'return { size = { 20, 20 }, obstacles = { require "part" (2) } }', [[
    return function(thickness)
      return require("throng").line { 1, 1, 5, 5,
        widht = thickness } -- !
    end]] },
  ["far down a long file"] = { WITH_KINDS,
    "return {\n" .. ("a = { speed = { 1, 2 }, tags = { 'x' }, routine = { linger = { 1, 3 } } },\n"):rep(300)
      .. "b = {\n  sped = { 1, 2 }, -- !\n} }" },
  ["that is missing"] = { 'return { size = { 20, 20 }, spawners = require "part" }', [[
    return {
      a = { at = { 1, 1 }, count = 1 },
      b = { count = 1 }, -- !
    }]] },
}

describe("the line of a bad key", function()
  after_each(support.clean)

  for name, case in pairs(CASES) do
    it("is found " .. name, function()
      local files = { ["scene.lua"] = case[1], ["part.lua"] = case[2] }
      local folder, wanted = support.folder(files), nil
      for file, text in pairs(files) do
        local before = text:match("^(.-)%-%- !")
        if before then wanted = ("%s/%s:%d"):format(folder, file, select(2, before:gsub("\n", "")) + 1) end
      end
      local _, message = pcall(throng.world, folder .. "/scene.lua", { threads = 1 })
      assert.equal(wanted, tostring(message):match("^.-:%d+"), message)
    end)
  end
end)
