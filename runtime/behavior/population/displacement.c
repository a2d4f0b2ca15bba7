#include "behavior/population/displacement.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/flyers.h"
#include "motion/orders/orders.h"

void agent_teleport(Crowd *crowd, int32_t slot, Vec2 to)
{
    crowd_relocate(crowd, slot, to);
    crowd_halt(crowd, slot);
    crowd->agents[slot].order.spot = to;
    order_after_teleport(crowd, slot);
}

void agent_put_beside_walls(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 position = crowd_position(crowd, slot);
    Vec2 spot = position;
    bool fits =
        agent->body || crowd_is_flying(crowd, slot) || level_fits(crowd->level, position, agent_radius(agent) - 2e-3F);
    for (int32_t reach = 2; !fits && reach < 4 * THRONG_MAX_LEVEL_METERS; reach *= 4)
        fits = level_free_spot(crowd->level, position, agent_radius(agent), (float)reach, &spot);
    /* Even to where it is: that has it look at the walls again. */
    crowd_relocate(crowd, slot, fits ? spot : position);
    if (fits && vec_distance_squared(spot, position) > 0) order_after_teleport(crowd, slot);
}

static bool list_slot(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    Crowd *crowd = context;
    crowd->with_results.items[crowd->with_results.count++] = (uint64_t)slot;
    return true;
}

void agents_clear_walls(Crowd *crowd, Box box)
{
    /* Listed first, as nothing may move under a visit. Between ticks the list of results is free. */
    const float reach =
        max_float(CLEARANCE_CAP, crowd->background.fastest * background_longest_seconds(&crowd->background));
    crowd->with_results.count = 0;
    crowd_visit(crowd, box_grow(box, crowd_widest(crowd) + reach), list_slot, crowd);
    for (int32_t i = 0; i < crowd->with_results.count; i++)
        agent_put_beside_walls(crowd, (int32_t)crowd->with_results.items[i]);
    if (crowd->flyers.count > 0) flyers_follow_level(&crowd->flyers, crowd->level);
}
