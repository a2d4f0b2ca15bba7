#include "behavior/population/occupancy.h"

/* The share of its square that a point stands for, so that the lattice does not show. */
static const float LOOSENESS = 0.25F;

enum {
    TILE = 8,
    FEWEST_NEWCOMERS = 256,
    MOST_TILES = 1 << 23,
    TILES_PER_NEWCOMER = 128, /* these two cost about as much as one search */
    OTHERS_PER_NEWCOMER = 64
};

static inline uint64_t *tile_of(const Occupancy *occupancy, int32_t column, int32_t row)
{
    return &occupancy->tiles[(uint32_t)row / TILE * (uint32_t)occupancy->columns + (uint32_t)column / TILE];
}

static inline uint32_t bit_of(int32_t column, int32_t row)
{
    return (uint32_t)row % TILE * TILE + (uint32_t)column % TILE;
}

/* In squares of the lattice, each with its point in the middle. */
static inline Vec2 on_lattice(const Occupancy *occupancy, Vec2 point)
{
    return vec_scale(vec_sub(point, occupancy->origin), occupancy->points_per_metre);
}

/* The squares whose points lie between the two. */
static inline CellSpan points_between(float low, float high, int32_t tiles)
{
    const float end = (float)(tiles * TILE);
    return (CellSpan){(int32_t)clamp_float(low + 0.5F, 0, end), (int32_t)clamp_float(high + 0.5F, 0, end) - 1};
}

void occupancy_add(Occupancy *occupancy, Vec2 center, float radius)
{
    if (!occupancy->tiles) return;
    const Vec2 at = on_lattice(occupancy, center);
    const float reach = (radius + occupancy->reach) * occupancy->points_per_metre + 0.71F * LOOSENESS + 0.02F;
    const CellSpan rows = points_between(at.y - reach, at.y + reach, occupancy->rows);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const float down = (float)row + 0.5F - at.y;
        const float across = sqrtf(max_float(reach * reach - down * down, 0));
        const CellSpan columns = points_between(at.x - across, at.x + across, occupancy->columns);
        for (int32_t column = columns.first; column <= columns.last;) {
            const int32_t run = min_int(columns.last + 1 - column, TILE - column % TILE);
            *tile_of(occupancy, column, row) |= ((1ULL << (uint32_t)run) - 1) << bit_of(column, row);
            column += run;
        }
    }
}

static inline Subcell square_at(const Occupancy *occupancy, Vec2 at)
{
    return (Subcell){clamp_int((int32_t)at.x, 0, occupancy->columns * TILE - 1),
                     clamp_int((int32_t)at.y, 0, occupancy->rows * TILE - 1)};
}

void occupancy_prefetch(const Occupancy *occupancy, Vec2 point)
{
    const Subcell square = square_at(occupancy, on_lattice(occupancy, point));
    prefetch(tile_of(occupancy, square.column, square.row));
}

bool occupancy_snap_is_free(const Occupancy *occupancy, Vec2 *point)
{
    const Vec2 at = on_lattice(occupancy, *point);
    const Subcell square = square_at(occupancy, at);
    const Vec2 middle = vec((float)square.column + 0.5F, (float)square.row + 0.5F);
    *point = vec_along(occupancy->origin, vec_lerp(middle, at, LOOSENESS), occupancy->pitch);
    return !(*tile_of(occupancy, square.column, square.row) >> bit_of(square.column, square.row) & 1U);
}

typedef struct ColumnVisit {
    Occupancy *occupancy;
    const Columns *columns;
} ColumnVisit;

static bool add_index(void *context, int32_t index)
{
    const ColumnVisit *visit = context;
    if (visit->columns->slot[index])
        occupancy_add(visit->occupancy, column_position(visit->columns, index), visit->columns->radius[index]);
    return true;
}

static bool add_background_agent(void *context, const BackgroundAgent *background_agent, Vec2 position)
{
    occupancy_add(context, position, background_agent->radius);
    return true;
}

static int64_t background_count_around(const Background *background, Box box)
{
    const CellRange range = background_cells_reaching(background, box);
    int64_t count = 0;
    for (int32_t row = range.rows.first; row <= range.rows.last; row++)
        for (int32_t column = range.columns.first; column <= range.columns.last; column++)
            count += background->cells[row * background->columns + column].count;
    return count;
}

void occupancy_open(Occupancy *occupancy, const Crowd *crowd, Box box, int32_t count, float reach)
{
    *occupancy = (Occupancy){.origin = box.low, .pitch = reach, .points_per_metre = 1 / reach, .reach = reach};
    if (count < FEWEST_NEWCOMERS) return;
    const Vec2 size = vec_scale(on_lattice(occupancy, box.high), 1.0F / TILE);
    const Box near = box_grow(box, reach + crowd_widest(crowd));
    if ((size.x + 1) * (size.y + 1) > min_float(MOST_TILES, (float)count * TILES_PER_NEWCOMER) ||
        background_count_around(&crowd->background, near) > (int64_t)count * OTHERS_PER_NEWCOMER)
        return;
    occupancy->columns = (int32_t)size.x + 1;
    occupancy->rows = (int32_t)size.y + 1;
    int32_t tiles = 0;
    if (!memory_extend(crowd->memory, &occupancy->tiles, &tiles, (int64_t)occupancy->columns * occupancy->rows,
                       sizeof(uint64_t)))
        return;
    memset(occupancy->tiles, 0, (size_t)tiles * sizeof(uint64_t));
    grid_visit(&crowd->grid, &crowd->store, near, add_index, &(ColumnVisit){occupancy, &crowd->store.now});
    background_visit(&crowd->background, crowd->tick, near, add_background_agent, occupancy);
}

void occupancy_close(Occupancy *occupancy, Memory *memory)
{
    memory_free(memory, occupancy->tiles);
    occupancy->tiles = NULL;
}
