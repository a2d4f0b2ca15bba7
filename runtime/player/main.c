/* The `throng` program: finds its Lua files and hands the command line to throng.cli. */
#include "player/host.h"
#include "player/lua_api.h"
#include "player/system.h"

#include <SDL_ttf.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Invocation {
    int argument_count;
    char **arguments;
    char *folder; /* the executable's, ending in a separator */
    int exit_code;
} Invocation;

/* Puts the string on top of the stack before package[key], and the stock path behind, whatever LUA_PATH says. */
static void extend_search_path(lua_State *lua, const char *key, const char *stock)
{
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, key);
    lua_pushfstring(lua, "%s;%s;%s", lua_tostring(lua, -3), lua_tostring(lua, -1), stock);
    lua_setfield(lua, -3, key);
    lua_pop(lua, 3);
}

/* Where the Lua files and the library lie, with ~ for a folder. */
typedef struct InstallLayout {
    const char *landmark, *path, *cpath;
} InstallLayout;

static const InstallLayout CHECKOUT = {"~/scripts/throng/cli/init.lua",
                                       "~/bindings/?.lua;~/bindings/?/init.lua;~/scripts/?.lua;~/scripts/?/init.lua",
                                       "~/build/?" LIBRARY_ENDING};
/* `make install` and LuaRocks both make this. */
static const InstallLayout PREFIX = {"~/share/lua/5.1/throng/cli/init.lua",
                                     "~/share/lua/5.1/?.lua;~/share/lua/5.1/?/init.lua",
                                     "~/lib/lua/5.1/?" LIBRARY_ENDING};

static bool use_layout(lua_State *lua, const InstallLayout *layout, const char *home)
{
    FILE *file = fopen(luaL_gsub(lua, layout->landmark, "~", home), "r");
    lua_pop(lua, 1);
    if (!file || fclose(file) != 0) return false;
    luaL_gsub(lua, layout->path, "~", home);
    extend_search_path(lua, "path", LUA_PATH_DEFAULT);
    luaL_gsub(lua, layout->cpath, "~", home);
    extend_search_path(lua, "cpath", LUA_CPATH_DEFAULT);
    return true;
}

static void find_sources(lua_State *lua, const char *folder)
{
    const char *home = SDL_getenv("THRONG_HOME");
    const bool chosen = home && *home;
    if (!chosen) home = lua_pushfstring(lua, "%s..", folder);
    const bool beside = !chosen && use_layout(lua, &CHECKOUT, folder);
    if (!beside && !use_layout(lua, &CHECKOUT, home) && !use_layout(lua, &PREFIX, home))
        luaL_error(lua,
                   "its Lua files are not in %s; set THRONG_HOME to the folder that holds bindings/ and scripts/, "
                   "or share/lua/5.1/",
                   home);
    lua_pushfstring(lua, "%s?" LIBRARY_ENDING, folder);
    extend_search_path(lua, "cpath", "");
}

static int run(lua_State *lua)
{
    Invocation *invocation = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    find_sources(lua, invocation->folder ? invocation->folder : "./");

    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "preload");
    lua_pushcfunction(lua, host_open);
    lua_setfield(lua, -2, "throng.player.host");

    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "throng.cli");
    lua_call(lua, 1, 1);
    lua_getfield(lua, -1, "main");
    lua_newtable(lua);
    for (int i = 1; i < invocation->argument_count; i++) {
        lua_pushstring(lua, invocation->arguments[i]);
        lua_rawseti(lua, -2, i);
    }
    lua_call(lua, 1, 1);
    invocation->exit_code = (int)lua_tointeger(lua, -1);
    return 0;
}

int main(int argument_count, char **arguments)
{
    SDL_SetMainReady();
    system_prepare_streams();
    lua_State *lua = luaL_newstate();
    if (!lua) {
        (void)fputs("throng: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    Invocation invocation = {argument_count, arguments, SDL_GetBasePath(), EXIT_FAILURE};
    if (lua_cpcall(lua, run, &invocation) != 0) (void)fprintf(stderr, "throng: %s\n", lua_tostring(lua, -1));
    lua_close(lua);
    SDL_free(invocation.folder);
    TTF_Quit();
    SDL_Quit();
    return invocation.exit_code;
}
