/* The steering pass. Flocking is worked out eight agents at a time, and so is its sum with an order. Whoever has any
 * other behaviour is then mixed alone. */
#include "motion/steering/flock.h"
#include "motion/steering/mix.h"
#include "motion/steering/steering.h"

/* Each has a bit for each lane of a block. */
typedef struct Lanes {
    uint32_t flocking; /* have a flocking behaviour, and are on the way or free */
    uint32_t mixed;    /* have more than that */
    uint32_t ordered;
    uint32_t hefty; /* have a mass or a max_force of their own */
    uint32_t unaimed;
    const Steering *steerings[LANES];
} Lanes;

typedef struct Neighborhood {
    int32_t row;
    float reach; /* that the sweep has been begun for */
    Sweep sweep;
    FlockRule rule; /* the last that was needed */
} Neighborhood;

/* Someone who is free, and waits for nothing, needs no aim until the next order or change of traits. */
static MoverState look_up_stance(const SteeringPass *pass, int32_t row, int32_t lane)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Agent *agent = &crowd->agents[c->slot[lane]];
    const MoverState state = mover_state(crowd, c->slot[lane]);
    const bool waits = agent->order.has_spot || agent->gaze != GAZE_NONE || agent->wake_tick || agent->result;
    if (state == MOVER_ROAMING && !waits && row_has_turn(&pass->schedule, row)) c->mode[lane] = MODE_ROAMING;
    return state;
}

WIDE_INLINE void sort_lane(const SteeringPass *pass, Lanes *lanes, int32_t row, int32_t block, uint32_t index)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const int32_t lane = block + (int32_t)index;
    const int32_t mode = c->mode[lane];
    const Profile *profile = crowd->profiles.by_id.items[c->profile[lane]];
    const Traits *traits = &profile->traits;
    const Steering *steering = lanes->steerings[index] = traits->steering;
    uint32_t uses = steering ? steering->uses & ~(uint32_t)BEHAVIOR_BIT(FACE) : 0;
    if (is_pushed(&crowd->pushes, c->slot[lane])) uses |= BEHAVIOR_BIT(PUSH);
    if (uses == 0 || (mode < MODE_ORDER && mode != MODE_ROAMING)) return;

    MoverState state = mode == MODE_ROAMING ? MOVER_ROAMING : MOVER_ORDERED;
    if (mode == MODE_ORDER) state = look_up_stance(pass, row, lane);
    if (state == MOVER_HOLDING) uses &= URGENT_BITS;
    if (uses == 0 || state == MOVER_FROZEN) return;
    const uint32_t bit = 1U << index;
    if (uses & FLOCKING_BITS) lanes->flocking |= bit;
    if (uses & ~(uint32_t)FLOCKING_BITS || steering->mixer != THRONG_MIXER_WEIGHTED) lanes->mixed |= bit;
    if (state == MOVER_ORDERED) lanes->ordered |= bit;
    else if (is_confined(profile)) lanes->mixed |= bit;
    if (traits->mass.high > 0 || traits->max_force.high > 0) lanes->hefty |= bit;
    if (mode == MODE_ROAMING) lanes->unaimed |= bit;
}

/* A large flock is mostly blocks of one profile that all roam, and one lane then speaks for the rest. */
WIDE_INLINE void sort_lanes(const SteeringPass *pass, Lanes *lanes, int32_t row, int32_t block, uint32_t due)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const uint32_t all = (1U << (uint32_t)LANES) - 1;
    int32_t unlike = crowd->pushes.pushed | (due != all);
    for (int32_t lane = block; lane < block + LANES; lane++)
        unlike |= (c->profile[lane] ^ c->profile[block]) | (c->mode[lane] ^ MODE_ROAMING);
    lanes->flocking = lanes->mixed = lanes->ordered = lanes->hefty = lanes->unaimed = 0;
    for (uint32_t left = unlike ? due : 1; left; left &= left - 1)
        sort_lane(pass, lanes, row, block, (uint32_t)__builtin_ctz(left));
    if (unlike) return;
    lanes->flocking *= all;
    lanes->mixed *= all;
    lanes->hefty *= all;
    lanes->unaimed *= all;
    for (int32_t index = 1; index < LANES; index++) lanes->steerings[index] = lanes->steerings[0];
}

/* `aims` are what the aim pass wished. */
WIDE_INLINE Flockers load_flockers(const Columns *c, int32_t block, const Lanes *lanes, Pair aims)
{
    Flockers self = {
        .position = {wide_load(c->pose.x + block), wide_load(c->pose.y + block)},
        .velocity = {wide_load(c->pose.vx + block), wide_load(c->pose.vy + block)},
        .speed = wide_load(c->speed + block),
        .ordered = wide_mask(lanes->ordered),
    };
    self.order = pair_only(self.ordered, aims);
    self.pace = lanes->ordered ? wide_pick(self.ordered, pair_length(self.order), self.speed) : self.speed;
    const Wide moving = pair_length(self.velocity);
    self.heading = pair_scale(self.velocity, 1 / (moving + 1e-9F));
    for (uint32_t slow = lanes->flocking & ~wide_bits(wide_above(moving, wide(HEADING_SPEED))); slow;
         slow &= slow - 1) {
        const Vec2 heading = vec_from_angle(c->pose.heading[block + __builtin_ctz(slow)]);
        self.heading = pair_pick(wide_mask(slow & -slow), (Pair){wide(heading.x), wide(heading.y)}, self.heading);
    }
    return self;
}

/* Those who flock alike share one look at the neighbours. */
WIDE_INLINE FlockOutputs flock_block(const Crowd *crowd, int32_t block, const Lanes *lanes, const Flockers *self,
                                     Neighborhood *near)
{
    const Pair none = {wide(0), wide(0)};
    FlockOutputs all = {{none, none, none}, wide(0)};
    for (uint32_t left = lanes->flocking; left;) {
        const Steering *steering = lanes->steerings[__builtin_ctz(left)];
        uint32_t alike = 0;
        for (uint32_t index = 0; index < LANES; index++)
            if (left & 1U << index && lanes->steerings[index]->flock_hash == steering->flock_hash) alike |= 1U << index;
        left &= ~alike;
        if (near->rule.steering != steering) near->rule = flock_rule(steering);
        if (steering->reach > near->reach) {
            near->reach = steering->reach;
            sweep_begin(&near->sweep, &crowd->grid, near->row, near->reach, 0, false);
        }
        sweep_to_block(&near->sweep, block);
        const FlockSums sums = flock_gather(self, &near->rule, crowd, &near->sweep);
        const FlockOutputs outputs = flock_outputs(self, &near->rule, &sums);
        const Mask mask = wide_mask(alike);
        for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++)
            all.delta_vs[i] = pair_pick(mask, outputs.delta_vs[i], all.delta_vs[i]);
        all.grip = wide_pick(mask, outputs.grip, all.grip);
    }
    return all;
}

/* What steer_mix makes of flocking and an order under the weighted mixer. */
WIDE_INLINE Pair sum_flocking(const Crowd *crowd, int32_t block, const Lanes *lanes, const Flockers *self,
                              const FlockOutputs *outputs, Pair aims)
{
    Wide most_delta_v = wide_max(self->speed, wide(0.5F));
    for (uint32_t hefty = lanes->hefty & ~lanes->mixed; hefty; hefty &= hefty - 1) {
        const float own = mover_at_index(crowd, block + __builtin_ctz(hefty)).most_delta_v;
        most_delta_v = wide_pick(wide_mask(hefty & -hefty), wide(own), most_delta_v);
    }
    const Mask obeys = self->ordered | ~wide_above(outputs->grip, wide(0));
    Pair delta_v = pair_only(obeys, pair_sub(aims, self->velocity));
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++) delta_v = pair_add(delta_v, outputs->delta_vs[i]);
    const Wide grip = outputs->grip + wide_only(obeys, wide(1));
    const Wide closed = wide_min(wide_load(crowd->store.now.response + block) * (float)crowd->tiers.mid_ticks, wide(1));
    delta_v = pair_limit(pair_scale(delta_v, 1 / wide_max(grip * closed, wide(1))), most_delta_v);
    return pair_limit(pair_add(self->velocity, delta_v), self->pace);
}

WIDE_INLINE void hand_over(Mover *mover, const FlockOutputs *outputs, int32_t index)
{
    for (int32_t i = 0; i < FLOCKING_BEHAVIORS; i++)
        mover->flock[i] = vec(outputs->delta_vs[i].x[index], outputs->delta_vs[i].y[index]);
    mover->alignment_grip = outputs->grip[index];
}

WIDE_INLINE void steer_block(const SteeringPass *pass, int32_t block, const Lanes *lanes, Neighborhood *near)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const Pair aims = pair_only(~wide_mask(lanes->unaimed),
                                (Pair){wide_load(c->preferred_vx + block), wide_load(c->preferred_vy + block)});
    FlockOutputs outputs;
    if (lanes->flocking) {
        const Flockers self = load_flockers(c, block, lanes, aims);
        outputs = flock_block(crowd, block, lanes, &self, near);
        const Pair preferred =
            pair_pick(wide_mask(lanes->flocking), sum_flocking(crowd, block, lanes, &self, &outputs, aims), aims);
        wide_store(c->preferred_vx + block, preferred.x);
        wide_store(c->preferred_vy + block, preferred.y);
    }
    for (uint32_t mixed = lanes->mixed; mixed; mixed &= mixed - 1) {
        const int32_t index = __builtin_ctz(mixed);
        Mover mover = mover_at_index(crowd, block + index);
        mover.order = vec(aims.x[index], aims.y[index]);
        if (lanes->flocking) hand_over(&mover, &outputs, index);
        const Vec2 preferred = steer_mix(pass, &mover, NULL);
        c->preferred_vx[block + index] = preferred.x;
        c->preferred_vy[block + index] = preferred.y;
    }
}

WIDE_INLINE void prefetch_ahead(const Grid *grid, const Columns *c, int32_t index, int32_t done)
{
    const void *own[] = {c->preferred_vx, c->preferred_vy, c->speed, c->response, c->profile};
    const void *seen[] = {c->pose.x, c->pose.y, c->pose.vx, c->pose.vy, grid->sorted_x};
    sweep_prefetch(grid, index, done, own, COUNT_OF(own), seen, COUNT_OF(seen));
}

void WIDE_NAME(steer_row)(const SteeringPass *pass, int32_t index)
{
    const Crowd *crowd = pass->crowd;
    const GridRow *row = &crowd->grid.rows.items[index];
    Neighborhood near;
    near.row = index;
    near.reach = 0;
    near.rule.steering = NULL;
    for (int32_t block = row->first; block < row_end(row); block += LANES) {
        const uint32_t due = due_lanes(&pass->schedule, index, block);
        if (due == 0) continue;
        Lanes lanes;
        sort_lanes(pass, &lanes, index, block, due);
        if (lanes.flocking) prefetch_ahead(&crowd->grid, &crowd->store.now, index, block - row->first);
        if (lanes.flocking | lanes.mixed) steer_block(pass, block, &lanes, &near);
    }
}

typedef struct Lookout {
    const Crowd *crowd;
    Flockers self;
    FlockRule rule;
    FlockSums sums;
} Lookout;

static bool add_neighbor(void *context, int32_t other)
{
    Lookout *lookout = context;
    const Apart apart = flock_join(&lookout->sums, &lookout->self, &lookout->rule, lookout->crowd, other, CARE_KINDS);
    flock_separate(&lookout->sums, &lookout->rule, &apart);
    return true;
}

void WIDE_NAME(flock_alone)(const Crowd *crowd, Mover *mover)
{
    if (!(mover->steering->uses & FLOCKING_BITS)) return;
    const Lanes lanes = {.flocking = 1, .ordered = mover->state == MOVER_ORDERED};
    const Pair aims = {wide(mover->order.x), wide(mover->order.y)};
    Lookout lookout = {crowd, load_flockers(&crowd->store.now, crowd->entries[mover->slot], &lanes, aims),
                       .rule = flock_rule(mover->steering)};
    grid_visit(&crowd->grid, &crowd->store, box_around(mover->position, mover->steering->reach), add_neighbor,
               &lookout);
    const FlockOutputs outputs = flock_outputs(&lookout.self, &lookout.rule, &lookout.sums);
    hand_over(mover, &outputs, 0);
}
