#include "nav/graph/stencil.h"

/* Keeps a gap of exactly a body's width shut. */
static const double HAIR = 0.001;
/* Keeps a plot out of an area that only touches it. */
static const float PLOT_INSET = 0.004F;

typedef struct CellSpan {
    double low, high;
} CellSpan;

/* Cells are counted from the level's origin and in doubles, so that two tiles agree on the cells that they share. */
static int32_t first_cell_from(double metres, float origin)
{
    const double cell = ceil(metres * CELLS_PER_METRE - 0.5) - (double)origin * CELLS_PER_METRE;
    if (cell < 0) return 0;
    return cell > STENCIL_CELLS ? STENCIL_CELLS : (int32_t)cell;
}

static void fill_cells(uint64_t *row, int32_t begin, int32_t end)
{
    for (int32_t word = begin / 64; begin < end; word++) {
        const int32_t stop = min_int(end, 64 * (word + 1));
        row[word] |= UINT64_MAX >> (uint32_t)(64 - (stop - begin)) << (uint32_t)(begin % 64);
        begin = stop;
    }
}

static void widen(CellSpan *span, double x)
{
    if (x < span->low) span->low = x;
    if (x > span->high) span->high = x;
}

static inline void cut_disc(CellSpan *span, Vec2 center, double reach, double y)
{
    const double squared = reach * reach - (y - center.y) * (y - center.y);
    if (squared <= 0) return;
    const double half = sqrt(squared);
    widen(span, center.x - half);
    widen(span, center.x + half);
}

/* All points within reach of a segment that does not run upward. */
typedef struct Capsule {
    Vec2 top, bottom;
    double reach, slope;
    double flank_x, flank_y; /* from the segment to one of its flanks */
} Capsule;

static Capsule capsule_of(Vec2 a, Vec2 b, double reach)
{
    Capsule capsule = {.top = a.y < b.y ? a : b, .bottom = a.y < b.y ? b : a, .reach = reach};
    const double across = (double)capsule.bottom.x - capsule.top.x;
    const double down = (double)capsule.bottom.y - capsule.top.y;
    if (down == 0) return capsule;
    const double scale = reach / sqrt(across * across + down * down);
    capsule.slope = across / down;
    capsule.flank_x = down * scale;
    capsule.flank_y = -across * scale;
    return capsule;
}

static CellSpan cut_capsule(const Capsule *capsule, double y)
{
    CellSpan span = {INFINITY, -INFINITY};
    cut_disc(&span, capsule->top, capsule->reach, y);
    cut_disc(&span, capsule->bottom, capsule->reach, y);
    for (int32_t flank = -1; flank <= 1; flank += 2) {
        const double level = y - flank * capsule->flank_y;
        if (level >= capsule->top.y && level < capsule->bottom.y)
            widen(&span, capsule->top.x + flank * capsule->flank_x + (level - capsule->top.y) * capsule->slope);
    }
    return span;
}

/* The level names a long wall many times over. */
static bool was_drawn(Stencil *stencil, Vec2 a, Vec2 b, float radius)
{
    const uint64_t hash = hash_double(hash_double(0, a.x + 3 * b.x), a.y + 3 * b.y);
    DrawnWall *drawn = &stencil->drawn[hash % REMEMBERED_WALLS];
    const bool same = drawn->used && drawn->a.x == a.x && drawn->a.y == a.y && drawn->b.x == b.x && drawn->b.y == b.y &&
                      drawn->radius == radius;
    *drawn = (DrawnWall){a, b, radius, true};
    return same;
}

static void draw_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    Stencil *stencil = context;
    if (was_drawn(stencil, a, b, radius)) return;
    const Capsule capsule = capsule_of(a, b, (double)radius + stencil->terrain->radius + HAIR);
    const int32_t end = first_cell_from(capsule.bottom.y + capsule.reach, stencil->origin.y);
    for (int32_t row = first_cell_from(capsule.top.y - capsule.reach, stencil->origin.y); row < end; row++) {
        const CellSpan span = cut_capsule(&capsule, stencil->origin.y + (row + 0.5) / CELLS_PER_METRE);
        fill_cells(stencil->walls[row], first_cell_from(span.low, stencil->origin.x),
                   first_cell_from(span.high, stencil->origin.x));
        stencil->rows_drawn++;
    }
}

/* When a tile has more costs than Detour has areas, the nearest stands in. */
static uint8_t ground_of(Stencil *stencil, float cost)
{
    int32_t nearest = GROUND_BARRED;
    for (int32_t i = 0; i < stencil->ground_count; i++)
        if (fabsf(stencil->costs[i] - cost) < fabsf(stencil->costs[nearest] - cost)) nearest = i;
    if (stencil->costs[nearest] == cost || stencil->ground_count == GROUND_KINDS) return (uint8_t)nearest;
    stencil->costs[stencil->ground_count] = cost;
    return (uint8_t)stencil->ground_count++;
}

typedef struct Plots {
    int32_t x, y, width, height;
} Plots;

static Box plots_box(const Stencil *stencil, Plots plots)
{
    const float metres = CELLS_PER_PLOT * CELL_METRES;
    const Vec2 low = vec_along(stencil->origin, vec((float)plots.x, (float)plots.y), metres);
    return box_grow((Box){low, vec_along(low, vec((float)plots.width, (float)plots.height), metres)}, -PLOT_INSET);
}

/* Halves the tile until each part has one ground. A plot on an area's outline takes the dearer side. */
static void draw_grounds(Stencil *stencil)
{
    Plots stack[32] = {{0, 0, STENCIL_PLOTS, STENCIL_PLOTS}};
    for (int32_t depth = 1; depth > 0; stencil->plots_drawn++) {
        const Plots plots = stack[--depth];
        const Box box = plots_box(stencil, plots);
        if (plots.width * plots.height == 1 || level_ground_is_uniform(stencil->terrain->level, box)) {
            const uint8_t ground = ground_of(stencil, terrain_dearest_cost(stencil->terrain, box));
            for (int32_t y = plots.y; y < plots.y + plots.height; y++)
                memset(&stencil->grounds[y][plots.x], ground, (size_t)plots.width);
            stencil->even = stencil->even && ground == stencil->grounds[0][0];
            continue;
        }
        const int32_t dx = plots.width >= plots.height ? plots.width / 2 : 0;
        const int32_t dy = dx == 0 ? plots.height / 2 : 0;
        stack[depth++] = (Plots){plots.x + dx, plots.y + dy, plots.width - dx, plots.height - dy};
        stack[depth++] = (Plots){plots.x, plots.y, dx ? dx : plots.width, dy ? dy : plots.height};
    }
}

void stencil_draw(Stencil *stencil, const Terrain *terrain, Vec2 origin)
{
    memset(stencil, 0, sizeof *stencil);
    stencil->terrain = terrain;
    stencil->origin = origin;
    stencil->costs[GROUND_BARRED] = BARRED_COST;
    stencil->ground_count = 1;
    stencil->even = true;
    const Box box = {origin, vec_add(origin, vec(TILE_METRES, TILE_METRES))};
    level_visit_walls(terrain->level, box_grow(box, terrain->radius + 2 * CELL_METRES), draw_wall, stencil);
    draw_grounds(stencil);
}

int32_t stencil_run_end(const Stencil *stencil, int32_t x, int32_t y)
{
    const uint8_t ground = stencil_ground(stencil, x, y);
    const uint64_t flip = ground == GROUND_WALL ? UINT64_MAX : 0;
    int32_t word = x / 64;
    uint64_t others = (stencil->walls[y][word] ^ flip) & UINT64_MAX << (uint32_t)(x % 64);
    while (others == 0 && ++word < STENCIL_WORDS) others = stencil->walls[y][word] ^ flip;
    const int32_t end = others ? min_int(64 * word + __builtin_ctzll(others), STENCIL_CELLS) : STENCIL_CELLS;
    if (ground == GROUND_WALL || stencil->even) return end;
    for (int32_t plot = x / CELLS_PER_PLOT + 1; plot * CELLS_PER_PLOT < end; plot++)
        if (stencil->grounds[y / CELLS_PER_PLOT][plot] != ground) return plot * CELLS_PER_PLOT;
    return end;
}

bool stencil_row_repeats(const Stencil *stencil, int32_t y)
{
    if (y == 0 || memcmp(stencil->walls[y], stencil->walls[y - 1], sizeof *stencil->walls) != 0) return false;
    const int32_t plot = y / CELLS_PER_PLOT;
    return y % CELLS_PER_PLOT != 0 || memcmp(stencil->grounds[plot], stencil->grounds[plot - 1], STENCIL_PLOTS) == 0;
}
