/* The behaviours other than flocking, for a block of agents at a time. */
#ifndef THRONG_STEERING_BLOCK_BEHAVIORS_H
#define THRONG_STEERING_BLOCK_BEHAVIORS_H

#include "crowd/store/crowd_search.h"
#include "motion/steering/flock.h"
#include "motion/steering/steering_behaviors.h"

typedef struct BlockOutputs {
    const SteeringPass *pass;
    const FlockBlock *self;
    int32_t first;    /* index */
    uint32_t mixed;   /* a bit for each lane that is left to steer_mix */
    WideInt silent;   /* for those, see Mover */
    WideVec2 delta_v; /* for the rest, the sum of their outputs */
    Wide gain;
} BlockOutputs;

/* The same as vec_from_angle, for an angle within a turn and a half of 0. */
WIDE_INLINE WideVec2 wide_vec_from_angle(Wide angle)
{
    const Wide half = 0.5F * wide_wrap_angle(angle);
    const Wide h2 = half * half;
    const Wide sine = half * (1 + h2 * (-1.0F / 6 + h2 * (1.0F / 120 + h2 * (-1.0F / 5040 + h2 * (1.0F / 362880)))));
    const Wide cosine =
        1 + h2 * (-0.5F + h2 * (1.0F / 24 + h2 * (-1.0F / 720 + h2 * (1.0F / 40320 - h2 * (1.0F / 3628800)))));
    return (WideVec2){cosine * cosine - sine * sine, 2 * sine * cosine};
}

/* What steer_wander gives, weighted. */
WIDE_INLINE void block_wander(BlockOutputs *block, const Behavior *behavior, uint32_t lanes)
{
    const Crowd *crowd = block->pass->crowd;
    const Columns *c = &crowd->store.now;
    const FlockBlock *self = block->self;
    Wide angle = wide(0);
    for (uint32_t left = lanes; left; left &= left - 1) {
        const int32_t index = block->first + __builtin_ctz(left);
        const ThrongAgentId id = (uint64_t)c->generation[index] << (uint32_t)SLOT_BITS | (uint32_t)c->slot[index];
        angle = wide_pick(wide_mask(left & -left), wide(wander_angle(crowd, id, behavior->jitter)), angle);
    }
    const WideVec2 point = wide_vec_scale(wide_vec_from_angle(angle), wide(behavior->radius));
    const WideVec2 right = {-self->heading.y, self->heading.x};
    const WideVec2 way =
        wide_vec_add(wide_vec_scale(self->heading, behavior->distance + point.x), wide_vec_scale(right, point.y));
    const WideVec2 desired = wide_vec_scale(way, self->speed / (wide_vec_length(way) + 1e-12F));
    const WideVec2 delta_v = wide_vec_scale(wide_vec_sub(desired, self->velocity), wide(behavior->weight));
    block->delta_v = wide_vec_add(block->delta_v, wide_vec_only(wide_mask(lanes), delta_v));
    block->gain += wide_only(wide_mask(lanes), wide(behavior->weight));
}

/* A bit for each lane whose whiskers may touch a wall. */
WIDE_INLINE uint32_t lanes_near_walls(const BlockOutputs *block, const Behavior *behavior, uint32_t lanes)
{
    const Crowd *crowd = block->pass->crowd;
    const FlockBlock *self = block->self;
    const Wide longest = behavior->distance + behavior->lookahead * wide_vec_length(self->velocity);
    const WideVec2 middle = wide_vec_add(self->position, wide_vec_scale(self->heading, 0.5F * longest));
    Vec2 points[LANES];
    float distances[LANES];
    for (int32_t lane = 0; lane < LANES; lane++) points[lane] = vec(middle.x[lane], middle.y[lane]);
    level_clearances(crowd->level, points, LANES, distances);
    const Wide reach = behavior->whisker_spread * longest + wide_load(crowd->store.now.radius + block->first);
    return lanes & ~wide_bits(wide_above(wide_load(distances), reach + 1e-2F));
}

typedef struct BlockSearch {
    WideVec2 position;
    WideInt own, nearest; /* slots */
    Wide least;           /* squared */
} BlockSearch;

static bool consider_for_block(void *context, int32_t slot, Vec2 position)
{
    BlockSearch *search = context;
    const WideVec2 offset = {position.x - search->position.x, position.y - search->position.y};
    const Wide squared = wide_vec_dot(offset, offset);
    const Mask tied = wide_equal((WideInt)squared, (WideInt)search->least) & wide_less(wide_int(slot), search->nearest);
    const Mask nearer = (wide_below(squared, search->least) | tied) & ~wide_equal(wide_int(slot), search->own);
    search->nearest = (WideInt)wide_pick(nearer, (Wide)wide_int(slot), (Wide)search->nearest);
    search->least = wide_pick(nearer, squared, search->least);
    return true;
}

WIDE_INLINE Box box_of_lanes(WideVec2 position, uint32_t lanes)
{
    Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (; lanes; lanes &= lanes - 1) {
        const Vec2 at = vec(position.x[__builtin_ctz(lanes)], position.y[__builtin_ctz(lanes)]);
        box = box_union(box, (Box){at, at});
    }
    return box;
}

/* For each of those lanes, the slot of the behaviour's target, or 0 if there is none in sight. */
WIDE_INLINE WideInt block_find_nearest(const BlockOutputs *block, const Behavior *behavior, uint32_t lanes)
{
    const Crowd *crowd = block->pass->crowd;
    BlockSearch search = {block->self->position, wide_load_int(crowd->store.now.slot + block->first), wide_int(0),
                          wide(behavior->sight * behavior->sight)};
    if (!behavior->kinds) {
        for (const CrowdBody *body = crowd->bodies.items; body != crowd->bodies.items + crowd->bodies.count; body++)
            consider_for_block(&search, body->slot, crowd_position(crowd, body->slot));
        return search.nearest;
    }
    float reach = crowd_likely_reach(crowd, behavior->kinds);
    while (lanes) {
        reach = min_float(reach, behavior->sight);
        const Box box = box_grow(box_of_lanes(search.position, lanes), reach);
        crowd_visit_kinds(crowd, behavior->kinds, box, consider_for_block, &search);
        lanes &= wide_bits(wide_above(search.least, wide(reach * reach)));
        reach *= SEARCH_GROWTH;
    }
    return search.nearest;
}

/* `nearest` is the slot of its target, or 0 if the behaviour is to find one itself. */
static void add_lane_output(BlockOutputs *block, const Behavior *behavior, int32_t lane, int32_t nearest)
{
    const Crowd *crowd = block->pass->crowd;
    const Mover mover = behavior->type == THRONG_BEHAVIOR_AVOID_OBSTACLES
                            ? mover_body_at_index(crowd, block->first + lane)
                            : mover_at_index(crowd, block->first + lane);
    Behavior own;
    behavior = agent_behavior(crowd, mover.slot, behavior, &own);
    const SteeringOutput output = nearest ? behavior_output_for(crowd, &mover, behavior, nearest)
                                          : behavior_output(block->pass, &mover, behavior);
    const Mask mask = wide_mask(1U << (uint32_t)lane);
    block->delta_v.x += wide_only(mask, wide(output.delta_v.x));
    block->delta_v.y += wide_only(mask, wide(output.delta_v.y));
    block->gain += wide_only(mask, wide(output.gain));
}

/* All those lanes have the behaviour. Where its figures are ranges, their high ends rule lanes out. */
WIDE_INLINE void block_add_behavior(BlockOutputs *block, const Behavior *behavior, uint32_t lanes)
{
    if (behavior->type == THRONG_BEHAVIOR_WANDER && !behavior->varies) {
        if (lanes & ~block->mixed) block_wander(block, behavior, lanes & ~block->mixed);
        return;
    }
    uint32_t asking = lanes;
    WideInt nearest = wide_int(0);
    if (behavior->type == THRONG_BEHAVIOR_AVOID_OBSTACLES) {
        asking = lanes_near_walls(block, behavior, lanes);
    } else if (behavior_takes_nearest(behavior) && !block->pass->crowd->floors) { /* or lanes may be on several */
        nearest = block_find_nearest(block, behavior, lanes);
        asking &= ~wide_bits(wide_is_zero(nearest));
    }
    block->silent |= wide_int_only(wide_mask(lanes & ~asking), wide_int((int32_t)(1U << behavior->type)));
    for (asking &= ~block->mixed; asking; asking &= asking - 1)
        add_lane_output(block, behavior, __builtin_ctz(asking), nearest[__builtin_ctz(asking)]);
}

#endif
