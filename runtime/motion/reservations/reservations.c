#include "motion/reservations/reservations.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "motion/reservations/course.h"
#include "motion/reservations/directing.h"
#include "motion/reservations/jams.h"
#include "motion/reservations/refuge.h"
#include "motion/reservations/tickets.h"
#include "motion/reservations/turns.h"

/* m round the mouths of a course, in which walkers are asked where they go. Those at its exit need room to stop. */
static const float ENTRANCE_REACH = 0.8F, EXIT_REACH = 2.5F;
static const float TOUCHING = 0.3F;    /* m between two bodies */
static const float QUEUE_REACH = 1.0F; /* m beyond the body of someone who waits, likewise */

void reservations_free(Reservations *reservations)
{
    Memory *memory = reservations->crowd->memory;
    for (int32_t i = 0; i < reservations->tickets.count; i++)
        ARRAY_FREE(memory, reservations->tickets.items[i].course.points);
    ARRAY_FREE(memory, reservations->tickets);
    ARRAY_FREE(memory, reservations->jams);
    ARRAY_FREE(memory, reservations->order);
    ARRAY_FREE(memory, reservations->heap);
    ARRAY_FREE(memory, reservations->nodes);
    ARRAY_FREE(memory, reservations->nodes_by_cell);
    marks_free(&reservations->marks, memory);
}

typedef struct SizeQuery {
    const Crowd *crowd;
    Vec2 at;
    float radius, largest;
} SizeQuery;

static bool note_size(void *context, int32_t slot, Vec2 position)
{
    SizeQuery *query = context;
    const float radius = agent_radius(&query->crowd->agents[slot]);
    if (ticket_is_possible(query->crowd, slot) && vec_distance(position, query->at) < query->radius + radius + TOUCHING)
        query->largest = max_float(query->largest, radius);
    return true;
}

void reservations_enter(Reservations *reservations, int32_t slot)
{
    Crowd *crowd = reservations->crowd;
    Agent *agent = &crowd->agents[slot];
    agent->result = RESULT_NONE;
    if (!ticket_is_possible(crowd, slot) || !order_presses_on(&agent->order)) return;
    const float radius = agent_radius(agent);
    SizeQuery sizes = {crowd, crowd_position(crowd, slot), radius, radius};
    const bool stalled = is_held_up(crowd, crowd->entries[slot]);
    if (stalled) crowd_visit(crowd, box_around(sizes.at, radius + crowd->grid.widest + TOUCHING), note_size, &sizes);
    const bool narrow =
        !stalled || gap_ahead(crowd, crowd->entries[slot], width_to_pass(radius, sizes.largest)).width > 0;
    if (!narrow && !jams_note(reservations, slot)) return;
    Ticket *ticket = ticket_open(reservations, slot, sizes.largest, 0);
    if (ticket && !narrow) ticket->trace_tick = reservations_now(reservations);
}

/* Whether someone who stands there has to make way. It need not for those who are coming to stand beside it. */
static bool stands_in_the_way(const Mark *mark, const Agent *agent, Vec2 position)
{
    const float radius = agent_radius(agent);
    const bool at_end = vec_distance(mark->end, position) < mark->radius + radius;
    if (agent->order.at_gate && !mark->passes_waiters) return false;
    /* One who has found no way stands there only by chance. */
    if (!mark->passes && at_end && agent->order.phase != PHASE_FAILED) return false;
    if (!mark->passes && !at_end && vec_dot(vec_sub(position, mark->end), mark->gap.axis) > 0) return false;
    return (mark->type & MARKS_TAKEN) && mark_is_too_narrow(mark, radius) &&
           (!mark->target || mark->target != agent->order.target) &&
           vec_distance(mark->gap.middle, position) < max_float(mark->radius + radius, 0.5F * mark->gap.width);
}

typedef struct Invitation {
    Reservations *reservations;
    const Mark *mark; /* NULL round someone who waits */
    Vec2 at;
    float radius, look;
} Invitation;

/* Whether it is clear of a mark, and walks away from it. */
static bool is_leaving(const Invitation *invitation, int32_t slot, Vec2 position)
{
    const Crowd *crowd = invitation->reservations->crowd;
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    const Vec2 away = vec_sub(position, invitation->at);
    return invitation->mark && vec_length(away) > mark_reach(invitation->mark) + c->radius[index] &&
           vec_dot(away, vec(c->preferred_vx[index], c->preferred_vy[index])) > 0;
}

static bool invite(void *context, int32_t slot, Vec2 position)
{
    const Invitation *invitation = context;
    Reservations *reservations = invitation->reservations;
    const Crowd *crowd = reservations->crowd;
    const Agent *agent = &crowd->agents[slot];
    if (agent->ticket && reservations->tickets.items[agent->ticket - 1].other_radius >= invitation->radius) return true;
    const bool walks = order_presses_on(&agent->order);
    if (!walks && !(invitation->mark && stands_in_the_way(invitation->mark, agent, position))) return true;
    if (!ticket_is_possible(crowd, slot) || (walks && is_leaving(invitation, slot, position)) ||
        !level_in_sight(crowd->level, invitation->at, position))
        return true;
    Ticket *ticket = ticket_open(reservations, slot, invitation->radius, invitation->look);
    if (!ticket || walks || ticket->displaced) return true;
    ticket->displaced = true;
    ticket->home = position;
    ticket_wait(reservations, ticket);
    return true;
}

/* Gives a ticket to those who are on a course or near its mouths, and to those who come up behind anyone who waits. */
static void invite_neighbors(Reservations *reservations)
{
    const Crowd *crowd = reservations->crowd;
    for (int32_t i = 0; i < reservations->marks.list.count; i++) {
        const Mark *mark = &reservations->marks.list.items[i];
        if (mark->gap.width == 0) continue;
        const float reach = mark_reach(mark) + (mark->exit       ? EXIT_REACH
                                                : mark->entrance ? ENTRANCE_REACH
                                                                 : mark->radius);
        crowd_visit(crowd, box_around(mark->gap.middle, reach), invite,
                    &(Invitation){reservations, mark, mark->gap.middle, mark->radius, 2 * reach});
    }
    for (int32_t i = 0, count = reservations->tickets.count; i < count; i++) {
        const Ticket *ticket = &reservations->tickets.items[i];
        const int32_t gap =
            ticket->stage == TICKET_WAITING && !ticket->displaced ? course_next_gap(&ticket->course) : -1;
        if (gap < 0) continue;
        const float radius = agent_radius(&crowd->agents[ticket_slot(ticket)]);
        const Vec2 at = crowd_position(crowd, ticket_slot(ticket));
        const float reach = 2 * radius + QUEUE_REACH;
        const float look = (float)(gap - ticket->course.next) * course_spacing(radius) + 3 * reach;
        crowd_visit(crowd, box_around(at, reach), invite, &(Invitation){reservations, NULL, at, 0, look});
    }
}

/* Those who wait keep off all that is held, and those who only step out need no more than the gaps. */
static bool waits_in_the_way(const Reservations *reservations, const Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const int32_t slot = ticket_slot(ticket);
    return ticket->stage == TICKET_WAITING &&
           marks_touched(&reservations->marks, crowd->level, MARKS_TAKEN, crowd_position(crowd, slot),
                         agent_radius(&crowd->agents[slot]), false);
}

static void clear_held_ground(Reservations *reservations)
{
    for (int32_t i = 0; i < reservations->tickets.count && reservations_may_work(reservations); i++) {
        Ticket *ticket = &reservations->tickets.items[i];
        if (ticks_since(reservations, ticket->search_tick) < 0 || !waits_in_the_way(reservations, ticket)) continue;
        if (!refuge_find(reservations, ticket)) {
            ticket->search_tick = reservations_now(reservations) + THRONG_TICKS_PER_SECOND;
            continue;
        }
        ticket->stage = TICKET_STEPPING_OUT;
        ticket->advance_tick = reservations_now(reservations);
        turns_mark(reservations, ticket, MARK_ESCAPE);
    }
}

void reservations_step(Reservations *reservations, const FollowingPass *pass)
{
    jams_expire(reservations);
    if (reservations->tickets.count == 0) return;
    reservations->work = 0;
    tickets_update(reservations, pass);
    if (!turns_deal(reservations)) return;
    invite_neighbors(reservations);
    reservations->work = 0;
    clear_held_ground(reservations);
    tickets_direct(reservations);
}
