#include "nav/graph/trapezoids.h"

/* In cells: the box round the end of a run through which a side must pass. */
static const float STRAY_ACROSS = 1, STRAY_DOWN = 0.5F;

/* Rows that are all alike, and their runs. */
typedef struct Band {
    int32_t top, bottom, first, end;
} Band;

static bool find_runs(TrapezoidTracer *tracer, Memory *memory, const TileRaster *raster, int32_t y)
{
    for (int32_t x = 0, end; x < RASTER_CELLS; x = end) {
        end = tile_raster_run_end(raster, x, y);
        const CellRun run = {x, end, .ground = tile_raster_ground(raster, x, y)};
        if (run.ground != TILE_GROUND_WALL && !ARRAY_PUSH(memory, tracer->runs, run)) return false;
    }
    return true;
}

static void pass_by(TracedSide *side, int32_t x, float down)
{
    const float left = (float)(x - side->top_x) - STRAY_ACROSS;
    const float right = left + 2 * STRAY_ACROSS;
    const float near = max_float(down - STRAY_DOWN, 1e-6F);
    const float far = down + STRAY_DOWN;
    side->least_slope = max_float(side->least_slope, left / (left < 0 ? near : far));
    side->most_slope = min_float(side->most_slope, right / (right > 0 ? near : far));
}

/* Returns whether its sides can reach down over the run. */
static bool extend(TracedTrapezoid *trapezoid, const CellRun *run, Band band)
{
    TracedTrapezoid longer = *trapezoid;
    longer.bottom = band.bottom;
    const float height = (float)(band.bottom - longer.top);
    for (int32_t i = LEFT_SIDE; i <= RIGHT_SIDE; i++) {
        TracedSide *side = &longer.sides[i];
        side->bottom_x = i == LEFT_SIDE ? run->left : run->right;
        pass_by(side, side->bottom_x, (float)(band.top - longer.top) + 0.5F);
        pass_by(side, side->bottom_x, height - 0.5F);
        const float slope = (float)(side->bottom_x - side->top_x) / height;
        if (slope < side->least_slope || slope > side->most_slope) return false;
    }
    *trapezoid = longer;
    return true;
}

/* Moves on to the next pair of runs that touch, one from each band. Both start one before their first. */
static bool next_overlap(const CellRun *runs, Band upper, Band lower, int32_t *above, int32_t *below)
{
    do {
        if (*above < upper.first) *above = upper.first, *below = lower.first;
        else if (runs[*above].right < runs[*below].right) ++*above;
        else ++*below;
        if (*above == upper.end || *below == lower.end) return false;
    } while (runs[*above].right <= runs[*below].left || runs[*below].right <= runs[*above].left);
    return true;
}

static bool assign_trapezoids(TrapezoidTracer *tracer, Memory *memory, Band upper, Band lower)
{
    CellRun *runs = tracer->runs.items;
    for (int32_t above = -1, below = -1; next_overlap(runs, upper, lower, &above, &below);) {
        if (runs[above].ground != runs[below].ground) continue;
        runs[above].below_count++;
        runs[below].above_count++;
        runs[below].above = above;
    }
    for (int32_t i = lower.first; i < lower.end; i++) {
        CellRun *run = &runs[i];
        if (run->above_count == 1 && runs[run->above].below_count == 1) {
            run->trapezoid = runs[run->above].trapezoid;
            if (extend(&tracer->trapezoids.items[run->trapezoid], run, lower)) continue;
        }
        TracedTrapezoid fresh = {
            lower.top, 0, {{run->left, 0, -INFINITY, INFINITY}, {run->right, 0, -INFINITY, INFINITY}}, run->ground};
        extend(&fresh, run, lower);
        run->trapezoid = tracer->trapezoids.count;
        if (!ARRAY_PUSH(memory, tracer->trapezoids, fresh)) return false;
    }
    return true;
}

static bool add_contact(TrapezoidTracer *tracer, Memory *memory, TrapezoidContact contact)
{
    return contact.pair[0] == contact.pair[1] || ARRAY_PUSH(memory, tracer->contacts, contact);
}

static bool find_contacts(TrapezoidTracer *tracer, Memory *memory, Band upper, Band lower)
{
    const CellRun *runs = tracer->runs.items;
    bool ok = true;
    for (int32_t above = -1, below = -1; next_overlap(runs, upper, lower, &above, &below);) {
        const CellRun *a = &runs[above];
        const CellRun *b = &runs[below];
        const int32_t left = max_int(a->left, b->left);
        const int32_t right = min_int(a->right, b->right);
        ok &= add_contact(tracer, memory,
                          (TrapezoidContact){{a->trapezoid, b->trapezoid}, left, right, lower.top, lower.top});
    }
    for (int32_t i = lower.first + 1; i < lower.end; i++) {
        const int32_t x = runs[i].left;
        const TrapezoidContact contact = {{runs[i - 1].trapezoid, runs[i].trapezoid}, x, x, lower.top, lower.bottom};
        if (runs[i - 1].right == x) ok &= add_contact(tracer, memory, contact);
    }
    return ok;
}

bool trapezoids_trace(TrapezoidTracer *tracer, Memory *memory, const TileRaster *raster)
{
    tracer->trapezoids.count = tracer->contacts.count = tracer->runs.count = 0;
    for (Band upper = {0}; upper.bottom < RASTER_CELLS;) {
        Band lower = {upper.bottom, upper.bottom, upper.end, 0};
        do tracer->first_run[lower.bottom++] = lower.first;
        while (lower.bottom < RASTER_CELLS && tile_raster_row_repeats(raster, lower.bottom));
        if (!find_runs(tracer, memory, raster, lower.top)) return false;
        lower.end = tracer->runs.count;
        if (!assign_trapezoids(tracer, memory, upper, lower) || !find_contacts(tracer, memory, upper, lower))
            return false;
        upper = lower;
    }
    return true;
}

void trapezoids_free(TrapezoidTracer *tracer, Memory *memory)
{
    ARRAY_FREE(memory, tracer->trapezoids);
    ARRAY_FREE(memory, tracer->contacts);
    ARRAY_FREE(memory, tracer->runs);
}

int32_t trapezoids_at(const TrapezoidTracer *tracer, int32_t x, int32_t y)
{
    const CellRun *run = &tracer->runs.items[tracer->first_run[y]];
    while (run->right <= x) run++;
    return run->trapezoid;
}
