#define WIDE_PAIRED

#include "crowd/columns/index_lists.h"
#include "crowd/defs/borders.h"
#include "motion/physics/contacts.h"
#include "motion/physics/physics.h"

/* m/s: someone standing resists a slower shove, so that a crowd comes wholly to rest. */
static const float REST_SPEED = 0.06F;
static const float TURN_EASING = 0.22F; /* share of the angle left that one tick turns */
static const float TURN_RATE = 7.0F;    /* rad/s at most */
static const float FACED = 1e-4F;       /* rad: near enough */
static const float FIRMING = 1.08F;     /* by which firmness grows in a tick */

enum { STRETCH = 512 }; /* lanes whose looks at the walls are made together, so that their cache misses overlap */

/* Returns how far the lane moves. */
static __attribute__((noinline)) float keep_off_walls(const PhysicsPass *pass, int32_t lane)
{
    const Columns *c = &pass->store->now;
    const PoseColumns *next = &pass->store->spare.pose;
    const Vec2 from = column_position(c, lane);
    const Vec2 to = vec(next->x[lane], next->y[lane]);
    const Profile *profile = pass->profiles->by_id.items[c->profile[lane]];
    float room;
    Vec2 end = level_move(pass->level, from, to, c->radius[lane], &room);
    room = min_float(room, CLEARANCE_CAP);
    if (has_borders(profile)) room = border_clearance(pass->things, profile, end, room);
    if (has_borders(profile) && room < BORDER_NEAR) {
        const Vec2 kept =
            border_keep(pass->things, profile, from, end, vec(c->preferred_vx[lane], c->preferred_vy[lane]));
        float unused;
        if (kept.x != end.x || kept.y != end.y) end = level_move(pass->level, from, kept, c->radius[lane], &unused);
    }
    c->clearance[lane] = room;
    if (end.x == to.x && end.y == to.y) return 0;
    /* Someone who stands, and is pressed against a wall, does not creep along it. */
    const float most_creep = REST_SPEED * TICK_SECONDS;
    if (vec_distance_squared(from, end) < most_creep * most_creep &&
        vec_length(vec(c->target_vx[lane], c->target_vy[lane])) <= WALKING_SPEED) {
        c->clearance[lane] = 0;
        end = from;
    }
    const float speed = vec_length(vec(next->vx[lane], next->vy[lane]));
    const Vec2 velocity = vec_limit(vec_scale(vec_sub(end, from), THRONG_TICKS_PER_SECOND), speed);
    next->x[lane] = end.x;
    next->y[lane] = end.y;
    next->vx[lane] = velocity.x;
    next->vy[lane] = velocity.y;
    return vec_distance(from, end);
}

WIDE_INLINE Wide angle_left(const Columns *c, int32_t block)
{
    return wide_wrap_angle(wide_load(c->facing + block) - wide_load(c->pose.heading + block));
}

/* What happened in a row. */
typedef struct Stir {
    Wide step;       /* m: the longest */
    WideInt changed; /* any bit but the sign */
} Stir;

WIDE_INLINE void turn_and_stride(const Columns *c, const PoseColumns *next, int32_t block, Wide walked, Stir *stir)
{
    const Wide left = angle_left(c, block);
    const Wide eased = wide_clamp(left * TURN_EASING, -TURN_RATE * TICK_SECONDS, TURN_RATE * TICK_SECONDS);
    const Wide turn = wide_only(wide_above(wide_abs(left), wide(FACED)), eased);
    const Wide stride = wide_load(c->pose.stride + block) + walked;
    wide_store(next->heading + block, wide_wrap_angle(wide_load(c->pose.heading + block) + turn));
    wide_store(next->turn + block, turn);
    wide_store(next->stride + block, stride - wide_only(wide_above(stride, wide(STRIDE_WRAP)), wide(STRIDE_WRAP)));
    stir->changed |= (WideInt)turn;
}

WIDE_INLINE Mask wants_to_walk(Wide target_vx, Wide target_vy)
{
    return wide_above(target_vx * target_vx + target_vy * target_vy, wide(WALKING_SPEED * WALKING_SPEED));
}

/* Returns a bit for each lane that may have reached a wall. */
WIDE_INLINE uint32_t integrate(const Columns *c, const PoseColumns *next, int32_t block, Stir *stir)
{
    const Mask live = live_lanes(c, block);
    const Wide old_x = wide_load(c->pose.vx + block);
    const Wide old_y = wide_load(c->pose.vy + block);
    const Wide target_vx = wide_load(c->target_vx + block);
    const Wide target_vy = wide_load(c->target_vy + block);
    const Wide response = wide_load(c->response + block);
    const Wide stiffness_scale = wide_load(c->stiffness_scale + block);
    const Wide stiffness = wide_only(solid_lanes(c, block), stiffness_scale * (STIFFNESS / TICK_SECONDS));
    Wide vx = old_x + response * (target_vx - old_x) + wide_load(next->vx + block) * stiffness;
    Wide vy = old_y + response * (target_vy - old_y) + wide_load(next->vy + block) * stiffness;
    if (wide_any(wide_below(stiffness_scale, wide(1)))) {
        wide_store(c->stiffness_scale + block, wide_min(stiffness_scale * FIRMING, wide(1)));
        stir->changed |= 1;
    }

    Wide squared = vx * vx + vy * vy;
    const Wide limit = wide_max(wide_load(c->speed + block) * SHOVE_LIMIT, wide(SHOVE_FLOOR));
    const Mask moves =
        live & (wants_to_walk(target_vx, target_vy) | wide_above(squared, wide(REST_SPEED * REST_SPEED)));
    const Mask too_fast = wide_above(squared, limit * limit);
    if (__builtin_expect(wide_any(too_fast), 0)) {
        const Wide scale = wide_pick(too_fast, limit / wide_sqrt(squared), wide(1));
        vx *= scale;
        vy *= scale;
        squared *= scale * scale;
    }
    vx = wide_only(moves, vx);
    vy = wide_only(moves, vy);
    const Wide step = wide_only(moves, wide_sqrt(squared) * TICK_SECONDS);
    wide_store(next->x + block, wide_load(c->pose.x + block) + vx * TICK_SECONDS);
    wide_store(next->y + block, wide_load(c->pose.y + block) + vy * TICK_SECONDS);
    wide_store(next->vx + block, wide_pick(live, vx, old_x));
    wide_store(next->vy + block, wide_pick(live, vy, old_y));
    turn_and_stride(c, next, block, step, stir);
    stir->step = wide_max(stir->step, step);
    stir->changed |= wide_int_only(moves, wide_int(1)) | (WideInt)old_x | (WideInt)old_y;

    const Wide room = wide_load(c->clearance + block) - step;
    wide_store(c->clearance + block, room);
    return wide_bits(moves & wide_below(room, wide(1e-3F)));
}

/* A row's contacts are the first to read it and the row after, in no order that the processor could foresee. */
WIDE_INLINE void prefetch_ahead(const Grid *grid, const Columns *c, const PoseColumns *next, const GridRow *row,
                                int32_t lane)
{
    const void *touched[] = {c->pose.x, c->pose.y, c->pose.vx,  c->pose.vy,
                             c->radius, c->mass,   c->response, grid->sorted_x};
    const void *own[] = {c->target_vx, c->target_vy,    c->stiffness_scale, c->speed,   c->clearance,
                         c->facing,    c->pose.heading, c->pose.stride,     next->x,    next->y,
                         next->vx,     next->vy,        next->heading,      next->turn, next->stride};
    const int32_t row_lanes = padded_count(row->count);
    if (lane % PAIR_LANES != 0 || lane + 2 * row_lanes >= grid->sorted) return;
    columns_prefetch(touched, COUNT_OF(touched), lane + 2 * row_lanes, PAIR_LANES);
    columns_prefetch(own, COUNT_OF(own), lane + min_int(row_lanes, 128), PAIR_LANES);
    prefetch(row_contacts(grid, row + 1) + (lane - row->first) / 2);
}

WIDE_INLINE void integrate_row(const PhysicsPass *pass, GridRow *row)
{
    const Columns c = pass->store->now;
    const PoseColumns next = pass->store->spare.pose;
    Stir stir = {0};
    float step = 0;
    for (int32_t first = row->first, end = padded_count(row_end(row)); first < end; first += STRETCH) {
        const int32_t count = min_int(end - first, STRETCH);
        uint64_t near_walls[STRETCH / 64] = {0};
        for (int32_t at = 0; at < count; at += WIDE_LANES) {
            prefetch_ahead(pass->grid, &c, &next, row, first + at);
            near_walls[(uint32_t)at / 64] |= (uint64_t)integrate(&c, &next, first + at, &stir) << (uint32_t)at % 64;
        }
        int32_t lanes[STRETCH];
        const int32_t listed = list_indices(near_walls, first, count, lanes);
        prefetch_walls(pass->level, &c, lanes, listed);
        for (int32_t i = 0; i < listed; i++) step = max_float(step, keep_off_walls(pass, lanes[i]));
    }
    row->step = max_float(step, wide_reduce_max(stir.step));
    row->changed = wide_any_bit(stir.changed & INT32_MAX);
}

/* Whether steering has left anyone in the row with a mind to walk or turn. */
WIDE_INLINE bool is_roused(const Columns *c, const GridRow *row)
{
    Mask roused = wide_mask(0);
    for (int32_t block = row->first, end = row_end(row); block < end; block += WIDE_LANES)
        roused |= wants_to_walk(wide_load(c->target_vx + block), wide_load(c->target_vy + block)) |
                  wide_above(wide_abs(angle_left(c, block)), wide(FACED));
    return wide_any(roused);
}

void WIDE_NAME(move_row)(const PhysicsPass *pass, int32_t index)
{
    GridRow *row = &pass->grid->rows.items[index];
    Sweep sweep;
    sweep_for_contacts(&sweep, pass->grid, index);
    int32_t idle_ticks = ROW_ASLEEP;
    for (int32_t i = 0; i < sweep.count; i++) idle_ticks = min_int(idle_ticks, sweep.windows[i].row->idle_ticks);
    /* Both of a sleeping row's poses are the same, so it needs no writing. */
    if (idle_ticks == ROW_ASLEEP && !(row_steers(&pass->schedule, index) && is_roused(&pass->store->now, row))) return;
    sum_contacts(pass->store, row, &sweep, idle_ticks == ROW_WOKEN || pass->schedule.tick % STEER_TICKS == 0);
    integrate_row(pass, row);
}
