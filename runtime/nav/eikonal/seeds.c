/* Finds the nodes that a field starts from, for each piece of the goal: those from which the body can step into it,
 * or failing that those on its nearest sides. */
#include "level/walls/areas.h"
#include "level/walls/gates.h"
#include "nav/eikonal/solver.h"

#define STEP_CELLS 1.5F
#define DEEPEST 64.0F      /* m: how far into an obstacle a goal may lie */
#define FAR_SIDE_COST 2.0F /* m: added where a second wall is in the way of a goal that lies in an obstacle */
#define NUDGE 0.004F       /* m */

typedef enum SeedPass { PASS_ENTER, PASS_MEASURE, PASS_APPROACH } SeedPass;

static void add_seed(FieldSolver *solver, int32_t node, Vec2 at, float metres, float from_goal)
{
    const CellGrid *grid = &solver->solution.passages->grid;
    const float cost = ground_cost(solver_ground(solver, cell_grid_at(grid, at)));
    const uint32_t time = time_bits(metres * grid->cells_per_metre * cost);
    if (time < solver->times.items[node]) solver->times.items[node] = time;
    solver->solution.codes[node] = CODE_LAST;
    solver->solution.last_step = max_float(solver->solution.last_step, from_goal);
    CellSpan *seeds = &solver->progress.seeds;
    *seeds = (CellSpan){min_int(seeds->first, node), max_int(seeds->last, node)};
}

/* A goal's outline often lies on a wall or on the edge of an area. A point just within it says on which side it is. */
static bool find_inner_point(const FieldSolver *solver, const Piece *piece, Vec2 at, Vec2 nearest, Vec2 *out_inner)
{
    const float nudge = max_float(NUDGE, 4 * solver->level->slop);
    const bool has_inside = piece->area > nudge * vec_distance(piece->bounds.low, piece->bounds.high);
    *out_inner = vec_along(nearest, vec_unit(vec_sub(nearest, at)), has_inside ? nudge : -nudge);
    return !has_inside || piece_contains(piece, *out_inner);
}

static void consider(FieldSolver *solver, const Piece *piece, int32_t node, Vec2 at, Work *work)
{
    SolverProgress *progress = &solver->progress;
    const Level *level = solver->level;
    const Passages *passages = solver->solution.passages;
    const LevelView view = passages->view;
    const Vec2 nearest = piece_nearest(piece, at);
    const float distance = vec_distance(nearest, at);
    *work -= WORK_STEP + piece->corner_count * WORK_DISTANCE;
    Vec2 inner = at;
    if (distance > progress->reach || (distance > 0 && !find_inner_point(solver, piece, at, nearest, &inner))) return;
    if (distance > 0 || progress->has_ground) *work -= WORK_QUERY;
    if (!view_allows(level, VIEW_SETTLED, &solver->spec.mask, inner) ||
        view_line_is_against(level, VIEW_SETTLED, at, inner))
        return;

    if (progress->cursor.part == PASS_ENTER) {
        if (distance > 0 && !view_is_clear(level, view, at, inner, solver->spec.radius, work)) return;
        progress->entered = true;
        const float toll = passages->toll_view ? view_toll_between(level, passages->toll_view, at, inner, NUDGE) : 0;
        add_seed(solver, node, at, distance + toll, distance);
        return;
    }
    /* A coarse node may stand well back from the wall, so it is judged by where a body gets to from there. */
    const bool coarse = solver->solution.coarseness > 1;
    const float walked = coarse ? distance * view_sweep(level, view, at, inner, solver->spec.radius, work) : 0;
    float score = distance - walked;
    if (view_passes_through(level, view, at, inner))
        score += view_is_open(level, view, inner) ? INFINITY : FAR_SIDE_COST;
    if (progress->cursor.part == PASS_MEASURE) {
        progress->least = min_float(progress->least, score);
    } else if (score <= progress->least + passages->grid.cell / (float)solver->solution.coarseness) {
        solver->solution.shortfall = max_float(solver->solution.shortfall, distance - walked);
        add_seed(solver, node, at, walked + max_float(score - progress->least, 0), distance);
    }
}

static bool is_buried(const Level *level, LevelView view, const Piece *piece)
{
    Random random = {0};
    return !view_is_open(level, view, piece_random_point(piece, &random));
}

/* Sets up the piece's next pass, or returns false when it needs none. */
static bool plan_pass(FieldSolver *solver, const Piece *piece)
{
    SolverProgress *progress = &solver->progress;
    const float cell = solver->solution.passages->grid.cell;
    const float radius = solver->spec.radius;
    if (progress->cursor.part == PASS_APPROACH || progress->entered) return false;
    progress->cursor.step = 0;
    if (progress->cursor.part == PASS_ENTER) {
        progress->cursor.part = PASS_MEASURE;
        progress->reach = 2 * radius + STEP_CELLS * cell;
        progress->least = INFINITY;
    } else if (progress->least > progress->reach && progress->reach < DEEPEST &&
               is_buried(solver->level, solver->solution.passages->view, piece)) {
        progress->reach *= 2;
    } else {
        progress->cursor.part = PASS_APPROACH;
        progress->reach = progress->least + (solver->solution.coarseness > 1 ? STEP_CELLS : 1) * cell;
    }
    return progress->reach < INFINITY;
}

bool solver_place_seeds(FieldSolver *solver, Work *work)
{
    SolverProgress *progress = &solver->progress;
    WorkCursor *cursor = &progress->cursor;
    int32_t count;
    const Piece *piece = region_pieces(solver->spec.goal, &count) + cursor->piece;
    if (cursor->piece == count) return false;
    const Passages *passages = solver->solution.passages;
    const CellGrid *grid = &passages->grid;
    if (cursor->part == PASS_ENTER && cursor->step == 0) {
        progress->reach = STEP_CELLS * grid->cell;
        progress->entered = false;
    }
    *work -= WORK_STEP;
    Box strip = box_grow(piece->bounds, progress->reach);
    const CellSpan rows = cell_grid_rows(grid, strip.low.y, strip.high.y);
    const int32_t row = rows.first + cursor->step++;
    if (row > rows.last) {
        if (!plan_pass(solver, piece)) cursor_next_piece(cursor);
        return true;
    }
    strip.low.y = grid->origin.y + (float)row * grid->cell;
    strip.high.y = grid->origin.y + (float)(row + 1) * grid->cell;
    NodeScan scan = node_scan_start(passages, strip, true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0; *work -= WORK_CORNER)
        if (solver->times.items[node] != TIME_NEVER) consider(solver, piece, node, at, work);
    return true;
}
