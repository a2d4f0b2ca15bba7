#include "behavior/population/displacement.h"

#include "behavior/population/landing.h"
#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/flyers.h"
#include "motion/orders/orders.h"

/* It gets a fresh entry, since nothing in its old one holds for the new place. */
static void put_down(Crowd *crowd, int32_t slot, Vec2 to)
{
    if (crowd_in_columns(crowd, slot) && !crowd->agents[slot].body && crowd_reserve_columns(crowd, 1)) {
        AgentMotion motion = crowd_motion(crowd, slot);
        motion.position = to;
        crowd_close_entry(crowd, slot);
        crowd_open_index(crowd, slot, &motion);
        crowd_refresh(crowd, slot);
    } else {
        crowd_relocate(crowd, slot, to);
    }
    crowd->agents[slot].order.spot = to;
    order_after_teleport(crowd, slot);
}

static bool is_walker(const Crowd *crowd, int32_t slot)
{
    return !crowd->agents[slot].body && !crowd_is_flying(crowd, slot);
}

void agent_teleport(Crowd *crowd, int32_t slot, Vec2 to)
{
    if (is_walker(crowd, slot)) landing_find(crowd, slot, level_change_count(crowd->level), to, &to);
    crowd_halt(crowd, slot);
    knock_drop(&crowd->knocks, slot);
    put_down(crowd, slot, to);
}

/* The nearest ground, through nothing but the obstacles that are newer than `changes`: in a straight line, or else
 * round corners. */
static bool find_way_out(const Crowd *crowd, int32_t slot, uint64_t changes, Vec2 *spot)
{
    const float radius = agent_radius(&crowd->agents[slot]);
    for (int32_t reach = 2; reach < 4 * THRONG_MAX_LEVEL_METERS; reach *= 4)
        if (level_free_spot_since(crowd->level, changes, *spot, radius, (float)reach, spot)) return true;
    return landing_find(crowd, slot, changes, *spot, spot);
}

static bool find_any_ground(const Crowd *crowd, int32_t slot, Vec2 *spot)
{
    const float radius = agent_radius(&crowd->agents[slot]);
    for (int32_t reach = 2; reach < 4 * THRONG_MAX_LEVEL_METERS; reach *= 4)
        if (level_free_spot(crowd->level, *spot, radius, (float)reach, spot)) return true;
    return false;
}

static void put_beside_walls(Crowd *crowd, int32_t slot, uint64_t changes)
{
    Vec2 spot = crowd_position(crowd, slot);
    const bool fits =
        !is_walker(crowd, slot) || level_fits(crowd->level, spot, agent_radius(&crowd->agents[slot]) - FIT_TOLERANCE);
    const bool has_new_walls = changes < level_change_count(crowd->level);
    /* Only someone whose whole room has been filled is put beyond a wall. */
    if (!fits &&
        ((has_new_walls && find_way_out(crowd, slot, changes, &spot)) || find_any_ground(crowd, slot, &spot))) {
        landing_find(crowd, slot, changes, spot, &spot);
        put_down(crowd, slot, spot);
    } else {
        crowd_relocate(crowd, slot, spot); /* to where it is, which has it look at the walls again */
    }
}

void agent_put_beside_walls(Crowd *crowd, int32_t slot)
{
    put_beside_walls(crowd, slot, level_change_count(crowd->level));
}

static bool list_slot(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    Crowd *crowd = context;
    crowd->with_results.items[crowd->with_results.count++] = (uint64_t)slot;
    return true;
}

void agents_clear_walls(Crowd *crowd, Box box, uint64_t changes)
{
    /* Listed first, as nothing may move under a visit. Between ticks the list of results is free. */
    const float reach =
        max_float(CLEARANCE_CAP, crowd->background.fastest * background_longest_seconds(&crowd->background));
    crowd->with_results.count = 0;
    crowd_visit(crowd, box_grow(box, crowd_widest(crowd) + reach), list_slot, crowd);
    for (int32_t i = 0; i < crowd->with_results.count; i++)
        put_beside_walls(crowd, (int32_t)crowd->with_results.items[i], changes);
    if (crowd->flyers.count > 0) flyers_follow_level(crowd);
}
