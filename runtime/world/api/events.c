/* The calls for events, and for the notices that scripts run on. */
#include "crowd/store/reports.h"
#include "world/api/checks.h"

ThrongStatus throng_world_listen(ThrongWorld *world, ThrongEventType type, bool listen)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "type", (int32_t)type, 0, THRONG_EVENT_TYPE_COUNT - 1));
    world->crowd.events.listened =
        listen ? world->crowd.events.listened | 1U << type : world->crowd.events.listened & ~(1U << type);
    area_triggers_follow_listeners(&world->area_triggers, &world->crowd);
    return THRONG_OK;
}

int32_t throng_world_event_count(ThrongWorld *world)
{
    return world_enter(world) == THRONG_OK ? world->crowd.events.list.count : 0;
}

const ThrongEvent *throng_world_events(ThrongWorld *world, int32_t *out_count)
{
    if (!out_count) return NULL;
    *out_count = throng_world_event_count(world);
    if (!world) return NULL;
    const EventList taken = world->crowd.events.list;
    world->crowd.events.list = world->taken_events;
    world->crowd.events.list.count = 0;
    world->taken_events = taken;
    world->unhandled_events = 0;
    return taken.items;
}

ThrongStatus throng_world_set_unhandled_events(ThrongWorld *world, int32_t count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "count", count, 0, world->taken_events.count));
    world->unhandled_events = count;
    return THRONG_OK;
}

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
