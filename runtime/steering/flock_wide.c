/* Separation, alignment and cohesion, after Reynolds (1987). */
#include "crowd/sweep.h"
#include "steering/steering.h"

/* What a weight of 1 adds to the wish, as a share of the agent's speed, at the behaviour's full strength. */
static const float GAINS[THRONG_BEHAVIOR_COUNT] = {0.25F, 0.25F, 0.25F};
/* Steering may take this share of an order's pace away, and no more, so that the order is still carried out. */
static const float MOST_BRAKING = 0.5F;

typedef struct Flock {
    Wide weights[THRONG_BEHAVIOR_COUNT], radii[THRONG_BEHAVIOR_COUNT];
    Wide x[THRONG_BEHAVIOR_COUNT], y[THRONG_BEHAVIOR_COUNT], count[THRONG_BEHAVIOR_COUNT];
} Flock;

/* Returns how far the block looks, which is 0 when nobody in it flocks. Those who stand at their goal do not. */
static float load_flock(Flock *flock, const Crowd *crowd, int32_t block, uint32_t due)
{
    const Columns *c = &crowd->store.now;
    float reach = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const Steering *steering = crowd->profiles.by_id.items[c->profile[block + lane]]->traits.steering;
        if (!steering || !(due >> (uint32_t)lane & 1U) || c->guide[block + lane] < GUIDE_ORDER) continue;
        if (c->guide[block + lane] == GUIDE_ORDER && agent_holds_place(&crowd->agents[c->slot[block + lane]])) continue;
        if (reach == 0) *flock = (Flock){0};
        for (int behavior = 0; behavior < THRONG_BEHAVIOR_COUNT; behavior++) {
            flock->weights[behavior][lane] = steering->weights[behavior] * GAINS[behavior];
            flock->radii[behavior][lane] = steering->radii[behavior];
        }
        reach = max_float(reach, steering->reach);
    }
    return reach;
}

WIDE_INLINE void tally(Flock *flock, ThrongBehavior behavior, Mask among, Wide distance, Wide x, Wide y)
{
    const Mask counts = among & wide_below(distance, flock->radii[behavior]);
    flock->x[behavior] += wide_only(counts, x);
    flock->y[behavior] += wide_only(counts, y);
    flock->count[behavior] += wide_only(counts, wide(1));
}

WIDE_INLINE void gather(Flock *flock, const Columns *c, int32_t block, const Sweep *sweep)
{
    const Wide x = wide_load(c->pose.x + block);
    const Wide y = wide_load(c->pose.y + block);
    const Wide wish_x = wide_load(c->wish_x + block);
    const Wide wish_y = wide_load(c->wish_y + block);
    for (const Window *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t other = window->from; other < window->to; other++) {
            const Wide dx = c->pose.x[other] - x;
            const Wide dy = c->pose.y[other] - y;
            const Wide distance = wide_length(dx, dy);
            const Mask apart = wide_above(distance, wide(0));
            /* By inverse distance, less its value at the radius so that it fades in. */
            const Wide push = (distance - flock->radii[THRONG_BEHAVIOR_SEPARATION]) / (distance * distance);
            tally(flock, THRONG_BEHAVIOR_SEPARATION, apart, distance, dx * push, dy * push);
            /* Nobody falls in with those who come the other way. */
            const Mask mates = apart & ~wide_below(wish_x * c->pose.vx[other] + wish_y * c->pose.vy[other], wide(0));
            tally(flock, THRONG_BEHAVIOR_ALIGNMENT, mates, distance, wide(c->pose.vx[other]), wide(c->pose.vy[other]));
            tally(flock, THRONG_BEHAVIOR_COHESION, mates, distance, dx, dy);
        }
}

WIDE_INLINE void add_to_wish(const Flock *flock, const Columns *c, int32_t block)
{
    const Wide speed = wide_load(c->speed + block);
    const Wide one = wide(1);
    const Wide full[THRONG_BEHAVIOR_COUNT] = {
        one,
        wide_max(flock->count[THRONG_BEHAVIOR_ALIGNMENT], one) * (speed + 1e-6F),
        wide_max(flock->count[THRONG_BEHAVIOR_COHESION], one) * (flock->radii[THRONG_BEHAVIOR_COHESION] + 1e-6F),
    };
    Wide x = wide(0);
    Wide y = wide(0);
    for (int behavior = 0; behavior < THRONG_BEHAVIOR_COUNT; behavior++) {
        const Wide strength = wide_max(wide_length(flock->x[behavior], flock->y[behavior]), full[behavior]);
        x += flock->x[behavior] * flock->weights[behavior] / strength;
        y += flock->y[behavior] * flock->weights[behavior] / strength;
    }

    const Wide wish_x = wide_load(c->wish_x + block);
    const Wide wish_y = wide_load(c->wish_y + block);
    const Wide pace = wide_length(wish_x, wish_y);
    const Mask ordered = wide_above(pace, wide(WALKING_SPEED));
    const Wide scale = wide_pick(ordered, pace, speed);
    const Wide braking = wide_only(ordered, wide_positive(-(x * wish_x + y * wish_y) / pace - MOST_BRAKING));
    const Wide sum_x = wish_x * (1 + braking) + x * scale;
    const Wide sum_y = wish_y * (1 + braking) + y * scale;
    const Wide limit = scale / wide_max(wide_length(sum_x, sum_y), scale + 1e-9F);
    const Mask steered = wide_above(x * x + y * y, wide(0));
    wide_store(c->wish_x + block, wide_pick(steered, sum_x * limit, wish_x));
    wide_store(c->wish_y + block, wide_pick(steered, sum_y * limit, wish_y));
}

void WIDE_NAME(flock_row)(Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    const Row *row = &crowd->grid.rows.items[index];
    Sweep sweep;
    float swept = 0;
    for (int32_t block = row->first; block < row_end(row); block += LANES) {
        Flock flock;
        const float reach = load_flock(&flock, crowd, block, crowd_due_lanes(crowd, index, block));
        if (reach == 0) continue;
        if (reach > swept) sweep_begin(&sweep, &crowd->grid, index, reach, 0, false);
        swept = max_float(swept, reach);
        sweep_to_block(&sweep, block);
        gather(&flock, c, block, &sweep);
        add_to_wish(&flock, c, block);
    }
}
