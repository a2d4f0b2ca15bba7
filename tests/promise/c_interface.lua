-- The facts of the C interface: what the library exports, and what a compiler makes of the header.
local shell = require "tests.lua.support.shell"

local c_interface = { HEADER = "runtime/include/throng.h" }

local LIBRARY = assert(package.searchpath("libthrong", package.cpath))

local PROLOGUE = [[
#include <stdio.h>
#include "throng.h"
static void show_default(double value) { value != 0 ? printf(", by default %g\n", value) : puts(""); }
int main(void) {
]]

--- Hosts size their own arrays and loops by these two. The other limits may rise.
local FIXED_LIMITS = { THRONG_MAX_GROUP = true, THRONG_MAX_CATCH_UP = true }

local function may_grow(constant)
  return not FIXED_LIMITS[constant] and (constant:find "_COUNT$" or constant:find "_VERSION$" or constant:find "_MAX_")
end

--- The name and type of each field, in order.
local function fields_of(body)
  local fields = {}
  for declaration in body:gmatch "([^;{}]+);" do
    local base, declarators = declaration:gsub("struct ", ""):match "^ ?(const [%w_]+) (.*)"
    if not base then
      base, declarators = declaration:gsub("struct ", ""):match "^ ?([%w_]+) (.*)"
    end
    for declarator in declarators:gmatch "[^, ][^,]*" do
      local pointer, name, length = declarator:match "^(.-)([%w_]+)(%[?%d*%]?)$"
      assert(name, "cannot read the field " .. declaration)
      fields[#fields + 1] = { name = name, type = (base .. " " .. pointer):gsub(" $", "") .. length }
    end
  end
  return fields
end

local function is_number(c_type, enums)
  return enums[c_type] or c_type == "bool" or c_type == "double" or c_type == "float" or c_type:find "_t$"
end

--- Gives `emit` the C that prints a struct's facts.
local function describe_struct(emit, name, fields, init, enums)
  local growth = ("sizeof(%s)"):format(name)
  if fields[1].name ~= "size" then emit([[printf("struct %s: %%zu bytes\n", sizeof(%s));]], name, name) end
  if init then emit("%s a_%s; %s(&a_%s, sizeof a_%s);", name, name, init, name, name) end
  for _, field in ipairs(fields) do
    local offset = ("offsetof(%s, %s)"):format(name, field.name)
    if field.name == "reserved" then
      growth = offset
    else
      emit([[printf("field %s.%s at byte %%zu: %s", %s);]], name, field.name, field.type, offset)
      local has_default = init and field.name ~= "size" and is_number(field.type, enums)
      emit("show_default(%s);", has_default and ("(double)a_%s.%s"):format(name, field.name) or "0")
    end
  end
  emit([[printf("struct %s: the offset of a new field is at least %%zu\n", %s);]], name, growth)
end

local function bare(header) return (header:gsub("/%*.-%*/", ""):gsub("#[^\n]*", ""):gsub("%s+", " ")) end

--- Each struct's name and fields.
function c_interface.structs(header)
  local structs = {}
  for body, name in bare(header):gmatch "typedef struct %w+ (%b{}) (%w+);" do
    structs[#structs + 1] = { name = name, fields = fields_of(body) }
  end
  return structs
end

--- A C program that prints the facts.
local function program_for(header, exported)
  local code, lines, enums, inits = bare(header), {}, {}, {}
  local function emit(format, ...) lines[#lines + 1] = format:format(...) end
  for signature, name in code:gmatch "THRONG_API ([^(]-(throng_[%w_]+)%b())" do
    local plain = signature:gsub("%( ", "(")
    if exported[name] then
      emit([[puts("function %s");]], plain)
      inits[plain:match "_init%((%w+) %*" or name] = name
    end
  end
  for declaration in code:gmatch "typedef ([^;{]*);" do
    emit([[puts("typedef %s");]], declaration)
  end
  for tag, body in code:gmatch "enum (%w*) ?(%b{})" do
    enums[tag] = true
    if tag ~= "" then emit([[printf("enum %s: %%zu bytes\n", sizeof(%s));]], tag, tag) end
    for name in body:gmatch "[{,] ?(THRONG_[%w_]+)" do
      emit([[printf("constant %s: %s%%lld\n", (long long)%s);]], name, may_grow(name) and "at least " or "", name)
    end
  end
  for _, struct in ipairs(c_interface.structs(header)) do
    describe_struct(emit, struct.name, struct.fields, inits[struct.name], enums)
  end
  return PROLOGUE .. table.concat(lines, "\n") .. "\n}\n"
end

local function write(path, text)
  local file = assert(io.open(path, "w"))
  assert(file:write(text))
  assert(file:close())
end

--- The set of the library's symbols.
function c_interface.exported()
  local names = {}
  for name in shell.run("nm -D --defined-only %s", LIBRARY):gmatch " %a ([^@\n]+)" do
    names[name] = true
  end
  return names
end

function c_interface.header() return shell.run("cat %s", c_interface.HEADER) end

--- The text of another header, and another set of symbols, may stand in for the real ones.
function c_interface.facts(header, exported)
  header = header or c_interface.header()
  local folder, sanitizer = shell.folder(), os.getenv "THRONG_SANITIZE"
  write(folder .. "/throng.h", header)
  write(folder .. "/facts.c", program_for(header, exported or c_interface.exported()))
  local build = "cd %s && cc facts.c -L%s -lthrong -Wl,-rpath,%s" .. (sanitizer and " -fsanitize=" .. sanitizer or "")
  local home = shell.run([[cd "$(dirname %s)" && pwd]], LIBRARY):match "[^\n]+"
  local output, status = shell.try(build .. " && ./a.out", folder, home, home)
  shell.run("rm -r %s", folder)
  assert(status == 0, output)
  local facts = { "soname " .. shell.run("LC_ALL=C readelf -d %s", LIBRARY):match "soname: %[(.-)%]" }
  for line in output:gmatch "[^\n]+" do
    facts[#facts + 1] = line
  end
  return facts
end

return c_interface
