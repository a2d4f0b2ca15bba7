/* Separation, alignment and cohesion in three dimensions, by the rules of flock.h. A flock in the air is deep, and each
 * bird has many candidates, so here the lanes are the candidates. Every back end sums the eight in the same order. */
#include "motion/steering/flight.h"
#include "motion/steering/flock.h"

/* Candidates to each side in each row. Beyond them one block stands for the rest, which bounds a dense flock's cost. */
enum { MOST_BESIDE = 12 };

typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct WideVec3 {
    Wide x, y, z;
} WideVec3;

typedef struct AloftSums {
    WideVec3 sums[FLOCKING_BEHAVIORS];
    Wide aligned, cohering; /* counts */
} AloftSums;

WIDE_INLINE float sum_lanes(Wide v) { return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7])); }
WIDE_INLINE Vec3 total_of(WideVec3 t) { return (Vec3){sum_lanes(t.x), sum_lanes(t.y), sum_lanes(t.z)}; }
WIDE_INLINE Vec3 vec3_scale(Vec3 v, float s) { return (Vec3){v.x * s, v.y * s, v.z * s}; }
WIDE_INLINE Vec3 vec3_along(Vec3 a, Vec3 b, float s) { return (Vec3){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s}; }
WIDE_INLINE float vec3_length(Vec3 v) { return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z); }

WIDE_INLINE void accumulate(WideVec3 *sum, WideVec3 part, Wide share)
{
    sum->x += part.x * share;
    sum->y += part.y * share;
    sum->z += part.z * share;
}

WIDE_INLINE Mask of_kinds(const Profiles *profiles, const Behavior *behavior, Wide kind)
{
    if (!behavior || !behavior->kinds) return ~(Mask){0};
    Mask listed = {0};
    for (int32_t i = 0; i < behavior->kinds->count; i++) {
        const Kind *named = profiles_kind(profiles, behavior->kinds->names[i]);
        if (named) listed |= wide_below(wide_abs(kind - (float)named->number), wide(0.5F));
    }
    return listed;
}

WIDE_INLINE void add_candidates(AloftSums *to, const FlockRule *rule, const FlyerGrid *grid, int32_t first, int32_t end,
                                float weight, const FlightPose *pose)
{
    const WideVec3 offset = {wide_load(grid->x + first) - pose->position.x,
                             wide_load(grid->y + first) - pose->position.y,
                             wide_load(grid->z + first) - pose->altitude};
    const WideVec3 velocity = {wide_load(grid->vx + first), wide_load(grid->vy + first), wide_load(grid->vz + first)};
    const Wide squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
    const Mask apart = wide_mask(lanes_before(first, end)) & wide_above(squared, wide(1e-12F));
    const Wide ahead = offset.x * pose->facing.x + offset.y * pose->facing.y;
    Mask counts[FLOCKING_BEHAVIORS];
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        counts[i] = apart & wide_below(squared, wide(rule->radii[i] * rule->radii[i]));
        if (rule->narrow) counts[i] &= wide_above(ahead * wide_abs(ahead), squared * rule->views[i]);
        if (rule->by_kind)
            counts[i] &= of_kinds(grid->profiles, rule->steering->by_type[i], wide_load(grid->kind + first));
    }
    const Wide aligns = wide_only(counts[FLOCK_ALIGNMENT], wide(weight));
    const Wide coheres = wide_only(counts[FLOCK_COHESION], wide(weight));
    accumulate(&to->sums[FLOCK_SEPARATION], offset,
               wide_only(counts[FLOCK_SEPARATION], -separation_push(rule, squared)));
    accumulate(&to->sums[FLOCK_ALIGNMENT], velocity, aligns);
    accumulate(&to->sums[FLOCK_COHESION], offset, coheres);
    to->aligned += aligns;
    to->cohering += coheres;
}

WIDE_INLINE void add_sample(AloftSums *to, const FlockRule *rule, const FlyerGrid *grid, int32_t first, int32_t end,
                            const FlightPose *pose)
{
    const int32_t skipped = max_int(end - first - LANES, 0);
    if (first < end) add_candidates(to, rule, grid, first + skipped / 2, end, 1 + (float)skipped / LANES, pose);
}

float WIDE_NAME(flock_aloft)(const Crowd *crowd, const FlightWindows *windows, const FlightPose *pose, Mover *mover)
{
    const FlyerGrid *grid = &crowd->flyers.grid;
    const FlockRule rule = flock_rule(crowd, mover->slot, mover->steering);
    AloftSums sums = {0};
    for (int32_t row = 0; row < COUNT_OF(windows->from); row++) {
        const int32_t from = max_int(windows->from[row], windows->middle[row] - MOST_BESIDE);
        const int32_t to = min_int(windows->to[row], windows->middle[row] + MOST_BESIDE);
        for (int32_t first = from; first < to; first += LANES) add_candidates(&sums, &rule, grid, first, to, 1, pose);
        add_sample(&sums, &rule, grid, windows->from[row], from, pose);
        add_sample(&sums, &rule, grid, to, windows->to[row], pose);
    }

    const Vec3 velocity = {pose->velocity.x, pose->velocity.y, pose->climb};
    const Vec3 crowding =
        vec3_scale(total_of(sums.sums[FLOCK_SEPARATION]), FULL_SEPARATION * rule.radii[FLOCK_SEPARATION]);
    const Vec3 total = vec3_along(total_of(sums.sums[FLOCK_ALIGNMENT]), velocity, 1);
    const float mates = max_float(sum_lanes(sums.cohering), 1);
    const float accord =
        min_float(vec3_length(total) / (AGREED * (sum_lanes(sums.aligned) + 1) * vec3_length(velocity) + 1e-9F), 1);
    const Vec3 delta_vs[FLOCKING_BEHAVIORS] = {
        [FLOCK_SEPARATION] =
            vec3_scale(crowding, mover->speed * MOST_SEPARATION / max_float(vec3_length(crowding), MOST_SEPARATION)),
        [FLOCK_ALIGNMENT] =
            vec3_along(vec3_scale(total, mover->speed * accord * accord / (vec3_length(total) + 1e-9F)), velocity, -1),
        [FLOCK_COHESION] = vec3_scale(total_of(sums.sums[FLOCK_COHESION]),
                                      mover->speed / (mates * rule.radii[FLOCK_COHESION] + 1e-9F)),
    };
    float climb = 0;
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        const float weight = rule.weights[i] * (mover->state == MOVER_ORDERED ? ORDERED_WEIGHT : ROAMING_WEIGHTS[i]);
        const Vec3 delta_v = vec3_scale(delta_vs[i], weight);
        if (i == FLOCK_ALIGNMENT) mover->alignment_gain = weight;
        mover->flock[i] = vec(delta_v.x, delta_v.y);
        climb += delta_v.z;
    }
    return climb;
}
