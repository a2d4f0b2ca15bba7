/* Acts on what the aim pass has found: arrivals, blocks, lost spots and answered routes. */
#include "base/core/sort.h"
#include "behavior/activities/activities.h"
#include "behavior/activities/routine.h"
#include "crowd/store/flyers.h"
#include "motion/background/renewal.h"
#include "motion/orders/order_steps.h"
#include "motion/orders/path_following.h"
#include "motion/orders/route_follower.h"
#include "motion/orders/spots.h"

enum { STEP_IN_TRIES = 8 }; /* or a gap that cannot be reached would keep one restless */

/* Someone pinned goes round their stops again, or else waits at the exit. */
static void turn_back_at_exit(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    order_stand(crowd, slot, PHASE_HOLDING, false);
    const Routine *routine = agent->profile->traits.routine;
    if (routine && routine->goals->count > 0) routine_start(crowd, slot);
}

static bool find_spot_farther_on(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->order.target->place.type == PLACE_POINT) return spot_find_past_door(crowd, slot, &agent->order.spot);
    return target_is_region(agent->order.target) && spot_find_inside(crowd, slot, &agent->order.spot);
}

static void make_room(Crowd *crowd, int32_t slot)
{
    if (!find_spot_farther_on(crowd, slot)) return;
    order_stand(crowd, slot, PHASE_HOLDING, true);
    crowd->agents[slot].order.spot_reason = SPOT_MAKING_ROOM;
}

static void arrive(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Target *target = agent->order.target;
    if (target->place.type == PLACE_EXITS) {
        if (!agent->pinned || !agent_is_on_routine(agent)) crowd_remove(crowd, slot, "left");
        else turn_back_at_exit(crowd, slot);
        return;
    }
    /* Whoever has stopped short, at the edge of a crowd or `within` reach, stays there. */
    bool has_spot = false;
    if (order_is_approaching(&agent->order)) {
        has_spot = true;
    } else if (agent->order.within == 0 && target->place.type == PLACE_POINT && target->users == 1 &&
               agent->order.means == MEANS_STRAIGHT) {
        agent->order.spot = target->place.point;
        has_spot = true;
    } else if (agent->order.within == 0 && (agent->order.means != MEANS_BRAKING || target->place.type == PLACE_POINT)) {
        has_spot = find_spot_farther_on(crowd, slot);
    }
    if (target->place.type == PLACE_AGENT) aim_point(crowd, agent, &agent->order.follow.met_at);
    order_stand(crowd, slot, PHASE_HOLDING, has_spot);
    agent->order.returning = has_spot;
    if (agent->order.returning && !agent_is_on_routine(agent) && !agent->person)
        agent->order.spot_reason = SPOT_MAKING_ROOM;
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, name_text(target->place.name));
    if (agent_is_on_routine(agent)) routine_linger(crowd, slot);
}

/* Whoever the throng has left at the edge of their goal, or shoved back through its door, steps in once all have come.
 */
static void come_to_rest(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (!agent->order.has_spot) agent->order.spot = crowd_position(crowd, slot);
    StepIn step = STEP_IN_NEEDLESS;
    const bool shares_goal = agent->order.phase == PHASE_HOLDING && agent->order.target &&
                             agent->order.target->users > 1 && !agent_is_on_routine(agent) && agent->order.within == 0;
    if (shares_goal && agent->order.step_in_tries < STEP_IN_TRIES)
        step = spot_find_to_step_in(crowd, slot, &agent->order.spot);
    agent->order.step_in_tries += step != STEP_IN_NEEDLESS;
    order_stand(crowd, slot, agent->order.phase, step != STEP_IN_LATER);
    agent->order.returning = step == STEP_IN_NOW;
    if (step == STEP_IN_NOW) agent->order.spot_reason = SPOT_STEPPING_IN;
}

static void give_up(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    agent->order.failed_at = (uint16_t)level_change_count(crowd->level);
    if (agent->order.phase == PHASE_FAILED) return;
    order_stand(crowd, slot, PHASE_FAILED, false);
    crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(agent->order.target->place.name));
    if (agent_is_on_routine(agent) && agent->order.verb != VERB_LEAVE) routine_skip(crowd, slot);
}

static void take_route(Crowd *crowd, int32_t slot)
{
    if (journey_asks_again(crowd, slot)) return;
    if (!journey_take_answer(crowd, slot)) give_up(crowd, slot);
    else if (crowd->agents[slot].order.phase == PHASE_FAILED) order_set_off(crowd, slot);
}

static void hear(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->person && people_hear(crowd, slot)) return;
    switch ((OrderResult)agent->result) {
    case RESULT_ARRIVED: arrive(crowd, slot); break;
    case RESULT_NEAR_GOAL: routine_approach(crowd, slot); break;
    case RESULT_NEEDS_FIELD: order_find_field(crowd, slot); break;
    case RESULT_NEEDS_ROUTE: order_find_route(crowd, slot); break;
    case RESULT_ROUTE_ANSWERED: take_route(crowd, slot); break;
    case RESULT_PATH_BLOCKED:
        aim_join_path(crowd, slot, true);
        order_walk(crowd, slot, agent->order.phase, MEANS_UNDECIDED);
        break;
    case RESULT_BLOCKED:
        if (agent->order.field != NO_FIELD)
            fields_report_position(crowd->fields, agent->order.field, crowd_position(crowd, slot), agent_radius(agent));
        order_set_phase(&agent->order, PHASE_BLOCKED);
        crowd_report(crowd, slot, THRONG_EVENT_BLOCKED, NULL);
        break;
    case RESULT_UNDER_WAY:
        agent->wake_tick = 0;
        order_set_off(crowd, slot);
        break;
    case RESULT_UNREACHABLE: give_up(crowd, slot); break;
    case RESULT_TARGET_GONE: order_lose_target(crowd, slot); break;
    case RESULT_SPOT_LOST:
        if (agent->order.phase == PHASE_WAITING) order_walk(crowd, slot, PHASE_MOVING, MEANS_NONE);
        else order_stand(crowd, slot, agent->order.phase, false);
        break;
    case RESULT_IN_THE_WAY: make_room(crowd, slot); break;
    case RESULT_AT_REST: come_to_rest(crowd, slot); break;
    case RESULT_WAKE: routine_go_on(crowd, slot); break;
    case RESULT_NONE: break;
    }
}

void orders_hear_news(Crowd *crowd)
{
    uint64_t *ids = crowd->newsworthy.items;
    int32_t count = 0;
    for (int32_t row = 0; row < crowd->grid.row_count; row++) {
        for (int32_t i = 0; i < crowd->news_counts.items[row]; i++)
            ids[count++] = ids[crowd->grid.rows.items[row].first + i];
        crowd->news_counts.items[row] = 0;
    }
    crowd->newsworthy.count = count;
    stroll_publish(crowd);
    flyers_publish(crowd);
    sort_keys(ids, crowd->newsworthy.count);
    /* Hearing may move the list, by making room for lanes. */
    for (int32_t i = 0; i < crowd->newsworthy.count; i++) {
        const int32_t slot = crowd_slot(crowd, crowd->newsworthy.items[i]);
        if (slot) hear(crowd, slot);
    }
}
