/* The background tier's storage. A stroller is a straight segment that has been checked against the walls; it is not
 * visited between renewals, and whoever asks works out where it is. Strollers are binned by coarse cell, in chunks. */
#ifndef THRONG_CROWD_BACKGROUND_H
#define THRONG_CROWD_BACKGROUND_H

#include "base/maths.h"
#include "base/memory.h"

enum {
    CHUNK_SIZE = 32,
    PLOTS_PER_SIDE = 8, /* a cell's share of the density grid */
    NO_CHUNK = -1
};

typedef struct Segments {
    float x[CHUNK_SIZE], y[CHUNK_SIZE], vx[CHUNK_SIZE], vy[CHUNK_SIZE];
    float stride[CHUNK_SIZE];
    float heading[CHUNK_SIZE];  /* while it stands */
    float turn[CHUNK_SIZE];     /* radians from the heading before, which drawing eases */
    uint32_t start[CHUNK_SIZE]; /* the tick, wrapping */
    int32_t ticks;              /* that each lasts */
} Segments;

typedef struct Chunk {
    int32_t next, count;
    int32_t current;        /* a renewal writes the other segments, so that drawing need not wait for it */
    uint32_t news, leavers; /* bits, left by a renewal */
    Segments segments[2];
    int32_t slot[CHUNK_SIZE], guide[CHUNK_SIZE], profile[CHUNK_SIZE];
    float speed[CHUNK_SIZE], radius[CHUNK_SIZE], room[CHUNK_SIZE];
    float sidestep[CHUNK_SIZE]; /* metres to the right that its lane in the street lies; 0 in the open */
    int32_t cell;
} Chunk;

/* One of them, out of its chunk. */
typedef struct Stroller {
    Vec2 origin, velocity;
    float stride, heading, turn;
    uint32_t start;
    int32_t slot, guide, profile;
    float speed, radius, room, sidestep;
} Stroller;

typedef struct Cell {
    int32_t chunk; /* the first, and the only one that may have room */
    int32_t count;
    bool has_mid; /* somebody of the columns is in it or beside it */
} Cell;

typedef struct Background {
    Vec2 origin;
    float plots_per_metre;
    int32_t columns, rows; /* of cells; whoever is beyond them is in the nearest */
    Cell *cells;
    uint8_t *crowding; /* people of every tier by plot, as of the cell's last renewal */
    uint8_t *mid;      /* those of the columns alone, as of the last sort */
    ARRAY(int32_t) mid_cells;

    ARRAY(Chunk) chunks;
    int32_t free_chunk;
    int32_t count;
    float widest, fastest;

    /* Renewals go round the cells, a phase to a tick. */
    int32_t segment_ticks; /* and so the number of phases; at least 4 */
    int32_t phase, cursor;
    ARRAY(int32_t) due;   /* cells */
    ARRAY(int32_t) tasks; /* the first of `due` for each parallel task, and then its length */
    ARRAY(int32_t) leavers;
} Background;

/* After this succeeds, that many more can be put in, and any can change cells, without allocating. */
bool background_reserve(Background *background, Memory *memory, Box bounds, int32_t more);
void background_free(Background *background, Memory *memory);

/* Both keep `lane_of` up to date, for those whom they move too. */
void background_put(Background *background, const Stroller *stroller, int32_t *lane_of);
Stroller background_take(Background *background, int32_t slot, int32_t *lane_of);

/* A stroller's entry in `lane_of` is below -1, and says where it is stored. */
static inline Chunk *chunk_at(const Background *background, int32_t entry)
{
    return &background->chunks.items[(-2 - entry) / CHUNK_SIZE];
}

static inline const Segments *segments_at(const Background *background, int32_t entry)
{
    const Chunk *chunk = chunk_at(background, entry);
    return &chunk->segments[chunk->current];
}

static inline float background_seconds(const Background *background)
{
    return (float)background->segment_ticks * TICK_SECONDS;
}
static inline int32_t index_at(int32_t entry) { return (-2 - entry) % CHUNK_SIZE; }

/* One whose renewal is overdue waits at the end of its segment. */
static inline float seconds_walked(const Segments *segments, int32_t i, int64_t tick)
{
    return (float)min_int((int32_t)((uint32_t)tick - segments->start[i]), segments->ticks) * TICK_SECONDS;
}

static inline Vec2 segment_velocity(const Segments *segments, int32_t i)
{
    return vec(segments->vx[i], segments->vy[i]);
}

static inline Vec2 segment_position(const Segments *segments, int32_t i, int64_t tick)
{
    return vec_along(vec(segments->x[i], segments->y[i]), segment_velocity(segments, i),
                     seconds_walked(segments, i, tick));
}

static inline float segment_heading(const Segments *segments, int32_t i)
{
    const Vec2 velocity = segment_velocity(segments, i);
    return vec_dot(velocity, velocity) > 0 ? vec_angle(velocity) : segments->heading[i];
}

typedef struct Plot {
    int32_t column, row;
} Plot;

static inline Plot plot_of(const Background *background, Vec2 point)
{
    const Vec2 at = vec_scale(vec_sub(point, background->origin), background->plots_per_metre);
    return (Plot){(int32_t)clamp_float(at.x, 0, (float)(background->columns * PLOTS_PER_SIDE - 1)),
                  (int32_t)clamp_float(at.y, 0, (float)(background->rows * PLOTS_PER_SIDE - 1))};
}

static inline int32_t cell_of_plot(const Background *background, Plot plot)
{
    return (int32_t)((uint32_t)plot.row / PLOTS_PER_SIDE) * background->columns +
           (int32_t)((uint32_t)plot.column / PLOTS_PER_SIDE);
}

enum { PLOTS = PLOTS_PER_SIDE * PLOTS_PER_SIDE };

/* Into `crowding` and `mid`, which keep the plots of a cell together. */
static inline int32_t plot_index(const Background *background, Plot plot)
{
    return cell_of_plot(background, plot) * PLOTS +
           (int32_t)((uint32_t)plot.row % PLOTS_PER_SIDE * PLOTS_PER_SIDE + (uint32_t)plot.column % PLOTS_PER_SIDE);
}

/* Calls back for each whose centre is in the box at that tick, until one call returns false. */
typedef bool StrollerVisitor(void *context, const Chunk *chunk, int32_t i, Vec2 position);
bool background_visit(const Background *background, int64_t tick, Box box, StrollerVisitor *visit, void *context);

#endif
