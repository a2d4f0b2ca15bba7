/* What is kept of an agent that is doing more than carrying out an order. The others have no such record. */
#ifndef THRONG_ACTIVITIES_ACTIVITY_H
#define THRONG_ACTIVITIES_ACTIVITY_H

#include "motion/orders/orders.h"

/* Walking up to a goal, waiting for a turn there, and using it. */
typedef struct GoalVisit {
    Name *goal;
    Vec2 spot;             /* where it stands to wait, or to use the goal */
    float along;           /* m from the head of the queue; negative while it has no place on it */
    int32_t ahead, behind; /* slots of its neighbours in the queue, or 0 */
    uint32_t queued;       /* the tick at which it joined the queue */
    uint32_t until;        /* the tick at which its patience or its use runs out */
    uint8_t stage;         /* ThrongUseStage */
    bool by_routine;
    bool spot_only; /* it takes no turn, and only walks to a far spot of a goal without rules */
    bool scripted;  /* the host has yet to finish the use */
} GoalVisit;

static inline bool visit_has_turn(const GoalVisit *visit)
{
    return visit->stage >= THRONG_USE_CALLED && !visit->spot_only;
}

/* Leaving the goal or its queue after a visit, to make way for the next. */
typedef struct Vacating {
    Name *goal;
    uint32_t since;
    bool has_turn; /* still counts among the users */
    bool stepping; /* aside, unasked */
    bool ordered;  /* somebody has told it where to go next */
} Vacating;

/* One of a goal's spots, which it holds for its turn or its leader's, and until it has got out of the way. */
typedef struct Seat {
    Name *goal;
    int32_t index;
    Vec2 declared, spot; /* where the goal has it, and the nearest point at which the agent fits */
    uint32_t until;      /* the tick at which it is given up, once the turn is over */
    uint8_t settling;    /* steering steps that it has spent getting onto it and turning round */
    bool settled;
} Seat;

typedef enum WayfindingStage { WAYFINDING_NONE = 0, WAYFINDING_WALKING = 1, WAYFINDING_LOOKING = 2 } WayfindingStage;

/* Finding the way by sight. */
typedef struct Wayfinding {
    uint64_t order; /* the hash of the target that it has last considered */
    Vec2 heading;
    float nearest; /* m: the nearest that it has come to its goal */
    uint32_t look_until, explore_until;
    int32_t trail; /* counted from 1; 0 for none */
    uint8_t stage; /* WayfindingStage */
    uint8_t legs_lost;
    bool stranger, exploring;
} Wayfinding;

enum { BREADCRUMB_COUNT = 64 };

/* Where a wayfinder's last legs began. */
typedef struct Breadcrumbs {
    int32_t count, next_free;
    Vec2 points[BREADCRUMB_COUNT];
} Breadcrumbs;

typedef enum GroupStage { GROUP_WALKING = 0, GROUP_STANDING_BY = 1, GROUP_ARRIVED = 2 } GroupStage;

/* An agent's part in a group. */
typedef struct GroupMembership {
    int32_t leader, next; /* slots, or 0 for someone alone; the members form a ring */
    Vec2 heading;
    float crowding;       /* how dense the crowd ahead is, from 0 to 1 */
    Vec2 spot, anchor;    /* where it stands by, and where the leader stood when it chose that */
    uint16_t lost;        /* steering steps for which the others have had to wait for it */
    uint8_t stage;        /* GroupStage */
    uint8_t ring_size;    /* of the ring in which it stands to talk, or 0. The leader's `spot` is its centre */
    bool away;            /* under an order of its own, until it is resumed */
    bool routine_changed; /* it has been given a routine anew, and leaves unless the leader has the same */
    bool is_appointed;    /* the host made it the leader, so its orders take its companions along */
} GroupMembership;

typedef enum ReactionStage {
    REACTION_NONE = 0,
    REACTION_NOTICING = 1,
    REACTION_MOVING = 2,
    REACTION_WATCHING = 3,
    REACTION_CALMING = 4,
    REACTION_RETURNING = 5,
    REACTION_LEAVING = 6, /* by a scare's exits */
    REACTION_ESCAPING = 7 /* by a way that it has to find, out of a scare's reach */
} ReactionStage;

/* Responding to a spectacle or a scare. */
typedef struct Reaction {
    uint32_t incident;     /* the serial of the last that it noticed, while that lasts */
    uint32_t until;        /* the tick at which this stage ends */
    Vec2 danger;           /* or attraction */
    float far;             /* m from a scare, at which it feels safe */
    const NameList *exits; /* that it is to leave by, or NULL */
    Target *target;        /* of the order that it had before it made for those, */
    float within;          /* and the range */
    Vec2 home, gaze_point; /* these and the next two are as it was before */
    uint8_t gaze, status;
    uint8_t stage; /* ReactionStage; only reaction_set_stage changes it */
    bool scared, has_moved;
    bool secondhand; /* it has caught its fright from another, and `danger` is where it takes the cause to be */
    bool cornered;   /* the danger bars its way out */
    bool had_spot;   /* it stood on a spot of its own */
    bool replan;     /* afterwards its routine goes on to the next stop */
} Reaction;

/* Whether it has an order of its own, and keeps the agent's until that is over. */
static inline bool reaction_has_order(const Reaction *reaction) { return reaction->stage >= REACTION_LEAVING; }

/* One agent's record. Several of its parts may be in use at once. */
typedef struct Activity {
    int32_t slot; /* 0 for a free record */
    int32_t next_free;
    float pace;       /* times its own */
    bool led;         /* an activity moves it, and gets its order's results */
    bool stopped;     /* since it was last led somewhere it has got there, or got stuck */
    bool unreachable; /* there is no way to where it was led */
    GroupMembership group;
    Reaction reaction;
    Wayfinding wayfinding;
    GoalVisit visit;
    Vacating vacating;
    Seat seat;
} Activity;

/* A spectacle or a scare. */
typedef struct Incident {
    uint32_t serial;
    Vec2 at;
    ThrongAgentId agent;           /* whom it follows, or 0 */
    float radius, ring, contagion; /* m */
    const NameList *exits;         /* or NULL */
    int32_t capacity;              /* 0 for no limit */
    int32_t age, ticks;            /* a contagious one stays listed for a while after its end */
    bool scare, has_moved;
} Incident;

/* Who uses a goal, and who waits for it. */
typedef struct GoalQueue {
    int32_t users, waiting;
    int32_t first, last; /* slots, or 0 */
} GoalQueue;

typedef struct Activities {
    Crowd *crowd;
    Orders *orders;
    ARRAY(Activity) records; /* the first is never used */
    ARRAY(uint8_t) sleeps;   /* for each of them, the steering steps that it will sit out */
    int32_t first_free, free_count;
    ARRAY(Breadcrumbs) trails;
    int32_t free_trail;
    ARRAY(Incident) incidents;
    uint32_t incident_count;
    ARRAY(GoalQueue) queues; /* by name, so that each outlasts a change to its goal */
} Activities;

/* Steering steps that someone in the background sits out after each step of its activities. */
enum { BACKGROUND_SLEEP = 4 };
/* And that a group sits out at most, while it walks there together. */
enum { GROUP_SLEEP = 240 };

/* Cuts short such a sleep of the agent, and of its leader. Call it whenever something happens to an agent, a
 * promotion included. */
void activity_wake(Activities *activities, int32_t slot);

void activities_free(Activities *activities);

/* After this succeeds, that many records can be made without moving the others. */
bool activities_reserve(Activities *activities, int32_t more);

/* Gives the agent a record unless it has one. NULL when memory runs out. */
Activity *activity_open(Activities *activities, int32_t slot);

static inline Activity *activity_of(const Activities *activities, int32_t slot)
{
    return &activities->records.items[activities->crowd->agents[slot].activity];
}

static inline double draw_from_range(Crowd *crowd, int32_t slot, ThrongRange range)
{
    return range.low + (range.high - range.low) * hash_unit(crowd_random_bits(crowd, slot));
}

/* Ticks wrap. */
static inline uint32_t tick_after(const Crowd *crowd, double seconds)
{
    return (uint32_t)crowd->tick + (uint32_t)ticks_from_seconds(seconds);
}

static inline bool tick_has_come(const Crowd *crowd, uint32_t tick) { return tick_is_reached(tick, crowd->tick); }

/* When someone who was to stay until that tick moves on from a goal that has closed. They do not all turn at once. */
static inline uint32_t closing_tick(Crowd *crowd, int32_t slot, uint32_t until)
{
    const uint32_t soon = tick_after(crowd, draw_from_range(crowd, slot, (ThrongRange){0.1, 1.5}));
    return (int32_t)(until - soon) < 0 ? until : soon;
}

#endif
