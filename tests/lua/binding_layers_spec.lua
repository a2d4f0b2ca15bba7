-- Which Lua modules may require which, as bindings/README.md has it.
local shell = require "tests.lua.support.shell"

--- The folders and top-level files of bindings/throng. Each may require itself and those before it.
-- stylua: ignore
local LAYERS = {
  "mount", "compiler", "tables", "checks", "ffi", "coroutines", "scripting", "scene_files", "maps", "scene", "agents",
  "save", "world", "overlays", "love", "init",
}
local MOST_FILES = 40

local function read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

--- The modules under a folder such as "bindings", sorted, each with its name, path, text and the names it requires.
local function modules_of(root)
  local modules = {}
  for path in shell.run("find %s -name '*.lua' | sort", root .. "/throng"):gmatch "[^\n]+" do
    local name = path:sub(#root + 2, -5):gsub("/init$", ""):gsub("/", ".")
    local module = { name = name, path = path, text = read(path), requires = {} }
    for required in module.text:gsub("%-%-[^\n]*", ""):gmatch 'require%s*%(?"(throng[%w_.]*)"' do
      -- A name that ends in a dot is completed as the module runs, and init.lua requires its own name once mounted.
      if required:sub(-1) ~= "." and required ~= name then table.insert(module.requires, required) end
    end
    modules[#modules + 1], modules[name] = module, module
  end
  return modules
end

local binding, scripts = modules_of "bindings", modules_of "scripts"

local function layer_of(module) return module.path:match "^bindings/throng/([%w_]+)" end

--- Lists each item of each module, as "path: item", that `is_wrong(module, item)` finds fault with.
local function offences(modules, items_of, is_wrong)
  local found, count = {}, 0
  for _, module in ipairs(modules) do
    for _, item in ipairs(items_of(module)) do
      count = count + 1
      if is_wrong(module, item) then found[#found + 1] = ("%s: %s"):format(module.path, item) end
    end
  end
  assert(count > 0, "there was nothing to check")
  return found
end

local function requires(module) return module.requires end

local function matches(pattern)
  return function(module)
    local found = {}
    for match in module.text:gmatch(pattern) do
      found[#found + 1] = match
    end
    return found
  end
end

describe("the binding", function()
  local rank = {}
  for index, layer in ipairs(LAYERS) do
    rank[layer] = index
  end

  it("has folders that require one way, and only init.lua requires the scripts", function()
    for _, module in ipairs(binding) do
      assert(rank[layer_of(module)], module.path .. " is in no layer")
    end
    local found = offences(binding, requires, function(module, name)
      if not binding[name] then return module.name ~= "throng" end
      return rank[layer_of(binding[name])] > rank[layer_of(module)]
    end)
    assert.same({}, found)
  end)

  it("has no folder of more than " .. MOST_FILES .. " files", function()
    local counts = {}
    for folder in shell.run("find bindings -type f"):gmatch "([^\n]+)/[^\n]*" do
      counts[folder] = (counts[folder] or 0) + 1
      assert(counts[folder] <= MOST_FILES, folder .. " has too many files")
    end
    assert.is_true(counts["bindings/throng"] > 0)
  end)
end)

describe("the binding and the scripts", function()
  it("have no cycle of requires", function()
    local state, trail = {}, {}
    local function visit(name)
      local module = binding[name] or scripts[name]
      if not module or state[name] == "done" then return end
      table.insert(trail, name)
      assert(state[name] ~= "open", table.concat(trail, " requires "))
      state[name] = "open"
      for _, required in ipairs(module.requires) do
        visit(required)
      end
      state[table.remove(trail)] = "done"
    end
    for _, modules in ipairs { binding, scripts } do
      for _, module in ipairs(modules) do
        visit(module.name)
      end
    end
    assert.equal("done", state["throng.ffi.core"])
  end)
end)

describe("the scripts", function()
  -- These, and everything in checks/, take no world.
  local HELPERS = {
    ["throng.compiler"] = true,
    ["throng.ffi.files"] = true,
    ["throng.ffi.native"] = true,
    ["throng.ffi.thread_clock"] = true,
    ["throng.scene.builtins"] = true,
    ["throng.scene.shapes"] = true,
    ["throng.scripting.fingerprints"] = true,
    ["throng.tables"] = true,
  }

  it("require nothing of the binding but `throng` and its helpers", function()
    local found = offences(
      scripts,
      requires,
      function(_, name)
        return binding[name] and not (name == "throng" or HELPERS[name] or layer_of(binding[name]) == "checks")
      end
    )
    assert.same({}, found)
  end)

  it("never call the C interface", function()
    local declarations = require("throng.ffi.declarations").text
    local function is_c_function(_, name) return declarations:find(name .. "(", 1, true) end
    assert.same({}, offences(scripts, matches "%f[%w_]throng[%w_]*", is_c_function))
  end)

  it("touch no field that begins with an underscore", function()
    local function is_private(_, field) return not field:find "^__" end
    assert.same({}, offences(scripts, matches "[%w_%])][.:](_+%l[%w_]*)", is_private))
  end)
end)
