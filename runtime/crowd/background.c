#include "crowd/background.h"

#include <string.h>

static const float LEAST_CELL = 16; /* m */

enum { MOST_CELLS_ACROSS = 256 };

static bool lay_out_cells(Background *background, Memory *memory, Box bounds)
{
    const Vec2 size = vec_sub(bounds.high, bounds.low);
    const float side = max_float(LEAST_CELL, max_float(size.x, size.y) / MOST_CELLS_ACROSS);
    const int32_t columns = (int32_t)ceilf(size.x / side);
    const int32_t rows = (int32_t)ceilf(size.y / side);
    const int32_t count = columns * rows;
    if (!ARRAY_RESERVE(memory, background->due, count) || !ARRAY_RESERVE(memory, background->tasks, count + 2) ||
        !ARRAY_RESERVE(memory, background->mid_cells, count))
        return false;
    Cell *cells = memory_take(memory, (size_t)count, sizeof(Cell) + 2 * (size_t)PLOTS);
    if (!cells) return false;
    for (int32_t cell = 0; cell < count; cell++) cells[cell].chunk = NO_CHUNK;
    background->cells = cells;
    background->crowding = (uint8_t *)(cells + count);
    background->mid = background->crowding + (size_t)count * PLOTS;
    background->origin = bounds.low;
    background->plots_per_metre = PLOTS_PER_SIDE / side;
    background->columns = columns;
    background->rows = rows;
    background->free_chunk = NO_CHUNK;
    return true;
}

bool background_reserve(Background *background, Memory *memory, Box bounds, int32_t more)
{
    if (!background->cells && !lay_out_cells(background, memory, bounds)) return false;
    const int32_t count = background->count + more;
    const int32_t chunks = count / CHUNK_SIZE + min_int(count, background->columns * background->rows) + 1;
    return ARRAY_RESERVE(memory, background->chunks, chunks) && ARRAY_RESERVE(memory, background->leavers, count);
}

void background_free(Background *background, Memory *memory)
{
    memory_free(memory, background->cells);
    ARRAY_FREE(memory, background->mid_cells);
    ARRAY_FREE(memory, background->chunks);
    ARRAY_FREE(memory, background->due);
    ARRAY_FREE(memory, background->tasks);
    ARRAY_FREE(memory, background->leavers);
}

static Stroller read_stroller(const Chunk *chunk, int32_t i)
{
    const Segments *s = &chunk->segments[chunk->current];
    return (Stroller){{s->x[i], s->y[i]}, {s->vx[i], s->vy[i]}, s->stride[i],      s->heading[i],     s->turn[i],
                      s->start[i],        chunk->slot[i],       chunk->guide[i],   chunk->profile[i], chunk->speed[i],
                      chunk->radius[i],   chunk->room[i],       chunk->sidestep[i]};
}

static void write_stroller(const Background *background, Chunk *chunk, int32_t i, const Stroller *stroller,
                           int32_t *lane_of)
{
    Segments *s = &chunk->segments[chunk->current];
    s->x[i] = stroller->origin.x;
    s->y[i] = stroller->origin.y;
    s->vx[i] = stroller->velocity.x;
    s->vy[i] = stroller->velocity.y;
    s->stride[i] = stroller->stride;
    s->heading[i] = stroller->heading;
    s->turn[i] = stroller->turn;
    s->start[i] = stroller->start;
    s->ticks = background->segment_ticks;
    chunk->slot[i] = stroller->slot;
    chunk->guide[i] = stroller->guide;
    chunk->profile[i] = stroller->profile;
    chunk->speed[i] = stroller->speed;
    chunk->radius[i] = stroller->radius;
    chunk->room[i] = stroller->room;
    chunk->sidestep[i] = stroller->sidestep;
    lane_of[stroller->slot] = -2 - ((int32_t)(chunk - background->chunks.items) * CHUNK_SIZE + i);
}

void background_put(Background *background, const Stroller *stroller, int32_t *lane_of)
{
    const int32_t home = cell_of_plot(background, plot_of(background, stroller->origin));
    Cell *cell = &background->cells[home];
    if (cell->count % CHUNK_SIZE == 0) {
        const bool reused = background->free_chunk != NO_CHUNK;
        const int32_t index = reused ? background->free_chunk : background->chunks.count++;
        Chunk *fresh = &background->chunks.items[index];
        if (reused) background->free_chunk = fresh->next;
        fresh->next = cell->chunk;
        fresh->cell = home;
        cell->chunk = index;
    }
    Chunk *chunk = &background->chunks.items[cell->chunk];
    write_stroller(background, chunk, chunk->count++, stroller, lane_of);
    cell->count++;
    background->count++;
    background->widest = max_float(background->widest, stroller->radius);
    background->fastest = max_float(background->fastest, stroller->speed);
}

Stroller background_take(Background *background, int32_t slot, int32_t *lane_of)
{
    Chunk *chunk = chunk_at(background, lane_of[slot]);
    const int32_t i = index_at(lane_of[slot]);
    const Stroller taken = read_stroller(chunk, i);

    Cell *cell = &background->cells[chunk->cell];
    Chunk *first = &background->chunks.items[cell->chunk];
    const Stroller last = read_stroller(first, --first->count);
    write_stroller(background, chunk, i, &last, lane_of);
    if (first->count == 0) {
        const int32_t emptied = cell->chunk;
        cell->chunk = first->next;
        first->next = background->free_chunk;
        background->free_chunk = emptied;
    }
    if (--cell->count == 0) memset(background->crowding + (size_t)chunk->cell * PLOTS, 0, PLOTS);
    if (--background->count == 0) background->widest = background->fastest = 0;
    return taken;
}

static bool visit_chunk(const Chunk *chunk, int64_t tick, Box box, StrollerVisitor *visit, void *context)
{
    const Segments *segments = &chunk->segments[chunk->current];
    uint32_t inside = 0;
    /* Over the whole chunk and without a branch, so that the compiler can take several at a time. */
    static const uint32_t BITS[CHUNK_SIZE] = {
        0x1,       0x2,       0x4,       0x8,       0x10,       0x20,       0x40,       0x80,
        0x100,     0x200,     0x400,     0x800,     0x1000,     0x2000,     0x4000,     0x8000,
        0x10000,   0x20000,   0x40000,   0x80000,   0x100000,   0x200000,   0x400000,   0x800000,
        0x1000000, 0x2000000, 0x4000000, 0x8000000, 0x10000000, 0x20000000, 0x40000000, 0x80000000};
    for (int32_t i = 0; i < CHUNK_SIZE; i++) {
        const Vec2 at = segment_position(segments, i, tick);
        inside |=
            BITS[i] &
            (0U - ((uint32_t)(at.x >= box.low.x) & (at.x <= box.high.x) & (at.y >= box.low.y) & (at.y <= box.high.y)));
    }
    for (inside &= (uint32_t)((1ULL << (uint32_t)chunk->count) - 1); inside; inside &= inside - 1) {
        const int32_t i = __builtin_ctz(inside);
        if (!visit(context, chunk, i, segment_position(segments, i, tick))) return false;
    }
    return true;
}

bool background_visit(const Background *background, int64_t tick, Box box, StrollerVisitor *visit, void *context)
{
    if (background->count == 0) return true;
    const Box wide = box_grow(box, background->fastest * background_seconds(background));
    const Plot low = plot_of(background, wide.low);
    const Plot high = plot_of(background, wide.high);
    const Chunk *chunks = background->chunks.items;
    for (int32_t row = low.row / PLOTS_PER_SIDE; row <= high.row / PLOTS_PER_SIDE; row++)
        for (int32_t column = low.column / PLOTS_PER_SIDE; column <= high.column / PLOTS_PER_SIDE; column++)
            for (int32_t at = background->cells[row * background->columns + column].chunk; at != NO_CHUNK;
                 at = chunks[at].next)
                if (!visit_chunk(&chunks[at], tick, box, visit, context)) return false;
    return true;
}
