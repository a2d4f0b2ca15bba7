#include "motion/orders/orders.h"

#include "crowd/store/entries.h"
#include "crowd/tiers/tier_moves.h"
#include "motion/following/arriving.h"
#include "motion/following/path_walking.h"
#include "motion/orders/spot_claims.h"

static const float SLIGHT_GROWTH = 0.03F; /* m of radius */
static const float WALL_REACH = 2;        /* m beyond the radius, from which routes look for the ground near a point */

enum { REPEAT_TICKS = 3 };

static void begin_phase(Crowd *crowd, int32_t slot, OrderPhase phase, OrderMeans means, bool has_spot)
{
    Order *order = &crowd->agents[slot].order;
    spot_release(crowd, slot);
    order_set_phase(order, phase);
    order->means = (uint8_t)means;
    order->has_spot = has_spot;
    order->steps = 0;
    order->returning = false;
    crowd->agents[slot].seated = false;
    crowd->agents[slot].result = RESULT_NONE; /* any result was about the old phase */
    crowd_wake(crowd, slot);
}

void order_walk(Crowd *crowd, int32_t slot, OrderPhase phase, OrderMeans means)
{
    begin_phase(crowd, slot, phase, means, false);
}

void order_stand(Crowd *crowd, int32_t slot, OrderPhase phase, bool has_spot)
{
    begin_phase(crowd, slot, phase, MEANS_NONE, has_spot);
}

/* A goal that moves on every tick would otherwise never have a field that is solved. */
static bool field_still_serves(const Agent *agent, const Region *region)
{
    const Order *order = &agent->order;
    if (order->field == NO_FIELD || !target_is_region(order->target) || order->verb == VERB_LEAVE) return false;
    const float moved = vec_distance(order->go.field_end, box_center(region_bounds(region)));
    return order_is_walking(order) && moved > 0 && moved < FIELD_DRIFT;
}

void order_ask_the_way(Orders *orders, int32_t slot)
{
    const FieldId field = orders->crowd->agents[slot].order.field;
    if (field != NO_FIELD) fields_ask(orders->fields, field, crowd_position(orders->crowd, slot));
}

static void set_field(Orders *orders, int32_t slot, FieldId field, const Region *region)
{
    Agent *agent = &orders->crowd->agents[slot];
    Order *order = &agent->order;
    if (order->field != NO_FIELD) {
        fields_watch(orders->fields, order->field, false);
        fields_release(orders->fields, order->field);
    }
    if (field != NO_FIELD) fields_watch(orders->fields, field, true);
    if (field != NO_FIELD && target_is_region(order->target)) order->go.field_end = box_center(region_bounds(region));
    order->field = field;
    order->field_hash = field == NO_FIELD ? 0 : short_region_hash(region);
    order_ask_the_way(orders, slot);
}

void order_drop(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    spot_release(crowd, slot);
    order_set_phase(order, PHASE_IDLE);
    set_field(orders, slot, NO_FIELD, NULL);
    follower_drop(&orders->followers, slot);
    order->progress.manoeuvre = MANOEUVRE_NONE;
    if (order->verb == VERB_BE_LED) tier_require_mid(crowd, slot, false);
    if (order->source == SOURCE_SQUAD) order->source = SOURCE_HOST;
    targets_release(&orders->targets, order->target);
    order->target = NULL;
    order->verb = VERB_STAND;
    order->partial = order->cut_off = false;
    order->go.field_end = vec(0, 0); /* and so the whole union */
    agent->wake_tick = 0;
    agent->gaze = GAZE_NONE;
}

void order_set_off(Crowd *crowd, int32_t slot)
{
    Order *order = &crowd->agents[slot].order;

    if (order->verb == VERB_WALK_PATH && order->target->region) join_path(crowd, slot, false);
    if (order->verb == VERB_WALK_PATH) order->field_hash = short_region_hash(order->target->region);
    order_walk(crowd, slot, PHASE_MOVING, order_first_means(order));
}

/* For one who has a point for its target. Whoever asks again while it has the latest has found that wanting. */
static bool latest_field_serves(const Crowd *crowd, int32_t slot)
{
    const Order *order = &crowd->agents[slot].order;
    const Region *latest = order->target->region;
    return latest && order->field_hash != short_region_hash(latest) &&
           field_end_serves(crowd->level, box_center(region_bounds(latest)),
                            target_nearest(crowd, order->target, vec(0, 0)), crowd_position(crowd, slot),
                            order->target->users);
}

void order_find_field(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Target *target = agent->order.target;
    if (target_is_point(target) && target_exists(crowd, target) && !latest_field_serves(crowd, slot) &&
        !target_set_point(&orders->targets, target, target_nearest(crowd, target, vec(0, 0)), FIELD_DRIFT))
        return;
    /* Without memory the agent is left with no field, and asks again. */
    if (!target->region || crowd_is_flying(crowd, slot)) return;
    const FieldId field = fields_acquire(orders->fields, target->region, agent_radius(agent), &agent->profile->mask);
    if (field != NO_FIELD && target_is_moving(crowd, target)) fields_expect_brief_use(orders->fields, field);
    set_field(orders, slot, field, target->region);
}

bool order_acquire(Orders *orders, const Place *place, const Profile *profile, float radius,
                   OrderResources *out_resources)
{
    *out_resources = (OrderResources){.field = NO_FIELD};
    if (place->type == PLACE_NONE) return true;
    Target *target = targets_acquire(&orders->targets, place);
    if (!target) return false;
    if (target_has_region(target) && !flight_flies(&profile->traits.flight)) {
        out_resources->field = fields_acquire(orders->fields, target->region, radius, &profile->mask);
        if (out_resources->field == NO_FIELD) {
            targets_release(&orders->targets, target);
            return false;
        }
    }
    out_resources->target = target;
    return true;
}

void order_release(Orders *orders, const OrderResources *resources)
{
    if (resources->field != NO_FIELD) fields_release(orders->fields, resources->field);
    targets_release(&orders->targets, resources->target);
}

/* An order that is given anew on every frame must not start over each time, unless there may now be a way. */
static bool has_cause_to_start_over(const Crowd *crowd, const Agent *agent, float within)
{
    const Order *order = &agent->order;
    if (!order->target || order->within != within || order->phase == PHASE_HOLDING || order_is_approaching(order) ||
        (order->phase == PHASE_WAITING && !order_claims_spot(order)))
        return true;
    /* One who is cut off watches for a way by themselves, and should not be told so again after every change. */
    const bool repeated = (uint32_t)crowd->tick - order->given_tick <= REPEAT_TICKS && !agent->wants_notices;
    return order->phase == PHASE_FAILED && !repeated && order->failed_at != (uint16_t)level_change_count(crowd->level);
}

static bool is_nearly_same_target(const Orders *orders, int32_t slot, const Place *place)
{
    const Agent *agent = &orders->crowd->agents[slot];
    const Place *old = &agent->order.target->place;
    if (order_is_dealt(&agent->order) || agent->order.phase == PHASE_WAITING) return false;
    if (old->type == PLACE_REGION && place->type == PLACE_REGION)
        return agent->order.means == MEANS_FIELD && field_still_serves(agent, place->region);
    return old->type == PLACE_POINT && place->type == PLACE_POINT &&
           follower_serves(&orders->followers, slot, old->point, place->point);
}

static bool shift_target(Orders *orders, int32_t slot, const Place *place)
{
    Target *target = targets_acquire(&orders->targets, place);
    if (!target) return false;
    spot_release(orders->crowd, slot);
    Order *order = &orders->crowd->agents[slot].order;
    targets_release(&orders->targets, order->target);
    order->target = target;
    return true;
}

/* It arrives anew, and the crowd around it need not stir. */
static bool returns_to_dealt_spot(Crowd *crowd, int32_t slot, const Place *place, float within)
{
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    if (order->phase != PHASE_HOLDING || !order_is_dealt(order) || agent_is_on_routine(agent) ||
        order->within != within || order->target->hash != place_hash(place))
        return false;
    order_set_phase(order, PHASE_MOVING);
    order->means = MEANS_UNDECIDED;
    order->has_spot = order->returning = false;
    agent->result = RESULT_NONE;
    agent->wake_tick = 0;
    agent->gaze = GAZE_NONE;
    crowd_wake(crowd, slot);
    return true;
}

/* Nobody can stand past a seam, so such a point means the same one on the other side. So does a point in a wall whose
 * nearest ground lies past one. */
static const Seam *seam_before(const Crowd *crowd, Vec2 point, float radius)
{
    const int32_t surface = floors_surface_at(crowd->floors, point);
    const Seam *seam = surface_seam_passed(crowd->floors, surface, point);
    if (seam || !level_free_spot(crowd->level, point, radius, radius + WALL_REACH, &point)) return seam;
    return surface_seam_passed(crowd->floors, surface, point);
}

bool order_go(Orders *orders, int32_t slot, const Place *place, float within)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    const Seam *seam =
        crowd->floors && place->type == PLACE_POINT ? seam_before(crowd, place->point, agent_radius(agent)) : NULL;
    const Place beyond = {PLACE_POINT, .point = seam ? vec_add(place->point, seam->shift) : place->point};
    if (seam) place = &beyond;
    if (returns_to_dealt_spot(crowd, slot, place, within)) return true;
    if (!has_cause_to_start_over(crowd, agent, within)) {
        if (agent->order.target->hash == place_hash(place)) return true;
        if (is_nearly_same_target(orders, slot, place)) return shift_target(orders, slot, place);
    }
    OrderResources resources;
    if (!order_acquire(orders, place, agent->profile, agent_radius(agent), &resources) || !resources.target)
        return false;
    /* An activity that lets the agent go on sends it to the target that it has. */
    const bool partial = agent->order.partial && resources.target == agent->order.target;
    const bool cut_off = partial && agent->order.cut_off;
    order_drop(orders, slot);
    agent->order.partial = partial;
    agent->order.cut_off = cut_off;
    agent->order.target = resources.target;
    agent->order.verb = (uint8_t)order_verb_for(resources.target);
    agent->order.within = within;
    set_field(orders, slot, resources.field, resources.target->region);
    order_set_off(crowd, slot);
    if (place->type == PLACE_PATH && !resources.target->region) order_stop(orders, slot);
    return true;
}

void order_walk_to_spot(Crowd *crowd, int32_t slot, Vec2 spot)
{
    Agent *agent = &crowd->agents[slot];
    agent->order.spot = spot;
    order_walk(crowd, slot, PHASE_APPROACHING, MEANS_NONE);
}

void order_stand_on(Crowd *crowd, int32_t slot, Vec2 spot, OrderPhase phase)
{
    Agent *agent = &crowd->agents[slot];
    agent->order.spot = spot;
    order_stand(crowd, slot, phase, true);
    agent->order.returning = true;
}

bool order_is_repeated_at_target(const Crowd *crowd, int32_t slot, const Place *place, float within)
{
    const Agent *agent = &crowd->agents[slot];
    const Order *order = &agent->order;
    /* A script that walks there again waits for a new notice of arrival. */
    if (order->phase != PHASE_HOLDING || !order->target || agent_is_on_routine(agent) || agent->wants_notices)
        return false;
    return (uint32_t)crowd->tick - order->given_tick <= REPEAT_TICKS && order->within == within &&
           order->target->hash == place_hash(place);
}

void order_stop(Orders *orders, int32_t slot)
{
    order_drop(orders, slot);
    order_stand(orders->crowd, slot, PHASE_IDLE, false);
}

void order_update_traits(Orders *orders, int32_t slot, float old_radius, bool other_areas)
{
    Crowd *crowd = orders->crowd;
    const Agent *agent = &crowd->agents[slot];
    if (!other_areas && agent_radius(agent) == old_radius) return;
    if (other_areas) progress_end_detour(&crowd->agents[slot].order.progress);
    if (agent->order.field != NO_FIELD) order_find_field(orders, slot);
    /* A route has clearance to spare, and is searched anew if it turns out not to be clear. */
    if (!agent->order.follower || (!other_areas && fabsf(agent_radius(agent) - old_radius) < SLIGHT_GROWTH)) return;
    follower_drop(&orders->followers, slot);
    if (agent->order.phase != PHASE_HOLDING) order_set_off(crowd, slot);
}

/* A field is worth sharing among fewer, when each would wait long for a route. */
static bool prefers_field_to_waiting(const Orders *orders, const Agent *agent)
{
    enum { LONG_QUEUE = 384, A_FEW = 4 };
    return !agent->order.follower && agent->tier != THRONG_TIER_HERO && !order_is_dealt(&agent->order) &&
           agent->order.within == 0 && agent->order.target->place.type == PLACE_POINT &&
           agent->order.target->users >= A_FEW && routes_pending(orders->routes) >= LONG_QUEUE &&
           !shares_route(orders->crowd, agent);
}

void order_change_to_field(Orders *orders, int32_t slot)
{
    follower_drop(&orders->followers, slot);
    order_find_field(orders, slot);
    order_walk(orders->crowd, slot, orders->crowd->agents[slot].order.phase, MEANS_UNDECIDED);
}

void order_find_route(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    if (prefers_field_to_waiting(orders, &crowd->agents[slot])) {
        order_change_to_field(orders, slot);
        return;
    }
    Vec2 point;
    if (order_point(crowd, &crowd->agents[slot], &point)) follower_request(&orders->followers, slot, point);
}

void orders_prepare(Orders *orders)
{
    Crowd *crowd = orders->crowd;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->order.target || agent->order.target->place.type != PLACE_POINT ||
            crowd_is_flying(crowd, slot) ||
            level_is_direct(crowd->level, &agent->profile->mask, crowd_position(crowd, slot),
                            agent->order.target->place.point, agent_radius(agent)))
            continue;
        if (goes_by_field(crowd, agent)) order_find_field(orders, slot);
        else order_find_route(orders, slot);
    }
}

bool order_crossing_ahead(const Orders *orders, int32_t slot, float reach, Vec2 out_ends[2])
{
    const Agent *agent = &orders->crowd->agents[slot];
    const Order *order = &agent->order;
    const Vec2 at = crowd_position(orders->crowd, slot);
    RouteCursor cursor;
    if (order->progress.detour && routes_state(orders->routes, order->progress.detour - 1) == ROUTE_FOUND &&
        routes_crossing_ahead(orders->routes, order->progress.detour - 1, order->progress.cursor, at, reach, out_ends))
        return true;
    if (order->means == MEANS_ROUTE && follower_cursor(&orders->followers, agent, &cursor))
        return routes_crossing_ahead(orders->routes, orders->followers.list.items[order->follower - 1].route, cursor,
                                     at, reach, out_ends);
    return order->means == MEANS_FIELD && order->field != NO_FIELD &&
           fields_crossing_ahead(orders->fields, order->field, at, agent_radius(agent), reach, out_ends);
}

void order_after_teleport(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    agent->ticket = 0;
    agent->ride_control = CONTROL_NONE;
    agent->order.at_gate = false;
    if (crowd_gate_wait(crowd, slot)) crowd_gate_wait(crowd, slot)->put_aside = true;
    agent->order.given_tick = (uint32_t)(crowd->tick - REPEAT_TICKS - 1);
    agent->order.progress.manoeuvre = MANOEUVRE_NONE;
    progress_end_detour(&agent->order.progress);
    if (order_is_under_way(&agent->order)) order_set_off(crowd, slot);
    else order_stand(crowd, slot, agent->order.phase, false);
}

void order_follow_region(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Order *order = &agent->order;
    if (order->field_hash == short_region_hash(order->target->region) ||
        (order->means == MEANS_FIELD && field_still_serves(agent, order->target->region)))
        return;
    if (target_is_region(order->target)) order_find_field(orders, slot);
    if (order->phase != PHASE_HOLDING) order_set_off(crowd, slot);
    else if (order_claims_spot(order)) order_stand(crowd, slot, PHASE_HOLDING, false);
}

void orders_deal_spots(Orders *orders) { spots_deal(&orders->dealer, orders->crowd, &orders->targets, orders->fields); }

void orders_free(Orders *orders)
{
    spot_dealer_free(&orders->dealer, orders->crowd->memory);
    targets_free(&orders->targets);
    ARRAY_FREE(orders->crowd->memory, orders->followers.list);
    ARRAY_FREE(orders->crowd->memory, orders->cut_offs.list);
    ARRAY_FREE(orders->crowd->memory, orders->cut_offs.by_slot);
    ARRAY_FREE(orders->crowd->memory, orders->cut_offs.probes);
}
