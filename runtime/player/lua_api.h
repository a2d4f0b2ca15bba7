/* Helpers for the C functions that the player's scripts call. */
#ifndef THRONG_PLAYER_LUA_API_H
#define THRONG_PLAYER_LUA_API_H

#define SDL_MAIN_HANDLED /* main is the program's own, on Windows too */
#include <SDL.h>
#include <lauxlib.h>
#include <lua.h>

/* Makes the metatable for a type of userdata. `release` may be NULL. */
void api_define_type(lua_State *lua, const char *type, const luaL_Reg *methods, lua_CFunction release);

/* Pushes a zeroed userdata of that type. */
void *api_push_object(lua_State *lua, const char *type, size_t size);

/* Raises SDL's last error. */
int api_raise(lua_State *lua, const char *attempt);

/* Returns nil and SDL's last error to Lua. */
int api_refuse(lua_State *lua);

/* The FFI's pointers reach Lua's C interface only as numbers. */
static inline const void *api_check_address(lua_State *lua, int index)
{
    return (const void *)(uintptr_t)luaL_checknumber(lua, index); /* NOLINT(performance-no-int-to-ptr) */
}

/* From 0xRRGGBB. */
static inline SDL_Color api_color(uint32_t rgb)
{
    return (SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, SDL_ALPHA_OPAQUE};
}

#endif
