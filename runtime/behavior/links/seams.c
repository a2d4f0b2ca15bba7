#include "behavior/links/seams.h"

#include "crowd/floors/link_ways.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "level/walls/view.h"

typedef struct SeamVisit {
    Links *links;
    const Seam *seam, *twin;
} SeamVisit;

/* On this side, within what the other has a copy of. */
static bool is_seen_beyond(const Seam *seam, const Seam *twin, Vec2 point)
{
    return quad_depth(&twin->apron, vec_add(point, seam->shift)) >= 0;
}

static bool list_neighbor(void *context, int32_t slot, Vec2 position)
{
    const SeamVisit *visit = context;
    Links *links = visit->links;
    const SeamNeighbor neighbor = {slot, visit->twin->twin};
    const bool is_past = vec_dot(vec_sub(position, visit->seam->a), visit->seam->onward) > 0;
    if (is_past ? quad_depth(&visit->seam->apron, position) < 0 : !is_seen_beyond(visit->seam, visit->twin, position))
        return true;
    return ARRAY_PUSH(links->crowd->memory, links->by_seams, neighbor);
}

/* Nothing holds back one who gets off a flight. */
static bool may_cross(const Floors *floors, const Seam *seam, const Agent *agent)
{
    uint8_t pass;
    if (!surface_link(floors, seam->other)) return true;
    return seam_is_open(floors, seam, &pass) && (agent->body || mask_has_pass(&agent->profile->mask, pass));
}

/* A way to something far goes on by itself. What is walked to in a straight line must come along, or be given up. */
static void take_order_along(Crowd *crowd, int32_t slot, const Seam *seam)
{
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    const Seam *twin = &crowd->floors->seams.items[seam->twin];
    const bool spot_is_near =
        agent->body || quad_depth(&seam->apron, order->spot) >= 0 || is_seen_beyond(seam, twin, order->spot);
    if (spot_is_near) order->spot = vec_add(order->spot, seam->shift);
    order->progress.mark = vec_add(order->progress.mark, seam->shift);
    order->progress.aside = vec_add(order->progress.aside, seam->shift);
    agent->ticket = 0;
    if (order->means == MEANS_STRAIGHT) order->means = MEANS_UNDECIDED;
    const bool goes_straight = !order_is_walking(order) || order_is_approaching(order);
    if (agent->body || !((goes_straight && !spot_is_near) || order->means == MEANS_PATH)) return;
    order->spot = crowd_position(crowd, slot);
    order_after_teleport(crowd, slot);
}

static void cross(Crowd *crowd, int32_t slot, const Seam *seam)
{
    crowd_relocate(crowd, slot, vec_add(crowd_position(crowd, slot), seam->shift));
    take_order_along(crowd, slot, seam);
    const Link *left = surface_link(crowd->floors, seam->surface);
    const Link *entered = surface_link(crowd->floors, seam->other);
    if (left) crowd_report(crowd, slot, THRONG_EVENT_LINKED, left->surface.name->text);
    if (entered) crowd_report(crowd, slot, THRONG_EVENT_LINKING, entered->surface.name->text);
}

/* Returns the side that the agent is on now, or NULL if it had passed none. */
static const Seam *cross_if_past(Crowd *crowd, int32_t slot)
{
    const Floors *floors = crowd->floors;
    const Vec2 at = crowd_position(crowd, slot);
    const Seam *seam = surface_seam_passed(floors, floors_surface_at(floors, at), at);
    if (!seam) return NULL;
    if (may_cross(floors, seam, &crowd->agents[slot])) {
        cross(crowd, slot, seam);
        return &floors->seams.items[seam->twin];
    }
    const Vec2 back = vec_along(at, seam->onward, -vec_dot(vec_sub(at, seam->a), seam->onward));
    crowd_relocate(crowd, slot, level_move(crowd->level, at, back, agent_radius(&crowd->agents[slot]), &(float){0}));
    return seam;
}

void seams_cross(Links *links)
{
    Crowd *crowd = links->crowd;
    const Floors *floors = crowd->floors;
    links->by_seams.count = 0;
    for (const Seam *seam = floors->seams.items; seam < floors->seams.items + floors->seams.count; seam++) {
        const Seam *twin = &floors->seams.items[seam->twin];
        const Box before = box_shifted(twin->bounds, twin->shift);
        crowd_visit(crowd, box_union(seam->bounds, before), list_neighbor, &(SeamVisit){links, seam, twin});
    }
    for (SeamNeighbor *near = links->by_seams.items; near < links->by_seams.items + links->by_seams.count; near++) {
        const Seam *seam = &floors->seams.items[near->seam];
        const bool is_past = vec_dot(vec_sub(crowd_position(crowd, near->slot), seam->a), seam->onward) > 0;
        const Seam *side = is_past ? cross_if_past(crowd, near->slot) : NULL;
        if (side) near->seam = (int32_t)(side - floors->seams.items);
    }
}

void seams_add_proxies(Links *links)
{
    Crowd *crowd = links->crowd;
    if (!crowd_reserve_columns(crowd, links->by_seams.count + crowd->store.used - crowd->grid.sorted)) return;
    const Columns *c = &crowd->store.now;
    for (const SeamNeighbor *near = links->by_seams.items; near < links->by_seams.items + links->by_seams.count;
         near++) {
        const Seam *seam = &crowd->floors->seams.items[near->seam];
        const int32_t own = crowd->entries[near->slot];
        if (own < 0 || floors_surface_at(crowd->floors, column_position(c, own)) != seam->surface) continue;
        const int32_t index = crowd_open_proxy(crowd, vec_add(column_position(c, own), seam->shift),
                                               column_velocity(c, own), c->radius[own]);
        c->preferred_vx[index] = c->preferred_vx[own];
        c->preferred_vy[index] = c->preferred_vy[own];
        c->pose.heading[index] = c->facing[index] = c->pose.heading[own];
        c->mass[index] = c->mass[own];
        c->rank[index] = c->rank[own];
    }
}

void seams_cross_body(Links *links, int32_t slot)
{
    if (links->crowd->floors) cross_if_past(links->crowd, slot);
}
