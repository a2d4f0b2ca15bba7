#include "motion/orders/partial_orders.h"

#include "level/walls/size_class.h"
#include "motion/following/arriving.h"

/* In metres. */
static const float TARGET_MOVED = 1;
static const float SAME_PLACE = 0.3F;

enum { MOST_PROBES = 8, TICKS_BETWEEN_PROBES = THRONG_TICKS_PER_SECOND / 2, REVIEW_TICKS = 5, REPEAT_TICKS = 3 };

void partial_order_fail(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    CutOffs *cut_offs = &orders->cut_offs;
    Order *order = &crowd->agents[slot].order;
    CutOff *known = order_cut_off(orders, slot);
    if (known) {
        /* One whose own answer leads nowhere waits for a change. */
        known->answered = known->alone && known->answered;
        known->alone = true;
        return;
    }
    if (!ARRAY_RESERVE(crowd->memory, cut_offs->by_slot, slot + 1) ||
        !ARRAY_PUSH(crowd->memory, cut_offs->list,
                    ((CutOff){crowd_id(crowd, slot), order->target, order->within, .changes = order->failed_at})))
        return;
    order->target->users++;
    order->cut_off = true;
    cut_offs->by_slot.items[slot] = cut_offs->list.count;
}

bool partial_order_repeat(Orders *orders, int32_t slot, const Place *place, float within)
{
    CutOff *cut_off = order_cut_off(orders, slot);
    if (!cut_off || cut_off->within != within) return false;
    if (cut_off->wanted->hash == place_hash(place)) return true;
    const Place *old = &cut_off->wanted->place;
    if ((uint32_t)orders->crowd->tick - orders->crowd->agents[slot].order.given_tick > REPEAT_TICKS ||
        old->type != PLACE_POINT || place->type != PLACE_POINT || vec_distance(old->point, place->point) > TARGET_MOVED)
        return false;
    Target *target = targets_acquire(&orders->targets, place);
    if (!target) return false;
    targets_release(&orders->targets, cut_off->wanted);
    cut_off->wanted = target;
    return true;
}

/* NULL for one who is gone, or no longer cut off. */
static CutOff *cut_off_of(const Orders *orders, ThrongAgentId id)
{
    const int32_t slot = crowd_slot(orders->crowd, id);
    return slot ? order_cut_off(orders, slot) : NULL;
}

/* Stops those whose target has gone, and forgets those who have other orders by now. */
static void drop_finished(Orders *orders)
{
    CutOffs *cut_offs = &orders->cut_offs;
    int32_t kept = 0;
    for (int32_t i = 0; i < cut_offs->list.count; i++) {
        const CutOff *cut_off = &cut_offs->list.items[i];
        const int32_t slot = id_slot(cut_off->agent);
        if (cut_off_of(orders, cut_off->agent) == cut_off && !target_exists(orders->crowd, cut_off->wanted))
            order_stop(orders, slot);
        if (cut_off_of(orders, cut_off->agent) != cut_off) {
            targets_release(&orders->targets, cut_off->wanted);
            continue;
        }
        cut_offs->list.items[kept++] = *cut_off;
        cut_offs->by_slot.items[slot] = kept;
    }
    cut_offs->list.count = kept;
}

/* A point that moves with it. */
static Vec2 place_of(const Crowd *crowd, const Target *target)
{
    return target_is_point(target) ? target_nearest(crowd, target, vec(0, 0))
                                   : box_center(region_bounds(target->region));
}

/* The point straight above or below that one, on the floor that the agent is on, or at the start of its link. */
static Vec2 point_on_own_floor(const Crowd *crowd, int32_t slot, Vec2 point)
{
    const int32_t surface = floors_surface_at(crowd->floors, crowd_position(crowd, slot));
    const Link *link = surface_link(crowd->floors, surface);
    return surface_point(crowd->floors, link ? link->stops[0].floor : surface,
                         floors_real_position(crowd->floors, point));
}

/* Without memory there is no route. */
static void send_probe(Orders *orders, CutOffProbe *probe, const CutOff *cut_off)
{
    const Crowd *crowd = orders->crowd;
    const Agent *agent = &crowd->agents[id_slot(cut_off->agent)];
    probe->wanted_at = place_of(crowd, cut_off->wanted);
    const bool projects = probe->on_own_floor && crowd->floors;
    const Vec2 to = projects ? point_on_own_floor(crowd, id_slot(cut_off->agent), probe->wanted_at) : probe->wanted_at;
    const bool to_region = target_is_region(cut_off->wanted) && !projects;
    probe->route =
        routes_request(orders->routes, &(RouteRequest){.from = crowd_position(crowd, id_slot(cut_off->agent)),
                                                       to,
                                                       agent_radius(agent),
                                                       &agent->profile->mask,
                                                       agent->tier == THRONG_TIER_HERO,
                                                       to_region ? cut_off->wanted->region : NULL,
                                                       cut_off->within,
                                                       .nearest_only = probe->nearest_only});
}

static void resume(Orders *orders, const CutOff *cut_off)
{
    const int32_t slot = id_slot(cut_off->agent);
    Order *order = &orders->crowd->agents[slot].order;
    if (!order_go(orders, slot, &cut_off->wanted->place, cut_off->within)) return;
    if (order->phase == PHASE_FAILED) order_set_off(orders->crowd, slot);
    order->partial = true;
    order->cut_off = false;
}

static void send_to(Orders *orders, const CutOff *cut_off, Vec2 point)
{
    const int32_t slot = id_slot(cut_off->agent);
    Order *order = &orders->crowd->agents[slot].order;
    const Place *old = &order->target->place;
    if (order->phase != PHASE_FAILED && old->type == PLACE_POINT && vec_distance(old->point, point) < SAME_PLACE)
        return;
    if (order_go(orders, slot, &(Place){PLACE_POINT, .point = point}, 0)) order->partial = order->cut_off = true;
}

/* Those who make for the same place can reach the same ground, or else they will say so. */
static bool is_cut_off_alike(const Crowd *crowd, const CutOff *own, const Target *own_target, const CutOff *other)
{
    const Agent *a = &crowd->agents[id_slot(own->agent)];
    const Agent *b = &crowd->agents[id_slot(other->agent)];
    return other->wanted == own->wanted && other->within == own->within &&
           (b->order.target == own_target ? other->alone == own->alone : !other->answered && !other->alone) &&
           size_class_radius(agent_radius(a)) == size_class_radius(agent_radius(b)) &&
           mask_equal(&a->profile->mask, &b->profile->mask);
}

static void share_answer(Orders *orders, const CutOffProbe *probe, CutOff own)
{
    Crowd *crowd = orders->crowd;
    const bool found = routes_state(orders->routes, probe->route) == ROUTE_FOUND;
    const bool has_way = found && !probe->nearest_only;
    /* With nothing changed, the order would only fail again: its target lies too deep in a wall, say. */
    const bool is_news =
        own.changes != probe->changes || (own.answered && vec_distance(own.wanted_at, probe->wanted_at) > 0);
    Target *own_target = crowd->agents[id_slot(own.agent)].order.target;
    own_target->users++;
    for (CutOff *other = orders->cut_offs.list.items; other < orders->cut_offs.list.items + orders->cut_offs.list.count;
         other++) {
        if (cut_off_of(orders, other->agent) != other || !is_cut_off_alike(crowd, &own, own_target, other)) continue;
        *other = (CutOff){other->agent,
                          other->wanted,
                          other->within,
                          probe->wanted_at,
                          (uint32_t)crowd->tick,
                          probe->changes,
                          true,
                          has_way,
                          other->agent == own.agent && own.alone};
        if (has_way && is_news) resume(orders, other);
        else if (found) send_to(orders, other, routes_end(orders->routes, probe->route));
    }
    targets_release(&orders->targets, own_target);
}

/* Returns whether it is still under way. */
static bool take_answer(Orders *orders, CutOffProbe *probe)
{
    const CutOff *cut_off = cut_off_of(orders, probe->agent);
    const RouteState state = routes_state(orders->routes, probe->route);
    if (cut_off && state == ROUTE_PENDING) return true;
    /* Floors lie side by side in the plane, so what is nearest there on another floor may be anywhere. */
    const bool misses_floor =
        state == ROUTE_FOUND && probe->nearest_only && !probe->on_own_floor && orders->crowd->floors &&
        !floors_on_one_surface(orders->crowd->floors, routes_end(orders->routes, probe->route), probe->wanted_at);
    const bool goes_on = cut_off && (misses_floor || (state == ROUTE_UNREACHABLE && !probe->nearest_only));
    if (cut_off && !goes_on) share_answer(orders, probe, *cut_off);
    routes_release(orders->routes, probe->route);
    if (!goes_on) return false;
    probe->nearest_only = true;
    probe->on_own_floor = misses_floor;
    send_probe(orders, probe, cut_off);
    return probe->route >= 0;
}

static bool needs_probe(const Orders *orders, const CutOff *cut_off)
{
    const Crowd *crowd = orders->crowd;
    if (cut_off->answered && ((uint32_t)crowd->tick - cut_off->tick < TICKS_BETWEEN_PROBES ||
                              (cut_off->changes == (uint16_t)level_change_count(crowd->level) &&
                               vec_distance(cut_off->wanted_at, place_of(crowd, cut_off->wanted)) < TARGET_MOVED)))
        return false;
    for (int32_t i = 0; i < orders->cut_offs.probes.count; i++) {
        const CutOff *asker = cut_off_of(orders, orders->cut_offs.probes.items[i].agent);
        if (asker && asker->wanted == cut_off->wanted) return false;
    }
    return true;
}

/* A route may find a way that a field does not, and then the order takes over again at its end. */
static bool has_got_there(const Crowd *crowd, const CutOff *cut_off)
{
    const Vec2 at = crowd_position(crowd, id_slot(cut_off->agent));
    return cut_off->has_way && crowd->agents[id_slot(cut_off->agent)].order.phase == PHASE_HOLDING &&
           vec_distance(target_nearest(crowd, cut_off->wanted, at), at) < cut_off->within + SAME_PLACE;
}

void partial_orders_tick(Orders *orders)
{
    Crowd *crowd = orders->crowd;
    CutOffs *cut_offs = &orders->cut_offs;
    if (cut_offs->list.count == 0 && cut_offs->probes.count == 0) return;
    drop_finished(orders);
    int32_t kept = 0;
    for (int32_t i = 0; i < cut_offs->probes.count; i++)
        if (take_answer(orders, &cut_offs->probes.items[i])) cut_offs->probes.items[kept++] = cut_offs->probes.items[i];
    cut_offs->probes.count = kept;
    /* From another place each time, so that everybody's turn comes. */
    const int32_t count = cut_offs->list.count;
    const uint64_t first = hash_mix(0, (uint64_t)crowd->tick);
    for (int32_t i = 0; i < min_int(count, max_int(count / REVIEW_TICKS, 4 * MOST_PROBES)); i++) {
        const CutOff *cut_off = &cut_offs->list.items[(first % (uint64_t)count + (uint64_t)i) % (uint64_t)count];
        if (cut_off_of(orders, cut_off->agent) != cut_off) continue;
        if (has_got_there(crowd, cut_off)) {
            resume(orders, cut_off);
        } else if (cut_offs->probes.count < MOST_PROBES && needs_probe(orders, cut_off) &&
                   ARRAY_RESERVE(crowd->memory, cut_offs->probes, MOST_PROBES)) {
            CutOffProbe *probe = &cut_offs->probes.items[cut_offs->probes.count];
            *probe = (CutOffProbe){cut_off->agent, .changes = (uint16_t)level_change_count(crowd->level)};
            send_probe(orders, probe, cut_off);
            cut_offs->probes.count += probe->route >= 0;
        }
    }
}
