-- For specs that start other programs.
local shell = {}

local folders = {}

function shell.quoted(text) return "'" .. text:gsub("'", "'\\''") .. "'" end

--- Each %s of the command takes one value, as a single word. Returns what it printed, errors too, and its exit code.
function shell.try(command, ...)
  local words = { ... }
  for i, word in ipairs(words) do
    words[i] = shell.quoted(tostring(word))
  end
  local pipe = assert(io.popen(("(%s) 2>&1; echo status $?"):format(command:format(unpack(words)))))
  local output, status = pipe:read("*a"):match "^(.*)status (%d+)\n$"
  pipe:close()
  return output, tonumber(status)
end

--- Raises unless it succeeds.
function shell.run(command, ...)
  local output, status = shell.try(command, ...)
  assert(status == 0, output)
  return output
end

--- A new folder, which `shell.clean` removes with all that is in it.
function shell.folder()
  folders[#folders + 1] = shell.run("mktemp -d"):match "[^\n]+"
  return folders[#folders]
end

function shell.clean()
  while folders[1] do
    shell.run("rm -rf %s", table.remove(folders))
  end
end

return shell
