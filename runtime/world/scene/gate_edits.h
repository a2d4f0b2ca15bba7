/* Keeping passable obstacles in the level: their passes, and when their tolls are due. */
#ifndef THRONG_SCENE_GATE_EDITS_H
#define THRONG_SCENE_GATE_EDITS_H

#include "crowd/store/crowd.h"

/* Each takes any obstacle, and does nothing for one that is not passable. */

/* Gives it a pass, which gate_release gives back. */
ThrongStatus gate_take_pass(Crowd *crowd, Thing *thing, Error *error);
void gate_release(Crowd *crowd, const Thing *thing);
/* Once it is in the level, and before it is solid there. `old` is the one that it is to replace, or NULL. */
void gate_stage(const Crowd *crowd, Level *level, Thing *thing, const Thing *old);
/* Once it has been opened or shut. */
void gate_note_switch(const Crowd *crowd, Level *level, Thing *thing);

/* On each tick. */
void gates_tick(Crowd *crowd, Level *level);

#endif
