/* The record of an agent, by slot: what the passes need only now and then. */
#ifndef THRONG_STORE_AGENT_H
#define THRONG_STORE_AGENT_H

#include "crowd/defs/profiles.h"
#include "crowd/defs/targets.h"
#include "nav/fields/fields.h"

enum { SLOT_BITS = 24, GENERATION_BITS = 22, NO_FIELD = -1, PACE_STEPS = 64 };

/* How an agent gets where it is going, or stays where it is. */
typedef enum Gait {
    GAIT_LOOSE,    /* stands, and takes for its spot wherever it comes to rest */
    GAIT_PLANTED,  /* stands on its spot, and steps back when pushed off it */
    GAIT_SETTLING, /* has reached the crowd at its target, and is coming to a halt */
    GAIT_LOOKING,  /* has yet to see whether its point is in sight */
    GAIT_STRAIGHT, /* to a point in sight */
    GAIT_FIELD,
    GAIT_ROUTE,
    GAIT_PATH,
    GAIT_TO_SPOT /* the last metres, to a spot of its own in a goal */
} Gait;

/* What the aim pass has found out about an agent. It runs on many threads, so acting on this is left for later. */
typedef enum News {
    NEWS_NONE,
    NEWS_ARRIVED,
    NEWS_NEAR_GOAL,
    NEWS_NEEDS_FIELD,
    NEWS_NEEDS_ROUTE,
    NEWS_ROUTE_ANSWERED,
    NEWS_PATH_BLOCKED,
    NEWS_BLOCKED,
    NEWS_UNDER_WAY, /* after having been blocked, cut off or at its target */
    NEWS_UNREACHABLE,
    NEWS_TARGET_GONE,
    NEWS_SPOT_LOST,
    NEWS_IN_THE_WAY,
    NEWS_AT_REST,
    NEWS_WAKE
} News;

/* Why someone who has arrived is walking to their spot. */
typedef enum Settling {
    SETTLING_BACK,        /* it has stood there, if it walks at all */
    SETTLING_MAKING_ROOM, /* for those still to come */
    SETTLING_STEPPING_IN  /* it has been left at the edge of the crowd */
} Settling;

typedef enum Gaze { GAZE_NONE, GAZE_POINT, GAZE_AGENT } Gaze;

typedef struct Agent {
    Profile *profile;
    Target *target;
    Name *spawner;
    ThrongAgentId gaze_agent;
    Vec2 gaze_point;
    Vec2 spot;
    union {
        Vec2 met_at;    /* where the one it follows was when it caught up */
        Vec2 field_end; /* the middle of the region that its field leads to */
        Vec2 led_wish;  /* the velocity that its squad wants of it */
        struct {
            int32_t station; /* on its path */
            float side;
        };
    };
    float numbers[KEPT_TRAITS];
    float within;
    int32_t journey; /* counted from 1; 0 for none */
    FieldId field;
    uint32_t field_mark;   /* of the region that the field leads to */
    uint32_t draws;        /* random numbers taken */
    uint32_t wake_tick;    /* when its routine goes on; 0 for never */
    uint32_t ordered_tick; /* of the last order from outside */
    int32_t stops_made;
    unsigned person : SLOT_BITS; /* its record in person.h, or 0 */
    signed pace : 8;             /* PACE_STEPS of this double its speed: for its age, its group or a scare */
    union {
        int32_t last_stop;
        int32_t body_index;
    };
    uint16_t steps;          /* steering steps in this gait, wrapping */
    uint8_t tenure, held_up; /* steering steps in a narrow passage, and those of them without headway */
    uint16_t verdict_mark;   /* the level's count of changes when it last found no way */
    uint8_t settling;        /* Settling */
    uint8_t step_in_tries;   /* since it arrived at the edge of its goal */
    uint8_t overridden;      /* a bit for each of the numbers */
    uint8_t status;          /* ThrongAgentStatus */
    uint8_t gait;            /* Gait */
    uint8_t news;            /* News */
    uint8_t gaze;            /* Gaze */
    uint8_t tier, wanted_tier;
    uint8_t mid_holds; /* features that need its lane */
    bool has_tenure;   /* a review has given it its place in the mid tier */
    bool pinned;
    bool on_routine;
    bool returning; /* to its spot */
    bool body;
    bool watched; /* the host hears notices of it */
} Agent;

static inline bool agent_is_under_way(const Agent *agent)
{
    return agent->status == THRONG_AGENT_MOVING || agent->status == THRONG_AGENT_BLOCKED;
}

/* The aim pass asks this of neighbours while other threads change their gaits, though never to or from this one. */
static inline bool agent_is_planted(const Agent *agent)
{
    return __atomic_load_n(&agent->gait, __ATOMIC_RELAXED) == GAIT_PLANTED;
}

/* Someone under way may stand for a while: in a queue, or to look. */
static inline bool agent_is_walking(const Agent *agent)
{
    return agent_is_under_way(agent) && !agent_is_planted(agent);
}

/* Steering leaves alone those who stand at their target, or are about to. */
static inline bool agent_holds_place(const Agent *agent)
{
    return agent->status == THRONG_AGENT_ARRIVED || agent->status == THRONG_AGENT_UNREACHABLE ||
           agent->gait == GAIT_SETTLING || agent->gait == GAIT_TO_SPOT;
}

static inline float agent_radius(const Agent *agent) { return agent->numbers[THRONG_TRAIT_RADIUS]; }
static inline float agent_speed(const Agent *agent)
{
    return agent->numbers[THRONG_TRAIT_SPEED] * (1 + (float)agent->pace / PACE_STEPS);
}

/* 1/s: how quickly it takes on the velocity that it wants. */
static inline float agent_response(const Agent *agent)
{
    return agent->numbers[THRONG_TRAIT_ACCELERATION] / max_float(agent->numbers[THRONG_TRAIT_SPEED], 0.5F);
}

#endif
