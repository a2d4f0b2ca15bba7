/* The move pass: contacts, integration, turning, and walls. Rows in which nothing moves fall asleep. */
#define WIDE_PAIRED

#include "crowd/columns/gait_lanes.h"
#include "crowd/columns/index_lists.h"
#include "crowd/defs/borders.h"
#include "motion/physics/contacts.h"
#include "motion/physics/physics.h"

static const float TURN_EASING = 0.22F; /* share of the angle left that one tick turns */
static const float TURN_RATE = 7.0F;    /* rad/s at most */
static const float FACED = 1e-4F;       /* rad: near enough */
static const float STIFFENING = 1.08F;  /* by which the stiffness scale grows in a tick */

enum { WALL_BATCH = 512 }; /* agents whose wall checks are made together, so that their cache misses overlap */

/* Returns how far the agent moves if a wall changes its step, and otherwise 0. */
static __attribute__((noinline)) float keep_off_walls(const PhysicsPass *pass, int32_t index)
{
    const Columns *c = &pass->store->now;
    const PoseColumns *next = &pass->store->spare.pose;
    const Vec2 from = column_position(c, index);
    const Vec2 to = vec(next->x[index], next->y[index]);
    const Profile *profile = pass->profiles->by_id.items[c->profile[index]];
    float clearance;
    Vec2 end = level_move(pass->level, from, to, c->radius[index], &clearance);
    clearance = min_float(clearance, CLEARANCE_CAP);
    if (has_borders(profile)) clearance = border_clearance(pass->things, profile, end, clearance);
    if (has_borders(profile) && clearance < BORDER_NEAR) {
        const Vec2 kept =
            border_keep(pass->things, profile, from, end, vec(c->preferred_vx[index], c->preferred_vy[index]));
        float unused;
        if (kept.x != end.x || kept.y != end.y) end = level_move(pass->level, from, kept, c->radius[index], &unused);
    }
    c->clearance[index] = clearance;
    if (end.x == to.x && end.y == to.y) return 0;
    /* Someone who stands, and is pressed against a wall, does not creep along it. */
    const float most_creep = REST_SPEED * TICK_SECONDS;
    if (vec_distance_squared(from, end) < most_creep * most_creep &&
        vec_length(vec(c->target_vx[index], c->target_vy[index])) <= WALKING_SPEED) {
        c->clearance[index] = 0;
        end = from;
    }
    const float speed = vec_length(vec(next->vx[index], next->vy[index]));
    const Vec2 velocity = vec_limit(vec_scale(vec_sub(end, from), THRONG_TICKS_PER_SECOND), speed);
    next->x[index] = end.x;
    next->y[index] = end.y;
    next->vx[index] = velocity.x;
    next->vy[index] = velocity.y;
    return vec_distance(from, end);
}

WIDE_INLINE Wide angle_left(const Columns *c, int32_t block)
{
    return wide_wrap_angle(wide_load(c->facing + block) - wide_load(c->pose.heading + block));
}

/* What happened in a row. */
typedef struct RowMotion {
    Wide step;       /* m: the longest */
    WideInt changed; /* any bit but the sign is set if a pose has changed */
} RowMotion;

WIDE_INLINE void turn_and_stride(const Columns *c, const PoseColumns *next, int32_t block, Wide walked, WideInt gait,
                                 RowMotion *motion)
{
    const Wide left = angle_left(c, block);
    const Wide eased = wide_clamp(left * TURN_EASING, -TURN_RATE * TICK_SECONDS, TURN_RATE * TICK_SECONDS);
    const Wide turn = wide_only(wide_above(wide_abs(left), wide(FACED)), eased);
    const Wide stride = wide_load(c->pose.stride + block) + walked;
    wide_store(next->heading + block, wide_wrap_angle(wide_load(c->pose.heading + block) + turn));
    wide_store(next->turn + block, turn);
    const Wide wrap = wide_only(wide_above(stride, wide(STRIDE_WRAP)), wide(STRIDE_WRAP));
    wide_store(next->stride + block, stride_with_gait(stride - wrap, gait));
    motion->changed |= (WideInt)turn;
}

WIDE_INLINE Mask is_walking_velocity(Wide target_vx, Wide target_vy)
{
    return wide_above(target_vx * target_vx + target_vy * target_vy, wide(WALKING_SPEED * WALKING_SPEED));
}

/* Returns a bit for each lane that may have reached a wall. */
WIDE_INLINE uint32_t integrate(const Columns *c, const PoseColumns *next, int32_t block, RowMotion *motion)
{
    const Mask live = live_lanes(c, block);
    const Wide old_x = wide_load(c->pose.vx + block);
    const Wide old_y = wide_load(c->pose.vy + block);
    const Wide target_vx = wide_load(c->target_vx + block);
    const Wide target_vy = wide_load(c->target_vy + block);
    const Wide response = wide_load(c->response + block);
    const Wide stiffness_scale = wide_load(c->stiffness_scale + block);
    const Wide contact_gain = wide_only(solid_lanes(c, block), stiffness_scale * (STIFFNESS / TICK_SECONDS));
    Wide vx = old_x + response * (target_vx - old_x) + wide_load(next->vx + block) * contact_gain;
    Wide vy = old_y + response * (target_vy - old_y) + wide_load(next->vy + block) * contact_gain;
    if (wide_any(wide_below(stiffness_scale, wide(1)))) {
        wide_store(c->stiffness_scale + block, wide_min(stiffness_scale * STIFFENING, wide(1)));
        motion->changed |= 1;
    }

    Wide squared = vx * vx + vy * vy;
    const Wide limit = wide_max(wide_load(c->speed + block) * SHOVE_LIMIT, wide(SHOVE_FLOOR));
    const Mask moves =
        live & (is_walking_velocity(target_vx, target_vy) | wide_above(squared, wide(REST_SPEED * REST_SPEED)));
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
    const WideInt gait = gait_after(wide_load(c->pose.stride + block), old_x * old_x + old_y * old_y);
    turn_and_stride(c, next, block, step, wide_int_only(moves, gait), motion);
    motion->step = wide_max(motion->step, step);
    motion->changed |= wide_int_only(moves, wide_int(1)) | (WideInt)old_x | (WideInt)old_y;

    const Wide clearance = wide_load(c->clearance + block) - step;
    wide_store(c->clearance + block, clearance);
    return wide_bits(moves & wide_below(clearance, wide(1e-3F)));
}

/* A row's contacts are the first to read it and the row after, in no order that the processor could foresee. */
WIDE_INLINE void prefetch_ahead(const Grid *grid, const Columns *c, const PoseColumns *next, const GridRow *row,
                                int32_t index)
{
    const void *touched[] = {c->pose.x, c->pose.y, c->pose.vx,  c->pose.vy,
                             c->radius, c->mass,   c->response, grid->sorted_x};
    const void *own[] = {c->target_vx, c->target_vy,    c->stiffness_scale, c->speed,   c->clearance,
                         c->facing,    c->pose.heading, c->pose.stride,     next->x,    next->y,
                         next->vx,     next->vy,        next->heading,      next->turn, next->stride};
    const int32_t row_length = padded_count(row->count);
    if (index % PAIR_LANES != 0 || index + 2 * row_length >= grid->sorted) return;
    columns_prefetch(touched, COUNT_OF(touched), index + 2 * row_length, PAIR_LANES);
    columns_prefetch(own, COUNT_OF(own), index + min_int(row_length, 128), PAIR_LANES);
    prefetch(row_contacts(grid, row + 1) + (index - row->first) / 2);
}

WIDE_INLINE void integrate_row(const PhysicsPass *pass, GridRow *row)
{
    const Columns c = pass->store->now;
    const PoseColumns next = pass->store->spare.pose;
    RowMotion motion = {0};
    float step = 0;
    for (int32_t first = row->first, end = padded_count(row_end(row)); first < end; first += WALL_BATCH) {
        const int32_t count = min_int(end - first, WALL_BATCH);
        uint64_t near_walls[WALL_BATCH / 64] = {0};
        for (int32_t at = 0; at < count; at += WIDE_LANES) {
            prefetch_ahead(pass->grid, &c, &next, row, first + at);
            near_walls[(uint32_t)at / 64] |= (uint64_t)integrate(&c, &next, first + at, &motion) << (uint32_t)at % 64;
        }
        int32_t indices[WALL_BATCH];
        const int32_t listed = list_indices(near_walls, first, count, indices);
        prefetch_walls(pass->level, &c, indices, listed);
        for (int32_t i = 0; i < listed; i++) step = max_float(step, keep_off_walls(pass, indices[i]));
    }
    row->step = max_float(step, wide_reduce_max(motion.step));
    row->changed = wide_any_bit(motion.changed & INT32_MAX);
}

/* Whether steering has left anyone in the row with a velocity to reach or a turn to make. */
WIDE_INLINE bool should_wake(const Columns *c, const GridRow *row)
{
    Mask wakes = wide_mask(0);
    for (int32_t block = row->first, end = row_end(row); block < end; block += WIDE_LANES)
        wakes |= is_walking_velocity(wide_load(c->target_vx + block), wide_load(c->target_vy + block)) |
                 wide_above(wide_abs(angle_left(c, block)), wide(FACED));
    return wide_any(wakes);
}

void WIDE_NAME(move_row)(const PhysicsPass *pass, int32_t row_index)
{
    GridRow *row = &pass->grid->rows.items[row_index];
    Sweep sweep;
    sweep_for_contacts(&sweep, pass->grid, row_index);
    int32_t idle_ticks = ROW_ASLEEP;
    for (int32_t i = 0; i < sweep.count; i++) idle_ticks = min_int(idle_ticks, sweep.windows[i].row->idle_ticks);
    /* Both of a sleeping row's poses are the same, so it needs no writing. */
    if (idle_ticks == ROW_ASLEEP && !(row_steers(&pass->schedule, row_index) && should_wake(&pass->store->now, row)))
        return;
    sum_contacts(pass->store, row, &sweep, idle_ticks == ROW_WOKEN || pass->schedule.tick % STEER_TICKS == 0);
    integrate_row(pass, row);
}
