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

/* Returns false for someone who would not move over, and so would be walked through. */
static bool note_neighbor(void *context, int32_t slot, Vec2 position)
{
    LockQuery *query = context;
    const Crowd *crowd = query->crowd;
    const Lane *lane = query->lane;
    const Agent *other = &crowd->agents[slot];
    if (slot == lane->slot || !crowd_in_columns(crowd, slot)) return true;
    const float gap = vec_distance(position, lane->from) - lane->radius - agent_radius(other);
    if (other->body || is_fixed_for(crowd, slot, lane->slot))
        return gap > query->soft_reach || !level_in_sight(crowd->level, lane->from, position);
    if (gap > LOCK_REACH) return true;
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
    const Box around = box_around(lane->from, lane->radius + crowd_widest(crowd) + query.soft_reach);
    if (!crowd_visit(crowd, around, note_neighbor, &query)) return;
    /* The background makes no way, and may be walked through. */
    const bool held_by_proxies = !query.has_neighbor && crowd->background.count > 0;
    if (held_by_proxies || (query.opposed && (query.beside_squeezer || is_locked_in_corridor(crowd, lane))))
        crowd->store.now.stiffness_scale[crowd->entries[lane->slot]] = SQUEEZING_STIFFNESS;
}
