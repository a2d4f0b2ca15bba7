/* The calls for hosts that run scripts. */
#include "crowd/store/reports.h"
#include "world/step/world.h"

ThrongStatus throng_world_watch_behaviors(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return THRONG_ERROR_INVALID;
    tick_finish(world);
    Crowd *crowd = &world->crowd;
    crowd->events.notices.watching_behaviors = true;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile) notices_follow_profile(crowd, slot);
    return THRONG_OK;
}

ThrongStatus throng_agent_watch(ThrongWorld *world, ThrongAgentId id, bool watch)
{
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    world->crowd.agents[slot].wants_notices = watch;
    return THRONG_OK;
}

bool throng_world_take_notice(ThrongWorld *world, ThrongNotice *out_notice)
{
    return out_notice && world_enter(world) == THRONG_OK && notices_take(&world->crowd.events.notices, out_notice);
}
