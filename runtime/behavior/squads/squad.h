/* Squads: making them, changing their members, giving them orders, and their step in the tick. */
#ifndef THRONG_SQUADS_SQUAD_H
#define THRONG_SQUADS_SQUAD_H

#include "behavior/squads/squad_state.h"

/* An agent is in a squad for as long as it has the squad's target, so any other order takes it out. Each squad decides
 * ten times a second, on the calling thread, and leaves a preferred velocity in each member's order. */

void squads_free(Squads *squads);
/* Before path following. */
void squads_tick(Squads *squads);
Squad *squads_find(const Squads *squads, ThrongSquadId id);
/* The first whose id is that or more. */
Squad *squads_from(const Squads *squads, ThrongSquadId id);
/* A LedHeading, whose context is the Squads. */
Vec2 squads_heading_at(const void *context, int32_t slot, Vec2 point, RouteCursor *cursor);
/* As order_crossing_ahead, for a member. */
bool squads_crossing_ahead(const Squads *squads, int32_t slot, float reach, Vec2 out_ends[2]);

/* Makes an empty one, with room for that many members. NULL when memory runs out. */
Squad *squad_create(Squads *squads, Formation *formation, int32_t members);
void squad_disband(Squads *squads, Squad *squad);
/* After this succeeds, nothing that follows can fail for that formation and so many members. */
bool squad_reserve(Squads *squads, Squad *squad, const Formation *formation, int32_t members);

/* These two make up a new squad, which then needs squad_form_up. */
void squad_enlist(Squads *squads, Squad *squad, int32_t slot);
/* 0 for none. One who is not a member becomes a guest. */
void squad_set_leader(Squads *squads, Squad *squad, int32_t slot);
/* Forms up where the members are. With a zero heading, it faces whichever way moves them least. */
void squad_form_up(Squads *squads, Squad *squad, const SquadFacing *facing);

void squad_dismiss(Squads *squads, Squad *squad, SquadMember *member);
void squad_set_formation(Squads *squads, Squad *squad, Formation *formation);
void squad_go(Squads *squads, Squad *squad, const Place *place, const SquadFacing *facing, float within);
void squad_stop(Squads *squads, Squad *squad);

/* Without a leader who is only followed. */
int32_t squad_member_count(const Crowd *crowd, const Squad *squad);
/* Whole changes, after which the squad forms up or reassigns its slots. Both need squad_reserve. */
void squad_add_members(Squads *squads, Squad *squad, const ThrongAgentId *ids, int32_t count);
void squad_change_leader(Squads *squads, Squad *squad, int32_t slot);

#endif
