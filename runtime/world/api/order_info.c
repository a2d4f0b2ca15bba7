/* What an agent is about, for inspectors. */
#include "world/debug/intent.h"
#include "world/scene/defs.h"
#include "world/step/world.h"

static ThrongGuidance guidance_of(const Agent *agent)
{
    if (agent_squad(agent)) return THRONG_GUIDANCE_SQUAD;
    if (!order_is_walking(&agent->order)) return THRONG_GUIDANCE_NONE;
    switch (agent->order.means) {
    case MEANS_FIELD: return THRONG_GUIDANCE_FIELD;
    case MEANS_ROUTE: return THRONG_GUIDANCE_ROUTE;
    case MEANS_PATH: return THRONG_GUIDANCE_PATH;
    default: return THRONG_GUIDANCE_STRAIGHT;
    }
}

static void describe_target(const Crowd *crowd, int32_t slot, ThrongOrderInfo *info)
{
    static const ThrongOrderType TYPES[] = {
        [PLACE_POINT] = THRONG_ORDER_GO,   [PLACE_REGION] = THRONG_ORDER_GO,   [PLACE_NAME] = THRONG_ORDER_GO,
        [PLACE_AGENT] = THRONG_ORDER_GO,   [PLACE_EXITS] = THRONG_ORDER_LEAVE, [PLACE_PATH] = THRONG_ORDER_FOLLOW,
        [PLACE_SQUAD] = THRONG_ORDER_SQUAD};
    const Agent *agent = &crowd->agents[slot];
    const Place *place = &agent->order.target->place;
    info->type = TYPES[place->type];
    info->name = name_text(place->name);
    info->agent = place->type == PLACE_AGENT ? place->agent : 0;
    Vec2 point = crowd_position(crowd, slot);
    if (agent->order.target->region && !target_is_point(agent->order.target))
        point = region_nearest(agent->order.target->region, point);
    else if (place->type == PLACE_POINT || place->type == PLACE_AGENT) order_point(crowd, agent, &point);
    info->x = units_x_out(&crowd->units, point.x);
    info->y = units_y_out(&crowd->units, point.y);
}

ThrongStatus throng_agent_order_info(ThrongWorld *world, ThrongAgentId id, ThrongOrderInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const Crowd *crowd = &world->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Intent intent = intent_of(crowd, slot);
    const int32_t ticks_left = agent->wake_tick ? (int32_t)(agent->wake_tick - (uint32_t)crowd->tick) : 0;
    ThrongOrderInfo filled = {
        .guidance = guidance_of(agent),
        .on_routine = agent_is_on_routine(agent) && agent->profile->traits.routine,
        .lingers = (double)max_int(ticks_left, 0) / THRONG_TICKS_PER_SECOND,
        .wish_x = units_length_out(&crowd->units, intent.preferred.x),
        .wish_y = units_length_out(&crowd->units, intent.preferred.y),
        .dodge_x = units_length_out(&crowd->units, intent.dodge.x),
        .dodge_y = units_length_out(&crowd->units, intent.dodge.y),
    };
    if (agent->order.target) describe_target(crowd, slot, &filled);
    return def_write(info, &filled, sizeof filled, &world->error);
}
