#include "player/host.h"

#include "player/appearance.h"
#include "player/image.h"
#include "player/input.h"
#include "player/marks.h"
#include "player/people.h"
#include "player/screen.h"
#include "player/system.h"

#include <stdlib.h>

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

static int catch_interrupts(lua_State *lua)
{
    (void)lua;
    system_catch_interrupts();
    return 0;
}

static int interrupted(lua_State *lua)
{
    lua_pushboolean(lua, system_is_interrupted());
    return 1;
}

static int errors_go_to_terminal(lua_State *lua)
{
    lua_pushboolean(lua, system_errors_go_to_terminal());
    return 1;
}

static int make_folder(lua_State *lua)
{
    system_make_folder(luaL_checkstring(lua, 1));
    return 0;
}

static int create_file(lua_State *lua)
{
    const char *path = luaL_checkstring(lua, 1);
    return luaL_fileresult(lua, system_create_file(path), path);
}

static int absolute_path(lua_State *lua)
{
    const char *path = luaL_checkstring(lua, 1);
    char *absolute = system_absolute_path(path);
    lua_pushstring(lua, absolute ? absolute : path);
    free(absolute);
    return 1;
}

int host_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"now", now},
        {"sleep", sleep_for},
        {"catch_interrupts", catch_interrupts},
        {"interrupted", interrupted},
        {"errors_go_to_terminal", errors_go_to_terminal},
        {"make_folder", make_folder},
        {"create_file", create_file},
        {"absolute_path", absolute_path},
        {"svg", image_from_svg},
        {"text", image_from_text},
        {"window", screen_open_window},
        {"offscreen", screen_open_offscreen},
        {"poll", input_poll},
        {"appearance", appearance_create},
        {"draw_people", people_draw},
        {"draw_birds", birds_draw},
        {NULL, NULL},
    };
    image_define(lua);
    screen_define(lua);
    screen_add_method(lua, "marks", marks_draw);
    appearance_define(lua);
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    return 1;
}
