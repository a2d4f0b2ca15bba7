-- `luarocks make` builds this from the checkout. `make rock` writes a copy whose source is the checkout's git URL.
rockspec_format = "3.0"
package = "throng"
version = "scm-1"

source = { url = "git+file://." }

description = {
  summary = "A crowd runtime for games",
  detailed = [[
A C core steers thousands to a million agents on SIMD and worker threads, and scenes are Lua tables that reload into a
running crowd. It needs LuaJIT. The `throng` player is built where SDL2 is found, and needs argparse and dkjson.
Levels are made from 3D meshes where Recast, tinygltf and tinyobjloader are found.]],
  license = "MIT",
  labels = { "gamedev", "love", "ffi" },
}

supported_platforms = { "linux" }

-- LuaRocks often runs on PUC Lua, where it would not see that LuaJIT is installed.
dependencies = { "lua == 5.1" }

external_dependencies = {
  XXHASH = { header = "xxhash.h" },
}

build = {
  type = "make",
  build_target = "rock-build",
  install_target = "rock-install",
  variables = {
    BUILD = "build/luarocks",
    CFLAGS = "$(CFLAGS)",
    CPPFLAGS = "-idirafter $(XXHASH_INCDIR)",
  },
  install_variables = {
    BINDIR = "$(BINDIR)",
    LUADIR = "$(LUADIR)",
    LUA_LIBDIR = "$(LIBDIR)",
    CONTENTDIR = "$(LUADIR)/throng-content",
  },
  copy_directories = { "docs" },
}
