#include "behavior/activities/group_ring.h"

#include "base/core/sort.h"
#include "motion/orders/spots.h"

static const float ELBOW_ROOM = 0.25F;   /* m between two neighbours */
static const float LEAST_RADIUS = 0.45F; /* m: two who talk stand twice this apart */

enum { BEARINGS = 12 };

bool group_lingers(const Crowd *crowd, const Activity *leader)
{
    const Agent *agent = &crowd->agents[leader->slot];
    const bool stands =
        agent->order.phase == PHASE_HOLDING || (agent->order.phase == PHASE_IDLE && agent->order.has_spot);
    const bool faces_ring = agent->gaze == GAZE_POINT && vec_distance(agent->gaze_point, leader->group.spot) == 0;
    return stands && !leader->visit.goal && leader->reaction.stage <= REACTION_NOTICING &&
           (agent_is_on_routine(agent) || agent->gaze == GAZE_NONE || faces_ring);
}

typedef struct GroupRing {
    Crowd *crowd;
    const int32_t *slots;
    int32_t count;
    Vec2 anchor;
    float radius;
    const Region *region; /* at which it lingers, or NULL */
} GroupRing;

/* Counted round from the leader's. `bearing` is that of the centre from there. */
static Vec2 place_on_ring(const GroupRing *ring, float bearing, int32_t index)
{
    const Vec2 center = vec_along(ring->anchor, vec_from_angle(bearing), ring->radius);
    return vec_along(center, vec_from_angle(angle_wrap(bearing + 2 * PI * (float)index / (float)ring->count)),
                     -ring->radius);
}

/* Ground for all counts most, then ground that nobody has, and then staying on the goal. */
static float choose_bearing(const GroupRing *ring, float favorite)
{
    const int32_t for_free = THRONG_MAX_GROUP;
    const int32_t for_ground = for_free * THRONG_MAX_GROUP;
    const int32_t perfect = (ring->count - 1) * (for_ground + for_free + 1);
    float best = favorite;
    int32_t most = -1;
    for (int32_t way = 0; way < BEARINGS && most < perfect; way++) {
        const int32_t turn = way % 2 ? -(way + 1) / 2 : way / 2;
        const float bearing = angle_wrap(favorite + (float)turn * (2 * PI / BEARINGS));
        int32_t score = 0;
        for (int32_t i = 1; i < ring->count; i++) {
            const Vec2 place = place_on_ring(ring, bearing, i);
            if (!spot_is_walkable(ring->crowd, ring->slots[i], ring->anchor, place)) continue;
            score += for_ground + for_free * spot_is_free(ring->crowd, ring->slots, ring->count, place) +
                     (!ring->region || region_contains(ring->region, place));
        }
        if (score > most) best = bearing;
        most = max_int(most, score);
    }
    return best;
}

void group_form_ring(Activities *activities, const int32_t *slots, int32_t count, Vec2 anchor, float breadth)
{
    Crowd *crowd = activities->crowd;
    const Target *target = crowd->agents[slots[0]].order.target;
    const float radius = 0.5F * (breadth + ELBOW_ROOM) / vec_from_angle(PI / (float)count).y;
    const GroupRing ring = {crowd,
                            slots,
                            count,
                            anchor,
                            max_float(radius, LEAST_RADIUS),
                            target && target_has_region(target) ? target->region : NULL};
    Vec2 toward_others = vec(0, 0);
    for (int32_t i = 1; i < count; i++)
        toward_others = vec_add(toward_others, vec_sub(crowd_position(crowd, slots[i]), anchor));
    const float bearing = choose_bearing(&ring, vec_angle(toward_others));

    /* In the order in which the leader sees them, so that nobody crosses another's way. */
    uint64_t keys[THRONG_MAX_GROUP];
    for (int32_t i = 1; i < count; i++)
        keys[i - 1] = sort_key(angle_wrap(vec_angle(vec_sub(crowd_position(crowd, slots[i]), anchor)) - bearing), i);
    sort_keys(keys, count - 1);
    for (int32_t i = 1; i < count; i++) {
        Activity *member = activity_of(activities, slots[(uint32_t)keys[i - 1]]);
        member->group.spot = place_on_ring(&ring, bearing, i);
        if (!spot_is_walkable(crowd, member->slot, anchor, member->group.spot)) {
            member->group.spot = crowd_position(crowd, member->slot);
            spot_find_beside(crowd, member->slot, ring.region, anchor, &member->group.spot);
        }
    }
    activity_of(activities, slots[0])->group.spot = vec_along(anchor, vec_from_angle(bearing), ring.radius);
    for (int32_t i = 0; i < count; i++) {
        activity_of(activities, slots[i])->group.anchor = anchor;
        activity_of(activities, slots[i])->group.ring_size = (uint8_t)count;
    }
}
