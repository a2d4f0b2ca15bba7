#include "nav/eikonal/passages.h"

/* In cells. A strip with more room than SURE_ROOM holds a chain of grid nodes at any angle and offset. */
#define SURE_ROOM 1.5F
#define SPOT_SPACING 2.0F
#define SPOT_REACH 2.6F
#define GRID_REACH 1.5F
#define BLOCK_CELLS 4.0F

#define CENTRED 0.8F    /* a spot keeps this share of half its gap from every wall, which rules out blunt corners */
#define SAME_SPOT 0.01F /* m */
enum { SECTORS = 8 };

float passages_widest_gap(float cell, float radius) { return 2 * radius + SURE_ROOM * cell; }

bool passages_are_needed(float cell, float radius, float gap, Vec2 across)
{
    /* A strip along the grid holds a chain of nodes with less room. Where cells are large, that spares whole streets.
     */
    const Vec2 unit = vec_unit(across);
    const float slant = cell > 1 ? HALF_DIAGONAL * (fabsf(unit.x) + fabsf(unit.y)) : 1;
    return gap <= passages_widest_gap(slant * cell, radius);
}

Passages *passages_create(Memory *memory, CellGrid grid, float radius)
{
    Passages *passages = NEW(memory, Passages, 1);
    if (!passages) return NULL;
    const Vec2 far = cell_grid_center(&grid, grid.width, grid.height);
    *passages =
        (Passages){memory, 1, radius, grid, .blocks = cell_grid_over((Box){grid.origin, far}, BLOCK_CELLS * grid.cell)};
    passages->first_in_block = NEW(memory, int32_t, cell_grid_size(&passages->blocks));
    if (passages->first_in_block && ARRAY_PUSH(memory, passages->spots, (Spot){0}) &&
        ARRAY_PUSH(memory, passages->links, (Link){0}))
        return passages;
    passages_release(passages);
    return NULL;
}

void passages_release(Passages *passages)
{
    if (!passages || --passages->references > 0) return;
    memory_free(passages->memory, passages->first_in_block);
    ARRAY_FREE(passages->memory, passages->spots);
    ARRAY_FREE(passages->memory, passages->links);
    memory_free(passages->memory, passages);
}

int32_t passages_spot_of(const Passages *passages, int32_t node)
{
    if (node >= cell_grid_size(&passages->grid)) return node - cell_grid_size(&passages->grid);
    int32_t spot = passages->first_in_block[cell_grid_at(&passages->blocks, passages_position(passages, node))];
    while (spot && passages->spots.items[spot].node != node) spot = passages->spots.items[spot].next_in_block;
    return spot;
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
        if (scan->spot) {
            const Spot *spot = &passages->spots.items[scan->spot];
            scan->spot = spot->next_in_block;
            *out_position = spot->at;
            if (spot->node >= cell_grid_size(&passages->grid) && box_contains(scan->box, spot->at)) return spot->node;
        } else if (scan->rows.first > scan->rows.last) {
            if (!scan->on_grid || passages->spots.count == 1) return -1;
            *scan = node_scan_start(passages, scan->box, false);
        } else if (scan->column > scan->columns.last) {
            scan->column = scan->columns.first;
            scan->rows.first++;
        } else if (scan->on_grid) {
            *out_position = cell_grid_center(&passages->grid, scan->column, scan->rows.first);
            return scan->rows.first * passages->grid.width + scan->column++;
        } else {
            scan->spot = passages->first_in_block[scan->rows.first * passages->blocks.width + scan->column++];
        }
    }
}

/* Every step can be taken again without harm, which is how the search resumes after memory ran out. */
typedef struct Search {
    Passages *passages;
    const Level *level;
    Work work;
    Blockers blockers;
} Search;

static bool push_spot(Passages *passages, Vec2 at, int32_t node)
{
    int32_t *first = &passages->first_in_block[cell_grid_at(&passages->blocks, at)];
    if (!ARRAY_PUSH(passages->memory, passages->spots, ((Spot){at, node, 0, *first}))) return false;
    *first = passages->spots.count - 1;
    return true;
}

static bool has_spot_near(Search *search, Vec2 at, float distance)
{
    search->work -= WORK_QUERY / 2;
    NodeScan scan = node_scan_start(search->passages, box_around(at, distance), false);
    return node_scan_next(&scan, &at) >= 0;
}

static bool add_spot(Search *search, Vec2 at)
{
    return push_spot(search->passages, at, passages_node_count(search->passages));
}

/* At a corner the way may turn or open out, so spots go on before and behind the gap, as far as the body can. */
static bool add_mouths(Search *search, Vec2 middle, Vec2 axis, float half_gap, float tolerance)
{
    const float cell = search->passages->grid.cell;
    const float farthest = half_gap + cell;
    const int32_t steps = (int32_t)ceilf(half_gap / (SPOT_SPACING * cell));
    for (int32_t side = -1; side <= 1; side += 2) {
        const Vec2 way = vec_scale(axis, (float)side);
        const float share = view_sweep(search->level, VIEW_SETTLED, middle, vec_along(middle, way, farthest),
                                       search->passages->radius, &search->work);
        const float free = farthest * share - SAME_SPOT;
        for (int32_t step = 1; free > 0 && step <= steps + 1; step++) {
            const float distance = step > steps ? free : half_gap * (float)step / (float)steps;
            const Vec2 at = vec_along(middle, way, min_float(distance, free));
            if (!has_spot_near(search, at, tolerance) && !add_spot(search, at)) return false;
        }
    }
    return true;
}

/* A disc or a point on the wall `own`, from which to look for walls across a narrow gap. */
typedef struct Sample {
    Vec2 at;
    float radius;
    bool is_corner;
    Vec2 beside[2]; /* corners of the same outline, on either side */
} Sample;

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
static bool is_exposed(Search *search, const Wall *own, Vec2 at)
{
    if (own->radius > 0) return true;
    const Vec2 probe = vec_scale(vec_right(vec_unit(vec_sub(own->b, own->a))), SAME_SPOT);
    search->work -= WORK_QUERY / 2;
    return view_is_open(search->level, VIEW_SETTLED, vec_add(at, probe)) ||
           view_is_open(search->level, VIEW_SETTLED, vec_sub(at, probe));
}

static bool look_across(Search *search, const Wall *own, Sample sample)
{
    const float radius = search->passages->radius;
    const float widest = passages_widest_gap(search->passages->grid.cell, radius);
    const float closest = min_float(radius, search->passages->grid.cell / 2) / 2; /* that spots need be */
    const Wall reach = {sample.at, sample.at, sample.radius + widest};
    Scan scan = scan_start(&search->level->indexes[INDEX_WALLS], VIEW_SETTLED, reach);
    search->work -= WORK_QUERY / 3;
    bool exposed = false;
    for (const Entry *other; (other = scan_next(&scan)); search->work -= WORK_DISTANCE) {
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
        if (!view_fits_again(search->level, VIEW_SETTLED, middle, clearance, &search->blockers)) continue;
        const float tolerance = clamp_float((gap / 2 - radius) / 2, SAME_SPOT, closest);
        if (!has_spot_near(search, middle, sample.is_corner ? tolerance : closest) && !add_spot(search, middle))
            return false;
        if (sample.is_corner && !add_mouths(search, middle, vec_right(across), gap / 2, tolerance)) return false;
    }
    return true;
}

/* The wall's corners, and points along it. Returns false past the last. */
static bool sample_wall(const Piece *piece, const Wall *wall, float spacing, int32_t step, Sample *out_sample)
{
    const int32_t sections = (int32_t)ceilf((vec_distance(wall->a, wall->b) + 2 * PI * wall->radius) / spacing);
    const float share = (float)step / (float)max_int(sections, 1);
    if (step == 0) *out_sample = (Sample){wall->a, wall->radius, .is_corner = true};
    else if (wall->radius > 0)
        *out_sample = (Sample){vec_along(wall->a, vec_from_angle(2 * PI * share), wall->radius), .is_corner = false};
    else *out_sample = (Sample){vec_lerp(wall->a, wall->b, share), .is_corner = step == sections};
    return step < sections + (piece->corner_count <= 2);
}

/* Metres by which the sample is too far out to narrow any way in the level. */
static float distance_beyond_level(const Search *search, const Sample *sample)
{
    const Box bounds = search->level->bounds;
    const Vec2 nearest = {clamp_float(sample->at.x, bounds.low.x, bounds.high.x),
                          clamp_float(sample->at.y, bounds.low.y, bounds.high.y)};
    return vec_distance(sample->at, nearest) - sample->radius -
           passages_widest_gap(search->passages->grid.cell, search->passages->radius);
}

/* These two return whether they are through. */
static bool place_spots(Search *search)
{
    Cursor *cursor = &search->passages->cursor;
    while (search->work > 0) {
        const Piece *piece = level_settled_obstacle_piece(search->level, cursor, &search->work);
        if (!piece) return true;
        const Wall wall = piece_wall(piece, cursor->part);
        Sample sample;
        const float spacing = SPOT_SPACING * search->passages->grid.cell;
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

static bool add_link(Passages *passages, int32_t spot, int32_t node)
{
    int32_t *first = &passages->spots.items[spot].first_link;
    for (int32_t link = *first; link; link = passages->links.items[link].next)
        if (passages->links.items[link].node == node) return true;
    if (!ARRAY_PUSH(passages->memory, passages->links, ((Link){node, *first}))) return false;
    *first = passages->links.count - 1;
    return true;
}

static bool join(Passages *passages, int32_t spot, int32_t node)
{
    if (!passages_spot_of(passages, node) && !push_spot(passages, passages_position(passages, node), node))
        return false;
    return add_link(passages, spot, node) &&
           add_link(passages, passages_spot_of(passages, node), passages->spots.items[spot].node);
}

static int32_t sector_of(Vec2 offset)
{
    return (offset.x < 0) + 2 * (offset.y < 0) + 4 * (fabsf(offset.x) < fabsf(offset.y));
}

/* Whether its links so far all lead one way. The last spot of a gap may lie well short of where the grid takes over. */
static bool is_loose_end(const Passages *passages, const Spot *spot)
{
    Vec2 sum = {0, 0};
    float count = 0;
    for (int32_t link = spot->first_link; link; link = passages->links.items[link].next) {
        if (passages->links.items[link].node < cell_grid_size(&passages->grid)) continue;
        sum = vec_add(sum, vec_unit(vec_sub(passages_position(passages, passages->links.items[link].node), spot->at)));
        count++;
    }
    return vec_length(sum) >= HALF_DIAGONAL * count;
}

/* Links the spot to the nearest node in sight in each sector: either of the grid, or off it. */
static bool link_spot(Search *search, int32_t number, bool to_grid)
{
    Passages *passages = search->passages;
    const Spot spot = passages->spots.items[number];
    struct {
        int32_t node; /* 0 is off the map, and so none */
        float distance;
    } nearest[SECTORS] = {0};
    const float reach = to_grid && !is_loose_end(passages, &spot) ? GRID_REACH : SPOT_REACH;
    NodeScan scan = node_scan_start(passages, box_around(spot.at, reach * passages->grid.cell), to_grid);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0; search->work -= WORK_STEP) {
        if (to_grid && node >= cell_grid_size(&passages->grid)) break;
        const int32_t sector = sector_of(vec_sub(at, spot.at));
        const float distance = vec_distance(at, spot.at);
        if (node == spot.node || (nearest[sector].node && distance >= nearest[sector].distance)) continue;
        if (!view_is_clear(search->level, VIEW_SETTLED, spot.at, at, passages->radius, &search->work)) continue;
        nearest[sector].node = node;
        nearest[sector].distance = distance;
    }
    for (int32_t i = 0; i < SECTORS; i++)
        if (nearest[i].node && !join(passages, number, nearest[i].node)) return false;
    search->work -= 2 * WORK_QUERY;
    return true;
}

static bool link_spots(Search *search)
{
    Passages *passages = search->passages;
    for (int32_t number = passages->linked + 1; number < passages->spots.count; passages->linked = number++) {
        if (passages->spots.items[number].node < cell_grid_size(&passages->grid)) break; /* these come last */
        if (search->work <= 0 || !link_spot(search, number, false) || !link_spot(search, number, true)) return false;
    }
    return true;
}

bool passages_find(Passages *passages, const Level *level, Work *work)
{
    Search search = {passages, level, *work, .blockers.count = 0};
    const bool done = place_spots(&search) && link_spots(&search);
    *work = search.work;
    return done;
}
