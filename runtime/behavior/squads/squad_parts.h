/* What the files of the squads share. All of it needs a squad that has members, none of whom has gone. */
#ifndef THRONG_SQUADS_SQUAD_PARTS_H
#define THRONG_SQUADS_SQUAD_PARTS_H

#include "behavior/squads/squad.h"
#include "crowd/defs/model.h"

#define SQUAD_STEP (STEER_TICKS * TICK_SECONDS)
/* Times its own speed, for a member who is behind; under SHOVE_LIMIT. */
#define HURRY 1.25F
/* m: a mark on the march waits for a member who is farther from it than this. */
#define LEASH 1.0F
/* m: a member who is farther from its mark than this is not with the squad. */
#define DESERTED 4.0F

enum {
    STUCK_GIVEN_UP = 50,     /* steps after which the squad no longer waits for a member */
    STEPS_BETWEEN_CHECKS = 5 /* of what is in sight, and of a level that has changed */
};

static inline int32_t member_slot(const SquadMember *member) { return id_slot(member->id); }
static inline Agent *member_agent(const Crowd *crowd, const SquadMember *member)
{
    return &crowd->agents[member_slot(member)];
}
static inline Vec2 member_position(const Crowd *crowd, const SquadMember *member)
{
    return crowd_position(crowd, member_slot(member));
}

/* False for a guest who goes its own way. */
static inline bool member_is_led(const Crowd *crowd, const Squad *squad, const SquadMember *member)
{
    return member_agent(crowd, member)->order.target == squad->target;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_MEMBER(member, squad)                                                                                     \
    for (SquadMember *member = (squad)->members.items; member - (squad)->members.items < (squad)->members.count;       \
         member++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline Vec2 squad_point(const Squad *squad, Vec2 post)
{
    return vec_along(vec_along(squad->anchor, squad->heading, post.x), vec_right(squad->heading), post.y);
}

static inline Vec2 squad_offset(const Squad *squad, Vec2 point)
{
    const Vec2 offset = vec_sub(point, squad->anchor);
    return vec(vec_dot(offset, squad->heading), vec_cross(squad->heading, offset));
}

static inline float squad_width(const Squad *squad) { return squad->outline.high.y - squad->outline.low.y; }

/* squad.c */
TrackWalker squad_gauge(const Crowd *crowd, const Squad *squad);
/* The leader, if it is a guest who goes its own way. */
SquadMember *squad_free_leader(const Crowd *crowd, const Squad *squad);

/* squad_posts.c: who has which post. */
typedef enum Shuffle {
    SHUFFLE_FORM,      /* from where they stand, by the shortest paths in sum, which never cross */
    SHUFFLE_TURN,      /* from where they stand, with no long walk for anyone */
    SHUFFLE_CLOSE_UP,  /* from the posts that they had */
    SHUFFLE_STEP_FORTH /* the same, and a gap may stay in the rear rank */
} Shuffle;

void squad_assign(Squads *squads, Squad *squad, Shuffle shuffle);
/* Puts the anchor among the members. A zero heading picks the one that moves them least. */
void squad_center(Squads *squads, Squad *squad, Vec2 heading);
/* Moves the anchor to the nearest member, unless that one can walk straight to it. */
void squad_ground_anchor(const Crowd *crowd, Squad *squad);

/* squad_rest.c: standing in formation. */
void squad_halt(Squads *squads, Squad *squad, Vec2 heading);
void squad_place_marks(Squads *squads, Squad *squad);
/* Returns whether all have come to rest. */
bool squad_hold(Squads *squads, Squad *squad);

/* squad_march.c: moving along the track. */
/* Starts a track at the anchor, and gives out the posts. False when memory runs out. */
bool squad_start_track(Squads *squads, Squad *squad, Vec2 heading);
/* Once the track has been laid, puts each mark beside its member. */
void squad_fall_in(Squads *squads, Squad *squad);
void squad_place_on_track(const Crowd *crowd, const Squad *squad, SquadMember *member);
/* How long the track has to be for the squad to see what is coming. */
float squad_horizon(const Squad *squad);
/* Makes room for the track to reach the horizon. */
void squad_trim_track(Squads *squads, Squad *squad);
/* Moves the marks, and returns the share of its pace that the anchor may take without losing anyone. */
float squad_march(Squads *squads, Squad *squad);

/* squad_errand.c and squad_escort.c: one step of a squad that goes by itself, or with a free leader. */
void squad_run_errand(Squads *squads, Squad *squad);
void squad_drop_errand(Orders *orders, Squad *squad);
Vec2 squad_final_heading(const Crowd *crowd, const Squad *squad, const SquadFacing *facing);
void squad_escort(Squads *squads, Squad *squad, SquadMember *leader);

/* squad_member.c: one member's way to its mark. */
void member_set_off(Crowd *crowd, SquadMember *member);
/* `drift` is the mark's velocity, and `heading` the squad's there. */
void member_walk(Orders *orders, const Squad *squad, SquadMember *member, Vec2 drift, Vec2 heading);
void member_stand(Orders *orders, SquadMember *member, OrderPhase phase, Vec2 heading);
/* False when memory runs out. */
bool passage_request(Orders *orders, SquadRoute *way, const RouteRequest *request);
void passage_drop(Orders *orders, SquadRoute *way);

#endif
