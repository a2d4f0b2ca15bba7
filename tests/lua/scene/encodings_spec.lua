local support = require "tests.lua.support"
local throng = require "throng"

describe("a scene, a module or a map that is not saved as UTF-8", function()
  after_each(support.clean)

  local FORMS = {
    { "UTF-16", "\255\254", "%0\0" },
    { "UTF-16", "\254\255", "\0%0" },
    { "UTF-16", "", "%0\0" },
    { "UTF-16", "", "\0%0" },
    { "UTF-32", "\255\254\0\0", "%0\0\0\0" },
  }

  it(
    "is called a recording, if it is one",
    function()
      support.contains(select(2, pcall(throng.world, "tests/recordings/version-1.rec")), "version-1.rec", "throng play")
    end
  )

  it("is refused with the name of the file and of its encoding", function()
    for _, form in ipairs(FORMS) do
      local function encoded(text) return form[2] .. text:gsub(".", form[3]) end
      local folder = support.folder {
        ["wide.lua"] = encoded "return { size = { 9, 9 } }",
        ["wide.wkt"] = encoded "POLYGON ((0 0, 9 0, 9 9))",
        ["requires.lua"] = 'return require "wide"',
        ["names.lua"] = 'return { map = "wide.wkt" }',
      }
      for _, scene in ipairs { "wide", "requires", "names" } do
        local _, message = pcall(throng.world, ("%s/%s.lua"):format(folder, scene))
        support.contains(message, "wide.", "the file is " .. form[1] .. "; save it as UTF-8")
      end
    end
  end)
end)
