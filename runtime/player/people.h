/* Turns the world's instances into batches of textured quads. */
#ifndef THRONG_PLAYER_PEOPLE_H
#define THRONG_PLAYER_PEOPLE_H

#include "player/host.h"

int people_draw(lua_State *lua);

#endif
