/* The Lua module "throng.player.host": what the player's scripts need from SDL. Its calls are described in
 * scripts/throng/player/host.lua. */
#ifndef THRONG_PLAYER_HOST_H
#define THRONG_PLAYER_HOST_H

#include <lua.h>

int host_open(lua_State *lua);

#endif
