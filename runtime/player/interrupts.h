/* Lets a run that has files to finish catch Ctrl-C. It is the player's only use of the system beyond SDL. */
#ifndef THRONG_PLAYER_INTERRUPTS_H
#define THRONG_PLAYER_INTERRUPTS_H

#include <lua.h>

int interrupts_catch(lua_State *lua);
int interrupts_received(lua_State *lua);

#endif
