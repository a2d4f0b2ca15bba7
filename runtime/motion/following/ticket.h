/* An agent's part in the turns at narrow places. motion/reservations keeps it, and path following obeys it. */
#ifndef THRONG_FOLLOWING_TICKET_H
#define THRONG_FOLLOWING_TICKET_H

#include "motion/following/gaps.h"

typedef struct CoursePoint {
    Vec2 at;
    Gap gap;
} CoursePoint;

/* The way ahead of an agent, as far as the next place where two can pass. */
typedef struct Course {
    ARRAY(CoursePoint) points;
    int32_t next; /* the nearest point to the agent */
    bool ends;    /* the agent is going to stop at its last point */
    bool cut_off; /* it was too long to trace to the next passing place */
} Course;

/* Snapshots hold these numbers. */
typedef enum TicketStage {
    TICKET_NONE,        /* it has no narrow place ahead */
    TICKET_WAITING,     /* for its turn */
    TICKET_HOLDING,     /* its course is reserved for it, and for those who go the same way */
    TICKET_STEPPING_OUT /* its course leads off one that somebody else holds */
} TicketStage;

typedef struct Ticket {
    ThrongAgentId agent;
    Course course;
    uint64_t order_hash;   /* of what it was doing when its course was traced */
    Vec2 velocity;         /* that it takes while it is directed */
    Vec2 home;             /* where it stood before it was displaced */
    float other_radius;    /* of the largest that it may meet */
    float look;            /* m: how far ahead it looks for a narrow place */
    uint32_t since;        /* the tick on which it began to wait */
    uint32_t turn_ends;    /* the tick after which nobody more may join it, if others wait */
    uint32_t trace_tick;   /* when its course is to be traced again */
    uint32_t search_tick;  /* before which it does not look for a refuge again */
    uint32_t advance_tick; /* when it last got farther along it */
    uint8_t stage;         /* TicketStage */
    uint8_t stalled_steps, yielding_steps;
    bool directed;  /* `velocity` replaces what its order would have it do */
    bool inside;    /* it is in a narrow place, and has not stepped aside there */
    bool displaced; /* it stood, has stepped out, and is to go home */
} Ticket;

#endif
