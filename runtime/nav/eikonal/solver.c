#include "nav/eikonal/solver.h"

#define THIN_AREA 1.5F /* cells across */

void solver_free(FieldSolver *solver, Memory *memory)
{
    solution_free(&solver->solution, memory);
    solution_free(&solver->spare, memory);
    ARRAY_FREE(memory, solver->times);
    ARRAY_FREE(memory, solver->ground);
    ARRAY_FREE(memory, solver->barred_sides);
    ARRAY_FREE(memory, solver->parked);
    ARRAY_FREE(memory, solver->row_scratch);
}

void solver_hand_over(FieldSolver *solver, FieldSolution *solution, Memory *memory)
{
    solution_free(&solver->spare, memory);
    solver->spare = (FieldSolution){.chunk_times = solution->chunk_times, .bytes = solution->bytes};
    passages_release(solution->passages);
    *solution = solver->solution;
    solver->solution = (FieldSolution){0};
}

/* A field that follows the crowd is solved over and over, so the block of the last one is used again if it will do. */
static bool open_solution(FieldSolver *solver, Memory *memory, const Raster *raster)
{
    Passages *passages = raster->passages;
    FieldSolution solution = {passages, solver->spare.chunk_times, solver->spare.bytes,
                              .coarseness = raster->coarseness, .version = raster->version};
    const CellGrid chunks = solution_chunks(&solution);
    const size_t bytes = solution_size(&solution);
    if (solution.bytes < bytes || solution.bytes > 2 * bytes) {
        solution_free(&solver->spare, memory);
        solution.chunk_times = memory_take(memory, bytes, 1);
        solution.bytes = bytes;
    }
    if (!solution.chunk_times) return false;
    const CellGrid squares = solution_squares(&solution);
    solution.leeways = (Leeway *)(solution.chunk_times + cell_grid_size(&chunks));
    solution.next_nodes = (int32_t *)(solution.leeways + cell_grid_size(&squares));
    solution.codes = (uint8_t *)(solution.next_nodes + passages->waypoints.count);
    solution.rough =
        solution.codes + (cell_grid_has_border_headings(&passages->grid) ? passages_node_count(passages) : 0);
    passages->references++;
    solver->solution = solution;
    solver->spare = (FieldSolution){0};
    return true;
}

static bool area_matters(const LevelArea *area, const AreaMask *mask)
{
    return (area->views & VIEW_SETTLED) && (area->cost != 1 || !vec_is_zero(area->direction) ||
                                            keys_include(mask->avoid, mask->avoid_count, area->key));
}

/* Nothing in them outlasts a job, so they need not be copied when they grow. */
static bool reserve_arrays(FieldSolver *solver, Memory *memory, const Passages *passages,
                           const SolverProgress *progress)
{
    if (solver->times.capacity < passages_node_count(passages)) ARRAY_FREE(memory, solver->times);
    return ARRAY_RESERVE(memory, solver->times, passages_node_count(passages)) &&
           ARRAY_RESERVE(memory, solver->ground, progress->has_ground ? cell_grid_size(&passages->grid) : 0) &&
           ARRAY_RESERVE(memory, solver->barred_sides, progress->has_one_ways ? cell_grid_size(&passages->grid) : 0) &&
           ARRAY_RESERVE(memory, solver->parked, passages->toll_view ? BUCKETS + passages_node_count(passages) : 0) &&
           ARRAY_RESERVE(memory, solver->row_scratch, passages->grid.width);
}

bool solver_start(FieldSolver *solver, const Level *level, const Raster *raster, const FieldSpec *spec,
                  const Congestion *congestion)
{
    SolverProgress progress = {.has_ground = spec->mask.only_count > 0 || congestion, .seeds = {INT32_MAX, -1}};
    float cheapest = 1;
    for (int32_t i = 0; i < level->areas.count; i++) {
        if (!area_matters(&level->areas.items[i], &spec->mask)) continue;
        progress.has_ground = true;
        progress.has_one_ways |= !vec_is_zero(level->areas.items[i].direction);
        cheapest = min_float(cheapest, level->areas.items[i].cost);
    }
    if (!reserve_arrays(solver, level->memory, raster->passages, &progress) ||
        !open_solution(solver, level->memory, raster))
        return false;
    solver->solution.cheapest = cheapest;
    solver->solution.cut_by_areas = false;
    solver->congestion = congestion;
    solver->level = level;
    solver->raster = raster;
    solver->spec = *spec;
    solver->progress = progress;
    for (int32_t code = 0; code < FLOW_HEADINGS; code++) solver->headings[code] = flow_heading(code);
    memset(solver->buckets, 0, sizeof solver->buckets);
    if (raster->passages->toll_view) memset(solver->parked.items, 0, sizeof solver->buckets);
    return true;
}

static bool clear_nodes(FieldSolver *solver, Work *work)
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
    if (passages->toll_view) memset(solver->parked.items + BUCKETS + first, 0, (size_t)(end - first) * sizeof *times);
    const uint16_t outside = solver->spec.mask.only_count > 0 ? GROUND_BARRED : 0;
    for (int32_t cell = first; solver->progress.has_ground && cell < cells_end; cell++)
        solver->ground.items[cell] = outside;
    if (solver->progress.has_one_ways && first < cells_end)
        memset(solver->barred_sides.items + first, 0, (size_t)(cells_end - first));
    *work -= (end - first) * (2 + solver->progress.has_ground);
    solver->progress.cursor.step = end;
    return end < passages_node_count(passages);
}

typedef struct Paint {
    uint16_t *ground;
    uint32_t steps, keep, set; /* the cost, and what becomes of the flag */
    const CellGrid *grid;
    uint8_t *barred_sides; /* NULL unless the area is one-way */
    Vec2 direction;
} Paint;

/* No step against the direction leaves such a cell, or enters it. */
static void paint_direction(const Paint *paint, int32_t first_cell, int32_t count)
{
    const float along[SIDES] = {paint->direction.x, paint->direction.y, -paint->direction.x, -paint->direction.y};
    for (CellSide side = 0; side < SIDES; side++)
        for (int32_t cell = first_cell; along[side] < -1e-3F && cell < first_cell + count; cell++) {
            const int32_t before = cell_grid_neighbor(paint->grid, cell, (side + 2) % SIDES);
            paint->barred_sides[cell] |= 1U << side;
            if (before >= 0 && before < cell_grid_size(paint->grid)) paint->barred_sides[before] |= 1U << side;
        }
}

static void paint_run(void *context, int32_t first_cell, int32_t count)
{
    const Paint paint = *(const Paint *)context;
    if (paint.barred_sides) paint_direction(&paint, first_cell, count);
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
static bool paint_area(FieldSolver *solver, Work *work)
{
    WorkCursor *cursor = &solver->progress.cursor;
    const Piece *piece = solver->progress.has_ground ? level_settled_area_piece(solver->level, cursor, work) : NULL;
    if (!piece) return false;
    const LevelArea *area = &solver->level->areas.items[cursor->slot];
    const AreaMask *mask = &solver->spec.mask;
    const bool avoided = keys_include(mask->avoid, mask->avoid_count, area->key);
    Paint paint = {solver->ground.items,
                   (uint32_t)clamp_float(area->cost * GROUND_STEPS + 0.5F, 1, GROUND_BARRED - 1),
                   keys_include(mask->only, mask->only_count, area->key) ? 0 : GROUND_BARRED,
                   avoided ? GROUND_BARRED : 0,
                   &solver->solution.passages->grid,
                   vec_is_zero(area->direction) ? NULL : solver->barred_sides.items,
                   area->direction};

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

static void widen(ChunkTimes *range, uint32_t bits)
{
    if (bits >= TIME_UNSEEN) return;
    float time;
    memcpy(&time, &bits, sizeof time);
    *range = (ChunkTimes){min_float(range->least, time), max_float(range->most, time)};
}

/* A row of cells a step, and then the waypoints. */
static bool sum_up_chunks(FieldSolver *solver, Work *work)
{
    const Passages *passages = solver->solution.passages;
    const CellGrid *grid = &passages->grid;
    const CellGrid chunks = solution_chunks(&solver->solution);
    ChunkTimes *ranges = solver->solution.chunk_times;
    const int32_t row = solver->progress.cursor.step++;
    if (row >= grid->height) {
        const int32_t waypoint = row - grid->height;
        widen(&ranges[cell_grid_at(&chunks, passages->waypoints.items[waypoint].at)],
              solver->times.items[cell_grid_size(grid) + waypoint]);
        *work -= WORK_STEP;
        return waypoint + 1 < passages->waypoints.count;
    }
    ranges += (ptrdiff_t)(row / CHUNK_CELLS) * chunks.width;
    const uint32_t *times = solver->times.items + (ptrdiff_t)row * grid->width;
    for (int32_t chunk = 0; chunk < chunks.width; chunk++) {
        ChunkTimes range = row % CHUNK_CELLS ? ranges[chunk] : (ChunkTimes){INFINITY, 0};
        const int32_t end = min_int((chunk + 1) * CHUNK_CELLS, grid->width);
        for (int32_t column = chunk * CHUNK_CELLS; column < end; column++) widen(&range, times[column]);
        ranges[chunk] = range;
    }
    *work -= WORK_STEP + grid->width;
    return true;
}

static bool take_step(FieldSolver *solver, Work *work)
{
    switch (solver->progress.stage) {
    case SOLVER_CLEAR: return clear_nodes(solver, work);
    case SOLVER_AREAS:
    case SOLVER_AVOIDED_AREAS: return paint_area(solver, work);
    case SOLVER_SEEDS: return solver_place_seeds(solver, work);
    case SOLVER_CHUNKS: return sum_up_chunks(solver, work);
    case SOLVER_OPEN_GROUND: return solver_find_open_ground(solver, work);
    case SOLVER_BENDS: return solver_find_bends(solver, work);
    case SOLVER_ROUGH: return solver_fill_border_headings(solver, work);
    case SOLVER_START:
    case SOLVER_START_ESCAPE: return solver_start_front(solver, work);
    default: return solver_march(solver, work);
    }
}

bool solver_run(FieldSolver *solver, Work *work)
{
    SolverProgress *progress = &solver->progress;
    const Work given = *work;
    while (progress->stage != SOLVER_DONE && *work > 0) {
        if (take_step(solver, work)) continue;
        progress->stage++;
        progress->cursor = (WorkCursor){0};
    }
    progress->spent += given - *work;
    return progress->stage == SOLVER_DONE;
}
