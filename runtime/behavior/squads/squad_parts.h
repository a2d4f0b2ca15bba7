/* The parts of a squad's step, which only the files of this folder call. */
#ifndef THRONG_SQUADS_SQUAD_PARTS_H
#define THRONG_SQUADS_SQUAD_PARTS_H

#include "behavior/squads/squad_state.h"
#include "crowd/defs/model.h"
#include "crowd/floors/across_seams.h"

#define SQUAD_STEP (STEER_TICKS * TICK_SECONDS)
/* Times its own speed, for a member who is behind; under SHOVE_LIMIT. */
#define CATCH_UP_FACTOR 1.25F
/* m: a slot position on the march waits for a member who is farther from it than this. */
#define SLOT_TOLERANCE 1.0F
/* m: a member who is farther from its slot position than this is not with the squad. */
#define SEPARATED_DISTANCE 4.0F

enum {
    STUCK_GIVEN_UP = 50,     /* steps after which the squad no longer waits for a member */
    STEPS_BETWEEN_CHECKS = 5 /* of what is in sight, and of a level that has changed */
};

static inline Vec2 squad_point(const Squad *squad, Vec2 slot_offset)
{
    return vec_along(vec_along(squad->anchor, squad->heading, slot_offset.x), vec_right(squad->heading), slot_offset.y);
}

static inline Vec2 squad_offset(const Squad *squad, Vec2 point)
{
    const Vec2 offset = vec_sub(point, squad->anchor);
    return vec(vec_dot(offset, squad->heading), vec_cross(squad->heading, offset));
}

static inline float squad_width(const Squad *squad) { return squad->outline.high.y - squad->outline.low.y; }

/* The rest is for a squad that has members, none of whom has gone. Each file calls only those listed before it. */

/* squad_member.c: one member's way to its slot position. */
void member_set_off(Crowd *crowd, SquadMember *member);
/* `drift` is the slot position's velocity, and `heading` the squad's there. */
void member_walk(Orders *orders, const Squad *squad, SquadMember *member, Vec2 drift, Vec2 heading);
void member_stand(Orders *orders, SquadMember *member, OrderPhase phase, Vec2 heading);
/* False when memory runs out. */
bool squad_route_request(Orders *orders, SquadRoute *way, const RouteRequest *request);
void squad_route_drop(Orders *orders, SquadRoute *way);

/* squad_slots.c: who has which slot. */
typedef enum AssignMode {
    ASSIGN_FORM,        /* from where they stand, by the shortest paths in sum, which never cross */
    ASSIGN_TURN,        /* from where they stand, with no long walk for anyone */
    ASSIGN_CLOSE_UP,    /* from the slots that they had */
    ASSIGN_STEP_FORWARD /* the same, and a gap may stay in the rear rank */
} AssignMode;

void squad_assign(Squads *squads, Squad *squad, AssignMode mode);
/* Puts the anchor among the members. A zero heading picks the one that moves them least. */
void squad_center(Squads *squads, Squad *squad, Vec2 heading);
/* Moves the anchor to the nearest member, unless that one can walk straight to it. */
void squad_fix_anchor(const Crowd *crowd, Squad *squad);

/* squad_rest.c: standing in formation. */
void squad_halt(Squads *squads, Squad *squad, Vec2 heading);
void squad_place_slots(Squads *squads, Squad *squad);
/* Returns whether all have come to rest. */
bool squad_stand_in_formation(Squads *squads, Squad *squad);

/* squad_march.c: moving along the track. */
/* Starts a track at the anchor, and gives out the slots. False when memory runs out. */
bool squad_start_track(Squads *squads, Squad *squad, Vec2 heading);
/* Once the track has been laid, puts each slot position beside its member. */
void squad_join_track(Squads *squads, Squad *squad);
void squad_place_on_track(const Crowd *crowd, const Squad *squad, SquadMember *member);
/* How long the track has to be for the squad to see what is coming. */
float squad_horizon(const Squad *squad);
/* Drops the unused start of the track, and reserves memory for it to reach the horizon. */
void squad_trim_track(Squads *squads, Squad *squad);
/* Moves the slot positions, and returns the share of its pace that the anchor may take without losing anyone. */
float squad_march(Squads *squads, Squad *squad);

/* squad_rally.c: going from one surface to another. */
bool squad_track_meets_crossing(const Orders *orders, const Squad *squad);
/* When it does. The anchor stays that far short of the way's end. */
void squad_break_ranks(Squads *squads, Squad *squad, float short_by);
bool squad_has_rallied(const Crowd *crowd, const Squad *squad);

/* squad_order.c and squad_escort.c: one step of a squad that goes by its own order, or with a free leader. */
void squad_follow_order(Squads *squads, Squad *squad);
void squad_drop_order(Orders *orders, Squad *squad);
Vec2 squad_final_heading(const Crowd *crowd, const Squad *squad, const SquadFacing *facing);
void squad_escort(Squads *squads, Squad *squad, SquadMember *leader);

#endif
