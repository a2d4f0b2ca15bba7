/* The steering pass. It works out flocking and wandering eight agents at a time, finds which of the eight have a target
 * in sight or a wall within their whiskers, and sums it all with their orders. Only those few, and any other behaviour,
 * are worked out one agent at a time. */
#include "motion/steering/block_behaviors.h"
#include "motion/steering/mix.h"

/* Each has a bit for each lane of a block. */
typedef struct BlockLanes {
    uint32_t flocking; /* have a flocking behaviour, and are ordered or roaming */
    uint32_t others;   /* have some other behaviour */
    uint32_t mixed;    /* need more than a weighted sum, and so go through steer_mix */
    uint32_t ordered;
    uint32_t own_inertia; /* have a mass or a max_force of their own */
    uint32_t roaming;     /* have had no path following */
    const Steering *steerings[LANES];
} BlockLanes;

typedef struct FlockSearch {
    int32_t row;
    float reach; /* that the sweep has been begun for */
    Sweep sweep;
    FlockRule rule; /* the last that was needed */
} FlockSearch;

/* Someone who roams, and waits for nothing, needs no path following until the next order or change of traits. */
static MoverState look_up_state(const SteeringPass *pass, int32_t row, int32_t index)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Agent *agent = &crowd->agents[c->slot[index]];
    const MoverState state = mover_state(crowd, c->slot[index]);
    const bool waits = agent->order.has_spot || agent->gaze != GAZE_NONE || agent->wake_tick || agent->result;
    if (state == MOVER_ROAMING && !waits && row_has_turn(&pass->schedule, row)) c->mode[index] = MODE_ROAMING;
    return state;
}

WIDE_INLINE void classify_lane(const SteeringPass *pass, BlockLanes *lanes, int32_t row, int32_t block, uint32_t lane)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const int32_t index = block + (int32_t)lane;
    const int32_t mode = c->mode[index];
    const Profile *profile = crowd->profiles.by_id.items[c->profile[index]];
    const Traits *traits = &profile->traits;
    const Steering *steering = lanes->steerings[lane] = traits->steering;
    uint32_t uses = steering ? steering->uses & ~(uint32_t)BEHAVIOR_BIT(FACE) : 0;
    if (is_pushed(&crowd->pushes, c->slot[index])) uses |= BEHAVIOR_BIT(PUSH);
    if (uses == 0 || (mode < MODE_ORDER && mode != MODE_ROAMING)) return;

    MoverState state = mode == MODE_ROAMING ? MOVER_ROAMING : MOVER_ORDERED;
    if (mode == MODE_ORDER) state = look_up_state(pass, row, index);
    if (state == MOVER_HOLDING) uses &= URGENT_BITS;
    if (uses == 0 || state == MOVER_FROZEN) return;
    const uint32_t bit = 1U << lane;
    if (uses & FLOCKING_BITS) lanes->flocking |= bit;
    if (uses & ~(uint32_t)(FLOCKING_BITS | PASSIVE_BITS)) lanes->others |= bit;
    if (uses & PASSIVE_BITS || state == MOVER_HOLDING || steering->mixer != THRONG_MIXER_WEIGHTED) lanes->mixed |= bit;
    if (state == MOVER_ORDERED) lanes->ordered |= bit;
    else if (is_confined(profile)) lanes->mixed |= bit;
    if (traits->mass.high > 0 || traits->max_force.high > 0) lanes->own_inertia |= bit;
    if (mode == MODE_ROAMING) lanes->roaming |= bit;
}

/* A large flock is mostly blocks of one profile that all roam, and one lane then speaks for the rest. */
WIDE_INLINE void classify_lanes(const SteeringPass *pass, BlockLanes *lanes, int32_t row, int32_t block, uint32_t due)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const uint32_t all = (1U << (uint32_t)LANES) - 1;
    int32_t unlike = crowd->pushes.pushed | (due != all);
    for (int32_t index = block; index < block + LANES; index++)
        unlike |= (c->profile[index] ^ c->profile[block]) | (c->mode[index] ^ MODE_ROAMING);
    lanes->flocking = lanes->others = lanes->mixed = lanes->ordered = lanes->own_inertia = lanes->roaming = 0;
    for (uint32_t left = unlike ? due : 1; left; left &= left - 1)
        classify_lane(pass, lanes, row, block, (uint32_t)__builtin_ctz(left));
    if (unlike) return;
    lanes->flocking *= all;
    lanes->others *= all;
    lanes->mixed *= all;
    lanes->own_inertia *= all;
    lanes->roaming *= all;
    for (int32_t lane = 1; lane < LANES; lane++) lanes->steerings[lane] = lanes->steerings[0];
}

/* `order_velocity` is the preferred velocity from path following. */
WIDE_INLINE FlockBlock load_flock_block(const Columns *c, int32_t block, const BlockLanes *lanes,
                                        WideVec2 order_velocity)
{
    FlockBlock self = {
        .position = {wide_load(c->pose.x + block), wide_load(c->pose.y + block)},
        .velocity = {wide_load(c->pose.vx + block), wide_load(c->pose.vy + block)},
        .speed = wide_load(c->speed + block),
        .ordered = wide_mask(lanes->ordered),
    };
    self.order = wide_vec_only(self.ordered, order_velocity);
    self.pace = lanes->ordered ? wide_pick(self.ordered, wide_vec_length(self.order), self.speed) : self.speed;
    const Wide moving = wide_vec_length(self.velocity);
    self.heading = wide_vec_scale(self.velocity, 1 / (moving + 1e-9F));
    for (uint32_t slow = (lanes->flocking | lanes->others) & ~wide_bits(wide_above(moving, wide(HEADING_SPEED))); slow;
         slow &= slow - 1) {
        const Vec2 heading = vec_from_angle(c->pose.heading[block + __builtin_ctz(slow)]);
        self.heading =
            wide_vec_pick(wide_mask(slow & -slow), (WideVec2){wide(heading.x), wide(heading.y)}, self.heading);
    }
    return self;
}

/* Those who flock alike share one search for neighbours. */
WIDE_INLINE FlockOutputs flock_block(const Crowd *crowd, int32_t block, const BlockLanes *lanes, const FlockBlock *self,
                                     FlockSearch *search)
{
    const WideVec2 none = {wide(0), wide(0)};
    const int32_t *slots = crowd->store.now.slot + block;
    FlockOutputs all = {{none, none, none}, wide(0)};
    for (uint32_t left = lanes->flocking; left;) {
        const Steering *steering = lanes->steerings[__builtin_ctz(left)];
        const bool alone = steering->search_varies || flock_may_overreach(crowd, steering);
        const bool varies = alone || steering->varies & FLOCKING_BITS;
        uint32_t alike = left & -left;
        for (uint32_t lane = 0; !alone && lane < LANES; lane++)
            if (left & 1U << lane && lanes->steerings[lane]->flock_hash == steering->flock_hash) alike |= 1U << lane;
        left &= ~alike;
        const bool is_first = !search->rule.steering;
        if (varies || search->rule.steering != steering)
            search->rule = flock_rule(crowd, slots[__builtin_ctz(alike)], steering);
        if (is_first || steering->reach > search->reach) {
            search->reach = steering->reach;
            sweep_begin(&search->sweep, &crowd->grid, search->row, search->reach, 0, false);
        }
        sweep_to_block(&search->sweep, block);
        const FlockSums sums = flock_gather(self, &search->rule, crowd, &search->sweep, block + __builtin_ctz(alike));
        /* Those who have weights of their own share the sums, and nothing more. */
        for (uint32_t same; alike; alike &= ~same) {
            same = varies ? alike & -alike : alike;
            if (varies) search->rule = flock_rule(crowd, slots[__builtin_ctz(same)], steering);
            const FlockOutputs outputs = flock_outputs(self, &search->rule, &sums);
            const Mask mask = wide_mask(same);
            for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++)
                all.delta_vs[i] = wide_vec_pick(mask, outputs.delta_vs[i], all.delta_vs[i]);
            all.gain = wide_pick(mask, outputs.gain, all.gain);
        }
    }
    return all;
}

/* Those who steer alike go through each behaviour together. */
WIDE_INLINE void add_others(BlockOutputs *block, const BlockLanes *lanes)
{
    for (uint32_t left = lanes->others; left;) {
        const Steering *steering = lanes->steerings[__builtin_ctz(left)];
        uint32_t alike = 0;
        for (uint32_t lane = 0; lane < LANES; lane++)
            if (left & 1U << lane && lanes->steerings[lane] == steering) alike |= 1U << lane;
        left &= ~alike;
        for (uint32_t types = steering->uses & ~(uint32_t)(FLOCKING_BITS | PASSIVE_BITS); types; types &= types - 1)
            block_add_behavior(block, steering->by_type[__builtin_ctz(types)], alike);
    }
}

/* What steer_mix makes of them and an order under the weighted mixer. */
WIDE_INLINE WideVec2 sum_outputs(const BlockOutputs *others, const BlockLanes *lanes, const FlockOutputs *outputs,
                                 WideVec2 order_velocity)
{
    const Crowd *crowd = others->pass->crowd;
    const int32_t block = others->first;
    const FlockBlock *self = others->self;
    Wide most_delta_v = wide_max(self->speed, wide(0.5F));
    const Wide response = wide_load(crowd->store.now.response + block);
    /* The column holds no more than 1, however great the acceleration. */
    const uint32_t instant = lanes->others & ~wide_bits(wide_below(response, wide(1)));
    for (uint32_t left = (lanes->own_inertia | instant) & ~lanes->mixed; left; left &= left - 1) {
        const float own = mover_at_index(crowd, block + __builtin_ctz(left)).most_delta_v;
        most_delta_v = wide_pick(wide_mask(left & -left), wide(own), most_delta_v);
    }
    const Mask obeys = self->ordered | ~wide_above(outputs->gain + others->gain, wide(0));
    WideVec2 delta_v = wide_vec_only(obeys, wide_vec_sub(order_velocity, self->velocity));
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) delta_v = wide_vec_add(delta_v, outputs->delta_vs[i]);
    delta_v = wide_vec_add(delta_v, others->delta_v);
    const Wide gain = outputs->gain + others->gain + wide_only(obeys, wide(1));
    const Wide closed = wide_min(response * (float)crowd->tiers.mid_ticks, wide(1));
    delta_v = wide_vec_limit(wide_vec_scale(delta_v, 1 / wide_max(gain * closed, wide(1))), most_delta_v);
    return wide_vec_limit(wide_vec_add(self->velocity, delta_v),
                          wide_pick(wide_mask(lanes->others), self->speed, self->pace));
}

WIDE_INLINE void copy_flocking(Mover *mover, const FlockOutputs *outputs, int32_t lane)
{
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++)
        mover->flock[i] = vec(outputs->delta_vs[i].x[lane], outputs->delta_vs[i].y[lane]);
    mover->alignment_gain = outputs->gain[lane];
}

WIDE_INLINE void steer_block(const SteeringPass *pass, int32_t block, const BlockLanes *lanes, FlockSearch *search)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const WideVec2 order_velocity = wide_vec_only(
        ~wide_mask(lanes->roaming), (WideVec2){wide_load(c->preferred_vx + block), wide_load(c->preferred_vy + block)});
    const FlockBlock self = load_flock_block(c, block, lanes, order_velocity);
    const FlockOutputs outputs = flock_block(crowd, block, lanes, &self, search);
    BlockOutputs others = {pass, &self, block, lanes->mixed, .delta_v = {wide(0), wide(0)}};
    add_others(&others, lanes);
    const uint32_t summed = (lanes->flocking | lanes->others) & ~lanes->mixed;
    /* A force is a small change of velocity, so avoidance must not pass over it. */
    wide_store_int(c->avoided + block, wide_load_int(c->avoided + block) & ~wide_mask(summed | lanes->mixed));
    if (summed) {
        const WideVec2 preferred = sum_outputs(&others, lanes, &outputs, order_velocity);
        wide_store_only(wide_mask(summed), c->preferred_vx + block, preferred.x);
        wide_store_only(wide_mask(summed), c->preferred_vy + block, preferred.y);
    }
    for (uint32_t mixed = lanes->mixed; mixed; mixed &= mixed - 1) {
        const int32_t lane = __builtin_ctz(mixed);
        Mover mover = mover_at_index(crowd, block + lane);
        mover.order = vec(order_velocity.x[lane], order_velocity.y[lane]);
        mover.silent = (uint32_t)others.silent[lane];
        copy_flocking(&mover, &outputs, lane);
        const Vec2 preferred = steer_mix(pass, &mover, NULL);
        c->preferred_vx[block + lane] = preferred.x;
        c->preferred_vy[block + lane] = preferred.y;
    }
}

WIDE_INLINE void prefetch_ahead(const Grid *grid, const Columns *c, int32_t row_index, int32_t done)
{
    const void *own[] = {c->preferred_vx, c->preferred_vy, c->speed, c->response, c->profile};
    const void *seen[] = {c->pose.x, c->pose.y, c->pose.vx, c->pose.vy, grid->sorted_x};
    sweep_prefetch(grid, row_index, done, own, COUNT_OF(own), seen, COUNT_OF(seen));
}

void WIDE_NAME(steer_row)(const SteeringPass *pass, int32_t row_index)
{
    const Crowd *crowd = pass->crowd;
    const GridRow *row = &crowd->grid.rows.items[row_index];
    FlockSearch search;
    search.row = row_index;
    search.reach = 0;
    search.rule.steering = NULL;
    for (int32_t block = row->first; block < row_end(row); block += LANES) {
        const uint32_t due = due_lanes(&pass->schedule, row_index, block);
        if (due == 0) continue;
        BlockLanes lanes;
        classify_lanes(pass, &lanes, row_index, block, due);
        if (lanes.flocking) prefetch_ahead(&crowd->grid, &crowd->store.now, row_index, block - row->first);
        if (lanes.flocking | lanes.others | lanes.mixed) steer_block(pass, block, &lanes, &search);
    }
}

typedef struct SingleFlocker {
    const Crowd *crowd;
    FlockBlock self;
    FlockRule rule;
    FlockSums sums;
} SingleFlocker;

static bool add_neighbor(void *context, int32_t other)
{
    SingleFlocker *flocker = context;
    const FlockNeighbor neighbor =
        flock_join(&flocker->sums, &flocker->self, &flocker->rule, flocker->crowd, other, FLOCK_FILTER_KINDS);
    flock_separate(&flocker->sums, &flocker->rule, &neighbor);
    return true;
}

void WIDE_NAME(flock_alone)(const Crowd *crowd, Mover *mover)
{
    if (!(mover->steering->uses & FLOCKING_BITS)) return;
    const BlockLanes lanes = {.flocking = 1, .ordered = mover->state == MOVER_ORDERED};
    const WideVec2 order_velocity = {wide(mover->order.x), wide(mover->order.y)};
    SingleFlocker flocker = {crowd,
                             load_flock_block(&crowd->store.now, crowd->entries[mover->slot], &lanes, order_velocity),
                             .rule = flock_rule(crowd, mover->slot, mover->steering)};
    grid_visit(&crowd->grid, &crowd->store, box_around(mover->position, mover->steering->reach), add_neighbor,
               &flocker);
    const FlockOutputs outputs = flock_outputs(&flocker.self, &flocker.rule, &flocker.sums);
    copy_flocking(mover, &outputs, 0);
}
