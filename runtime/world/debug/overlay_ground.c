/* Overlays that shade the ground: by how crowded it is, and by who may walk on it. */
#include "crowd/store/crowd_search.h"
#include "world/debug/overlays.h"

#include <stdlib.h>

/* ---- Density ---- */

static const float SMOOTHING = 0.9F;     /* m: the standard deviation of the blur */
static const float FINEST_CELL = 0.125F; /* m */
static const float SAMPLE_SIDE = 8;      /* m */

enum { MOST_CELLS = 40000, MOST_COUNTED = 120000, MOST_SAMPLES = 2500, MOST_IN_SAMPLE = 400, MOST_TAPS = 24 };

static const float BANDS[] = {0.1F, 0.25F, 0.5F, 1, 1.5F, 2, 3, 4}; /* people per m² */

static const LegendEntry DENSITY[] = {{"0.1 per m²", 0x3B4CC0}, {"0.25", 0x2E8FD8},      {"0.5", 0x2CC5B0},
                                      {"1", 0x8FDD4A},          {"1.5", 0xF5DC32},       {"2", 0xFA9A28},
                                      {"3", 0xEE4426},          {"4 and more", 0xFF7AD9}};

typedef struct DensityMap {
    DebugGrid grid;
    float *cells; /* people per m² */
    int32_t counted, most;
} DensityMap;

/* Shares an agent among the four nearest cells, so that the map does not jump as it walks. */
static bool add_to_cells(void *context, int32_t slot, Vec2 position)
{
    (void)slot;
    DensityMap *map = context;
    const DebugGrid *grid = &map->grid;
    const Vec2 at = vec_scale(vec_sub(position, grid->origin), 1 / grid->spacing);
    const Vec2 corner = vec(floorf(at.x - 0.5F), floorf(at.y - 0.5F));
    const Vec2 share = vec_sub(vec(at.x - 0.5F, at.y - 0.5F), corner);
    for (int32_t i = 0; i < 4; i++) {
        const int32_t column = clamp_int((int32_t)corner.x + i % 2, 0, grid->columns - 1);
        const int32_t row = clamp_int((int32_t)corner.y + i / 2, 0, grid->rows - 1);
        map->cells[row * grid->columns + column] +=
            (i % 2 ? share.x : 1 - share.x) * (i / 2 ? share.y : 1 - share.y) / (grid->spacing * grid->spacing);
    }
    return ++map->counted < map->most;
}

static bool count_only(void *context, int32_t slot, Vec2 position)
{
    (void)slot;
    (void)position;
    DensityMap *map = context;
    return ++map->counted < map->most;
}

/* Along rows, or with the two strides swapped along columns. */
static void blur(const float *from, float *to, float spacing, const int32_t counts[2], const int32_t strides[2])
{
    const int32_t taps = min_int((int32_t)(2.5F * SMOOTHING / spacing), MOST_TAPS);
    float weights[MOST_TAPS + 1] = {0};
    float sum = 0;
    for (int32_t tap = 0; tap <= taps; tap++) {
        const float deviations = (float)tap * spacing / SMOOTHING;
        const float bell = 1 - deviations * deviations / 9; /* its cube has about that deviation */
        weights[tap] = bell * bell * bell;
        sum += (tap ? 2.0F : 1.0F) * weights[tap];
    }
    for (int32_t line = 0; line < counts[1]; line++) {
        for (int32_t at = 0; at < counts[0]; at++) {
            float total = 0;
            for (int32_t other = max_int(at - taps, 0); other <= min_int(at + taps, counts[0] - 1); other++)
                total += weights[abs(other - at)] * from[line * strides[1] + other * strides[0]];
            to[line * strides[1] + at * strides[0]] = total / sum;
        }
    }
}

static bool clear_density_map(DebugDraw *draw, DensityMap *map, DebugGrid grid)
{
    const int64_t floats = 2 * (int64_t)grid.columns * grid.rows;
    draw->out_of_memory |= !ARRAY_RESERVE(draw->memory, draw->state->cells, floats);
    if (draw->out_of_memory) return false;
    *map = (DensityMap){grid, draw->state->cells.items, 0, MOST_COUNTED};
    memset(map->cells, 0, (size_t)floats * sizeof(float));
    return true;
}

/* False when there are too many in view. */
static bool count_everybody(const DebugDraw *draw, DensityMap *map)
{
    const DebugGrid *grid = &map->grid;
    const Box box = {grid->origin, debug_grid_point(grid, (float)grid->columns, (float)grid->rows)};
    if (!crowd_visit(draw->crowd, box, add_to_cells, map)) return false;
    float *spare = map->cells + (ptrdiff_t)grid->columns * grid->rows;
    blur(map->cells, spare, grid->spacing, (int32_t[]){grid->columns, grid->rows}, (int32_t[]){1, grid->columns});
    blur(spare, map->cells, grid->spacing, (int32_t[]){grid->rows, grid->columns}, (int32_t[]){grid->columns, 1});
    return true;
}

static void count_samples(const DebugDraw *draw, DensityMap *map)
{
    const DebugGrid *grid = &map->grid;
    const float side = min_float(SAMPLE_SIDE, grid->spacing);
    map->most = MOST_IN_SAMPLE;
    for (int32_t row = 0; row < grid->rows; row++) {
        for (int32_t column = 0; column < grid->columns; column++) {
            map->counted = 0;
            const Vec2 middle = debug_grid_point(grid, (float)column + 0.5F, (float)row + 0.5F);
            crowd_visit(draw->crowd, box_around(middle, side / 2), count_only, map);
            map->cells[row * grid->columns + column] = (float)map->counted / (side * side);
        }
    }
}

/* -1 below the first. */
static int32_t band_of(float density)
{
    int32_t band = -1;
    while (band + 1 < COUNT_OF(BANDS) && density >= BANDS[band + 1]) band++;
    return band;
}

static void draw_bands(DebugDraw *draw, const DensityMap *map)
{
    const DebugGrid *grid = &map->grid;
    for (int32_t row = 0; row < grid->rows; row++) {
        const float *cells = map->cells + (ptrdiff_t)row * grid->columns;
        for (int32_t first = 0, end = 0; first < grid->columns; first = end) {
            const int32_t band = band_of(cells[first]);
            while (end < grid->columns && band_of(cells[end]) == band) end++;
            const Box run = {debug_grid_point(grid, (float)first, (float)row),
                             debug_grid_point(grid, (float)end, (float)row + 1)};
            if (band >= 0) debug_draw_box(draw, (MarkStyle){band, min_float(0.4F + 0.1F * (float)band, 0.85F), 0}, run);
        }
    }
}

static void draw_density(DebugDraw *draw)
{
    if (!debug_sees_ground(draw)) return;
    /* Those just out of view count too. */
    const Box ground =
        box_common(box_grow(draw->ground, 2.5F * SMOOTHING), box_common(level_bounds(draw->crowd->level), draw->slot));
    DensityMap map;
    if (!clear_density_map(draw, &map, debug_grid_over(ground, max_float(3 * draw->pixel, FINEST_CELL), MOST_CELLS)))
        return;
    if (!count_everybody(draw, &map)) {
        if (!clear_density_map(draw, &map, debug_grid_over(ground, SAMPLE_SIDE / 2, MOST_SAMPLES))) return;
        count_samples(draw, &map);
        debug_cut_short(draw);
    }
    draw_bands(draw, &map);
}

DEFINE_OVERLAY(OVERLAY_DENSITY, "density", draw_density, DENSITY);

/* ---- Area masks ---- */

enum { MOST_PROBES = 9000, BISECTIONS = 4 };

/* Each mask is hatched in its own colour and direction, so that they can be told apart where they overlap. */
static const LegendEntry MASKS[] = {{"barred", 0xFF5555},
                                    {"barred to a second kind", 0xFFC040},
                                    {"barred to a third", 0xD890FF},
                                    {"barred to a fourth", 0x4FD8F0}};
static const Vec2 HATCHES[] = {{1, 1}, {1, -1}, {1, 0}, {0, 1}};

typedef struct Hatching {
    DebugDraw *draw;
    const AreaMask *mask;
    int32_t entry;
    float longest; /* the length of the longest stroke */
    Vec2 middle;   /* its middle, for the label */
} Hatching;

static bool is_barred(const Hatching *hatching, Vec2 point)
{
    const Level *level = hatching->draw->crowd->level;
    return level_is_open(level, point) && !level_allows(level, hatching->mask, point);
}

static Vec2 find_border(const Hatching *hatching, Vec2 barred, Vec2 other)
{
    for (int32_t i = 0; i < BISECTIONS; i++) {
        const Vec2 middle = vec_lerp(barred, other, 0.5F);
        *(is_barred(hatching, middle) ? &barred : &other) = middle;
    }
    return barred;
}

static void hatch_line(Hatching *hatching, Box box, Vec2 first, Vec2 step)
{
    Vec2 start = first;
    bool drawing = false;
    for (Vec2 at = first; drawing || box_contains(box, at); at = vec_add(at, step)) {
        const bool barred = box_contains(box, at) && is_barred(hatching, at);
        if (barred && !drawing) start = find_border(hatching, at, vec_sub(at, step));
        if (drawing && !barred) {
            const Vec2 end = find_border(hatching, vec_sub(at, step), at);
            debug_draw_line(hatching->draw, (MarkStyle){hatching->entry, 0.75F, 1.5F}, start, end);
            if (vec_distance(start, end) > hatching->longest) hatching->middle = vec_lerp(start, end, 0.5F);
            hatching->longest = max_float(hatching->longest, vec_distance(start, end));
        }
        drawing = barred;
    }
}

static void hatch(DebugDraw *draw, int32_t entry, const AreaMask *mask, const Name *kind, int32_t others)
{
    Hatching hatching = {draw, mask, entry, 0, vec(0, 0)};
    const DebugGrid grid = debug_grid_over(draw->ground, 7 * draw->pixel, MOST_PROBES);
    const Box box = {grid.origin, debug_grid_point(&grid, (float)grid.columns, (float)grid.rows)};
    const Vec2 step = vec_scale(HATCHES[entry], grid.spacing);
    /* A line starts at each point of the grid that no other line reaches. */
    for (int32_t row = 0; row < grid.rows; row++) {
        for (int32_t column = 0; column < grid.columns; column++) {
            const Vec2 point = debug_grid_point(&grid, (float)column + 0.5F, (float)row + 0.5F);
            if (!box_contains(box, vec_sub(point, step))) hatch_line(&hatching, box, point, step);
        }
    }
    if (hatching.longest == 0) return;
    if (others == 0) DEBUG_DRAW_LABEL(draw, entry, hatching.middle, "no %s", kind ? kind->text : "entry");
    else DEBUG_DRAW_LABEL(draw, entry, hatching.middle, "no %s, nor %d more", name_text(kind), others);
}

static bool have_one_mask(const Traits *a, const Traits *b)
{
    return a->areas == b->areas && a->avoid_areas == b->avoid_areas;
}

static void draw_masks(DebugDraw *draw)
{
    if (!debug_sees_ground(draw)) return;
    const Profiles *profiles = &draw->crowd->profiles;
    if (draw->only_slot) {
        const Profile *profile = draw->crowd->agents[draw->only_slot].profile;
        if (mask_is_restricted(&profile->mask)) hatch(draw, 0, &profile->mask, profile->kind->name, 0);
        return;
    }
    const Kind *shown[COUNT_OF(MASKS)];
    int32_t others[COUNT_OF(MASKS)] = {0}; /* kinds with the same mask */
    int32_t count = 0;
    for (int32_t i = 0; i < profiles->kinds.count; i++) {
        const Kind *kind = profiles->kinds.items[i];
        const AreaMask mask = traits_mask(&kind->traits);
        if (!mask_is_restricted(&mask) || (draw->kind && draw->kind != kind)) continue;
        int32_t alike = 0;
        while (alike < count && !have_one_mask(&shown[alike]->traits, &kind->traits)) alike++;
        if (alike < count) others[alike]++;
        else if (count < COUNT_OF(MASKS)) shown[count++] = kind;
        else debug_cut_short(draw);
    }
    for (int32_t i = 0; i < count; i++) {
        const AreaMask mask = traits_mask(&shown[i]->traits);
        hatch(draw, i, &mask, shown[i]->name, others[i]);
    }
}

DEFINE_OVERLAY(OVERLAY_MASKS, "masks", draw_masks, MASKS);
