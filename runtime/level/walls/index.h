/* The walls or the pieces of obstacles, listed by the cells that they touch. */
#ifndef THRONG_WALLS_INDEX_H
#define THRONG_WALLS_INDEX_H

#include "level/shapes/region_pieces.h"
#include "level/walls/quad.h"
#include "level/walls/view.h"

#define NEARBY_METRES 1.5F

/* Entries refer to each other by number, and 0 is none. */
typedef struct IndexEntry {
    union {
        Wall wall;
        struct {
            const Piece *piece;
            Box bounds; /* these two are the piece's, copied to save a cache miss */
            bool fills_bounds, fills_cell;
        };
        WallQuad quad;
    };
    float radius; /* of a quad's walls */
    int32_t next; /* in the cell, by falling owner */
    uint8_t views, pass, wall_count;
    bool thin; /* a wall with no inside */
    int32_t owner, cell;
    int32_t sibling; /* the owner's next, or the next free entry */
} IndexEntry;

static inline bool entry_is_in(const IndexEntry *entry, LevelView view)
{
    return view_shows(view, entry->views, entry->pass);
}

static inline Wall quad_wall(const IndexEntry *entry, int32_t lane)
{
    const WallQuad *quad = &entry->quad;
    return (Wall){{quad->x[lane], quad->y[lane]}, {quad->x[lane + 1], quad->y[lane + 1]}, entry->radius};
}

typedef struct IndexCell {
    int32_t first;
    union {
        int32_t live_nearby;  /* quads in this cell and the eight around it */
        int32_t live_filling; /* pieces that are known to fill it */
    };
} IndexCell;

/* Quads are listed in every cell that they come within NEARBY_METRES of. */
typedef enum IndexKind { INDEX_WALLS, INDEX_PIECES, INDEX_QUADS, INDEX_KINDS } IndexKind;

typedef struct LevelIndex {
    IndexKind kind;
    CellGrid grid;
    IndexCell *cells;
    ARRAY(IndexEntry) entries;
    int32_t first_free, used, used_by_edge;
} LevelIndex;

/* With no cells, which serves for index_measure. */
LevelIndex index_over(IndexKind kind, Box bounds);
bool index_init(LevelIndex *index, Memory *memory, IndexKind kind, Box bounds);
void index_free(LevelIndex *index, Memory *memory);

/* How many entries the region needs, or else some number above `most`. */
int64_t index_measure(LevelIndex *index, const Region *region, int64_t most);
bool index_reserve(LevelIndex *index, Memory *memory, int64_t more);

/* Needs the room reserved. Returns the chain of its entries, which are in no view yet. */
int32_t index_insert(LevelIndex *index, const Region *region, int32_t owner);
void index_set_views(LevelIndex *index, int32_t chain, uint8_t views, uint8_t pass);
void index_remove(LevelIndex *index, int32_t chain);

/* Visits every wall that may touch `reach`, some of them more than once. */
typedef struct IndexScan {
    const LevelIndex *index;
    Wall reach;
    LevelView view;
    CellSpan rows, columns; /* what is left of them */
    CellSpan all_columns;
    int32_t row_start, entry;
    bool slanted; /* so that each row has fewer than all */
} IndexScan;

static inline __attribute__((always_inline)) IndexScan index_scan_start(const LevelIndex *index, LevelView view,
                                                                        Wall reach)
{
    const CellGrid *grid = &index->grid;
    const Box box = wall_bounds(&reach);
    return (IndexScan){index,
                       reach,
                       view,
                       cell_grid_rows(grid, box.low.y, box.high.y),
                       {0, -1},
                       cell_grid_columns(grid, box.low.x, box.high.x),
                       .slanted = cell_grid_wall_is_slanted(grid, &reach)};
}

/* NULL at the end. */
static inline __attribute__((always_inline)) const IndexEntry *index_scan_next(IndexScan *scan)
{
    for (;;) {
        if (scan->entry) {
            const IndexEntry *entry = &scan->index->entries.items[scan->entry];
            scan->entry = entry->next;
            if (entry_is_in(entry, scan->view)) return entry;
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
