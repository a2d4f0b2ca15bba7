#include "motion/orders/orders.h"

#include "behavior/activities/activities.h"
#include "behavior/activities/routine.h"
#include "crowd/store/flyers.h"
#include "crowd/tiers/tiers.h"
#include "motion/orders/order_steps.h"
#include "motion/orders/path_following.h"
#include "motion/orders/route_follower.h"

static const float SLIGHT_GROWTH = 0.03F; /* m of radius */

enum { REPEAT_TICKS = 3 };

void order_set_gait(Crowd *crowd, int32_t slot, Gait gait)
{
    Agent *agent = &crowd->agents[slot];
    agent->gait = (uint8_t)gait;
    agent->steps = 0;
    agent->returning = false;
    agent->settling = SETTLING_BACK;
    agent->news = NEWS_NONE; /* whatever it had to tell was about the old one */
    crowd_wake(crowd, slot);
}

void order_set_status(Agent *agent, ThrongAgentStatus status)
{
    if (agent->target)
        agent->target->settled += (status == THRONG_AGENT_ARRIVED) - (agent->status == THRONG_AGENT_ARRIVED);
    if (status != agent->status) agent->step_in_tries = 0;
    agent->status = (uint8_t)status;
}

void order_set_progress(Crowd *crowd, int32_t slot, ThrongAgentStatus status, Gait gait)
{
    order_set_status(&crowd->agents[slot], status);
    order_set_gait(crowd, slot, gait);
}

/* A goal that moves on every tick would otherwise never have a field that is solved. */
static bool field_still_serves(const Agent *agent, const Region *region)
{
    if (agent->field == NO_FIELD || !target_is_region(agent->target) || agent->target->place.type == PLACE_EXITS)
        return false;
    const float moved = vec_distance(agent->field_end, box_center(region_bounds(region)));
    return agent_is_walking(agent) && moved > 0 && moved < FIELD_DRIFT;
}

static void hold_field(Crowd *crowd, Agent *agent, FieldId field, const Region *region)
{
    if (agent->field != NO_FIELD) {
        fields_watch(crowd->fields, agent->field, false);
        fields_release(crowd->fields, agent->field);
    }
    if (field != NO_FIELD) fields_watch(crowd->fields, field, true);
    if (field != NO_FIELD && target_is_region(agent->target)) agent->field_end = box_center(region_bounds(region));
    agent->field = field;
    agent->field_mark = field == NO_FIELD ? 0 : field_mark(region);
}

void order_drop(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    order_set_status(agent, THRONG_AGENT_IDLE);
    hold_field(crowd, agent, NO_FIELD, NULL);
    journey_drop(crowd, slot);
    if (agent->target && agent->target->place.type == PLACE_SQUAD) tier_require_mid(crowd, slot, false);
    targets_release(&crowd->targets, agent->target);
    agent->target = NULL;
    agent->wake_tick = 0;
    agent->gaze = GAZE_NONE;
}

void order_set_off(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    order_set_status(agent, THRONG_AGENT_MOVING);
    if (agent->target->place.type == PLACE_PATH && agent->target->region) aim_join_path(crowd, slot, false);
    if (agent->target->place.type == PLACE_PATH) agent->field_mark = field_mark(agent->target->region);
    order_set_gait(crowd, slot, target_is_region(agent->target) ? GAIT_FIELD : GAIT_LOOKING);
}

void order_find_field(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    Target *target = agent->target;
    Vec2 point;
    if (target_is_point(target) && aim_point(crowd, agent, &point) &&
        !target_mark_point(&crowd->targets, target, point, FIELD_DRIFT))
        return;
    /* Without memory the agent is left with no field, and asks again. */
    if (!target->region || crowd_is_flying(crowd, slot)) return;
    const FieldId field = fields_acquire(crowd->fields, target->region, agent_radius(agent), &agent->profile->mask);
    hold_field(crowd, agent, field, target->region);
}

bool order_hold(Crowd *crowd, const Place *place, const Profile *profile, float radius, OrderHold *out_hold)
{
    *out_hold = (OrderHold){.field = NO_FIELD};
    if (place->type == PLACE_NONE) return true;
    Target *target = targets_acquire(&crowd->targets, place);
    if (!target) return false;
    if (target_has_region(target) && !flight_flies(&profile->traits.flight)) {
        out_hold->field = fields_acquire(crowd->fields, target->region, radius, &profile->mask);
        if (out_hold->field == NO_FIELD) {
            targets_release(&crowd->targets, target);
            return false;
        }
    }
    out_hold->target = target;
    return true;
}

void order_unhold(Crowd *crowd, const OrderHold *hold)
{
    if (hold->field != NO_FIELD) fields_release(crowd->fields, hold->field);
    targets_release(&crowd->targets, hold->target);
}

/* An order that is given anew on every frame must not start over each time, unless there may now be a way. */
static bool has_cause_to_start_over(const Crowd *crowd, const Agent *agent, float within)
{
    if (!agent->target || agent->within != within || agent->status == THRONG_AGENT_ARRIVED ||
        agent->gait == GAIT_TO_SPOT || (agent->gait == GAIT_PLANTED && agent_is_under_way(agent)))
        return true;
    /* One who is cut off watches for a way by themselves, and should not be told so again after every change. */
    const bool repeated = (uint32_t)crowd->tick - agent->ordered_tick <= REPEAT_TICKS && !agent->watched;
    return agent->status == THRONG_AGENT_UNREACHABLE && !repeated &&
           agent->verdict_mark != (uint16_t)level_change_count(crowd->level);
}

static bool is_same_errand(const Crowd *crowd, int32_t slot, const Place *place)
{
    const Agent *agent = &crowd->agents[slot];
    const Place *old = &agent->target->place;
    if (old->type == PLACE_REGION && place->type == PLACE_REGION)
        return agent->gait == GAIT_FIELD && field_still_serves(agent, place->region);
    return agent->gait != GAIT_SETTLING && old->type == PLACE_POINT && place->type == PLACE_POINT &&
           journey_serves(crowd, slot, old->point, place->point);
}

static bool shift_target(Crowd *crowd, Agent *agent, const Place *place)
{
    Target *target = targets_acquire(&crowd->targets, place);
    if (!target) return false;
    targets_release(&crowd->targets, agent->target);
    agent->target = target;
    return true;
}

bool order_go(Crowd *crowd, int32_t slot, const Place *place, float within)
{
    Agent *agent = &crowd->agents[slot];
    if (!has_cause_to_start_over(crowd, agent, within)) {
        if (agent->target->hash == place_hash(place)) return true;
        if (is_same_errand(crowd, slot, place)) return shift_target(crowd, agent, place);
    }
    OrderHold hold;
    if (!order_hold(crowd, place, agent->profile, agent_radius(agent), &hold) || !hold.target) return false;
    order_drop(crowd, slot);
    agent->target = hold.target;
    agent->within = within;
    hold_field(crowd, agent, hold.field, hold.target->region);
    order_set_off(crowd, slot);
    if (place->type == PLACE_PATH && !hold.target->region) order_stop(crowd, slot);
    return true;
}

void order_walk_to_spot(Crowd *crowd, int32_t slot, Vec2 spot)
{
    Agent *agent = &crowd->agents[slot];
    agent->spot = spot;
    order_set_progress(crowd, slot, THRONG_AGENT_MOVING, GAIT_TO_SPOT);
}

void order_stand_on(Crowd *crowd, int32_t slot, Vec2 spot, ThrongAgentStatus status)
{
    Agent *agent = &crowd->agents[slot];
    agent->spot = spot;
    order_set_progress(crowd, slot, status, GAIT_PLANTED);
    agent->returning = true;
}

bool order_is_repeated_at_target(const Crowd *crowd, int32_t slot, const Place *place, float within)
{
    const Agent *agent = &crowd->agents[slot];
    /* A script that walks there again waits to be told so. */
    if (agent->status != THRONG_AGENT_ARRIVED || !agent->target || agent->on_routine || agent->watched) return false;
    return (uint32_t)crowd->tick - agent->ordered_tick <= REPEAT_TICKS && agent->within == within &&
           agent->target->hash == place_hash(place);
}

void order_from_outside(Crowd *crowd, int32_t slot)
{
    crowd->agents[slot].ordered_tick = (uint32_t)crowd->tick;
    notices_add(crowd, slot, THRONG_NOTICE_ORDERED);
    if (crowd->agents[slot].person) people_let_go(crowd, slot);
    crowd->agents[slot].on_routine = false;
    crowd->agents[slot].wake_tick = 0;
}

void order_stop(Crowd *crowd, int32_t slot)
{
    order_drop(crowd, slot);
    order_set_gait(crowd, slot, GAIT_LOOSE);
}

void order_follow_traits(Crowd *crowd, int32_t slot, const Traits *own, bool other_areas)
{
    Agent *agent = &crowd->agents[slot];
    const float old_radius = agent_radius(agent);
    crowd_update_traits(crowd, slot, own);
    if (agent_radius(agent) > old_radius) crowd_put_beside_walls(crowd, slot);
    if (!other_areas && agent_radius(agent) == old_radius) return;
    if (agent->field != NO_FIELD) order_find_field(crowd, slot);
    /* A route has room to spare, and is searched anew if it turns out not to be clear. */
    if (!agent->journey || (!other_areas && fabsf(agent_radius(agent) - old_radius) < SLIGHT_GROWTH)) return;
    journey_drop(crowd, slot);
    if (agent->status != THRONG_AGENT_ARRIVED) order_set_off(crowd, slot);
}

/* A field is worth sharing among fewer, when each would wait long for a route. */
static bool shuns_queue_for_routes(const Crowd *crowd, const Agent *agent)
{
    enum { LONG_QUEUE = 384, A_FEW = 4 };
    return !agent->journey && agent->tier != THRONG_TIER_HERO && agent->target->place.type == PLACE_POINT &&
           agent->target->users >= A_FEW && routes_pending(crowd->routes) >= LONG_QUEUE;
}

void order_find_route(Crowd *crowd, int32_t slot)
{
    if (shuns_queue_for_routes(crowd, &crowd->agents[slot])) {
        order_find_field(crowd, slot);
        order_set_gait(crowd, slot, GAIT_LOOKING);
        return;
    }
    Vec2 point;
    if (aim_point(crowd, &crowd->agents[slot], &point)) journey_request(crowd, slot, point);
}

void orders_prepare(Crowd *crowd)
{
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->target || agent->target->place.type != PLACE_POINT ||
            crowd_is_flying(crowd, slot) ||
            level_is_direct(crowd->level, &agent->profile->mask, crowd_position(crowd, slot),
                            agent->target->place.point, agent_radius(agent)))
            continue;
        if (aim_goes_by_field(agent)) order_find_field(crowd, slot);
        else order_find_route(crowd, slot);
    }
}

void order_after_jump(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    agent->ordered_tick = (uint32_t)(crowd->tick - REPEAT_TICKS - 1);
    if (agent_is_under_way(agent)) order_set_off(crowd, slot);
    else order_set_gait(crowd, slot, GAIT_LOOSE);
}

void order_lose_target(Crowd *crowd, int32_t slot)
{
    const bool was_walking = agent_is_under_way(&crowd->agents[slot]);
    const Place place = crowd->agents[slot].target->place;
    order_stop(crowd, slot);
    if (crowd->agents[slot].on_routine) routine_go_on(crowd, slot);
    else if (was_walking) crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(place.name));
}

void orders_follow_names(Crowd *crowd)
{
    targets_follow_names(&crowd->targets);
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->target || target_is_point(agent->target)) continue;
        if (!agent->target->region) {
            order_lose_target(crowd, slot);
        } else if (agent->field_mark != field_mark(agent->target->region) &&
                   !(agent->gait == GAIT_FIELD && field_still_serves(agent, agent->target->region))) {
            if (target_is_region(agent->target)) order_find_field(crowd, slot);
            if (agent->status != THRONG_AGENT_ARRIVED) order_set_off(crowd, slot);
        }
    }
}
