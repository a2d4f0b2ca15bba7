/* The neighbour grid.
 *
 * The columns are sorted into rows, and along each row by x, so that neighbours are adjacent in memory. A block is the
 * eight indices that one vector holds, and each row starts on a pair of blocks. There are no cells, so an empty level
 * costs nothing. */
#ifndef THRONG_COLUMNS_GRID_H
#define THRONG_COLUMNS_GRID_H

#include "base/core/pool.h"
#include "crowd/columns/columns.h"

#ifndef ROW_HEIGHT /* `make test-layout` gives another */
#define ROW_HEIGHT 2.0F
#endif

/* A row's `idle_ticks` counts the ticks since anything in it moved, from ROW_MOVING up to ROW_ASLEEP. */
enum { ROW_WOKEN, ROW_MOVING, ROW_ASLEEP = 5 };

enum { NO_CONTACT_LIST = -1, CONTACTS_PER_AGENT = 3, NO_PICK = PAIR_LANES };

/* For each lane of the block that starts at index `block`, one whom it may touch: the agent at index `first` plus its
 * pick, which is less than NO_PICK if there is any. */
typedef struct Contact {
    int32_t block, first;
    union {
        uint8_t picks[LANES];
        uint64_t all_picks;
    };
} Contact;

typedef struct GridRow {
    int32_t first, count; /* indices, as sorted; some may have become padding since */
    float widest, fastest;
    int32_t idle_ticks;
    int32_t contacts; /* in its list; a row with too many searches on every tick */
    bool has_hero;
    /* What the move pass leaves for the end of the tick: */
    bool changed;
    float step; /* m: the longest that anyone in it took */
    /* While sorting: */
    int32_t old_first, stayers, leavers, first_arrival, arrivals;
} GridRow;

typedef struct Grid {
    float top;
    int32_t row_count;
    ARRAY(GridRow) rows;
    ARRAY(int32_t) bands; /* the first row of each parallel task, and then row_count */
    int32_t sorted;       /* indices from this on are newcomers, in no row yet */
    float widest, fastest;
    float slack; /* metres by which calls may have moved anyone since the sort */
    float drift; /* and by which they may have walked */
    bool stale;  /* the next tick must sort */

    int32_t capacity;
    float *sorted_x;
    uint64_t *keys, *arrival_keys;
    int32_t
        *permutation; /* while sorting, the old index of each new one; otherwise it chains the newcomers of a bucket */
    int32_t *buckets; /* newcomers by hashed position: an index plus one */
    uint32_t bucket_mask;
    uint8_t *hero_lanes; /* by block, a bit for each lane that holds a hero */
    Contact *contacts;
} Grid;

/* Makes room for `more` newcomers, and for sorting `population` agents, those included. */
bool grid_reserve(Grid *grid, ColumnStore *store, Memory *memory, int32_t population, int32_t more);
/* Covers those bounds from the next sort on. */
bool grid_cover(Grid *grid, ColumnStore *store, Memory *memory, Box bounds, int32_t population);
void grid_free(Grid *grid, Memory *memory);

/* Adds the agent at the last index. */
void grid_add_newcomer(Grid *grid, const ColumnStore *store);
void grid_vacate(Grid *grid, const ColumnStore *store, int32_t index);
/* Whether that point is farther from where the last sort saw the agent than searches allow for. */
bool grid_would_stray(const Grid *grid, int32_t index, Vec2 to);
/* Takes the agent out of its row, and returns its new index, for which there must be room. */
int32_t grid_make_newcomer(Grid *grid, ColumnStore *store, int32_t index);
void grid_relocate(Grid *grid, const ColumnStore *store, int32_t index, Vec2 to);
/* The same for one of many who each move once. The caller adds the longest of their moves to `slack`. */
void grid_displace(Grid *grid, const ColumnStore *store, int32_t index, Vec2 to);
/* For when an agent's radius or speed has changed. It wakes the row. */
void grid_note_traits(Grid *grid, int32_t index, float radius, float speed);

/* Wakes the agent's row. For when anything but the passes has changed its pose, or what it does in a contact. */
void grid_wake(Grid *grid, int32_t index);
void grid_end_tick(Grid *grid);

/* Keeps `entries` right. False when it takes a sort to place them all. */
bool grid_insert_newcomers(Grid *grid, ColumnStore *store, int32_t *entries);
/* Also fills `entries`, by slot. */
void grid_sort(Grid *grid, ColumnStore *store, Pool *pool, ThrongSimd simd, int32_t *entries);
/* The inner loop of grid_sort: fills those rows of the spare columns by `permutation`, and measures them. */
typedef void RowCopy(const Grid *grid, const ColumnStore *store, GridRow *first, GridRow *last);
WIDE_DECLARE(RowCopy, grid_copy_rows);

static inline int32_t grid_rows_for(Box bounds) { return (int32_t)((bounds.high.y - bounds.low.y) / ROW_HEIGHT) + 1; }
static inline int32_t grid_band_count(const Grid *grid) { return grid->bands.count - 1; }
static inline int32_t row_end(const GridRow *row) { return row->first + row->count; }

static inline int32_t padded_count(int32_t count) { return (count + PAIR_LANES - 1) / PAIR_LANES * PAIR_LANES; }
/* m: how far anyone may be from where the last sort saw them. */
static inline float grid_displacement(const Grid *grid) { return grid->slack + grid->drift; }
static inline int32_t row_contact_capacity(const GridRow *row) { return CONTACTS_PER_AGENT * padded_count(row->count); }

static inline Contact *row_contacts(const Grid *grid, const GridRow *row)
{
    return grid->contacts + (size_t)row->first * CONTACTS_PER_AGENT;
}

static inline int32_t grid_row_of(const Grid *grid, float y)
{
    return (int32_t)clamp_float((y - grid->top) * (1 / ROW_HEIGHT), 0, (float)(grid->row_count - 1));
}

/* For an index that is no newcomer's. */
GridRow *grid_row_at(const Grid *grid, int32_t index);
/* The first index of the row that was sorted at or beyond x. */
int32_t grid_seek(const Grid *grid, const GridRow *row, float x);

/* Calls back for every index whose centre is in the box, until one call returns false. Returns whether none did. */
typedef bool IndexVisitor(void *context, int32_t index);
bool grid_visit(const Grid *grid, const ColumnStore *store, Box box, IndexVisitor *visit, void *context);
/* The part of that for those who are in no row yet. */
bool grid_visit_newcomers(const Grid *grid, const ColumnStore *store, Box box, IndexVisitor *visit, void *context);

#endif
