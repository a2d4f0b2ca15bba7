#include "nav/graph/contours.h"

enum { LEFT, RIGHT };

/* How far a contour may stray from the cells, across them. It may give up more ground than it takes. */
static const float MOST_CELLS_TAKEN = 0.75F;
static const float MOST_CELLS_GIVEN_UP = 3;

static bool add_runs(ContourTracer *tracer, Memory *memory, const TileRaster *raster, int32_t y)
{
    if (!ARRAY_RESERVE(memory, tracer->runs, tracer->runs.count + RASTER_CELLS)) return false;
    for (int32_t left = 0, right = 0; left < RASTER_CELLS; left = right) {
        right = tile_raster_run_end(raster, left, y);
        CellRun run = {left, right, -1, -1, tile_raster_ground(raster, left, y), false, false};
        if (run.ground == TILE_GROUND_WALL) continue;
        run.joined_left = left == 0 || tile_raster_ground(raster, left - 1, y) != TILE_GROUND_WALL;
        run.joined_right = right == RASTER_CELLS || tile_raster_ground(raster, right, y) != TILE_GROUND_WALL;
        tracer->runs.items[tracer->runs.count++] = run;
    }
    return true;
}

static bool overlap(const CellRun *a, const CellRun *b) { return a->left < b->right && b->left < a->right; }

/* A joined side must stay straight, for the strips on either side of it to share one edge. */
static bool may_stack(const CellRun *a, const CellRun *b)
{
    return a->ground == b->ground && a->joined_left == b->joined_left && a->joined_right == b->joined_right &&
           (!a->joined_left || a->left == b->left) && (!a->joined_right || a->right == b->right);
}

/* Each run of the newest band continues the run above it, where neither overlaps any other. */
static void find_runs_above(CellRun *runs, int32_t first_above, int32_t first, int32_t end)
{
    int32_t above = first_above;
    for (int32_t i = first; i < end; i++) {
        while (above < first && runs[above].right <= runs[i].left) above++;
        if (above == first || !overlap(&runs[above], &runs[i])) continue;
        const bool forks = (above + 1 < first && overlap(&runs[above + 1], &runs[i])) ||
                           (i > first && overlap(&runs[above], &runs[i - 1])) ||
                           (i + 1 < end && overlap(&runs[above], &runs[i + 1]));
        if (!forks && may_stack(&runs[above], &runs[i])) runs[i].above = above;
    }
}

/* Runs that are joined to each other go on together, or all begin new strips. */
static void stack_runs(CellRun *runs, int32_t first, int32_t end)
{
    while (first < end) {
        int32_t last = first;
        bool go_on = runs[first].above >= 0;
        while (runs[last].joined_right && last + 1 < end) go_on = runs[++last].above >= 0 && go_on;
        for (; first <= last; first++) {
            if (go_on) runs[runs[first].above].below = first;
            else runs[first].above = -1;
        }
    }
}

static bool find_bands(ContourTracer *tracer, Memory *memory, const TileRaster *raster)
{
    tracer->runs.count = 0;
    tracer->bands[0] = (ContourBand){0, 0};
    tracer->band_count = 1;
    for (int32_t y = 0; y < RASTER_CELLS; y++) {
        if (tile_raster_row_repeats(raster, y)) continue;
        const int32_t first_above = tracer->bands[tracer->band_count - 1].first_run;
        const int32_t first = tracer->runs.count;
        tracer->bands[tracer->band_count++] = (ContourBand){y, first};
        if (!add_runs(tracer, memory, raster, y)) return false;
        find_runs_above(tracer->runs.items, first_above, first, tracer->runs.count);
        stack_runs(tracer->runs.items, first, tracer->runs.count);
    }
    const ContourBand bottom = {RASTER_CELLS, tracer->runs.count};
    tracer->bands[tracer->band_count] = tracer->bands[tracer->band_count + 1] = bottom;
    return true;
}

static void add_section(ContourTracer *tracer, int32_t y, const CellRun *a, const CellRun *b)
{
    tracer->sections[tracer->section_count++] =
        (StripSection){y, {max_int(a->left, b->left), min_int(a->right, b->right)}};
}

/* Between two runs the section is what they share, so that lines from section to section stay on open cells.
 * Returns the strip's last band. */
static int32_t find_sections(ContourTracer *tracer, const CellRun *run, int32_t band)
{
    tracer->section_count = 0;
    add_section(tracer, tracer->bands[band].top, run, run);
    for (;; band++) {
        const int32_t top = tracer->bands[band].top;
        const int32_t bottom = tracer->bands[band + 1].top;
        if (bottom - top > 1) add_section(tracer, top + 1, run, run);
        if (bottom - top > 2) add_section(tracer, bottom - 1, run, run);
        const CellRun *below = run->below < 0 ? run : &tracer->runs.items[run->below];
        add_section(tracer, bottom, run, below);
        if (below == run) return band;
        run = below;
    }
}

static void add_corner(ContourTracer *tracer, int32_t x, int32_t y)
{
    tracer->corners.items[tracer->corners.count++] = (ContourVertex){.x = x, .y = y};
}

/* The farthest section that one straight edge can reach. Each side gives up less than a third of a section, so the two
 * never meet. */
static int32_t farthest_section(const ContourTracer *tracer, int32_t from, int32_t side, float most_given_up)
{
    const int32_t step = side == LEFT ? 1 : -1;
    const StripSection *start = &tracer->sections[from];
    float least_slope = -INFINITY;
    float most_slope = INFINITY;
    int32_t farthest = from + step;
    for (int32_t i = farthest; i >= 0 && i < tracer->section_count && least_slope <= most_slope; i += step) {
        const StripSection *section = &tracer->sections[i];
        const float per_row = 1 / (float)(step * (section->y - start->y));
        const float inward = (float)(step * (section->x[side] - start->x[side]));
        if (inward * per_row >= least_slope && inward * per_row <= most_slope) farthest = i;
        const float spare = (float)(section->x[RIGHT] - section->x[LEFT] - 1) / 3;
        least_slope = max_float(least_slope, (inward - MOST_CELLS_TAKEN) * per_row);
        most_slope = min_float(most_slope, (inward + min_float(most_given_up, spare)) * per_row);
    }
    return farthest;
}

/* Down the left side, or up the right. */
static void add_side(ContourTracer *tracer, int32_t side, float most_given_up)
{
    const int32_t last = side == LEFT ? tracer->section_count - 1 : 0;
    for (int32_t i = tracer->section_count - 1 - last;; i = farthest_section(tracer, i, side, most_given_up)) {
        add_corner(tracer, tracer->sections[i].x[side], tracer->sections[i].y);
        if (i == last) return;
    }
}

/* Along the top or bottom, a corner wherever a run of the band beyond it begins or ends. */
static void add_junctions(ContourTracer *tracer, const StripSection *section, int32_t band, bool rightward)
{
    const int32_t first = tracer->bands[band].first_run;
    const int32_t ends = 2 * (tracer->bands[band + 1].first_run - first);
    int32_t previous = -1;
    for (int32_t i = 0; i < ends; i++) {
        const int32_t end = rightward ? i : ends - 1 - i;
        const CellRun *run = &tracer->runs.items[first + end / 2];
        const int32_t x = end % 2 ? run->right : run->left;
        if (x > section->x[LEFT] && x < section->x[RIGHT] && x != previous) add_corner(tracer, x, section->y);
        previous = x;
    }
}

static bool add_contour(ContourTracer *tracer, Memory *memory, const TileRaster *raster, const CellRun *run,
                        int32_t band)
{
    const int32_t first = tracer->corners.count;
    if (!ARRAY_RESERVE(memory, tracer->corners, first + 4 * (RASTER_CELLS + 1))) return false;
    const float most_given_up = min_float(MOST_CELLS_GIVEN_UP, 0.5F * raster->terrain->radius * CELLS_PER_METRE);
    const int32_t last_band = find_sections(tracer, run, band);
    add_side(tracer, LEFT, most_given_up);
    add_junctions(tracer, &tracer->sections[tracer->section_count - 1], last_band + 1, true);
    add_side(tracer, RIGHT, most_given_up);
    add_junctions(tracer, &tracer->sections[0], band - 1, false);
    const Contour contour = {first, tracer->corners.count - first, run->ground};
    return ARRAY_PUSH(memory, tracer->contours, contour);
}

bool contours_trace(ContourTracer *tracer, Memory *memory, const TileRaster *raster)
{
    tracer->contours.count = tracer->corners.count = 0;
    if (!find_bands(tracer, memory, raster)) return false;
    for (int32_t band = 1; band < tracer->band_count; band++) {
        for (int32_t i = tracer->bands[band].first_run; i < tracer->bands[band + 1].first_run; i++) {
            const CellRun *run = &tracer->runs.items[i];
            if (run->above >= 0) continue;
            const Vec2 cell = tile_raster_center(raster, run->left, tracer->bands[band].top);
            if (!level_is_open(raster->terrain->level, cell)) continue;
            if (!add_contour(tracer, memory, raster, run, band)) return false;
        }
    }
    return true;
}

void contours_free(ContourTracer *tracer, Memory *memory)
{
    ARRAY_FREE(memory, tracer->contours);
    ARRAY_FREE(memory, tracer->corners);
    ARRAY_FREE(memory, tracer->runs);
}
