/* Spatial queries: the agents in a box, where a place is, and whether a line can be walked. */
#ifndef THRONG_STORE_CROWD_SEARCH_H
#define THRONG_STORE_CROWD_SEARCH_H

#include "crowd/store/crowd.h"

/* Calls back for everyone on the ground whose centre is in the box, until one call returns false. Returns whether
 * none did. */
typedef bool AgentVisitor(void *context, int32_t slot, Vec2 position);
bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context);
/* Like crowd_visit, and in the air too. With `kinds`, which may be NULL, it is free to leave out those of other kinds.
 */
bool crowd_visit_all(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context);
/* Its two parts. */
bool crowd_may_have_on_ground(const Crowd *crowd, const NameList *kinds);
bool crowd_visit_flyers(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context);

/* Where a place is, seen from a point. False if it is gone. */
bool crowd_locate(const Crowd *crowd, const Place *place, Vec2 from, Vec2 *out_point);

/* In a straight line, clear of walls and of ground that is barred to it. */
bool crowd_can_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to);

#endif
