#include "world/query/blending.h"

#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"

static const float ARMS_LENGTH = 1.3F; /* m between two bodies that count as together */
static const float IN_STEP = 0.6F;     /* m/s between their velocities */

typedef struct BlendingSearch {
    const Crowd *crowd;
    int32_t slot;
    AgentMotion motion;
    int32_t count;
} BlendingSearch;

static bool count_neighbor(void *context, int32_t slot, Vec2 position)
{
    BlendingSearch *search = context;
    const Crowd *crowd = search->crowd;
    const float reach = agent_radius(&crowd->agents[search->slot]) + agent_radius(&crowd->agents[slot]) + ARMS_LENGTH;
    search->count += slot != search->slot && !crowd->agents[slot].body &&
                     vec_distance(position, search->motion.position) <= reach &&
                     vec_distance(crowd_velocity(crowd, slot), search->motion.velocity) <= IN_STEP &&
                     level_in_sight(crowd->level, position, search->motion.position);
    return true;
}

int32_t blending_count(const Crowd *crowd, int32_t slot)
{
    BlendingSearch search = {crowd, slot, crowd_motion(crowd, slot), 0};
    const float reach = agent_radius(&crowd->agents[slot]) + crowd_widest(crowd) + ARMS_LENGTH;
    crowd_visit(crowd, box_around(search.motion.position, reach), count_neighbor, &search);
    return search.count;
}
