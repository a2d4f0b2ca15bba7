#include "behavior/links/seams.h"

#include "crowd/floors/link_ways.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "level/walls/view.h"

typedef struct SeamVisit {
    Links *links;
    const Seam *seam;
} SeamVisit;

/* On this side, within what the other has a copy of. */
static bool is_seen_beyond(const Floors *floors, const Seam *seam, Vec2 point)
{
    return quad_depth(&floors->seams.items[seam->twin].apron, vec_add(point, seam->shift)) >= 0;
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
    const bool spot_is_near =
        agent->body || quad_depth(&seam->apron, order->spot) >= 0 || is_seen_beyond(crowd->floors, seam, order->spot);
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

/* Someone who may not is put back before it. */
static void cross_if_past(Crowd *crowd, int32_t slot)
{
    const Floors *floors = crowd->floors;
    const Vec2 at = crowd_position(crowd, slot);
    const Seam *seam = surface_seam_passed(floors, floors_surface_at(floors, at), at);
    if (seam && may_cross(floors, seam, &crowd->agents[slot])) {
        cross(crowd, slot, seam);
    } else if (seam) {
        const Vec2 back = vec_along(at, seam->onward, -vec_dot(vec_sub(at, seam->a), seam->onward));
        crowd_relocate(crowd, slot,
                       level_move(crowd->level, at, back, agent_radius(&crowd->agents[slot]), &(float){0}));
    }
}

static bool list_slot(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    Links *links = context;
    return ARRAY_PUSH(links->crowd->memory, links->slots, (uint64_t)slot);
}

void seams_cross(Links *links)
{
    Crowd *crowd = links->crowd;
    links->slots.count = 0;
    for (int32_t i = 0; i < crowd->floors->seams.count; i++)
        crowd_visit(crowd, crowd->floors->seams.items[i].bounds, list_slot, links);
    for (int32_t i = 0; i < links->slots.count; i++) cross_if_past(crowd, (int32_t)links->slots.items[i]);
}

static bool list_if_seen_beyond(void *context, int32_t index)
{
    const SeamVisit *visit = context;
    const Crowd *crowd = visit->links->crowd;
    const SeamNeighbor neighbor = {index, visit->seam->shift};
    const Vec2 at = column_position(&crowd->store.now, index);
    /* Those who have passed it since the last steering step are seen too. */
    if (!crowd->store.now.slot[index] ||
        (!is_seen_beyond(crowd->floors, visit->seam, at) && quad_depth(&visit->seam->apron, at) < 0))
        return true;
    return ARRAY_PUSH(crowd->memory, visit->links->by_seams, neighbor);
}

void seams_add_proxies(Links *links)
{
    Crowd *crowd = links->crowd;
    const Seam *seams = crowd->floors->seams.items;
    links->by_seams.count = 0;
    for (int32_t i = 0; i < crowd->floors->seams.count; i++) {
        const Seam *twin = &seams[seams[i].twin];
        grid_visit(&crowd->grid, &crowd->store, box_union(seams[i].bounds, box_shifted(twin->bounds, twin->shift)),
                   list_if_seen_beyond, &(SeamVisit){links, &seams[i]});
    }
    if (!crowd_reserve_columns(crowd, links->by_seams.count + crowd->store.used - crowd->grid.sorted)) return;
    const Columns *c = &crowd->store.now;
    for (int32_t i = 0; i < links->by_seams.count; i++) {
        const int32_t own = links->by_seams.items[i].index;
        const Vec2 at = vec_add(column_position(c, own), links->by_seams.items[i].shift);
        const int32_t index = crowd_open_proxy(crowd, at, column_velocity(c, own), c->radius[own]);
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
