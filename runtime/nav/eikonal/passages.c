#include "nav/eikonal/passages.h"

#include "level/walls/crossings.h"
#include "level/walls/gates.h"

/* In cells. A strip with more free width than SAFE_WIDTH holds a chain of grid nodes at any angle and offset. */
#define SAFE_WIDTH 1.5F
#define WAYPOINT_SPACING 2.0F
#define WAYPOINT_REACH 2.6F
#define GRID_REACH 1.5F
#define BLOCK_CELLS 4.0F

#define CENTRED 0.8F /* a waypoint keeps this share of half its gap from every wall, which rules out blunt corners */
#define CROSSING_SPACING 0.5F /* m along a seam */
#define SAME_WAYPOINT 0.01F   /* m */
enum { SECTORS = 8 };

float passages_widest_gap(float cell, float radius) { return 2 * radius + SAFE_WIDTH * cell; }

bool passages_are_needed(float cell, float radius, float gap, Vec2 across)
{
    /* A strip along the grid holds a chain of nodes with less width. With large cells, that spares whole streets. */
    const Vec2 unit = vec_unit(across);
    const float slant = cell > 1 ? HALF_DIAGONAL * (fabsf(unit.x) + fabsf(unit.y)) : 1;
    return gap <= passages_widest_gap(slant * cell, radius);
}

Passages *passages_create(const Level *level, CellGrid grid, float radius, uint64_t passes)
{
    Memory *memory = level->memory;
    Passages *passages = NEW(memory, Passages, 1);
    if (!passages) return NULL;
    const Vec2 far = cell_grid_center(&grid, grid.width, grid.height);
    *passages =
        (Passages){memory, 1, radius, grid, .blocks = cell_grid_over((Box){grid.origin, far}, BLOCK_CELLS * grid.cell)};
    passages->view = view_with(VIEW_SETTLED, passes);
    const LevelView tolls = view_with(VIEW_SETTLED_TOLLS, passes);
    passages->toll_view = view_has_tolls(level, tolls) ? tolls : 0;
    passages->first_in_block = NEW(memory, int32_t, cell_grid_size(&passages->blocks));
    if (passages->first_in_block && ARRAY_PUSH(memory, passages->waypoints, (PassageWaypoint){0}) &&
        ARRAY_PUSH(memory, passages->edges, (PassageEdge){0}))
        return passages;
    passages_release(passages);
    return NULL;
}

void passages_release(Passages *passages)
{
    if (!passages || --passages->references > 0) return;
    memory_free(passages->memory, passages->first_in_block);
    ARRAY_FREE(passages->memory, passages->waypoints);
    ARRAY_FREE(passages->memory, passages->edges);
    memory_free(passages->memory, passages);
}

int32_t passages_waypoint_of(const Passages *passages, int32_t node)
{
    if (node >= cell_grid_size(&passages->grid)) return node - cell_grid_size(&passages->grid);
    int32_t waypoint = passages->first_in_block[cell_grid_at(&passages->blocks, passages_position(passages, node))];
    while (waypoint && passages->waypoints.items[waypoint].node != node)
        waypoint = passages->waypoints.items[waypoint].next_in_block;
    return waypoint;
}

bool passages_cross(const Passages *passages, int32_t from, int32_t to)
{
    if (min_int(from, to) < cell_grid_size(&passages->grid)) return false;
    int32_t edge = passages->waypoints.items[passages_waypoint_of(passages, from)].first_edge;
    while (edge && passages->edges.items[edge].node != to) edge = passages->edges.items[edge].next;
    return passages->edges.items[edge].crossing_cost > 0;
}

NodeScan node_scan_start(const Passages *passages, Box box, bool with_grid)
{
    const CellGrid *grid = with_grid ? &passages->grid : &passages->blocks;
    const Box cells = with_grid ? box_grow(box, -0.499F * grid->cell) : box;
    const CellSpan columns = cell_grid_columns(grid, cells.low.x, cells.high.x);
    return (NodeScan){passages, box,      cell_grid_rows(grid, cells.low.y, cells.high.y), columns, columns.first,
                      0,        with_grid};
}

int32_t node_scan_next(NodeScan *scan, Vec2 *out_position)
{
    const Passages *passages = scan->passages;
    for (;;) {
        if (scan->waypoint) {
            const PassageWaypoint *waypoint = &passages->waypoints.items[scan->waypoint];
            scan->waypoint = waypoint->next_in_block;
            *out_position = waypoint->at;
            if (waypoint->node >= cell_grid_size(&passages->grid) && box_contains(scan->box, waypoint->at))
                return waypoint->node;
        } else if (scan->rows.first > scan->rows.last) {
            if (!scan->on_grid || passages->waypoints.count == 1) return -1;
            *scan = node_scan_start(passages, scan->box, false);
        } else if (scan->column > scan->columns.last) {
            scan->column = scan->columns.first;
            scan->rows.first++;
        } else if (scan->on_grid) {
            *out_position = cell_grid_center(&passages->grid, scan->column, scan->rows.first);
            return scan->rows.first * passages->grid.width + scan->column++;
        } else {
            scan->waypoint = passages->first_in_block[scan->rows.first * passages->blocks.width + scan->column++];
        }
    }
}

/* Every step can be taken again without harm, which is how the search resumes after memory ran out. */
typedef struct PassageSearch {
    Passages *passages;
    const Level *level;
    Work work;
    LevelView view;
    RecentWalls recent;
    bool failed; /* for lack of memory, at a crossing */
} PassageSearch;

static bool push_waypoint(Passages *passages, Vec2 at, int32_t node)
{
    int32_t *first = &passages->first_in_block[cell_grid_at(&passages->blocks, at)];
    if (!ARRAY_PUSH(passages->memory, passages->waypoints, ((PassageWaypoint){at, node, 0, *first}))) return false;
    *first = passages->waypoints.count - 1;
    return true;
}

static bool has_waypoint_near(PassageSearch *search, Vec2 at, float distance)
{
    search->work -= WORK_QUERY / 2;
    NodeScan scan = node_scan_start(search->passages, box_around(at, distance), false);
    return node_scan_next(&scan, &at) >= 0;
}

static bool add_waypoint(PassageSearch *search, Vec2 at)
{
    return push_waypoint(search->passages, at, passages_node_count(search->passages));
}

/* At a corner the way may turn or open out, so waypoints go on before and behind the gap, as far as the body can. */
static bool add_approaches(PassageSearch *search, Vec2 middle, Vec2 axis, float half_gap, float tolerance)
{
    const float cell = search->passages->grid.cell;
    const float farthest = half_gap + cell;
    const int32_t steps = (int32_t)ceilf(half_gap / (WAYPOINT_SPACING * cell));
    for (int32_t side = -1; side <= 1; side += 2) {
        const Vec2 way = vec_scale(axis, (float)side);
        const float share = view_sweep(search->level, search->view, middle, vec_along(middle, way, farthest),
                                       search->passages->radius, &search->work);
        const float free = farthest * share - SAME_WAYPOINT;
        for (int32_t step = 1; free > 0 && step <= steps + 1; step++) {
            const float distance = step > steps ? free : half_gap * (float)step / (float)steps;
            const Vec2 at = vec_along(middle, way, min_float(distance, free));
            if (!has_waypoint_near(search, at, tolerance) && !add_waypoint(search, at)) return false;
        }
    }
    return true;
}

/* A disc or a point on the wall `own`, from which to look for walls across a narrow gap. */
typedef struct WallSample {
    Vec2 at;
    float radius;
    bool is_corner;
    Vec2 beside[2]; /* corners of the same outline, on either side */
} WallSample;

/* On a finely drawn outline most walls near a sample are its own neighbours, whose middle lies by one of these. */
static Vec2 corner_beside(const Piece *piece, int32_t corner, int32_t way, float distance)
{
    const Vec2 from = piece->corners[corner];
    int32_t steps = 1;
    while (2 * steps < piece->corner_count &&
           vec_distance(piece->corners[(corner + piece->corner_count + way * steps) % piece->corner_count], from) <
               distance)
        steps *= 2;
    return piece->corners[(corner + piece->corner_count + way * steps) % piece->corner_count];
}

/* Most walls of a tile map lie against other tiles. A corner that can narrow a way has open ground on at least half
 * its sides, so two opposite probes are enough. */
static bool is_exposed(PassageSearch *search, const Wall *own, Vec2 at)
{
    if (own->radius > 0) return true;
    const Vec2 probe = vec_scale(vec_right(vec_unit(vec_sub(own->b, own->a))), SAME_WAYPOINT);
    search->work -= WORK_QUERY / 2;
    return view_is_open(search->level, search->view, vec_add(at, probe)) ||
           view_is_open(search->level, search->view, vec_sub(at, probe));
}

static bool look_across(PassageSearch *search, const Wall *own, WallSample sample)
{
    const float radius = search->passages->radius;
    const float widest = passages_widest_gap(search->passages->grid.cell, radius);
    const float closest = min_float(radius, search->passages->grid.cell / 2) / 2; /* that waypoints need be */
    const Wall reach = {sample.at, sample.at, sample.radius + widest};
    IndexScan scan = index_scan_start(&search->level->indexes[INDEX_WALLS], search->view, reach);
    search->work -= WORK_QUERY / 3;
    bool exposed = false;
    for (const IndexEntry *other; (other = index_scan_next(&scan)); search->work -= WORK_DISTANCE) {
        const Vec2 offset = segment_offset(other->wall.a, other->wall.b, sample.at);
        const float gap = vec_length(offset) - other->wall.radius - sample.radius;
        if (gap < 2 * radius || gap > widest || !passages_are_needed(search->passages->grid.cell, radius, gap, offset))
            continue;
        const Vec2 across = vec_unit(offset);
        const Vec2 middle = vec_along(sample.at, across, -(sample.radius + gap / 2));
        const float clearance = max_float(radius, CENTRED * gap / 2);
        if (wall_distance(own, middle) < clearance) continue;
        if (min_float(vec_distance(sample.beside[0], middle), vec_distance(sample.beside[1], middle)) <
            CENTRED * clearance)
            continue;
        exposed = exposed || is_exposed(search, own, sample.at);
        if (!exposed) break;
        search->work -= WORK_QUERY / 2;
        if (!view_fits_again(search->level, search->view, middle, clearance, &search->recent)) continue;
        const float tolerance = clamp_float((gap / 2 - radius) / 2, SAME_WAYPOINT, closest);
        if (!has_waypoint_near(search, middle, sample.is_corner ? tolerance : closest) && !add_waypoint(search, middle))
            return false;
        if (sample.is_corner && !add_approaches(search, middle, vec_right(across), gap / 2, tolerance)) return false;
    }
    return true;
}

/* The wall's corners, and points along it. Returns false past the last. */
static bool sample_wall(const Piece *piece, const Wall *wall, float spacing, int32_t step, WallSample *out_sample)
{
    const int32_t sections = (int32_t)ceilf((vec_distance(wall->a, wall->b) + 2 * PI * wall->radius) / spacing);
    const float share = (float)step / (float)max_int(sections, 1);
    if (step == 0) *out_sample = (WallSample){wall->a, wall->radius, .is_corner = true};
    else if (wall->radius > 0)
        *out_sample =
            (WallSample){vec_along(wall->a, vec_from_angle(2 * PI * share), wall->radius), .is_corner = false};
    else *out_sample = (WallSample){vec_lerp(wall->a, wall->b, share), .is_corner = step == sections};
    return step < sections + (piece->corner_count <= 2);
}

/* Metres by which the sample is too far out to narrow any way in the level. */
static float distance_beyond_level(const PassageSearch *search, const WallSample *sample)
{
    const Box bounds = search->level->bounds;
    const Vec2 nearest = {clamp_float(sample->at.x, bounds.low.x, bounds.high.x),
                          clamp_float(sample->at.y, bounds.low.y, bounds.high.y)};
    return vec_distance(sample->at, nearest) - sample->radius -
           passages_widest_gap(search->passages->grid.cell, search->passages->radius);
}

/* place_waypoints and connect_waypoints return whether they have finished. */
static bool place_waypoints(PassageSearch *search)
{
    Passages *passages = search->passages;
    WorkCursor *cursor = &passages->cursor;
    search->view = passages->view | (passages->placing_by_gates ? passages->toll_view : 0);
    search->recent.count = 0;
    while (search->work > 0) {
        const Piece *piece = level_obstacle_piece(search->level, search->view, cursor, &search->work);
        if (!piece) return true;
        const Wall wall = piece_wall(piece, cursor->part);
        WallSample sample;
        const float spacing = WAYPOINT_SPACING * search->passages->grid.cell;
        const bool on_wall = sample_wall(piece, &wall, spacing, cursor->step, &sample);
        const float beyond = on_wall ? distance_beyond_level(search, &sample) : 0;
        if (beyond > 0) {
            /* A wall may run on for 100 km. */
            cursor->step += 1 + (cursor->step > 0 || wall.radius == 0 ? (int32_t)(beyond / spacing) : 0);
            search->work -= WORK_DISTANCE;
        } else if (on_wall) {
            const float aside = passages_widest_gap(search->passages->grid.cell, search->passages->radius) / 6;
            for (int32_t i = 0; i < 2; i++) sample.beside[i] = corner_beside(piece, cursor->part, 2 * i - 1, aside);
            if (!look_across(search, &wall, sample)) return false;
            cursor->step++;
        } else if (cursor->part + 1 < piece_wall_count(piece)) {
            cursor_next_part(cursor);
        } else {
            cursor_next_piece(cursor);
        }
    }
    return false;
}

static bool place_all_waypoints(PassageSearch *search)
{
    Passages *passages = search->passages;
    if (!place_waypoints(search)) return false;
    if (!passages->toll_view || passages->placing_by_gates) return true;
    passages->placing_by_gates = true;
    passages->cursor = (WorkCursor){0};
    return place_waypoints(search);
}

static bool add_edge(Passages *passages, int32_t waypoint, int32_t node, float crossing_cost)
{
    int32_t *first = &passages->waypoints.items[waypoint].first_edge;
    for (int32_t edge = *first; edge; edge = passages->edges.items[edge].next) {
        PassageEdge *own = &passages->edges.items[edge];
        if (own->node != node) continue;
        own->crossing_cost = min_float(own->crossing_cost, crossing_cost);
        return true;
    }
    if (!ARRAY_PUSH(passages->memory, passages->edges, ((PassageEdge){node, *first, crossing_cost}))) return false;
    *first = passages->edges.count - 1;
    return true;
}

static bool join(Passages *passages, int32_t waypoint, int32_t node)
{
    if (!passages_waypoint_of(passages, node) && !push_waypoint(passages, passages_position(passages, node), node))
        return false;
    return add_edge(passages, waypoint, node, 0) &&
           add_edge(passages, passages_waypoint_of(passages, node), passages->waypoints.items[waypoint].node, 0);
}

static int32_t sector_of(Vec2 offset)
{
    return (offset.x < 0) + 2 * (offset.y < 0) + 4 * (fabsf(offset.x) < fabsf(offset.y));
}

/* Whether its edges so far all lead one way. The last waypoint of a gap may lie well short of where the grid takes
 * over. */
static bool is_loose_end(const Passages *passages, const PassageWaypoint *waypoint)
{
    Vec2 sum = {0, 0};
    float count = 0;
    for (int32_t edge = waypoint->first_edge; edge; edge = passages->edges.items[edge].next) {
        if (passages->edges.items[edge].node < cell_grid_size(&passages->grid)) continue;
        sum = vec_add(sum,
                      vec_unit(vec_sub(passages_position(passages, passages->edges.items[edge].node), waypoint->at)));
        count++;
    }
    return vec_length(sum) >= HALF_DIAGONAL * count;
}

/* Edges the waypoint to the nearest node in sight in each sector: either of the grid, or off it. */
static bool connect_waypoint(PassageSearch *search, int32_t number, bool to_grid)
{
    Passages *passages = search->passages;
    const PassageWaypoint waypoint = passages->waypoints.items[number];
    struct {
        int32_t node; /* 0 is off the map, and so none */
        float distance;
    } nearest[SECTORS] = {0};
    const float reach = to_grid && !is_loose_end(passages, &waypoint) ? GRID_REACH : WAYPOINT_REACH;
    NodeScan scan = node_scan_start(passages, box_around(waypoint.at, reach * passages->grid.cell), to_grid);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0; search->work -= WORK_STEP) {
        if (to_grid && node >= cell_grid_size(&passages->grid)) break;
        const int32_t sector = sector_of(vec_sub(at, waypoint.at));
        const float distance = vec_distance(at, waypoint.at);
        if (node == waypoint.node || (nearest[sector].node && distance >= nearest[sector].distance)) continue;
        if (!view_is_clear(search->level, search->view, waypoint.at, at, passages->radius, &search->work)) continue;
        nearest[sector].node = node;
        nearest[sector].distance = distance;
    }
    for (int32_t i = 0; i < SECTORS; i++)
        if (nearest[i].node && !join(passages, number, nearest[i].node)) return false;
    search->work -= 2 * WORK_QUERY;
    return true;
}

static bool connect_in_view(PassageSearch *search, int32_t number, LevelView view)
{
    search->view = view;
    return connect_waypoint(search, number, false) && connect_waypoint(search, number, true);
}

static bool connect_waypoints(PassageSearch *search)
{
    Passages *passages = search->passages;
    for (int32_t number = passages->connected + 1; number < passages->waypoints.count; passages->connected = number++) {
        if (passages->waypoints.items[number].node < cell_grid_size(&passages->grid)) break; /* these come last */
        if (search->work <= 0 || !connect_in_view(search, number, passages->view) ||
            (passages->toll_view && !connect_in_view(search, number, passages->view | passages->toll_view)))
            return false;
    }
    return true;
}

/* The waypoint there, which is made if need be. 0 when memory runs out. */
static int32_t waypoint_at(PassageSearch *search, Vec2 at)
{
    NodeScan scan = node_scan_start(search->passages, box_around(at, SAME_WAYPOINT), false);
    const int32_t node = node_scan_next(&scan, &(Vec2){0});
    search->work -= WORK_QUERY / 2;
    if (node >= 0) return passages_waypoint_of(search->passages, node);
    return add_waypoint(search, at) ? search->passages->waypoints.count - 1 : 0;
}

static void place_crossing(void *context, const Crossing *crossing, Vec2 from, Vec2 to)
{
    (void)crossing;
    PassageSearch *search = context;
    search->failed |= !waypoint_at(search, from) || !waypoint_at(search, to);
}

static void join_crossing(void *context, const Crossing *crossing, Vec2 from, Vec2 to)
{
    PassageSearch *search = context;
    Passages *passages = search->passages;
    const int32_t ends[] = {waypoint_at(search, from), waypoint_at(search, to)};
    const int32_t first = cell_grid_size(&passages->grid);
    search->failed |= !add_edge(passages, ends[0], first + ends[1], max_float(crossing->cost, SAME_WAYPOINT)) ||
                      !add_edge(passages, ends[1], first + ends[0], INFINITY);
}

/* Returns whether it has finished. */
static bool visit_crossings(PassageSearch *search, int32_t *done, CrossingVisitor *visit)
{
    const Level *level = search->level;
    const Passages *passages = search->passages;
    for (; *done < level->crossings.count; ++*done) {
        const LevelCrossing *crossing = &level->crossings.items[*done];
        if (!crossing_is_in(crossing, passages->view)) continue;
        if (search->work <= 0) return false;
        const float spacing = max_float(passages->grid.cell, CROSSING_SPACING);
        const int32_t tries =
            crossing_visit_points(level, passages->view, &crossing->way, passages->radius, spacing, visit, search);
        search->work -= (Work)tries * WORK_QUERY;
        if (search->failed) return false;
    }
    return true;
}

bool passages_find(Passages *passages, const Level *level, Work *work)
{
    PassageSearch search = {passages, level, *work, .recent.count = 0};
    const bool done =
        place_all_waypoints(&search) && visit_crossings(&search, &passages->crossings_placed, place_crossing) &&
        connect_waypoints(&search) && visit_crossings(&search, &passages->crossings_joined, join_crossing);
    *work = search.work;
    return done;
}
