#include "nav/eikonal/solver.h"

#define THIN_AREA 1.5F /* cells across */

void solution_free(Solution *solution, Memory *memory)
{
    passages_release(solution->passages);
    memory_free(memory, solution->tile_times);
    *solution = (Solution){0};
}

void solver_free(Solver *solver, Memory *memory)
{
    solution_free(&solver->solution, memory);
    solution_free(&solver->spare, memory);
    ARRAY_FREE(memory, solver->times);
    ARRAY_FREE(memory, solver->ground);
    ARRAY_FREE(memory, solver->row_scratch);
}

void solver_hand_over(Solver *solver, Solution *solution, Memory *memory)
{
    solution_free(&solver->spare, memory);
    solver->spare = (Solution){.tile_times = solution->tile_times, .bytes = solution->bytes};
    passages_release(solution->passages);
    *solution = solver->solution;
    solver->solution = (Solution){0};
}

size_t solution_size(const Solution *solution)
{
    const Passages *passages = solution->passages;
    const CellGrid tiles = solution_tiles(solution);
    const int32_t rough_cells = cell_grid_has_rough_plane(&passages->grid) ? cell_grid_size(&passages->grid) : 0;
    const size_t padding = sizeof(int32_t); /* for those who gather codes four bytes at a time */
    return (size_t)cell_grid_size(&tiles) * sizeof(TimeRange) + (size_t)passages->spots.count * sizeof(int32_t) +
           (size_t)passages_node_count(passages) + (size_t)rough_cells + padding;
}

/* A field that follows the crowd is solved over and over, so the block of the last one is used again if it will do. */
static bool open_solution(Solver *solver, Memory *memory, const Raster *raster)
{
    Passages *passages = raster->passages;
    Solution solution = {passages, solver->spare.tile_times, solver->spare.bytes, .coarseness = raster->coarseness,
                         .version = raster->version};
    const CellGrid tiles = solution_tiles(&solution);
    const size_t bytes = solution_size(&solution);
    if (solution.bytes < bytes || solution.bytes > 2 * bytes) {
        solution_free(&solver->spare, memory);
        solution.tile_times = memory_take(memory, bytes, 1);
        solution.bytes = bytes;
    }
    if (!solution.tile_times) return false;
    solution.next_nodes = (int32_t *)(solution.tile_times + cell_grid_size(&tiles));
    solution.codes = (uint8_t *)(solution.next_nodes + passages->spots.count);
    solution.rough = solution.codes + (cell_grid_has_rough_plane(&passages->grid) ? passages_node_count(passages) : 0);
    passages->references++;
    solver->solution = solution;
    solver->spare = (Solution){0};
    return true;
}

static bool area_matters(const Area *area, const AreaMask *mask)
{
    return (area->views & VIEW_SETTLED) && (area->cost != 1 || keys_include(mask->avoid, mask->avoid_count, area->key));
}

/* Nothing in them outlasts a job, so they need not be copied when they grow. */
static bool reserve_arrays(Solver *solver, Memory *memory, const Passages *passages, bool has_ground)
{
    if (solver->times.capacity < passages_node_count(passages)) ARRAY_FREE(memory, solver->times);
    return ARRAY_RESERVE(memory, solver->times, passages_node_count(passages)) &&
           ARRAY_RESERVE(memory, solver->ground, has_ground ? cell_grid_size(&passages->grid) : 0) &&
           ARRAY_RESERVE(memory, solver->row_scratch, passages->grid.width);
}

bool solver_start(Solver *solver, const Level *level, const Raster *raster, const Question *question,
                  const Congestion *congestion)
{
    Progress progress = {.has_ground = question->mask.only_count > 0 || congestion, .seeds = {INT32_MAX, -1}};
    float cheapest = 1;
    for (int32_t i = 0; i < level->areas.count; i++) {
        if (!area_matters(&level->areas.items[i], &question->mask)) continue;
        progress.has_ground = true;
        cheapest = min_float(cheapest, level->areas.items[i].cost);
    }
    if (!reserve_arrays(solver, level->memory, raster->passages, progress.has_ground) ||
        !open_solution(solver, level->memory, raster))
        return false;
    solver->solution.cheapest = cheapest;
    solver->congestion = congestion;
    solver->level = level;
    solver->raster = raster;
    solver->question = *question;
    solver->progress = progress;
    memset(solver->buckets, 0, sizeof solver->buckets);
    return true;
}

static bool clear_nodes(Solver *solver, Work *work)
{
    const Passages *passages = solver->solution.passages;
    const int32_t first = solver->progress.cursor.step;
    const int32_t end = min_int(first + 4096, passages_node_count(passages));
    const int32_t cells_end = min_int(end, cell_grid_size(&passages->grid));
    const RasterNode *nodes = solver->raster->nodes.items;
    uint32_t *times = solver->times.items;
    uint8_t *codes = solver->solution.codes;
    for (int32_t node = first; node < end; node++) {
        const bool blocked = node < cells_end && (nodes[node].flags & NODE_BLOCKED);
        times[node] = blocked ? TIME_NEVER : TIME_UNSEEN;
        codes[node] = blocked ? CODE_BLOCKED : CODE_CUT_OFF;
    }
    const uint16_t outside = solver->question.mask.only_count > 0 ? GROUND_BARRED : 0;
    for (int32_t cell = first; solver->progress.has_ground && cell < cells_end; cell++)
        solver->ground.items[cell] = outside;
    *work -= (end - first) * (2 + solver->progress.has_ground);
    solver->progress.cursor.step = end;
    return end < passages_node_count(passages);
}

typedef struct Paint {
    uint16_t *ground;
    uint32_t steps, keep, set; /* the cost, and what becomes of the flag */
} Paint;

static void paint_run(void *context, int32_t first_cell, int32_t count)
{
    const Paint paint = *(const Paint *)context;
    for (uint16_t *ground = paint.ground + first_cell; count-- > 0; ground++) {
        const uint32_t steps = *ground & ~GROUND_BARRED;
        *ground = (uint16_t)((steps > paint.steps ? steps : paint.steps) | (*ground & paint.keep) | paint.set);
    }
}

/* Widens a piece by half a cell, so that no edge of the grid can step over it. */
static void paint_outline_row(const CellGrid *grid, const Wall *wall, int32_t row, Paint *paint, Work *work)
{
    const float margin = 0.499F * grid->cell;
    const CellSpan columns = cell_grid_wall_columns(grid, &(Wall){wall->a, wall->b, wall->radius + margin}, row);
    for (int32_t column = columns.first; column <= columns.last; column++, *work -= WORK_DISTANCE)
        if (wall_distance(wall, cell_grid_center(grid, column, row)) <= margin)
            paint_run(paint, row * grid->width + column, 1);
}

/* Part 0 of a piece is its inside, and the rest are its walls. */
static bool paint_area(Solver *solver, Work *work)
{
    Cursor *cursor = &solver->progress.cursor;
    const Piece *piece = solver->progress.has_ground ? level_settled_area_piece(solver->level, cursor, work) : NULL;
    if (!piece) return false;
    const Area *area = &solver->level->areas.items[cursor->slot];
    const AreaMask *mask = &solver->question.mask;
    const bool avoided = keys_include(mask->avoid, mask->avoid_count, area->key);
    Paint paint = {solver->ground.items, (uint32_t)clamp_float(area->cost * GROUND_STEPS + 0.5F, 1, GROUND_BARRED - 1),
                   keys_include(mask->only, mask->only_count, area->key) ? 0 : GROUND_BARRED,
                   avoided ? GROUND_BARRED : 0};

    const CellGrid *grid = &solver->solution.passages->grid;
    const Wall wall = piece_wall(piece, max_int(cursor->part - 1, 0));
    const Box box = box_grow(cursor->part == 0 ? piece->bounds : wall_bounds(&wall), grid->cell / 2);
    const CellSpan rows = cell_grid_rows(grid, box.low.y, box.high.y);
    const int32_t row = rows.first + cursor->step++;
    if (avoided != (solver->progress.stage == SOLVER_AVOIDED_AREAS)) {
        cursor_next_piece(cursor);
    } else if (row <= rows.last) {
        if (cursor->part > 0) paint_outline_row(grid, &wall, row, &paint, work);
        else *work -= piece_fill_row(piece, grid, row, solver->row_scratch.items, paint_run, &paint);
    } else {
        const bool widen =
            cursor->part > 0 || avoided || 2 * piece->area <= THIN_AREA * grid->cell * piece_perimeter(piece);
        if (widen && cursor->part < piece_wall_count(piece)) cursor_next_part(cursor);
        else cursor_next_piece(cursor);
    }
    return true;
}

static void widen(TimeRange *range, uint32_t bits)
{
    if (bits >= TIME_UNSEEN) return;
    float time;
    memcpy(&time, &bits, sizeof time);
    *range = (TimeRange){min_float(range->least, time), max_float(range->most, time)};
}

/* A row of cells a step, and then the spots. */
static bool sum_up_tiles(Solver *solver, Work *work)
{
    const Passages *passages = solver->solution.passages;
    const CellGrid *grid = &passages->grid;
    const CellGrid tiles = solution_tiles(&solver->solution);
    TimeRange *ranges = solver->solution.tile_times;
    const int32_t row = solver->progress.cursor.step++;
    if (row >= grid->height) {
        const int32_t spot = row - grid->height;
        widen(&ranges[cell_grid_at(&tiles, passages->spots.items[spot].at)],
              solver->times.items[cell_grid_size(grid) + spot]);
        *work -= WORK_STEP;
        return spot + 1 < passages->spots.count;
    }
    ranges += (ptrdiff_t)(row / TILE_CELLS) * tiles.width;
    const uint32_t *times = solver->times.items + (ptrdiff_t)row * grid->width;
    for (int32_t tile = 0; tile < tiles.width; tile++) {
        TimeRange range = row % TILE_CELLS ? ranges[tile] : (TimeRange){INFINITY, 0};
        const int32_t end = min_int((tile + 1) * TILE_CELLS, grid->width);
        for (int32_t column = tile * TILE_CELLS; column < end; column++) widen(&range, times[column]);
        ranges[tile] = range;
    }
    *work -= WORK_STEP + grid->width;
    return true;
}

static bool take_step(Solver *solver, Work *work)
{
    switch (solver->progress.stage) {
    case SOLVER_CLEAR: return clear_nodes(solver, work);
    case SOLVER_AREAS:
    case SOLVER_AVOIDED_AREAS: return paint_area(solver, work);
    case SOLVER_SEEDS: return solver_place_seeds(solver, work);
    case SOLVER_TILES: return sum_up_tiles(solver, work);
    case SOLVER_ROUGH: return solver_rough_out(solver, work);
    case SOLVER_START:
    case SOLVER_START_ESCAPE: return solver_start_front(solver, work);
    default: return solver_march(solver, work);
    }
}

bool solver_run(Solver *solver, Work *work)
{
    Progress *progress = &solver->progress;
    const Work given = *work;
    while (progress->stage != SOLVER_DONE && *work > 0) {
        if (take_step(solver, work)) continue;
        progress->stage++;
        progress->cursor = (Cursor){0};
    }
    progress->spent += given - *work;
    return progress->stage == SOLVER_DONE;
}
