/* The solver's stages that find a field's leeway: where the ground is open, and which corner each square leads to. */
#include "level/walls/walls.h"
#include "nav/eikonal/solver.h"

/* In metres. */
static const float MOST_ROOM = 8;
static const float LEAST_ROOM = 1.2F; /* that is worth more than one line */
static const float BESIDE = 0.35F;    /* from a body to the corner, where the field is read */
static const float SAME_CORNER = 0.1F;
static const float ARC_STEP = 1.5F; /* between the points of a disc that stand for corners */
static const float MOST_REACH = 15; /* from which a corner is given its berth */
static const float SLACK = 1.5F;    /* by which the costs may differ from the distance to a corner */
static const float COARSEST_CELL = 1;

static const float REACH_PER_ROOM = 2.5F;
static const float ACROSS = 0.5F; /* the sine of the least angle between a way that passes a corner and its bisector */

/* Flags that only these stages use. */
#define LEEWAY_CLEAR (2U << 24U) /* every cell has a heading */
#define LEEWAY_MIXED (4U << 24U) /* the ground changes, or is one-way, in or beside it */
#define LEEWAY_FLAGS (0xFFU << 24U)

enum { MOST_ARC_POINTS = 64 };

static bool is_mixed(const FieldSolver *solver, int32_t column, int32_t row)
{
    const CellGrid *grid = &solver->solution.passages->grid;
    const uint16_t *ground = solver->ground.items;
    const uint8_t *one_ways = solver->progress.has_one_ways ? solver->barred_sides.items : NULL;
    uint32_t changes = 0;
    for (int32_t y = max_int(row - 1, 0); y <= min_int(row + LEEWAY_CELLS, grid->height - 1); y++)
        for (int32_t x = max_int(column - 1, 0); x <= min_int(column + LEEWAY_CELLS, grid->width - 1); x++)
            changes |= ((uint32_t)ground[y * grid->width + x] ^ ground[row * grid->width + column]) |
                       (one_ways ? one_ways[y * grid->width + x] : 0U);
    return changes != 0;
}

static bool is_clear(const FieldSolution *solution, int32_t column, int32_t row)
{
    const CellGrid *grid = &solution->passages->grid;
    if (column + LEEWAY_CELLS > grid->width || row + LEEWAY_CELLS > grid->height) return false;
    _Static_assert(FLOW_HEADINGS == 0xF0 && LEEWAY_CELLS == sizeof(uint32_t), "four codes are tested at once");
    uint32_t carries = 0;
    for (int32_t y = row; y < row + LEEWAY_CELLS; y++) {
        uint32_t codes;
        memcpy(&codes, &solution->codes[y * grid->width + column], sizeof codes);
        carries |= (codes >> 4U & 0x0F0F0F0FU) + 0x01010101U;
    }
    return !(carries & 0x10101010U);
}

/* Marks a row of squares, and then knows what is around those of the row before. */
bool solver_find_open_ground(FieldSolver *solver, Work *work)
{
    const CellGrid squares = solution_squares(&solver->solution);
    const int32_t row = solver->progress.cursor.step++;
    const bool has_areas = solver->progress.has_ground && solver->level->areas.count > 0;
    Leeway *own = solver->solution.leeways + (ptrdiff_t)row * squares.width;
    for (int32_t x = 0; x < squares.width; x++) {
        if (has_areas && is_mixed(solver, x * LEEWAY_CELLS, row * LEEWAY_CELLS)) own[x] = LEEWAY_MIXED;
        else own[x] = is_clear(&solver->solution, x * LEEWAY_CELLS, row * LEEWAY_CELLS) ? LEEWAY_CLEAR : 0;
    }
    for (int32_t x = 0, run = 0; row >= 2 && x < squares.width; x++) {
        run = own[x] & own[x - squares.width] & own[x - 2 * squares.width] & LEEWAY_CLEAR ? run + 1 : 0;
        if (run >= 3) own[x - 1 - squares.width] |= LEEWAY_OPEN;
    }
    *work -= squares.width * (has_areas ? 2 : 1) * WORK_STEP;
    return row + 1 < squares.height;
}

/* A corner that the field's ways go round. */
typedef struct Bend {
    Vec2 at, outward;
    Vec2 center; /* of its rounding, if it has any */
    float radius;
    float room, side;
    float time; /* m to the goal */
    uint32_t ground;
} Bend;

/* In metres of that ground; infinite where the front has not been. */
static float time_at(const FieldSolver *solver, int32_t cell, uint32_t ground)
{
    const uint32_t bits = solver->times.items[cell] < TIME_UNSEEN ? solver->times.items[cell] : TIME_UNSEEN;
    float time;
    memcpy(&time, &bits, sizeof time);
    return time * solver->solution.passages->grid.cell / ground_cost(ground);
}

static void narrow_room(void *context, Vec2 a, Vec2 b, float radius)
{
    Bend *bend = context;
    const Vec2 offset = vec_scale(segment_offset(a, b, bend->center), -1);
    const float gap = vec_length(offset) - radius - bend->radius;
    const bool is_disc = vec_is_zero(bend->outward);
    if (gap > SAME_CORNER && (is_disc || vec_dot(offset, bend->outward) > 0)) bend->room = min_float(bend->room, gap);
}

/* Nobody gives a post a wider berth than it is thick, unless it is the end of a wall. */
static float most_room_beside(const FieldSolver *solver, const Piece *piece)
{
    const Vec2 size = vec_sub(piece->bounds.high, piece->bounds.low);
    const float thickness = max_float(size.x, size.y);
    if (thickness >= MOST_ROOM) return MOST_ROOM;
    for (int32_t side = 0; side < SIDES; side++) {
        const Vec2 way = solver->headings[side * FLOW_HEADINGS / SIDES];
        const Vec2 edge = box_clamp(piece->bounds, vec_along(box_center(piece->bounds), way, thickness));
        if (!view_fits(solver->level, solver->solution.passages->view, vec_along(edge, way, 2 * SAME_CORNER),
                       SAME_CORNER))
            return MOST_ROOM;
    }
    return thickness;
}

/* False unless a way passes there. */
static bool read_field_beside(const FieldSolver *solver, Bend *bend, Vec2 outward)
{
    const FieldSolution *solution = &solver->solution;
    const CellGrid *grid = &solution->passages->grid;
    for (int32_t cells = 0; cells < 3; cells++) {
        const float distance = solver->spec.radius + BESIDE + (float)cells * grid->cell;
        const int32_t cell = cell_grid_at(grid, vec_along(bend->at, outward, distance));
        if (solution->codes[cell] >= FLOW_HEADINGS) continue;
        bend->side = vec_cross(outward, solver->headings[solution->codes[cell]]);
        bend->ground = solver_ground(solver, cell);
        bend->time = time_at(solver, cell, bend->ground);
        return fabsf(bend->side) > ACROSS;
    }
    return false;
}

/* Its costs show that a cell's way leads straight to the corner, and not round some wall between. */
static bool leads_to(const FieldSolver *solver, const Bend *bend, int32_t column, int32_t row)
{
    const CellGrid *grid = &solver->solution.passages->grid;
    if (column >= grid->width || row >= grid->height) return false;
    const int32_t cell = row * grid->width + column;
    if (solver->solution.codes[cell] >= FLOW_HEADINGS || solver_ground(solver, cell) != bend->ground) return false;
    const Vec2 offset = vec_sub(bend->at, cell_grid_center(grid, column, row));
    const float farther = time_at(solver, cell, bend->ground) - bend->time;
    if (farther < -SLACK) return false;
    const Vec2 heading = solver->headings[solver->solution.codes[cell]];
    const float along = vec_dot(heading, offset);
    const float aside = vec_cross(heading, offset) * (bend->side > 0 ? 1.0F : -1.0F);
    return along > 0 && aside > -BEHIND_CORNER * along && aside < bend->room && farther > 0.8F * along - SLACK &&
           farther < 1.2F * along + SLACK;
}

static bool square_leads_to(const FieldSolver *solver, const Bend *bend, int32_t x, int32_t y)
{
    const int32_t last = LEEWAY_CELLS - 1;
    for (int32_t i = 0; i < 4; i++)
        if (leads_to(solver, bend, x * LEEWAY_CELLS + i % 2 * last, y * LEEWAY_CELLS + i / 2 * last)) return true;
    return false;
}

static Leeway leeway_byte(float metres, uint32_t byte)
{
    return ((Leeway)(int32_t)floorf(metres / LEEWAY_UNIT + 0.5F) & UINT8_MAX) << 8 * byte;
}

static void keep_to_own_ground(const FieldSolver *solver, Bend *bend)
{
    const CellGrid squares = solution_squares(&solver->solution);
    const Box box = box_around(bend->at, bend->room);
    const CellSpan rows = cell_grid_rows(&squares, box.low.y, box.high.y);
    const CellSpan columns = cell_grid_columns(&squares, box.low.x, box.high.x);
    for (int32_t y = rows.first; y <= rows.last; y++)
        for (int32_t x = columns.first; x <= columns.last; x++) {
            if (!(solver->solution.leeways[y * squares.width + x] & LEEWAY_MIXED)) continue;
            const Vec2 offset = vec_sub(cell_grid_center(&squares, x, y), bend->at);
            if (vec_dot(offset, bend->outward) >= 0) bend->room = min_float(bend->room, vec_length(offset));
        }
}

/* Each square keeps the nearest corner that it leads to. */
static void paint_bend(FieldSolver *solver, const Bend *bend, Work *work)
{
    const CellGrid squares = solution_squares(&solver->solution);
    const float reach = min_float(REACH_PER_ROOM * bend->room, MOST_REACH);
    const Box box = box_around(bend->at, reach);
    const CellSpan rows = cell_grid_rows(&squares, box.low.y, box.high.y);
    const CellSpan columns = cell_grid_columns(&squares, box.low.x, box.high.x);
    const Leeway room = leeway_byte(bend->side > 0 ? bend->room : -bend->room, LEEWAY_ROOM_BYTE);
    for (int32_t y = rows.first; y <= rows.last; y++)
        for (int32_t x = columns.first; x <= columns.last; x++, *work -= WORK_STEP) {
            Leeway *leeway = &solver->solution.leeways[y * squares.width + x];
            const Vec2 offset = vec_sub(bend->at, cell_grid_center(&squares, x, y));
            const Vec2 held =
                *leeway & ~LEEWAY_FLAGS ? vec(leeway_metres(*leeway, 0), leeway_metres(*leeway, 1)) : vec(reach, 0);
            if (vec_dot(offset, offset) >= min_float(vec_dot(held, held), reach * reach) || (*leeway & LEEWAY_MIXED))
                continue;
            *work -= WORK_NODE;
            if (square_leads_to(solver, bend, x, y))
                *leeway = (*leeway & LEEWAY_FLAGS) | leeway_byte(offset.x, 0) | leeway_byte(offset.y, 1) | room;
        }
}

static int32_t corner_count_of(const Piece *piece)
{
    if (piece->corner_count > 1) return piece->corner_count;
    return clamp_int((int32_t)(2 * PI * piece->radius / ARC_STEP), 4, MOST_ARC_POINTS);
}

static Vec2 outward_at(const Piece *piece, int32_t corner)
{
    if (piece->corner_count == 1)
        return vec_from_angle(2 * PI * ((float)corner + 0.5F) / (float)corner_count_of(piece));
    const Wall after = piece_wall(piece, corner);
    const Vec2 before = piece->corners[(corner > 0 ? corner : piece->corner_count) - 1];
    return vec_unit(vec_add(vec_unit(vec_sub(after.a, before)), vec_unit(vec_sub(after.a, after.b))));
}

static void add_bend(FieldSolver *solver, const Piece *piece, int32_t corner, Work *work)
{
    const LevelView view = solver->solution.passages->view;
    const bool is_disc = piece->corner_count == 1;
    const Vec2 outward = outward_at(piece, corner);
    const Vec2 center = piece->corners[is_disc ? 0 : corner];
    Bend bend = {vec_along(center, outward, piece->radius), is_disc ? vec(0, 0) : outward, center,
                 .radius = piece->radius};
    *work -= WORK_NODE;
    if (!read_field_beside(solver, &bend, outward)) return;
    *work -= 4 * WORK_QUERY;
    if (!view_fits(solver->level, view, vec_along(bend.at, outward, 1.1F * SAME_CORNER), SAME_CORNER)) return;
    bend.room = min_float(most_room_beside(solver, piece), bend.time);
    if (bend.room >= LEAST_ROOM)
        view_visit_walls(solver->level, view, box_around(center, piece->radius + bend.room), narrow_room, &bend);
    if (solver->progress.has_ground) keep_to_own_ground(solver, &bend);
    if (bend.room >= LEAST_ROOM) paint_bend(solver, &bend, work);
}

bool solver_find_bends(FieldSolver *solver, Work *work)
{
    const Passages *passages = solver->solution.passages;
    WorkCursor *cursor = &solver->progress.cursor;
    const Piece *piece =
        passages->grid.cell <= COARSEST_CELL ? level_obstacle_piece(solver->level, passages->view, cursor, work) : NULL;
    if (!piece) return false;
    add_bend(solver, piece, cursor->part, work);
    if (++cursor->part == corner_count_of(piece)) cursor_next_piece(cursor);
    return true;
}
