/* An engine with a lua_State of its own: Lua loads and runs a scene, and C reads the crowd in place.
 *
 *     cc scripted.c $(pkg-config --cflags --libs throng luajit) -o scripted
 *     ./scripted "$(pkg-config --variable=luadir throng)" "$(pkg-config --variable=contentdir throng)/harbor.lua" */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

enum { FRAMES = 300, FRAMES_PER_SECOND = 60 };

/* It returns the function for a frame. The C interface of Lua cannot read an FFI pointer, so that gives an address. */
static const char GLUE[] = "local folder, scene = ...\n"
                           "package.path = folder .. '/?.lua;' .. folder .. '/?/init.lua;' .. package.path\n"
                           "local ffi, world = require 'ffi', require('throng').world(scene)\n"
                           "return function(dt)\n"
                           "  world:update(dt)\n"
                           "  local records, count = world:instances()\n"
                           "  return tonumber(ffi.cast('uintptr_t', records)), count\n"
                           "end\n";

static void draw(const ThrongInstance *people, int count)
{
    int walking = 0;
    for (int i = 0; i < count; i++) walking += people[i].speed > 0.2F;
    printf("throng %s: %d in the scene, %d on the move\n", throng_version(), count, walking);
}

static int play(lua_State *lua)
{
    char **arguments = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    if (luaL_loadstring(lua, GLUE) != 0) return lua_error(lua);
    lua_pushstring(lua, arguments[1]);
    lua_pushstring(lua, arguments[2]);
    lua_call(lua, 2, 1);
    for (int frame = 1; frame <= FRAMES; frame++) {
        lua_pushvalue(lua, -1);
        lua_pushnumber(lua, 1.0 / FRAMES_PER_SECOND);
        lua_call(lua, 1, 2);
        const uintptr_t address = (uintptr_t)lua_tonumber(lua, -2);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (frame % FRAMES_PER_SECOND == 0) draw((const ThrongInstance *)address, (int)lua_tointeger(lua, -1));
        lua_pop(lua, 2);
    }
    return 0;
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3) {
        (void)fputs("usage: scripted LUA_FOLDER SCENE\n", stderr);
        return 2;
    }
    lua_State *lua = luaL_newstate();
    if (!lua) return EXIT_FAILURE;
    const int failed = lua_cpcall(lua, play, arguments);
    if (failed) (void)fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    lua_close(lua); /* which frees the world and ends its threads */
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
