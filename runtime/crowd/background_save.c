/* The background: its grid of cells, and its strollers in an order in which putting them back fills the same chunks. */
#include "crowd/crowd_save.h"

enum { MOST_CELLS_ACROSS = 256, LEAST_CELL_METRES = 16 };

static const Saved PACING[] = {
    SAVED_IN(Background, segment_ticks, 4, 2 * THRONG_TICKS_PER_SECOND),
    SAVED_IN(Background, phase, 0, MOST_COUNT),
    SAVED_IN(Background, cursor, 0, MOST_CELLS_ACROSS),
};

static const Saved LAYOUT[] = {
    SAVED_POINT(Background, origin),
    SAVED_IN(Background, plots_per_metre, 0.01, 10),
    SAVED_IN(Background, columns, 1, MOST_CELLS_ACROSS),
    SAVED_IN(Background, rows, 1, MOST_CELLS_ACROSS),
};

static const Saved EXTREMES[] = {SAVED_IN(Background, widest, 0, 5.001), SAVED_IN(Background, fastest, 0, 200)};

static const Saved STROLLER[] = {
    SAVED_POINT(Stroller, origin),
    SAVED_IN(Stroller, velocity, -1e3, 1e3),
    SAVED_IN(Stroller, stride, -1e8, 1e8),
    SAVED_IN(Stroller, heading, -1e3, 1e3),
    SAVED_IN(Stroller, turn, -1e3, 1e3),
    SAVED(Stroller, start),
    SAVED(Stroller, slot),
    SAVED(Stroller, guide),
    SAVED_IN(Stroller, speed, 0, 200),
    SAVED(Stroller, room),
    SAVED_IN(Stroller, sidestep, -1e3, 1e3),
};

static Stroller chunk_stroller(const Chunk *chunk, int32_t i)
{
    const Segments *s = &chunk->segments[chunk->current];
    return (Stroller){{s->x[i], s->y[i]}, segment_velocity(s, i), s->stride[i], s->heading[i], s->turn[i], s->start[i],
                      chunk->slot[i], chunk->guide[i], .speed = chunk->speed[i], .room = chunk->room[i], chunk->sidestep[i]};
}

/* A cell's first chunk was filled last. */
static void list_strollers(const Background *background, Stroller *strollers)
{
    const Chunk *chunks = background->chunks.items;
    for (int32_t cell = 0; cell < background->columns * background->rows; cell++) {
        strollers += background->cells[cell].count;
        Stroller *next = strollers;
        for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = chunks[at].next)
            for (int32_t i = chunks[at].count; i-- > 0;) *--next = chunk_stroller(&chunks[at], i);
    }
}

static void put_back(Archive *archive, Crowd *crowd, Stroller *stroller)
{
    const Agent *agent = agent_to_store(archive, crowd, stroller->slot);
    if (!agent ||
        !archive_require(archive,
                         agent->tier == THRONG_TIER_BACKGROUND && !agent->body && (int32_t)((uint32_t)crowd->tick - stroller->start) >= 0 &&
                             (stroller->guide == GUIDE_ORDER || stroller->guide == agent->field),
                         "the stroller of slot %d is at odds with its record", stroller->slot))
        return;
    stroller->profile = agent->profile->id;
    stroller->radius = agent_radius(agent);
    background_put(&crowd->background, stroller, crowd->lane_of);
}

/* The cells were laid out over the bounds of their day. */
static void archive_layout(Archive *archive, Crowd *crowd, int32_t count)
{
    Background *background = &crowd->background;
    Background saved = *background;
    ARCHIVE_RECORD(archive, &saved, LAYOUT);
    if (!archive_loaded(archive)) return;
    const Box as_many = {.high = vec_scale(vec((float)saved.columns, (float)saved.rows), LEAST_CELL_METRES)};
    archive_have(archive, background_reserve(background, crowd->memory, as_many, count));
    background->origin = saved.origin;
    background->plots_per_metre = saved.plots_per_metre;
}

static void archive_plots(Archive *archive, Background *background)
{
    const int32_t cells = background->columns * background->rows;
    ARCHIVE_VALUES(archive, "crowding", background->crowding, cells * PLOTS, 0, 0);
    ARCHIVE_VALUES(archive, "mid", background->mid, cells * PLOTS, 0, 0);
    static const uint8_t NOBODY[PLOTS] = {0};
    for (int32_t cell = 0; cell < cells && archive_loaded(archive); cell++) {
        background->cells[cell].has_mid = memcmp(background->mid + (size_t)cell * PLOTS, NOBODY, PLOTS) != 0;
        if (background->cells[cell].has_mid) background->mid_cells.items[background->mid_cells.count++] = cell;
    }
}

void background_archive(Archive *archive, Crowd *crowd)
{
    Background *background = &crowd->background;
    const int32_t count = archive_open_list(archive, "background", background->count, crowd->population);
    ARCHIVE_RECORD(archive, background, PACING);
    bool laid_out = background->cells != NULL;
    ARCHIVE_VALUE(archive, "laid_out", laid_out, 0, 0);
    if (archive_require(archive, laid_out || count == 0, "it has strollers but no cells") && laid_out) {
        archive_layout(archive, crowd, count);
        Stroller *strollers = SCRATCH(archive, Stroller, count);
        if (strollers && !archive->loading) list_strollers(background, strollers);
        archive_open(archive, "strollers");
        ARCHIVE_RECORDS(archive, strollers, count, STROLLER);
        for (int32_t i = 0; strollers && i < count && archive_loaded(archive); i++) put_back(archive, crowd, &strollers[i]);
        archive_close(archive);
        ARCHIVE_RECORD(archive, background, EXTREMES);
        archive_plots(archive, background);
    }
    archive_close(archive);
}
