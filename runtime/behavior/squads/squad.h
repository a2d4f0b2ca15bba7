/* Squads. An agent is in one for as long as it has the squad's target, so any other order takes it out. Each squad
 * decides ten times a second, on the calling thread, and leaves a wish in each member's record. */
#ifndef THRONG_SQUADS_SQUAD_H
#define THRONG_SQUADS_SQUAD_H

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
    Vec2 slot_position; /* where in the level it should be now */
    /* On the march: where the mark is on the track, and the offset that it is moving to. */
    float along, offset, target_offset;
    SquadRoute detour;
    int32_t stuck;   /* steps without headway */
    Vec2 seen_at;    /* where it has been milling about, */
    int32_t milling; /* and for how many steps */
    bool retried;    /* its mark, after giving up on it */
    bool guest;      /* a leader who keeps its own orders until the squad is sent somewhere */
    bool hidden;     /* its mark is out of its sight */
    bool cut_off;    /* and no route leads there */
} SquadMember;

/* Which way to face at the end. */
typedef struct SquadFacing {
    Place place; /* without one, `heading` holds; if that is zero too, the way they came */
    Vec2 heading;
} SquadFacing;

/* How the track's far end is being laid. */
typedef enum TrackExtension { EXTEND_NONE, EXTEND_STRAIGHT, EXTEND_BY_ROUTE } TrackExtension;

typedef struct SquadOrder {
    Place place; /* PLACE_NONE when there is none */
    SquadFacing facing;
    float within;
    SquadRoute way;
    Vec2 planned_for; /* where the place was when the way was sought */
    int32_t tries;    /* points of a region that could not be reached */
    TrackExtension extension;
    bool needs_way, awaits_route;
} SquadOrder;

typedef struct Squad {
    ThrongSquadId id;
    Target *target;
    Formation *formation;
    ARRAY(SquadMember) members; /* in the order in which they joined */
    ThrongAgentId leader;
    int32_t planned; /* the number that the posts are laid out for; losses leave it as it is */

    /* These follow from the members. */
    Box outline; /* around their posts */
    float radius, top_pace;

    SquadOrder order;
    uint32_t order_count; /* how many have been given */
    ThrongAgentStatus status;
    ThrongSquadShape shape;
    Vec2 anchor, heading;
    uint64_t version; /* of the routes, when the ground was last looked at */
    int32_t steps;

    bool marching; /* along the track; otherwise the marks stand still */
    SquadTrack track;
    float along, end; /* of the anchor, and of the place; infinite until that has been scouted */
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

void squads_free(Squads *squads);
/* Before the aim pass. */
void squads_tick(Squads *squads);
uint64_t squads_hash(const Squads *squads, uint64_t hash);
Squad *squads_find(const Squads *squads, ThrongSquadId id);
/* The first whose id is that or more. */
Squad *squads_from(const Squads *squads, ThrongSquadId id);

/* Makes an empty one, with room for that many members. NULL when memory runs out. */
Squad *squad_create(Squads *squads, Formation *formation, int32_t members);
void squad_disband(Squads *squads, Squad *squad);
/* After this succeeds, nothing that follows can fail for that formation and so many members. */
bool squad_reserve(Squads *squads, Squad *squad, const Formation *formation, int32_t members);

/* A change of members or of leader ends with squad_reassign, or with squad_form_up if the squad was empty. */
void squad_enlist(Squads *squads, Squad *squad, int32_t slot);
/* 0 for none. One who is not a member becomes a guest. */
void squad_set_leader(Squads *squads, Squad *squad, int32_t slot);
void squad_reassign(Squads *squads, Squad *squad);
/* Forms up where the members are. With a zero heading, it faces whichever way moves them least. */
void squad_form_up(Squads *squads, Squad *squad, const SquadFacing *facing);

void squad_dismiss(Squads *squads, Squad *squad, SquadMember *member);
void squad_set_formation(Squads *squads, Squad *squad, Formation *formation);
void squad_go(Squads *squads, Squad *squad, const Place *place, const SquadFacing *facing, float within);
void squad_stop(Squads *squads, Squad *squad);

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

#endif
