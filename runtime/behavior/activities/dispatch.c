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
    order_set_status(agent, THRONG_AGENT_ARRIVED);
    order_set_gait(crowd, slot, GAIT_LOOSE);
    const Routine *routine = agent->profile->traits.routine;
    if (routine && routine->goals->count > 0) routine_start(crowd, slot);
}

static bool find_spot_farther_on(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->target->place.type == PLACE_POINT) return spot_find_past_door(crowd, slot, &agent->spot);
    return target_is_region(agent->target) && spot_find_inside(crowd, slot, &agent->spot);
}

static void make_room(Crowd *crowd, int32_t slot)
{
    if (!find_spot_farther_on(crowd, slot)) return;
    order_set_gait(crowd, slot, GAIT_PLANTED);
    crowd->agents[slot].settling = SETTLING_MAKING_ROOM;
}

static void arrive(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Target *target = agent->target;
    if (target->place.type == PLACE_EXITS) {
        if (!agent->pinned || !agent->on_routine) crowd_remove(crowd, slot, "left");
        else turn_back_at_exit(crowd, slot);
        return;
    }
    /* Whoever has stopped short, at the edge of a crowd or `within` reach, stays there. */
    Gait gait = GAIT_LOOSE;
    if (agent->gait == GAIT_TO_SPOT) {
        gait = GAIT_PLANTED;
    } else if (agent->within == 0 && target->place.type == PLACE_POINT && target->users == 1 &&
               agent->gait == GAIT_STRAIGHT) {
        agent->spot = target->place.point;
        gait = GAIT_PLANTED;
    } else if (agent->within == 0 && (agent->gait != GAIT_SETTLING || target->place.type == PLACE_POINT)) {
        if (find_spot_farther_on(crowd, slot)) gait = GAIT_PLANTED;
    }
    if (target->place.type == PLACE_AGENT) aim_point(crowd, agent, &agent->met_at);
    order_set_status(agent, THRONG_AGENT_ARRIVED);
    order_set_gait(crowd, slot, gait);
    agent->returning = gait == GAIT_PLANTED;
    if (agent->returning && !agent->on_routine && !agent->person) agent->settling = SETTLING_MAKING_ROOM;
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, name_text(target->place.name));
    if (agent->on_routine) routine_linger(crowd, slot);
}

/* Whoever the throng has left at the edge of their goal, or shoved back through its door, steps in once all have come.
 */
static void come_to_rest(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->gait != GAIT_PLANTED) agent->spot = crowd_position(crowd, slot);
    StepIn step = STEP_IN_NEEDLESS;
    const bool shares_goal = agent->status == THRONG_AGENT_ARRIVED && agent->target && agent->target->users > 1 &&
                             !agent->on_routine && agent->within == 0;
    if (shares_goal && agent->step_in_tries < STEP_IN_TRIES) step = spot_find_to_step_in(crowd, slot, &agent->spot);
    agent->step_in_tries += step != STEP_IN_NEEDLESS;
    order_set_gait(crowd, slot, step == STEP_IN_LATER ? GAIT_LOOSE : GAIT_PLANTED);
    agent->returning = step == STEP_IN_NOW;
    if (step == STEP_IN_NOW) agent->settling = SETTLING_STEPPING_IN;
}

static void give_up(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    agent->verdict_mark = (uint16_t)level_change_count(crowd->level);
    if (agent->status == THRONG_AGENT_UNREACHABLE) return;
    order_set_status(agent, THRONG_AGENT_UNREACHABLE);
    order_set_gait(crowd, slot, GAIT_LOOSE);
    crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(agent->target->place.name));
    if (agent->on_routine && agent->target->place.type != PLACE_EXITS) routine_skip(crowd, slot);
}

static void take_route(Crowd *crowd, int32_t slot)
{
    if (journey_asks_again(crowd, slot)) return;
    if (!journey_take_answer(crowd, slot)) give_up(crowd, slot);
    else if (crowd->agents[slot].status == THRONG_AGENT_UNREACHABLE) order_set_off(crowd, slot);
}

static void hear(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->person && people_hear(crowd, slot)) return;
    switch ((News)agent->news) {
    case NEWS_ARRIVED: arrive(crowd, slot); break;
    case NEWS_NEAR_GOAL: routine_approach(crowd, slot); break;
    case NEWS_NEEDS_FIELD: order_find_field(crowd, slot); break;
    case NEWS_NEEDS_ROUTE: order_find_route(crowd, slot); break;
    case NEWS_ROUTE_ANSWERED: take_route(crowd, slot); break;
    case NEWS_PATH_BLOCKED:
        aim_join_path(crowd, slot, true);
        order_set_gait(crowd, slot, GAIT_LOOKING);
        break;
    case NEWS_BLOCKED:
        if (agent->field != NO_FIELD)
            fields_report_position(crowd->fields, agent->field, crowd_position(crowd, slot), agent_radius(agent));
        order_set_status(agent, THRONG_AGENT_BLOCKED);
        crowd_report(crowd, slot, THRONG_EVENT_BLOCKED, NULL);
        break;
    case NEWS_UNDER_WAY:
        agent->wake_tick = 0;
        order_set_off(crowd, slot);
        break;
    case NEWS_UNREACHABLE: give_up(crowd, slot); break;
    case NEWS_TARGET_GONE: order_lose_target(crowd, slot); break;
    case NEWS_SPOT_LOST: order_set_gait(crowd, slot, GAIT_LOOSE); break;
    case NEWS_IN_THE_WAY: make_room(crowd, slot); break;
    case NEWS_AT_REST: come_to_rest(crowd, slot); break;
    case NEWS_WAKE: routine_go_on(crowd, slot); break;
    case NEWS_NONE: break;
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
