/* Draws the library's overlay marks. Text is left to the scripts. */
#ifndef THRONG_PLAYER_MARKS_H
#define THRONG_PLAYER_MARKS_H

#include "player/lua_api.h"

int marks_draw(lua_State *lua);

#endif
