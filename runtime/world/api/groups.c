/* The calls for groups, and the question whether someone passes for one of a crowd. */
#include "behavior/activities/activities.h"
#include "behavior/activities/group.h"
#include "behavior/activities/group_changes.h"
#include "behavior/population/spawner.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

static const float ARMS_LENGTH = 1.3F; /* m between two bodies that count as together */
static const float IN_STEP = 0.6F;     /* m/s between their velocities */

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
    Crowd *crowd = &world->crowd;
    if (!activities_reserve(&world->activities, count)) return FAIL_MEMORY(&world->error);
    for (int32_t i = 0; i < count; i++)
        if (crowd->agents[slots[i]].activity)
            group_leave(&world->activities, activity_of(&world->activities, slots[i]));
    for (int32_t i = 1; i < count; i++) {
        order_stop(&world->orders, slots[i]);
        activities_yield_to_order(&world->activities, slots[i], SOURCE_HOST);
        group_join(&world->activities, slots[0], slots[i]);
    }
    if (count > 1) activity_of(&world->activities, slots[0])->group.is_appointed = true;
    return THRONG_OK;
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

typedef struct Cover {
    const Crowd *crowd;
    int32_t slot;
    AgentMotion motion;
    int32_t count;
} Cover;

static bool count_cover(void *context, int32_t slot, Vec2 position)
{
    Cover *cover = context;
    const Crowd *crowd = cover->crowd;
    const float reach = agent_radius(&crowd->agents[cover->slot]) + agent_radius(&crowd->agents[slot]) + ARMS_LENGTH;
    cover->count += slot != cover->slot && !crowd->agents[slot].body &&
                    vec_distance(position, cover->motion.position) <= reach &&
                    vec_distance(crowd_velocity(crowd, slot), cover->motion.velocity) <= IN_STEP &&
                    level_in_sight(crowd->level, position, cover->motion.position);
    return true;
}

ThrongStatus throng_agent_blending(ThrongWorld *world, ThrongAgentId id, bool *out_blending, int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_blending);
    const Crowd *crowd = &world->crowd;
    Cover cover = {crowd, slot, crowd_motion(crowd, slot), 0};
    const float reach = agent_radius(&crowd->agents[slot]) + crowd_widest(crowd) + ARMS_LENGTH;
    crowd_visit(crowd, box_around(cover.motion.position, reach), count_cover, &cover);
    *out_blending = cover.count >= 2;
    if (out_count) *out_count = cover.count;
    return THRONG_OK;
}
