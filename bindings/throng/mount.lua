-- Lets the folder lie anywhere in a game. It requires nothing, since throng's names do not resolve until it has run.

--- Makes "throng.x" load from the folder, and "lib.throng.x" the same module as "throng.x".
---@param folder string the folder's name as a module, such as "lib.throng"
return function(folder)
  if folder == "throng" then return end

  local function searcher(name)
    local inside = name:sub(1, #folder) == folder and name:match("^[./](.+)", #folder + 1)
    if inside then
      return function() return require("throng." .. inside:gsub("/", ".")) end
    end
    local rest = name:match("^throng%f[.%z](.*)")
    for _, other in ipairs(rest and package.loaders or {}) do
      local loader = other ~= searcher and other(folder .. (rest == "" and ".init" or rest))
      if type(loader) == "function" then return loader end
    end
  end

  table.insert(package.loaders, 2, searcher) -- after package.preload
end
