#include "world/step/world.h"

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
    return taken.items;
}
