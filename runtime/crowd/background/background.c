#include "crowd/background/background.h"

#include <string.h>

enum { FEW_CHUNKS = 256 };

static bool lay_out_cells(Background *background, Memory *memory, Box bounds)
{
    const Vec2 size = vec_sub(bounds.high, bounds.low);
    const float side = max_float(LEAST_CELL_METRES, max_float(size.x, size.y) / MOST_CELLS_ACROSS);
    const int32_t columns = (int32_t)ceilf(size.x / side);
    const int32_t rows = (int32_t)ceilf(size.y / side);
    const int32_t count = columns * rows;
    if (!ARRAY_RESERVE(memory, background->due, count + 1) || !ARRAY_RESERVE(memory, background->tasks, count + 2) ||
        !ARRAY_RESERVE(memory, background->mid_cells, count))
        return false;
    uint8_t *block = memory_take(memory, (size_t)count,
                                 SUBCELLS * (2 + sizeof(Stream)) + sizeof(WallCache) + sizeof(BackgroundCell) +
                                     sizeof(BottleneckRange));
    if (!block) return false;
    background->crowding = block;
    background->mid = block + (size_t)count * SUBCELLS;
    background->streams = (Stream *)(background->mid + (size_t)count * SUBCELLS);
    background->wall_caches = (WallCache *)(background->streams + (size_t)count * SUBCELLS);
    background->cells = (BackgroundCell *)(background->wall_caches + count);
    background->bottleneck_ranges = (BottleneckRange *)(background->cells + count);
    for (int32_t cell = 0; cell < count; cell++)
        background->cells[cell] = (BackgroundCell){.chunk = NO_CHUNK, .rounds = 1};
    background->origin = bounds.low;
    background->subcells_per_metre = SUBCELLS_PER_SIDE / side;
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
    /* A phase seldom holds more than this. */
    const int32_t spares = max_int(max_int(chunks / 4, min_int(chunks, FEW_CHUNKS)), background->renewed.capacity);
    return ARRAY_RESERVE(memory, background->chunks, chunks) && ARRAY_EXTEND(memory, background->agents, chunks) &&
           ARRAY_EXTEND(memory, background->pages, background->chunks.capacity + 2 * spares) &&
           ARRAY_RESERVE(memory, background->renewed, spares);
}

bool background_spare_pages(Background *background, Memory *memory, int32_t count)
{
    if (!ARRAY_EXTEND(memory, background->pages, background->chunks.capacity + count) ||
        !ARRAY_RESERVE(memory, background->renewed, count))
        return false;
    while (background->renewed.count < count)
        background->renewed.items[background->renewed.count++].page = background->pages.count++;
    return true;
}

void background_free(Background *background, Memory *memory)
{
    memory_free(memory, background->crowding);
    ARRAY_FREE(memory, background->mid_cells);
    ARRAY_FREE(memory, background->bottlenecks);
    ARRAY_FREE(memory, background->meters);
    ARRAY_FREE(memory, background->chunks);
    ARRAY_FREE(memory, background->agents);
    ARRAY_FREE(memory, background->pages);
    ARRAY_FREE(memory, background->due);
    ARRAY_FREE(memory, background->tasks);
    ARRAY_FREE(memory, background->renewed);
}

static void add_chunk(Background *background, int32_t cell)
{
    const bool reused = background->free_chunk != NO_CHUNK;
    const int32_t index = reused ? background->free_chunk : background->chunks.count++;
    BackgroundChunk *fresh = &background->chunks.items[index];
    if (reused) background->free_chunk = fresh->next;
    else fresh->page = background->pages.count++;
    fresh->next = background->cells[cell].chunk;
    fresh->cell = cell;
    background->cells[cell].chunk = index;
}

static inline void append_to_cell(Background *background, const BackgroundAgent *agent,
                                  const BackgroundSegment *segment, int32_t *entries)
{
    const int32_t home = cell_of_subcell(background, subcell_of(background, segment->origin));
    BackgroundCell *cell = &background->cells[home];
    if (cell->count++ % CHUNK_SIZE == 0) add_chunk(background, home);
    cell->asleep = false;
    cell->rounds = (uint8_t)min_int(cell->rounds, segment_rounds(segment));
    const int32_t i = background->chunks.items[cell->chunk].count++;
    background_agents_of(background, cell->chunk)[i] = *agent;
    segments_of(background, cell->chunk)[i] = *segment;
    entries[agent->slot] = background_entry(cell->chunk, i);
}

/* The last of the cell takes its place. */
static inline void remove_from_cell(Background *background, int32_t entry, int32_t *entries)
{
    const int32_t home = background->chunks.items[entry_chunk(entry)].cell;
    BackgroundCell *cell = &background->cells[home];
    const int32_t first = cell->chunk;
    const int32_t last = --background->chunks.items[first].count;
    if (entry != background_entry(first, last)) {
        *background_agent_at(background, entry) = background_agents_of(background, first)[last];
        segments_of(background, entry_chunk(entry))[entry_index(entry)] = segments_of(background, first)[last];
        entries[background_agents_of(background, first)[last].slot] = entry;
    }
    if (last == 0) {
        cell->chunk = background->chunks.items[first].next;
        background->chunks.items[first].next = background->free_chunk;
        background->free_chunk = first;
    }
    cell->asleep = false;
    if (--cell->count == 0) memset(background->crowding + (size_t)home * SUBCELLS, 0, SUBCELLS);
}

void background_put(Background *background, const BackgroundAgent *agent, const BackgroundSegment *segment,
                    int32_t *entries)
{
    append_to_cell(background, agent, segment, entries);
    background->count++;
    background->widest = max_float(background->widest, agent->radius);
    background->fastest = max_float(background->fastest, agent->speed);
}

void background_take(Background *background, int32_t entry, int32_t *entries)
{
    remove_from_cell(background, entry, entries);
    if (--background->count == 0) background->widest = background->fastest = 0;
}

void background_rebin(Background *background, int32_t entry, int32_t *entries)
{
    const BackgroundAgent agent = *background_agent_at(background, entry);
    const BackgroundSegment segment = *segment_at(background, entry);
    remove_from_cell(background, entry, entries);
    append_to_cell(background, &agent, &segment, entries);
}

void background_wake(Background *background, int32_t entry, int64_t tick)
{
    BackgroundAgent *agent = background_agent_at(background, entry);
    agent->field = -1; /* none */
    agent->leader = 0;
    agent->review = (uint32_t)tick;
    BackgroundCell *cell = &background->cells[background->chunks.items[entry_chunk(entry)].cell];
    cell->asleep = cell->calm = false;
}

CellRange background_cells(const Background *background, Box box)
{
    const Subcell low = subcell_of(background, box.low);
    const Subcell high = subcell_of(background, box.high);
    return (CellRange){{low.column / SUBCELLS_PER_SIDE, high.column / SUBCELLS_PER_SIDE},
                       {low.row / SUBCELLS_PER_SIDE, high.row / SUBCELLS_PER_SIDE}};
}

static Box box_of_origins(const Background *background, Box box)
{
    return box_grow(box, background_farthest_walked(background));
}

CellRange background_cells_reaching(const Background *background, Box box)
{
    if (background->count == 0) return (CellRange){{0, -1}, {0, -1}};
    return background_cells(background, box_of_origins(background, box));
}

static bool visit_chunk(const Background *background, int32_t chunk, int64_t tick, Box box, BackgroundVisitor *visit,
                        void *context)
{
    const BackgroundSegment *segments = segments_of(background, chunk);
    const Box near = box_of_origins(background, box);
    /* Most are far, and a branch on each would be mispredicted. */
    uint8_t candidates[CHUNK_SIZE] = {0};
    int32_t count = 0;
    for (int32_t i = 0; i < background->chunks.items[chunk].count; i++) {
        const Vec2 at = segments[i].origin;
        candidates[count] = (uint8_t)i;
        count += min_float(min_float(at.x - near.low.x, near.high.x - at.x),
                           min_float(at.y - near.low.y, near.high.y - at.y)) >= 0;
    }
    for (int32_t i = 0; i < count; i++) {
        const Vec2 at = segment_position(background, &segments[candidates[i]], tick);
        if (box_contains(box, at) && !visit(context, background_agents_of(background, chunk) + candidates[i], at))
            return false;
    }
    return true;
}

bool background_visit(const Background *background, int64_t tick, Box box, BackgroundVisitor *visit, void *context)
{
    const CellRange range = background_cells_reaching(background, box);
    for (int32_t row = range.rows.first; row <= range.rows.last; row++)
        for (int32_t column = range.columns.first; column <= range.columns.last; column++)
            for (int32_t at = background->cells[row * background->columns + column].chunk; at != NO_CHUNK;
                 at = background->chunks.items[at].next)
                if (!visit_chunk(background, at, tick, box, visit, context)) return false;
    return true;
}

Vec2 segment_slide(const Level *level, Vec2 from, Vec2 step, float radius)
{
    enum { MOST_HALVINGS = 4 };
    for (int32_t halvings = 0; halvings <= MOST_HALVINGS; halvings++, step = vec_scale(step, 0.5F)) {
        float clearance;
        const Vec2 end = level_move(level, from, vec_add(from, step), radius, &clearance);
        if (clearance > vec_length(step) || level_sweep(level, from, end, radius - SEGMENT_GRAZE) == 1) return end;
    }
    return from;
}

Vec2 segment_clear_velocity(const Level *level, Vec2 from, Vec2 velocity, float radius, float seconds)
{
    if (vec_dot(velocity, velocity) == 0) return velocity;
    const Vec2 step = vec_scale(velocity, seconds);
    if (level_sweep(level, from, vec_add(from, step), radius) == 1) return velocity;
    const Vec2 end = segment_slide(level, from, step, radius);
    return vec_limit(vec_scale(vec_sub(end, from), 1 / seconds), vec_length(velocity));
}

void background_mark_mid(Background *background, int32_t cell)
{
    if (background->cells[cell].has_mid) return;
    background->cells[cell].has_mid = true;
    background->cells[cell].asleep = false; /* so that its crowding counts them */
    background->mid_cells.items[background->mid_cells.count++] = cell;
}

/* A bit for each subcell of the cell that holds somebody of the columns. */
static uint64_t subcells_with_mid(const Background *background, int32_t cell)
{
    uint64_t bits = 0;
    for (uint32_t subcell = 0; subcell < SUBCELLS; subcell++)
        bits |= (uint64_t)(background->mid[(size_t)cell * SUBCELLS + subcell] != 0) << subcell;
    return bits;
}

void background_mark_beside(Background *background, int32_t cell)
{
    /* The subcells that touch the cell before, the cell itself and the one after. */
    static const uint64_t BY_COLUMN[] = {0x0101010101010101U, UINT64_MAX, 0x8080808080808080U};
    static const uint64_t BY_ROW[] = {0xFFU, UINT64_MAX, 0xFF00000000000000U};
    _Static_assert(SUBCELLS_PER_SIDE == 8, "a row of subcells is a byte");
    const uint64_t subcells = subcells_with_mid(background, cell);
    const int32_t row = cell / background->columns;
    const int32_t column = cell % background->columns;
    for (int32_t y = max_int(row - 1, 0); y <= min_int(row + 1, background->rows - 1); y++)
        for (int32_t x = max_int(column - 1, 0); x <= min_int(column + 1, background->columns - 1); x++)
            if (subcells & BY_ROW[y - row + 1] & BY_COLUMN[x - column + 1])
                background_mark_mid(background, y * background->columns + x);
}

void background_mark_all(Background *background)
{
    for (int32_t cell = 0; cell < background->columns * background->rows; cell++)
        if (subcells_with_mid(background, cell)) background_mark_beside(background, cell);
}
