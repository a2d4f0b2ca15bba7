/* What is kept of a squad and its members, and the questions that can be asked of it. */
#ifndef THRONG_SQUADS_SQUAD_STATE_H
#define THRONG_SQUADS_SQUAD_STATE_H

#include "behavior/activities/activity.h"
#include "behavior/squads/formation.h"
#include "behavior/squads/formation_match.h"
#include "behavior/squads/squad_track.h"
#include "nav/routes/routes.h"

/* A route, and how far along it someone is. */
typedef struct SquadRoute {
    RouteId route; /* -1 for none */
    RouteCursor cursor;
    Vec2 to;
    uint64_t version; /* of the routes, when it was last checked */
} SquadRoute;

typedef struct SquadMember {
    ThrongAgentId id;
    const Name *role;
    Vec2 slot_offset;   /* forward and right of the anchor, in the full shape */
    Vec2 slot_position; /* where in the level its slot is now */
    /* On the march: its slot position as a distance along the track and an offset to the right, and the offset that it
     * is moving to. */
    float along, offset, target_offset;
    SquadRoute detour;
    int32_t stuck;   /* steps without headway */
    Vec2 seen_at;    /* where it has been milling about, */
    int32_t milling; /* and for how many steps */
    bool retried;    /* it has tried for its slot position again, after giving up on it */
    bool guest;      /* a leader who keeps its own orders until the squad is sent somewhere */
    bool hidden;     /* its slot position is out of its sight */
    bool cut_off;    /* and no route leads there */
} SquadMember;

/* Which way to face at the end. */
typedef struct SquadFacing {
    Place place; /* without one, `heading` holds; if that is zero too, the way they came */
    Vec2 heading;
} SquadFacing;

/* How the track's far end is being laid. */
typedef enum TrackExtension { EXTEND_NONE = 0, EXTEND_STRAIGHT = 1, EXTEND_BY_ROUTE = 2 } TrackExtension;

/* Where a squad has been sent, and its way there. */
typedef struct SquadOrder {
    Place place; /* PLACE_NONE when there is none */
    SquadFacing facing;
    float within;
    SquadRoute way;
    Vec2 planned_for; /* where the place was when the way was sought */
    int32_t tries;    /* points of a region that could not be reached */
    TrackExtension extension;
    bool needs_way, awaits_route;
    bool rallying; /* beyond a seam or a link; the way is sought once they have gathered there */
} SquadOrder;

/* Where all of the members may walk. It is scratch, which squad_track_walker fills. */
typedef struct SquadGround {
    AreaMask mask;
    ARRAY(uint64_t) only, avoid;
} SquadGround;

typedef struct Squad {
    ThrongSquadId id;
    Target *target;
    Formation *formation;
    ARRAY(SquadMember) members; /* in the order in which they joined */
    ThrongAgentId leader;
    int32_t planned; /* the number that the slots are laid out for; losses leave it as it is */

    /* These follow from the members. */
    Box outline; /* around their slots */
    float radius, top_pace;
    SquadGround ground;

    SquadOrder order;
    uint32_t order_count; /* how many have been given */
    ThrongAgentStatus status;
    ThrongSquadShape shape;
    Vec2 anchor, heading;
    uint64_t version; /* of the routes, when the ground was last looked at */
    int32_t steps;

    bool marching; /* along the track; otherwise it stands in formation */
    SquadTrack track;
    float along, end; /* of the anchor, and of the place; infinite until the track reaches that */
    float pace;
    int32_t stalled_steps;     /* steps in which nothing has advanced */
    int32_t leader_idle_steps; /* steps in which a free leader has stood */
} Squad;

typedef struct Squads {
    Crowd *crowd;
    Orders *orders;
    Activities *activities;
    ARRAY(Squad *) list; /* in id order */
    ThrongSquadId last_id;
    FormationList formations; /* the scene's */
    /* Scratch, enough for the largest squad. */
    ARRAY(FormationSlot) slots;
    ARRAY(MatchColumn) columns;
    ARRAY(uint64_t) keys;
} Squads;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_MEMBER(member, squad)                                                                                     \
    for (SquadMember *member = (squad)->members.items; member - (squad)->members.items < (squad)->members.count;       \
         member++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The slot of its agent's record. */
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

/* 0 for none. */
static inline ThrongSquadId agent_squad(const Agent *agent)
{
    return agent->order.verb == VERB_BE_LED ? (ThrongSquadId)agent->order.target->place.agent : 0;
}

/* As a filter's `squad` asks. */
static inline bool agent_matches_squad(const Agent *agent, ThrongSquadId wanted)
{
    const ThrongSquadId id = agent_squad(agent);
    return id ? wanted == id || wanted == THRONG_ANY_SQUAD : wanted == THRONG_NO_SQUAD;
}

/* Those who have gone stay on the list until the squad's next step, so that asking changes nothing. */
static inline bool squad_commands(const Crowd *crowd, const Squad *squad, ThrongAgentId id)
{
    const int32_t slot = crowd_slot(crowd, id);
    return slot && crowd->agents[slot].order.target == squad->target;
}

/* NULL unless it is a member, or a living guest. */
SquadMember *squad_member(const Crowd *crowd, const Squad *squad, ThrongAgentId id);
/* Whether it still belongs on the list. */
bool member_is_present(const Crowd *crowd, const Squad *squad, const SquadMember *member);
/* The leader, if it is a guest who goes its own way. */
SquadMember *squad_free_leader(const Crowd *crowd, const Squad *squad);

/* Whether any member does. */
bool squad_waits_at_gate(const Crowd *crowd, const Squad *squad);

/* For a squad that has members. */
TrackWalker squad_track_walker(const Crowd *crowd, Squad *squad);

#endif
