/* Border headings: rough headings for the cells along walls and at corners, where no one heading is exact. Each takes
 * the mean of those around it, which leads a body that slides along walls the right way. */
#include "nav/eikonal/solver.h"

#define LAST_METRES 1.0F /* more than a step */
enum { QUARTER = FLOW_HEADINGS / 4, WIDEST_FAN = FLOW_HEADINGS * 5 / 12 };

static int32_t heading_of(int32_t code) { return code < CODE_SIDE ? code : (code - CODE_SIDE) * QUARTER; }

/* Whether the cell is open toward every neighbour that is not blocked. Then no thin wall parts it from its neighbours,
 * and any of them that go another way belong to another street. */
static bool stands_free(const uint8_t *own, int32_t width, uint32_t flags)
{
    const int32_t steps[SIDES] = {1, width, -1, -width};
    for (CellSide side = 0; side < SIDES; side++)
        if ((flags & (1U << side)) && own[steps[side]] != CODE_BLOCKED) return false;
    return *own < CODE_PASSAGE;
}

/* The cell's own code, unless those around it all lead onward and roughly agree. */
static uint8_t rough_code(const uint8_t *own, int32_t width, uint32_t flags)
{
    const bool free = stands_free(own, width, flags);
    int32_t first = free ? heading_of(*own) : -1;
    int32_t sum = 0;
    int32_t count = 0;
    CellSpan fan = {0, 0};
    for (const uint8_t *row = own - width; row <= own + width; row += width)
        for (int32_t column = -1; column <= 1; column++) {
            const int32_t code = row[column];
            if (code == CODE_BLOCKED) continue;
            if (code >= CODE_PASSAGE) return *own;
            if (first < 0) first = heading_of(code);
            int32_t turn = heading_of(code) - first;
            turn += turn > 2 * QUARTER ? -FLOW_HEADINGS : turn < -2 * QUARTER ? FLOW_HEADINGS : 0;
            if (free && (turn > QUARTER || turn < -QUARTER)) continue;
            fan = (CellSpan){min_int(fan.first, turn), max_int(fan.last, turn)};
            sum += turn;
            count++;
        }
    if (count == 0 || (!free && fan.last - fan.first > WIDEST_FAN)) return *own;
    return (uint8_t)((first + FLOW_HEADINGS + sum / count) % FLOW_HEADINGS);
}

/* Straight at the goal: coarse cells reach metres from it, and only those about to arrive need an exact look. */
static uint8_t rough_near_code(const FieldSolver *solver, int32_t cell)
{
    const CellGrid *grid = &solver->solution.passages->grid;
    const uint32_t flags = solver->raster->nodes.items[cell].flags;
    const uint8_t own = solver->solution.codes[cell];
    if (solver->progress.has_ground || (flags & (NODE_NO_HEADING | NODE_HAS_PASSAGE))) return own;
    const Passages *passages = solver->solution.passages;
    const Vec2 at = passages_position(passages, cell);
    const Vec2 way = vec_sub(region_nearest(solver->spec.goal, at), at);
    if (vec_length(way) < HALF_DIAGONAL * grid->cell + LAST_METRES ||
        !view_is_clear(solver->level, passages->view | passages->toll_view, at, vec_add(at, way), solver->spec.radius,
                       &(Work){0}))
        return own;
    return (uint8_t)((int32_t)(vec_angle(way) * (FLOW_HEADINGS / (2 * PI)) + FLOW_HEADINGS + 0.5F) % FLOW_HEADINGS);
}

bool solver_fill_border_headings(FieldSolver *solver, Work *work)
{
    const FieldSolution *solution = &solver->solution;
    const CellGrid *grid = &solution->passages->grid;
    if (solution->rough == solution->codes) return false;
    const int32_t row = solver->progress.cursor.step++;
    const int32_t first = row * grid->width;
    memcpy(solution->rough + first, solution->codes + first, (size_t)grid->width);
    const RasterNode *nodes = solver->raster->nodes.items;
    const bool inner = row > 0 && row + 1 < grid->height;
    for (int32_t cell = first + 1; inner && cell + 1 < first + grid->width; cell++) {
        if (!(nodes[cell].flags & NODE_BY_WALL)) continue;
        solution->rough[cell] = rough_code(solution->codes + cell, grid->width, nodes[cell].flags);
        *work -= WORK_STEP;
    }
    for (int32_t cell = first; cell < first + grid->width; cell++) {
        if (solution->codes[cell] < CODE_NEAR_SIDE || solution->codes[cell] > CODE_LAST) continue;
        solution->rough[cell] = rough_near_code(solver, cell);
        *work -= WORK_QUERY;
    }
    *work -= WORK_STEP + grid->width / 2;
    return row + 1 < grid->height;
}
