#include "nav/graph/tile_raster.h"

#include "level/shapes/geometry.h"
#include "level/walls/crossings.h"

/* Keeps a gap of exactly a body's width shut. */
static const double GAP_EPSILON = 0.001;
/* In a gap with less play than this, in metres, the open cells may not connect. */
static const float TIGHT_PLAY = 1.6F * CELL_METRES;
/* Keeps an area cell out of an area that only touches it. */
static const float AREA_CELL_INSET = 0.004F;
static const float WIDE_DISC = 1; /* m */
static const float AREA_CELL_METRES = CELLS_PER_AREA_CELL * CELL_METRES;

enum { ROWS_PER_QUERY = 8 }; /* that take as long to draw */

typedef struct Interval {
    double low, high;
} Interval;

/* Cells are counted from the level's origin and in doubles, so that two tiles agree on the cells that they share. */
static int32_t first_cell_from(double metres, float origin)
{
    const double cell = ceil(metres * CELLS_PER_METRE - 0.5) - (double)origin * CELLS_PER_METRE;
    if (cell < 0) return 0;
    return cell > RASTER_CELLS ? RASTER_CELLS : (int32_t)cell;
}

static void fill_cells(uint64_t *row, int32_t begin, int32_t end)
{
    for (int32_t word = begin / 64; begin < end; word++) {
        const int32_t stop = min_int(end, 64 * (word + 1));
        row[word] |= UINT64_MAX >> (uint32_t)(64 - (stop - begin)) << (uint32_t)(begin % 64);
        begin = stop;
    }
}

static Interval overlap(Interval a, Interval b)
{
    return (Interval){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

static void widen(Interval *interval, double x)
{
    if (x < interval->low) interval->low = x;
    if (x > interval->high) interval->high = x;
}

static inline void cut_disc(Interval *interval, Vec2 center, double reach, double y)
{
    const double squared = reach * reach - (y - center.y) * (y - center.y);
    if (squared <= 0) return;
    const double half = sqrt(squared);
    widen(interval, center.x - half);
    widen(interval, center.x + half);
}

/* All points within reach of a segment that does not run upward. */
typedef struct Capsule {
    Vec2 top, bottom;
    double reach, slope;
    double side_x, side_y; /* from the segment to one of its long sides */
} Capsule;

static Capsule capsule_of(Vec2 a, Vec2 b, double reach)
{
    Capsule capsule = {.top = a.y < b.y ? a : b, .bottom = a.y < b.y ? b : a, .reach = reach};
    const double across = (double)capsule.bottom.x - capsule.top.x;
    const double down = (double)capsule.bottom.y - capsule.top.y;
    if (down == 0) return capsule;
    const double scale = reach / sqrt(across * across + down * down);
    capsule.slope = across / down;
    capsule.side_x = down * scale;
    capsule.side_y = -across * scale;
    return capsule;
}

static Interval cut_capsule(const Capsule *capsule, double y)
{
    Interval interval = {INFINITY, -INFINITY};
    cut_disc(&interval, capsule->top, capsule->reach, y);
    cut_disc(&interval, capsule->bottom, capsule->reach, y);
    for (int32_t side = -1; side <= 1; side += 2) {
        const double level = y - side * capsule->side_y;
        if (level >= capsule->top.y && level < capsule->bottom.y)
            widen(&interval, capsule->top.x + side * capsule->side_x + (level - capsule->top.y) * capsule->slope);
    }
    return interval;
}

/* level_visit_walls reports a long wall many times. */
static bool was_drawn(TileRaster *raster, Vec2 a, Vec2 b, float radius)
{
    const uint64_t hash = hash_double(hash_double(0, a.x + 3 * b.x), a.y + 3 * b.y);
    DrawnWall *drawn = &raster->drawn[hash % REMEMBERED_WALLS];
    const bool same = drawn->used && drawn->a.x == a.x && drawn->a.y == a.y && drawn->b.x == b.x && drawn->b.y == b.y &&
                      drawn->radius == radius;
    *drawn = (DrawnWall){a, b, radius, true};
    return same;
}

static void draw_on(TileRaster *raster, uint64_t (*cells)[RASTER_WORDS], Vec2 a, Vec2 b, float radius)
{
    if (was_drawn(raster, a, b, radius)) return;
    const Capsule capsule = capsule_of(a, b, (double)radius + raster->terrain->radius + GAP_EPSILON);
    const int32_t end = first_cell_from(capsule.bottom.y + capsule.reach, raster->origin.y);
    for (int32_t row = first_cell_from(capsule.top.y - capsule.reach, raster->origin.y); row < end; row++) {
        const Interval interval = cut_capsule(&capsule, raster->origin.y + (row + 0.5) / CELLS_PER_METRE);
        fill_cells(cells[row], first_cell_from(interval.low, raster->origin.x),
                   first_cell_from(interval.high, raster->origin.x));
        raster->rows_drawn++;
    }
}

static void draw_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    TileRaster *raster = context;
    draw_on(raster, raster->walls, a, b, radius);
}

/* A wall, and one of its ends. */
typedef struct GapSearch {
    TileRaster *raster;
    Wall wall;
    Vec2 end;
} GapSearch;

/* Opens the cell if it is on the line midway between the walls, and the body fits on that line there. */
static void carve_cell(TileRaster *raster, const Wall walls[2], int32_t x, int32_t row)
{
    const uint64_t bit = 1ULL << (uint32_t)(x % 64);
    if (!(raster->walls[row][x / 64] & ~raster->buried[row][x / 64] & bit)) return;
    const Terrain *terrain = raster->terrain;
    const Vec2 center = tile_raster_center(raster, x, row);
    const float lead = wall_distance(&walls[0], center) - wall_distance(&walls[1], center);
    if (fabsf(lead) > 2 * HALF_DIAGONAL * CELL_METRES) return;
    const Vec2 middle = vec_along(center, vec_unit(segment_offset(walls[0].a, walls[0].b, center)), -lead / 2);
    const LevelView view = terrain_view(terrain);
    if (view_fits_again(terrain->level, view, middle, terrain->radius + (float)GAP_EPSILON / 2, &raster->recent))
        raster->walls[row][x / 64] ^= bit;
    else if (!view_fits(terrain->level, view, center, max_float(terrain->radius - HALF_DIAGONAL * CELL_METRES, 0)))
        raster->buried[row][x / 64] |= bit;
}

/* Opens a chain of cells through the gap, if the body only just fits it. */
static void carve_gap(void *context, Vec2 a, Vec2 b, float radius)
{
    const GapSearch *search = context;
    TileRaster *raster = search->raster;
    const Wall walls[] = {search->wall, {a, b, radius}};
    const float play = wall_distance(&walls[1], search->end) - walls[0].radius - 2 * raster->terrain->radius;
    if (play < 2 * GAP_EPSILON || play > TIGHT_PLAY) return;
    Capsule near[2];
    Interval rows = {-INFINITY, INFINITY};
    for (int32_t i = 0; i < 2; i++) {
        near[i] = capsule_of(walls[i].a, walls[i].b, (double)walls[i].radius + raster->terrain->radius + TIGHT_PLAY);
        rows = overlap(rows, (Interval){near[i].top.y - near[i].reach, near[i].bottom.y + near[i].reach});
    }
    const int32_t end_row = first_cell_from(rows.high, raster->origin.y);
    for (int32_t row = first_cell_from(rows.low, raster->origin.y); row < end_row; row++, raster->rows_drawn += 2) {
        const double y = raster->origin.y + (row + 0.5) / CELLS_PER_METRE;
        const Interval both = overlap(cut_capsule(&near[0], y), cut_capsule(&near[1], y));
        const int32_t end = first_cell_from(both.high, raster->origin.x);
        for (int32_t x = first_cell_from(both.low, raster->origin.x); x < end; x++, raster->rows_drawn++)
            carve_cell(raster, walls, x, row);
    }
}

/* A gap is narrowest at an end of one of its walls. */
static void carve_gaps_of_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    TileRaster *raster = context;
    if (was_drawn(raster, a, b, radius)) return;
    const float reach = radius + 2 * raster->terrain->radius + TIGHT_PLAY;
    for (int32_t i = 0; i < (radius > 0 ? 1 : 2); i++, raster->rows_drawn += ROWS_PER_QUERY) {
        GapSearch search = {raster, {a, b, radius}, i == 0 ? a : b};
        view_visit_walls(raster->terrain->level, terrain_view(raster->terrain), box_around(search.end, reach),
                         carve_gap, &search);
    }
}

/* When a tile has more costs than there are grounds, the nearest stands in. */
static uint8_t ground_of(TileRaster *raster, float cost, float toll, Vec2 direction)
{
    if (cost == BARRED_COST) return TILE_GROUND_BARRED;
    int32_t nearest = TILE_GROUND_BARRED;
    float least = INFINITY;
    for (int32_t i = TILE_GROUND_BARRED + 1; i < raster->ground_count; i++) {
        const float error = fabsf(raster->costs[i] - cost) + fabsf(raster->tolls[i] - toll) +
                            vec_distance(raster->directions[i], direction);
        if (error >= least) continue;
        least = error;
        nearest = i;
    }
    if (least == 0 || raster->ground_count == TILE_GROUND_KINDS) return (uint8_t)nearest;
    raster->costs[raster->ground_count] = cost;
    raster->tolls[raster->ground_count] = toll;
    raster->directions[raster->ground_count] = direction;
    return (uint8_t)raster->ground_count++;
}

typedef struct AreaCellRect {
    int32_t x, y, width, height;
} AreaCellRect;

static Box area_cells_box(const TileRaster *raster, AreaCellRect area_cells)
{
    const float metres = AREA_CELL_METRES;
    const Vec2 low = vec_along(raster->origin, vec((float)area_cells.x, (float)area_cells.y), metres);
    return box_grow((Box){low, vec_along(low, vec((float)area_cells.width, (float)area_cells.height), metres)},
                    -AREA_CELL_INSET);
}

/* Halves the tile until each part has one ground. An area cell on an area's outline takes the dearer side. */
static void draw_areas(TileRaster *raster)
{
    AreaCellRect stack[32] = {{0, 0, RASTER_AREA_CELLS, RASTER_AREA_CELLS}};
    Terrain terrain = *raster->terrain;
    terrain.disc_count = 0;
    for (int32_t depth = 1; depth > 0; raster->area_cells_drawn++) {
        const AreaCellRect area_cells = stack[--depth];
        const Box box = area_cells_box(raster, area_cells);
        if (area_cells.width * area_cells.height == 1 || terrain_is_uniform(&terrain, box)) {
            const uint8_t ground =
                ground_of(raster, terrain_dearest_cost(&terrain, box), 0, terrain_direction_in(&terrain, box));
            for (int32_t y = area_cells.y; y < area_cells.y + area_cells.height; y++)
                memset(&raster->grounds[y][area_cells.x], ground, (size_t)area_cells.width);
            raster->even = raster->even && ground == raster->grounds[0][0];
            continue;
        }
        const int32_t dx = area_cells.width >= area_cells.height ? area_cells.width / 2 : 0;
        const int32_t dy = dx == 0 ? area_cells.height / 2 : 0;
        stack[depth++] =
            (AreaCellRect){area_cells.x + dx, area_cells.y + dy, area_cells.width - dx, area_cells.height - dy};
        stack[depth++] =
            (AreaCellRect){area_cells.x, area_cells.y, dx ? dx : area_cells.width, dy ? dy : area_cells.height};
    }
}

typedef struct AreaCellSpan {
    int32_t first, end;
} AreaCellSpan;

/* Of the blocks of so many area cells along a side, those whose middles lie between. */
static AreaCellSpan blocks_between(float low, float high, int32_t block)
{
    const float metres = (float)block * AREA_CELL_METRES;
    const float first = clamp_float(ceilf(low / metres - 0.5F) * (float)block, 0, RASTER_AREA_CELLS);
    const float end = clamp_float(floorf(high / metres + 0.5F) * (float)block, 0, RASTER_AREA_CELLS);
    return (AreaCellSpan){(int32_t)first, (int32_t)end};
}

/* Every step of its outline is a corner of the graph. So a wide disc, which stands for a crowd and has no exact edge,
 * is drawn in coarser steps. A small one takes every area cell that it touches. */
static void draw_disc(TileRaster *raster, const CostDisc *disc)
{
    const Vec2 center = vec_sub(disc->center, raster->origin);
    const float reach = disc->radius + raster->terrain->radius;
    const int32_t block = disc->radius > WIDE_DISC && disc->cost < MOST_DISC_COST ? 2 : 1;
    const float metres = (float)block * AREA_CELL_METRES;
    const float margin = block == 1 ? metres / 2 : 0;
    const AreaCellSpan rows = blocks_between(center.y - reach - margin, center.y + reach + margin, block);
    uint8_t before = TILE_GROUND_BARRED;
    uint8_t after = TILE_GROUND_BARRED;
    for (int32_t y = rows.first; y < rows.end; y++, raster->rows_drawn++) {
        const float middle = (float)(y - y % block) * AREA_CELL_METRES + metres / 2;
        const float down = max_float(fabsf(middle - center.y) - margin, 0);
        const float half = sqrtf(max_float(reach * reach - down * down, 0)) + margin;
        const AreaCellSpan columns = blocks_between(center.x - half, center.x + half, block);
        for (uint8_t *ground = &raster->grounds[y][columns.first]; ground < &raster->grounds[y][columns.end];
             ground++) {
            if (raster->costs[*ground] >= disc->cost) continue;
            if (*ground != before) after = ground_of(raster, disc->cost, 0, raster->directions[*ground]);
            before = *ground;
            *ground = after;
            raster->even = false;
        }
    }
}

static void draw_gate_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    TileRaster *raster = context;
    raster->has_tolls = true;
    draw_on(raster, raster->tolled, a, b, radius);
}

/* Fills in an area cell that lies inside a gate. Returns whether it then has a tolled cell. */
static bool fill_tolled_cells(TileRaster *raster, int32_t x, int32_t y, Vec2 center)
{
    const uint64_t bits = ((1ULL << CELLS_PER_AREA_CELL) - 1) << (uint32_t)(x * CELLS_PER_AREA_CELL % 64);
    const Terrain *terrain = raster->terrain;
    const bool inside = box_contains(level_bounds(terrain->level), center) &&
                        !view_is_open(terrain->level, terrain_toll_view(terrain), center);
    bool any = false;
    for (int32_t row = y * CELLS_PER_AREA_CELL; row < min_int((y + 1) * CELLS_PER_AREA_CELL, RASTER_CELLS); row++) {
        uint64_t *word = &raster->tolled[row][x * CELLS_PER_AREA_CELL / 64];
        if (inside) *word |= bits;
        any |= (*word & bits) != 0;
    }
    return any;
}

/* Where a body touches a gate is drawn as finely as the walls, and what it pays there as coarsely as the areas. */
static void draw_tolls(TileRaster *raster, Box near)
{
    const Terrain *terrain = raster->terrain;
    const LevelView view = terrain_toll_view(terrain);
    memset(raster->tolled, 0, sizeof raster->tolled);
    memset(raster->drawn, 0, sizeof raster->drawn);
    view_visit_walls(terrain->level, view, near, draw_gate_wall, raster);
    raster->has_tolls |= view_toll_at(terrain->level, view, raster->origin, terrain->radius) > 0;
    for (int32_t y = 0; raster->has_tolls && y < RASTER_AREA_CELLS; y++, raster->area_cells_drawn += 4)
        for (int32_t x = 0; x < RASTER_AREA_CELLS; x++) {
            const Vec2 center = box_center(area_cells_box(raster, (AreaCellRect){x, y, 1, 1}));
            if (!fill_tolled_cells(raster, x, y, center)) continue;
            float toll = view_toll_at(terrain->level, view, center, terrain->radius);
            if (toll == 0)
                toll = view_toll_at(terrain->level, view, center, terrain->radius + CELLS_PER_AREA_CELL * CELL_METRES);
            raster->toll_grounds[y][x] = ground_of(raster, raster->costs[raster->grounds[y][x]], toll,
                                                   raster->directions[raster->grounds[y][x]]);
            raster->area_cells_drawn++;
        }
}

bool tile_raster_meets(const TileRaster *raster, const LevelCrossing *crossing)
{
    const Box tile = {raster->origin, vec_add(raster->origin, vec(TILE_METRES, TILE_METRES))};
    const Box box = crossing_bounds(&crossing->way);
    const Vec2 shift = crossing->way.shift;
    return crossing_is_in(crossing, view_with(VIEW_LIVE, raster->terrain->mask.passes)) &&
           (box_overlaps(box, tile) || box_overlaps(box_shifted(box, shift), tile));
}

void tile_raster_draw(TileRaster *raster, const Terrain *terrain, Vec2 origin)
{
    memset(raster, 0, sizeof *raster);
    raster->terrain = terrain;
    raster->origin = origin;
    raster->costs[TILE_GROUND_BARRED] = BARRED_COST;
    raster->ground_count = 1;
    raster->even = true;
    const Box box = {origin, vec_add(origin, vec(TILE_METRES, TILE_METRES))};
    const Box near = box_grow(box, terrain->radius + TIGHT_PLAY + 2 * CELL_METRES);
    view_visit_walls(terrain->level, terrain_view(terrain), near, draw_wall, raster);
    memset(raster->drawn, 0, sizeof raster->drawn);
    view_visit_walls(terrain->level, terrain_view(terrain), near, carve_gaps_of_wall, raster);
    draw_areas(raster);
    for (int32_t i = 0; i < terrain->disc_count; i++) draw_disc(raster, &terrain->discs[i]);
    for (int32_t i = 0; i < terrain->level->crossings.count; i++)
        raster->has_crossings |= tile_raster_meets(raster, &terrain->level->crossings.items[i]);
    if (level_has_gates(terrain->level)) draw_tolls(raster, near);
}

/* The first cell to the right of this one whose bit differs, or RASTER_CELLS. */
static int32_t bit_run_end(const uint64_t *row, int32_t x)
{
    int32_t word = x / 64;
    const uint64_t flip = row[word] >> (uint32_t)(x % 64) & 1U ? UINT64_MAX : 0;
    uint64_t others = (row[word] ^ flip) & UINT64_MAX << (uint32_t)(x % 64);
    while (others == 0 && ++word < RASTER_WORDS) others = row[word] ^ flip;
    return others ? min_int(64 * word + __builtin_ctzll(others), RASTER_CELLS) : RASTER_CELLS;
}

int32_t tile_raster_run_end(const TileRaster *raster, int32_t x, int32_t y)
{
    const uint8_t ground = tile_raster_ground(raster, x, y);
    const int32_t end = bit_run_end(raster->walls[y], x);
    if (ground == TILE_GROUND_WALL || (raster->even && !raster->has_tolls)) return end;
    do {
        const int32_t next_area_cell = (x / CELLS_PER_AREA_CELL + 1) * CELLS_PER_AREA_CELL;
        x = raster->has_tolls ? min_int(next_area_cell, bit_run_end(raster->tolled[y], x)) : next_area_cell;
    } while (x < end && tile_raster_ground(raster, x, y) == ground);
    return min_int(x, end);
}

bool tile_raster_row_repeats(const TileRaster *raster, int32_t y)
{
    if (y == 0 || memcmp(raster->walls[y], raster->walls[y - 1], sizeof *raster->walls) != 0 ||
        (raster->has_tolls && memcmp(raster->tolled[y], raster->tolled[y - 1], sizeof *raster->tolled) != 0))
        return false;
    const int32_t area_cell = y / CELLS_PER_AREA_CELL;
    return y % CELLS_PER_AREA_CELL != 0 ||
           (memcmp(raster->grounds[area_cell], raster->grounds[area_cell - 1], RASTER_AREA_CELLS) == 0 &&
            memcmp(raster->toll_grounds[area_cell], raster->toll_grounds[area_cell - 1], RASTER_AREA_CELLS) == 0);
}
