/* Separation, alignment and cohesion, after Reynolds (1987), for a block of agents at a time. Part of steer_wide.c. */
#ifndef THRONG_STEERING_FLOCK_H
#define THRONG_STEERING_FLOCK_H

#include "crowd/columns/sweep.h"
#include "motion/steering/mover.h"

enum { SEPARATION, ALIGNMENT, COHESION };

static const float FULL_SEPARATION = 1 / 3.0F; /* of its radius: one neighbour that near asks for the agent's speed */
static const float MOST_SEPARATION = 4;        /* times the speed */
static const float AGREED = 0.8F;              /* the mean velocity, against one's own, that counts as full agreement */
/* What a weight of 1 counts, without an order; chosen so that equal weights make one loose flock. */
static const float FREE_GAINS[FLOCKING_BEHAVIORS] = {1, 2, 0.5F};
static const float UNDER_ORDER = 0.25F; /* and beside an order */
/* Each of the three may take this share of an order's pace away, and no more, so that the order is still carried out.
 */
static const float MOST_BRAKING = 0.3F;

typedef struct Pair {
    Wide x, y;
} Pair;

WIDE_INLINE Wide pair_dot(Pair a, Pair b) { return a.x * b.x + a.y * b.y; }
WIDE_INLINE Pair pair_scale(Pair a, Wide s) { return (Pair){a.x * s, a.y * s}; }
WIDE_INLINE Pair pair_add(Pair a, Pair b) { return (Pair){a.x + b.x, a.y + b.y}; }
WIDE_INLINE Pair pair_sub(Pair a, Pair b) { return (Pair){a.x - b.x, a.y - b.y}; }
WIDE_INLINE Pair pair_only(Mask m, Pair a) { return (Pair){wide_only(m, a.x), wide_only(m, a.y)}; }
WIDE_INLINE Pair pair_pick(Mask m, Pair a, Pair b) { return (Pair){wide_pick(m, a.x, b.x), wide_pick(m, a.y, b.y)}; }
WIDE_INLINE Wide pair_length(Pair a) { return wide_sqrt(pair_dot(a, a)); }
WIDE_INLINE Pair pair_limit(Pair a, Wide most) { return pair_scale(a, most / wide_max(pair_length(a), most + 1e-20F)); }

typedef struct Flockers {
    Pair position, velocity;
    Pair heading;     /* unit vectors */
    Pair order;       /* zero outside `ordered` */
    Wide speed, pace; /* the most that each can do, and that its order lets it */
    Mask ordered;
} Flockers;

/* One steering's flocking. A behaviour that it lacks has no weight and no radius. */
typedef struct FlockRule {
    const Steering *steering;
    float weights[FLOCKING_BEHAVIORS], radii[FLOCKING_BEHAVIORS];
    float views[FLOCKING_BEHAVIORS]; /* the cosine of half the field, times its own size */
    float fading;                    /* 2 over the square of the radius of separation */
    bool narrow, choosy;             /* some field is not all round; some behaviour heeds only certain kinds */
} FlockRule;

typedef struct FlockSums {
    Pair sums[FLOCKING_BEHAVIORS];
    Mask aligned, cohering; /* counts */
} FlockSums;

typedef struct FlockOutputs {
    Pair delta_vs[FLOCKING_BEHAVIORS];
    Wide grip; /* alignment's */
} FlockOutputs;

WIDE_INLINE FlockRule flock_rule(const Steering *steering)
{
    FlockRule rule = {.steering = steering};
    for (uint32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        if (!(steering->uses & 1U << i)) continue;
        const Behavior *behavior = steering->by_type[i];
        const float cosine = behavior->view_cosine;
        rule.weights[i] = behavior->weight;
        rule.radii[i] = behavior->radius;
        rule.views[i] = cosine > -1 ? cosine * fabsf(cosine) : -2;
        rule.narrow |= cosine > -1;
        rule.choosy |= behavior->kinds != NULL;
    }
    rule.fading = 2 / (rule.radii[SEPARATION] * rule.radii[SEPARATION] + 1e-9F);
    return rule;
}

/* A bit for each behaviour that heeds the agent in that lane. */
WIDE_INLINE uint32_t flock_heeds(const FlockRule *rule, const Crowd *crowd, int32_t other)
{
    const Name *kind = crowd->profiles.by_id.items[crowd->store.now.profile[other]]->kind->name;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < FLOCKING_BEHAVIORS; i++)
        if (rule->weights[i] > 0 && behavior_heeds(rule->steering->by_type[i], kind)) bits |= 1U << i;
    return bits;
}

/* Times the offset, this goes by inverse distance. It fades over the outer half of the disc's area, so that nobody
 * twitches at its edge. */
WIDE_INLINE Wide separation_push(const FlockRule *rule, Wide squared)
{
    return wide_clamp(2 - squared * rule->fading, 0, 1) / (squared + 1e-9F);
}

/* What a look at the neighbours has to mind. It is a constant in each loop, so that a plain flock pays for none. */
typedef enum Care {
    CARE_NOTHING, /* each lane counts itself too */
    CARE_ORDERS,
    CARE_VIEWS,
    CARE_KINDS
} Care;

/* Where a neighbour is from each lane. Those who do not keep apart from it have it far away. */
typedef struct Apart {
    Pair offset;
    Wide squared;
} Apart;

WIDE_INLINE void flock_separate(FlockSums *to, const FlockRule *rule, const Apart *other)
{
    const Wide push = separation_push(rule, other->squared);
    to->sums[SEPARATION] = pair_sub(to->sums[SEPARATION], pair_scale(other->offset, push));
}

/* Adds one neighbour to every lane's sums for alignment and cohesion. */
WIDE_INLINE Apart flock_join(FlockSums *to, const Flockers *self, const FlockRule *rule, const Crowd *crowd,
                             int32_t other, Care care)
{
    const uint32_t heeded = care >= CARE_KINDS ? flock_heeds(rule, crowd, other) : FLOCKING_BITS;
    const PoseColumns *pose = &crowd->store.now.pose;
    const Pair offset = {pose->x[other] - self->position.x, pose->y[other] - self->position.y};
    const Pair velocity = {wide(pose->vx[other]), wide(pose->vy[other])};
    const Wide squared = pair_dot(offset, offset);
    const Wide ahead = pair_dot(offset, self->heading);
    /* Nobody falls in with those who come against their order. */
    const Mask mates = wide_above(squared, wide(0)) & ~wide_below(pair_dot(self->order, velocity), wide(0));
    Mask counts[FLOCKING_BEHAVIORS];
    for (uint32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        counts[i] = i == SEPARATION ? ~(Mask){0} : wide_below(squared, wide(rule->radii[i] * rule->radii[i]));
        if (care >= CARE_ORDERS && i != SEPARATION) counts[i] &= mates;
        if (care >= CARE_VIEWS) counts[i] &= wide_above(ahead * wide_abs(ahead), squared * rule->views[i]);
        if (!(heeded & 1U << i)) counts[i] = (Mask){0};
    }
    to->sums[ALIGNMENT] = pair_add(to->sums[ALIGNMENT], pair_only(counts[ALIGNMENT], velocity));
    to->sums[COHESION] = pair_add(to->sums[COHESION], pair_only(counts[COHESION], offset));
    to->aligned -= counts[ALIGNMENT];
    to->cohering -= counts[COHESION];
    return (Apart){offset,
                   care >= CARE_VIEWS ? wide_pick(counts[SEPARATION], squared, wide(PADDING_POSITION)) : squared};
}

/* Separation's division is slow, so it has a loop of its own, short enough for the processor to overlap its rounds. */
WIDE_INLINE FlockSums flock_sweep(const Flockers *self, const FlockRule *rule, const Crowd *crowd, const Sweep *sweep,
                                  Care care)
{
    enum { BATCH = 128 };
    FlockSums sums = {0};
    Apart near[BATCH];
    Apart *next = near;
    for (const Window *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t other = window->from; other < window->to;) {
            for (const int32_t end = min_int(window->to, other + BATCH / 2); other < end; other++)
                *next++ = flock_join(&sums, self, rule, crowd, other, care);
            if (__builtin_expect(next - near < BATCH / 2, 1)) continue;
            for (const Apart *apart = near; apart < next; apart++) flock_separate(&sums, rule, apart);
            next = near;
        }
    for (const Apart *apart = near; apart < next; apart++) flock_separate(&sums, rule, apart);
    if (care > CARE_NOTHING) return sums;
    sums.sums[ALIGNMENT] = pair_sub(sums.sums[ALIGNMENT], self->velocity);
    sums.aligned -= rule->radii[ALIGNMENT] > 0;
    sums.cohering -= 1;
    return sums;
}

WIDE_INLINE FlockSums flock_gather(const Flockers *self, const FlockRule *rule, const Crowd *crowd, const Sweep *sweep)
{
    if (rule->choosy) return flock_sweep(self, rule, crowd, sweep, CARE_KINDS);
    if (rule->narrow) return flock_sweep(self, rule, crowd, sweep, CARE_VIEWS);
    if (wide_any(self->ordered)) return flock_sweep(self, rule, crowd, sweep, CARE_ORDERS);
    return flock_sweep(self, rule, crowd, sweep, CARE_NOTHING);
}

/* Free, it wants full speed once its mates agree, so that a flock does not burst apart before they do; from rest,
 * each offers the way it faces. Under an order it only turns. */
WIDE_INLINE Pair flock_align(const Flockers *self, const FlockSums *sums, Mask *out_active)
{
    const Wide mates = __builtin_convertvector(sums->aligned, Wide);
    const Mask group = wide_above(mates, wide(0));
    const Pair own = pair_add(self->velocity, pair_only(group, pair_scale(self->heading, wide(HEADING_SPEED))));
    const Pair way = pair_add(sums->sums[ALIGNMENT], own);
    const Wide length = pair_length(way);
    const Wide accord = wide_min(length / (AGREED * (mates + 1) * pair_length(own) + 1e-9F), wide(1));
    const Wide free_pace = self->speed * accord * accord;
    const Wide pace = wide_pick(self->ordered, pair_length(self->velocity), free_pace);
    *out_active = group | wide_above(length, wide(HEADING_SPEED));
    return pair_only(*out_active, pair_sub(pair_scale(way, pace / (length + 1e-9F)), self->velocity));
}

WIDE_INLINE FlockOutputs flock_outputs(const Flockers *self, const FlockRule *rule, const FlockSums *sums)
{
    const Wide mates = wide_max(__builtin_convertvector(sums->cohering, Wide), wide(1));
    const Pair crowding = pair_scale(sums->sums[SEPARATION], wide(FULL_SEPARATION * rule->radii[SEPARATION]));
    Mask aligns;
    FlockOutputs outputs = {
        {
            [SEPARATION] = pair_scale(pair_limit(crowding, wide(MOST_SEPARATION)), self->pace),
            [ALIGNMENT] = flock_align(self, sums, &aligns),
            [COHESION] = pair_scale(sums->sums[COHESION], self->pace / (mates * rule->radii[COHESION] + 1e-9F)),
        },
        wide(0)};
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        const Wide weight = wide_pick(self->ordered, wide(UNDER_ORDER), wide(FREE_GAINS[i])) * rule->weights[i];
        outputs.delta_vs[i] = pair_scale(outputs.delta_vs[i], weight);
        if (i == ALIGNMENT) outputs.grip = wide_only(aligns, weight);
    }
    if (!wide_any(self->ordered)) return outputs;
    const Wide per_pace = 1 / (self->pace * self->pace + 1e-9F);
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) {
        const Wide excess = wide_positive(-pair_dot(outputs.delta_vs[i], self->order) * per_pace - MOST_BRAKING);
        outputs.delta_vs[i] = pair_add(outputs.delta_vs[i], pair_scale(self->order, excess));
    }
    return outputs;
}

#endif
