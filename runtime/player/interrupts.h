/* Lets a run that has files to finish hear of Ctrl-C, instead of dying of it. */
#ifndef THRONG_PLAYER_INTERRUPTS_H
#define THRONG_PLAYER_INTERRUPTS_H

#include <lua.h>

int interrupts_catch(lua_State *lua);
int interrupts_heard(lua_State *lua);

#endif
