/* The default avoidance. Each walker looks at those ahead, and then
 *   - sidesteps by how narrowly and how soon each would be missed, the lower rank doing more of it;
 *   - drifts away from those who wish to come the other way, which forms lanes and still works in a jam;
 *   - keeps a time gap to whoever is in the way, and slows with the density ahead;
 *   - backs out before someone with a better claim to a narrow passage.
 * Few candidates of a block are ahead of any one lane, so a cheap scan marks each lane's own neighbours, and the costly
 * part then takes one neighbour per lane at a time. */
#define WIDE_PAIRED

#include "crowd/couples.h"
#include "crowd/sweep.h"
#include "steering/model_lanes.h"
#include "steering/steering.h"

static const float SIGHT = 1.5F;           /* m: how far beyond both bodies a walker looks */
static const float SIGHT_PER_SPEED = 0.7F; /* s: and so much farther for speed above a walk */
static const float HORIZON = 1.63F;        /* s: later collisions are ignored */
static const float MARGIN = 0.0555F;       /* m: gap aimed for when passing */
static const float SIDESTEP = 3.47F;       /* strength of the sidestep */
static const float KEEP_RIGHT = 0.0414F;   /* m: breaks the symmetry of head-on meetings */
static const float SHARPNESS = 5.13F;      /* 1/m: how quickly "left of me" turns into "right of me" */
static const float LANE = 0.634F;          /* strength of the drift from oncoming people */
static const float LANE_BIAS = 0.183F;     /* m: makes that drift prefer the right */
static const float TIME_GAP = 0.987F;      /* s: headway kept to whoever is in the way */
static const float WIDTH = 0.56F;          /* share of two radii within which someone ahead is in the way */
static const float FOLLOW = 0.95F;         /* share of a leader's speed that adds to the headway's */
static const float ONCOMING = 0.426F;      /* headway waived toward someone who wishes to come this way */
static const float DENSITY_GAIN = 1.75F;   /* turns the weight of those ahead into people per m² */
static const float CREEP = 0.165F;         /* m/s: pace kept up in any jam */
static const float SPACING = 1.12F;        /* m/s: sideways speed left to someone who cannot advance */
static const float SLIDE = 0.58F;          /* sideways speed against forward speed */
static const float DEFERENCE = 2.5F;       /* how strongly a difference in rank shifts the sidestep */
static const float CRUSH = 1.91F;        /* how quickly being pressed against someone ahead stops one from pushing on */
static const float CRUSH_LEAST = 0.399F; /* share of the push that is always left */
static const float STANDING = 0.505F;    /* m/s: headway waived toward someone standing, who will give way */
static const float YIELD_GAP = 0.52F;    /* m: kept to someone with a better claim, by backing away */
static const float YIELD_ROOM = 0.116F;  /* m: and to someone who is backing away */
static const float YIELD_RATE = 0.55F;   /* m/s per metre that such a gap is short */
static const float YIELD_FOLLOW = 0.5F;  /* share of their approach that adds to that */
static const float YIELD_SPEED = 0.5F;   /* m/s at most */
static const float YIELD_SLIDE = 0.35F;  /* of the usual sidestep, meanwhile */
static const float HEADWAY = 0.12F;      /* m/s: anything slower is a stall */

enum { GROUPS = 8, STAGED = GROUPS * LANES };
enum { BATCH = 12 }; /* neighbours of each lane that are weighed together */
enum { X, Y, VX, VY, WISH_X, WISH_Y, RADIUS, RANK };

typedef struct Walkers {
    Wide x, y, radius, rank;
    Wide pace, ex, ey; /* the wish, as speed and direction */
    Wide sight;        /* to the near edge of a neighbour */
    Wide hurry;        /* 1 at a walk; those who run keep shorter gaps */
    Wide density, sidestep, limit;
    Wide squeeze; /* the least of squared distance less squared radii, ahead */
    Wide retreat; /* like `limit`, but it may be negative */
} Walkers;

/* Candidates, and for each lane a bit for every one of them that it can see. A candidate's figures lie in two quads,
 * one in each of the arrays. Turning a group's quads leaves its candidates in the order 0, 4, 1, 5..., and so are the
 * bits. */
typedef struct Stage {
    Wide motions[STAGED / 2 + 1], minds[STAGED / 2 + 1]; /* the last are ghosts */
    WideBits seen[2];
    uint32_t groups;
} Stage;

/* The block as the scan needs it, in couples. */
typedef struct Eyes {
    Whole position, backward, squared_reach;
} Eyes;

WIDE_INLINE Wide side_of(Wide offset) { return wide_clamp(offset * SHARPNESS, -1, 1); }

/* One neighbour of each lane, in that lane's own frame. */
typedef struct Sighting {
    Wide aside;         /* m */
    Wide along, across; /* its velocity */
    Wide against;       /* m/s that it wishes to come this way */
    Wide eagerness;     /* about the speed that it wishes */
    Wide both, gap;     /* m: the two radii, and what is left ahead */
    Wide when;          /* s until that gap is gone */
    Wide near;          /* from 1 on the spot to 0 out of sight */
    Wide rank;
} Sighting;

WIDE_INLINE void sight(Walkers *self, const Wide other[LANES], Sighting *seen)
{
    const Wide dx = other[X] - self->x;
    const Wide dy = other[Y] - self->y;
    const Wide reach = self->sight + other[RADIUS];
    const Wide per_area = 1 / (reach * reach);
    const Wide squared = dx * dx + dy * dy;
    seen->aside = dy * self->ex - dx * self->ey;
    seen->along = other[VX] * self->ex + other[VY] * self->ey;
    seen->across = other[VY] * self->ex - other[VX] * self->ey;
    seen->against = wide_clamp(-(other[WISH_X] * self->ex + other[WISH_Y] * self->ey), 0, 1.5F);
    seen->eagerness = wide_abs(other[WISH_X]) + wide_abs(other[WISH_Y]);
    seen->both = self->radius + other[RADIUS];
    seen->gap = wide_positive(dx * self->ex + dy * self->ey - seen->both);
    seen->when = seen->gap / wide_max(self->pace - seen->along, wide(0.05F));
    seen->near = wide_positive(1 - squared * per_area);
    seen->rank = other[RANK];
    self->density += seen->near * per_area;
    self->squeeze = wide_min(self->squeeze, squared - seen->both * seen->both);
}

WIDE_INLINE void heed(Walkers *self, Sighting other)
{
    const Mask oncoming = wide_above(other.against, wide(WALKING_SPEED));
    const Wide when = wide_min(other.when, wide(HORIZON));
    const Wide passing = other.aside + other.across * when;
    const Mask dead_ahead = wide_below(wide_abs(passing), wide(1e-3F));
    const Wide miss = passing + wide_only(oncoming | dead_ahead, wide(KEEP_RIGHT));
    const Wide dodge = (1 - when * (1 / HORIZON)) * wide_positive(other.both + MARGIN - wide_abs(miss)) * side_of(miss);
    const Wide share = wide_clamp(1 + DEFERENCE * (other.rank - self->rank), 0, 2);
    self->sidestep -= other.near * share * (dodge + other.against * LANE * side_of(other.aside + LANE_BIAS));

    const Mask in_sight = wide_above(other.near, wide(0));
    const Mask in_the_way = in_sight & wide_below(wide_abs(other.aside), other.both * WIDTH);
    const Mask stands = wide_below(other.eagerness, wide(WALKING_SPEED)) & wide_below(other.rank, wide(1));
    const Wide waived = other.against * ONCOMING + wide_only(stands, wide(STANDING));
    const Wide follow = other.gap * self->hurry * (1 / TIME_GAP) + wide_positive(other.along * FOLLOW) + waived;
    self->limit = wide_pick(in_the_way, wide_min(self->limit, follow), self->limit);

    if (!wide_any(wide_above(wide_abs(other.rank - 0.5F), wide(0.75F)))) return; /* nobody claims or backs out */
    const Mask claims =
        wide_above(other.against, wide(0.3F)) & wide_above(other.rank, wide_max(self->rank, wide(RANK_CLAIM - 0.5F)));
    const Mask backs_up = wide_below(other.rank, wide(0)) & ~oncoming;
    /* Over the full width: two who merely brushed past in a passage would lock like a zip. */
    const Mask yields = in_sight & wide_below(wide_abs(other.aside), other.both) & (claims | backs_up);
    const Wide room = wide_pick(claims, wide(YIELD_GAP), wide(YIELD_ROOM));
    const Wide retreat = (other.gap - room) * YIELD_RATE + wide_min(other.along, wide(0)) * YIELD_FOLLOW;
    self->retreat = wide_pick(yields, wide_min(self->retreat, retreat), self->retreat);
}

/* Takes each lane's first bit out of the two words, and returns its number, or STAGED if it has none. */
WIDE_INLINE Whole take_first(WideBits *low, WideBits *high)
{
    const Mask in_high = wide_none((Whole)*low);
    const WideBits word = (WideBits)wide_pick(in_high, (Wide)*high, (Wide)*low);
    const WideBits bit = word & -word;
    *low &= ~bit;
    *high ^= (WideBits)wide_whole_only(in_high, (Whole)bit);
    const WideBits exponent = (WideBits) __builtin_convertvector((Whole)bit, Wide) >> 23U;
    return wide_least((Whole)((exponent - 127) & 255U) + wide_whole_only(in_high, wide_whole(32)), wide_whole(STAGED));
}

/* Of each lane's candidate, in bytes from the start of an array of the stage. */
WIDE_INLINE Whole quad_offsets(Whole numbers)
{
    enum { QUAD = 4 * sizeof(float) };
    if (WIDE_BLOCKS == 1) return numbers * QUAD;
    return numbers * (2 * QUAD) - (numbers & 1) * QUAD + wide_by_block((const int32_t[]){0, 2 * QUAD});
}

/* Each step is a loop of its own, short enough for the processor to overlap its rounds. */
WIDE_INLINE void heed_staged(Walkers *self, Stage *stage)
{
    WideBits low = stage->seen[0];
    WideBits high = stage->seen[1];
    while (wide_any_bit((Whole)(low | high))) {
        volatile WideBits offsets[BATCH]; /* loads beat extractions */
        Sighting seen[BATCH];
        int count = 0;
        do offsets[count++] = (WideBits)quad_offsets(take_first(&low, &high));
        while (wide_any_bit((Whole)(low | high)) && count < BATCH);
        for (int i = 0; i < count; i++) {
            const float *quads[WIDE_LANES];
            for (int lane = 0; lane < WIDE_LANES; lane++)
                quads[lane] = (const float *)((const char *)stage + offsets[i][lane]);
            Wide other[LANES];
            wide_gather_quads(quads, 0, other + X);
            wide_gather_quads(quads, offsetof(Stage, minds) / sizeof(float), other + WISH_X);
            sight(self, other, seen + i);
        }
        for (int i = 0; i < count; i++) heed(self, seen[i]);
    }
    stage->seen[0] = stage->seen[1] = (WideBits){0};
    stage->groups = 0;
}

WIDE_INLINE void stage_quads(Wide *to, Wide a, Wide b, Wide c, Wide d)
{
    Wide quads[] = {a, b, c, d};
    wide_turn_quads(quads);
    for (int i = 0; i < 4; i++) to[i] = quads[i];
}

WIDE_INLINE void stage_group(Stage *stage, const Eyes *eyes, const Columns *c, const Abreast *blocks)
{
    static const int32_t COUNTED[LANES + 1] = {0x00, 0x01, 0x05, 0x15, 0x55, 0x57, 0x5F, 0x7F, 0xFF};
    const int32_t *at = blocks->firsts;
    const Wide x = wide_load_blocks(c->pose.x, at);
    const Wide y = wide_load_blocks(c->pose.y, at);
    const Spreadable positions = couple_position(x, y);
    stage_quads(stage->motions + (size_t)4 * stage->groups, x, y, wide_load_blocks(c->pose.vx, at),
                wide_load_blocks(c->pose.vy, at));
    stage_quads(stage->minds + (size_t)4 * stage->groups, wide_load_blocks(c->wish_x, at),
                wide_load_blocks(c->wish_y, at), wide_load_blocks(c->radius, at), wide_load_blocks(c->rank, at));
    WideBits seen = {0};
    for (int bit = 0; bit < LANES; bit++) {
        const Whole offset = wide_couple_sub(wide_spread(&positions, bit / 2 + bit % 2 * 4), eyes->position);
        const WideBits near = (WideBits)wide_couple_dot(offset, offset) - (WideBits)eyes->squared_reach;
        seen = seen >> 1U | (near & (WideBits)wide_couple_dot(offset, eyes->backward) & 1U << 31U);
    }
    int32_t counted[WIDE_BLOCKS];
    for (int i = 0; i < WIDE_BLOCKS; i++) counted[i] = COUNTED[min_int(blocks->ends[i] - at[i], LANES)];
    stage->seen[stage->groups / 4] |= (seen >> 24U & (WideBits)wide_by_block(counted)) << (stage->groups % 4 * LANES);
    stage->groups++;
}

/* `widest` is the radius of any candidate. */
WIDE_INLINE void look_around(Walkers *self, Mask looks, const Columns *c, Sweep *sweep, int32_t first, float widest,
                             Stage *stage)
{
    const Eyes eyes = {
        .position = couple_position(self->x, self->y),
        .backward = wide_whole_only(looks, wide_couple(self->ex * -8192, self->ey * -8192)),
        .squared_reach = couple_squared_reach(self->sight + widest),
    };
    Abreast blocks = abreast_begin(sweep, first, looks);
    for (Window *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t groups = abreast_enter(&blocks, sweep, window); groups > 0; groups--) {
            if (__builtin_expect(stage->groups == GROUPS, 0)) heed_staged(self, stage);
            stage_group(stage, &eyes, c, &blocks);
            abreast_next_group(&blocks);
        }
    heed_staged(self, stage);
}

WIDE_INLINE void decide(const Walkers *self, const Columns *c, int32_t block, Mask looks)
{
    const Wide density = self->density * (DENSITY_GAIN * 4 / PI);
    const Wide crowded = wide_min(wide(1), CROWD_FREE / (1 + CROWD_SLOWING * density * wide_sqrt(density)));
    /* Those fresh from the background overlap, and step apart rather than brake. */
    const Wide firmness = wide_load(c->firmness + block);
    const Wide limit = wide_max(self->limit, self->pace * (1 - firmness));
    const Wide onward = wide_max(wide_min(limit, self->pace * crowded), wide_min(self->pace, self->hurry * CREEP));
    const Mask yields = wide_below(self->retreat, wide(0));
    const Wide forward = wide_min(onward, wide_max(self->retreat, wide(-YIELD_SPEED)));
    const Wide slide = wide_pick(yields, wide(SLIDE * YIELD_SLIDE), wide(SLIDE));
    const Wide lateral = wide_clamp(self->sidestep * SIDESTEP, -1, 1) * wide_min(self->pace, onward + SPACING) * slide;
    const Wide crush = self->squeeze / (4 * self->radius * self->radius + 1e-9F);
    const Wide effort = wide_clamp(1 + CRUSH * firmness * crush, CRUSH_LEAST, 1);
    const Wide scale = effort * self->pace / wide_max(wide_length(forward, lateral), self->pace + 1e-9F);
    wide_store_only(looks, c->want_x + block, (self->ex * forward - self->ey * lateral) * scale);
    wide_store_only(looks, c->want_y + block, (self->ey * forward + self->ex * lateral) * scale);
}

/* For those who stand, and for other models to start from. */
WIDE_INLINE void want_as_wished(const Columns *c, int32_t block, Mask due, Mask walking)
{
    wide_store_only(due, c->want_x + block, wide_only(walking, wide_load(c->wish_x + block)));
    wide_store_only(due, c->want_y + block, wide_only(walking, wide_load(c->wish_y + block)));
}

/* `steps` is how much time to count toward a stall. */
WIDE_INLINE void count_stall(const Walkers *self, const Columns *c, int32_t block, float steps)
{
    const Mask yields = wide_below(self->retreat, wide(0));
    const Wide vx = wide_load(c->pose.vx + block);
    const Wide vy = wide_load(c->pose.vy + block);
    const Wide stall = wide_positive(wide_load(c->stall + block));
    const Mask stalled = wide_below(vx * self->ex + vy * self->ey, wide_min(wide(HEADWAY), self->pace * 0.3F));
    const Wide eased = wide_positive(stall * 0.7F - 1);
    wide_store(c->stall + block, wide_pick(yields, wide(STALL_YIELDING), wide_pick(stalled, stall + steps, eased)));
}

/* People face where they go, leaning toward where they wish to, so that a jostled walker does not spin. */
WIDE_INLINE void choose_facing(const Columns *c, int32_t block, Wide wish_x, Wide wish_y, Wide pace, Mask walking,
                               Mask due)
{
    const Wide lean = (0.5F + 0.2F * pace) / wide_max(pace, wide(1e-9F));
    const Wide vx = wide_load(c->pose.vx + block);
    const Wide vy = wide_load(c->pose.vy + block);
    const Mask onward = walking & wide_above(vx * wish_x + vy * wish_y, wide(0));
    const Wide angle = wide_angle(wish_x * lean + wide_only(onward, vx), wish_y * lean + wide_only(onward, vy));
    wide_store_only(due & wide_above(pace, wide(0)), c->facing + block, angle);
}

/* Nobody wishes to walk or turn, and nothing is left of when they did. */
WIDE_INLINE bool is_at_ease(const Columns *c, int32_t block)
{
    const Whole wishes = (Whole)wide_load(c->wish_x + block) | (Whole)wide_load(c->wish_y + block);
    if (wide_any_bit(wishes & INT32_MAX)) return false;
    return !wide_any_bit((Whole)wide_load(c->want_x + block) | (Whole)wide_load(c->want_y + block) |
                         (Whole)wide_load(c->stall + block));
}

WIDE_INLINE void prefetch_ahead(const Grid *grid, const Columns *c, int32_t index, int32_t done)
{
    const void *own[] = {c->want_x, c->want_y, c->stall, c->facing, c->firmness};
    const void *seen[] = {c->pose.x, c->pose.y, c->pose.vx, c->pose.vy,    c->wish_x,
                          c->wish_y, c->radius, c->rank,    grid->sorted_x};
    sweep_prefetch(grid, index, done, own, COUNT_OF(own), seen, COUNT_OF(seen));
}

static float sight_beyond_bodies(float speed) { return SIGHT + SIGHT_PER_SPEED * clamp_float(speed - 1.6F, 0, 8); }

void WIDE_NAME(avoid_row)(Crowd *crowd, int32_t index)
{
    const Columns columns = crowd->store.now;
    const Columns *c = &columns;
    const Row *row = &crowd->grid.rows.items[index];
    const float steps = crowd_row_has_turn(crowd, index) ? (float)crowd->tiers.mid_ticks / STEER_TICKS : 0;
    Sweep sweep;
    sweep_begin(&sweep, &crowd->grid, index, sight_beyond_bodies(row->fastest) + row->widest, 1, false);
    float widest = 0;
    for (Window *window = sweep.windows; window < sweep.windows + sweep.count; window++) {
        widest = max_float(widest, window->row->widest);
        window->reach += crowd->grid.drift;
    }
    Stage stage;
    stage.motions[STAGED / 2] = wide_only(wide_less(wide_places(), wide_whole(VX)), wide(-GHOST_POSITION));
    stage.minds[STAGED / 2] = wide(0);
    stage.seen[0] = stage.seen[1] = (WideBits){0};
    stage.groups = 0;

    for (int32_t block = row->first; block < row_end(row); block += WIDE_LANES) {
        uint32_t lanes = 0;
        for (int32_t at = 0; at < WIDE_LANES; at += LANES)
            lanes |= crowd_due_lanes(crowd, index, block + at) << (uint32_t)at;
        if (!lanes || is_at_ease(c, block)) continue;
        const Mask due = wide_mask(lanes);
        const Wide wish_x = wide_load(c->wish_x + block);
        const Wide wish_y = wide_load(c->wish_y + block);
        const Wide pace = wide_length(wish_x, wish_y);
        const Mask walking = due & wide_above(pace, wide(WALKING_SPEED));
        const Wide per_pace = wide_only(walking, 1 / pace);
        const Wide radius = wide_load(c->radius + block);
        const Mask looks = walking & lanes_of_model(crowd, block, THRONG_AVOIDANCE_DEFAULT);
        Walkers self = {
            .x = wide_load(c->pose.x + block),
            .y = wide_load(c->pose.y + block),
            .radius = radius,
            .rank = wide_load(c->rank + block),
            .pace = wide_only(walking, pace),
            .ex = wish_x * per_pace,
            .ey = wish_y * per_pace,
            .sight = radius + SIGHT + SIGHT_PER_SPEED * wide_clamp(pace - 1.6F, 0, 8),
            .hurry = wide_clamp(pace * (1 / 1.5F), 1, 2),
            .limit = pace,
            .retreat = pace,
        };
        want_as_wished(c, block, due, walking);
        if (wide_any(looks)) {
            prefetch_ahead(&crowd->grid, c, index, block - row->first);
            look_around(&self, looks, c, &sweep, block, widest, &stage);
            decide(&self, c, block, looks);
        }
        if (steps > 0) count_stall(&self, c, block, steps);
        choose_facing(c, block, wish_x, wish_y, pace, walking, due);
    }
}
