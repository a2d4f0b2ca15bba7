#include "motion/following/walker.h"

static const float FOLLOWING_GAP = 0.25F; /* m: left between an agent and the one that it follows */
static const float BRAKING = 0.3F; /* speed per metre left, as a share of the response: slow enough not to overshoot */
static const float PACKING = 1.5F; /* a crowd's radius, over its members' and the root of their number */
static const float BACKGROUND_RESPONSE = 3.0F;

float arrival_distance(const Crowd *crowd, const Walker *walker)
{
    const Order *order = &walker->agent->order;
    const int32_t other = order->verb == VERB_FOLLOW ? crowd_slot(crowd, order->target->place.agent) : 0;
    const float closest = other ? walker->radius + agent_radius(&crowd->agents[other]) + FOLLOWING_GAP : ON_THE_SPOT;
    return max_float(closest, order->within);
}

float gathering_radius(const Crowd *crowd, const Walker *walker)
{
    return arrival_distance(crowd, walker) +
           PACKING * walker->radius * sqrtf((float)(walker->agent->order.target->users - 1));
}

float braking_speed(const Walker *walker, float distance)
{
    const float response =
        walker->agent->tier == THRONG_TIER_BACKGROUND ? BACKGROUND_RESPONSE : agent_response(walker->agent);
    return min_float(walker->speed, BRAKING * min_float(response, 8) * distance);
}
