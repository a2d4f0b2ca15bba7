#include "crowd/borders.h"
#include "crowd/move.h"
#include "crowd/sweep.h"

/* m/s: someone standing resists a slower shove, so that a crowd comes wholly to rest. */
static const float REST_SPEED = 0.06F;
static const float TURN_EASING = 0.22F; /* share of the angle left that one tick turns */
static const float TURN_RATE = 7.0F;    /* rad/s at most */
static const float FIRMING = 1.08F;     /* by which firmness grows in a tick */

enum { GROUPS = 8 }; /* of eight candidates, to a 64-bit set */

typedef struct Contacts {
    int32_t block;
    Mask live;
    Wide x, y; /* where each would be after this tick at its present velocity */
    Wide vx, vy, reach, mass;
    Wide push_x, push_y;
    const float *each_x, *each_y; /* the same, to broadcast from */
} Contacts;

/* Two on the very same spot have no line between them, so they part along one drawn from their slots. */
static __attribute__((noinline)) void part_twins(const Columns *c, int32_t block, int32_t other, uint32_t lanes,
                                                 float *dx, float *dy)
{
    for (; lanes; lanes &= lanes - 1) {
        const int32_t lane = __builtin_ctz(lanes);
        const int32_t mine = c->slot[block + lane];
        const int32_t theirs = c->slot[other];
        const uint64_t pair = hash_mix((uint64_t)min_int(mine, theirs), (uint64_t)max_int(mine, theirs));
        const Vec2 line = vec_scale(vec_from_angle(2 * PI * hash_unit(pair)), mine < theirs ? 1e-3F : -1e-3F);
        dx[lane] = line.x;
        dy[lane] = line.y;
    }
}

WIDE_INLINE void push_off(Contacts *self, const Columns *c, int32_t other)
{
    const Pose *pose = &c->pose;
    Wide dx = self->x - (pose->x[other] + pose->vx[other] * TICK_SECONDS);
    Wide dy = self->y - (pose->y[other] + pose->vy[other] * TICK_SECONDS);
    Wide squared = dx * dx + dy * dy;
    const uint32_t offset = (uint32_t)(other - self->block);
    const uint32_t twins = wide_bits(wide_below(squared, wide(1e-10F))) & ~(offset < LANES ? 1U << offset : 0);
    if (__builtin_expect(twins != 0, 0)) {
        float twin_x[LANES];
        float twin_y[LANES];
        wide_store(twin_x, dx);
        wide_store(twin_y, dy);
        part_twins(c, self->block, other, twins, twin_x, twin_y);
        dx = wide_load(twin_x);
        dy = wide_load(twin_y);
        squared = dx * dx + dy * dy;
    }
    const Wide both = self->reach + c->radius[other];
    const Mask touching = wide_below(squared, both * both) & wide_above(squared, wide(0));
    const Wide distance = wide_sqrt(squared);
    const Wide closing = (pose->vx[other] - self->vx) * dx + (pose->vy[other] - self->vy) * dy;
    const Wide depth = wide_positive((both - distance) * distance + closing * (VISCOSITY * TICK_SECONDS));
    const Wide push = wide_only(touching, depth * c->mass[other] / (squared * (self->mass + c->mass[other])));
    self->push_x += push * dx;
    self->push_y += push * dy;
}

/* A bit for each of the eight candidates from `first` that is within `reach` and its own radius of some lane other than
 * itself. Here the candidates are the lanes and the block is broadcast, so the answer needs no further sifting. */
WIDE_INLINE uint32_t sift(const Contacts *self, const Columns *c, int32_t first, float reach, bool own_row)
{
    static const float ITSELF[4 * LANES] = {[2 * LANES - 1] = GHOST_POSITION};
    const float *itself = ITSELF + (2 * LANES - 1) - clamp_int(self->block - first, -LANES, LANES);
    const Wide x = wide_load(c->pose.x + first) + wide_load(c->pose.vx + first) * TICK_SECONDS;
    const Wide y = wide_load(c->pose.y + first) + wide_load(c->pose.vy + first) * TICK_SECONDS;
    Wide least = wide(GHOST_POSITION);
    for (int lane = 0; lane < LANES; lane++) {
        const Wide dx = x - self->each_x[lane];
        const Wide dy = y - self->each_y[lane];
        const Wide squared = dx * dx + dy * dy;
        least = wide_min(least, own_row ? squared + wide_load(itself - lane) : squared);
    }
    const Wide both = wide_load(c->radius + first) + reach;
    return wide_bits(wide_below(least, both * both));
}

WIDE_INLINE void push_off_all(Contacts *self, const Columns *c, const int32_t *firsts, uint64_t near)
{
    for (; near; near &= near - 1) {
        const int32_t bit = __builtin_ctzll(near);
        push_off(self, c, firsts[bit / LANES] + bit % LANES);
    }
}

WIDE_INLINE void find_contacts(Contacts *self, const Columns *c, const Sweep *sweep)
{
    const float reach = sweep->row->widest + SKIN;
    int32_t firsts[GROUPS];
    uint32_t groups = 0;
    uint64_t near = 0;
    for (const Window *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t lane = window->from; lane < window->to; lane += LANES) {
            if (groups == GROUPS) {
                push_off_all(self, c, firsts, near);
                near = groups = 0;
            }
            const uint32_t bits =
                window->row == sweep->row ? sift(self, c, lane, reach, true) : sift(self, c, lane, reach, false);
            near |= (uint64_t)(bits & lanes_before(lane, window->to)) << groups * LANES;
            firsts[groups++] = lane;
        }
    push_off_all(self, c, firsts, near);
}

static __attribute__((noinline)) void keep_off_walls(const Crowd *crowd, int32_t block, uint32_t lanes)
{
    const Columns *c = &crowd->store.now;
    const Pose *next = &crowd->store.spare.pose;
    for (; lanes; lanes &= lanes - 1) {
        const int32_t lane = block + __builtin_ctz(lanes);
        const Vec2 from = lane_position(c, lane);
        const Vec2 to = vec(next->x[lane], next->y[lane]);
        const Profile *profile = lane_profile(crowd, lane);
        float room;
        Vec2 end = level_move(crowd->level, from, to, c->radius[lane], &room);
        room = min_float(room, MOST_ROOM);
        if (has_borders(profile)) room = border_room(profile, end, room);
        if (has_borders(profile) && room < BORDER_NEAR) {
            const Vec2 kept = border_keep(profile, from, end, vec(c->wish_x[lane], c->wish_y[lane]));
            float unused;
            if (kept.x != end.x || kept.y != end.y)
                end = level_move(crowd->level, from, kept, c->radius[lane], &unused);
        }
        c->room[lane] = room;
        if (end.x == to.x && end.y == to.y) continue;
        const float speed = vec_length(vec(next->vx[lane], next->vy[lane]));
        const Vec2 velocity = vec_limit(vec_scale(vec_sub(end, from), THRONG_TICKS_PER_SECOND), speed);
        next->x[lane] = end.x;
        next->y[lane] = end.y;
        next->vx[lane] = velocity.x;
        next->vy[lane] = velocity.y;
    }
}

WIDE_INLINE void turn_and_stride(const Columns *c, const Pose *next, int32_t block, Wide walked)
{
    const Wide heading = wide_load(c->pose.heading + block);
    const Wide left = wide_wrap_angle(wide_load(c->facing + block) - heading);
    const Wide eased = wide_clamp(left * TURN_EASING, -TURN_RATE * TICK_SECONDS, TURN_RATE * TICK_SECONDS);
    const Wide turn = wide_only(wide_above(wide_abs(left), wide(1e-4F)), eased);
    const Wide stride = wide_load(c->pose.stride + block) + walked;
    wide_store(next->heading + block, wide_wrap_angle(heading + turn));
    wide_store(next->turn + block, turn);
    wide_store(next->stride + block, stride - wide_only(wide_above(stride, wide(STRIDE_WRAP)), wide(STRIDE_WRAP)));
}

WIDE_INLINE void integrate(const Crowd *crowd, const Contacts *self)
{
    const Columns *c = &crowd->store.now;
    const Pose *next = &crowd->store.spare.pose;
    const int32_t block = self->block;
    const Wide want_x = wide_load(c->want_x + block);
    const Wide want_y = wide_load(c->want_y + block);
    const Wide response = wide_load(c->response + block);
    const Wide firmness = wide_load(c->firmness + block);
    const Wide stiffness = firmness * (STIFFNESS / TICK_SECONDS);
    Wide vx = self->vx + response * (want_x - self->vx) + self->push_x * stiffness;
    Wide vy = self->vy + response * (want_y - self->vy) + self->push_y * stiffness;
    wide_store(c->firmness + block, wide_min(firmness * FIRMING, wide(1)));

    const Wide speed = wide_length(vx, vy);
    const Wide limit = wide_max(wide_load(c->speed + block) * SHOVE_LIMIT, wide(SHOVE_FLOOR));
    const Mask walking = wide_above(want_x * want_x + want_y * want_y, wide(WALKING_SPEED * WALKING_SPEED));
    const Mask moves = self->live & (walking | wide_above(speed, wide(REST_SPEED)));
    const Wide scale = wide_only(moves, limit / wide_max(speed, limit));
    vx *= scale;
    vy *= scale;
    const Wide step = speed * scale * TICK_SECONDS;
    wide_store(next->x + block, wide_load(c->pose.x + block) + vx * TICK_SECONDS);
    wide_store(next->y + block, wide_load(c->pose.y + block) + vy * TICK_SECONDS);
    wide_store(next->vx + block, wide_pick(self->live, vx, self->vx));
    wide_store(next->vy + block, wide_pick(self->live, vy, self->vy));
    turn_and_stride(c, next, block, step);

    const Wide room = wide_load(c->room + block) - step;
    wide_store(c->room + block, room);
    const uint32_t near_walls = wide_bits(moves & wide_below(room, wide(1e-3F)));
    if (near_walls) keep_off_walls(crowd, block, near_walls);
}

WIDE_INLINE Contacts load_block(const Columns *c, int32_t block)
{
    const Wide vx = wide_load(c->pose.vx + block);
    const Wide vy = wide_load(c->pose.vy + block);
    return (Contacts){
        .block = block,
        .live = wide_above(wide_load(c->response + block), wide(0)), /* ghosts, bodies, shadows and the frozen do not */
        .x = wide_load(c->pose.x + block) + vx * TICK_SECONDS,
        .y = wide_load(c->pose.y + block) + vy * TICK_SECONDS,
        .vx = vx,
        .vy = vy,
        .reach = wide_load(c->radius + block) + SKIN,
        .mass = wide_load(c->mass + block),
    };
}

void WIDE_NAME(move_row)(Crowd *crowd, int32_t index)
{
    const Grid *grid = &crowd->grid;
    const Columns *c = &crowd->store.now;
    const Row *row = &grid->rows.items[index];
    const float reach = row->widest + SKIN + travel_between_sorts(row->fastest) + 2 * grid->slack;
    float each_x[LANES];
    float each_y[LANES];
    Sweep sweep;
    sweep_begin(&sweep, grid, index, reach, 1, true);
    for (int32_t block = row->first; block < row_end(row); block += LANES) {
        Contacts self = load_block(c, block);
        wide_store(each_x, self.x);
        wide_store(each_y, self.y);
        self.each_x = each_x;
        self.each_y = each_y;
        const Mask solid = self.live & wide_above(self.mass, wide(PHANTOM_MASS));
        if (wide_any(solid)) {
            sweep_to_block(&sweep, block);
            find_contacts(&self, c, &sweep);
        }
        self.push_x = wide_only(solid, self.push_x);
        self.push_y = wide_only(solid, self.push_y);
        integrate(crowd, &self);
    }
}
