#include "behavior/links/ride_queues.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"

/* In metres. */
static const float NOTICE = 3.5F;     /* from the car, or from the last who waits, at which people join */
static const float KEPT_CLEAR = 0.9F; /* before the car, for those who get off */
static const float GAP = 0.4F;        /* between two who wait */
static const float SAME_STOP = 2;     /* by which a way may miss a stop that lies against a wall */

float distance_to_car(const Floors *floors, const Link *link, int32_t stop, Vec2 point)
{
    if (!link->shape) return vec_distance(link->stops[stop].at, point);
    const Vec2 real = vec_sub(point, surface_shift(floors, link->stops[stop].floor));
    return vec_distance(region_nearest(link->shape, real), real);
}

static int32_t stop_near(const Link *link, Vec2 point)
{
    int32_t nearest = -1;
    for (int32_t i = 0; i < link->stop_count; i++)
        if (vec_distance(link->stops[i].at, point) <
            (nearest < 0 ? SAME_STOP : vec_distance(link->stops[nearest].at, point)))
            nearest = i;
    return nearest;
}

/* The stop that its way leads to from that one, or -1. */
static int32_t wanted_stop(const Links *links, const Link *link, int32_t from, int32_t slot)
{
    const Vec2 at = crowd_position(links->crowd, slot);
    Vec2 ends[2];
    const float reach = 2 * vec_distance(at, link->stops[from].at) + NOTICE;
    const bool crosses = agent_squad(&links->crowd->agents[slot])
                             ? squads_crossing_ahead(links->squads, slot, reach, ends)
                             : order_crossing_ahead(links->orders, slot, reach, ends);
    if (!crosses || stop_near(link, ends[0]) != from) return -1;
    const Floors *floors = links->crowd->floors;
    if (link_is_flight(link)) return floors_link_at(floors, ends[1]) == link ? 1 - from : -1;
    const int32_t to = stop_near(link, ends[1]);
    return to == from ? -1 : to;
}

static bool still_takes_it(const Links *links, const Link *link, const Rider *rider, int32_t slot)
{
    const Crowd *crowd = links->crowd;
    const Agent *agent = &crowd->agents[slot];
    const int32_t surface = floors_surface_at(crowd->floors, crowd_position(crowd, slot));
    if (agent->ride_control == CONTROL_NONE || crowd_is_flying(crowd, slot)) return false;
    if (surface_link(crowd->floors, surface) == link) return true;
    if (rider->stage == RIDE_RIDING) return false;
    if (!link->open || surface != link->stops[rider->from].floor || !order_is_walking(&agent->order) ||
        !agent->order.target || agent->order.target->hash != rider->target)
        return false;
    return agent->ride_control != CONTROL_WALKS || wanted_stop(links, link, rider->from, slot) >= 0;
}

void ride_queue_prune(Links *links, Link *link)
{
    for (int32_t i = link->car.riders.count - 1; i >= 0; i--) {
        const int32_t slot = crowd_slot(links->crowd, link->car.riders.items[i].agent);
        if (slot && still_takes_it(links, link, &link->car.riders.items[i], slot)) continue;
        if (slot) rider_release(links->crowd, link, &link->car.riders.items[i]);
        rider_drop(link, i);
    }
}

/* They join nearest first. */
typedef struct Comers {
    Links *links;
    Vec2 stop;
} Comers;

static bool list_comer(void *context, int32_t slot, Vec2 position)
{
    const Comers *comers = context;
    const Agent *agent = &comers->links->crowd->agents[slot];
    if (agent->ride_control != CONTROL_NONE || !order_is_walking(&agent->order) || !agent->order.target) return true;
    return ARRAY_PUSH(comers->links->crowd->memory, comers->links->slots,
                      sort_key(vec_distance(position, comers->stop), slot));
}

void ride_queue_enlist(Links *links, Link *link)
{
    Crowd *crowd = links->crowd;
    const int32_t stops = !link->open                                              ? 0
                          : link->shape || link->both_ways || link_is_flight(link) ? link->stop_count
                                                                                   : 1;
    const Box car = link->shape ? region_bounds(link->shape) : (Box){0};
    for (int32_t stop = 0; stop < stops; stop++) {
        Comers comers = {links, link->stops[stop].at};
        float reach = vec_distance(car.low, car.high) / 2;
        EACH_RIDER(rider, link)
            if (rider->from == stop && rider->stage == RIDE_WAITING &&
                crowd->agents[id_slot(rider->agent)].ride_control == CONTROL_STANDS)
                reach = max_float(reach,
                                  vec_distance(crowd_position(crowd, id_slot(rider->agent)), comers.stop) - NOTICE / 2);
        links->slots.count = 0;
        const Box slot_box = floors_surface(crowd->floors, link->stops[stop].floor)->slot.box;
        crowd_visit(crowd, box_common(box_around(comers.stop, reach + NOTICE), slot_box), list_comer, &comers);
        sort_keys(links->slots.items, links->slots.count);
        for (int32_t i = 0; i < links->slots.count; i++) {
            const int32_t slot = (int32_t)(uint32_t)links->slots.items[i];
            const Rider rider = {crowd_id(crowd, slot),
                                 crowd->agents[slot].order.target->hash,
                                 (uint32_t)crowd->tick,
                                 stop,
                                 wanted_stop(links, link, stop, slot),
                                 .stage = RIDE_WAITING};
            if (rider.to >= 0 && ARRAY_PUSH(crowd->memory, link->car.riders, rider))
                rider_control(crowd, slot, CONTROL_WALKS, vec(0, 0));
        }
    }
}

typedef struct Waiter {
    const Crowd *crowd;
    Vec2 at, stop;
    float radius;
} Waiter;

static bool is_not_before(void *context, int32_t slot, Vec2 position)
{
    const Waiter *waiter = context;
    const Agent *other = &waiter->crowd->agents[slot];
    const Vec2 offset = vec_sub(position, waiter->at);
    const float distance = vec_length(offset);
    return other->ride_control != CONTROL_STANDS || distance > waiter->radius + agent_radius(other) + GAP ||
           vec_dot(offset, vec_unit(vec_sub(waiter->stop, waiter->at))) <= 0.5F * distance;
}

/* Whoever has stood keeps to this link, though ways may have come to count its queue too long. */
void ride_queue_direct(Links *links, const Link *link)
{
    Crowd *crowd = links->crowd;
    EACH_RIDER(rider, link) {
        if (rider->stage != RIDE_WAITING) continue;
        const int32_t slot = id_slot(rider->agent);
        const Agent *agent = &crowd->agents[slot];
        Waiter waiter = {crowd, crowd_position(crowd, slot), link->stops[rider->from].at, agent_radius(agent)};
        const Box near = box_around(waiter.at, waiter.radius + crowd_widest(crowd) + GAP);
        RideControl control = CONTROL_WALKS;
        if (distance_to_car(crowd->floors, link, rider->from, waiter.at) < KEPT_CLEAR + waiter.radius ||
            !crowd_visit(crowd, near, is_not_before, &waiter))
            control = CONTROL_STANDS;
        else if (agent->ride_control != CONTROL_WALKS && crowd_in_columns(crowd, slot) &&
                 crowd_can_walk(crowd, slot, waiter.at, waiter.stop))
            control = CONTROL_STEPS;
        rider_control(crowd, slot, control, waiter.stop);
    }
}
