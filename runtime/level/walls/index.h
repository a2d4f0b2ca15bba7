/* The walls or the pieces of obstacles, listed by the cells that they touch. */
#ifndef THRONG_WALLS_INDEX_H
#define THRONG_WALLS_INDEX_H

#include "level/shapes/piece.h"

/* One index holds the level twice over, so that a job of many ticks needs no copy of it. */
typedef enum View {
    VIEW_LIVE = 1,   /* as it is now */
    VIEW_SETTLED = 2 /* as it was at the last level_settle */
} View;

#define NEARBY_METRES 1.5F

/* Up to four walls in a row, by their corners. The last corner repeats to fill it. */
typedef struct Quad {
    float x[5], y[5];
} Quad;

/* Entries refer to each other by number, and 0 is none. */
typedef struct Entry {
    union {
        Wall wall;
        struct {
            const Piece *piece;
            Box bounds; /* these two are the piece's, to save a look at it */
            bool fills_bounds, fills_cell;
        };
        Quad quad;
    };
    float radius; /* of a quad's walls */
    int32_t next; /* in the cell, by falling owner */
    uint8_t views, wall_count;
    bool thin; /* a wall with no inside */
    int32_t owner, cell;
    int32_t sibling; /* the owner's next, or the next free entry */
} Entry;

typedef struct IndexCell {
    int32_t first;
    union {
        int32_t live_nearby;  /* quads in this cell and the eight around it */
        int32_t live_filling; /* pieces that are known to fill it */
    };
} IndexCell;

/* Quads are listed in every cell that they come within NEARBY_METRES of. */
typedef enum IndexKind { INDEX_WALLS, INDEX_PIECES, INDEX_QUADS, INDEX_KINDS } IndexKind;

typedef struct Index {
    IndexKind kind;
    CellGrid grid;
    IndexCell *cells;
    ARRAY(Entry) entries;
    int32_t first_free, used, used_by_edge;
} Index;

/* With no cells, which serves for index_measure. */
Index index_over(IndexKind kind, Box bounds);
bool index_init(Index *index, Memory *memory, IndexKind kind, Box bounds);
void index_free(Index *index, Memory *memory);

/* How many entries the region needs, or else some number above `most`. */
int64_t index_measure(Index *index, const Region *region, int64_t most);
bool index_reserve(Index *index, Memory *memory, int64_t more);

/* Needs the room reserved. Returns the chain of its entries, which are in no view yet. */
int32_t index_insert(Index *index, const Region *region, int32_t owner);
void index_set_views(Index *index, int32_t chain, uint8_t views);
void index_remove(Index *index, int32_t chain);

/* Visits every wall that may touch `reach`, some of them more than once. */
typedef struct Scan {
    const Index *index;
    Wall reach;
    View view;
    CellSpan rows, columns; /* what is left of them */
    CellSpan all_columns;
    int32_t row_start, entry;
    bool slanted; /* so that each row has fewer than all */
} Scan;

static inline __attribute__((always_inline)) Scan scan_start(const Index *index, View view, Wall reach)
{
    const CellGrid *grid = &index->grid;
    const Box box = wall_bounds(&reach);
    return (Scan){index,
                  reach,
                  view,
                  cell_grid_rows(grid, box.low.y, box.high.y),
                  {0, -1},
                  cell_grid_columns(grid, box.low.x, box.high.x),
                  .slanted = cell_grid_wall_is_slanted(grid, &reach)};
}

/* NULL at the end. */
static inline __attribute__((always_inline)) const Entry *scan_next(Scan *scan)
{
    for (;;) {
        if (scan->entry) {
            const Entry *entry = &scan->index->entries.items[scan->entry];
            scan->entry = entry->next;
            if (entry->views & scan->view) return entry;
        } else if (scan->columns.first <= scan->columns.last) {
            scan->entry = scan->index->cells[scan->row_start + scan->columns.first++].first;
        } else if (scan->rows.first <= scan->rows.last) {
            scan->columns = scan->slanted ? cell_grid_wall_columns(&scan->index->grid, &scan->reach, scan->rows.first)
                                          : scan->all_columns;
            scan->row_start = scan->rows.first++ * scan->index->grid.width;
        } else {
            return NULL;
        }
    }
}

#endif
