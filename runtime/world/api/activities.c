/* The calls for goals that are used in turn, and for groups. */
#include "behavior/activities/group.h"
#include "behavior/activities/host_orders.h"
#include "behavior/activities/queue.h"
#include "behavior/activities/visit.h"
#include "world/api/checks.h"
#include "world/query/blending.h"
#include "world/readers/defs.h"

ThrongStatus throng_agent_use(ThrongWorld *world, ThrongAgentId id, const char *goal)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    Name *name;
    TRY(world_enter_walker(world, id, &slot));
    TRY(read_name(&world->reader, "goal", goal, THRONG_THING_GOAL, &name));
    return host_order_use(&world->activities, slot, name) ? THRONG_OK : FAIL_MEMORY(&world->error);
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
    host_order_quit_use(&world->activities, slot);
    return THRONG_OK;
}

ThrongStatus throng_agent_use_info(ThrongWorld *world, ThrongAgentId id, ThrongUseInfo *info)
{
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const ThrongUseInfo filled = visit_describe(&world->activities, slot);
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
    const GoalQueue queue = queue_state(&world->activities, name);
    const int32_t seated = goal_rules(&world->things, name)->spots_held;
    if (!ARRAY_RESERVE(&world->memory, world->found, queue.users + seated + queue.waiting))
        return FAIL_MEMORY(&world->error);
    *out_users = visits_list(&world->activities, name, world->found.items);
    *out_waiting = queue.waiting;
    *out_ids = world->found.items;
    return THRONG_OK;
}

ThrongStatus throng_world_approaching(ThrongWorld *world, const char *goal, const ThrongAgentId **out_ids,
                                      int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    Name *name;
    TRY(world_enter(world));
    NEED(world, out_ids);
    NEED(world, out_count);
    TRY(read_name(&world->reader, "goal", goal, THRONG_THING_GOAL, &name));
    if (!ARRAY_RESERVE(&world->memory, world->found, world->activities.records.count))
        return FAIL_MEMORY(&world->error);
    *out_count = visits_list_approaching(&world->activities, name, world->found.items);
    *out_ids = world->found.items;
    return THRONG_OK;
}

ThrongStatus throng_group_create(ThrongWorld *world, const ThrongAgentId *ids, int32_t count)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slots[THRONG_MAX_GROUP];
    TRY(world_enter(world));
    NEED(world, ids);
    if (count < 1 || count > THRONG_MAX_GROUP)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "members: must be from 1 to %d in number, not %d",
                    THRONG_MAX_GROUP, count);
    for (int32_t i = 0; i < count; i++) {
        TRY(world_enter_walker(world, ids[i], &slots[i]));
        if (crowd_is_flying(&world->crowd, slots[i]))
            return FAIL(&world->error, THRONG_ERROR_STATE, "members: agent %llu flies", (unsigned long long)ids[i]);
        for (int32_t other = 0; other < i; other++)
            if (slots[other] == slots[i])
                return FAIL(&world->error, THRONG_ERROR_INVALID, "members: agent %llu is given twice",
                            (unsigned long long)ids[i]);
    }
    return host_order_group(&world->activities, slots, count) ? THRONG_OK : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_agent_group(ThrongWorld *world, ThrongAgentId id, ThrongAgentId *out_ids, int32_t *out_count)
{
    int32_t slot;
    int32_t slots[THRONG_MAX_GROUP];
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_ids);
    NEED(world, out_count);
    *out_count = group_list(&world->activities, slot, slots);
    for (int32_t i = 0; i < *out_count; i++) out_ids[i] = crowd_id(&world->crowd, slots[i]);
    return THRONG_OK;
}

ThrongStatus throng_agent_blending(ThrongWorld *world, ThrongAgentId id, bool *out_blending, int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_blending);
    const int32_t count = blending_count(&world->crowd, slot);
    *out_blending = count >= 2;
    if (out_count) *out_count = count;
    return THRONG_OK;
}
