/* What is kept of an agent that is doing more than carrying out an order. The others have no such record. */
#ifndef THRONG_ACTIVITIES_ACTIVITY_H
#define THRONG_ACTIVITIES_ACTIVITY_H

#include "crowd/defs/names.h"

/* Walking up to a goal, waiting for a turn there, and using it. */
typedef struct GoalVisit {
    Name *goal;
    Vec2 spot;             /* where it stands to wait, or to use the goal */
    float along;           /* m from the head of the queue; negative while it has no place on it */
    int32_t ahead, behind; /* slots in the line, or 0 */
    uint32_t until;        /* the tick at which its patience or its use runs out */
    uint8_t stage;         /* ThrongUseStage */
    bool by_routine;
    bool browsing; /* it only walks to a far spot of an ordinary goal */
    bool scripted; /* the host has yet to finish the use */
} GoalVisit;

/* Making way after a visit. */
typedef struct Departure {
    Name *goal;
    uint32_t since;
    bool has_turn; /* still counts among the users */
    bool stepping; /* aside, unasked */
    bool ordered;  /* somebody has told it where to go next */
} Departure;

typedef enum TripStage { TRIP_NONE, TRIP_WALKING, TRIP_LOOKING } TripStage;

/* Finding the way by sight. */
typedef struct Trip {
    uint64_t order; /* the hash of the target that it has last thought about */
    Vec2 heading;
    float nearest; /* m: the nearest that it has come to its goal */
    uint32_t look_until, explore_until;
    int32_t trail; /* counted from 1; 0 for none */
    uint8_t stage; /* TripStage */
    uint8_t legs_lost;
    bool stranger, exploring;
} Trip;

enum { TRAIL_LENGTH = 64 };

/* Where its last legs began. */
typedef struct Trail {
    int32_t count, next_free;
    Vec2 points[TRAIL_LENGTH];
} Trail;

typedef enum CompanyStage { COMPANY_WALKING, COMPANY_STANDING_BY, COMPANY_ARRIVED } CompanyStage;

/* Its part in a group. */
typedef struct Membership {
    int32_t leader, next; /* slots, or 0 for someone alone; the members form a ring */
    Vec2 heading;
    float crush;       /* 0 to 1 */
    Vec2 spot, anchor; /* where it stands by, and where the leader stood when it chose that */
    uint16_t lost;     /* steering steps for which the others have had to wait for it */
    uint8_t stage;     /* CompanyStage */
    bool away;
    bool restless; /* has been given a routine anew, and leaves unless the leader has the same */
    bool is_guide; /* the host made it the leader, so its orders take the others along */
} Membership;

typedef enum ReactionStage {
    REACTION_NONE,
    REACTION_NOTICING,
    REACTION_MOVING,
    REACTION_WATCHING,
    REACTION_CALMING,
    REACTION_RETURNING
} ReactionStage;

typedef struct Reaction {
    uint32_t incident;     /* the serial of the last that it noticed, while that lasts */
    uint32_t until;        /* the tick at which this stage ends */
    Vec2 danger;           /* or attraction */
    float far;             /* m from a scare, at which it feels safe */
    Vec2 home, gaze_point; /* these and the next two are as it was before */
    uint8_t gaze, status;
    uint8_t stage; /* ReactionStage */
    bool scared, has_moved;
    bool had_post; /* it stood on a spot of its own */
    bool replan;   /* afterwards its routine goes on to the next stop */
} Reaction;

typedef struct Person {
    int32_t slot; /* 0 for a free record */
    int32_t next_free;
    float pace;    /* times its own */
    bool led;      /* a feature moves it, and its order's news is that feature's */
    bool halted;   /* since it was last led somewhere it has got there, or got stuck */
    bool stranded; /* there is no way to where it was led */
    Membership company;
    Reaction reaction;
    Trip trip;
    GoalVisit visit;
    Departure departure;
} Person;

/* A spectacle or a scare. */
typedef struct Incident {
    uint32_t serial;
    Vec2 at;
    float radius, ring; /* m */
    int32_t age, ticks;
    bool scare;
} Incident;

typedef struct People {
    ARRAY(Person) persons; /* the first is never used */
    ARRAY(uint8_t) naps;   /* for each of them, the steering steps that it will sit out */
    int32_t first_free, free_count;
    ARRAY(Trail) trails;
    int32_t free_trail;
    ARRAY(Incident) incidents;
    uint32_t incident_count;
} People;

#endif
