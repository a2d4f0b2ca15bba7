/* Context steering: behaviours mark a ring of directions as interesting or dangerous, and the agent takes the most
 * interesting of the safest. A sum of forces can point into a wall, or come to nothing; a choice cannot. */
#include "motion/steering/context.h"

#include "motion/steering/steering_behaviors.h"

enum { SLOTS = CONTEXT_DIRECTIONS };

static const float TOLERANCE = 0.1F;      /* danger by which a direction may exceed the least, and still be taken */
static const float WALL_DANGER = 1000;    /* above that of any threat */
static const float WALL_DISTANCE = 0.3F;  /* m, and */
static const float WALL_LOOKAHEAD = 0.6F; /* s: how far off walls count, unless avoid_obstacles says */
static const float BEHIND = -0.2F;        /* the cosine from which a turn is a turning back */
static const float VEERING = 0.4F;        /* the sine by which one who skirts a wall may head away from it: one slot */
static const float FARTHEST = 30;         /* m: how far along the way to a target walls are looked for */

typedef struct Ring {
    Vec2 directions[SLOTS];
    float interest[SLOTS], danger[SLOTS];
    float strongest[SLOTS];        /* the greatest interest that one urge has in the slot, */
    SteeringOutput leaders[SLOTS]; /* and that urge */
} Ring;

static Vec2 desired_by(const Mover *mover, SteeringOutput output)
{
    return vec_along(mover->velocity, output.delta_v, 1 / output.grip);
}

static void mark(Ring *ring, const Mover *mover, SteeringOutput output, bool is_threat)
{
    const Vec2 way = vec_unit(desired_by(mover, output));
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        const float cosine = vec_dot(way, ring->directions[slot]);
        const float interest = output.grip * (1 + cosine) * (1 + cosine);
        ring->interest[slot] += interest;
        if (is_threat) ring->danger[slot] = max_float(ring->danger[slot], -cosine * min_float(output.grip, 1));
        if (interest < ring->strongest[slot]) continue;
        ring->strongest[slot] = interest;
        ring->leaders[slot] = output;
    }
}

static float wall_reach(const Mover *mover, float pace)
{
    const Behavior *whiskers = mover->steering->by_type[THRONG_BEHAVIOR_AVOID_OBSTACLES];
    return whiskers ? whiskers->distance + whiskers->lookahead * pace : WALL_DISTANCE + WALL_LOOKAHEAD * pace;
}

static float share_clear(const Crowd *crowd, const Mover *mover, Vec2 direction, float reach)
{
    return level_sweep(crowd->level, mover->position, vec_along(mover->position, direction, reach), mover->radius);
}

static float wall_danger(const Crowd *crowd, const Mover *mover, SteeringOutput leader, Vec2 direction)
{
    const float reach = wall_reach(mover, vec_length(desired_by(mover, leader)));
    return WALL_DANGER *
           (1 - share_clear(crowd, mover, direction, leader.range > 0 ? min_float(reach, leader.range) : reach));
}

/* Sets of slots have a bit for each. These are the ones that go at least that much along the direction. */
static uint32_t slots_along(const Ring *ring, Vec2 direction, float cosine)
{
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        slots |= (uint32_t)(vec_dot(ring->directions[slot], direction) >= cosine) << slot;
    return slots;
}

static uint32_t safest_slots(const Ring *ring)
{
    float least = INFINITY;
    uint32_t slots = 0;
    for (int32_t slot = 0; slot < SLOTS; slot++) least = min_float(least, ring->danger[slot]);
    for (uint32_t slot = 0; slot < SLOTS; slot++) slots |= (uint32_t)(ring->danger[slot] <= least + TOLERANCE) << slot;
    return slots;
}

static int32_t best_slot(const Ring *ring, uint32_t slots)
{
    int32_t best = __builtin_ctz(slots);
    for (; slots; slots &= slots - 1)
        if (ring->interest[__builtin_ctz(slots)] > ring->interest[best]) best = __builtin_ctz(slots);
    return best;
}

/* The slots that carry on along a wall that is near, and lies across the leader's way; or none. */
static uint32_t skirting_slots(const Ring *ring, const Crowd *crowd, const Mover *mover, SteeringOutput leader)
{
    const Vec2 way = vec_unit(desired_by(mover, leader));
    const float reach = wall_reach(mover, mover->speed);
    if (mover->airborne ||
        share_clear(crowd, mover, way, leader.range > 0 ? min_float(leader.range, FARTHEST) : reach) == 1)
        return 0;
    const Vec2 offset = to_nearest_wall(crowd->level, mover->position, way, mover->radius + 2 * reach);
    const Vec2 wall = vec_unit(offset);
    if (vec_length(offset) > mover->radius + reach || vec_dot(wall, way) <= 0) return 0;
    return slots_along(ring, glance_off(wall, mover->heading), 0) & slots_along(ring, wall, -VEERING);
}

/* At the top of the parabola through the slot and its neighbours, so that the heading does not move in steps. */
static Vec2 between_slots(const Ring *ring, int32_t slot, uint32_t allowed)
{
    const int32_t before = (slot + SLOTS - 1) % SLOTS;
    const int32_t after = (slot + 1) % SLOTS;
    const float bend = 2 * ring->interest[slot] - ring->interest[before] - ring->interest[after];
    if (bend <= 0) return ring->directions[slot];
    const float shift = clamp_float((ring->interest[after] - ring->interest[before]) / (2 * bend), -0.5F, 0.5F);
    const int32_t toward = shift < 0 ? before : after;
    if (!(allowed >> (uint32_t)toward & 1U)) return ring->directions[slot];
    return vec_unit(vec_lerp(ring->directions[slot], ring->directions[toward], fabsf(shift)));
}

/* Returns whether any urge wants a velocity. */
static bool fill_ring(const SteeringPass *pass, Ring *ring, const Mover *mover, SteeringMix *mix)
{
    bool any = false;
    for (int32_t slot = 0; slot < SLOTS; slot++)
        ring->directions[slot] = pass->headings[(size_t)slot * (FLOW_HEADINGS / SLOTS)];
    for (int32_t i = 0; i < mover->steering->count; i++) {
        const ThrongBehavior type = mover->steering->behaviors[i].type;
        if (type == THRONG_BEHAVIOR_AVOID_OBSTACLES) mix->shares[i] = 0; /* the ring keeps off walls in its place */
        if (mix->outputs[i].grip == 0) continue;
        mark(ring, mover, mix->outputs[i], type == THRONG_BEHAVIOR_FLEE || type == THRONG_BEHAVIOR_EVADE);
        any = true;
    }
    for (int32_t slot = 0; any && !mover->airborne && slot < SLOTS; slot++)
        ring->danger[slot] += wall_danger(pass->crowd, mover, ring->leaders[slot], ring->directions[slot]);
    return any;
}

SteeringOutput context_choose(const SteeringPass *pass, const Mover *mover, SteeringMix *mix)
{
    Ring ring = {0};
    if (!fill_ring(pass, &ring, mover, mix)) return (SteeringOutput){0};
    uint32_t allowed = safest_slots(&ring);

    /* Barred from the best way, it keeps going round on the side that it has taken, or it would dither. */
    const int32_t best = best_slot(&ring, (1U << (uint32_t)SLOTS) - 1);
    uint32_t onward = allowed & skirting_slots(&ring, pass->crowd, mover, ring.leaders[best]);
    if (!onward && !(allowed >> (uint32_t)best & 1U)) onward = allowed & slots_along(&ring, mover->heading, BEHIND);
    if (onward && vec_length(mover->velocity) > HEADING_SPEED) allowed = onward;

    const int32_t slot = best_slot(&ring, allowed);
    const float pace = vec_length(desired_by(mover, ring.leaders[slot]));
    return (SteeringOutput){vec_sub(vec_scale(between_slots(&ring, slot, allowed), pace), mover->velocity), 1, 0};
}

ContextMap context_map(const SteeringPass *pass, const Mover *mover, SteeringMix *mix)
{
    Ring ring = {0};
    ContextMap map = {0};
    if (!fill_ring(pass, &ring, mover, mix)) return map;
    const float most = max_float(ring.interest[best_slot(&ring, (1U << (uint32_t)SLOTS) - 1)], 1e-6F);
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        map.interest[slot] = ring.interest[slot] / most;
        map.danger[slot] = ring.danger[slot] > 1 ? min_float(ring.danger[slot] / WALL_DANGER, 1) : ring.danger[slot];
    }
    return map;
}
