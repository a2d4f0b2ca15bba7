#include "motion/orders/squeezing.h"

#include "crowd/store/crowd_search.h"
#include "motion/following/gaps.h"
#include "motion/following/progress_watch.h"

static const float SQUEEZING_STIFFNESS = 0.003F;
static const float SOFT_SECONDS = 2.0F; /* after which its contacts hold it again */
static const float LOCK_REACH = 1.5F;   /* m beyond both bodies */
static const float CORRIDOR = 12.0F;    /* radii: in anything wider, a jam clears by itself */
static const float HEAD_ON = -0.5F;     /* the cosine between two ways */

typedef struct LockQuery {
    const Crowd *crowd;
    const Lane *lane;
    float soft_reach; /* m that it can walk while it is soft */
    bool has_neighbor, opposed, beside_squeezer;
} LockQuery;

/* Those who share a target only jostle for it, and the higher or much larger are given way to. */
static bool opposes(const Crowd *crowd, const Lane *lane, int32_t slot, Vec2 position)
{
    const Agent *walker = &crowd->agents[lane->slot];
    const Agent *other = &crowd->agents[slot];
    return order_presses_on(&other->order) && other->order.target != walker->order.target &&
           other->numbers[THRONG_TRAIT_PRIORITY] <= walker->numbers[THRONG_TRAIT_PRIORITY] &&
           !is_much_smaller(walker, other) && vec_dot(vec_sub(position, lane->from), lane->way) > 0 &&
           vec_dot(lane_of(crowd, slot).way, lane->way) < HEAD_ON && level_in_sight(crowd->level, lane->from, position);
}

/* Those fresh from the background are soft too, but not blocked. */
static bool is_squeezing(const Crowd *crowd, int32_t slot)
{
    return crowd->agents[slot].order.phase == PHASE_BLOCKED &&
           crowd->store.now.stiffness_scale[crowd->entries[slot]] < 1;
}

static float gap_to(const LockQuery *query, int32_t slot, Vec2 position)
{
    return vec_distance(position, query->lane->from) - query->lane->radius - agent_radius(&query->crowd->agents[slot]);
}

/* Someone who would not move over, and so would be walked through. */
static bool stays_put(const LockQuery *query, int32_t slot)
{
    return query->crowd->agents[slot].body || is_fixed_for(query->crowd, slot, query->lane->slot);
}

static bool is_safe_from_squeezer(void *context, int32_t slot, Vec2 position)
{
    const LockQuery *query = context;
    return slot == query->lane->slot || !crowd_in_columns(query->crowd, slot) || !stays_put(query, slot) ||
           gap_to(query, slot, position) > query->soft_reach ||
           !level_in_sight(query->crowd->level, query->lane->from, position);
}

static bool note_neighbor(void *context, int32_t slot, Vec2 position)
{
    LockQuery *query = context;
    const Crowd *crowd = query->crowd;
    const Lane *lane = query->lane;
    if (slot == lane->slot || !crowd_in_columns(crowd, slot) || gap_to(query, slot, position) > LOCK_REACH ||
        stays_put(query, slot))
        return true;
    query->has_neighbor = true;
    query->beside_squeezer |= is_squeezing(crowd, slot);
    query->opposed = query->opposed || opposes(crowd, lane, slot, position);
    return true;
}

static bool is_locked_in_corridor(const Crowd *crowd, const Lane *lane)
{
    return crowd->agents[lane->slot].order.progress.held_ticks >= HELD_SQUEEZES &&
           gap_at(crowd->level, lane->from, lane->way, CORRIDOR * lane->radius).width > 0;
}

/* One who squeezes through alone leaves the lock as it was, so those who are held up round it join in. */
void squeeze_if_locked(Crowd *crowd, const Lane *lane)
{
    LockQuery query = {crowd, lane, .soft_reach = max_float(SOFT_SECONDS * lane->pace, LOCK_REACH)};
    const float bodies = lane->radius + crowd_widest(crowd);
    crowd_visit(crowd, box_around(lane->from, bodies + LOCK_REACH), note_neighbor, &query);
    /* The background makes no way, and may be walked through. */
    const bool held_by_proxies = !query.has_neighbor && crowd->background.count > 0;
    const bool locked =
        held_by_proxies || (query.opposed && (query.beside_squeezer || is_locked_in_corridor(crowd, lane)));
    if (locked && crowd_visit(crowd, box_around(lane->from, bodies + query.soft_reach), is_safe_from_squeezer, &query))
        crowd->store.now.stiffness_scale[crowd->entries[lane->slot]] = SQUEEZING_STIFFNESS;
}
