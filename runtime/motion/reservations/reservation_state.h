/* What the parts of motion/reservations share. */
#ifndef THRONG_RESERVATIONS_RESERVATION_STATE_H
#define THRONG_RESERVATIONS_RESERVATION_STATE_H

#include "motion/following/ticket.h"
#include "motion/reservations/marks.h"

/* A gap where people have locked, or turned round in front of others. For a while it is one way even if two could pass,
 * and only a few at a time may go to a place in it, as to a dock. */
typedef struct Jam {
    Vec2 at;
    float width;
    uint32_t ends;   /* tick */
    int32_t docking; /* holders who are going to stop in it, counted anew on every step */
} Jam;

typedef struct SearchNode {
    Vec2 at;
    Vec2 axis; /* of its gap, once it is closed; zero on open ground */
    float cost;
    int32_t cell, parent;
    bool closed;
    bool drives; /* the way here drives a holder back, who has had nowhere to turn off yet */
} SearchNode;

/* The way that the squad of a led agent goes at a point, or zero. Calls for points along one way share a cursor, which
 * is at station -1 for the first. */
typedef Vec2 LedHeading(const void *context, int32_t slot, Vec2 point, RouteCursor *cursor);

typedef struct Reservations {
    Crowd *crowd;
    LedHeading *led_heading;
    const void *led_context;
    ARRAY(Ticket) tickets; /* an agent's `ticket` counts from 1 */
    ARRAY(Jam) jams;

    /* Scratch, for one step. */
    Marks marks;
    ARRAY(uint64_t) order, heap;
    ARRAY(SearchNode) nodes;
    ARRAY(int32_t) nodes_by_cell;
    int32_t work; /* points traced and nodes searched */
} Reservations;

static inline int32_t ticket_slot(const Ticket *ticket) { return id_slot(ticket->agent); }

static inline uint32_t reservations_now(const Reservations *reservations)
{
    return (uint32_t)reservations->crowd->tick;
}

/* Negative for a tick that is still to come. */
static inline int32_t ticks_since(const Reservations *reservations, uint32_t tick)
{
    return (int32_t)(reservations_now(reservations) - tick);
}

#endif
