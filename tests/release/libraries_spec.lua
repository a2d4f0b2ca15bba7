-- What the released libraries export and need, by their symbols. That is all that can be checked of macOS here.
local shell = require "tests.lua.support.shell"
local systems = require "tests.release.systems"

local function inspect(command, name)
  return shell.run('"$(llvm-config --bindir)"/llvm-' .. command .. " %s", systems.RELEASE .. "/throng/" .. name)
end

local function set_of(text, pattern)
  local set = {}
  for name in text:gmatch(pattern) do
    set[name] = true
  end
  return set
end

local INTERFACE = set_of(shell.run "cat runtime/include/throng.h", "\nTHRONG_API [^(]-(throng_[%w_]+)%(")
local READERS = set_of(shell.run "cat bindings/throng/maps/xml.lua bindings/throng/maps/inflate.lua", 'asm%("(.-)"%)')

local function has_the_readers(exported)
  assert.is_true(READERS.XML_Parse and READERS.inflate and READERS.ZSTD_decompress)
  for name in pairs(READERS) do
    assert.is_true(exported[name], name)
  end
end

for _, ending in ipairs { ".so", "-arm64.so" } do
  describe("the Linux libraries that end in " .. ending, function()
    local function exported(name) return set_of(inspect("nm -D --defined-only", name .. ending), " %a ([^@\n]+)") end

    it("export the interface and the map readers", function()
      assert.is_true(INTERFACE.throng_world_create)
      assert.same(INTERFACE, exported "libthrong")
      has_the_readers(exported "libmapreaders")
    end)

    it("need only glibc, and no symbol past 2.17", function()
      local GLIBC = set_of("libc.so.6 libm.so.6 libpthread.so.0 librt.so.1 ld-linux-aarch64.so.1", "%S+")
      for _, name in ipairs { "libthrong", "libmapreaders" } do
        for needed in inspect("readelf -d", name .. ending):gmatch "Shared library: %[(.-)%]" do
          assert.is_true(GLIBC[needed], needed)
        end
        local imports = inspect("nm -D --undefined-only", name .. ending)
        assert.matches("memcpy@GLIBC", imports)
        for symbol in imports:gmatch " U (%S+)" do
          assert.is_true((tonumber(symbol:match "@GLIBC_2%.(%d+)") or math.huge) <= 17, symbol)
        end
      end
    end)
  end)
end

for _, processor in ipairs { "arm64", "x86_64" } do
  describe("the macOS libraries for " .. processor, function()
    local function exported(name) return set_of(inspect("nm -gU --arch=" .. processor, name), " T _([^\n]+)") end
    local objdump = "objdump --macho --arch=" .. processor .. " "
    local function headers(what, name) return inspect(objdump .. what, name) end

    it("export the interface and the map readers", function()
      assert.same(INTERFACE, exported "libthrong.dylib")
      has_the_readers(exported "libmapreaders.dylib")
    end)

    it("need only libSystem", function()
      for _, name in ipairs { "libthrong.dylib", "libmapreaders.dylib" } do
        local needed = set_of(headers("--dylibs-used", name), "\t(%S+) %(")
        needed["@rpath/" .. name] = nil
        assert.same({ ["/usr/lib/libSystem.B.dylib"] = true }, needed)
      end
    end)

    if processor == "arm64" then
      it("are signed, as Apple's processors demand, and fuse no multiply-add, which would change the bits", function()
        assert.matches("LC_CODE_SIGNATURE", headers("--private-headers", "libthrong.dylib"))
        assert.matches("LC_CODE_SIGNATURE", headers("--private-headers", "libmapreaders.dylib"))
        local code = headers("-d --no-show-raw-insn", "libthrong.dylib")
        assert.is_truthy(code:find "\tfmul")
        assert.is_nil(code:match "\tfn?madd" or code:match "\tfn?msub" or code:match "\tfml[as]")
      end)
    end
  end)
end

describe("the Windows libraries", function()
  local function exported(name) return set_of(inspect("readobj --coff-exports", name), "Name: (%S+)") end

  it("export the interface and the map readers", function()
    assert.same(INTERFACE, exported "libthrong.dll")
    has_the_readers(exported "libmapreaders.dll")
  end)

  it("need only what Windows 10 comes with", function()
    for _, name in ipairs { "libthrong.dll", "libmapreaders.dll" } do
      local needed = set_of(inspect("readobj --coff-imports", name), "Name: (%S+)")
      assert.is_true(needed["KERNEL32.dll"])
      for library in pairs(needed) do
        assert.is_truthy(library:find "^api%-ms%-win%-crt%-" or library == "KERNEL32.dll", library)
      end
    end
  end)
end)
