/* The default avoidance, of those nearby; anticipate_wide.c sees to the rest. Each walker looks ahead, and then
 *   - sidesteps by how narrowly and how soon each would be missed, the lower rank doing more of it;
 *   - in a crowd, drifts toward room and away from those who prefer to come the other way, which makes lanes;
 *   - keeps a time gap to whoever is in the way, and slows with the density ahead. */
#define WIDE_PAIRED

#include "motion/physics/facing.h"
#include "motion/physics/model_lanes.h"
#include "motion/physics/neighbor_query.h"

static const float SIGHT = 1.45F;          /* m: how far beyond both bodies a walker looks */
static const float SIGHT_PER_SPEED = 0.7F; /* s: and so much farther for speed above a walk */
static const float SPEEDING_UP = 0.5F;     /* m/s: a runner who is held up looks as far as if it went so much faster */
static const float FRINGE = 0.5F;          /* m of a runner's sight for which no further row is searched */
static const float HEEDED = 0.9F;          /* of that distance: the fifth who are farther would weigh next to nothing */
static const float FADING = 4.0F;          /* times as steeply, their weight falls to nothing there */
static const float HORIZON = 1.6F;         /* s: later collisions are ignored */
static const float MARGIN = 0.03F;         /* m: gap aimed for when passing */
static const float SIDESTEP = 1.5F;        /* strength of the sidestep */
static const float SLIPPING = 10.0F;   /* and so much more with soft contacts, to slip past a body and not through it */
static const float KEEP_RIGHT = 0.04F; /* m: breaks the symmetry of head-on meetings */
static const float SHARPNESS = 5.13F;  /* 1/m: how quickly "left of me" turns into "right of me" */
static const float SPREAD = 1.15F;     /* strength of the drift from anybody */
static const float COUNTERFLOW = 2.68F;       /* s/m: and of that from oncoming people */
static const float COUNTERFLOW_BIAS = 0.241F; /* m: makes that drift prefer the right */
static const float DRIFT_ONSET = 0.67F;       /* of its pace: it drifts only where the density holds it to less */
static const float AT_WALL = 0.08F;           /* m: and no nearer to a wall than this */
static const float HIDING = 0.08F;            /* how quickly the density ahead outweighs the veer */
static const float SLIDE = 0.676F;            /* of its pace: the most that it goes sideways */
static const float SPACING = 1.5F;            /* m/s: what counts as that pace for a runner who cannot advance */

static const float TIME_GAP = 0.45F;    /* s: headway kept to whoever is in the way */
static const float FOLLOW = 0.8F;       /* share of a leader's speed that adds to the headway's */
static const float WIDTH = 0.204F;      /* share of two radii within which someone ahead is wholly in the way */
static const float OPENING = 8.16F;     /* 1/s: headway waived for each metre farther aside */
static const float ONCOMING = 0.386F;   /* headway waived toward someone who prefers to come this way */
static const float STANDING = 0.68F;    /* m/s: and toward someone standing, who will give way */
static const float PRECEDENCE = 0.568F; /* m/s: and by the first of two whose ways join */
static const float CREEP = 0.13F;       /* m/s: pace kept up in any jam */
static const float CRUSH = 4.0F;        /* how quickly being pressed against someone ahead stops one from pushing on */
static const float CRUSH_LEAST = 0.4F;  /* share of the push that is always left */

static const float DENSITY_GAIN = 5.15F;   /* turns the weight of those ahead into about twice the people per m² */
static const float ABREAST = 0.0939F;      /* weight of someone beside it, to which being ahead adds up to 1 */
static const float STANDING_WEIGHT = 0.3F; /* of someone who stands and will give way */
static const float RECEDING = 1.85F;   /* s/m: those who draw away weigh less, so a jam drains at a door's real rate */
static const float CROWD_FREE = 1.11F; /* these four give the share of its pace that a density leaves */
static const float CROWD_LINEAR = 0.182F;
static const float CROWD_SQUARE = 0.058F;
static const float CROWD_FOURTH = 0.018F;
/* Beyond this density only the creep is left, and that falls too, by so much for each unit and to such a share. */
static const float PACKED = 9.5F, CREEP_LOSS = 0.12F, LEAST_CREEP = 0.6F;

static const float HEADWAY = 0.12F; /* m/s: anything slower is a stall */
static const float HINDERED = 0.6F; /* of the speed that the density allows: someone in the way is worth passing */

static const float AVOIDED_UNITS = 256; /* to a m/s */

enum { KEPT_CHANGE_BITS = 4 };   /* a change is slight if its square is so many bits less: a quarter, or 14 degrees */
enum { NEIGHBORS_AT_ONCE = 16 }; /* neighbours of each lane that are weighed together */

typedef struct WalkerBlock {
    Wide x, y, radius, rank;
    Wide pace, ex, ey;     /* the preferred velocity, as speed and direction */
    Wide sight, per_sight; /* to the near edge of a neighbour */
    Wide hurry;            /* 1 at a walk; those who run keep shorter gaps */
    Wide onward;           /* m/s that it makes along its preferred direction */
    Wide width;            /* m: its radius, less what its shoulders save */
    Wide density, sidestep, drift, limit;
    Wide squeeze; /* the least of squared distance less squared radii, ahead */
    PackedView view;
    Mask due, walking, looks, hindered;
    Mask may_keep; /* its target, over the next turn */
} WalkerBlock;

WIDE_INLINE Wide side_of(Wide offset) { return wide_clamp(offset * SHARPNESS, -1, 1); }

/* One neighbour of each lane, in that lane's own frame. */
typedef struct LocalNeighbor {
    Wide aside;         /* m */
    Wide along, across; /* its velocity */
    Wide against;       /* m/s of its preferred velocity that come this way */
    Wide waived;        /* m/s of headway that need not be kept to it */
    Wide both, gap;     /* m: the two radii, and what is left ahead */
    Wide when;          /* s until that gap is gone */
    Wide near;          /* from 1 on the spot to 0 out of sight */
    Wide rank;
} LocalNeighbor;

WIDE_INLINE void to_local_frame(WalkerBlock *self, const Wide other[LANES], LocalNeighbor *seen)
{
    const Wide dx = other[RECORD_X] - self->x;
    const Wide dy = other[RECORD_Y] - self->y;
    const Wide preferred_vx = other[RECORD_PREFERRED_VX];
    const Wide preferred_vy = other[RECORD_PREFERRED_VY];
    const Wide reach = self->sight + other[RECORD_RADIUS];
    const Wide per_area = 1 / (reach * reach);
    const Wide squared = dx * dx + dy * dy;
    const Wide out = squared * per_area; /* 1 at the end of its sight */
    const Wide ahead = dx * self->ex + dy * self->ey;
    seen->aside = dy * self->ex - dx * self->ey;
    seen->along = other[RECORD_VX] * self->ex + other[RECORD_VY] * self->ey;
    seen->across = other[RECORD_VY] * self->ex - other[RECORD_VX] * self->ey;
    seen->against = wide_clamp(-(preferred_vx * self->ex + preferred_vy * self->ey), 0, 1.5F);
    seen->both = self->width + other[RECORD_RADIUS];
    seen->gap = wide_positive(ahead - seen->both);
    seen->when = seen->gap / wide_max(self->pace - seen->along, wide(0.05F));
    seen->near = wide_positive(wide_min(1 - out, FADING * (HEEDED * HEEDED - out)));
    seen->rank = other[RECORD_RANK];
    /* Of two whose ways join, each finds the same one to be farther along the mean of their ways. */
    const Mask first = wide_below(ahead * self->pace + dx * preferred_vx + dy * preferred_vy, wide(0));
    const Mask stands = wide_below(wide_abs(preferred_vx) + wide_abs(preferred_vy), wide(WALKING_SPEED)) &
                        wide_below(seen->rank, wide(1));
    seen->waived = wide_pick(stands, wide(STANDING), wide_only(first, wide(PRECEDENCE))) + seen->against * ONCOMING;
    const Wide receding = wide_clamp(RECEDING * (seen->along - self->onward), 0, 1);
    self->density += seen->near * per_area * (ABREAST + ahead * self->per_sight) *
                     wide_pick(stands, wide(STANDING_WEIGHT), 1 - receding);
    self->squeeze = wide_min(self->squeeze, squared - seen->both * seen->both);
}

WIDE_INLINE void avoid_neighbor(WalkerBlock *self, LocalNeighbor other)
{
    const Mask oncoming = wide_above(other.against, wide(WALKING_SPEED));
    const Wide when = wide_min(other.when, wide(HORIZON));
    const Wide passing = other.aside + other.across * when;
    const Mask dead_ahead = wide_below(wide_abs(passing), wide(1e-3F));
    const Wide miss = passing + wide_only(oncoming | dead_ahead, wide(KEEP_RIGHT));
    const Wide dodge = (1 - when * (1 / HORIZON)) * wide_positive(other.both + MARGIN - wide_abs(miss)) * side_of(miss);
    const Wide weight = other.near * wide_clamp(1 + DEFERENCE * (other.rank - self->rank), 0, 2);
    self->sidestep -= weight * dodge;
    self->drift -= weight * (other.against * COUNTERFLOW + SPREAD) *
                   side_of(other.aside + wide_only(oncoming, wide(COUNTERFLOW_BIAS)));

    /* Someone who is partly in the way holds it up less, so a door's flow grows evenly with its width. */
    const Wide opening = OPENING * wide_positive(wide_abs(other.aside) - other.both * WIDTH);
    const Wide follow =
        (other.gap * (1 / TIME_GAP) + opening) * self->hurry + wide_positive(other.along * FOLLOW) + other.waived;
    self->limit = wide_pick(wide_above(other.near, wide(0)), wide_min(self->limit, follow), self->limit);
}

/* Each step is a loop of its own, short enough for the processor to overlap its iterations. */
WIDE_INLINE void avoid_marked(WalkerBlock *self, const CandidateBuffer *buffer, NeighborMarks *marks)
{
    WideBits words[MARK_WORDS];
    for (int i = 0; i < MARK_WORDS; i++) words[i] = marks->seen[i];
    while (has_any_mark(words, MARK_WORDS)) {
        uint32_t numbers[NEIGHBORS_AT_ONCE][WIDE_LANES];
        LocalNeighbor seen[NEIGHBORS_AT_ONCE];
        const int count = marks->groups <= MARK_GROUPS / 2
                              ? take_marks(words, MARK_WORDS / 2, numbers, NEIGHBORS_AT_ONCE)
                              : take_marks(words, MARK_WORDS, numbers, NEIGHBORS_AT_ONCE);
        for (int i = 0; i < count; i++) {
            Wide other[LANES];
            gather_marked(buffer, marks, numbers[i], other);
            to_local_frame(self, other, seen + i);
        }
        for (int i = 0; i < count; i++) avoid_neighbor(self, seen[i]);
    }
    marks_clear(marks);
}

/* All that a row's pass works on. */
typedef struct NeighborQuery {
    WalkerBlock walkers[BATCH_BLOCKS / WIDE_BLOCKS];
    NeighborMarks marks;
    CandidateBuffer buffer;
    Sweep sweep;
    BlockBatch batch;
    bool light, before_light; /* the row's turn, if it has one */
} NeighborQuery;

static __attribute__((noinline)) void avoid_marked_early(WalkerBlock *self, NeighborQuery *query)
{
    avoid_marked(self, &query->buffer, &query->marks);
}

static __attribute__((noinline)) void avoid_buffered(NeighborQuery *query)
{
    CandidateBuffer *buffer = &query->buffer;
    WalkerBlock *self = query->walkers;
    for (int32_t block = 0; block < query->batch.blocks; block += WIDE_BLOCKS, self++) {
        for (const CandidateSpan *span = buffer->spans; span < buffer->spans + buffer->span_count; span++) {
            IndexRun runs[WIDE_BLOCKS];
            for (int32_t groups = span_runs(span, block, runs); groups > 0; groups--) {
                if (__builtin_expect(query->marks.groups == MARK_GROUPS, 0)) avoid_marked_early(self, query);
                mark_group(&query->marks, buffer, &self->view, runs);
            }
        }
        avoid_marked(self, buffer, &query->marks);
    }
    buffer->span_count = buffer->used = 0;
}

WIDE_INLINE void query_neighbors(NeighborQuery *query, const Columns *c)
{
    batch_find_candidates(&query->batch, &query->sweep);
    for (int32_t window = 0; window < query->sweep.count; window++)
        for (IndexRun left = batch_candidates(&query->batch, window); left.first < left.end;) {
            if (buffer_is_full(&query->buffer)) avoid_buffered(query);
            left.first = buffer_append(&query->buffer, c, query->batch.candidates[window], left);
        }
    avoid_buffered(query);
}

WIDE_INLINE void decide(WalkerBlock *self, const Columns *c, int32_t block)
{
    const Wide density = self->density * DENSITY_GAIN;
    const Wide squared = density * density;
    const Wide slowing = 1 + CROWD_LINEAR * density + squared * (CROWD_SQUARE + CROWD_FOURTH * squared);
    const Wide crowded = wide_min(wide(1), CROWD_FREE / slowing);
    /* Those fresh from the background overlap, and step apart rather than brake. */
    const Wide stiffness_scale = wide_load(c->stiffness_scale + block);
    const Wide limit = wide_max(self->limit, self->pace * (1 - stiffness_scale));
    const Wide packed = wide_clamp(1 - (density - PACKED) * CREEP_LOSS, LEAST_CREEP, 1);
    const Wide creep = wide_min(self->pace, self->hurry * CREEP * packed);
    const Wide allowed = creep + (self->pace - creep) * crowded;
    self->hindered = wide_below(limit, allowed * HINDERED);
    const Wide onward = wide_max(wide_min(limit, allowed), creep);
    /* A wall has nobody in it, and so would look like room. */
    const Wide veer = wide_load(c->veer + block);
    const Mask into_wall =
        wide_below(wide_load(c->clearance + block), wide(AT_WALL)) & wide_below(self->drift * veer, wide(0));
    const Wide drift = wide_only(~into_wall, self->drift * wide_positive(DRIFT_ONSET - crowded));
    const Wide urge = self->sidestep * (SIDESTEP + SLIPPING * (1 - stiffness_scale)) + drift;
    const Wide lateral =
        wide_clamp(urge, -1, 1) * wide_min(self->pace, onward + SPACING) * SLIDE + veer / (1 + HIDING * squared);
    const Wide crush = self->squeeze / (4 * self->radius * self->radius + 1e-9F);
    const Wide effort = wide_clamp(1 + CRUSH * stiffness_scale * crush, CRUSH_LEAST, 1);
    const Wide scale = effort * self->pace / wide_max(wide_length(onward, lateral), self->pace + 1e-9F);
    wide_store_only(self->looks, c->target_vx + block, (self->ex * onward - self->ey * lateral) * scale);
    wide_store_only(self->looks, c->target_vy + block, (self->ey * onward + self->ex * lateral) * scale);
}

/* For those who stand, and for other models to start from. */
WIDE_INLINE void copy_preferred_to_target(const Columns *c, int32_t block, Mask due, Mask walking)
{
    wide_store_only(due, c->target_vx + block, wide_only(walking, wide_load(c->preferred_vx + block)));
    wide_store_only(due, c->target_vy + block, wide_only(walking, wide_load(c->preferred_vy + block)));
}

/* `steps` is how much time to count toward a stall. Being hindered counts until it has been noticed. */
WIDE_INLINE void count_stall(const Columns *c, int32_t block, Mask lanes, Mask hindered, float steps)
{
    const Wide preferred_vx = wide_load(c->preferred_vx + block);
    const Wide preferred_vy = wide_load(c->preferred_vy + block);
    const Wide pace = wide_length(preferred_vx, preferred_vy);
    const Wide onward = wide_load(c->pose.vx + block) * preferred_vx + wide_load(c->pose.vy + block) * preferred_vy;
    const Mask stalled =
        wide_above(pace, wide(WALKING_SPEED)) & wide_below(onward, wide_min(wide(HEADWAY), pace * 0.3F) * pace);
    const Wide stall = wide_load(c->stall + block);
    const Wide hindrance = wide_only(hindered, wide_min(stall + 0.5F * steps, wide(STALL_NOTICED)));
    wide_store_only(lanes, c->stall + block, wide_pick(stalled, stall + steps, wide_max(stall * 0.7F - 1, hindrance)));
}

WIDE_INLINE WideInt packed_preferred(const Columns *c, int32_t block)
{
    return wide_pack16(wide_clamp(wide_load(c->preferred_vx + block), -50, 50) * AVOIDED_UNITS,
                       wide_clamp(wide_load(c->preferred_vy + block), -50, 50) * AVOIDED_UNITS);
}

/* On a full turn. The lowest bit says whether it was hindered. */
WIDE_INLINE void note_avoided(const WalkerBlock *self, const Columns *c, int32_t block)
{
    const WideInt packed = (packed_preferred(c, block) & ~1) | wide_int_only(self->hindered, wide_int(1));
    wide_store_int(c->avoided + block, wide_int_only(self->may_keep, packed));
}

/* On a light turn: those who still prefer much the same velocity keep their target. Returns a bit for each. */
WIDE_INLINE uint32_t keep_targets(const Columns *c, int32_t block)
{
    const WideInt avoided = wide_load_int(c->avoided + block);
    if (!wide_any_bit(avoided)) return 0;
    const WideInt change = wide_packed16_sub(packed_preferred(c, block), avoided);
    const Mask keeps =
        wide_less(wide_packed16_dot(change, change), wide_packed16_dot(avoided, avoided) >> KEPT_CHANGE_BITS);
    count_stall(c, block, keeps, ~wide_is_zero(avoided & 1), 1);
    wide_store_int(c->avoided + block, wide_int(0));
    return wide_bits(keeps);
}

/* Nobody moves or has a preferred velocity, and no target velocity or stall is left over. */
WIDE_INLINE bool is_idle(const Columns *c, int32_t block)
{
    const WideInt preferred = (WideInt)wide_load(c->preferred_vx + block) | (WideInt)wide_load(c->preferred_vy + block);
    if (wide_any_bit(preferred & INT32_MAX)) return false;
    const WideInt velocity = (WideInt)wide_load(c->pose.vx + block) | (WideInt)wide_load(c->pose.vy + block);
    return !wide_any_bit((WideInt)wide_load(c->target_vx + block) | (WideInt)wide_load(c->target_vy + block) |
                         (WideInt)wide_load(c->stall + block) | wide_load_int(c->avoided + block) |
                         (velocity & INT32_MAX));
}

WIDE_INLINE void prefetch_ahead(const Grid *grid, const Columns *c, int32_t row_index, int32_t done)
{
    const void *own[] = {c->target_vx, c->target_vy, c->stall, c->facing, c->stiffness_scale, c->veer, c->shoulders};
    const void *seen[] = {c->pose.x,       c->pose.y, c->pose.vx, c->pose.vy,    c->preferred_vx,
                          c->preferred_vy, c->radius, c->rank,    grid->sorted_x};
    sweep_prefetch(grid, row_index, done, own, COUNT_OF(own), seen, COUNT_OF(seen));
}

static float sight_beyond_bodies(float speed) { return SIGHT + SIGHT_PER_SPEED * clamp_float(speed - 1.6F, 0, 8); }

/* `widest` is the radius of any candidate. */
WIDE_INLINE void load_walkers(WalkerBlock *self, const PhysicsPass *pass, const Columns *c, int32_t block, Mask due,
                              float widest, float lead)
{
    const Wide preferred_vx = wide_load(c->preferred_vx + block);
    const Wide preferred_vy = wide_load(c->preferred_vy + block);
    const Wide pace = wide_length(preferred_vx, preferred_vy);
    self->due = due;
    self->hindered = wide_mask(0);
    self->walking = due & wide_above(pace, wide(WALKING_SPEED));
    self->looks = self->walking & lanes_of_model(pass, block, THRONG_AVOIDANCE_DEFAULT);
    const Wide per_pace = wide_only(self->walking, 1 / pace);
    /* One who is stalled would sway, if it kept a sidestep or counted on it. */
    const Mask gets_on = wide_below(wide_load(c->stall + block), wide(STALL_NOTICED));
    self->may_keep = self->looks & gets_on & wide_below(pace, wide(FASTEST_KEPT));
    self->x = wide_load(c->pose.x + block) + wide_only(gets_on, wide_load(c->pose.vx + block) * lead);
    self->y = wide_load(c->pose.y + block) + wide_only(gets_on, wide_load(c->pose.vy + block) * lead);
    self->radius = wide_load(c->radius + block);
    self->width = self->radius - wide_load(c->shoulders + block);
    self->rank = wide_load(c->rank + block);
    self->pace = wide_only(self->walking, pace);
    self->ex = preferred_vx * per_pace;
    self->ey = preferred_vy * per_pace;
    self->hurry = wide_clamp(pace * (1 / 1.5F), 1, 2);
    self->onward = wide_load(c->pose.vx + block) * self->ex + wide_load(c->pose.vy + block) * self->ey;
    self->sight =
        self->radius + SIGHT + SIGHT_PER_SPEED * wide_clamp(wide_min(pace, self->onward + SPEEDING_UP) - 1.6F, 0, 8);
    self->per_sight = 1 / self->sight;
    self->limit = pace;
    self->density = self->sidestep = self->drift = self->squeeze = wide(0);
    self->view = packed_view(self->looks, self->x, self->y, self->ex, self->ey, (self->sight + widest) * HEEDED);
    copy_preferred_to_target(c, block, due, self->walking);
}

/* Loads the walkers from `first` on, up to the first block that has nothing to decide. Returns where to go on. */
WIDE_INLINE int32_t load_batch(NeighborQuery *query, const PhysicsPass *pass, const Columns *c, int32_t row_index,
                               int32_t first, float widest)
{
    const GridRow *row = query->sweep.row;
    const int32_t end = min_int(first + BATCH_AGENTS, row_end(row));
    batch_begin(&query->batch, first);
    WalkerBlock *self = query->walkers;
    for (int32_t block = first; block < end; block += WIDE_LANES, self++) {
        uint32_t lanes = 0;
        uint32_t heroes = 0;
        for (int32_t at = 0; at < WIDE_LANES; at += LANES) {
            lanes |= due_lanes(&pass->schedule, row_index, block + at) << (uint32_t)at;
            heroes |= (uint32_t)pass->grid->hero_lanes[(block + at) / LANES] << (uint32_t)at;
        }
        if (query->light) lanes &= ~keep_targets(c, block);
        if (!lanes || is_idle(c, block)) return block + WIDE_LANES;
        load_walkers(self, pass, c, block, wide_mask(lanes), widest, query->buffer.lead);
        self->may_keep &= wide_mask(query->before_light ? ~heroes : 0);
        batch_grow(&query->batch, self->looks);
        prefetch_ahead(pass->grid, c, row_index, block - row->first);
    }
    return end;
}

void WIDE_NAME(avoid_row)(const PhysicsPass *pass, int32_t row_index)
{
    const Columns columns = pass->store->now;
    const Columns *c = &columns;
    const GridRow *row = &pass->grid->rows.items[row_index];
    const float steps = row_has_turn(&pass->schedule, row_index) ? (float)pass->schedule.mid_ticks / STEER_TICKS : 0;
    NeighborQuery query;
    Sweep *sweep = &query.sweep;
    const float sight = sight_beyond_bodies(row->fastest);
    const float fringe = min_float(sight - SIGHT, FRINGE);
    sweep_begin(sweep, pass->grid, row_index, sight - fringe + row->widest, 1, false);
    float widest = 0;
    for (SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++) {
        widest = max_float(widest, window->row->widest);
        window->reach = (window->reach + fringe) * HEEDED + pass->grid->drift;
    }
    buffer_init(&query.buffer, &query.marks);
    query.light = steps > 0 && row_turn_is_light(&pass->schedule, row_index);
    query.before_light = steps > 0 && turns_alternate(&pass->schedule) && !query.light;
    /* A target that lasts two steps is then no older, on average, than one that lasts one. */
    query.buffer.lead = query.before_light ? 0.5F * STEER_TICKS * TICK_SECONDS : 0;

    WalkerBlock *walkers = query.walkers;
    for (int32_t first = row->first, next; first < row_end(row); first = next) {
        next = load_batch(&query, pass, c, row_index, first, widest);
        const int32_t count = query.batch.blocks / WIDE_BLOCKS;
        if (query.batch.querying) {
            query_neighbors(&query, c);
            for (int32_t i = 0; i < count; i++) decide(walkers + i, c, first + i * WIDE_LANES);
        }
        for (int32_t i = 0; i < count && steps > 0; i++) {
            count_stall(c, first + i * WIDE_LANES, walkers[i].due, walkers[i].hindered, steps);
            note_avoided(walkers + i, c, first + i * WIDE_LANES);
        }
        for (int32_t i = 0; i < count; i++)
            choose_facing(c, first + i * WIDE_LANES, walkers[i].due, wide_pick(walkers[i].may_keep, wide(2), wide(1)));
    }
}
