/* Context steering: behaviours mark a ring of directions as interesting or dangerous, and the agent takes the most
 * interesting of the safest. A sum of forces can point into a wall, or come to nothing; a choice cannot. */
#include "motion/steering/context.h"

#include "motion/steering/steering_behaviors.h"

enum { SECTORS = CONTEXT_DIRECTIONS }; /* one around each direction */

static const float TOLERANCE = 0.1F;      /* danger by which a direction may exceed the least, and still be taken */
static const float WALL_DANGER = 1000;    /* above that of any threat */
static const float WALL_DISTANCE = 0.3F;  /* m, and */
static const float WALL_LOOKAHEAD = 0.6F; /* s: how far off walls count, unless avoid_obstacles says */
static const float BEHIND = -0.2F;        /* the cosine from which a turn is a turning back */
static const float VEERING = 0.4F;        /* the sine by which one who skirts a wall may head away from it: a sector */
static const float FARTHEST = 30;         /* m: how far along the way to a target walls are looked for */

typedef struct ContextRing {
    Vec2 directions[SECTORS];
    float interest[SECTORS], danger[SECTORS];
    float strongest[SECTORS];         /* the greatest interest that one output has in the sector, */
    SteeringOutput dominant[SECTORS]; /* and that output */
} ContextRing;

static Vec2 desired_by(const Mover *mover, SteeringOutput output)
{
    return vec_along(mover->velocity, output.delta_v, 1 / output.gain);
}

static void mark(ContextRing *ring, const Mover *mover, SteeringOutput output, bool is_threat)
{
    const Vec2 direction = vec_unit(desired_by(mover, output));
    for (int32_t sector = 0; sector < SECTORS; sector++) {
        const float cosine = vec_dot(direction, ring->directions[sector]);
        const float interest = output.gain * (1 + cosine) * (1 + cosine);
        ring->interest[sector] += interest;
        if (is_threat) ring->danger[sector] = max_float(ring->danger[sector], -cosine * min_float(output.gain, 1));
        if (interest < ring->strongest[sector]) continue;
        ring->strongest[sector] = interest;
        ring->dominant[sector] = output;
    }
}

static float wall_reach(const Crowd *crowd, const Mover *mover, float pace)
{
    Behavior own;
    const Behavior *whiskers =
        agent_behavior(crowd, mover->slot, mover->steering->by_type[THRONG_BEHAVIOR_AVOID_OBSTACLES], &own);
    return whiskers ? whiskers->distance + whiskers->lookahead * pace : WALL_DISTANCE + WALL_LOOKAHEAD * pace;
}

static float share_clear(const Crowd *crowd, const Mover *mover, Vec2 direction, float reach)
{
    return level_sweep(crowd->level, mover->position, vec_along(mover->position, direction, reach), mover->radius);
}

static float wall_danger(const Crowd *crowd, const Mover *mover, SteeringOutput dominant, Vec2 direction)
{
    const float reach = wall_reach(crowd, mover, vec_length(desired_by(mover, dominant)));
    return WALL_DANGER *
           (1 - share_clear(crowd, mover, direction, dominant.range > 0 ? min_float(reach, dominant.range) : reach));
}

/* Sets of sectors have a bit for each. These are the ones that go at least that much along the direction. */
static uint32_t sectors_along(const ContextRing *ring, Vec2 direction, float cosine)
{
    uint32_t sectors = 0;
    for (uint32_t sector = 0; sector < SECTORS; sector++)
        sectors |= (uint32_t)(vec_dot(ring->directions[sector], direction) >= cosine) << sector;
    return sectors;
}

static uint32_t safest_sectors(const ContextRing *ring)
{
    float least = INFINITY;
    uint32_t sectors = 0;
    for (int32_t sector = 0; sector < SECTORS; sector++) least = min_float(least, ring->danger[sector]);
    for (uint32_t sector = 0; sector < SECTORS; sector++)
        sectors |= (uint32_t)(ring->danger[sector] <= least + TOLERANCE) << sector;
    return sectors;
}

static int32_t best_sector(const ContextRing *ring, uint32_t sectors)
{
    int32_t best = __builtin_ctz(sectors);
    for (; sectors; sectors &= sectors - 1)
        if (ring->interest[__builtin_ctz(sectors)] > ring->interest[best]) best = __builtin_ctz(sectors);
    return best;
}

/* The sectors that carry on along a wall that is near, and lies across the dominant output's way; or none. */
static uint32_t skirting_sectors(const ContextRing *ring, const Crowd *crowd, const Mover *mover,
                                 SteeringOutput dominant)
{
    const Vec2 direction = vec_unit(desired_by(mover, dominant));
    const float reach = wall_reach(crowd, mover, mover->speed);
    if (mover->airborne ||
        share_clear(crowd, mover, direction, dominant.range > 0 ? min_float(dominant.range, FARTHEST) : reach) == 1)
        return 0;
    const Vec2 offset = to_nearest_wall(crowd->level, mover->position, direction, mover->radius + 2 * reach);
    const Vec2 wall = vec_unit(offset);
    if (vec_length(offset) > mover->radius + reach || vec_dot(wall, direction) <= 0) return 0;
    return sectors_along(ring, glance_off(wall, mover->heading), 0) & sectors_along(ring, wall, -VEERING);
}

/* At the top of the parabola through the sector and its neighbours, so that the heading does not move in steps. */
static Vec2 between_sectors(const ContextRing *ring, int32_t sector, uint32_t allowed)
{
    const int32_t before = (sector + SECTORS - 1) % SECTORS;
    const int32_t after = (sector + 1) % SECTORS;
    const float bend = 2 * ring->interest[sector] - ring->interest[before] - ring->interest[after];
    if (bend <= 0) return ring->directions[sector];
    const float shift = clamp_float((ring->interest[after] - ring->interest[before]) / (2 * bend), -0.5F, 0.5F);
    const int32_t toward = shift < 0 ? before : after;
    if (!(allowed >> (uint32_t)toward & 1U)) return ring->directions[sector];
    return vec_unit(vec_lerp(ring->directions[sector], ring->directions[toward], fabsf(shift)));
}

/* Returns whether any output has a desired velocity. */
static bool fill_ring(const SteeringPass *pass, ContextRing *ring, const Mover *mover, SteeringMix *mix)
{
    bool any = false;
    for (int32_t sector = 0; sector < SECTORS; sector++)
        ring->directions[sector] = pass->headings[(size_t)sector * (FLOW_HEADINGS / SECTORS)];
    for (int32_t i = 0; i < mover->steering->count; i++) {
        const ThrongBehavior type = mover->steering->behaviors[i].type;
        if (type == THRONG_BEHAVIOR_AVOID_OBSTACLES) mix->shares[i] = 0; /* the ring keeps off walls in its place */
        if (mix->outputs[i].gain == 0) continue;
        mark(ring, mover, mix->outputs[i], type == THRONG_BEHAVIOR_FLEE || type == THRONG_BEHAVIOR_EVADE);
        any = true;
    }
    for (int32_t sector = 0; any && !mover->airborne && sector < SECTORS; sector++)
        ring->danger[sector] += wall_danger(pass->crowd, mover, ring->dominant[sector], ring->directions[sector]);
    return any;
}

SteeringOutput context_choose(const SteeringPass *pass, const Mover *mover, SteeringMix *mix)
{
    ContextRing ring = {0};
    if (!fill_ring(pass, &ring, mover, mix)) return (SteeringOutput){0};
    uint32_t allowed = safest_sectors(&ring);

    /* Barred from the best way, it keeps going round on the side that it has taken, or it would dither. */
    const int32_t best = best_sector(&ring, (1U << (uint32_t)SECTORS) - 1);
    uint32_t onward = allowed & skirting_sectors(&ring, pass->crowd, mover, ring.dominant[best]);
    if (!onward && !(allowed >> (uint32_t)best & 1U)) onward = allowed & sectors_along(&ring, mover->heading, BEHIND);
    if (onward && vec_length(mover->velocity) > HEADING_SPEED) allowed = onward;

    const int32_t sector = best_sector(&ring, allowed);
    const float pace = vec_length(desired_by(mover, ring.dominant[sector]));
    return (SteeringOutput){vec_sub(vec_scale(between_sectors(&ring, sector, allowed), pace), mover->velocity), 1, 0};
}

ContextMap context_map(const SteeringPass *pass, const Mover *mover, SteeringMix *mix)
{
    ContextRing ring = {0};
    ContextMap map = {0};
    if (!fill_ring(pass, &ring, mover, mix)) return map;
    const float most = max_float(ring.interest[best_sector(&ring, (1U << (uint32_t)SECTORS) - 1)], 1e-6F);
    for (int32_t sector = 0; sector < SECTORS; sector++) {
        map.interest[sector] = ring.interest[sector] / most;
        map.danger[sector] =
            ring.danger[sector] > 1 ? min_float(ring.danger[sector] / WALL_DANGER, 1) : ring.danger[sector];
    }
    return map;
}
