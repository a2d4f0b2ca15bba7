/* Spatial queries: the agents in a box, where a place is, and whether a line can be walked. */
#ifndef THRONG_STORE_CROWD_SEARCH_H
#define THRONG_STORE_CROWD_SEARCH_H

#include "crowd/floors/across_seams.h"
#include "crowd/store/crowd.h"

/* Calls back for everyone on the ground whose centre is in the box, until one call returns false. Returns whether
 * none did. */
typedef bool AgentVisitor(void *context, int32_t slot, Vec2 position);
bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context);
/* Likewise within `reach` of a point along either axis: on its surface, and on those that a seam so near leads to. */
bool crowd_visit_around(const Crowd *crowd, Vec2 point, float reach, AgentVisitor *visit, void *context);
/* Like crowd_visit, and in the air too. With `kinds`, which may be NULL, it is free to leave out those of other kinds.
 */
bool crowd_visit_all(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context);
/* Its two parts. */
bool crowd_may_have_on_ground(const Crowd *crowd, const NameList *kinds);
bool crowd_visit_flyers(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context);

/* Makes it if need be. NULL when memory runs out. */
const Roster *crowd_roster(const Crowd *crowd, Profiles *profiles, RosterType type, const Name *name);
/* Makes the rosters of those names, which may be NULL, unless they are made. A search is right without them. */
void crowd_make_rosters(const Crowd *crowd, Profiles *profiles, RosterType type, const NameList *names);
/* Whether to read the rosters of those names costs less than to search the box. */
bool crowd_prefers_rosters(const Crowd *crowd, RosterType type, const NameList *names, Box box);
/* If so, this calls back once for each in the box who has any of the names, on the ground or in the air. */
bool crowd_visit_rosters(const Crowd *crowd, RosterType type, const NameList *names, Box box, AgentVisitor *visit,
                         void *context);

/* Calls back for those of the kinds alone, on the ground or in the air, by whichever way is cheaper. */
bool crowd_visit_kinds(const Crowd *crowd, const NameList *kinds, Box box, AgentVisitor *visit, void *context);
/* m: how far a search for the nearest of those kinds should look first. It may be infinite. */
float crowd_likely_reach(const Crowd *crowd, const NameList *kinds);

/* Where a place is, seen from a point. False if it is gone. */
bool crowd_locate(const Crowd *crowd, const Place *place, Vec2 from, Vec2 *out_point);

/* As level_is_visible, and over one seam too. */
bool crowd_can_see(const Crowd *crowd, Vec2 from, Vec2 to);

/* In a straight line, clear of walls and of ground that is barred to it. */
bool crowd_can_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to);
/* The same for a line that is known to touch no wall. */
bool crowd_may_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to);

#endif
