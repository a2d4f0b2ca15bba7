#include "nav/eikonal/raster.h"

#include "level/walls/gates.h"

/* The wall penalty fades out this far beyond the body's side, in metres. It reaches less far from a straight wall than
 * from a corner, or everyone in a corridor would drift to its middle. */
#define WALL_FADE 0.25F
#define CORNER_FADE 0.75F

#define CORNER_PROBE 0.1F /* m */
#define MOST_CELLS 4.4e6F

CellGrid raster_grid(Box bounds, int32_t coarseness)
{
    const float area = (bounds.high.x - bounds.low.x) * (bounds.high.y - bounds.low.y);
    float finest = area <= 5000 ? 0.25F : 0.5F;
    if (area > 300000) finest = ceilf(2 * sqrtf(max_float(area / MOST_CELLS, 1))) / 2;
    return cell_grid_over(bounds, finest * (float)coarseness);
}

void raster_free(Raster *raster, Memory *memory)
{
    passages_release(raster->passages);
    ARRAY_FREE(memory, raster->nodes);
    ARRAY_FREE(memory, raster->tolls);
    ARRAY_FREE(memory, raster->row_scratch);
}

static bool restart(Raster *raster, const Level *level)
{
    const CellGrid grid = raster_grid(level->bounds, raster->coarseness);
    if (!ARRAY_RESERVE(level->memory, raster->nodes, cell_grid_size(&grid)) ||
        !ARRAY_RESERVE(level->memory, raster->row_scratch, grid.width))
        return false;
    /* The margin lets a body follow every edge and edge despite rounding. */
    Passages *passages = passages_create(level, grid, raster->radius + 3 * level->slop, raster->passes);
    if (!passages || (passages->toll_view && !ARRAY_RESERVE(level->memory, raster->tolls, cell_grid_size(&grid)))) {
        passages_release(passages);
        return false;
    }
    passages_release(raster->passages);
    raster->passages = passages;
    raster->version = level->settled_version;
    raster->stage = RASTER_PASSAGES;
    raster->cursor = (WorkCursor){0};
    return true;
}

bool raster_prepare(Raster *raster, const Level *level, Work *work)
{
    if (raster->version != level->settled_version) {
        if (!restart(raster, level)) return false;
        raster->spent = 0;
    }
    if (raster->stage > RASTER_PASSAGES) return true;
    const Work given = *work;
    if (passages_find(raster->passages, level, work)) raster->stage++;
    raster->spent = raster->stage > RASTER_PASSAGES ? 0 : raster->spent + (given - *work);
    return raster->stage > RASTER_PASSAGES;
}

static void block_run(void *context, int32_t first_cell, int32_t count)
{
    RasterNode *nodes = context;
    for (int32_t i = first_cell; i < first_cell + count; i++) nodes[i].flags |= NODE_BLOCKED;
}

/* Each stage is a function that takes one step, and returns false when there are no more. */
static bool clear_row(Raster *raster, const Level *level, Work *work)
{
    const CellGrid *grid = &raster->passages->grid;
    const int32_t row = raster->cursor.step++;
    const int32_t end = (row + 1) * grid->width;
    memset(&raster->nodes.items[end - grid->width], 0, (size_t)grid->width * sizeof(RasterNode));
    if (raster->passages->toll_view)
        memset(&raster->tolls.items[end - grid->width], 0, (size_t)grid->width * sizeof(EdgeTolls));
    block_run(raster->nodes.items, end - grid->width, 1);
    int32_t inside = grid->width - 1;
    while (inside > 0 && !box_contains(level->bounds, cell_grid_center(grid, inside, row))) inside--;
    block_run(raster->nodes.items, end - grid->width + inside + 1, grid->width - inside - 1);
    *work -= WORK_STEP + grid->width / 2;
    return row + 1 < grid->height;
}

/* It is at its greatest where a body of the usual size would have its centre on the wall. */
static void add_wall_penalty(RasterNode *node, float beyond_body, float fade)
{
    const float nearness = clamp_float((fade - beyond_body) / (fade + USUAL_RADIUS), 0, 1);
    node->wall_penalty = (uint8_t)max_int(node->wall_penalty, (int32_t)(nearness * nearness * UINT8_MAX));
}

static void shut_edges(Raster *raster, const Wall *wall, int32_t cell, Vec2 center, float radius)
{
    const CellGrid *grid = &raster->passages->grid;
    const Vec2 ends[] = {
        [SIDE_EAST] = {center.x + grid->cell, center.y}, [SIDE_SOUTH] = {center.x, center.y + grid->cell}};
    for (CellSide side = SIDE_EAST; side <= SIDE_SOUTH; side++) {
        if (wall_path_distance(wall, center, ends[side]) >= radius) continue;
        raster->nodes.items[cell].flags |= 1U << side;
        raster->nodes.items[cell_grid_neighbor(grid, cell, side)].flags |= 1U << (side + 2U);
    }
}

static void draw_wall_row(Raster *raster, const Level *level, const Wall *wall, int32_t row, CellSpan columns)
{
    const CellGrid *grid = &raster->passages->grid;
    const float radius = raster->passages->radius - level->slop;
    const float end_reach = wall->radius + radius + grid->cell;
    for (int32_t column = columns.first; column <= columns.last; column++) {
        const int32_t cell = row * grid->width + column;
        RasterNode *node = &raster->nodes.items[cell];
        const Vec2 center = cell_grid_center(grid, column, row);
        const float distance = wall_distance(wall, center);
        add_wall_penalty(node, distance - radius, wall->radius > 0 ? CORNER_FADE : WALL_FADE);
        if (distance < radius) node->flags |= NODE_BLOCKED;
        if (fabsf(distance) < radius + grid->cell) node->flags |= NODE_BY_WALL;
        if ((node->flags & NODE_BLOCKED) || distance >= radius + grid->cell) continue;
        const bool by_end = min_float(vec_distance_squared(center, wall->a), vec_distance_squared(center, wall->b)) <
                            end_reach * end_reach;
        if (by_end || distance + radius < HALF_DIAGONAL * grid->cell) node->flags |= NODE_NO_HEADING;
        if (by_end || distance + radius < grid->cell) shut_edges(raster, wall, cell, center, radius);
    }
}

static void draw_toll_row(Raster *raster, const Level *level, const Wall *wall, int32_t row, CellSpan columns,
                          Work *work)
{
    const CellGrid *grid = &raster->passages->grid;
    const float radius = raster->passages->radius - level->slop;
    for (int32_t column = columns.first; column <= columns.last; column++) {
        const int32_t cell = row * grid->width + column;
        RasterNode *node = &raster->nodes.items[cell];
        const Vec2 center = cell_grid_center(grid, column, row);
        if ((node->flags & (NODE_BLOCKED | NODE_HAS_PASSAGE)) ||
            fabsf(wall_distance(wall, center)) > radius + grid->cell)
            continue;
        node->flags |= NODE_HAS_PASSAGE | NODE_NO_HEADING;
        const Vec2 ends[] = {[SIDE_EAST] = cell_grid_center(grid, column + 1, row),
                             [SIDE_SOUTH] = cell_grid_center(grid, column, row + 1)};
        for (CellSide side = SIDE_EAST; side <= SIDE_SOUTH; side++) {
            const float toll = view_toll_between(level, raster->passages->toll_view, center, ends[side], radius);
            raster->tolls.items[cell].steps[side] = (uint16_t)min_float(ceilf(toll / TOLL_STEP), UINT16_MAX);
        }
        *work -= 2 * WORK_QUERY;
    }
}

/* Or the tolls along that of a gate. */
static bool draw_wall(Raster *raster, const Level *level, Work *work)
{
    WorkCursor *cursor = &raster->cursor;
    const bool tolls = raster->stage == RASTER_TOLLS;
    const LevelView view = tolls ? raster->passages->toll_view : raster->passages->view;
    const Piece *piece = view ? level_obstacle_piece(level, view, cursor, work) : NULL;
    if (!piece) return false;
    const CellGrid *grid = &raster->passages->grid;
    const Wall wall = piece_wall(piece, cursor->part);
    const float fade = wall.radius > 0 ? CORNER_FADE : WALL_FADE;
    const Wall reach = {wall.a, wall.b, wall.radius + raster->passages->radius + max_float(grid->cell, fade)};
    const CellSpan rows = cell_grid_wall_rows(grid, &reach);
    const int32_t row = rows.first + cursor->step++;
    if (row <= rows.last) {
        const CellSpan columns = cell_grid_wall_columns(grid, &reach, row);
        if (tolls) draw_toll_row(raster, level, &wall, row, columns, work);
        else draw_wall_row(raster, level, &wall, row, columns);
        *work -= (columns.last - columns.first + 1) * WORK_DISTANCE * 3 / 2;
    } else if (cursor->part + 1 < piece_wall_count(piece)) {
        cursor_next_part(cursor);
    } else {
        cursor_next_piece(cursor);
    }
    return true;
}

/* Not so where the outline turns inward, or another obstacle carries the wall on. */
static bool corner_juts_out(const Level *level, LevelView view, const Piece *piece, int32_t corner)
{
    const Wall after = piece_wall(piece, corner);
    const Vec2 before = piece->corners[(corner > 0 ? corner : piece->corner_count) - 1];
    const Vec2 outward = vec_unit(vec_add(vec_unit(vec_sub(after.a, before)), vec_unit(vec_sub(after.a, after.b))));
    return view_fits(level, view, vec_along(after.a, outward, 1.1F * CORNER_PROBE), CORNER_PROBE);
}

static bool draw_corner(Raster *raster, const Level *level, Work *work)
{
    WorkCursor *cursor = &raster->cursor;
    const Piece *piece = level_obstacle_piece(level, raster->passages->view, cursor, work);
    if (!piece) return false;
    *work -= WORK_QUERY;
    if (piece->corner_count > 1 && corner_juts_out(level, raster->passages->view, piece, cursor->part)) {
        const Vec2 corner = piece->corners[cursor->part];
        NodeScan scan = node_scan_start(raster->passages, box_around(corner, raster->radius + CORNER_FADE), true);
        Vec2 at;
        for (int32_t node;
             (node = node_scan_next(&scan, &at)) >= 0 && node < cell_grid_size(&raster->passages->grid);) {
            add_wall_penalty(&raster->nodes.items[node], vec_distance(at, corner) - raster->radius, CORNER_FADE);
            *work -= WORK_DISTANCE;
        }
    }
    if (++cursor->part == piece->corner_count) cursor_next_piece(cursor);
    return true;
}

static bool draw_inside(Raster *raster, const Level *level, Work *work)
{
    WorkCursor *cursor = &raster->cursor;
    const Piece *piece = level_obstacle_piece(level, raster->passages->view, cursor, work);
    if (!piece) return false;
    const CellGrid *grid = &raster->passages->grid;
    const CellSpan rows = cell_grid_rows(grid, piece->bounds.low.y, piece->bounds.high.y);
    const int32_t row = rows.first + cursor->step++;
    if (row > rows.last || piece->area == 0) cursor_next_piece(cursor);
    else *work -= piece_fill_row(piece, grid, row, raster->row_scratch.items, block_run, raster->nodes.items);
    return true;
}

static bool mark_passage_node(Raster *raster, Work *work)
{
    if (++raster->cursor.step == raster->passages->waypoints.count) return false;
    const int32_t node = raster->passages->waypoints.items[raster->cursor.step].node;
    if (node < cell_grid_size(&raster->passages->grid)) raster->nodes.items[node].flags |= NODE_HAS_PASSAGE;
    *work -= WORK_STEP;
    return true;
}

/* Whether the open nodes of the three by three cells hang together, with no passages among them. Then the only wall
 * there is one that they are all on the same side of. */
static bool is_simple_border(const Raster *raster, int32_t cell)
{
    const int32_t width = raster->passages->grid.width;
    uint32_t open = 0;
    uint32_t east = 0; /* a bit for each cell whose edge on that side is open, four bits to a row */
    uint32_t south = 0;
    for (uint32_t row = 0; row < 3; row++)
        for (uint32_t column = 0; column < 3; column++) {
            const uint32_t flags = raster->nodes.items[cell + ((int32_t)row - 1) * width + (int32_t)column - 1].flags;
            if (flags & NODE_HAS_PASSAGE) return false;
            const uint32_t bit = flags & NODE_BLOCKED ? 0 : 1U << (4 * row + column);
            open |= bit;
            east |= flags & (1U << SIDE_EAST) ? 0 : bit;
            south |= flags & (1U << SIDE_SOUTH) ? 0 : bit;
        }
    uint32_t reached = open & -open;
    for (uint32_t before = 0; reached != before;) {
        before = reached;
        reached |=
            open & ((before & east) << 1U | (before >> 1U & east) | (before & south) << 4U | (before >> 4U & south));
    }
    return open != 0 && reached == open;
}

static bool mark_borders(Raster *raster, Work *work)
{
    const Passages *passages = raster->passages;
    const CellGrid *grid = &passages->grid;
    const int32_t row = ++raster->cursor.step;
    if (!cell_grid_has_border_headings(grid) || row + 1 >= grid->height) return false;
    RasterNode *nodes = raster->nodes.items;
    for (int32_t column = 1, cell = row * grid->width + 1; column + 1 < grid->width; column++, cell++) {
        if (!(nodes[cell].flags & NODE_BY_WALL)) continue;
        nodes[cell].flags ^= NODE_BY_WALL;
        if (!(nodes[cell].flags & (NODE_BLOCKED | NODE_NO_HEADING))) continue;
        *work -= WORK_NODE;
        if (is_simple_border(raster, cell) &&
            !passages->first_in_block[cell_grid_at(&passages->blocks, cell_grid_center(grid, column, row))])
            nodes[cell].flags |= NODE_BY_WALL;
    }
    *work -= WORK_STEP + grid->width / 2;
    return true;
}

static bool take_step(Raster *raster, const Level *level, Work *work)
{
    switch (raster->stage) {
    case RASTER_CLEAR: return clear_row(raster, level, work);
    case RASTER_WALLS:
    case RASTER_TOLLS: return draw_wall(raster, level, work);
    case RASTER_CORNERS: return draw_corner(raster, level, work);
    case RASTER_INSIDES: return draw_inside(raster, level, work);
    case RASTER_PASSAGE_NODES: return mark_passage_node(raster, work);
    default: return mark_borders(raster, work);
    }
}

bool raster_draw(Raster *raster, const Level *level, Work *work)
{
    if (raster->stage == RASTER_DONE) return true; /* and then jobs on other threads may share it */
    const Work given = *work;
    while (raster->stage != RASTER_DONE && *work > 0) {
        if (take_step(raster, level, work)) continue;
        raster->stage++;
        raster->cursor = (WorkCursor){0};
    }
    raster->spent += given - *work;
    return raster->stage == RASTER_DONE;
}
