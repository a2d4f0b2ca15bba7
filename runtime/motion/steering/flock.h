/* Separation, alignment and cohesion, after Reynolds (1987), for a block of agents at a time. */
#ifndef THRONG_STEERING_FLOCK_H
#define THRONG_STEERING_FLOCK_H

#include "crowd/columns/sweep.h"
#include "crowd/floors/across_seams.h"
#include "motion/steering/mover.h"

enum { FLOCK_SEPARATION, FLOCK_ALIGNMENT, FLOCK_COHESION };

static const float FULL_SEPARATION = 1 / 3.0F; /* of its radius: one neighbour that near asks for the agent's speed */
static const float MOST_SEPARATION = 4;        /* times the speed */
static const float AGREED = 0.8F;              /* the mean velocity, against one's own, that counts as full agreement */
/* What a weight of 1 counts, without an order; chosen so that equal weights make one loose flock. */
static const float ROAMING_WEIGHTS[FLOCKING_BEHAVIORS] = {1, 2, 0.5F};
static const float ORDERED_WEIGHT = 0.25F; /* and beside an order */
/* Each of the three may take at most this share of an order's pace away, so that the order is still carried out. */
static const float MOST_BRAKING = 0.3F;

typedef struct WideVec2 {
    Wide x, y;
} WideVec2;

WIDE_INLINE Wide wide_vec_dot(WideVec2 a, WideVec2 b) { return a.x * b.x + a.y * b.y; }
WIDE_INLINE WideVec2 wide_vec_scale(WideVec2 a, Wide s) { return (WideVec2){a.x * s, a.y * s}; }
WIDE_INLINE WideVec2 wide_vec_add(WideVec2 a, WideVec2 b) { return (WideVec2){a.x + b.x, a.y + b.y}; }
WIDE_INLINE WideVec2 wide_vec_sub(WideVec2 a, WideVec2 b) { return (WideVec2){a.x - b.x, a.y - b.y}; }
WIDE_INLINE WideVec2 wide_vec_only(Mask m, WideVec2 a) { return (WideVec2){wide_only(m, a.x), wide_only(m, a.y)}; }
WIDE_INLINE WideVec2 wide_vec_pick(Mask m, WideVec2 a, WideVec2 b)
{
    return (WideVec2){wide_pick(m, a.x, b.x), wide_pick(m, a.y, b.y)};
}
WIDE_INLINE Wide wide_vec_length(WideVec2 a) { return wide_sqrt(wide_vec_dot(a, a)); }
WIDE_INLINE WideVec2 wide_vec_limit(WideVec2 a, Wide most)
{
    return wide_vec_scale(a, most / wide_max(wide_vec_length(a), most + 1e-20F));
}

typedef struct FlockBlock {
    WideVec2 position, velocity;
    WideVec2 heading; /* unit vectors */
    WideVec2 order;   /* zero outside `ordered` */
    Wide speed, pace; /* the most that each can do, and that its order lets it */
    Mask ordered;
} FlockBlock;

/* One steering's flocking. A behaviour that it lacks has no weight and no radius. */
typedef struct FlockRule {
    const Steering *steering;
    float weights[FLOCKING_BEHAVIORS], radii[FLOCKING_BEHAVIORS];
    float views[FLOCKING_BEHAVIORS]; /* the cosine of half the field of view, squared with its sign kept */
    float fading;                    /* 2 over the square of the radius of separation */
    bool narrow, by_kind;            /* some field of view is not all round; some behaviour counts only certain kinds */
} FlockRule;

typedef struct FlockSums {
    WideVec2 sums[FLOCKING_BEHAVIORS];
    Mask aligned, cohering; /* counts */
} FlockSums;

typedef struct FlockOutputs {
    WideVec2 delta_vs[FLOCKING_BEHAVIORS];
    Wide gain; /* alignment's */
} FlockOutputs;

/* Whether its radii must be cut short for each agent, so that they take in nobody of another surface. */
WIDE_INLINE bool flock_may_overreach(const Crowd *crowd, const Steering *steering)
{
    return crowd->floors && steering->reach > 2 * LEAST_SLOT_MARGIN;
}

/* The slot matters only if so, or if the steering has ranges. */
WIDE_INLINE FlockRule flock_rule(const Crowd *crowd, int32_t slot, const Steering *steering)
{
    Behavior own;
    FlockRule rule = {.steering = steering};
    const float most = flock_may_overreach(crowd, steering)
                           ? floors_room_around(crowd->floors, crowd_position(crowd, slot))
                           : INFINITY;
    for (uint32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        if (!(steering->uses & 1U << i)) continue;
        const Behavior *behavior = agent_behavior(crowd, slot, steering->by_type[i], &own);
        const float cosine = behavior->view_cosine;
        rule.weights[i] = behavior->weight;
        rule.radii[i] = min_float(behavior->radius, most);
        rule.views[i] = cosine > -1 ? cosine * fabsf(cosine) : -2;
        rule.narrow |= cosine > -1;
        rule.by_kind |= behavior->kinds != NULL;
    }
    rule.fading = 2 / (rule.radii[FLOCK_SEPARATION] * rule.radii[FLOCK_SEPARATION] + 1e-9F);
    return rule;
}

/* A bit for each behaviour that counts the kind of the agent at that index. */
WIDE_INLINE uint32_t flock_kind_bits(const FlockRule *rule, const Crowd *crowd, int32_t other)
{
    const Name *kind = crowd->profiles.by_id.items[crowd->store.now.profile[other]]->kind->name;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < FLOCKING_BEHAVIORS; i++)
        if (rule->steering->uses & 1U << i && behavior_applies_to(rule->steering->by_type[i], kind)) bits |= 1U << i;
    return bits;
}

/* Times the offset, this goes by inverse distance. It fades over the outer half of the disc's area, so that nobody
 * twitches at its edge. */
WIDE_INLINE Wide separation_push(const FlockRule *rule, Wide squared)
{
    return wide_clamp(2 - squared * rule->fading, 0, 1) / (squared + 1e-9F);
}

/* Which tests a neighbour has to pass; each includes those before it. It is a constant in each loop, so that a plain
 * flock pays for none. */
typedef enum FlockFilter {
    FLOCK_FILTER_NONE, /* each lane counts itself too */
    FLOCK_FILTER_ORDERS,
    FLOCK_FILTER_VIEWS,
    FLOCK_FILTER_KINDS
} FlockFilter;

/* Where a neighbour is from each lane. For a lane whose separation ignores it, `squared` is huge. */
typedef struct FlockNeighbor {
    WideVec2 offset;
    Wide squared;
} FlockNeighbor;

WIDE_INLINE void flock_separate(FlockSums *to, const FlockRule *rule, const FlockNeighbor *other)
{
    const Wide push = separation_push(rule, other->squared);
    to->sums[FLOCK_SEPARATION] = wide_vec_sub(to->sums[FLOCK_SEPARATION], wide_vec_scale(other->offset, push));
}

/* Adds one neighbour to every lane's sums for alignment and cohesion. */
WIDE_INLINE FlockNeighbor flock_join(FlockSums *to, const FlockBlock *self, const FlockRule *rule, const Crowd *crowd,
                                     int32_t other, FlockFilter filter)
{
    const uint32_t active = filter >= FLOCK_FILTER_KINDS ? flock_kind_bits(rule, crowd, other) : FLOCKING_BITS;
    const PoseColumns *pose = &crowd->store.now.pose;
    const WideVec2 offset = {pose->x[other] - self->position.x, pose->y[other] - self->position.y};
    const WideVec2 velocity = {wide(pose->vx[other]), wide(pose->vy[other])};
    const Wide squared = wide_vec_dot(offset, offset);
    const Wide ahead = wide_vec_dot(offset, self->heading);
    /* Nobody falls in with those who come against their order. */
    const Mask mates = wide_above(squared, wide(0)) & ~wide_below(wide_vec_dot(self->order, velocity), wide(0));
    Mask counts[FLOCKING_BEHAVIORS];
    for (uint32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        counts[i] = i == FLOCK_SEPARATION ? ~(Mask){0} : wide_below(squared, wide(rule->radii[i] * rule->radii[i]));
        if (filter >= FLOCK_FILTER_ORDERS && i != FLOCK_SEPARATION) counts[i] &= mates;
        if (filter >= FLOCK_FILTER_VIEWS) counts[i] &= wide_above(ahead * wide_abs(ahead), squared * rule->views[i]);
        if (!(active & 1U << i)) counts[i] = (Mask){0};
    }
    to->sums[FLOCK_ALIGNMENT] =
        wide_vec_add(to->sums[FLOCK_ALIGNMENT], wide_vec_only(counts[FLOCK_ALIGNMENT], velocity));
    to->sums[FLOCK_COHESION] = wide_vec_add(to->sums[FLOCK_COHESION], wide_vec_only(counts[FLOCK_COHESION], offset));
    to->aligned -= counts[FLOCK_ALIGNMENT];
    to->cohering -= counts[FLOCK_COHESION];
    return (FlockNeighbor){offset, filter >= FLOCK_FILTER_VIEWS
                                       ? wide_pick(counts[FLOCK_SEPARATION], squared, wide(PADDING_POSITION))
                                       : squared};
}

/* Separation's division is slow, so it has a loop of its own, short enough for the processor to overlap iterations. */
WIDE_INLINE FlockSums flock_sweep(const FlockBlock *self, const FlockRule *rule, const Crowd *crowd, const Sweep *sweep,
                                  FlockFilter filter)
{
    enum { AT_ONCE = 128 };
    FlockSums sums = {0};
    FlockNeighbor near[AT_ONCE];
    FlockNeighbor *next = near;
    for (const SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t other = window->from; other < window->to;) {
            for (const int32_t end = min_int(window->to, other + AT_ONCE / 2); other < end; other++)
                *next++ = flock_join(&sums, self, rule, crowd, other, filter);
            if (__builtin_expect(next - near < AT_ONCE / 2, 1)) continue;
            for (const FlockNeighbor *neighbor = near; neighbor < next; neighbor++)
                flock_separate(&sums, rule, neighbor);
            next = near;
        }
    for (const FlockNeighbor *neighbor = near; neighbor < next; neighbor++) flock_separate(&sums, rule, neighbor);
    if (filter > FLOCK_FILTER_NONE) return sums;
    sums.sums[FLOCK_ALIGNMENT] = wide_vec_sub(sums.sums[FLOCK_ALIGNMENT], self->velocity);
    sums.aligned -= rule->radii[FLOCK_ALIGNMENT] > 0;
    sums.cohering -= 1;
    return sums;
}

/* Whether every candidate has the profile of the agent at that index, and all three behaviours count its kind. */
WIDE_INLINE bool all_are_flockmates(const FlockRule *rule, const Crowd *crowd, const Sweep *sweep, int32_t index)
{
    const int32_t *profiles = crowd->store.now.profile;
    const WideInt own = wide_int(profiles[index]);
    uint32_t unlike = 0;
    for (const SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t other = window->from; other < window->to; other += LANES)
            unlike |= ~wide_bits(wide_equal(wide_load_int(profiles + other), own)) & lanes_before(other, window->to);
    return !unlike && flock_kind_bits(rule, crowd, index) == (rule->steering->uses & FLOCKING_BITS);
}

/* `index` is that of any of those whom it gathers for. */
WIDE_INLINE FlockSums flock_gather(const FlockBlock *self, const FlockRule *rule, const Crowd *crowd,
                                   const Sweep *sweep, int32_t index)
{
    if (rule->by_kind && !all_are_flockmates(rule, crowd, sweep, index))
        return flock_sweep(self, rule, crowd, sweep, FLOCK_FILTER_KINDS);
    if (rule->narrow) return flock_sweep(self, rule, crowd, sweep, FLOCK_FILTER_VIEWS);
    if (wide_any(self->ordered)) return flock_sweep(self, rule, crowd, sweep, FLOCK_FILTER_ORDERS);
    return flock_sweep(self, rule, crowd, sweep, FLOCK_FILTER_NONE);
}

/* Roaming, it desires full speed once its mates agree, so that a flock does not burst apart before they do; from rest,
 * each offers the way it faces. Under an order it only turns. */
WIDE_INLINE WideVec2 flock_align(const FlockBlock *self, const FlockSums *sums, Mask *out_active)
{
    const Wide mates = __builtin_convertvector(sums->aligned, Wide);
    const Mask group = wide_above(mates, wide(0));
    const WideVec2 own =
        wide_vec_add(self->velocity, wide_vec_only(group, wide_vec_scale(self->heading, wide(HEADING_SPEED))));
    const WideVec2 total = wide_vec_add(sums->sums[FLOCK_ALIGNMENT], own);
    const Wide length = wide_vec_length(total);
    const Wide accord = wide_min(length / (AGREED * (mates + 1) * wide_vec_length(own) + 1e-9F), wide(1));
    const Wide roaming_pace = self->speed * accord * accord;
    const Wide pace = wide_pick(self->ordered, wide_vec_length(self->velocity), roaming_pace);
    *out_active = group | wide_above(length, wide(HEADING_SPEED));
    return wide_vec_only(*out_active, wide_vec_sub(wide_vec_scale(total, pace / (length + 1e-9F)), self->velocity));
}

WIDE_INLINE FlockOutputs flock_outputs(const FlockBlock *self, const FlockRule *rule, const FlockSums *sums)
{
    const Wide mates = wide_max(__builtin_convertvector(sums->cohering, Wide), wide(1));
    const WideVec2 crowding =
        wide_vec_scale(sums->sums[FLOCK_SEPARATION], wide(FULL_SEPARATION * rule->radii[FLOCK_SEPARATION]));
    Mask aligns;
    FlockOutputs outputs = {
        {
            [FLOCK_SEPARATION] = wide_vec_scale(wide_vec_limit(crowding, wide(MOST_SEPARATION)), self->pace),
            [FLOCK_ALIGNMENT] = flock_align(self, sums, &aligns),
            [FLOCK_COHESION] =
                wide_vec_scale(sums->sums[FLOCK_COHESION], self->pace / (mates * rule->radii[FLOCK_COHESION] + 1e-9F)),
        },
        wide(0)};
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        const Wide weight = wide_pick(self->ordered, wide(ORDERED_WEIGHT), wide(ROAMING_WEIGHTS[i])) * rule->weights[i];
        outputs.delta_vs[i] = wide_vec_scale(outputs.delta_vs[i], weight);
        if (i == FLOCK_ALIGNMENT) outputs.gain = wide_only(aligns, weight);
    }
    if (!wide_any(self->ordered)) return outputs;
    const Wide per_pace = 1 / (self->pace * self->pace + 1e-9F);
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        const Wide excess = wide_positive(-wide_vec_dot(outputs.delta_vs[i], self->order) * per_pace - MOST_BRAKING);
        outputs.delta_vs[i] = wide_vec_add(outputs.delta_vs[i], wide_vec_scale(self->order, excess));
    }
    return outputs;
}

#endif
