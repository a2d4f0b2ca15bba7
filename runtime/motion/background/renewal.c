/* The calling thread's share of the renewals: which cells are due, and taking over what the workers have made. */
#include "motion/background/renewal.h"

#include "crowd/tiers/tiers.h"
#include "motion/background/metering.h"

static const float REMOTE = 100; /* m from every focus, or a cell or two beyond the mid tier if that reaches farther */
static const float MORE_REMOTE = 100; /* m beyond that */

/* The cells of a row are renewed in strips, which read the same lines of the fields and pass their leavers to each
 * other. */
enum { STRIP_CELLS = 8, ROWS_AHEAD = 4, MOVES_AT_ONCE = 48 };
enum { TASKS_PER_TICK = 16, FEWEST_TASK_AGENTS = 256, MOST_TASK_AGENTS = 2048 };

static void follow_level(Background *background, const Level *level)
{
    enum { MOST_CHANGES = 1024 };
    const uint64_t changes = level_change_count(level);
    /* The box of a change that is too old to be remembered covers everything. */
    if (changes - background->changes_seen > MOST_CHANGES) background->changes_seen = changes - MOST_CHANGES;
    while (background->changes_seen < changes) {
        const Box box = box_grow(level_change_box(level, background->changes_seen++), WIDEST_STREET + 1);
        const CellRange range = background_cells(background, box);
        for (int32_t row = range.rows.first; row <= range.rows.last; row++)
            for (int32_t column = range.columns.first; column <= range.columns.last; column++) {
                BackgroundCell *cell = &background->cells[row * background->columns + column];
                cell->walls_cached = cell->bottlenecks_listed = false;
            }
        if (box_contains(box, cell_box(background, 0).low) &&
            box_contains(box, cell_box(background, background->columns * background->rows - 1).high))
            background->changes_seen = changes;
    }
}

/* Each cell lists its own again when it is next renewed. */
static void drop_stale_bottlenecks(Background *background)
{
    if (2 * background->stale_bottlenecks <= background->bottlenecks.count) return;
    for (int32_t cell = 0; cell < background->columns * background->rows; cell++) {
        background->cells[cell].bottlenecks_listed &= background->bottleneck_ranges[cell].count == 0;
        background->bottleneck_ranges[cell].count = 0;
    }
    background->bottlenecks.count = background->stale_bottlenecks = 0;
}

/* Strips that touch never share a phase, so a renewal may read the subcells around its own. */
static int32_t first_column(const Background *background, int32_t row)
{
    return (background->phase + 2 * row) % background->segment_ticks * STRIP_CELLS;
}

static bool needs_renewal(const BackgroundCell *cell, int64_t tick)
{
    return cell->count > 0 && (!cell->asleep || tick_is_reached(cell->review, tick));
}

/* How long a cell's segments may be, by how closely it may be watched. A scene that asks for fewer renewals than the
 * default gets just those. */
static DueCell with_rounds(const Crowd *crowd, int32_t cell)
{
    const Background *background = &crowd->background;
    if (background->cells[cell].has_mid || background->segment_ticks > THRONG_TICKS_PER_SECOND / 2)
        return (DueCell){cell, .rounds = 1, .calm_rounds = 1};
    /* The wall cache knows no seams, which a long segment might overrun. */
    const bool flat = !crowd->floors;
    if (!crowd->tiers.focus_bits) return (DueCell){cell, .rounds = 1, .calm_rounds = flat ? 2 : 1};
    const Box box = cell_box(background, cell);
    const float reach = max_float(REMOTE, crowd->tiers.demote + 2 * (box.high.x - box.low.x));
    const float beyond = tiers_focus_distance(&crowd->tiers, box_center(box)) - reach;
    if (beyond <= 0) return (DueCell){cell, .rounds = 1, .calm_rounds = 1};
    return (DueCell){cell, .rounds = 2,
                     .calm_rounds = flat && beyond > MORE_REMOTE ? (uint8_t)background_most_rounds(background) : 2};
}

/* The rows take turns, so that every tick has as much to do. */
static bool sits_out(const Background *background, const DueCell *due, int32_t row)
{
    const BackgroundCell *cell = &background->cells[due->cell];
    const int32_t rounds = min_int(cell->rounds, cell->calm ? due->calm_rounds : due->rounds);
    return rounds > 1 && (background->phase / background->segment_ticks + row) % rounds != 0;
}

/* The strip of that row which is due in the same period of columns as `column`. */
static void fetch_strip(const Background *background, int32_t row, int32_t column)
{
    const int32_t period = background->segment_ticks * STRIP_CELLS;
    const int32_t first = column - column % period + first_column(background, row);
    if (first + STRIP_CELLS <= background->columns)
        prefetch_bytes(&background->cells[row * background->columns + first], STRIP_CELLS * sizeof(BackgroundCell));
}

/* Returns the row that it stopped before. */
static int32_t list_due_cells(Crowd *crowd, int32_t quota)
{
    Background *background = &crowd->background;
    const int32_t task_agents = clamp_int(background->count / (background->segment_ticks * TASKS_PER_TICK),
                                          FEWEST_TASK_AGENTS, MOST_TASK_AGENTS);
    int32_t planned = 0;
    int32_t chunks = 0;
    int32_t next_task = 0;
    int32_t row = background->cursor;
    for (; row < background->rows && planned < quota; row++)
        for (int32_t strip = first_column(background, row); strip < background->columns;
             strip += background->segment_ticks * STRIP_CELLS) {
            if (row + ROWS_AHEAD < background->rows) fetch_strip(background, row + ROWS_AHEAD, strip);
            bool opens_task = planned >= next_task;
            for (int32_t column = strip; column < min_int(strip + STRIP_CELLS, background->columns); column++) {
                const int32_t cell = row * background->columns + column;
                if (!needs_renewal(&background->cells[cell], crowd->tick)) continue;
                DueCell due = with_rounds(crowd, cell);
                if (sits_out(background, &due, row)) continue;
                if (opens_task) {
                    background->tasks.items[background->tasks.count++] = background->due.count;
                    next_task = planned + task_agents;
                    opens_task = false;
                }
                due.first = chunks;
                due.metered = metering_prepare(crowd, cell);
                background->due.items[background->due.count++] = due;
                planned += background->cells[cell].count;
                chunks += (background->cells[cell].count + CHUNK_SIZE - 1) / CHUNK_SIZE;
            }
        }
    background->due.items[background->due.count].first = chunks;
    background->tasks.items[background->tasks.count] = background->due.count;
    return row;
}

int32_t renewal_plan(Crowd *crowd, int32_t quota, bool *out_cut_short)
{
    Background *background = &crowd->background;
    background->due.count = background->tasks.count = 0;
    *out_cut_short = false;
    if (background->count == 0) return 0;
    follow_level(background, crowd->level);
    drop_stale_bottlenecks(background);
    if (crowd->tick % THRONG_TICKS_PER_SECOND == 0) meters_prune(&background->meters, crowd->tick);
    const int32_t row = list_due_cells(crowd, quota);
    if (!background_spare_pages(background, crowd->memory, background->due.items[background->due.count].first))
        background->due.count = background->tasks.count = 0;
    *out_cut_short = row < background->rows;
    background->cursor = *out_cut_short ? row : 0;
    if (!*out_cut_short) background->phase = (background->phase + 1) % (LONGEST_ROUNDS * background->segment_ticks);
    return background->tasks.count;
}

/* Each move touches half a dozen lines, and finds one through another. Fetching for many at once, a level at a time,
 * lets the waits overlap. */
static void rebin_all(Background *background, const int32_t *leavers, int32_t count, int32_t *entries)
{
    const BackgroundCell *homes[MOVES_AT_ONCE];
    const BackgroundChunk *chunks = background->chunks.items;
    for (int32_t i = 0; i < count; i++) {
        const Subcell subcell = subcell_of(background, segment_at(background, leavers[i])->origin);
        homes[i] = &background->cells[cell_of_subcell(background, subcell)];
        prefetch_to_write(homes[i]);
        prefetch_to_write(&entries[background_agent_at(background, leavers[i])->slot]);
    }
    for (int32_t i = 0; i < count; i++) prefetch_to_write(&chunks[max_int(homes[i]->chunk, 0)]);
    for (int32_t i = 0; i < count; i++) {
        const int32_t chunk = max_int(homes[i]->chunk, 0);
        prefetch_to_write(segments_of(background, chunk) + chunks[chunk].count);
        prefetch_to_write(background_agents_of(background, chunk) + chunks[chunk].count);
    }
    for (int32_t i = 0; i < count; i++) background_rebin(background, leavers[i], entries);
}

/* From the end of each cell, so that whoever fills a gap is not one who has yet to leave. */
static void rebin_leavers(Background *background, int32_t renewed_count, int32_t *entries)
{
    int32_t leavers[2][MOVES_AT_ONCE];
    int32_t counts[2] = {0, 0};
    int32_t filling = 0;
    for (const RenewedChunk *renewed = background->renewed.items + renewed_count;
         renewed-- > background->renewed.items;)
        for (uint32_t bits = renewed->leavers; bits;) {
            const int32_t last = CHUNK_SIZE - 1 - __builtin_clz(bits);
            bits ^= 1U << (uint32_t)last;
            prefetch_to_write(segments_of(background, renewed->chunk) + last);
            prefetch_to_write(background_agents_of(background, renewed->chunk) + last);
            const BackgroundCell *cell = &background->cells[background->chunks.items[renewed->chunk].cell];
            const int32_t filler =
                max_int(background->chunks.items[cell->chunk].count - 1 - 2 * (counts[filling] % 4), 0);
            prefetch_to_write(segments_of(background, cell->chunk) + filler);
            prefetch_to_write(background_agents_of(background, cell->chunk) + filler);
            leavers[filling][counts[filling]++] = background_entry(renewed->chunk, last);
            if (counts[filling] < MOVES_AT_ONCE) continue;
            filling = !filling;
            rebin_all(background, leavers[filling], counts[filling], entries);
            counts[filling] = 0;
        }
    rebin_all(background, leavers[!filling], counts[!filling], entries);
    rebin_all(background, leavers[filling], counts[filling], entries);
}

void renewal_publish(Crowd *crowd)
{
    Background *background = &crowd->background;
    if (background->due.count == 0) return;
    RenewedChunk *renewed = background->renewed.items;
    const int32_t count = background->due.items[background->due.count].first;
    for (int32_t i = 0; i < count; i++) {
        BackgroundChunk *chunk = &background->chunks.items[renewed[i].chunk];
        const int32_t spent = chunk->page;
        chunk->page = renewed[i].page;
        renewed[i].page = spent;
        for (uint32_t bits = renewed[i].result; bits; bits &= bits - 1)
            crowd->with_results.items[crowd->with_results.count++] =
                crowd_id(crowd, background_agents_of(background, renewed[i].chunk)[__builtin_ctz(bits)].slot);
    }
    for (const DueCell *due = background->due.items; due < background->due.items + background->due.count; due++)
        metering_admit(crowd, due);
    rebin_leavers(background, count, crowd->entries);
}
