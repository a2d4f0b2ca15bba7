/* Overlays that shade the ground: by how crowded it is, and by who may walk on it. */
#include "crowd/store/crowd_search.h"
#include "world/debug/overlays.h"

#include <stdlib.h>

/* ---- Density ---- */

static const float SMOOTHING = 0.9F;     /* m: the deviation of the blur */
static const float FINEST_CELL = 0.125F; /* m */
static const float SAMPLE_SIDE = 8;      /* m */

enum { MOST_CELLS = 40000, MOST_COUNTED = 120000, MOST_SAMPLES = 2500, MOST_IN_SAMPLE = 400, MOST_TAPS = 24 };

static const float BANDS[] = {0.1F, 0.25F, 0.5F, 1, 1.5F, 2, 3, 4}; /* people per m² */

static const LegendEntry DENSITY[] = {{"0.1 per m²", 0x3B4CC0}, {"0.25", 0x2E8FD8},      {"0.5", 0x2CC5B0},
                                      {"1", 0x8FDD4A},          {"1.5", 0xF5DC32},       {"2", 0xFA9A28},
                                      {"3", 0xEE4426},          {"4 and more", 0xFF7AD9}};

typedef struct Heat {
    Lattice lattice;
    float *cells; /* people per m² */
    int32_t counted, most;
} Heat;

/* Shares a person among the four nearest cells, so that the map does not jump as they walk. */
static bool count_person(void *context, int32_t slot, Vec2 position)
{
    (void)slot;
    Heat *heat = context;
    const Lattice *lattice = &heat->lattice;
    const Vec2 at = vec_scale(vec_sub(position, lattice->origin), 1 / lattice->spacing);
    const Vec2 corner = vec(floorf(at.x - 0.5F), floorf(at.y - 0.5F));
    const Vec2 share = vec_sub(vec(at.x - 0.5F, at.y - 0.5F), corner);
    for (int32_t i = 0; i < 4; i++) {
        const int32_t column = clamp_int((int32_t)corner.x + i % 2, 0, lattice->columns - 1);
        const int32_t row = clamp_int((int32_t)corner.y + i / 2, 0, lattice->rows - 1);
        heat->cells[row * lattice->columns + column] +=
            (i % 2 ? share.x : 1 - share.x) * (i / 2 ? share.y : 1 - share.y) / (lattice->spacing * lattice->spacing);
    }
    return ++heat->counted < heat->most;
}

static bool count_only(void *context, int32_t slot, Vec2 position)
{
    (void)slot;
    (void)position;
    Heat *heat = context;
    return ++heat->counted < heat->most;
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

static bool lay_out_heat(Sketch *sketch, Heat *heat, Lattice lattice)
{
    const int64_t floats = 2 * (int64_t)lattice.columns * lattice.rows;
    sketch->out_of_memory |= !ARRAY_RESERVE(sketch->memory, sketch->book->cells, floats);
    if (sketch->out_of_memory) return false;
    *heat = (Heat){lattice, sketch->book->cells.items, 0, MOST_COUNTED};
    memset(heat->cells, 0, (size_t)floats * sizeof(float));
    return true;
}

/* False when there are too many in view. */
static bool count_everybody(const Sketch *sketch, Heat *heat)
{
    const Lattice *lattice = &heat->lattice;
    const Box box = {lattice->origin, lattice_point(lattice, (float)lattice->columns, (float)lattice->rows)};
    if (!crowd_visit(sketch->crowd, box, count_person, heat)) return false;
    float *spare = heat->cells + (ptrdiff_t)lattice->columns * lattice->rows;
    blur(heat->cells, spare, lattice->spacing, (int32_t[]){lattice->columns, lattice->rows},
         (int32_t[]){1, lattice->columns});
    blur(spare, heat->cells, lattice->spacing, (int32_t[]){lattice->rows, lattice->columns},
         (int32_t[]){lattice->columns, 1});
    return true;
}

static void count_samples(const Sketch *sketch, Heat *heat)
{
    const Lattice *lattice = &heat->lattice;
    const float side = min_float(SAMPLE_SIDE, lattice->spacing);
    heat->most = MOST_IN_SAMPLE;
    for (int32_t row = 0; row < lattice->rows; row++) {
        for (int32_t column = 0; column < lattice->columns; column++) {
            heat->counted = 0;
            const Vec2 middle = lattice_point(lattice, (float)column + 0.5F, (float)row + 0.5F);
            crowd_visit(sketch->crowd, box_around(middle, side / 2), count_only, heat);
            heat->cells[row * lattice->columns + column] = (float)heat->counted / (side * side);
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

static void draw_bands(Sketch *sketch, const Heat *heat)
{
    const Lattice *lattice = &heat->lattice;
    for (int32_t row = 0; row < lattice->rows; row++) {
        const float *cells = heat->cells + (ptrdiff_t)row * lattice->columns;
        for (int32_t first = 0, end = 0; first < lattice->columns; first = end) {
            const int32_t band = band_of(cells[first]);
            while (end < lattice->columns && band_of(cells[end]) == band) end++;
            const Box run = {lattice_point(lattice, (float)first, (float)row),
                             lattice_point(lattice, (float)end, (float)row + 1)};
            if (band >= 0) sketch_box(sketch, (Ink){band, min_float(0.4F + 0.1F * (float)band, 0.85F), 0}, run);
        }
    }
}

static void draw_density(Sketch *sketch)
{
    if (!sketch_sees_ground(sketch)) return;
    /* Those just out of view count too. */
    const Box ground = box_common(box_grow(sketch->ground, 2.5F * SMOOTHING), level_bounds(sketch->crowd->level));
    Heat heat;
    if (!lay_out_heat(sketch, &heat, lattice_over(ground, max_float(3 * sketch->pixel, FINEST_CELL), MOST_CELLS)))
        return;
    if (!count_everybody(sketch, &heat)) {
        if (!lay_out_heat(sketch, &heat, lattice_over(ground, SAMPLE_SIDE / 2, MOST_SAMPLES))) return;
        count_samples(sketch, &heat);
        sketch_cut_short(sketch);
    }
    draw_bands(sketch, &heat);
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
    Sketch *sketch;
    const AreaMask *mask;
    int32_t entry;
    float longest; /* of the strokes, and */
    Vec2 middle;   /* its middle, for the label */
} Hatching;

static bool is_barred(const Hatching *hatching, Vec2 point)
{
    const Level *level = hatching->sketch->crowd->level;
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
            sketch_line(hatching->sketch, (Ink){hatching->entry, 0.75F, 1.5F}, start, end);
            if (vec_distance(start, end) > hatching->longest) hatching->middle = vec_lerp(start, end, 0.5F);
            hatching->longest = max_float(hatching->longest, vec_distance(start, end));
        }
        drawing = barred;
    }
}

static void hatch(Sketch *sketch, int32_t entry, const AreaMask *mask, const Name *kind, int32_t others)
{
    Hatching hatching = {sketch, mask, entry, 0, vec(0, 0)};
    const Lattice lattice = lattice_over(sketch->ground, 7 * sketch->pixel, MOST_PROBES);
    const Box box = {lattice.origin, lattice_point(&lattice, (float)lattice.columns, (float)lattice.rows)};
    const Vec2 step = vec_scale(HATCHES[entry], lattice.spacing);
    /* A line starts at each point of the lattice that no line comes to. */
    for (int32_t row = 0; row < lattice.rows; row++) {
        for (int32_t column = 0; column < lattice.columns; column++) {
            const Vec2 point = lattice_point(&lattice, (float)column + 0.5F, (float)row + 0.5F);
            if (!box_contains(box, vec_sub(point, step))) hatch_line(&hatching, box, point, step);
        }
    }
    if (hatching.longest == 0) return;
    if (others == 0) SKETCH_LABEL(sketch, entry, hatching.middle, "no %s", kind ? kind->text : "entry");
    else SKETCH_LABEL(sketch, entry, hatching.middle, "no %s, nor %d more", name_text(kind), others);
}

static bool have_one_mask(const Traits *a, const Traits *b)
{
    return a->areas == b->areas && a->avoid_areas == b->avoid_areas;
}

static void draw_masks(Sketch *sketch)
{
    if (!sketch_sees_ground(sketch)) return;
    const Profiles *profiles = &sketch->crowd->profiles;
    if (sketch->only) {
        const Profile *profile = sketch->crowd->agents[sketch->only].profile;
        if (mask_bars_ground(&profile->mask)) hatch(sketch, 0, &profile->mask, profile->kind->name, 0);
        return;
    }
    const Kind *shown[COUNT_OF(MASKS)];
    int32_t others[COUNT_OF(MASKS)] = {0}; /* kinds with the same mask */
    int32_t count = 0;
    for (int32_t i = 0; i < profiles->kinds.count; i++) {
        const Kind *kind = profiles->kinds.items[i];
        const AreaMask mask = traits_mask(&kind->traits);
        if (!mask_bars_ground(&mask) || (sketch->kind && sketch->kind != kind)) continue;
        int32_t alike = 0;
        while (alike < count && !have_one_mask(&shown[alike]->traits, &kind->traits)) alike++;
        if (alike < count) others[alike]++;
        else if (count < COUNT_OF(MASKS)) shown[count++] = kind;
        else sketch_cut_short(sketch);
    }
    for (int32_t i = 0; i < count; i++) {
        const AreaMask mask = traits_mask(&shown[i]->traits);
        hatch(sketch, i, &mask, shown[i]->name, others[i]);
    }
}

DEFINE_OVERLAY(OVERLAY_MASKS, "masks", draw_masks, MASKS);
