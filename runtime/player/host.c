#include "player/host.h"

#include "player/image.h"
#include "player/input.h"
#include "player/interrupts.h"
#include "player/people.h"
#include "player/screen.h"
#include "player/wardrobe.h"

void host_define_type(lua_State *lua, const char *type, const luaL_Reg *methods, lua_CFunction release)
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

void *host_push_object(lua_State *lua, const char *type, size_t size)
{
    void *object = lua_newuserdata(lua, size);
    SDL_memset(object, 0, size);
    luaL_getmetatable(lua, type);
    lua_setmetatable(lua, -2);
    return object;
}

int host_raise(lua_State *lua, const char *attempt)
{
    return luaL_error(lua, "cannot %s: %s", attempt, SDL_GetError());
}

int host_refuse(lua_State *lua)
{
    lua_pushnil(lua);
    lua_pushstring(lua, SDL_GetError());
    return 2;
}

static int now(lua_State *lua)
{
    lua_pushnumber(lua, (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency());
    return 1;
}

static int sleep_for(lua_State *lua)
{
    double seconds = luaL_checknumber(lua, 1);
    if (seconds > 0) SDL_Delay((Uint32)(seconds * 1000));
    return 0;
}

int host_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"now", now},
        {"sleep", sleep_for},
        {"catch_interrupts", interrupts_catch},
        {"interrupted", interrupts_heard},
        {"svg", image_from_svg},
        {"text", image_from_text},
        {"window", screen_open_window},
        {"offscreen", screen_open_offscreen},
        {"poll", input_poll},
        {"wardrobe", wardrobe_create},
        {"draw_people", people_draw},
        {"draw_birds", birds_draw},
        {NULL, NULL},
    };
    image_define(lua);
    screen_define(lua);
    wardrobe_define(lua);
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    return 1;
}
