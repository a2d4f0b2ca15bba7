#include "behavior/activities/host_orders.h"

#include "behavior/activities/activities.h"
#include "behavior/activities/group_changes.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "crowd/store/entries.h"
#include "motion/orders/partial_orders.h"

bool host_order_go(Activities *activities, int32_t slot, const Place *place, float within, bool partial)
{
    Orders *orders = activities->orders;
    Order *order = &activities->crowd->agents[slot].order;
    if (!partial || !partial_order_repeat(orders, slot, place, within)) {
        /* So that it can fail anew, and then go as near as it can. */
        const bool starts_over = order->cut_off || (partial && order->phase == PHASE_FAILED);
        if ((starts_over || !order_is_repeated_at_target(activities->crowd, slot, place, within)) &&
            !order_go(orders, slot, place, within))
            return false;
        if (starts_over) order_set_off(activities->crowd, slot);
        order->partial = partial;
        order->cut_off = false;
    }
    activities_yield_to_order(activities, slot, SOURCE_HOST);
    return true;
}

void host_order_stop(Activities *activities, int32_t slot)
{
    order_stop(activities->orders, slot);
    activities_yield_to_order(activities, slot, SOURCE_HOST);
}

bool host_order_use(Activities *activities, int32_t slot, Name *goal)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    const GoalVisit *visit = agent->activity ? &activity_of(activities, slot)->visit : NULL;
    /* Asking again for the same goal keeps its place in the queue. */
    if (visit && visit->goal == goal && !visit->by_routine && visit->stage != THRONG_USE_USING) return true;
    if (agent->order.phase == PHASE_FAILED)
        order_stop(activities->orders, slot); /* so that it can fail, and report that, again */
    if (!BY_NAME_RESERVE(crowd->memory, activities->queues, goal) || !activities_reserve(activities, 1) ||
        !order_go(activities->orders, slot, &(Place){PLACE_NAME, .name = goal}, 0))
        return false;
    if (agent->activity) visit_end(activities, activity_of(activities, slot));
    activities_yield_to_order(activities, slot, SOURCE_HOST);
    visit_begin(activities, activity_open(activities, slot), goal);
    return true;
}

void host_order_quit_use(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    if (!crowd->agents[slot].activity || !activity_of(activities, slot)->visit.goal) return;
    Activity *activity = activity_of(activities, slot);
    const bool scripted = activity->visit.scripted;
    visit_end(activities, activity);
    if (scripted && order_is_under_way(&crowd->agents[slot].order)) activity_interrupt(activities, slot);
    else if (agent_is_on_routine(&crowd->agents[slot])) routine_continue(activities, slot);
    else order_stop(activities->orders, slot);
}

bool host_order_group(Activities *activities, const int32_t *slots, int32_t count)
{
    Crowd *crowd = activities->crowd;
    if (!activities_reserve(activities, count)) return false;
    for (int32_t i = 0; i < count; i++)
        if (crowd->agents[slots[i]].activity) group_leave(activities, activity_of(activities, slots[i]));
    for (int32_t i = 1; i < count; i++) {
        host_order_stop(activities, slots[i]);
        group_join(activities, slots[0], slots[i]);
    }
    if (count > 1) activity_of(activities, slots[0])->group.is_appointed = true;
    return true;
}

void host_order_face(Crowd *crowd, int32_t slot, const Place *place)
{
    Agent *agent = &crowd->agents[slot];
    const Vec2 from = crowd_position(crowd, slot);
    Vec2 point = place->point;
    const Region *region = place_region(crowd->things, place);
    if (region) {
        const Box box = region_bounds(region);
        point = region_contains(region, from) ? box_center(box) : region_nearest(region, from);
    }
    agent->gaze = place->type == PLACE_AGENT ? GAZE_AGENT : GAZE_POINT;
    agent->gaze_agent = place->agent;
    agent->gaze_point = point;
    crowd_wake(crowd, slot);
    if (agent->body) crowd->store.now.facing[crowd->entries[slot]] = vec_angle(vec_sub(point, from));
}
