/* The record of an agent, by slot: what the passes need only now and then. */
#ifndef THRONG_STORE_AGENT_H
#define THRONG_STORE_AGENT_H

#include "crowd/defs/profiles.h"
#include "crowd/store/order.h"

enum { SLOT_BITS = 24, GENERATION_BITS = 22, PACE_STEPS = 64 };

typedef enum Gaze { GAZE_NONE = 0, GAZE_POINT = 1, GAZE_AGENT = 2 } Gaze;

/* Ground that changes the pace does so in these steps, up to that many times. */
enum { GROUND_PACE_STEPS = 256, MOST_GROUND_PACE = 4 };

/* What a lift, or a link from point to point, has someone do who takes it. Snapshots hold these numbers. */
typedef enum RideControl {
    CONTROL_NONE,
    CONTROL_WALKS, /* by its own way */
    CONTROL_STANDS,
    CONTROL_STEPS /* straight to order.progress.aside */
} RideControl;

typedef struct Agent {
    Profile *profile;
    Order order;
    float numbers[KEPT_TRAITS];
    Name *spawner;
    ThrongAgentId gaze_agent;
    Vec2 gaze_point;
    uint32_t draws;     /* random numbers taken */
    uint32_t wake_tick; /* when its routine goes on; 0 for never */
    int32_t stops_made;
    int32_t ticket;                /* its Ticket for a narrow place, counted from 1; 0 for none */
    unsigned activity : SLOT_BITS; /* the index of its Activity, or 0 */
    signed pace : 8;               /* PACE_STEPS of this double its speed: for its age, its group or a scare */
    union {
        int32_t last_stop;
        int32_t body_index;
    };
    int16_t ground_pace;  /* what the ground adds to its speed, in GROUND_PACE_STEPS of that */
    uint8_t ride_control; /* RideControl */
    uint8_t result;       /* OrderResult, until the end of the tick has acted on it */
    uint8_t overridden;   /* a bit for each of the numbers */
    uint8_t gaze;         /* Gaze */
    uint8_t tier, wanted_tier;
    uint8_t mid_requests; /* how many callers need it in the mid tier, at the least */
    bool has_hysteresis;  /* a tier review has confirmed its place in the mid tier */
    bool has_turn_rate;   /* which is one of the requests for the mid tier, as a segment cannot bend */
    bool pinned;
    bool body;
    bool seated;        /* on a spot of a goal, which it yields to nobody; any new phase of its order ends that */
    bool wants_notices; /* the host gets notices of it */
} Agent;

static inline bool agent_is_on_routine(const Agent *agent) { return agent->order.source == SOURCE_ROUTINE; }

static inline float agent_radius(const Agent *agent) { return agent->numbers[THRONG_TRAIT_RADIUS]; }
static inline float agent_speed(const Agent *agent)
{
    return agent->numbers[THRONG_TRAIT_SPEED] * (1 + (float)agent->pace / PACE_STEPS) *
           (1 + (float)agent->ground_pace / GROUND_PACE_STEPS);
}

/* 1/s: how quickly it takes on its target velocity. */
static inline float agent_response(const Agent *agent)
{
    return agent->numbers[THRONG_TRAIT_ACCELERATION] / max_float(agent->numbers[THRONG_TRAIT_SPEED], 0.5F);
}

#endif
