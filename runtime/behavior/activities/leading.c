#include "behavior/activities/leading.h"

#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"

static const float SAME_SPOT = 0.05F; /* m */
static const float SHUFFLE = 1.2F;    /* m: someone who stands moves this far without setting off */

bool lead_sees(const Crowd *crowd, const Activity *activity, Vec2 spot)
{
    const Agent *agent = &crowd->agents[activity->slot];
    const Vec2 at = crowd_position(crowd, activity->slot);
    if (vec_distance(at, spot) < 2 * SHUFFLE) return crowd_can_walk(crowd, activity->slot, at, spot);
    return level_is_direct(crowd->level, &agent->profile->mask, at, spot, agent_radius(agent));
}

bool lead_is_near(const Crowd *crowd, const Activity *activity, Vec2 point, float reach)
{
    const Vec2 at = crowd_position(crowd, activity->slot);
    Vec2 hit;
    Vec2 normal;
    return vec_distance(at, point) < reach &&
           (!level_raycast(crowd->level, at, point, &hit, &normal) || vec_distance(hit, point) < SAME_SPOT);
}

bool lead_straight_to(Activities *activities, Activity *activity, Vec2 spot)
{
    Crowd *crowd = activities->crowd;
    if (!crowd->agents[activity->slot].order.target &&
        !order_go(activities->orders, activity->slot, &(Place){PLACE_POINT, .point = spot}, 0))
        return false;
    order_walk_to_spot(crowd, activity->slot, spot);
    activity->led = true;
    activity->stopped = false;
    return true;
}

static bool is_sent_near(const Agent *agent, Vec2 spot)
{
    const Order *order = &agent->order;
    return order->target && order->target->place.type == PLACE_POINT && order_is_walking(order) &&
           !order_is_approaching(order) && vec_distance(order->target->place.point, spot) < SHUFFLE;
}

void lead_to(Activities *activities, Activity *activity, Vec2 spot)
{
    Crowd *crowd = activities->crowd;
    const int32_t slot = activity->slot;
    const Agent *agent = &crowd->agents[slot];
    const bool shuffles =
        agent->order.has_spot && agent->order.target && vec_distance(crowd_position(crowd, slot), spot) < SHUFFLE;
    activity->led = true;
    if (shuffles && vec_distance(agent->order.spot, spot) < SAME_SPOT) return;
    activity->stopped = false;
    if (!lead_sees(crowd, activity, spot)) {
        if (!is_sent_near(agent, spot)) order_go(activities->orders, slot, &(Place){PLACE_POINT, .point = spot}, 0);
    } else if (shuffles) {
        order_stand_on(crowd, slot, spot, PHASE_WAITING);
    } else {
        lead_straight_to(activities, activity, spot);
    }
}

void lead_pause(Crowd *crowd, Activity *activity)
{
    const Agent *agent = &crowd->agents[activity->slot];
    const AgentMotion motion = crowd_motion(crowd, activity->slot);
    const bool there =
        order_is_approaching(&agent->order) && vec_distance(motion.position, agent->order.spot) < 0.5F * SHUFFLE;
    /* Where it will come to rest, so that it need not step back. */
    const Vec2 rest = vec_along(motion.position, motion.velocity,
                                crowd_in_columns(crowd, activity->slot) ? 1 / agent_response(agent) : 0);
    const Vec2 here = crowd_can_walk(crowd, activity->slot, motion.position, rest) ? rest : motion.position;
    order_stand_on(crowd, activity->slot, there ? agent->order.spot : here,
                   agent->order.target ? PHASE_WAITING : PHASE_IDLE);
    activity->led = activity->stopped = true;
}

void lead_release(Activities *activities, Activity *activity)
{
    const Agent *agent = &activities->crowd->agents[activity->slot];
    if (activity->led && agent->order.target)
        order_go(activities->orders, activity->slot, &agent->order.target->place, agent->order.within);
    activity->led = activity->stopped = false;
}

void lead_look_at(Crowd *crowd, const Activity *activity, Vec2 point)
{
    crowd->agents[activity->slot].gaze = GAZE_POINT;
    crowd->agents[activity->slot].gaze_point = point;
    crowd_wake(crowd, activity->slot);
}

void lead_set_pace(Crowd *crowd, Activity *activity, float pace)
{
    if (pace == activity->pace) return;
    activity->pace = pace;
    if (agent_set_pace(crowd, activity->slot, pace)) crowd_refresh(crowd, activity->slot);
}
