/* The part of the default model that looks far ahead. People respond to the time until a collision (Karamouzas, Skinner
 * and Guy, 2014), so a walker veers a little from whoever it would brush within a few seconds, and from nobody else. It
 * also veers from walls, and turns its shoulders between them. All this changes slowly, so it is worked out on only
 * some of a row's turns, and avoid_wide.c applies it on all of them. */
#define WIDE_PAIRED

#include "crowd/columns/sweep.h"
#include "motion/physics/model_lanes.h"

static const float FAR_SIGHT = 5.3F;     /* m beyond its own body */
static const float FAR_HORIZON = 2.5F;   /* s: later collisions are ignored */
static const float FAR_MARGIN = 0.32F;   /* m: gap aimed for when passing */
static const float FAR_RIGHT = 0.03F;    /* m: breaks the symmetry of head-on meetings */
static const float VEER = 0.4F;          /* m/s sideways for each metre by which that gap would be missed */
static const float MOST_VEER = 0.3F;     /* of its pace */
static const float LEAST_VEER = 1e-3F;   /* m/s */
static const float LEAST_CLOSING = 0.5F; /* of its pace: whoever it nears more slowly can wait until they are close */
static const float HELD_UP = 0.4F;       /* of its pace: one who is held to less heeds only what is close */
static const float OPEN_VIEW = 0.25F;    /* people per m² all round, up to which they hide nobody */
static const float NO_VIEW = 0.37F;      /* and from which they hide everybody who is far off */

static const float DOOR_SIGHT = 0.7F; /* m: one who is held up notices walls from so far */
static const float WALL_SIGHT = 1.2F; /* m: and then sees those on both sides up to so far */
static const float STRIDING = 0.6F;   /* of its speed: nobody walks faster with turned shoulders */
static const float TIGHT = 7.0F;      /* radii: with less to spare between two walls, it turns its shoulders */
static const float SHOULDERS = 0.42F; /* of its radius, or at most of a person's: the width that this saves */

enum { STEPS_BETWEEN_LOOKS = 4, PAIR_PARTS = PAIR_LANES / WIDE_LANES };

typedef struct Lookers {
    Wide x, y;
    Wide pace, ex, ey; /* the preferred velocity, as speed and direction */
    Wide room;         /* m: its radius and the margin */
    Wide sight;        /* m; 0 for one who does not look */
    Wide rank;         /* as it enters the share of a veer */
    Wide missing;      /* m: the sum of what it would have to move sideways */
    Wide off_walls;    /* from -1 to 1, sideways */
} Lookers;

/* Bounds on the ways that a pair of blocks is going. */
typedef struct Headings {
    float least_x, most_x, least_y, most_y;
    float closing; /* m/s along a heading, under which someone is neared fast enough to matter */
} Headings;

/* Returns the drift, which is only sideways, or the posts of a door would turn back someone who fits through it. */
static __attribute__((noinline)) float look_at_walls(const PhysicsPass *pass, int32_t index, Vec2 heading)
{
    const Columns *c = &pass->store->now;
    const float radius = c->radius[index];
    const Vec2 at = column_position(c, index);
    const SideWalls walls = level_side_walls(pass->level, at, heading, radius + WALL_SIGHT);
    float spare = 0;
    float drift = 0;
    for (int side = 0; side < 2; side++) {
        const Vec2 offset = side ? walls.right : walls.left;
        const float gap = max_float(vec_length(offset) - radius, 0);
        const float aside = vec_cross(heading, offset) / (gap + radius);
        drift -= max_float(1 - gap * (1 / WALL_ROOM), 0) * aside;
        spare += gap < 0.99F * WALL_SIGHT ? gap : TIGHT * radius;
    }
    const float onward = vec_dot(column_velocity(c, index), heading) / max_float(c->speed[index], WALKING_SPEED);
    const float turned =
        clamp_float(2 * (1 - spare / (TIGHT * radius)), 0, 1) * clamp_float(2 * (STRIDING - onward), 0, 1);
    /* Two stretches of one wall, or the sides of a corner, have no way between them. */
    if (turned > 0 && level_fits(pass->level, vec_add(at, vec_lerp(walls.left, walls.right, 0.5F)), 0.9F * radius))
        c->shoulders[index] = SHOULDERS * turned * min_float(radius, DEFAULT_RADIUS);
    return drift;
}

/* Returns whether any of them looks far ahead. */
WIDE_INLINE bool load_lookers(Lookers *self, const PhysicsPass *pass, const Columns *c, int32_t block)
{
    const Wide preferred_vx = wide_load(c->preferred_vx + block);
    const Wide preferred_vy = wide_load(c->preferred_vy + block);
    const Wide pace = wide_length(preferred_vx, preferred_vy);
    const Mask walks = wide_above(pace, wide(WALKING_SPEED)) & lanes_of_model(pass, block, THRONG_AVOIDANCE_DEFAULT);
    const Wide per_pace = wide_only(walks, 1 / pace);
    const Wide radius = wide_load(c->radius + block);
    self->ex = preferred_vx * per_pace;
    self->ey = preferred_vy * per_pace;
    self->x = wide_load(c->pose.x + block) + self->ey * FAR_RIGHT;
    self->y = wide_load(c->pose.y + block) - self->ex * FAR_RIGHT;
    self->pace = wide_only(walks, pace);
    self->room = radius + FAR_MARGIN;
    self->rank = DEFERENCE * wide_load(c->rank + block) - 1;
    self->missing = wide(0);
    const Wide onward = wide_load(c->target_vx + block) * self->ex + wide_load(c->target_vy + block) * self->ey;
    const Mask looks = walks & wide_above(onward, HELD_UP * pace);
    self->sight = wide_only(looks, radius + FAR_SIGHT);

    const Wide wall_sight = wide_pick(looks, wide(WALL_ROOM), wide(DOOR_SIGHT));
    float off_walls[WIDE_LANES] = {0};
    wide_store(c->shoulders + block, wide(0));
    uint32_t lanes = wide_bits(walks & wide_below(wide_load(c->clearance + block), wall_sight));
    for (; lanes; lanes &= lanes - 1) {
        const int32_t lane = __builtin_ctz(lanes);
        off_walls[lane] = look_at_walls(pass, block + lane, vec(self->ex[lane], self->ey[lane]));
    }
    self->off_walls = wide_load(off_walls);
    return wide_any(looks);
}

WIDE_INLINE Headings headings_of(const Lookers pair[PAIR_PARTS])
{
    Wide most[] = {wide(-1), wide(-1), wide(-1), wide(-1), wide(0)};
    for (const Lookers *self = pair; self < pair + PAIR_PARTS; self++) {
        const Mask looks = wide_above(self->sight, wide(0));
        const Wide values[] = {-self->ex, self->ex, -self->ey, self->ey, self->pace};
        for (int i = 0; i < COUNT_OF(most); i++) most[i] = wide_pick(looks, wide_max(most[i], values[i]), most[i]);
    }
    return (Headings){-wide_reduce_max(most[0]), wide_reduce_max(most[1]), -wide_reduce_max(most[2]),
                      wide_reduce_max(most[3]), (1 - LEAST_CLOSING) * wide_reduce_max(most[4])};
}

/* A bit for each of PAIR_LANES candidates that some of the lookers may be nearing. A stream has none. */
WIDE_INLINE uint32_t may_be_neared(const Columns *c, const Headings *headings, int32_t first)
{
    uint32_t bits = 0;
    for (int32_t at = 0; at < PAIR_LANES; at += WIDE_LANES) {
        const Wide vx = wide_load(c->pose.vx + first + at);
        const Wide vy = wide_load(c->pose.vy + first + at);
        const Wide along = wide_min(vx * headings->least_x, vx * headings->most_x) +
                           wide_min(vy * headings->least_y, vy * headings->most_y);
        bits |= wide_bits(wide_below(along, wide(headings->closing))) << (uint32_t)at;
    }
    return bits;
}

/* `miss` is how far to one side the other will be when the two draw level. */
WIDE_INLINE void foresee(Lookers *self, const Columns *c, int32_t other)
{
    const Wide dx = c->pose.x[other] - self->x;
    const Wide dy = c->pose.y[other] - self->y;
    const float vx = c->pose.vx[other];
    const float vy = c->pose.vy[other];
    const Wide ahead = dx * self->ex + dy * self->ey;
    const Wide closing = self->pace - (vx * self->ex + vy * self->ey);
    const Wide when = ahead / closing;
    const Wide miss = (dy + vy * when) * self->ex - (dx + vx * when) * self->ey;
    const Mask soon = wide_above(ahead, self->room) & wide_below(ahead, wide_min(closing * FAR_HORIZON, self->sight));
    const Wide share = wide_clamp(DEFERENCE * wide(c->rank[other]) - self->rank, 0, 2);
    const Wide missing = share * wide_positive(self->room + c->radius[other] - wide_abs(miss));
    self->missing -= wide_only(soon, (Wide)((WideInt)missing | ((WideInt)miss & INT32_MIN)));
}

WIDE_INLINE void look_at_window(Lookers pair[PAIR_PARTS], const Columns *c, const Headings *headings,
                                const SweepWindow *window)
{
    for (int32_t first = window->from; first < window->to; first += 64) {
        const int32_t count = min_int(window->to - first, 64);
        uint64_t neared = 0;
        for (int32_t at = 0; at < count; at += PAIR_LANES)
            neared |= (uint64_t)may_be_neared(c, headings, first + at) << (uint32_t)at;
        for (neared &= UINT64_MAX >> (uint32_t)(64 - count); neared; neared &= neared - 1)
            for (int32_t i = 0; i < PAIR_PARTS; i++) foresee(pair + i, c, first + __builtin_ctzll(neared));
    }
}

/* How well people see, from 0 to 1, among so many in the rows round them and within sight of that many metres of x. */
WIDE_INLINE float view_among(const Sweep *sweep, int32_t people, float width)
{
    const float reach = FAR_SIGHT + sweep->row->widest;
    const float density = (float)people / ((width + 2 * reach) * (2 * reach + ROW_HEIGHT));
    return clamp_float((NO_VIEW - density) * (1 / (NO_VIEW - OPEN_VIEW)), 0, 1);
}

/* Whether those rows are crowded from end to end, on average. */
WIDE_INLINE bool is_crowded(const Sweep *sweep)
{
    float left = INFINITY;
    float right = -INFINITY;
    int32_t people = 0;
    for (const SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++) {
        left = min_float(left, sweep->grid->sorted_x[window->row->first]);
        right = max_float(right, sweep->grid->sorted_x[window->end - 1]);
        people += window->row->count;
    }
    return view_among(sweep, people, right - left) == 0;
}

/* Finds the candidates of a pair of blocks, which every back end takes together so that all weigh the same ones, and
 * returns their view. In crowded rows only a pair that is spread thin is worth counting round. */
WIDE_INLINE float find_view(Sweep *sweep, int32_t block, bool crowded)
{
    const float *sorted_x = sweep->grid->sorted_x;
    const BlockExtent extent = {block, sorted_x[block], sorted_x[min_int(block + PAIR_LANES, row_end(sweep->row)) - 1]};
    if (crowded && (extent.right - extent.left) * ROW_HEIGHT * NO_VIEW < PAIR_LANES) return 0;
    int32_t people = 0;
    for (SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++) {
        sweep_slide(sweep, window, extent);
        people += window->high - window->low;
    }
    return view_among(sweep, people, extent.right - extent.left);
}

WIDE_INLINE void anticipate_pair(const PhysicsPass *pass, const Columns *c, Sweep *sweep, int32_t block, bool crowded)
{
    Lookers pair[PAIR_PARTS];
    bool looks = false;
    for (int32_t i = 0; i < PAIR_PARTS; i++) looks |= load_lookers(pair + i, pass, c, block + i * WIDE_LANES);
    const float view = looks ? find_view(sweep, block, crowded) : 0;
    if (view > 0) {
        const Headings headings = headings_of(pair);
        for (int32_t i = 0; i < sweep->count; i++) look_at_window(pair, c, &headings, sweep->windows + i);
    }
    float *kept = c->veer + block;
    for (const Lookers *self = pair; self < pair + PAIR_PARTS; self++, kept += WIDE_LANES) {
        const Wide most = MOST_VEER * self->pace;
        const Wide wanted =
            VEER_KEPT * wide_load(kept) + VEER * view * self->missing + WALL_SHYNESS * self->pace * self->off_walls;
        const Wide veer = wide_min(wide_max(wanted, -most), most);
        wide_store(kept, wide_only(wide_above(wide_abs(veer), wide(LEAST_VEER)), veer));
    }
}

void WIDE_NAME(anticipate_row)(const PhysicsPass *pass, int32_t row_index)
{
    const RowSchedule *schedule = &pass->schedule;
    const int32_t turns = max_int(STEPS_BETWEEN_LOOKS * STEER_TICKS / schedule->mid_ticks, 1);
    const GridRow *row = &pass->grid->rows.items[row_index];
    if (!row_has_turn(schedule, row_index) || row->idle_ticks == ROW_ASLEEP ||
        (row_turn_number(schedule, row_index) + 2 * (row_index / schedule->mid_ticks)) % turns != 0)
        return;
    const Columns columns = pass->store->now;
    Sweep sweep;
    sweep_begin(&sweep, pass->grid, row_index, FAR_SIGHT + row->widest, 0, false);
    const bool crowded = is_crowded(&sweep);
    for (int32_t block = row->first; block < row_end(row); block += PAIR_LANES)
        anticipate_pair(pass, &columns, &sweep, block, crowded);
}
