/* SDL's events as Lua tables. */
#ifndef THRONG_PLAYER_INPUT_H
#define THRONG_PLAYER_INPUT_H

#include "player/lua_api.h"

int input_poll(lua_State *lua);

#endif
