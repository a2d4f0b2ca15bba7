#include "player/lua_api.h"

void api_define_type(lua_State *lua, const char *type, const luaL_Reg *methods, lua_CFunction release)
{
    luaL_newmetatable(lua, type);
    lua_newtable(lua);
    if (methods) luaL_register(lua, NULL, methods);
    if (release) {
        lua_pushcfunction(lua, release);
        lua_setfield(lua, -2, "release");
        lua_pushcfunction(lua, release);
        lua_setfield(lua, -3, "__gc");
    }
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}

void *api_push_object(lua_State *lua, const char *type, size_t size)
{
    void *object = lua_newuserdata(lua, size);
    SDL_memset(object, 0, size);
    luaL_getmetatable(lua, type);
    lua_setmetatable(lua, -2);
    return object;
}

int api_raise(lua_State *lua, const char *attempt) { return luaL_error(lua, "cannot %s: %s", attempt, SDL_GetError()); }

int api_refuse(lua_State *lua)
{
    lua_pushnil(lua);
    lua_pushstring(lua, SDL_GetError());
    return 2;
}
