/* The calls for goals that are used in turn. */
#include "base/core/sort.h"
#include "behavior/activities/activities.h"
#include "behavior/activities/queue.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "world/scene/defs.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

ThrongStatus throng_agent_use(ThrongWorld *world, ThrongAgentId id, const char *goal)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    Name *name;
    TRY(world_enter_walker(world, id, &slot));
    TRY(read_name(&world->reader, "goal", goal, THRONG_THING_GOAL, &name));
    Crowd *crowd = &world->crowd;
    const Agent *agent = &crowd->agents[slot];
    const GoalVisit *visit = agent->activity ? &activity_of(&world->activities, slot)->visit : NULL;
    /* Asking again for the same costs nobody their place. */
    if (visit && visit->goal == name && !visit->by_routine && visit->stage != THRONG_USE_USING) return THRONG_OK;
    if (agent->order.phase == PHASE_FAILED) order_stop(&world->orders, slot); /* so that it finds that out anew */
    if (!BY_NAME_RESERVE(crowd->memory, world->activities.queues, name) || !activities_reserve(&world->activities, 1) ||
        !order_go(&world->orders, slot, &(Place){PLACE_NAME, .name = name}, 0))
        return FAIL_MEMORY(&world->error);
    if (agent->activity) visit_end(&world->activities, activity_of(&world->activities, slot));
    activities_yield_to_order(&world->activities, slot, SOURCE_HOST);
    visit_begin(&world->activities, activity_open(&world->activities, slot), name);
    return THRONG_OK;
}

ThrongStatus throng_agent_finish_use(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    if (!world->crowd.agents[slot].activity || !activity_of(&world->activities, slot)->visit.scripted)
        return FAIL(&world->error, THRONG_ERROR_STATE, "agent %llu is not using a scripted goal",
                    (unsigned long long)id);
    activity_of(&world->activities, slot)->visit.scripted = false;
    return THRONG_OK;
}

ThrongStatus throng_agent_quit_use(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    Crowd *crowd = &world->crowd;
    if (!crowd->agents[slot].activity || !activity_of(&world->activities, slot)->visit.goal) return THRONG_OK;
    Activity *activity = activity_of(&world->activities, slot);
    const bool scripted = activity->visit.scripted;
    visit_end(&world->activities, activity);
    if (scripted && order_is_under_way(&crowd->agents[slot].order)) activity_interrupt(&world->activities, slot);
    else if (agent_is_on_routine(&crowd->agents[slot])) routine_continue(&world->activities, slot);
    else order_stop(&world->orders, slot);
    return THRONG_OK;
}

ThrongStatus throng_agent_use_info(ThrongWorld *world, ThrongAgentId id, ThrongUseInfo *info)
{
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const Crowd *crowd = &world->crowd;
    const GoalVisit *visit = crowd->agents[slot].activity ? &activity_of(&world->activities, slot)->visit : NULL;
    ThrongUseInfo filled = {0};
    if (visit && !visit->spot_only) filled = (ThrongUseInfo){.stage = visit->stage, .goal = name_text(visit->goal)};
    for (; filled.stage == THRONG_USE_QUEUING && visit->ahead;
         visit = &activity_of(&world->activities, visit->ahead)->visit)
        filled.ahead++;
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_world_queue(ThrongWorld *world, const char *goal, const ThrongAgentId **out_ids, int32_t *out_users,
                                int32_t *out_waiting)
{
    USE_DEFAULT_FLOAT_MODE();
    Name *name;
    TRY(world_enter(world));
    NEED(world, out_ids);
    NEED(world, out_users);
    NEED(world, out_waiting);
    TRY(read_name(&world->reader, "goal", goal, THRONG_THING_GOAL, &name));
    const GoalQueue line = queue_state(&world->activities, name);
    if (!ARRAY_RESERVE(&world->memory, world->found, line.users + line.waiting)) return FAIL_MEMORY(&world->error);
    const Crowd *crowd = &world->crowd;
    int32_t count = 0;
    for (int32_t i = 1; i < world->activities.records.count && count < line.users; i++) {
        const Activity *activity = &world->activities.records.items[i];
        if (activity->visit.goal == name && visit_has_turn(&activity->visit))
            world->found.items[count++] = crowd_id(crowd, activity->slot);
    }
    sort_keys(world->found.items, count);
    *out_users = count;
    for (int32_t slot = line.first; slot; slot = activity_of(&world->activities, slot)->visit.behind)
        world->found.items[count++] = crowd_id(crowd, slot);
    *out_waiting = line.waiting;
    *out_ids = world->found.items;
    return THRONG_OK;
}
