/* What an agent has been told to do, and how far it has got. motion/orders gives orders and sees them through. */
#ifndef THRONG_STORE_ORDER_H
#define THRONG_STORE_ORDER_H

#include "crowd/defs/targets.h"
#include "crowd/store/progress.h"
#include "nav/fields/fields.h"

enum { NO_FIELD = -1 };

/* Snapshots hold the numbers of these enums, so add to each at its end. */

typedef enum OrderVerb {
    VERB_STAND = 0,     /* the only one with no target */
    VERB_GO = 1,        /* to a point, a shape or a named goal */
    VERB_CHASE = 2,     /* another agent */
    VERB_WALK_PATH = 3, /* a designer's path */
    VERB_LEAVE = 4,     /* by the nearest exit */
    VERB_BE_LED = 5,    /* by a squad */
    LAST_VERB = VERB_BE_LED
} OrderVerb;

/* Who directs an agent. The first three give orders. The others are activities, which lead the agent for a while under
 * the order that it has, and then let it go on. */
typedef enum OrderSource {
    SOURCE_HOST = 0,
    SOURCE_ROUTINE = 1,
    SOURCE_SQUAD = 2,
    SOURCE_REACTION = 3,
    SOURCE_GROUP = 4,
    SOURCE_WAYFINDING = 5,
    SOURCE_VISIT = 6
} OrderSource;

typedef enum OrderPhase {
    PHASE_IDLE = 0,
    PHASE_MOVING = 1,
    PHASE_BLOCKED = 2,     /* tries to move, and makes no progress */
    PHASE_WAITING = 3,     /* stands on its spot, short of its target: in a queue, to look, or for room */
    PHASE_APPROACHING = 4, /* walks straight to its spot */
    PHASE_HOLDING = 5,     /* has arrived */
    PHASE_FAILED = 6       /* has found no way, and watches for one */
} OrderPhase;

/* How a walker finds its way. Unlike the phase, path following changes it, on any thread. */
typedef enum OrderMeans {
    MEANS_NONE = 0,
    MEANS_UNDECIDED = 1, /* it has yet to see whether its point is in sight */
    MEANS_STRAIGHT = 2,
    MEANS_FIELD = 3,
    MEANS_ROUTE = 4,
    MEANS_PATH = 5
} OrderMeans;

/* What path following has found out about an order. It runs on many threads, so the end of the tick acts on this. */
typedef enum OrderResult {
    RESULT_NONE,
    RESULT_ARRIVED,
    RESULT_NEAR_GOAL,
    RESULT_NEEDS_FIELD,
    RESULT_NEEDS_ROUTE,
    RESULT_ROUTE_ANSWERED,
    RESULT_PATH_BLOCKED,
    RESULT_REVIEW,    /* it is held up or swept along, has stepped aside, or is done with its detour */
    RESULT_UNDER_WAY, /* after having been blocked, cut off or at its target */
    RESULT_UNREACHABLE,
    RESULT_TARGET_GONE,
    RESULT_SPOT_LOST,
    RESULT_IN_THE_WAY,
    RESULT_AT_REST,
    RESULT_WAKE,
    RESULT_IN_GAP, /* where it needs a turn */
    RESULT_NEEDS_SPOT,
    RESULT_ON_SPOT,
    RESULT_NEEDS_WAY, /* its field does not reach to where it is */
    RESULT_GATE,      /* it has come up to one, or need wait no more */
    LAST_RESULT = RESULT_GATE
} OrderResult;

/* Its claim to one of the spots that a target deals out. */
typedef enum SpotClaim {
    SPOT_NONE = 0,
    SPOT_REFUSED = 1, /* it has found no spot, or no way to one, and makes for the target itself */
    SPOT_ASKED = 2,
    SPOT_AROUND = 3, /* it has a spot about a point, or outside a target that is full */
    SPOT_INSIDE = 4  /* it has one in the shape, at the building's wall, or in range */
} SpotClaim;

typedef struct Order {
    Target *target;
    Vec2 spot; /* where it stands, approaches, or joins its path */
    union {    /* by verb; order_drop clears it through `go`, so none may be larger */
        struct {
            Vec2 field_end; /* the middle of the region that its field leads to */
        } go;               /* and leave */
        struct {
            Vec2 met_at; /* where the one it follows was when it caught up, or at the last deal */
        } follow;
        struct {
            int32_t sample;
            float side; /* -1 at the path's left edge, 1 at its right */
        } path;
        struct {
            Vec2 velocity; /* that its squad asks of it */
        } led;
    };
    Progress progress;
    float within;     /* m from the target that count as there */
    int32_t follower; /* its RouteFollower, counted from 1; 0 for none */
    FieldId field;
    uint32_t field_hash; /* short_region_hash of the region that the field leads to */
    uint32_t given_tick; /* when the host or a squad last gave one */
    uint16_t steps;      /* steering steps since it last set off or stood, wrapping */
    uint16_t failed_at;  /* the level's count of changes when it last found no way */
    uint8_t verb;        /* OrderVerb */
    uint8_t source;      /* OrderSource */
    uint8_t phase;       /* OrderPhase; only order_set_phase changes it */
    uint8_t means;       /* OrderMeans */
    uint8_t spot_claim;  /* SpotClaim; only order_set_spot_claim changes it */
    uint8_t dealt_among; /* target_deal_mark at the last deal; 0 asks for another */
    bool has_spot;       /* it stands, and steps back when pushed off; without one it stays wherever it comes to rest */
    bool returning;      /* to its spot */
    bool partial;        /* with no way to its target, it is to go as near as it can */
    bool cut_off;        /* and it has none, so `target` may be that nearest place; see partial_orders.h */
    bool at_gate;        /* it is under way, and waits before a shut gate; see GateWait */
} Order;

/* On the calling thread. They keep the target's counts. */
void order_set_phase(Order *order, OrderPhase phase);
void order_set_spot_claim(Order *order, SpotClaim claim);

ThrongAgentStatus order_status(const Order *order);

/* `target` may be NULL. */
OrderVerb order_verb_for(const Target *target);

/* Whether one source may take an agent over from another. */
bool order_may_interrupt(OrderSource source, OrderSource interrupted);

static inline bool order_is_walking(const Order *order)
{
    return order->phase == PHASE_MOVING || order->phase == PHASE_BLOCKED || order->phase == PHASE_APPROACHING;
}

/* To others, one who waits at a gate is one who stands. */
static inline bool order_presses_on(const Order *order) { return order_is_walking(order) && !order->at_gate; }

static inline bool order_is_under_way(const Order *order)
{
    return order_is_walking(order) || order->phase == PHASE_WAITING;
}

static inline bool order_is_approaching(const Order *order) { return order->phase == PHASE_APPROACHING; }

static inline bool order_claims_spot(const Order *order) { return order->spot_claim >= SPOT_ASKED; }
static inline bool order_is_dealt(const Order *order) { return order->spot_claim >= SPOT_AROUND; }
static inline bool order_deal_is_current(const Order *order)
{
    return order->dealt_among == target_deal_mark(order->target);
}

/* Whether it arrives on entering a shape or a range, and not on reaching a spot. */
static inline bool order_has_inside(const Order *order) { return order->within > 0 || target_is_region(order->target); }

static inline OrderMeans order_first_means(const Order *order)
{
    return target_is_region(order->target) && order->within == 0 ? MEANS_FIELD : MEANS_UNDECIDED;
}

/* Steering leaves alone those who stand at their target, or are about to. */
static inline bool order_holds_place(const Order *order)
{
    return order->phase == PHASE_HOLDING || order->phase == PHASE_FAILED || order->phase == PHASE_APPROACHING;
}

static inline uint32_t short_region_hash(const Region *region) { return region ? (uint32_t)region_hash(region) : 0; }

#endif
