/* Turns the world's instances into batches of textured quads. */
#ifndef THRONG_PLAYER_PEOPLE_H
#define THRONG_PLAYER_PEOPLE_H

#include "player/lua_api.h"

/* Those on the ground, and those in the air, who are drawn later, over the roofs. */
int people_draw(lua_State *lua);
int birds_draw(lua_State *lua);

#endif
