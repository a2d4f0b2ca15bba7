#include "level/walls/index.h"

#define SMALLEST_CELL 2.0F /* m */
#define MOST_CELLS 300000.0F
#define ROUNDING 1e-3F       /* cells: a wall this near a cell is listed in it */
#define PIECE_ROUNDING 0.02F /* the same for a piece, whose corners may lie far off */
enum { FEW_CORNERS = 8, UNLINKED = -1 };

LevelIndex index_over(IndexKind kind, Box bounds)
{
    const Vec2 size = vec_sub(bounds.high, bounds.low);
    const float cell = max_float(SMALLEST_CELL, ceilf(sqrtf(size.x * size.y / MOST_CELLS)));
    return (LevelIndex){.kind = kind, .grid = cell_grid_over(bounds, kind == INDEX_PIECES ? 2 * cell : cell)};
}

bool index_init(LevelIndex *index, Memory *memory, IndexKind kind, Box bounds)
{
    *index = index_over(kind, bounds);
    index->cells = NEW(memory, IndexCell, cell_grid_size(&index->grid));
    return index->cells != NULL;
}

void index_free(LevelIndex *index, Memory *memory)
{
    memory_free(memory, index->cells);
    ARRAY_FREE(memory, index->entries);
}

/* Goes over the cells of a region, either to count them or to list it in them. */
typedef struct Insertion {
    LevelIndex *index;
    bool counting;
    int64_t count, most;
    IndexEntry entry; /* the next to be inserted */
} Insertion;

static void insert_entry(Insertion *insertion, int32_t column, int32_t row)
{
    insertion->count++;
    if (insertion->counting) return;
    LevelIndex *index = insertion->index;
    IndexEntry *entries = index->entries.items;
    const int32_t number = index->first_free ? index->first_free : ++index->entries.count;
    if (index->first_free) index->first_free = entries[number].sibling;
    index->used++;

    insertion->entry.cell = row * index->grid.width + column;
    int32_t *link = &index->cells[insertion->entry.cell].first;
    insertion->entry.next = *link;
    entries[number] = insertion->entry;
    *link = insertion->entry.sibling = number;
}

static void insert_wall(Insertion *insertion, Wall wall)
{
    const CellGrid *grid = &insertion->index->grid;
    const Wall reach = {wall.a, wall.b, wall.radius + ROUNDING * grid->cell};
    const CellSpan rows = cell_grid_wall_rows(grid, &reach);
    insertion->entry.wall = wall;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const CellSpan columns = cell_grid_wall_columns(grid, &reach, row);
        for (int32_t column = columns.first; column <= columns.last; column++)
            if (wall.radius == 0 ||
                fabsf(wall_distance(&wall, cell_grid_center(grid, column, row))) < 0.75F * grid->cell)
                insert_entry(insertion, column, row);
    }
}

/* From the first to the last cell of the row that the polygon may touch. */
static CellSpan polygon_columns(const CellGrid *grid, const Piece *piece, int32_t row)
{
    const float top = grid->origin.y + ((float)row - PIECE_ROUNDING) * grid->cell;
    const float bottom = top + (1 + 2 * PIECE_ROUNDING) * grid->cell;
    float low = INFINITY;
    float high = -INFINITY;
    for (int32_t i = 0; i < piece->corner_count; i++) {
        const Wall wall = piece_wall(piece, i);
        if (max_float(wall.a.y, wall.b.y) < top || min_float(wall.a.y, wall.b.y) > bottom) continue;
        const Vec2 edge = vec_sub(wall.b, wall.a);
        const float from = wall.a.x + edge.x * (edge.y == 0 ? 0 : clamp_float((top - wall.a.y) / edge.y, 0, 1));
        const float to = wall.a.x + edge.x * (edge.y == 0 ? 1 : clamp_float((bottom - wall.a.y) / edge.y, 0, 1));
        low = min_float(low, min_float(from, to));
        high = max_float(high, max_float(from, to));
    }
    return cell_grid_columns(grid, low - PIECE_ROUNDING * grid->cell, high + PIECE_ROUNDING * grid->cell);
}

static void insert_piece(Insertion *insertion, const Piece *piece)
{
    const CellGrid *grid = &insertion->index->grid;
    const CellSpan rows = cell_grid_rows(grid, piece->bounds.low.y, piece->bounds.high.y);
    const CellSpan all = cell_grid_columns(grid, piece->bounds.low.x, piece->bounds.high.x);
    /* A long slanted strip misses most of its box. */
    const bool trim = !piece->fills_bounds && piece->corner_count > 2 && piece->corner_count <= FEW_CORNERS &&
                      min_int(rows.last - rows.first, all.last - all.first) > 3;
    const Box inner = box_grow(piece->bounds, -(0.5F + PIECE_ROUNDING) * grid->cell);
    insertion->entry.piece = piece;
    insertion->entry.bounds = piece->bounds;
    insertion->entry.fills_bounds = piece->fills_bounds;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const CellSpan columns = trim ? polygon_columns(grid, piece, row) : all;
        for (int32_t column = columns.first; column <= columns.last; column++) {
            insertion->entry.fills_cell =
                piece->fills_bounds && box_contains(inner, cell_grid_center(grid, column, row));
            insert_entry(insertion, column, row);
        }
    }
}

/* The cells near one wall of the quad, except those that are near an earlier one. */
static void insert_quad_wall(Insertion *insertion, int32_t lane)
{
    const CellGrid *grid = &insertion->index->grid;
    const float margin = NEARBY_METRES + (HALF_DIAGONAL + ROUNDING) * grid->cell;
    Wall reach = quad_wall(&insertion->entry, lane);
    reach.radius += margin;
    const CellSpan rows = cell_grid_wall_rows(grid, &reach);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const CellSpan columns = cell_grid_wall_columns(grid, &reach, row);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            const Float4 squares =
                quad_offsets(&insertion->entry.quad, cell_grid_center(grid, column, row)).distance_squared;
            int32_t first = 0;
            while (first <= lane && fabsf(sqrtf(squares[first]) - insertion->entry.radius) > margin) first++;
            if (first == lane) insert_entry(insertion, column, row);
        }
    }
}

static void insert_quad(Insertion *insertion, const Piece *piece, int32_t first_wall)
{
    IndexEntry *entry = &insertion->entry;
    entry->radius = piece->radius;
    entry->wall_count = (uint8_t)min_int(piece_wall_count(piece) - first_wall, 4);
    Box box = box_around(piece->corners[first_wall], piece->radius);
    for (int32_t i = 0; i < COUNT_OF(entry->quad.x); i++) {
        const Vec2 corner = piece->corners[(first_wall + min_int(i, entry->wall_count)) % piece->corner_count];
        entry->quad.x[i] = corner.x;
        entry->quad.y[i] = corner.y;
        box = box_union(box, (Box){corner, corner});
    }
    const CellGrid *grid = &insertion->index->grid;
    if (min_float(box.high.x - box.low.x, box.high.y - box.low.y) > grid->cell) {
        for (int32_t lane = 0; lane < entry->wall_count; lane++) insert_quad_wall(insertion, lane);
        return;
    }
    box = box_grow(box, NEARBY_METRES + ROUNDING * grid->cell);
    const CellSpan rows = cell_grid_rows(grid, box.low.y, box.high.y);
    const CellSpan columns = cell_grid_columns(grid, box.low.x, box.high.x);
    for (int32_t row = rows.first; row <= rows.last; row++)
        for (int32_t column = columns.first; column <= columns.last; column++) insert_entry(insertion, column, row);
}

static void insert_region(Insertion *insertion, const Region *region)
{
    const IndexKind kind = insertion->index->kind;
    int32_t count;
    const Piece *pieces = region_pieces(region, &count);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        insertion->entry.thin = piece->area == 0;
        const int32_t walls = kind == INDEX_PIECES ? 1 : piece_wall_count(piece);
        for (int32_t i = 0; i < walls && insertion->count <= insertion->most; i += kind == INDEX_QUADS ? 4 : 1) {
            if (kind == INDEX_WALLS) insert_wall(insertion, piece_wall(piece, i));
            else if (kind == INDEX_QUADS) insert_quad(insertion, piece, i);
            else if (piece->area > 0) insert_piece(insertion, piece);
        }
    }
}

int64_t index_measure(LevelIndex *index, const Region *region, int64_t most)
{
    Insertion insertion = {.index = index, .counting = true, .most = most};
    insert_region(&insertion, region);
    return insertion.count;
}

bool index_reserve(LevelIndex *index, Memory *memory, int64_t more)
{
    return ARRAY_RESERVE(memory, index->entries, index->used + more + 1);
}

/* An owner's entries in a cell lie in a run, from the newest on. Runs are moved and removed whole, since a search for
 * each entry would take the square of the time where two large regions overlap. */
static int32_t last_of_run(const IndexEntry *entries, int32_t number)
{
    while (entries[number].next && entries[entries[number].next].owner == entries[number].owner)
        number = entries[number].next;
    return number;
}

/* From the front of its cell to behind the greater owners. */
static void sink_run(LevelIndex *index, int32_t first)
{
    IndexEntry *entries = index->entries.items;
    const int32_t last = last_of_run(entries, first);
    int32_t *link = &index->cells[entries[first].cell].first;
    *link = entries[last].next;
    while (*link && entries[*link].owner > entries[first].owner) link = &entries[*link].next;
    entries[last].next = *link;
    *link = first;
}

int32_t index_insert(LevelIndex *index, const Region *region, int32_t owner)
{
    Insertion insertion = {.index = index, .most = INT64_MAX, .entry.owner = owner};
    insert_region(&insertion, region);
    for (int32_t number = insertion.entry.sibling; number; number = index->entries.items[number].sibling)
        if (index->cells[index->entries.items[number].cell].first == number) sink_run(index, number);
    return insertion.entry.sibling;
}

static void count_nearby(LevelIndex *index, int32_t cell, int32_t change)
{
    const int32_t width = index->grid.width;
    const CellSpan rows = {max_int(cell / width - 1, 0), min_int(cell / width + 1, index->grid.height - 1)};
    const CellSpan columns = {max_int(cell % width - 1, 0), min_int(cell % width + 1, width - 1)};
    for (int32_t row = rows.first; row <= rows.last; row++)
        for (int32_t column = columns.first; column <= columns.last; column++)
            index->cells[row * width + column].live_nearby += change;
}

void index_set_views(LevelIndex *index, int32_t chain, uint8_t views, uint8_t pass)
{
    for (; chain; chain = index->entries.items[chain].sibling) {
        IndexEntry *entry = &index->entries.items[chain];
        const int32_t change = (views & VIEW_LIVE) - (entry->views & VIEW_LIVE);
        if (index->kind == INDEX_QUADS && change) count_nearby(index, entry->cell, change);
        if (index->kind == INDEX_PIECES && entry->fills_cell) index->cells[entry->cell].live_filling += change;
        entry->views = views;
        entry->pass = pass;
    }
}

static void unlink_run(LevelIndex *index, int32_t first)
{
    IndexEntry *entries = index->entries.items;
    int32_t *link = &index->cells[entries[first].cell].first;
    while (*link != first) link = &entries[*link].next;
    while (*link && entries[*link].owner == entries[first].owner) {
        IndexEntry *entry = &entries[*link];
        *link = entry->next;
        entry->next = UNLINKED;
    }
}

void index_remove(LevelIndex *index, int32_t chain)
{
    IndexEntry *entries = index->entries.items;
    index_set_views(index, chain, 0, NO_PASS);
    while (chain) {
        const int32_t number = chain;
        if (entries[number].next != UNLINKED) unlink_run(index, number);
        chain = entries[number].sibling;
        entries[number].sibling = index->first_free;
        index->first_free = number;
        index->used--;
    }
}
