#include "nav/graph/outliner.h"

enum { LEFT, RIGHT };

/* How far an outline may stray from the cells, across them. It may give up more ground than it takes. */
static const float MOST_CELLS_TAKEN = 0.75F;
static const float MOST_CELLS_GIVEN_UP = 3;

static bool add_runs(Outliner *outliner, Memory *memory, const Stencil *stencil, int32_t y)
{
    if (!ARRAY_RESERVE(memory, outliner->runs, outliner->runs.count + STENCIL_CELLS)) return false;
    for (int32_t left = 0, right = 0; left < STENCIL_CELLS; left = right) {
        right = stencil_run_end(stencil, left, y);
        Run run = {left, right, -1, -1, stencil_ground(stencil, left, y), false, false};
        if (run.ground == GROUND_WALL) continue;
        run.joined_left = left == 0 || stencil_ground(stencil, left - 1, y) != GROUND_WALL;
        run.joined_right = right == STENCIL_CELLS || stencil_ground(stencil, right, y) != GROUND_WALL;
        outliner->runs.items[outliner->runs.count++] = run;
    }
    return true;
}

static bool overlap(const Run *a, const Run *b) { return a->left < b->right && b->left < a->right; }

/* A joined side must stay straight, for the strips on either side of it to share one edge. */
static bool may_stack(const Run *a, const Run *b)
{
    return a->ground == b->ground && a->joined_left == b->joined_left && a->joined_right == b->joined_right &&
           (!a->joined_left || a->left == b->left) && (!a->joined_right || a->right == b->right);
}

/* Each run of the newest band continues the run above it, where neither overlaps any other. */
static void find_runs_above(Run *runs, int32_t first_above, int32_t first, int32_t end)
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
static void stack_runs(Run *runs, int32_t first, int32_t end)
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

static bool find_bands(Outliner *outliner, Memory *memory, const Stencil *stencil)
{
    outliner->runs.count = 0;
    outliner->bands[0] = (Band){0, 0};
    outliner->band_count = 1;
    for (int32_t y = 0; y < STENCIL_CELLS; y++) {
        if (stencil_row_repeats(stencil, y)) continue;
        const int32_t first_above = outliner->bands[outliner->band_count - 1].first_run;
        const int32_t first = outliner->runs.count;
        outliner->bands[outliner->band_count++] = (Band){y, first};
        if (!add_runs(outliner, memory, stencil, y)) return false;
        find_runs_above(outliner->runs.items, first_above, first, outliner->runs.count);
        stack_runs(outliner->runs.items, first, outliner->runs.count);
    }
    const Band bottom = {STENCIL_CELLS, outliner->runs.count};
    outliner->bands[outliner->band_count] = outliner->bands[outliner->band_count + 1] = bottom;
    return true;
}

static void add_rung(Outliner *outliner, int32_t y, const Run *a, const Run *b)
{
    outliner->rungs[outliner->rung_count++] = (Rung){y, {max_int(a->left, b->left), min_int(a->right, b->right)}};
}

/* Between two runs the rung is what they share, so that lines from rung to rung stay on open cells.
 * Returns the strip's last band. */
static int32_t find_rungs(Outliner *outliner, const Run *run, int32_t band)
{
    outliner->rung_count = 0;
    add_rung(outliner, outliner->bands[band].top, run, run);
    for (;; band++) {
        const int32_t top = outliner->bands[band].top;
        const int32_t bottom = outliner->bands[band + 1].top;
        if (bottom - top > 1) add_rung(outliner, top + 1, run, run);
        if (bottom - top > 2) add_rung(outliner, bottom - 1, run, run);
        const Run *below = run->below < 0 ? run : &outliner->runs.items[run->below];
        add_rung(outliner, bottom, run, below);
        if (below == run) return band;
        run = below;
    }
}

static void add_corner(Outliner *outliner, int32_t x, int32_t y)
{
    outliner->corners.items[outliner->corners.count++] = (Corner){.x = x, .y = y};
}

/* The farthest rung that one straight edge can reach. Each side gives up less than a third of a rung, so the two
 * never meet. */
static int32_t farthest_rung(const Outliner *outliner, int32_t from, int32_t side, float most_given_up)
{
    const int32_t step = side == LEFT ? 1 : -1;
    const Rung *start = &outliner->rungs[from];
    float least_slope = -INFINITY;
    float most_slope = INFINITY;
    int32_t farthest = from + step;
    for (int32_t i = farthest; i >= 0 && i < outliner->rung_count && least_slope <= most_slope; i += step) {
        const Rung *rung = &outliner->rungs[i];
        const float per_row = 1 / (float)(step * (rung->y - start->y));
        const float inward = (float)(step * (rung->x[side] - start->x[side]));
        if (inward * per_row >= least_slope && inward * per_row <= most_slope) farthest = i;
        const float spare = (float)(rung->x[RIGHT] - rung->x[LEFT] - 1) / 3;
        least_slope = max_float(least_slope, (inward - MOST_CELLS_TAKEN) * per_row);
        most_slope = min_float(most_slope, (inward + min_float(most_given_up, spare)) * per_row);
    }
    return farthest;
}

/* Down the left side, or up the right. */
static void add_side(Outliner *outliner, int32_t side, float most_given_up)
{
    const int32_t last = side == LEFT ? outliner->rung_count - 1 : 0;
    for (int32_t i = outliner->rung_count - 1 - last;; i = farthest_rung(outliner, i, side, most_given_up)) {
        add_corner(outliner, outliner->rungs[i].x[side], outliner->rungs[i].y);
        if (i == last) return;
    }
}

/* Along the top or bottom, a corner wherever a run of the band beyond it begins or ends. */
static void add_junctions(Outliner *outliner, const Rung *rung, int32_t band, bool rightward)
{
    const int32_t first = outliner->bands[band].first_run;
    const int32_t ends = 2 * (outliner->bands[band + 1].first_run - first);
    int32_t previous = -1;
    for (int32_t i = 0; i < ends; i++) {
        const int32_t end = rightward ? i : ends - 1 - i;
        const Run *run = &outliner->runs.items[first + end / 2];
        const int32_t x = end % 2 ? run->right : run->left;
        if (x > rung->x[LEFT] && x < rung->x[RIGHT] && x != previous) add_corner(outliner, x, rung->y);
        previous = x;
    }
}

static bool add_outline(Outliner *outliner, Memory *memory, const Stencil *stencil, const Run *run, int32_t band)
{
    const int32_t first = outliner->corners.count;
    if (!ARRAY_RESERVE(memory, outliner->corners, first + 4 * (STENCIL_CELLS + 1))) return false;
    const float most_given_up = min_float(MOST_CELLS_GIVEN_UP, 0.5F * stencil->terrain->radius * CELLS_PER_METRE);
    const int32_t last_band = find_rungs(outliner, run, band);
    add_side(outliner, LEFT, most_given_up);
    add_junctions(outliner, &outliner->rungs[outliner->rung_count - 1], last_band + 1, true);
    add_side(outliner, RIGHT, most_given_up);
    add_junctions(outliner, &outliner->rungs[0], band - 1, false);
    const Outline outline = {first, outliner->corners.count - first, run->ground};
    return ARRAY_PUSH(memory, outliner->outlines, outline);
}

bool outliner_trace(Outliner *outliner, Memory *memory, const Stencil *stencil)
{
    outliner->outlines.count = outliner->corners.count = 0;
    if (!find_bands(outliner, memory, stencil)) return false;
    for (int32_t band = 1; band < outliner->band_count; band++) {
        for (int32_t i = outliner->bands[band].first_run; i < outliner->bands[band + 1].first_run; i++) {
            const Run *run = &outliner->runs.items[i];
            if (run->above >= 0) continue;
            const Vec2 cell = stencil_center(stencil, run->left, outliner->bands[band].top);
            if (!level_is_open(stencil->terrain->level, cell)) continue;
            if (!add_outline(outliner, memory, stencil, run, band)) return false;
        }
    }
    return true;
}

void outliner_free(Outliner *outliner, Memory *memory)
{
    ARRAY_FREE(memory, outliner->outlines);
    ARRAY_FREE(memory, outliner->corners);
    ARRAY_FREE(memory, outliner->runs);
}
