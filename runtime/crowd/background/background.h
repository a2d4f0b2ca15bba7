/* The background tier's storage.
 *
 * A background agent is on a straight segment that has been checked against the walls. It is not visited until a
 * renewal gives it the next segment, and whoever asks works out where it is. Agents are binned by coarse cell, in
 * chunks, and counted by subcell. */
#ifndef THRONG_BACKGROUND_BACKGROUND_H
#define THRONG_BACKGROUND_BACKGROUND_H

#include "base/core/memory.h"
#include "base/core/prefetch.h"
#include "base/simd/backend.h"
#include "crowd/background/bottlenecks.h"
#include "crowd/background/wall_cache.h"
#include "level/shapes/geometry.h"

enum { CHUNK_SIZE = 32, NO_CHUNK = -1 };
enum { LEAST_CELL_METRES = 16, MOST_CELLS_ACROSS = 256, LARGE_LEVEL_CELLS = 32 /* across */ };

/* A segment's timing holds the turn into it, which drawing eases; the rounds of renewals that it lasts for, less one;
 * and above those the tick that it began on. */
enum { TURN_BITS = 8, TURN_MASK = (1 << TURN_BITS) - 1, ROUND_BITS = 2, TICK_SHIFT = TURN_BITS + ROUND_BITS };
enum { TURN_STEPS = 127 }; /* to a half turn, and the number for none */
enum { TURN_TICKS = 10 };  /* that a turn takes, even where the next segment takes it over */

/* Both records are eight words, so that a kernel can turn eight of them into columns, and moving one is cheap. */
typedef union BackgroundSegment {
    struct {
        Vec2 origin, velocity;
        float stride, heading;
        float offset_error; /* metres to the right that its own offset across the street lies; 0 in the open */
        uint32_t timing;
    };
    float words[LANES];
} BackgroundSegment;

typedef union BackgroundAgent {
    struct {
        int32_t slot;
        uint32_t generation;
        int32_t profile;
        float radius;
        /* Drawing reads none of the rest, as a renewal may be changing it. */
        float speed;
        int32_t field;   /* that it follows; with none it holds its course, or stands */
        uint32_t review; /* the tick from which a renewal has to ask the agent's record */
        uint32_t leader; /* 0 unless it walks beside one; see motion/background/companions.h */
    };
    float words[LANES];
} BackgroundAgent;

typedef struct BackgroundChunk {
    int32_t next, count, cell;
    int32_t page; /* of its segments. A renewal fills another, so that drawing need not wait for it */
} BackgroundChunk;

typedef struct SegmentPage {
    BackgroundSegment items[CHUNK_SIZE];
} SegmentPage;

typedef struct BackgroundAgentPage {
    BackgroundAgent items[CHUNK_SIZE];
} BackgroundAgentPage;

typedef struct BackgroundCell {
    int32_t chunk; /* the first, and the only one that may have room */
    int32_t count;
    uint32_t review;   /* while it is asleep, the earliest of its agents' */
    bool asleep;       /* everybody in it stands, so it needs no renewal */
    uint8_t rounds;    /* that the shortest segment in it lasts for */
    bool calm;         /* hardly anybody in it has lately had more to do than walk on */
    bool has_mid;      /* somebody of the columns is in it or beside it */
    bool walls_cached; /* its wall cache is up to date */
    bool busy;         /* at its last renewal, people were close enough somewhere to fill a bottleneck */
    bool bottlenecks_listed;
} BackgroundCell;

typedef struct BottleneckRange {
    int32_t first, count;
} BottleneckRange;

/* The mean direction that those in a subcell are going, times INT8_MAX. */
typedef struct Stream {
    int8_t x, y;
} Stream;

typedef struct DueCell {
    int32_t cell;
    int32_t first;               /* of its renewed chunks */
    uint8_t rounds, calm_rounds; /* that its segments may last for: anyhow, and where it is calm and roomy */
    bool metered;                /* it is busy, and has bottlenecks */
} DueCell;

/* What a renewal leaves of a chunk, to be published. */
typedef struct RenewedChunk {
    int32_t chunk;
    int32_t page;             /* between ticks, a spare one */
    uint32_t result, leavers; /* a bit for each agent that has an order result, and that has left the cell */
    uint32_t crossers;        /* and for each whose new segment crosses a bottleneck, or reaches an exit */
} RenewedChunk;

typedef struct Background {
    Vec2 origin;
    float subcells_per_metre;
    int32_t columns, rows; /* of cells; whoever is beyond them is in the nearest */
    BackgroundCell *cells;
    uint8_t *crowding; /* agents of every tier by subcell, as of the cell's last renewal */
    uint8_t *mid;      /* those of the columns alone, as of the last sort */
    Stream *streams;   /* by subcell; kept up only for those that are packed */
    ARRAY(int32_t) mid_cells;
    WallCache *wall_caches; /* by cell */
    uint64_t changes_seen;  /* of the level */

    BottleneckList bottlenecks;
    BottleneckRange *bottleneck_ranges; /* by cell */
    int32_t stale_bottlenecks;          /* that are in no cell's range */
    MeterList meters;

    ARRAY(BackgroundChunk) chunks;
    ARRAY(BackgroundAgentPage) agents; /* by chunk */
    ARRAY(SegmentPage) pages;
    int32_t free_chunk;
    int32_t count;
    float widest, fastest;

    /* Renewals go round the cells, a phase to a tick. */
    int32_t segment_ticks;       /* and so the number of phases; at least 4 */
    int32_t phase, cursor;       /* the phase counts through LONGEST_ROUNDS rounds */
    ARRAY(DueCell) due;          /* followed by one that only marks the end */
    ARRAY(int32_t) tasks;        /* the first of `due` for each parallel task, and then its length */
    ARRAY(RenewedChunk) renewed; /* cell by cell, each with its first chunk last */
} Background;

/* After this succeeds, that many more can be put in, and any can change cells, without allocating. */
bool background_reserve(Background *background, Memory *memory, Box bounds, int32_t more);
/* Makes `renewed` that long, with a spare page in each. It seldom allocates. */
bool background_spare_pages(Background *background, Memory *memory, int32_t count);
void background_free(Background *background, Memory *memory);

/* A background agent's entry in `entries` is below -1, and says where it is stored. */
static inline int32_t background_entry(int32_t chunk, int32_t i) { return -2 - (chunk * CHUNK_SIZE + i); }
static inline int32_t entry_chunk(int32_t entry) { return (int32_t)((uint32_t)(-2 - entry) / CHUNK_SIZE); }
static inline int32_t entry_index(int32_t entry) { return (int32_t)((uint32_t)(-2 - entry) % CHUNK_SIZE); }

static inline BackgroundSegment *segments_of(const Background *background, int32_t chunk)
{
    return background->pages.items[background->chunks.items[chunk].page].items;
}

static inline BackgroundAgent *background_agents_of(const Background *background, int32_t chunk)
{
    return background->agents.items[chunk].items;
}

static inline const BackgroundSegment *segment_at(const Background *background, int32_t entry)
{
    return segments_of(background, entry_chunk(entry)) + entry_index(entry);
}

static inline BackgroundAgent *background_agent_at(const Background *background, int32_t entry)
{
    return background_agents_of(background, entry_chunk(entry)) + entry_index(entry);
}

/* Prefetches the chunk, as no hardware can guess which comes next. */
static inline void background_fetch(const Background *background, int32_t chunk)
{
    const BackgroundSegment *segments = segments_of(background, chunk);
    const BackgroundAgent *agents = background_agents_of(background, chunk);
    for (int32_t i = 0, count = background->chunks.items[chunk].count; i < count; i += 2) {
        prefetch(segments + i);
        prefetch(agents + i);
    }
}

/* These keep `entries` up to date for those whom they put in or move. */
void background_put(Background *background, const BackgroundAgent *agent, const BackgroundSegment *segment,
                    int32_t *entries);
void background_take(Background *background, int32_t entry, int32_t *entries);
/* Moves it to the cell that its segment begins in. */
void background_rebin(Background *background, int32_t entry, int32_t *entries);

/* Has its next renewal ask the agent's record. */
void background_wake(Background *background, int32_t entry, int64_t tick);

static inline float background_seconds(const Background *background)
{
    return (float)background->segment_ticks * TICK_SECONDS;
}

/* The longest segments widen every search, which only a large level makes up for. */
static inline int32_t background_most_rounds(const Background *background)
{
    return max_int(background->columns, background->rows) > LARGE_LEVEL_CELLS ? LONGEST_ROUNDS : 2;
}

static inline float background_longest_seconds(const Background *background)
{
    return (float)background_most_rounds(background) * background_seconds(background);
}

/* m that anyone can be from where their segment began. */
static inline float background_farthest_walked(const Background *background)
{
    return 1.01F * background->fastest * background_longest_seconds(background) + 0.01F;
}

static inline bool tick_is_reached(uint32_t due, int64_t tick) { return (int32_t)((uint32_t)tick - due) >= 0; }
static inline uint32_t timing_of(int64_t tick) { return (uint32_t)tick << (uint32_t)TICK_SHIFT; }

static inline int32_t segment_age(const BackgroundSegment *segment, int64_t tick)
{
    return (int32_t)((timing_of(tick) - timing_of(segment->timing >> (uint32_t)TICK_SHIFT)) >> (uint32_t)TICK_SHIFT);
}

static inline uint32_t timing_of_rounds(int32_t rounds) { return (uint32_t)(rounds - 1) << (uint32_t)TURN_BITS; }

static inline int32_t segment_rounds(const BackgroundSegment *segment)
{
    return 1 + (int32_t)((segment->timing >> (uint32_t)TURN_BITS) % (1U << (uint32_t)ROUND_BITS));
}

/* One whose renewal is overdue waits at the end of its segment. */
static inline float seconds_walked(const Background *background, const BackgroundSegment *segment, int64_t tick)
{
    const int32_t length = background->segment_ticks * segment_rounds(segment);
    return (float)min_int(segment_age(segment, tick), length) * TICK_SECONDS;
}

static inline Vec2 segment_position(const Background *background, const BackgroundSegment *segment, int64_t tick)
{
    return vec_along(segment->origin, segment->velocity, seconds_walked(background, segment, tick));
}

/* The part of a timing that holds a turn, of -pi to pi. */
static inline uint32_t timing_of_turn(float turn) { return (uint32_t)(turn * (TURN_STEPS / PI) + (TURN_STEPS + 0.5F)); }

/* As far as it has turned. */
static inline float segment_heading(const BackgroundSegment *segment, int64_t tick)
{
    const int32_t left = TURN_TICKS - segment_age(segment, tick);
    if (left <= 0) return segment->heading;
    const int32_t steps = (int32_t)(segment->timing & TURN_MASK) - TURN_STEPS;
    return angle_wrap(segment->heading - (float)(steps * left) * (PI / TURN_STEPS / TURN_TICKS));
}

typedef struct Subcell {
    int32_t column, row;
} Subcell;

static inline Subcell subcell_of(const Background *background, Vec2 point)
{
    const Vec2 at = vec_scale(vec_sub(point, background->origin), background->subcells_per_metre);
    return (Subcell){(int32_t)clamp_float(at.x, 0, (float)(background->columns * SUBCELLS_PER_SIDE - 1)),
                     (int32_t)clamp_float(at.y, 0, (float)(background->rows * SUBCELLS_PER_SIDE - 1))};
}

static inline int32_t cell_of_subcell(const Background *background, Subcell subcell)
{
    return (int32_t)((uint32_t)subcell.row / SUBCELLS_PER_SIDE) * background->columns +
           (int32_t)((uint32_t)subcell.column / SUBCELLS_PER_SIDE);
}

/* Into `crowding` and `mid`, which keep the subcells of a cell together. */
static inline int32_t subcell_index(const Background *background, Subcell subcell)
{
    return cell_of_subcell(background, subcell) * SUBCELLS +
           (int32_t)((uint32_t)subcell.row % SUBCELLS_PER_SIDE * SUBCELLS_PER_SIDE +
                     (uint32_t)subcell.column % SUBCELLS_PER_SIDE);
}

/* How many in a subcell begin to hold up those behind them: 2.5 a m², where a byte can count so many. */
static inline int32_t background_packed_count(const Background *background)
{
    return (int32_t)(2.5F / (background->subcells_per_metre * background->subcells_per_metre));
}

static inline Stream stream_of(Vec2 direction)
{
    return (Stream){(int8_t)(direction.x * (INT8_MAX - 1)), (int8_t)(direction.y * (INT8_MAX - 1))};
}

static inline Box cell_box(const Background *background, int32_t cell)
{
    const float side = SUBCELLS_PER_SIDE / background->subcells_per_metre;
    const int32_t row = cell / background->columns;
    const Vec2 low = vec_along(background->origin, vec((float)(cell % background->columns), (float)row), side);
    return (Box){low, {low.x + side, low.y + side}};
}

typedef struct CellRange {
    CellSpan columns, rows;
} CellRange;

/* The cells that the box touches. */
CellRange background_cells(const Background *background, Box box);
/* Those whose agents may be in it. */
CellRange background_cells_reaching(const Background *background, Box box);

/* Calls back for each whose centre is in the box at that tick, until one call returns false. */
typedef bool BackgroundVisitor(void *context, const BackgroundAgent *agent, Vec2 position);
bool background_visit(const Background *background, int64_t tick, Box box, BackgroundVisitor *visit, void *context);

/* m that a segment may cut off a corner. */
#define SEGMENT_GRAZE 5e-3F

/* Where the step ends. It slides along walls, but no farther than a straight line can follow. */
Vec2 segment_slide(const Level *level, Vec2 from, Vec2 step, float radius);
/* The velocity nearest to that one whose segment touches no wall. */
Vec2 segment_clear_velocity(const Level *level, Vec2 from, Vec2 velocity, float radius, float seconds);

/* Notes that somebody of the columns is in the cell, or beside it. */
void background_mark_mid(Background *background, int32_t cell);
/* Likewise for the cells that touch those of its subcells that hold somebody of the columns. */
void background_mark_beside(Background *background, int32_t cell);
/* Marks every cell by the counts in `mid`. */
void background_mark_all(Background *background);

#endif
