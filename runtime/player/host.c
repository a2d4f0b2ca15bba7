#include "player/host.h"

#include "player/appearance.h"
#include "player/image.h"
#include "player/input.h"
#include "player/interrupts.h"
#include "player/marks.h"
#include "player/people.h"
#include "player/screen.h"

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
        {"interrupted", interrupts_received},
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
